"""A sentence-embedding model, run by ONNX Runtime."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.errors import InputError, VotewiseError, require

_MOST_TOKENS = 256
_WITHOUT = "To work without a model, use --features tfidf."


class Encoder:
    """The model in a local folder, or the one of that name on the Hugging Face hub."""

    def __init__(self, model: str) -> None:
        self._runtime = require("onnxruntime", "embeddings")
        self._tokenizers = require("tokenizers", "embeddings")
        folder = Path(model).expanduser()
        self._weights, self._vocabulary = _local(folder) if folder.is_dir() else _from_hub(model)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the model's files do."""
        digest = hashlib.sha256(f"{_MOST_TOKENS} tokens, weighted".encode())
        for path in (self._weights, self._vocabulary):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:20]

    def encode(self, text: str) -> Floats:
        """The text's vector, at unit length.

        One text at a time: on a CPU, padding costs more than batching saves.
        """
        tokenizer, session = self._loaded
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        tokens = session.run(None, {put.name: feed[put.name] for put in session.get_inputs()})[0]
        vector = _pooled(tokens.reshape(-1, tokens.shape[-1]))
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        options = self._runtime.SessionOptions()
        # Spinning threads starve each other on a busy machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = self._tokenizers.Tokenizer.from_file(str(self._vocabulary))
            model = self._runtime.InferenceSession(self._weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has an error class of its own to catch.
            raise InputError(
                f"The model in {self._vocabulary.parent} does not load: {error} {_WITHOUT}"
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return tokenizer, model


def _pooled(tokens: Floats) -> Floats:
    """A sum in which short vectors count most, without the marks of the start and the end.

    A plain mean is ruled by the long vectors of topic words. That suits search, but the class
    often hangs on the others.
    """
    words = tokens[1:-1] if len(tokens) > 2 else tokens
    return (1 / np.maximum((words**2).sum(axis=1), 1e-12)) @ words


def _local(folder: Path) -> tuple[Path, Path]:
    vocabulary = folder / "tokenizer.json"
    for weights in (folder / "onnx" / "model.onnx", folder / "model.onnx"):
        if weights.is_file() and vocabulary.is_file():
            return weights, vocabulary
    raise InputError(f"{folder} must hold tokenizer.json, and model.onnx or onnx/model.onnx.")


def _from_hub(model: str) -> tuple[Path, Path]:
    hub = require("huggingface_hub", "embeddings")

    def fetch(file: str) -> Path:
        cached = hub.try_to_load_from_cache(model, file)
        return Path(cached if isinstance(cached, str) else hub.hf_hub_download(model, file))

    try:
        return fetch("onnx/model.onnx"), fetch("tokenizer.json")
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        raise VotewiseError(
            f"{model!r} is not a folder, and its onnx/model.onnx and tokenizer.json could not be "
            f"downloaded from the Hugging Face hub ({type(error).__name__}). {_WITHOUT}"
        ) from error

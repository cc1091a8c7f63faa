"""A sentence-embedding model, run by ONNX Runtime."""

import hashlib
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.errors import InputError, MissingExtraError, require
from votewise.models.features.bert import bert_graph
from votewise.models.features.model_files import WITHOUT_A_MODEL, find_model

_MOST_TOKENS = 256
_E5, _E5_PREFIX = re.compile(r"(^|[-_])e5([-_]|$)", re.IGNORECASE), "query: "
"""That family was trained with this before every text, and none of its files says so."""


class Encoder:
    """The model in a local folder, or the one of that name on the Hugging Face hub."""

    def __init__(self, model: str) -> None:
        self._runtime = require("onnxruntime", "embeddings")
        self._tokenizers = require("tokenizers", "embeddings")
        self._files = find_model(model)
        self._prefix = _E5_PREFIX if _E5.search(Path(model).name) else ""

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the model's files do."""
        digest = hashlib.sha256(f"{self._prefix}{_MOST_TOKENS} tokens, weighted".encode())
        for path in filter(None, self._files):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:20]

    def encode(self, texts: list[str]) -> list[Floats]:
        """Each text's vector, at unit length.

        Each core takes one text at a time: on a CPU, padding costs more than batching saves.
        """
        tokenizer, session = self._loaded
        lead = len(tokenizer.encode(self._prefix.strip(), add_special_tokens=False))
        with ThreadPoolExecutor(os.cpu_count()) as cores:
            return list(cores.map(partial(self._vector, tokenizer, session, lead), texts))

    def _vector(self, tokenizer: Any, session: Any, lead: int, text: str) -> Floats:
        ids = np.array([tokenizer.encode(self._prefix + text).ids], np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        tokens = session.run(None, {put.name: feed[put.name] for put in session.get_inputs()})[0]
        vector = _pooled(tokens.reshape(-1, tokens.shape[-1]), lead)
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        weights, vocabulary, config = self._files
        options = self._runtime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            tokenizer = self._tokenizers.Tokenizer.from_file(str(vocabulary))
            graph = bert_graph(weights, config) if config else weights
            model = self._runtime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except MissingExtraError:
            raise
        except Exception as error:  # These libraries have no error classes of their own to catch.
            raise InputError(
                f"The model in {vocabulary.parent} does not load: {error} {WITHOUT_A_MODEL}"
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return tokenizer, model


def _pooled(tokens: Floats, lead: int) -> Floats:
    """A sum in which short vectors count most, without the marks and the `lead` of a prefix.

    A plain mean is ruled by the long vectors of topic words. That suits search, but the class
    often hangs on the others.
    """
    words = tokens[1 + lead : -1] if len(tokens) > 2 + lead else tokens
    return (1 / np.maximum((words**2).sum(axis=1), 1e-12)) @ words

"""Where an embedding model's files are: in a local folder, or on the Hugging Face hub."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from votewise.core.errors import InputError, VotewiseError, require

DEFAULT_MODEL = "intfloat/e5-small-v2"
WITHOUT_A_MODEL = (
    "To work without a model, use --features tfidf; for a stored campaign, with `votewise amend`."
)
_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "platformdirs", "safetensors", "tokenizers")
_EXPORTED = ("onnx/model.onnx", "tokenizer.json")
_BARE = ("model.safetensors", "tokenizer.json", "config.json")


class ModelFiles(NamedTuple):
    """Only bare weights have a `config`; an ONNX export describes itself."""

    weights: Path
    vocabulary: Path
    config: Path | None = None


def can_embed() -> bool:
    """Whether the `embeddings` extra is installed."""
    return all(map(find_spec, _EXTRA))


def find_model(model: str) -> ModelFiles:
    folder = Path(model).expanduser()
    return _in_folder(folder) if folder.is_dir() else _on_hub(model)


def _in_folder(folder: Path) -> ModelFiles:
    for layout in (_EXPORTED, ("model.onnx", "tokenizer.json"), _BARE):
        if all((folder / file).is_file() for file in layout):
            return ModelFiles(*(folder / file for file in layout))
    raise InputError(
        f"{folder} must hold tokenizer.json, and model.onnx, onnx/model.onnx, or "
        "model.safetensors with config.json."
    )


def _on_hub(model: str) -> ModelFiles:
    hub = require("huggingface_hub", "embeddings")
    layouts = [_BARE] if model == DEFAULT_MODEL else [_EXPORTED, _BARE]
    try:
        for layout in layouts:
            cached = [hub.try_to_load_from_cache(model, file) for file in layout]
            if all(isinstance(path, str) for path in cached):
                return ModelFiles(*map(Path, cached))
        exported = _EXPORTED in layouts and _EXPORTED[0] in hub.list_repo_files(model)
        layout = _EXPORTED if exported else _BARE
        return ModelFiles(*(Path(hub.hf_hub_download(model, file)) for file in layout))
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        raise VotewiseError(
            f"{model!r} is not a folder, and it could not be downloaded from the Hugging Face hub "
            f"({type(error).__name__}). {WITHOUT_A_MODEL}"
        ) from error

"""The items' table as named blocks of features."""

import logging
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from votewise.core.arrays import Floats, Matrix
from votewise.core.errors import MissingExtraError, unknown_name
from votewise.models.features import tfidf
from votewise.models.features.columns import joined, sort_columns
from votewise.models.features.embeddings import embed
from votewise.models.features.model_files import DEFAULT_MODEL
from votewise.models.features.table import one_hot, standardised

NAMES = ("auto", "tfidf", "paper", "embeddings", "embeddings:NAME_OR_FOLDER")
_MOST_TEXTS = 3


def check_name(name: str) -> None:
    kind, _, model = str(name).partition(":")
    if name not in NAMES and not (kind == "embeddings" and model):
        raise unknown_name("feature set", name, NAMES)


def build_blocks(contents: pd.DataFrame, name: str) -> dict[str, Matrix]:
    """One or more float32 matrices with a row for each row of `contents`.

    A table with nothing to learn from gives one constant column.
    """
    check_name(name)
    columns = sort_columns(contents)
    blocks = _text_blocks(columns.texts, name) if columns.texts else {}
    if not columns.numbers.empty:
        blocks["numbers"] = standardised(columns.numbers)
    if not columns.categories.empty:
        blocks["categories"] = one_hot(columns.categories)
    usable = {key: block for key, block in blocks.items() if block.shape[1]}
    return usable or {"constant": np.ones((len(contents), 1), np.float32)}


def _text_blocks(texts: list[list[str]], name: str) -> dict[str, Matrix]:
    text = joined(texts)
    if name == "paper":
        return {"words": tfidf.paper_words(text)}
    blocks = {}
    if name != "tfidf":
        try:
            blocks = _embedded(texts, name.partition(":")[2] or DEFAULT_MODEL)
        except MissingExtraError:
            if name != "auto":
                raise
            _suggest_embeddings()
    return blocks | {"words": tfidf.words(text), "characters": tfidf.characters(text)}


def _embedded(texts: list[list[str]], model: str) -> dict[str, Matrix]:
    """Each of an item's texts by itself, and how alike each two of them are."""
    if len(texts) > _MOST_TEXTS:
        texts = [*texts[: _MOST_TEXTS - 1], joined(texts[_MOST_TEXTS - 1 :])]
    # One call, since each checks and loads the model.
    vectors = np.split(embed([one for text in texts for one in text], model), len(texts))
    blocks = {"embeddings": np.hstack([_spread(text) for text in vectors])}
    if likeness := [np.vecdot(*pair) for pair in combinations(vectors, 2)]:
        blocks["likeness"] = np.column_stack(likeness)
    return blocks


def _spread(vectors: Floats) -> Floats:
    """Around zero, at a typical length of one: some models put all texts in a narrow cone."""
    centred = vectors - vectors.mean(axis=0, dtype=float).astype(vectors.dtype)
    return centred / (float(np.vecdot(centred, centred).mean()) ** 0.5 or 1)


@cache
def _suggest_embeddings() -> None:
    logging.getLogger("votewise").warning(
        "Using TF-IDF alone. Sentence embeddings need fewer votes: "
        'pip install "votewise[embeddings]"'
    )

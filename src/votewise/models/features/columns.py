"""What each column of the items holds: free text, numbers or categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from votewise.core.numeric import as_numbers, has_decimal_commas

_SEPARATORS = ("|||", "[SEP]", "\t")
_LEAST_WORDS = 3
"""Values of this mean length that mostly differ are free text, and shorter ones categories."""


@dataclass(frozen=True, eq=False)
class Columns:
    """`texts` holds each free-text column, or each part of one that joins several."""

    texts: list[list[str]]
    numbers: pd.DataFrame
    categories: pd.DataFrame


def sort_columns(contents: pd.DataFrame) -> Columns:
    texts, numbers, categories = [], {}, {}
    decimal_commas = has_decimal_commas(contents)
    for position, (name, column) in enumerate(contents.reset_index(drop=True).items()):
        if name == "text":
            texts.append(_as_text(column))
        elif (values := _as_numbers(column, decimal_commas)) is not None:
            numbers[position] = values
        elif _is_free_text(words := _as_text(column)):
            texts.append(words)
        else:
            categories[position] = words.str.casefold()
    parts = [part for text in texts for part in _parts(text) if any(part)]
    return Columns(parts, pd.DataFrame(numbers), pd.DataFrame(categories))


def joined(texts: list[list[str]]) -> list[str]:
    return [" ".join(filter(None, parts)) for parts in zip(*texts, strict=True)]


def _parts(text: pd.Series) -> list[list[str]]:
    """Pairs such as "question [SEP] answer" come apart, if every text has the same shape."""
    for separator in _SEPARATORS:
        if text.str.contains(separator, regex=False).all():
            parts = text.str.split(separator, regex=False)
            if parts.str.len().nunique() == 1:
                return [[one.strip() for one in part] for part in zip(*parts, strict=True)]
    return [text.tolist()]


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype(str).fillna("").str.strip()


def _as_numbers(column: pd.Series, decimal_commas: bool) -> pd.Series | None:
    """The column as floats with NaN for gaps, or None if it holds anything else."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return (column - column.min()).dt.total_seconds()
    if not pd.api.types.is_numeric_dtype(column):
        # Items that are stored already cannot be corrected, so a slip must not stop the campaign.
        column = as_numbers(column.astype("str"), decimal_commas, strict=False)
        if column is None:
            return None
    return column.astype(float).replace([np.inf, -np.inf], np.nan)


def _is_free_text(words: pd.Series) -> bool:
    filled = words[words != ""]
    mean_words = filled.str.count(r"\s+").mean() + 1
    mostly_distinct = filled.nunique() > len(filled) / 2
    # Chinese, Japanese and Thai have no spaces, so length counts too.
    unspaced = filled.str.contains("[\u0e00-\u0e7f\u3040-\u9fff]").mean() > 0.5
    return mostly_distinct and (mean_words >= _LEAST_WORDS or unspaced)

"""What each column of the items holds: free text, numbers or categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

# How people and spreadsheets spell a gap in a column of numbers.
_GAPS = ["", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null"]
_LEAST_WORDS = 3
"""Values of this mean length that mostly differ are free text, and shorter ones categories."""


@dataclass(frozen=True, eq=False)
class Columns:
    """`text` joins the free-text columns; it is None if there is no text."""

    text: list[str] | None
    numbers: pd.DataFrame
    categories: pd.DataFrame


def sort_columns(contents: pd.DataFrame) -> Columns:
    texts, numbers, categories = [], {}, {}
    for position, (name, column) in enumerate(contents.reset_index(drop=True).items()):
        if name == "text":
            texts.append(_as_text(column))
        elif (values := _as_numbers(column)) is not None:
            numbers[position] = values
        elif _is_free_text(words := _as_text(column)):
            texts.append(words)
        else:
            categories[position] = words.str.casefold()
    text = [" ".join(filter(None, parts)) for parts in zip(*texts, strict=True)]
    return Columns(text if any(text) else None, pd.DataFrame(numbers), pd.DataFrame(categories))


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype(str).fillna("").str.strip()


def _as_numbers(column: pd.Series) -> pd.Series | None:
    """The column as floats with NaN for gaps, or None if it holds anything else."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return (column - column.min()).dt.total_seconds()
    if not pd.api.types.is_numeric_dtype(column):
        words = _as_text(column)
        filled = words.mask(words.str.casefold().isin(_GAPS))
        # A decimal comma reads as a point, but only where there is no point.
        if not filled.str.contains(".", regex=False).any():
            filled = filled.str.replace(",", ".")
        column = pd.to_numeric(filled, errors="coerce")
        if column.isna().sum() > filled.isna().sum():
            return None
    return column.astype(float).replace([np.inf, -np.inf], np.nan)


def _is_free_text(words: pd.Series) -> bool:
    filled = words[words != ""]
    mean_words = filled.str.count(r"\s+").mean() + 1
    mostly_distinct = filled.nunique() > len(filled) / 2
    # Chinese, Japanese and Thai have no spaces, so length counts too.
    unspaced = filled.str.contains("[\u0e00-\u0e7f\u3040-\u9fff]").mean() > 0.5
    return mostly_distinct and (mean_words >= _LEAST_WORDS or unspaced)

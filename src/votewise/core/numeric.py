"""Numbers as they are typed in different countries."""

import logging
from contextlib import suppress

import numpy as np
import pandas as pd

from votewise.core.errors import InputError

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", ".", "#div/0!", "#value!"]
_GROUPED = r"[+-]?(?:\d+|[1-9]\d{{0,2}}(?:{0}\d{{3}})+)(?:{1}\d+)?(?:e[+-]?\d+)?"
_COMMA_DECIMAL = _GROUPED.format(r"\.", ",")
_POINT_DECIMAL = _GROUPED.format(",", r"\.")
_PLAINER = {
    "\u2212": "-",
    r" ?[$€£¥%] ?": "",
    r"^\(([\d.,]+)\)$": r"-\1",
    r"^([\d.,]+)-$": r"-\1",
    r"[ '](\d{3})\b": r"\1",
}
_SAMPLE_ROWS = 200
_LONGEST_NUMBER = 40


def has_decimal_commas(table: pd.DataFrame) -> bool:
    """Whether the table writes 1,5 for one and a half, so that its 1.234 is over a thousand."""
    head = table.head(_SAMPLE_ROWS)
    texts = [cells for _, cells in head.items() if isinstance(cells.dtype, pd.StringDtype)]
    if not texts:
        return False
    cells = pd.concat(texts).dropna().str.strip()
    comma, point = cells.str.fullmatch(_COMMA_DECIMAL), cells.str.fullmatch(_POINT_DECIMAL)
    return bool((comma & ~point).sum() > (point & ~comma).sum())


def holds_vectors(column: pd.Series) -> bool:
    """Whether each cell is a list of measurements, such as an embedding, all of one length."""
    if column.dtype != object or not all(map(pd.api.types.is_list_like, column)):
        return False
    return len(set(map(len, column))) == 1 and (
        pd.api.types.infer_dtype(list(column.iloc[0])) in ("floating", "mixed-integer-float")
    )


def as_numbers(column: pd.Series, decimal_commas: bool, strict: bool = True) -> pd.Series | None:
    """A column of text as numbers, or None if it is not numeric.

    Codes such as 007 are not numbers. A stray word among measurements is a slip: it is refused
    if `strict`, and is otherwise a gap.
    """
    if column.str.match(r" *0\d").any():
        return None
    if not decimal_commas:
        with suppress(ValueError):
            return _whole_if_possible(column.astype("float64[pyarrow]").astype(float))
    if column.str.len().median() > _LONGEST_NUMBER:
        return None
    cells = column.dropna().str.normalize("NFKC").str.strip().str.lower()
    cells = cells[~cells.isin(_MISSING)]
    for typed, plain in _PLAINER.items():
        cells = cells.str.replace(typed, plain, regex=True)
    numbers = pd.to_numeric(_with_decimal_points(cells, decimal_commas), errors="coerce")
    words = numbers.isna()
    if words.any() and words.sum() <= max(1, len(cells) // 100) and numbers.nunique() > 10:
        row = words.idxmax()
        slip = f"{column[row]!r} in {column.name!r}, a column of numbers"
        if strict:
            raise InputError(f"Row {row} has {slip}. Correct the cell or empty it.")
        logging.getLogger("votewise").warning("An item has %s. It counts as a gap.", slip)
    elif words.any() or cells.empty:
        return None
    return _whole_if_possible(numbers.astype(float).reindex(column.index))


def _with_decimal_points(cells: pd.Series, decimal_commas: bool) -> pd.Series:
    """Where the column itself does not show which mark is the decimal one, the table does."""
    comma, point = cells.str.fullmatch(_COMMA_DECIMAL), cells.str.fullmatch(_POINT_DECIMAL)
    if (comma & ~point).any() or (decimal_commas and not (point & ~comma).any()):
        return cells.mask(comma, cells.str.replace(".", "").str.replace(",", "."))
    return cells.mask(point, cells.str.replace(",", ""))


def _whole_if_possible(numbers: pd.Series) -> pd.Series:
    numbers = numbers.where(np.isfinite(numbers))
    whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    return numbers.astype(np.int64) if whole else numbers

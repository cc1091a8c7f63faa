"""Numbers as they are typed in different countries."""

import numpy as np
import pandas as pd

from votewise.core.errors import InputError

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", ".", "#div/0!", "#value!"]
_GROUPED = r"[+-]?(?:\d+|[1-9]\d{{0,2}}(?:{0}\d{{3}})+)(?:{1}\d+)?(?:e[+-]?\d+)?"
_COMMA_DECIMAL = _GROUPED.format(r"\.", ",")
_POINT_DECIMAL = _GROUPED.format(",", r"\.")
_NEARLY_ALL = 0.95


def as_numbers(column: pd.Series) -> pd.Series | None:
    """A column of text as numbers, or None if it is not numeric.

    Codes such as 007 are not numbers. One word among many numbers is a slip, and is refused.
    """
    try:
        if not column.str.match(r"0\d").any():
            return _whole_if_possible(column.astype("float64[pyarrow]").astype(float))
    except ValueError:
        pass
    cells = column.str.strip().str.lower().str.replace("\u2212", "-")
    cells = cells[cells.notna() & ~cells.isin(_MISSING)]
    if cells.empty or cells.str.match(r"0\d").any():
        return None
    cells = cells.str.replace("(\\d)[ '\u00a0\u202f](\\d{3})", r"\1\2", regex=True)
    numbers = pd.to_numeric(_with_decimal_points(cells), errors="coerce")
    if numbers.notna().mean() < _NEARLY_ALL:
        return None
    if numbers.isna().any():
        row = numbers.isna().idxmax()
        raise InputError(
            f"Row {row} has {column[row]!r} in {column.name!r}, a column of numbers. "
            "Correct the cell or empty it."
        )
    return _whole_if_possible(numbers.astype(float).reindex(column.index))


def _with_decimal_points(cells: pd.Series) -> pd.Series:
    """Within one column, a comma either marks the decimals or groups the thousands."""
    marked = cells[cells.str.contains(",", regex=False)]
    decimal, thousands = marked.str.fullmatch(_COMMA_DECIMAL), marked.str.fullmatch(_POINT_DECIMAL)
    if (decimal & ~thousands).any():
        european = cells.str.fullmatch(_COMMA_DECIMAL)
        return cells.mask(european, cells.str.replace(".", "").str.replace(",", "."))
    return cells.mask(cells.str.fullmatch(_POINT_DECIMAL), cells.str.replace(",", ""))


def _whole_if_possible(numbers: pd.Series) -> pd.Series:
    numbers = numbers.where(np.isfinite(numbers))
    whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    return numbers.astype(np.int64) if whole else numbers

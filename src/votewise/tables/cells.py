"""Turn a column of any type into text or ids, working on its distinct values."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from votewise.core.errors import InputError
from votewise.core.spelling import id_key

_ROUNDED = r"\d[.,]\d+[Ee]\+\d\d"


def cell_text(cell: object) -> str:
    return cell if isinstance(cell, str) else id_key(cell)


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as text; a whole number has no decimal point."""
    if column.dtype == "str":
        return column
    return column.astype(object).map(cell_text, na_action="ignore").astype("str")


def as_ids(column: pd.Series) -> pd.Categorical:
    """Text without the padding around it, in order of appearance. A blank cell is missing."""
    codes, distinct = pd.factorize(as_text(column) if column.dtype == object else column)
    ids = composed(as_text(pd.Series(distinct))).str.strip()
    if (rounded := ids.str.fullmatch(_ROUNDED)).any():
        raise InputError(
            f"Row {column.index[np.argmax(codes == rounded.argmax())]} has the id "
            f"{ids[rounded].iloc[0]!r}: a spreadsheet took it for a number, and may have lost its "
            "last digits. Use the original file, or import the column as text."
        )
    # Arrow holds on to the memory of its hash table, a few hundred MB for millions of ids.
    pa.default_memory_pool().release_unused()
    if ids.array.equals(distinct.array) and (ids != "").all():
        return pd.Categorical.from_codes(codes, distinct)
    return respelled(codes, ids)


def composed(cells: pd.Series) -> pd.Series:
    """Accents joined to their letters, since macOS stores them apart."""
    return cells if cells.dropna().str.isascii().all() else cells.str.normalize("NFC")


def respelled(codes: Any, spellings: pd.Series) -> pd.Categorical:
    """The cells `spellings[codes]`, where some spellings may be the same, or blank."""
    merged, distinct = pd.factorize(spellings.mask(spellings == ""))
    return pd.Categorical.from_codes(np.append(merged, -1).astype(np.int32)[codes], distinct)


def is_true(column: pd.Series) -> pd.Series:
    return says(column, "true", "1", "yes")


def says(column: pd.Series, *words: str) -> pd.Series:
    """Which cells hold one of these lower-case words, in any case."""
    return as_text(column).str.strip().str.lower().isin(words)

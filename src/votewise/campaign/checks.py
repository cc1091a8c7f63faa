"""Checks on the values that callers pass."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from votewise.core.errors import InputError
from votewise.core.frames import as_frame, is_table
from votewise.tables.names import GOLD_NAMES, named


def plain(value: Any) -> Any:
    """An id or a class as JSON can hold it."""
    if isinstance(value, np.generic):
        value = value.item()
    return value if isinstance(value, str | int | float) else str(value)


def one_or_many(names: Any) -> list[Any]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def amount(name: str, value: Any, most: float = math.inf) -> float:
    """A finite number from zero to `most`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and 0 <= float(value) <= most):
        bounds = "of at least 0" if most == math.inf else f"from 0 to {most:g}"
        raise InputError(f"{name} must be a number {bounds}, not {value!r}.")
    return plain(value) if isinstance(value, Integral) else float(value)


def labelled_pairs(labels: Any) -> list[tuple[Any, Any]]:
    """(item, label) pairs from such pairs, a mapping, or a table of the two."""
    if isinstance(labels, Mapping | pd.Series) and not _has_columns(labels):
        return list(labels.items())
    if not is_table(labels):
        pairs = list(labels)
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise InputError("Labels must be a mapping, (item, label) pairs, or a table.")
        return pairs
    items, column = label_columns(as_frame(labels))
    return list(zip(items.tolist(), column.tolist(), strict=True))


def label_columns(table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """A table's items and their true labels. Beside gold, `label` is somebody's guess."""
    table = table.rename(columns=str)
    found = (column for name in (*GOLD_NAMES, "label") for column in named(table.columns, name))
    if "item" not in table or (column := next(found, None)) is None:
        raise InputError(f"Labels need the columns item and label, or gold; not {list(table)}.")
    return table["item"], table[column]


def _has_columns(labels: Any) -> bool:
    return pd.api.types.is_list_like(labels.get("item"))

"""Numbers for the ids and answers in a column. Spellings are compared once each, not once a row."""

import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from votewise.campaign.checks import plain
from votewise.core.arrays import Ints
from votewise.core.spelling import id_key, spellings

BLANK = -1
_LONGEST_NUMBER = 17


class Numbered(NamedTuple):
    """`values[numbers[row]]` is each row's value, unless the number is `BLANK`."""

    numbers: Ints
    values: pd.Index


def distinct(column: pd.Series) -> Numbered:
    """Numbered as they first appear. A list in a cell becomes a tuple."""
    try:
        numbers, values = pd.factorize(column)
    except (TypeError, NotImplementedError):
        cells = [_hashable(cell) for cell in column.tolist()]
        numbers, values = pd.factorize(pd.Series(cells, dtype=object))
    if isinstance(values, pd.CategoricalIndex):
        values = values.categories.take(values.codes)
    return Numbered(numbers, values)


def renumbered(numbers: Ints, new: Ints) -> Ints:
    """`new[numbers]`, with blanks left blank."""
    return np.append(new, BLANK).astype(np.int32).take(numbers)


def number_ids(column: pd.Series) -> Numbered:
    """Ids as they were typed, numbered in an order that does not depend on the rows'."""
    numbers, values = distinct(column)
    if values.dtype.kind in "iu":
        order = values.argsort()
    else:
        keys = values
        if not _are_keys(values):
            numbers, values = _merged(numbers, values)
            keys = id_keys(values)
        order = _natural_order(keys.astype("str"))
    rank = np.full(len(values), BLANK)
    rank[order] = np.arange(len(order))
    return Numbered(renumbered(numbers, rank), values.take(order))


def id_keys(ids: pd.Index) -> pd.Index:
    if ids.dtype.kind in "iu" or _are_keys(ids):
        return ids.astype("str")
    return pd.Index(list(map(id_key, ids)), dtype="str")


def _are_keys(ids: pd.Index) -> bool:
    """Whether `id_key` would leave them all as they are."""
    if pd.api.types.infer_dtype(ids) != "string":
        return False
    text = pa.array(ids.astype("str"))
    if pc.all(pc.string_is_ascii(text)).as_py():
        return bool(pc.ascii_trim_whitespace(text).equals(text))
    return all(id_key(name) == name for name in text.to_pylist())


def tidy(value: Any) -> Any:
    """A plain value. A whole float is an integer that a blank in its column made a float."""
    value = plain(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _hashable(cell: Any) -> Any:
    return tuple(map(id_key, cell)) if pd.api.types.is_list_like(cell) else cell


def _merged(numbers: Ints, values: pd.Index) -> Numbered:
    """One id for 7, 7.0, "7" and "7 "; the number is kept before the text."""
    ids = [tidy(value) if isinstance(value, float | np.number) else value for value in values]
    plain_first = sorted(ids, key=lambda one: (isinstance(one, str), len(str(one)), str(one)))
    chosen = spellings(plain_first, id_key)
    place = pd.Index(list(chosen)).get_indexer(list(map(id_key, ids)))
    return Numbered(
        renumbered(numbers, place), pd.Index(list(chosen.values()), tupleize_cols=False)
    )


def _natural_order(keys: pd.Index) -> Ints:
    """The places of the keys that are not blank: i2 before i10, and otherwise by the alphabet."""
    text = pa.chunked_array(pa.array(keys)) if len(keys) else None
    if text is None:
        return np.zeros(0, int)
    ends = pc.min_max(text).as_py().values()
    stem = os.path.commonprefix(list(ends)).rstrip("0123456789")  # noqa: RUF071 - not paths
    tails = pc.binary_slice(text.cast(pa.large_binary()), len(stem.encode()), 2**30)
    tails = tails.cast(options=pc.CastOptions(text.type, allow_invalid_utf8=True))
    lengths = pc.binary_length(tails).to_numpy()
    if lengths.max() <= _LONGEST_NUMBER and pc.all(pc.ascii_is_decimal(tails)).as_py():
        # The length tells 007 from 7.
        return np.argsort(tails.cast(pa.int64()).to_numpy() * (_LONGEST_NUMBER + 1) + lengths)
    order = _alphabetical(tails)
    blank = pc.equal(text, "").to_numpy()
    return order[~blank[order]]


def _alphabetical(text: pa.ChunkedArray) -> Ints:
    """Numbers sort several times faster than text, so the first eight bytes are tried as one."""
    heads = pc.binary_slice(pc.ascii_rpad(text, 8, "\0").cast(pa.large_binary()), 0, 8)
    numbers = np.frombuffer(heads.combine_chunks().buffers()[2], ">u8", len(text)).astype(np.uint64)
    order = np.argsort(numbers)
    if np.diff(numbers[order]).all():
        return order
    return pc.sort_indices(text).to_numpy().astype(np.int64)

"""Read a table from a file in any of the usual formats."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.delimited import read_delimited
from votewise.tables.excel import read_workbook
from votewise.tables.names import distinct_names
from votewise.tables.records import read_records
from votewise.tables.source import ARCHIVES, decode, read_bytes

PathLike: TypeAlias = str | os.PathLike[str]

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
_JSON = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", *_WORKBOOKS, *_PARQUET, *_JSON, *ARCHIVES)


def read_table(
    path: PathLike, *, sheet: str | None = None, encoding: str | None = None, header: bool = True
) -> pd.DataFrame:
    """The table in a CSV, TSV, Excel, Parquet, JSON or JSON Lines file.

    Cells of delimited text and of workbooks come back as text, and only an empty one is missing.
    Parquet and JSON keep their types. With `header=False` the columns are named "1", "2"...
    """
    return read_rows(path, sheet=sheet, encoding=encoding, header=header).reset_index(drop=True)


def read_rows(
    path: PathLike,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool = True,
    suits: Callable[[pd.DataFrame], bool] = lambda table: False,
) -> pd.DataFrame:
    """As `read_table`, indexed by each row's number in the file, for use in messages.

    Among several sheets, the one whose table `suits` the caller is read.
    """
    file = Path(path).expanduser()
    with about(path):
        if not file.exists():
            raise InputError("There is no such file. Check the path.")
        if file.is_dir():
            raise InputError("This is a folder. Name a file in it.")
        data, suffix = read_bytes(file)
        if not data:
            table = pd.DataFrame()
        elif suffix in _WORKBOOKS or data.startswith(b"PK\x03\x04"):
            table = read_workbook(data, sheet, header, suits)
        elif suffix in _PARQUET:
            table = _read_parquet(data)
        else:
            # A large file is held in at most two forms at a time, and parsed from the smallest.
            text = decode(data, encoding)
            del data
            if suffix in _JSON or text.startswith(('{"', "[{")):
                table = read_records(text)
            else:
                data = text.encode()
                del text
                table = read_delimited(data, header)
        if table.empty:
            what = "has a header but no rows" if len(table.columns) else "has no rows"
            raise InputError(f"The table is empty: it {what}.")
    return table


@contextmanager
def about(path: PathLike) -> Iterator[None]:
    """Put the file's name before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from error.__cause__


def _read_parquet(data: bytes) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(data)).read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The file cannot be read as Parquet ({error}). Save it again.") from error
    if any(table.index.names):
        table = table.reset_index(allow_duplicates=True)
    table.columns = distinct_names(table.columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))

"""CSV and its relatives as a table of text."""

import csv
import io
import re
from itertools import islice
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.formulas import restore
from votewise.tables.header import HEAD_ROWS, find_header, under_header, usual_names

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_BYTES = 1 << 20
_SAMPLE_LINES = 25


def read_delimited(data: bytes, header: bool) -> pd.DataFrame:
    """The table in UTF-8 `data`. Rows are numbered from 1, as a spreadsheet would show them."""
    data = data.replace(b"\0", b"")
    if not data or data.isspace():
        return pd.DataFrame()
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    separator = _separator(sample)
    dialect: dict[str, Any] = {
        "delimiter": separator,
        "quoting": _quoting(data, separator),
        "skipinitialspace": True,
    }
    csv.field_size_limit(max(csv.field_size_limit(), _SAMPLE_BYTES))
    head = list(islice(csv.reader(io.StringIO(sample, newline=""), **dialect), HEAD_ROWS))
    grid = _parse(data, max(1, *map(len, head)), dialect)
    if b"'" in data:
        grid = grid.apply(restore)
    top = find_header(head) if header else None
    if top is not None:
        overflow = grid.iloc[top + 1 :, len(head[top]) :].notna().any(axis=1)
        if overflow.any():
            raise _too_many_cells(overflow.idxmax())
    return under_header(grid, top)


def _separator(sample: str) -> str:
    # Quoted text says nothing of the separator, and it can be long.
    bare = re.sub(r'"([\w ]{1,20})"|"[^"]*(?:"|\Z)', lambda cell: cell[1] or "x", sample)
    lines = re.split(r"[\r\n]+", bare, maxsplit=HEAD_ROWS)
    lines = [line for line in lines if line.strip()][:_SAMPLE_LINES] or [""]
    # Prose is full of commas and semicolons. A line that is plainly the header is not.
    headers = [line for line in lines if usual_names(re.split(f"[{_SEPARATORS}]", line)) > 1]
    if usual_names(lines[:1]):
        headers = lines
    present = [mark for mark in _SEPARATORS if mark in (headers[0] if headers else "".join(lines))]
    if len(present) > 1:
        from clevercsv import Sniffer  # slow to import

        dialect = Sniffer().sniff("\n".join(lines), delimiters=present)
        present = [dialect.delimiter] if dialect and dialect.delimiter else []
    if not present or (not headers and _is_one_column([present[0] in line for line in lines])):
        return _NO_SEPARATOR
    return present[0]


def _is_one_column(has_separator: list[bool]) -> bool:
    """Below a title, a table has the separator on every line; prose has it here and there."""
    below = has_separator[has_separator.index(True) :]
    return not has_separator[0] and sum(below) < max(2, 2 * len(below) / 3)


def _quoting(data: bytes, separator: str) -> int:
    """A quotation mark that opens a cell and never closes it would swallow the rows below."""
    if b'"' not in data:
        return csv.QUOTE_MINIMAL
    edge = re.escape(separator) + r"\r\n"
    sound = [
        r'[^"]++',
        rf'(?<=[^ {edge}])"',  # a mark inside a cell is text
        rf'"(?:[^"]++|"")*+"(?= *(?:[{edge}]|\Z))',  # a quoted cell
        r'(?<= )"',
    ]
    # Programs often write these two with no quoting at all, and then every mark is text.
    often_unquoted = separator in ("\t", _NO_SEPARATOR)
    if not often_unquoted:
        sound.append(r'"[^"\r\n]*"')  # a cell that only begins with a quotation
    match = re.match(f"(?:{'|'.join(sound)})*+".encode(), data)
    end = match.end() if match else 0
    if end == len(data):
        return csv.QUOTE_MINIMAL
    if often_unquoted:
        return csv.QUOTE_NONE
    line = data.count(b"\n", 0, end) + 1
    raise InputError(
        f"Line {line} opens a quotation mark that does not close at the end of the cell. "
        "Close it, and double any quotation marks inside the cell."
    )


def _parse(data: bytes, width: int, dialect: dict[str, Any]) -> pd.DataFrame:
    try:
        grid = pd.read_csv(
            io.BytesIO(data),
            names=range(width),
            dtype=str,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            **dialect,
        )
    except pd.errors.ParserError as error:
        if row := re.search(r"Expected \d+ fields in line (\d+)", str(error)):
            raise _too_many_cells(row[1]) from error
        raise InputError(f"The file cannot be read as CSV ({error}). Save it again.") from error
    return grid.set_axis(pd.RangeIndex(1, len(grid) + 1))


def _too_many_cells(row: object) -> InputError:
    return InputError(
        f"Row {row} has more cells than the header. "
        "Put quotation marks around any cell that holds the separator."
    )

"""CSV and its relatives as a table of text."""

import csv
import io
import re
from itertools import islice
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.formulas import restore
from votewise.tables.header import HEAD_ROWS, find_header, under_header

_SEPARATORS = [",", ";", "\t", "|"]
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_LINES = 25


def read_delimited(text: str, header: bool) -> pd.DataFrame:
    """Rows are numbered from 1, as a spreadsheet would show them."""
    text = text.replace("\0", "")
    if not text or text.isspace():
        return pd.DataFrame()
    sample = text[:_SAMPLE_CHARACTERS]
    separator = _separator(sample)
    dialect: dict[str, Any] = {
        "delimiter": separator,
        "quoting": _quoting(text, separator),
        "skipinitialspace": True,
    }
    csv.field_size_limit(max(csv.field_size_limit(), _SAMPLE_CHARACTERS))
    head = list(islice(csv.reader(io.StringIO(sample, newline=""), **dialect), HEAD_ROWS))
    grid = _parse(text, max(1, *map(len, head)), dialect)
    if "'" in text:
        grid = grid.apply(restore)
    top = find_header(head) if header else None
    if top is not None:
        overflow = grid.iloc[top + 1 :, len(head[top]) :].notna().any(axis=1)
        if overflow.any():
            raise _too_many_cells(overflow.idxmax())
    return under_header(grid, top)


def _separator(sample: str) -> str:
    from clevercsv import Sniffer

    # Quoted cells say nothing of the separator, and they can be long.
    bare = re.sub(r'"[^"]*(?:"|\Z)', "x", sample)
    lines = [line for line in re.split(r"[\r\n]+", bare, maxsplit=HEAD_ROWS) if line.strip()]
    lines = lines[:_SAMPLE_LINES]
    dialect = Sniffer().sniff("\n".join(lines), delimiters=_SEPARATORS)
    separator = dialect.delimiter if dialect else ""
    if not separator:
        return _NO_SEPARATOR
    # A single column of prose has a comma here and there, but not in its header.
    split = [separator in line for line in lines]
    below = split[split.index(True) :] if any(split) else []
    prose = not split[0] and (
        lines[0].strip().casefold() == "text" or 3 * sum(below) < 2 * len(below) or sum(below) < 2
    )
    return _NO_SEPARATOR if prose else separator


def _quoting(text: str, separator: str) -> int:
    """A quotation mark that opens a cell and never closes it would swallow the rows below."""
    if '"' not in text:
        return csv.QUOTE_MINIMAL
    edge = re.escape(separator) + r"\r\n"
    whole_cell = rf'"(?:[^"]++|"")*+"(?= *(?:[{edge}]|\Z))'
    inside_cell = rf'(?<=[^{edge}])"'
    # Programs often write tab-separated text with no quoting at all, and then every mark is text.
    quoted_words = "" if separator == "\t" else r'|"[^"\r\n]*"'
    sound = re.match(
        rf'(?:[^"]++|{inside_cell}(?<! ")|{whole_cell}|{inside_cell}{quoted_words})*+', text
    )
    end = sound.end() if sound else 0
    if end == len(text):
        return csv.QUOTE_MINIMAL
    if separator in ("\t", _NO_SEPARATOR):
        return csv.QUOTE_NONE
    line = text.count("\n", 0, end) + 1
    raise InputError(
        f"Line {line} opens a quotation mark that does not close at the end of the cell. "
        "Close it, and double any quotation marks inside the cell."
    )


def _parse(text: str, width: int, dialect: dict[str, Any]) -> pd.DataFrame:
    try:
        grid = pd.read_csv(
            io.BytesIO(text.encode()),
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

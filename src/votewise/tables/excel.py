"""Workbooks: Excel's and OpenDocument's in, Excel's out."""

import datetime
import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.cells import cell_text
from votewise.tables.header import HEAD_ROWS, find_header, under_header
from votewise.tables.names import listing, named, only
from votewise.tables.source import check_size

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_575, 16_384, 32_767
_MAX_EXACT_INTEGER = 10**15


def read_workbook(
    data: bytes, sheet: str | None, header: bool, suits: Callable[[pd.DataFrame], bool]
) -> pd.DataFrame:
    """The sheet named, or else the only visible one whose table suits the caller."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and not (names := named(book.sheet_names, sheet)):
            raise InputError(f"There is no sheet {sheet!r}, only {listing(book.sheet_names)}.")
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        tables = {one.name: _table(one.to_python(skip_empty_area=False), header) for one in sheets}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The file cannot be opened as a workbook ({error}). Save it again, with no password."
        ) from error
    filled = [name for name, table in tables.items() if not table.empty]
    several_columns = [name for name in filled if tables[name].shape[1] > 1]
    found = only([n for n in filled if suits(tables[n])] or several_columns or filled, "sheet")
    return tables[found] if found else pd.DataFrame()


def write_workbook(frame: pd.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook

    if len(frame) > MAX_ROWS or frame.shape[1] > MAX_COLUMNS:
        raise InputError(
            f"A sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and this table has "
            f"{len(frame):,} and {frame.shape[1]:,}. Write .csv or .parquet instead."
        )
    with Workbook(str(path), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for at, (name, column) in enumerate(frame.items()):
            # What is typed into a text column later, such as worker 007, stays text too.
            numeric = pd.api.types.is_numeric_dtype(column) and column.notna().any()
            sheet.set_column(at, at, 60 if name == "text" else 14, None if numeric else as_text)
            sheet.write_string(0, at, str(name), bold)
        cells = frame.astype(object).where(frame.notna(), None)
        for row, values in enumerate(cells.itertuples(index=False, name=None), start=1):
            for at, value in enumerate(values):
                if value is not None and value != "":
                    _write_cell(sheet, row, at, value)


def _write_cell(sheet: Any, row: int, at: int, value: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, at, value)
    elif isinstance(value, int | float) and abs(value) < _MAX_EXACT_INTEGER:
        sheet.write_number(row, at, value)
    elif len(text := str(value)) <= MAX_CHARACTERS:
        sheet.write_string(row, at, text)
    else:
        raise InputError(
            f"Row {row + 1} has a cell of {len(text):,} characters, and Excel holds "
            f"{MAX_CHARACTERS:,}. Write .csv or .parquet instead."
        )


def _table(cells: list[list[Any]], header: bool) -> pd.DataFrame:
    rows = [[_text(cell) for cell in row] for row in cells]
    grid = pd.DataFrame(rows, index=pd.RangeIndex(1, len(rows) + 1), dtype="str")
    return under_header(grid.mask(grid == ""), find_header(rows[:HEAD_ROWS]) if header else None)


def _text(cell: Any) -> str:
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else cell_text(cell)

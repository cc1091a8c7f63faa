"""Sheets for people to fill in."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.excel import MAX_CHARACTERS, MAX_ROWS
from votewise.tables.names import named
from votewise.tables.read import about
from votewise.tables.write import atomic_write, write_table


def sheet_table(items: pd.DataFrame, **own: Any) -> pd.DataFrame:
    """The items, then these columns. An item's column of the same name is renamed."""
    taken = [name for name in named(items.columns, "item", *own) if name != "item"]
    return items.rename(columns={name: f"item's {name}" for name in taken}).assign(**own)


def write_sheet(
    table: pd.DataFrame, path: Path, answer: str, choices: Sequence[Any], instructions: str
) -> None:
    """Write any format of table. A workbook offers the `choices` in the column `answer`."""
    if path.suffix.lower() != ".xlsx":
        write_table(table, path)
        return
    with about(path), atomic_write(path) as draft:
        if len(table) > MAX_ROWS:
            raise InputError(f"A sheet holds {MAX_ROWS:,} rows. Write .csv instead.")
        draft.write_bytes(_workbook(table, answer, list(map(str, choices)), instructions))


def _workbook(table: pd.DataFrame, answer: str, choices: list[str], instructions: str) -> bytes:
    from xlsxwriter import Workbook

    buffer = BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        sheet, guide = book.add_worksheet("Items"), book.add_worksheet("Instructions")
        bold = book.add_format({"bold": True, "bottom": 1})
        # Every cell is text, so that worker 007 and the answer 1/2 stay as they are typed.
        plain = {"num_format": "@", "text_wrap": True, "valign": "top"}
        text, blank = book.add_format(plain), book.add_format(plain | {"bg_color": "#FEF9C3"})
        sheet.freeze_panes(1, 0)
        for at, (name, column) in enumerate(table.items()):
            cells = column.astype("str").fillna("").tolist()
            sheet.set_column(at, at, min(max([12, *map(len, [str(name), *cells])]) + 2, 80), text)
            sheet.write_string(0, at, str(name), bold)
            for row, cell in enumerate(cells, start=1):
                if name == answer:
                    sheet.write_blank(row, at, None, blank)
                elif cell:
                    sheet.write_string(row, at, _fitted(cell), text)

        lines = [*instructions.splitlines(), f"In the column '{answer}', choose one of:", *choices]
        guide.set_column(0, 0, 100, text)
        for row, line in enumerate(lines):
            guide.write_string(row, 0, _fitted(line), text)
        listed = f"=Instructions!$A${len(lines) - len(choices) + 1}:$A${len(lines)}"
        at = list(table).index(answer)
        sheet.data_validation(1, at, max(len(table), 1), at, {"validate": "list", "source": listed})
    return buffer.getvalue()


def _fitted(text: str) -> str:
    mark = " [cut short]"
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - len(mark)] + mark

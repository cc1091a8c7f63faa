"""Find the table in a sheet: below any title, without blank rows or a footer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from votewise.core.arrays import Bools
from votewise.tables.names import distinct_names, named

HEAD_ROWS = 100
_USUAL_NAMES = ("item", "id", "text", "worker", "label", "gold", "task", "annotator", "answer")
_MOST_TITLE_ROWS = 30
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The position of the header among the first rows, or None for a bare grid of answers.

    A header has a name over nearly every cell below it, which a title has not.
    """
    cells = [{at: cell.strip() for at, cell in enumerate(row) if cell.strip()} for row in rows]
    filled = [number for number, row in enumerate(cells) if row]
    if not filled:
        return None
    candidates = filled[:_MOST_TITLE_ROWS]
    usual = {at: usual_names(cells[at].values()) for at in candidates}
    likeliest = max(candidates, key=usual.__getitem__)
    if usual[likeliest] >= 2:
        return likeliest
    if _is_bare_grid([list(cells[at].values()) for at in filled if len(cells[at]) > 1]):
        return None
    covering = next((at for at in candidates if _covers(cells[at], cells[at + 1 :])), filled[0])
    if usual[likeliest] > usual[covering]:
        # A title can be as wide as a narrow table, and a header can leave a column unnamed.
        below_title = likeliest > covering + 1 and not any(cells[covering + 1 : likeliest])
        if below_title or (likeliest == covering - 1 and len(cells[likeliest]) > 1):
            return likeliest
    return covering


def usual_names(cells: Iterable[str]) -> int:
    """How many of these cells are names that headers often have."""
    return len(set(named(cells, *_USUAL_NAMES)))


def under_header(grid: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """The rows below the header, under its names. A column with no name goes by its number."""
    header = [""] * grid.shape[1] if top is None else grid.iloc[top].fillna("").tolist()
    table = grid.iloc[0 if top is None else top + 1 :].set_axis(distinct_names(header), axis=1)
    idle = _rows_like(table, [""] * len(header))
    if sum(map(bool, header)) > 1:
        # Files that were joined end to end repeat their header.
        idle |= _rows_like(table, header)
    if idle.any():
        table = table[~idle]
    in_use = [
        bool(name.strip()) or table.iloc[:, at].notna().any() for at, name in enumerate(header)
    ]
    table = table.loc[:, in_use]
    while len(table) > 1 and table.shape[1] > 1 and _ends_in_footer(table):
        table = table.iloc[:-1]
    return table


def _covers(row: dict[int, str], below: Sequence[dict[int, str]]) -> bool:
    places = [at for other in below for at in other]
    # The first column is often an index with no name.
    first = min(places, default=0)
    others = [at for at in places if at != first]
    return sum(at in row for at in others) >= 0.85 * len(others)


def _is_bare_grid(rows: Sequence[Sequence[str]]) -> bool:
    if len(rows) < 2:
        return False
    first = rows[0]
    later = Counter(cell for row in rows[1:] for cell in row)
    few_answers = 2 * len(later) <= later.total()
    repeats = len(set(first)) < len(first)
    return all(later[cell] for cell in first) and (repeats or (few_answers and len(later) <= 20))


def _rows_like(table: pd.DataFrame, cells: Sequence[str]) -> Bools:
    same = np.ones(len(table), dtype=bool)
    for (_, column), cell in zip(table.items(), cells, strict=True):
        suspects = column if same.all() else column[same]
        same[same] = suspects == cell if cell else suspects.isna() | suspects.str.isspace()
        if not same.any():
            break
    return same


def _ends_in_footer(table: pd.DataFrame) -> bool:
    """A remark set off below the table, or a "Total" whose other cells are counts or sums."""
    last = table.iloc[-1].dropna().str.strip()
    set_off = table.index[-1] > table.index[-2] + 1
    if len(last) == 1 and (last.iloc[0] == "```" or (set_off and " " in last.iloc[0])):
        return True
    return bool(_TOTAL.fullmatch(last.iloc[0])) and all(
        np.isclose(
            pd.to_numeric(cell, errors="coerce"),
            [len(table) - 1, pd.to_numeric(table[name].iloc[:-1], errors="coerce").sum()],
        ).any()
        for name, cell in last.iloc[1:].items()
    )

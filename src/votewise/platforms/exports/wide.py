"""Tables with a column for each worker, or for each item."""

import re

import pandas as pd

from votewise.core.errors import InputError
from votewise.core.spelling import label_key
from votewise.platforms.columns import (
    CONTENT,
    GOLD,
    ITEM,
    joined,
    usual,
)
from votewise.platforms.exports.export import (
    Answers,
    stacked,
)
from votewise.tables.cells import as_ids, as_text
from votewise.tables.names import listing, named

_NO_VOTES = re.compile(
    r"\b(gold|truth|true|majority|consensus|final|agreement|mean|average|total|comments?|notes?|"
    r"avoid|date|time|timestamp)\b"
)
_MOST_CLASSES = 100
_SAMPLE_ROWS = 2000


def could_hold_votes(name: str) -> bool:
    return not (_NO_VOTES.search(name.lower().replace("_", " ")) or usual([name], GOLD, [CONTENT]))


def is_bare_grid(table: pd.DataFrame) -> bool:
    """A grid with no header, whose first column holds answers like the others."""
    if table.shape[1] < 2 or not all(name.isdigit() for name in table.columns):
        return False
    answers = [frozenset(as_text(cells).dropna().unique()) for _, cells in table.items()]
    if len(frozenset().union(*answers)) > _MOST_CLASSES:
        return False
    if len(answers) == 3 and table.notna().all(axis=None):
        # Three full columns may be the item, the worker and the label.
        return len(set(answers)) == 1
    return table.isna().to_numpy().mean() > 0.5 or len(sharing_answers(table)) == len(answers)


def is_plainly_wide(table: pd.DataFrame, ids: list[str], columns: list[str]) -> bool:
    """Whether each row is one item, under a first row of workers' names rather than of votes."""
    if ids and not as_text(joined(table, ids)).dropna().is_unique:
        return False
    if usual(ids, ITEM) or ids == ["1"]:
        return True
    answers = pd.concat([as_text(table[name].head(_SAMPLE_ROWS)) for name in columns]).dropna()
    return not named(columns, *answers.unique())


def unnamed_ids(table: pd.DataFrame, labels: list[str]) -> list[str]:
    """The first column, unless it holds answers too: then the rows are numbered."""
    first = table.columns[0]
    return (
        []
        if first in (labels or sharing_answers(table)) and not _all_differ(table[first])
        else [first]
    )


def _all_differ(cells: pd.Series) -> bool:
    return len(cells) > 5 and bool(cells.notna().all()) and as_text(cells).is_unique


def answer_columns(table: pd.DataFrame) -> list[str]:
    candidates = [name for name in table if could_hold_votes(name) and table[name].notna().any()]
    found = sharing_answers(table[candidates])
    for name in [name for name in candidates if name not in found]:
        cells = as_text(table[name]).dropna()
        # It could be a worker who spells the classes in another way.
        if len(found) > 1 and 1 < cells.nunique() <= max(2, len(cells) // 2):
            raise InputError(
                f"The column {name!r} shares few answers with {listing(found)}. "
                "List the columns that hold votes with --label (label= in Python)."
            )
    return found


def sharing_answers(table: pd.DataFrame) -> list[str]:
    """The largest group of columns that draw on the same few answers."""
    groups: list[tuple[set[str], list[str]]] = []
    counts = {
        str(name): as_text(cells.dropna().head(_SAMPLE_ROWS)).map(label_key).value_counts()
        for name, cells in table.items()
    }
    for name, uses in counts.items():
        answers, members = set(uses.index), [name]
        for group in [group for group in groups if group[0] & answers]:
            groups.remove(group)
            answers, members = answers | group[0], group[1] + members
        groups.append((answers, members))
    largest = max((members for _, members in groups), key=len, default=[])
    if len(largest) < 2:
        return largest
    users = pd.concat([counts[name] for name in largest]).index.value_counts()
    # A column of ages or lengths meets the answers 1 to 5 only here and there.
    return [
        name
        for name in counts
        if name in largest
        and 2 * counts[name][users[counts[name].index].to_numpy() > 1].sum() >= counts[name].sum()
    ]


def wide_answers(
    table: pd.DataFrame, keys: list[str], columns: list[str], by_worker: bool = False
) -> Answers:
    ids = pd.Series(as_ids(joined(table, keys)) if keys else table.index - table.index[0] + 1)
    cells = table[columns]
    if not by_worker:
        # An item that nobody answered keeps one blank answer, so that it is reported.
        unanswered = cells.isna().all(axis=1)
        if unanswered.any():
            cells = cells.assign(**{columns[0]: as_text(cells[columns[0]]).mask(unanswered, "")})
    rows, names, labels = stacked(cells, columns)
    ids = ids.take(rows).set_axis(labels.index)
    down, across = ", ".join(keys) or "the row's number", f"the columns {listing(columns, 4)}"
    if by_worker:
        return Answers(names, ids, labels, {"item": across, "worker": down})
    return Answers(ids, names, labels, {"item": down, "worker": across})

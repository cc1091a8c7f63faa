"""Tables with a column for each worker, or for each item."""

import re
from collections import Counter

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
    """The columns of votes. Any other must be plainly something else, or the user chooses."""
    candidates = [name for name in table if could_hold_votes(name) and table[name].notna().any()]
    found = sharing_answers(table[candidates])
    if len(found) > 1:
        for name in pd.Index(candidates).difference(found, sort=False):
            # It could be a worker who spells the classes in another way.
            if not _describes_items(table[name]):
                raise InputError(
                    f"The column {name!r} shares few answers with {listing(found)}. "
                    "List the columns that hold votes with --label (label= in Python)."
                )
    return found


def _describes_items(cells: pd.Series) -> bool:
    """Whether a column has far more values than there could be classes, or one on every row."""
    distinct = as_text(cells).nunique()
    return len(cells) > 5 and (cells.notna().all() if distinct == 1 else 2 * distinct > len(cells))


def sharing_answers(table: pd.DataFrame) -> list[str]:
    """The largest group of columns that draw on the same few answers."""
    uses = {str(name): _answer_counts(cells) for name, cells in table.items()}
    groups: list[tuple[set[str], list[str]]] = []
    for name, counts in uses.items():
        answers, members = set(counts), [name]
        for group in [group for group in groups if group[0] & answers]:
            groups.remove(group)
            answers, members = answers | group[0], group[1] + members
        groups.append((answers, members))
    largest = max((set(members) for _, members in groups), key=len, default=set[str]())
    users = Counter(answer for name in largest for answer in uses[name])

    # A column of ages or lengths meets the answers 1 to 5 only here and there.
    def shares_most(counts: Counter[str]) -> bool:
        return 2 * sum(n for answer, n in counts.items() if users[answer] > 1) >= counts.total()

    return [name for name in uses if name in largest and shares_most(uses[name])]


def _answer_counts(cells: pd.Series) -> Counter[str]:
    return Counter(map(label_key, cells.dropna().iloc[:_SAMPLE_ROWS].tolist()))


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

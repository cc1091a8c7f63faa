"""Tables of no platform: a row a vote (as in CrowdData), a column a worker, or a column an item."""

import re

import numpy as np
import pandas as pd

from votewise.core.errors import InputError
from votewise.core.spelling import label_key
from votewise.platforms.columns import (
    CONTENT,
    GOLD,
    ITEM,
    LABEL,
    WORKER,
    columns_for,
    joined,
    not_found,
    usual,
)
from votewise.platforms.exports.export import (
    Answers,
    Choices,
    long_answers,
    stacked,
    worker_columns,
)
from votewise.tables.cells import as_ids, as_text
from votewise.tables.names import listing, named, only

_NO_VOTES = re.compile(
    r"\b(gold|truth|true|majority|consensus|final|agreement|mean|average|total|comments?|notes?|"
    r"avoid|date|time|timestamp)\b"
)
_SAMPLE_ROWS = 2000


def read_plain(table: pd.DataFrame, choices: Choices) -> Answers:
    """Tell the layout by the columns that the table has."""
    if _is_numbered(table) and choices == Choices():
        return _wide(table, [], list(table.columns))
    items, workers, labels = _roles(table, choices)
    if len(labels) == 1:
        if not items:
            raise not_found("item", table.columns)
        return long_answers(table, items, workers, labels[0], {})
    by_worker = bool(workers) and not items
    if workers and items:
        if labels:
            only(labels, "label")
        raise not_found("label", table.columns)
    keys = workers or items or _unnamed_ids(table, labels)
    labels = labels or _answer_columns(table.drop(columns=keys))
    repeated = keys and not by_worker and not as_text(joined(table, keys)).dropna().is_unique
    if len(labels) < 2 or (repeated and choices.label is None):
        raise InputError(
            f"Cannot tell which of the columns {listing(table.columns)} hold the votes. Name them "
            "with --item, --worker and --label (item=, worker= and label= in Python). If each "
            "worker has a column, list those: --label ann,bob. If the first row is a vote, add "
            "--no-header and give column numbers."
        )
    return _wide(table, keys, labels, by_worker)


def _roles(table: pd.DataFrame, choices: Choices) -> tuple[list[str], list[str], list[str]]:
    given = [
        name
        for role in ("item", "worker", "label")
        for name in columns_for(table, role, getattr(choices, role), [])
    ]
    free = table.drop(columns=given)

    def among(choice: str | None) -> pd.DataFrame:
        return free if choice is None else table

    labels = columns_for(among(choices.label), "label", choices.label, LABEL)
    workers = worker_columns(among(choices.worker), choices, WORKER)
    items = columns_for(among(choices.item), "item", choices.item, ITEM)
    contents = named(free.columns, *CONTENT)
    if not items and len(labels) == 1:
        items = columns_for(free, "item", None, [CONTENT])
    elif choices.item is None and workers and items and usual(items, ITEM[3:]):
        # A bare `id` that never repeats may number the votes, not the items.
        repeating = [name for name in contents if not as_text(table[name]).dropna().is_unique]
        if as_text(table[items[0]]).is_unique:
            only(items + repeating, "item")
    if len({*items, *workers, *labels}) < len(items + workers + labels):
        raise InputError("--item, --worker and --label must name different columns.")
    rest = [name for name in table if name not in items + workers + labels]
    if items and workers and not labels and len(rest) == 1 and not usual(rest, GOLD, [CONTENT]):
        labels = rest
    return items, workers, labels


def _is_numbered(table: pd.DataFrame) -> bool:
    """A grid that had no header, and whose first column holds answers like the others."""
    if table.shape[1] < 2 or not all(name.isdigit() for name in table.columns):
        return False
    return len(sharing_answers(table)) == table.shape[1] or (
        table.nunique().max() <= 20 and table.isna().to_numpy().mean() > 0.5
    )


def _unnamed_ids(table: pd.DataFrame, labels: list[str]) -> list[str]:
    """The first column, unless it holds answers too: then the rows are numbered."""
    first = table.columns[0]
    return (
        []
        if first in (labels or sharing_answers(table)) and not _all_differ(table[first])
        else [first]
    )


def _all_differ(cells: pd.Series) -> bool:
    return len(cells) > 5 and bool(cells.notna().all()) and as_text(cells).is_unique


def _answer_columns(table: pd.DataFrame) -> list[str]:
    candidates = [
        name
        for name in table.columns
        if not _NO_VOTES.search(name.lower().replace("_", " "))
        and not usual([name], GOLD, [CONTENT])
        and table[name].notna().any()
    ]
    found = sharing_answers(table[candidates])
    for name in set(candidates) - set(found):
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


def _wide(
    table: pd.DataFrame, keys: list[str], columns: list[str], by_worker: bool = False
) -> Answers:
    ids = pd.Series(as_ids(joined(table, keys)) if keys else np.arange(1, len(table) + 1))
    cells = table[columns]
    if not by_worker:
        # An item that nobody answered keeps one blank answer, so that it is reported.
        unanswered = cells.isna().all(axis=1)
        if unanswered.any():
            cells = cells.assign(**{columns[0]: as_text(cells[columns[0]]).mask(unanswered, "")})
    rows, names, labels = stacked(cells, columns)
    ids = ids.take(rows).set_axis(labels.index)
    down, across = ", ".join(keys) or "the row's number", f"the columns {listing(columns)}"
    if by_worker:
        return Answers(names, ids, labels, {"item": across, "worker": down})
    return Answers(ids, names, labels, {"item": down, "worker": across})

"""Tables of no platform: a row a vote (as in CrowdData), a column a worker, or a column an item."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.platforms.columns import (
    BARE_IDS,
    CONTENT,
    ITEM,
    LABEL,
    WORKER,
    columns_for,
    not_found,
    usual,
)
from votewise.platforms.exports.export import (
    Answers,
    Choices,
    long_answers,
    unnest,
    worker_columns,
)
from votewise.platforms.exports.wide import (
    answer_columns,
    could_hold_votes,
    is_bare_grid,
    is_plainly_wide,
    unnamed_ids,
    wide_answers,
)
from votewise.tables.cells import as_text, is_true
from votewise.tables.names import listing, named, only

_VOTE_LISTS = ("votes", "labels", "annotations", "answers", "responses", "judgments", "ratings")
_SURE_VOTES = ("answer", "response", "vote", "annotation", "judgment", "judgement")


def read_plain(table: pd.DataFrame, choices: Choices) -> Answers:
    """Tell the layout by the columns that the table has."""
    if is_bare_grid(table) and not (choices.item or choices.worker or choices.label):
        return wide_answers(table, [], list(table.columns))
    table = _spread_nested(table)
    items, workers, labels = _roles(table, choices)
    if len(labels) == 1:
        if not items:
            raise not_found("item", table.columns)
        # A campaign's own export marks the votes of the workers whom it left out.
        left_out = {"excluded": is_true(table["excluded"])} if "excluded" in table else {}
        return long_answers(table, items, workers, labels[0], left_out)
    if items and labels and not choices.worker:
        # People may add a column each to a campaign's batch, and leave its `worker` empty.
        workers = [name for name in workers if table[name].notna().any()]
    by_worker = bool(workers) and not items
    if workers and items:
        if labels:
            only(labels, "label")
        raise not_found("label", table.columns)
    keys = workers or items or unnamed_ids(table, labels)
    labels = labels or answer_columns(table.drop(columns=keys))
    if len(labels) < 2 or not (choices.label or by_worker or is_plainly_wide(table, keys, labels)):
        raise InputError(
            f"Cannot tell which of the columns {listing(table.columns)} hold the votes. Name them "
            "with --item, --worker and --label (item=, worker= and label= in Python). If each "
            "worker has a column, list those: --label ann,bob. If the first row is a vote, add "
            "--no-header and give column numbers."
        )
    return wide_answers(table, keys, labels, by_worker)


def _spread_nested(table: pd.DataFrame) -> pd.DataFrame:
    """JSON may keep an item's votes together, as a list of records or as {worker: label}."""
    if usual(table.columns, WORKER):
        return table
    for name in named(table.columns, *_VOTE_LISTS):
        if table[name].dtype == object and table[name].map(_holds_votes).any():
            return unnest(table, partial(_nested_votes, name))
    return table


def _holds_votes(cell: Any) -> bool:
    listed = pd.api.types.is_list_like(cell) and any(isinstance(vote, dict) for vote in cell)
    return listed or isinstance(cell, dict)


def _nested_votes(name: str, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    votes = record.pop(name, [])
    if isinstance(votes, dict):
        votes = [{"worker": worker, "label": label} for worker, label in votes.items()]
    # A label beside the votes is their outcome, and a vote's own id is not the item's.
    about = {key: cell for key, cell in record.items() if not usual([key], LABEL)}
    for vote in list(votes) or [{}]:
        yield vote | about


def _roles(table: pd.DataFrame, choices: Choices) -> tuple[list[str], list[str], list[str]]:
    """The columns of the item, the worker and the label, as far as their names tell."""
    items, workers, labels = (
        columns_for(table, role, getattr(choices, role), []) for role in ("item", "worker", "label")
    )
    if len({*items, *workers, *labels}) < len(items + workers + labels):
        raise InputError("--item, --worker and --label must name different columns.")
    free = table.drop(columns=items + workers + labels)
    workers = workers or worker_columns(free, choices, WORKER)
    labels = labels or _label_column(free)
    items = items or _item_column(free, long=len(labels) == 1)
    rest = [name for name in table if name not in items + workers + labels]
    if items and workers and not labels and len(rest) == 1 and _could_be_labels(table[rest[0]]):
        labels = rest
    return items, workers, labels


def _label_column(table: pd.DataFrame) -> list[str]:
    # Beside a `response`, a `label` may be the truth. In our own sheets it is the vote.
    if named(table.columns, "label") and not named(table.columns, "item"):
        only(named(table.columns, "label", *_SURE_VOTES), "label")
    return columns_for(table, "label", None, LABEL)


def _item_column(table: pd.DataFrame, long: bool) -> list[str]:
    found = columns_for(table, "item", None, [*ITEM, CONTENT] if long else ITEM)
    if long and named(found, *BARE_IDS) and as_text(table[found[0]]).is_unique:
        # An id that never repeats, beside contents that do, may number the votes.
        contents = named(table.columns, *CONTENT)
        only(found + [name for name in contents if as_text(table[name]).duplicated().any()], "item")
    return found


def _could_be_labels(cells: pd.Series) -> bool:
    few = as_text(cells).nunique() <= max(2, cells.count() // 2)
    return few and could_hold_votes(str(cells.name))

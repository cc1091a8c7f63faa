"""Sorting incoming rows into new votes, repeats, blanks and refusals."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import pandas as pd

from votewise.campaign.checks import plain
from votewise.campaign.receipt import Receipt, Refusal
from votewise.campaign.state import State
from votewise.core.arrays import NO_LABEL
from votewise.core.spelling import id_key, label_key


def row_number(position: int) -> str:
    return f"row {position + 1}"


def screen(
    votes: pd.DataFrame, state: State, source: int | None, locate: Callable[[int], str]
) -> tuple[Receipt, dict[str, list[Any]]]:
    """The receipt, and the new votes as the columns of a ledger entry. Changes nothing."""
    receipt = Receipt()
    new: dict[tuple[int, str], tuple[Any, int, int]] = {}
    sources: dict[str, int] = {}
    rows = zip(*(_cells(votes[column]) for column in votes), strict=True)
    for position, (item_id, worker_id, answer) in enumerate(rows):
        if answer is None:
            receipt.blank += 1
            continue
        item = None if item_id is None else state.items.find(item_id)
        label = state.spec.answers.get(label_key(answer))
        if item is None or worker_id is None or label is None:
            reason = _fault(state, item_id, worker_id, answer)
            receipt.refused.append(Refusal(locate(position), reason))
            continue

        key, worker = id_key(worker_id), state.workers.find(worker_id)
        earlier = None if worker is None else state.answers.get(item, {}).get(worker)
        if (item, key) in new:
            earlier = new[item, key][1]
        if earlier is not None:
            receipt.repeated += 1
            receipt.conflicting += earlier != label
            continue
        if key not in sources:
            sources[key] = _likely_source(state, item, worker) if source is None else source
        new[item, key] = plain(worker_id), label, sources[key]

    columns = {
        name: [vote[place] for vote in new.values()]
        for place, name in enumerate(("workers", "labels", "sources"))
    }
    columns["items"] = [item for item, _ in new]
    requested = Counter(
        (order.item, order.source)
        for item in {*columns["items"]}
        for order in state.orders_for(item)
    )
    receipt.accepted = len(new)
    receipt.unsure = columns["labels"].count(NO_LABEL)
    given = Counter(zip(columns["items"], columns["sources"], strict=True))
    receipt.unrequested = (given - requested).total()
    return receipt, columns


def _cells(column: pd.Series) -> list[Any]:
    """A column's values, with None for each blank."""
    return [
        None if missing or (isinstance(cell, str) and not cell.strip()) else cell
        for cell, missing in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


def _likely_source(state: State, item: int, worker: int | None) -> int:
    """A worker stays with their source; a new one answers the item's oldest request."""
    if worker is not None:
        return state.worker_source[worker]
    return next((order.source for order in state.orders_for(item)), 0)


def _fault(state: State, item: Any, worker: Any, answer: Any) -> str:
    if item is None:
        return "the item is blank"
    if state.items.find(item) is None:
        return f"the campaign has no item {item!r}"
    if worker is None:
        return "the worker is blank; say who gave this vote"
    choices = ", ".join(map(str, [*state.spec.classes, state.spec.unsure]))
    if pd.api.types.is_list_like(answer):
        return f"{answer!r} is a multi-select answer; give one of: {choices}"
    return f"the answer {answer!r} is not one of: {choices}"

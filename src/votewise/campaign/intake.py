"""Sorting incoming rows into new votes, repeats, blanks and refusals."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import chain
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
    votes: pd.DataFrame,
    state: State,
    source: int | None,
    locate: Callable[[int], str],
    listed: Mapping[str, int] | None = None,
) -> tuple[Receipt, dict[str, list[Any]]]:
    """The receipt, and the new votes as the columns of a ledger entry. Changes nothing.

    `listed` has the source that the table itself names for a worker, by `id_key`.
    """
    receipt = Receipt()
    new: dict[tuple[int, str], tuple[Any, int, int]] = {}
    sources = _Sources(state, source, listed or {})
    padded = _Padded(state)
    rows = zip(*(_cells(votes[column]) for column in votes), strict=True)
    for position, (item_id, worker_id, answer) in enumerate(rows):
        if answer is None:
            receipt.blank += 1
            continue
        item = None if item_id is None else state.items.find(item_id)
        label = state.spec.answers.get(label_key(answer))
        if item is None or worker_id is None or label is None:
            reason = _fault(state, padded, item_id, worker_id, answer)
            receipt.refused.append(Refusal(locate(position), reason))
            continue

        key, worker = id_key(worker_id), state.workers.find(worker_id)
        earlier = None if worker is None else state.answers.get(item, {}).get(worker)
        if (item, key) in new:
            earlier = new[item, key][1]
        if earlier is not None:
            receipt.repeated += 1
            if earlier != label:
                receipt.note_conflict(locate, position, item_id, worker_id, answer)
            continue
        own = sources.of(key, worker, item)
        if fault := sources.fault(key, worker, own):
            receipt.refused.append(Refusal(locate(position), fault))
            continue
        new[item, key] = plain(worker_id), label, own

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


class _Sources:
    """The source of each worker in one import, which may be `given` for all of them."""

    def __init__(self, state: State, given: int | None, listed: Mapping[str, int]) -> None:
        self._state, self._given = state, given
        self._sources = state.spec.sources
        self._models = {n for n, source in enumerate(self._sources) if source.kind == "model"}
        self._of_worker = dict(listed)
        workers = zip(state.workers.ids, state.worker_source, strict=True) if self._models else ()
        self._model_worker = {n: id_key(name) for name, n in workers if n in self._models}

    def of(self, key: str, worker: int | None, item: int) -> int:
        """A worker stays with their source."""
        if self._given is not None:
            return self._given
        if worker is not None and not (worker in self._state.lapsed and key in self._of_worker):
            return self._state.worker_source[worker]
        if key not in self._of_worker:
            self._of_worker[key] = self._of_newcomer(key, item)
        return self._of_worker[key]

    def fault(self, key: str, worker: int | None, source: int) -> str | None:
        """Models and people are weighed in different ways, so neither may pass as the other."""
        state = self._state
        earlier = (
            source if worker is None or worker in state.lapsed else state.worker_source[worker]
        )
        if earlier != source and self._models & {earlier, source}:
            return f"the worker {key!r} belongs to the source {self._sources[earlier].name!r}"
        if source in self._models and self._model_worker.setdefault(source, key) != key:
            return (
                f"the model {self._sources[source].name!r} is one worker, "
                f"{self._model_worker[source]!r}; give {key!r} a source of its own"
            )
        return None

    def _of_newcomer(self, key: str, item: int) -> int:
        """The source of that name, the item's oldest request, or else the cheapest people."""
        free = [n for n in range(len(self._sources)) if n not in self._model_worker]
        named = [n for n in free if self._sources[n].name == key]
        asked = [order.source for order in self._state.orders_for(item) if order.source in free]
        cheapest = sorted(free, key=self._state.prices.__getitem__)
        by_kind = (sorted(some, key=self._models.__contains__) for some in (asked, cheapest))
        return next(chain(named, *by_kind), 0)


class _Padded:
    """The ids with leading zeros, which spreadsheets drop. Found once, when first needed."""

    def __init__(self, state: State) -> None:
        self._items = state.items

    @cached_property
    def _by_number(self) -> dict[str, str]:
        keys = map(id_key, self._items.ids)
        return {key.lstrip("0") or "0": key for key in keys if key[:1] == "0" and key.isdecimal()}

    def hint(self, item: Any) -> str:
        if (whole := self._by_number.get(id_key(item))) is None:
            return ""
        return f"; if it is {whole!r}, a spreadsheet dropped the zeros: keep the column as text"


def _fault(state: State, padded: _Padded, item: Any, worker: Any, answer: Any) -> str:
    if item is None:
        return "the item is blank"
    if state.items.find(item) is None:
        return f"the campaign has no item {item!r}{padded.hint(item)}"
    if worker is None:
        return "the worker is blank; say who gave this vote"
    choices = ", ".join(map(str, state.spec.choices))
    if pd.api.types.is_list_like(answer):
        return f"{answer!r} is a multi-select answer; give one of: {choices}"
    return f"the answer {answer!r} is not one of: {choices}"

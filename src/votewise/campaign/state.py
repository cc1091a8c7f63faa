"""A campaign's state: its ledger's entries, applied in order."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from votewise.campaign.budget import Budget, exact
from votewise.campaign.ledger import Entry
from votewise.campaign.roster import Roster
from votewise.campaign.spec import Spec
from votewise.core.arrays import NO_LABEL

ANYONE = -1


class Order(NamedTuple):
    """An open request."""

    item: int
    source: int
    worker: int
    expires: float | None


@dataclass(slots=True)
class Import:
    """One accepted `tell`, with what it takes to undo it."""

    entry: Entry
    cost: Decimal
    settled: dict[int, Order]


class State:
    """Items, workers, classes and sources are numbers here, in order of first appearance.

    An entry of kind `x` is applied by `_on_x`. Entries were checked before they were written, so
    applying one never fails. Kinds without a method are collected in `records`.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.length = 0
        self.evidence = 0
        """Changes whenever a model would have to be refitted."""

        self.budget = Budget(exact(spec.budget))
        self.prices = [exact(source.price) for source in spec.sources]
        self.items = Roster("item")
        self.parts = 0
        self.workers = Roster("worker")
        self.worker_source: list[int] = []
        self.excluded: set[int] = set()
        self.doubtful: list[int] = []
        """The workers whom the strategy last wanted to avoid."""

        self.answers: dict[int, dict[int, int]] = {}
        """`answers[item][worker]` is a class, or `NO_LABEL` for "can't tell"."""
        self.imports: dict[int, Import] = {}
        self.known: dict[int, int] = {}
        self.controls: set[int] = set()
        self.retired: set[int] = set()

        self.orders: dict[int, Order] = {}
        self.orders_on: dict[int, list[int]] = {}
        self.requests_made = 0
        self.memory: dict[str, Any] = {}
        self.records: defaultdict[str, list[Entry]] = defaultdict(list)

    def apply(self, entry: Entry) -> None:
        if handler := getattr(self, f"_on_{entry.kind}", None):
            handler(entry, **entry.data)
        else:
            self.records[entry.kind].append(entry)
        self.length += 1

    def orders_for(self, item: int) -> list[Order]:
        return [self.orders[request] for request in self.orders_on.get(item, ())]

    def expired(self, now: float) -> list[int]:
        """The requests whose time has run out."""
        return [
            request
            for request, order in self.orders.items()
            if order.expires is not None and order.expires <= now
        ]

    def _on_items(self, entry: Entry, ids: list[Any]) -> None:
        self.items.extend(ids)
        self.parts += 1
        self.evidence += 1

    def _on_budget(self, entry: Entry, amount: float) -> None:
        self.budget.total += exact(amount)

    def _on_asked(
        self,
        entry: Entry,
        items: list[int],
        sources: list[int],
        workers: list[int],
        avoid: list[int],
        expires: float | None,
        memory: dict[str, Any],
    ) -> None:
        for item, source, worker in zip(items, sources, workers, strict=True):
            self._open(self.requests_made, Order(item, source, worker, expires))
            self.requests_made += 1
        self.evidence += memory.get("weights") != self.memory.get("weights")
        self.memory = memory
        self.doubtful = avoid

    def _on_released(self, entry: Entry, requests: list[int]) -> None:
        for request in requests:
            self._close(request)

    def _on_retired(self, entry: Entry, items: list[int]) -> None:
        self.retired.update(items)
        for item in items:
            for request in list(self.orders_on.get(item, ())):
                self._close(request)

    def _on_voted(
        self,
        entry: Entry,
        items: list[int],
        workers: list[Any],
        labels: list[int],
        sources: list[int],
        price: float | None,
        note: str,
    ) -> None:
        settled = {}
        for item, name, label, source in zip(items, workers, labels, sources, strict=True):
            worker = self.workers.add(name)
            if worker == len(self.worker_source):
                self.worker_source.append(source)
            self.answers.setdefault(item, {})[worker] = label
            if (request := self._request_answered(item, source, worker)) is not None:
                settled[request] = self._close(request)
        if price is None:
            cost = sum((self.prices[source] for source in sources), Decimal(0))
        else:
            cost = exact(price) * len(items)
        self.budget.spent += cost
        self.imports[self.length] = Import(entry, cost, settled)
        self.evidence += 1

    def _on_undone(self, entry: Entry, number: int) -> None:
        undone = self.imports.pop(number)
        votes = undone.entry.data
        for item, name in zip(votes["items"], votes["workers"], strict=True):
            del self.answers[item][self.workers.number(name)]
        self.budget.spent -= undone.cost
        for request, order in undone.settled.items():
            affordable = self.prices[order.source] <= self.budget.available
            if affordable and order.item not in self.retired:
                self._open(request, order)
        self.evidence += 1

    def _on_corrected(self, entry: Entry, item: int, worker: int, label: int) -> None:
        self.answers[item][worker] = label
        self.evidence += 1

    def _on_excluded(self, entry: Entry, workers: list[int], excluded: bool) -> None:
        self.excluded = self.excluded | {*workers} if excluded else self.excluded - {*workers}
        self.evidence += 1

    def _on_declared(
        self, entry: Entry, items: list[int], labels: list[int], control: bool
    ) -> None:
        self.controls.difference_update(items)
        for item, label in zip(items, labels, strict=True):
            if label == NO_LABEL:
                self.known.pop(item, None)
                continue
            self.known[item] = label
            if control:
                self.controls.add(item)
        self.evidence += 1

    def _request_answered(self, item: int, source: int, worker: int) -> int | None:
        """The oldest request that fits, preferring one that named this worker."""
        if item not in self.orders_on:
            return None
        fitting = [r for r in self.orders_on[item] if self.orders[r].source == source]
        return min(fitting, key=lambda r: (self.orders[r].worker != worker, r), default=None)

    def _open(self, request: int, order: Order) -> None:
        self.orders[request] = order
        self.orders_on.setdefault(order.item, []).append(request)
        self.budget.promised += self.prices[order.source]

    def _close(self, request: int) -> Order:
        order = self.orders.pop(request)
        self.orders_on[order.item].remove(request)
        if not self.orders_on[order.item]:
            del self.orders_on[order.item]
        self.budget.promised -= self.prices[order.source]
        return order

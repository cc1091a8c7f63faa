"""A campaign's state: its ledger's entries, applied in order."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from votewise.campaign.budget import exact
from votewise.campaign.ledger import Entry
from votewise.campaign.orders import ANYONE, Order, OrderBook
from votewise.campaign.roster import Roster
from votewise.campaign.spec import Spec
from votewise.core.arrays import NO_LABEL
from votewise.core.problem import Source


@dataclass(slots=True)
class Import:
    """One accepted `tell`, with what it takes to undo it. Its votes go by their position.

    `prices` has what a vote from each source cost then, and `settled` the request that a vote
    answered.
    """

    entry: Entry
    prices: list[Decimal]
    cost: Decimal
    settled: dict[int, tuple[int, Order]]
    retracted: set[int] = field(default_factory=set)

    def standing(self) -> list[int]:
        return [at for at in range(len(self.entry.data["items"])) if at not in self.retracted]


class State(OrderBook):
    """Items, workers, classes and sources are numbers here, in order of first appearance.

    An entry of kind `x` is applied by `_on_x`. Entries were checked before they were written, so
    applying one never fails. Kinds without a method are collected in `records`.
    """

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.spec = spec
        self.length = 0
        self.evidence = 0
        """Changes whenever a model would have to be refitted."""
        self.last_evidence = 0
        """The number of the entry that last changed it."""

        self.items = Roster("item")
        self.parts = 0
        self.newest_items = [0, 0]
        """Where the last part starts and stops."""
        self.workers = Roster("worker")
        self.worker_source: list[int] = []
        self.votes_by: Counter[int] = Counter()
        self.lapsed: set[int] = set()
        """The workers whose votes were all taken back, and who may so join another source."""
        self.excluded: set[int] = set()
        self.doubtful: list[int] = []
        """The workers whom the strategy last wanted to avoid, and those of `distrusted`."""
        self.distrusted: set[int] = set()
        """The workers who were flagged in an earlier campaign."""
        self.past: dict[int, tuple[float, float]] = {}
        """The number of votes that a worker's past counts for, and their accuracy in it."""

        self.answers: dict[int, dict[int, int]] = {}
        """`answers[item][worker]` is a class, or `NO_LABEL` for "can't tell"."""
        self.imports: dict[int, Import] = {}
        self.known: dict[int, int] = {}
        self.controls: set[int] = set()
        self.retired: set[int] = set()

        self.memory: dict[str, Any] = {}
        self.spare_files: dict[str, bool] = {}
        """The digests of sheets whose loss would lose no vote, and whether they hold any."""
        self.records: defaultdict[str, list[Entry]] = defaultdict(list)

    def apply(self, entry: Entry) -> None:
        evidence = self.evidence
        if handler := getattr(self, f"_on_{entry.kind}", None):
            handler(entry, **entry.data)
        else:
            self.records[entry.kind].append(entry)
        if self.evidence != evidence:
            self.last_evidence = self.length
        self.length += 1

    def _on_items(self, entry: Entry, ids: list[Any]) -> None:
        self.newest_items = [len(self.items), len(self.items) + len(ids)]
        self.items.extend(ids)
        self.parts += 1
        self.evidence += 1

    def _on_budget(self, entry: Entry, amount: float) -> None:
        self.budget.total += exact(amount)

    def _on_charged(self, entry: Entry, amount: float, note: str) -> None:
        self.budget.spent += exact(amount)

    def _on_configured(self, entry: Entry, **settings: Any) -> None:
        self.spec = replace(self.spec, **settings)
        self.evidence += bool(settings.keys() & {"cost", "max_votes", "features"})

    def _on_filed(self, entry: Entry, digests: list[str], sheets: list[str]) -> None:
        self.spare_files |= dict.fromkeys(digests, not sheets)
        self.records[entry.kind].append(entry)

    def _on_carried(self, entry: Entry, **columns: list[Any]) -> None:
        for at, name in enumerate(columns["workers"]):
            worker = self._enrol(name, columns["sources"][at])
            self.past[worker] = columns["votes"][at], columns["accuracy"][at]
            if columns["flagged"][at]:
                self.distrusted.add(worker)
            if columns["excluded"][at]:
                self.excluded.add(worker)
        self.doubtful = sorted(self.distrusted.union(self.doubtful))
        self.evidence += 1

    def _on_source(self, entry: Entry, **source: Any) -> None:
        sources = {old.name: old for old in self.spec.sources} | {source["name"]: Source(**source)}
        self.spec = replace(self.spec, sources=list(sources.values()))
        self.prices = [exact(one.price) for one in self.spec.sources]
        promises = (self.prices[order.source] for order in self.orders.values())
        self.budget.promised = sum(promises, Decimal(0))
        self.evidence += 1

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
            self._open(self.requests_made, Order(item, source, worker, expires, batch=self.length))
            self.requests_made += 1
        self.evidence += memory.get("weights") != self.memory.get("weights")
        self.memory = memory
        self.doubtful = sorted(self.distrusted.union(avoid))

    def _on_claimed(
        self,
        entry: Entry,
        items: list[int],
        holders: list[str],
        source: int,
        expires: float | None,
        **for_the_page: Any,
    ) -> None:
        for item, holder in zip(items, holders, strict=True):
            self._open(self.requests_made, Order(item, source, ANYONE, expires, holder))
            self.requests_made += 1
        self.records[entry.kind].append(entry)

    def _on_swapped(self, entry: Entry, released: list[int], stand_ins: list[int]) -> None:
        for request, stand_in in zip(released, stand_ins, strict=True):
            self._swap(request, stand_in)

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
        settled, numbers = {}, {}
        for position, (item, name, label) in enumerate(zip(items, workers, labels, strict=True)):
            # 1 and True are one key of a dict, but two ids.
            if name not in numbers or not isinstance(name, str):
                numbers[name] = self._enrol(name, sources[position])
            self.answers.setdefault(item, {})[numbers[name]] = label
            self.votes_by[numbers[name]] += 1
            if item in self.orders_on:
                request = self._request_answered(item, sources[position], numbers[name], name)
                if request is not None:
                    settled[position] = request, self._settle(request)
        prices = self.prices if price is None else [exact(price)] * len(self.prices)
        cost = sum((each * sources.count(at) for at, each in enumerate(prices)), Decimal(0))
        self.budget.spent += cost
        self.imports[self.length] = Import(entry, prices, cost, settled)
        self.evidence += 1

    def _on_undone(self, entry: Entry, number: int) -> None:
        undone = self.imports.pop(number)
        self._take_back(undone, undone.standing())

    def _on_retracted(self, entry: Entry, number: int, position: int) -> None:
        self._take_back(self.imports[number], [position])

    def _take_back(self, imported: Import, positions: list[int]) -> None:
        """Remove and refund these votes, and reopen their requests as far as the budget allows."""
        votes = imported.entry.data
        for at in positions:
            worker = self.workers.number(votes["workers"][at])
            del self.answers[votes["items"][at]][worker]
            self.votes_by[worker] -= 1
            if not self.votes_by[worker]:
                self.lapsed.add(worker)
            refund = imported.prices[votes["sources"][at]]
            imported.cost -= refund
            self.budget.spent -= refund
        imported.retracted.update(positions)
        self.spare_files = {digest: told for digest, told in self.spare_files.items() if not told}
        for request, order in (imported.settled[at] for at in positions if at in imported.settled):
            affordable = self.prices[order.source] <= self.budget.available
            if affordable and order.item not in self.retired:
                self._open(request, order)
        self.evidence += 1

    def _on_corrected(self, entry: Entry, item: int, worker: int, label: int) -> None:
        self.answers[item][worker] = label
        self.evidence += 1

    def _on_excluded(self, entry: Entry, workers: list[int], excluded: bool) -> None:
        self.excluded = self.excluded | {*workers} if excluded else self.excluded - {*workers}
        self.distrusted.difference_update(workers)
        self.doubtful = [worker for worker in self.doubtful if worker not in workers]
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

    def _enrol(self, name: Any, source: int) -> int:
        worker = self.workers.add(name)
        if worker == len(self.worker_source):
            self.worker_source.append(source)
        elif worker in self.lapsed:
            self.lapsed.remove(worker)
            self.worker_source[worker] = source
        return worker

"""The open requests, and the part of the budget that is promised to them."""

from typing import Any, NamedTuple

from votewise.campaign.budget import Budget, exact
from votewise.campaign.spec import Spec
from votewise.core.spelling import id_key

ANYONE = -1


class Order(NamedTuple):
    """An open request. `holder` is the `id_key` of a worker who is looking at the item now.

    Requests that were made together have the same `batch`.
    """

    item: int
    source: int
    worker: int
    expires: float | None
    holder: str | None = None
    batch: int | None = None


class OrderBook:
    """Requests are numbered in the order in which they were made."""

    def __init__(self, spec: Spec) -> None:
        self.budget = Budget(exact(spec.budget))
        self.prices = [exact(source.price) for source in spec.sources]
        self.orders: dict[int, Order] = {}
        self.orders_on: dict[int, list[int]] = {}
        self.requests_made = 0
        self._overtaken: dict[int, dict[int, Order]] = {}
        """By item, the requests that a vote meant for another may have settled."""

    def orders_for(self, item: int) -> list[Order]:
        return [self.orders[request] for request in self.orders_on.get(item, ())]

    def expired(self, now: float) -> list[int]:
        """The requests whose time has run out."""
        return [
            request
            for request, order in self.orders.items()
            if order.expires is not None and order.expires <= now
        ]

    def stand_ins(self, released: set[int], unanswered: dict[int, list[int]]) -> dict[int, int]:
        """For each released request that another's vote settled, the open one to close instead.

        A vote names no request and settles the oldest, though it may answer a later one. Closing
        a request whose vote is still to come would overspend, so one from another batch stands in
        only for a request that is known to be among its item's `unanswered` ones.
        """
        overtaken = {
            request: order
            for orders in self._overtaken.values()
            for request, order in orders.items()
            if request in released
        }
        # Who names a request that is surely settled is clearing up a batch, answered or not.
        clearing_up = bool(released - overtaken.keys() - self.orders.keys())
        found: dict[int, int] = {}
        taken = set(released)
        for request, own in overtaken.items():
            is_unanswered = request in unanswered.get(own.item, ())
            for other in self.orders_on[own.item]:
                order = self.orders[other]
                alike = other not in taken and (order.source, order.holder) == (own.source, None)
                safe = is_unanswered or (order.batch == own.batch and not clearing_up)
                if alike and safe:
                    found[request] = other
                    taken.add(other)
                    break
        return found

    def _request_answered(self, item: int, source: int, worker: int, name: Any) -> int | None:
        """The oldest request that fits, preferring one that this worker holds or is named in."""
        key = id_key(name)
        fitting = [
            (order.holder is None, order.worker != worker, request)
            for request in self.orders_on[item]
            if (order := self.orders[request]).source == source and order.holder in (None, key)
        ]
        return min(fitting)[-1] if fitting else None

    def _open(self, request: int, order: Order) -> None:
        self.orders[request] = order
        self._overtaken.get(order.item, {}).pop(request, None)
        self.orders_on.setdefault(order.item, []).append(request)
        self.budget.promised += self.prices[order.source]

    def _settle(self, request: int) -> Order:
        """Close a request as answered."""
        order = self._close(request)
        if order.holder is None and order.item in self.orders_on:
            self._overtaken.setdefault(order.item, {})[request] = order
        return order

    def _swap(self, released: int, stand_in: int) -> None:
        """The vote that had settled the one now counts as having settled the other."""
        order = self.orders[stand_in]
        del self._overtaken[order.item][released]
        self._overtaken[order.item][stand_in] = order

    def _close(self, request: int) -> Order:
        order = self.orders.pop(request)
        self.orders_on[order.item].remove(request)
        if not self.orders_on[order.item]:
            del self.orders_on[order.item]
            self._overtaken.pop(order.item, None)
        self.budget.promised -= self.prices[order.source]
        return order

"""Which source can be asked about which item."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from votewise.campaign.journal import Journal
from votewise.campaign.orders import ANYONE
from votewise.campaign.snapshot import answer_arrays
from votewise.campaign.state import State
from votewise.core.arrays import Bools, Ints
from votewise.core.problem import UNPRICED
from votewise.core.view import View


def set_unavailable(
    journal: Journal, source: str, items: Iterable[int], *, unavailable: bool
) -> None:
    """Record, inside `journal.writing`, that a source has nothing more to say on these items."""
    if numbers := sorted(items):
        journal.write("unavailable", source=source, items=numbers, unavailable=unavailable)


def unavailable(state: State) -> defaultdict[str, set[int]]:
    """The items that each source, by name, cannot be asked about."""
    closed: defaultdict[str, set[int]] = defaultdict(set)
    for entry in state.records["unavailable"]:
        items = closed[entry.data["source"]]
        (items.update if entry.data["unavailable"] else items.difference_update)(
            entry.data["items"]
        )
    return closed


def with_offers(view: View, state: State, allowed: list[int], sharing: bool) -> View:
    """The view with `offered` set, and with no more `room` than those offers can fill.

    Where the only source is people, `room` says it all.
    """
    is_model = view.problem.is_model
    if is_model.tolist() == [False]:
        room = view.room.copy()
        room[list(unavailable(state)[state.spec.sources[0].name])] = 0
        return replace(view, room=room)
    offered = np.ones(view.pending.shape, bool)
    for name, items in unavailable(state).items():
        offered[list(items), state.spec.source_number(name)] = False
    offered[:, is_model] &= ~_asked(view, state)[:, is_model]
    for worker in state.excluded:
        offered[:, state.worker_source[worker]] &= ~is_model[state.worker_source[worker]]
    is_allowed = np.isin(np.arange(len(is_model)), allowed)
    priced = np.array([source != UNPRICED for source in state.spec.sources]) & ~is_model
    elsewhere = offered & ~is_allowed & priced & (view.problem.prices <= view.available)
    offered &= is_allowed
    has_people = offered[:, ~is_model].any(axis=1)
    room = np.where(has_people, view.room, np.minimum(view.room, offered.sum(axis=1)))
    return replace(view, offered=offered, elsewhere=elsewhere & sharing, room=room)


def cheapest_sources(view: View, items: Ints, workers: Ints) -> tuple[Ints, Ints]:
    """Sources and workers for a strategy that names no source: the cheapest that is on offer.

    A worker who was asked for is kept if their source is on offer.
    """
    if view.offered is None:
        return np.zeros_like(items), workers
    sources, workers = np.zeros_like(items), workers.copy()
    prices, is_model = view.offered_prices, view.problem.is_model
    for place, (item, worker) in enumerate(zip(items, workers, strict=True)):
        if worker != ANYONE and np.isfinite(prices[item, view.worker_source[worker]]):
            sources[place] = view.worker_source[worker]
        else:
            sources[place], workers[place] = prices[item].argmin(), ANYONE
        if is_model[sources[place]]:
            prices[item, sources[place]] = np.inf
    return sources, workers


def on_offer(view: View, items: Ints, sources: Ints) -> Bools:
    """Which of these requests can be made. Of two to one model about one item, the first."""
    exists = (sources >= 0) & (sources < len(view.problem.sources))
    if view.offered is None or not exists.all():
        return exists
    is_first = np.zeros(len(items), bool)
    is_first[np.unique(items * view.offered.shape[1] + sources, return_index=True)[1]] = True
    return view.offered[items, sources] & (is_first | ~view.problem.is_model[sources])


def _asked(view: View, state: State) -> Bools:
    """By the state, which may have answers that came while the view's models were fitted."""
    asked = view.pending > 0
    item, worker, _ = answer_arrays(state)
    asked[item, np.array(state.worker_source, int)[worker]] = True
    return asked

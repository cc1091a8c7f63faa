"""The part of `auto` that picks a source with each item, by expected gain for the money."""

import numpy as np

from votewise.core.arrays import Bools, Floats, Ints
from votewise.core.prices import experts
from votewise.core.strategy import Picks, best
from votewise.core.view import View
from votewise.strategies._source_worth import trial_votes, worth_by_source
from votewise.strategies._worth import MOST_AT_ONCE, WAITING_DISCOUNT

_FAR_CHEAPER = 0.25


def choose(view: View, offered: Bools, size: int, floor: float, rng: np.random.Generator) -> Picks:
    """The `size` votes that gain most for their price, among those that gain more than `floor`.

    Cheap evidence comes first, and a dear source gets the items that it leaves in doubt.
    """
    problem = view.problem
    items = np.flatnonzero(view.room > 0)
    elsewhere = np.zeros_like(offered) if view.elsewhere is None else view.elsewhere
    offered, absent = offered[items], elsewhere.sum(axis=0) > 0
    worth = worth_by_source(view, items, offered | elsewhere[items], floor)

    rate, planned = _plan(worth, problem.prices, view.available)
    on_offer = np.where(offered, worth, 0)
    on_trial = trial_votes(view, items, on_offer, rng)
    planned_price = np.r_[problem.prices, 0][planned, None]
    # Before the best vote that the budget stretches to, only a far cheaper one is worth trying.
    too_near = problem.prices > _FAR_CHEAPER * planned_price
    too_near &= offered[np.arange(len(items)), planned, None]
    last_vote = view.asked[items, None] + 1 == problem.max_votes
    on_offer[(problem.prices < planned_price) & (too_near | last_vote)] = 0

    kept_for = [problem.sources[s].name for s in np.unique(planned) if s >= 0 and absent[s]]
    least = np.full(len(absent), floor)
    if kept_for:
        least = np.maximum(least, rate * problem.prices)
        on_offer *= problem.prices <= planned_price
    places, sources = _best_buys(view, items, on_offer, on_trial, least, size, rng)

    reason = None
    if len(places) < min(size, view.room.sum()):
        reason = "More votes would buy next to nothing."
        if kept_for:
            reason = f"The rest of the budget is better spent on: {', '.join(kept_for)}."
    avoid = np.flatnonzero(view.joint.workers.avoided)
    return Picks(items[places], sources, avoid=avoid, reason=reason)


def _plan(worth: Floats, prices: Floats, money: float) -> tuple[float, Ints]:
    """The gain that a unit of money must bring, if it is to last for one more vote an item.

    With it comes each item's best source at that rate, or -1 if no vote is worth its price.
    """

    def sources_at(rate: float) -> Ints:
        profit = worth - rate * prices
        return np.where(profit.max(axis=1) > 0, profit.argmax(axis=1), -1)

    high = max((worth / prices).max(), np.finfo(float).tiny)
    low = high * 1e-9
    for _ in range(20):
        middle = low**0.5 * high**0.5
        too_dear = np.r_[prices, 0][sources_at(middle)].sum() > money
        low, high = (middle, high) if too_dear else (low, middle)
    # Items that tie can all be in the plan at one rate, and all out of it just above.
    within = sources_at(high)
    return low, np.where(within >= 0, within, sources_at(low))


def _best_buys(
    view: View,
    items: Ints,
    worth: Floats,
    on_trial: Bools,
    least: Floats,
    size: int,
    rng: np.random.Generator,
) -> tuple[Ints, Ints]:
    """Places in `items`, and sources, best first. A vote must be worth its source's `least`."""
    prices = view.problem.prices
    # A model would repeat itself, and there may be only one expert.
    only_once = view.problem.is_model | experts(view.problem)
    rows, room = np.arange(len(items)), view.room[items]
    buys = []
    for depth in range(MOST_AT_ONCE):
        value = np.where(worth > least, worth / prices, 0) * (depth < room[rows, None])
        if not depth:
            value[on_trial] = np.inf
        top = best(np.arange(len(rows)), value.max(axis=1), size, rng)
        rows, value, worth = rows[top], value[top], worth[top] * WAITING_DISCOUNT
        sources = value.argmax(axis=1)
        worth[np.arange(len(rows)), sources] *= ~only_once[sources]
        buys.append((rows, sources, value.max(axis=1)))
    places, sources, values = map(np.concatenate, zip(*buys, strict=True))
    chosen = best(np.flatnonzero(values), values[values > 0], size, rng)
    return places[chosen], sources[chosen]

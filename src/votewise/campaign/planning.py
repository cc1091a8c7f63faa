"""What the loop does around a strategy: stopping, the cold start, checks and control questions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from votewise.campaign.offers import cheapest_sources, on_offer, with_offers
from votewise.campaign.orders import ANYONE
from votewise.campaign.parts import strategy_of
from votewise.campaign.requests import Stop
from votewise.campaign.results import expected_loss
from votewise.campaign.state import State
from votewise.core.arrays import Ints
from votewise.core.errors import VotewiseError
from votewise.core.seeding import stream
from votewise.core.strategy import Picks, best, traits_of
from votewise.core.view import View


@dataclass(frozen=True)
class Plan:
    """Requests that are not yet in the ledger, one row of (item, source, worker) each."""

    rows: Ints = field(default_factory=lambda: np.zeros((0, 3), int))
    avoid: list[int] = field(default_factory=list)
    memory: dict[str, Any] = field(default_factory=dict)
    stop: Stop | None = None


def plan(
    view: View, state: State, wanted: int, sources: list[int] | None = None, sharing: bool = False
) -> Plan:
    """Up to `wanted` requests that fit the budget and each item's limit, to any of `sources`."""
    named = range(len(state.prices)) if sources is None else sources
    allowed = [source for source in named if state.prices[source] <= state.budget.available]
    if not (wanted and named):
        return Plan()
    if not allowed:
        return Plan(stop=_out_of_budget(state))
    size = min(wanted, int(state.budget.available // min(state.prices[s] for s in allowed)))
    view = with_offers(view, state, allowed, sharing)
    if not view.room.any():
        if len(allowed) < len(named):
            return Plan(stop=_out_of_budget(state))
        names = ", ".join(state.spec.sources[source].name for source in named)
        whose = f" from {names}" if len(named) < len(state.prices) else ""
        return Plan(stop=Stop("exhausted", f"No item can take another vote{whose}."))
    if reached := _target_reached(view, state):
        return Plan(stop=reached)

    rng = stream(view.seed, "ask", state.requests_made)
    picks = _pick(view, state, size, rng)
    rows = _with_controls(_checked_rows(picks, view, size), view, state, size, rng)
    affordable = np.cumsum(np.array(state.prices)[rows[:, 1]]) <= state.budget.available

    stop = None
    if not affordable.all() or len(rows) == size < wanted:
        stop = _out_of_budget(state)
    elif len(rows) < size and picks.reason:
        stop = Stop("strategy", picks.reason)
    elif len(rows) < size:
        stop = Stop("exhausted", "No more items can be asked about until these are answered.")
    avoid = [] if picks.avoid is None else np.asarray(picks.avoid).tolist()
    return Plan(rows[affordable.astype(bool)], avoid, view.memory, stop)


def _out_of_budget(state: State) -> Stop:
    if state.budget.promised:
        return Stop("budget", "The rest of the budget is promised to open requests.")
    return Stop("budget", "The budget has run out.")


def _target_reached(view: View, state: State) -> Stop | None:
    targets = {"error": state.spec.target_error, "cost": state.spec.target_cost}
    if all(target is None for target in targets.values()) or not _has_two_classes(view):
        return None
    expected = expected_loss(view, state.spec)._asdict()
    for name, target in targets.items():
        if target is not None and expected[name] <= target:
            return Stop(
                "target", f"The expected {name}, {expected[name]:.3g}, meets the target {target:g}."
            )
    return None


def _has_two_classes(view: View) -> bool:
    return len(view.labels) > 0 and view.labels.min() != view.labels.max()


def _pick(view: View, state: State, size: int, rng: np.random.Generator) -> Picks:
    select = strategy_of(state.spec)
    if traits_of(select).needs_labels and not _has_two_classes(view):
        candidates = view.candidates
        return Picks(best(candidates, -view.asked[candidates], size, rng))
    picks = select(view, size, rng, **state.spec.strategy_options)
    return picks if isinstance(picks, Picks) else Picks(picks)


def _checked_rows(picks: Picks, view: View, size: int) -> Ints:
    items = np.asarray(picks.items, dtype=int)
    valid = items.ndim == 1 and len(items) <= size
    valid = valid and bool(((items >= 0) & (items < len(view.room))).all())
    if valid:
        distinct, times = np.unique_counts(items)
        valid = bool((times <= view.room[distinct]).all())
    if not valid:
        raise VotewiseError(
            f"The strategy must return at most {size} item numbers, each no more often than "
            "view.room allows. Nothing was requested."
        )
    workers = np.full_like(items, ANYONE) if picks.workers is None else np.asarray(picks.workers)
    if picks.sources is None:
        sources, workers = cheapest_sources(view, items, workers)
    elif not on_offer(view, items, sources := np.asarray(picks.sources, dtype=int)).all():
        raise VotewiseError(
            "The strategy must name sources that view.offered allows, and a model only once for "
            "an item. Nothing was requested."
        )
    return np.column_stack([items, sources, workers])


def _with_controls(
    rows: Ints, view: View, state: State, size: int, rng: np.random.Generator
) -> Ints:
    """Give a share of the batch to the least used control questions, in random places."""
    controls = np.array(sorted(state.controls - state.retired), dtype=int)
    if not len(controls) or not len(rows):
        return rows
    # Drawn rather than rounded, so that batches of one get their share too.
    count = rng.binomial(len(rows), state.spec.control_share)
    chosen = best(controls, -view.asked[controls], count, rng)
    # Controls follow the sources of the real requests: those are the workers to be measured.
    sources = rng.choice(rows[:, 1], len(chosen))
    control_rows = np.column_stack([chosen, sources, np.full_like(chosen, ANYONE)])
    control_rows = control_rows[on_offer(view, chosen, sources)]
    return rng.permutation(np.vstack([rows[: size - len(control_rows)], control_rows]))

"""Where a campaign stands, and what more budget would buy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from votewise.campaign.budget import shown
from votewise.campaign.planning import plan
from votewise.campaign.results import expected_loss, flagged_workers
from votewise.campaign.state import State
from votewise.core.risk import cheapest_mistake
from votewise.core.view import View

# More votes to forecast for, as shares of the pool's size.
_FORECAST_SHARES = (0.1, 0.25, 0.5, 1.0)
WORTHWHILE_VOTES = 50
"""More votes are called worth buying while this many prevent one of the cheapest mistakes."""
FEW_VOTES = 20
"""With fewer than this, the forecast rests on the priors, and is no reason to stop."""


@dataclass(frozen=True)
class Status:
    """`budget`, `spent` and `available` are in the budget's unit; `pending` counts requests.

    `forecast` pairs a number of further votes with the cost an item expected after them. `stop`
    and `reason` are those that `ask` would give now, or None while it has more to ask.
    `votes_per_mistake` is how many of the next votes it takes to prevent one of the cheapest
    mistakes, or None if they prevent none. `too_early` says that more votes can be had, and that
    too few count so far for the forecast to be trusted.
    """

    items: int
    votes: int
    workers: int
    pending: int
    budget: float
    spent: float
    available: float
    expected_error: float
    expected_cost: float
    forecast: list[tuple[int, float]]
    doubtful_workers: list[Any]
    stop: str | None
    reason: str | None
    votes_per_mistake: float | None
    worth_more: bool
    too_early: bool


def status_of(view: View, state: State) -> Status:
    from votewise.campaign.outlook import forecast

    loss = expected_loss(view, state.spec)
    more = sorted({max(1, round(share * len(state.items))) for share in _FORECAST_SHARES})
    now, *later = forecast(view, [0, *more])
    prevented = (
        (now - later[0]) * len(state.items) / (cheapest_mistake(view.problem.cost) or np.inf)
    )
    per_mistake = float(more[0] / prevented) if prevented > 1e-6 else None
    stop = plan(view, state, 1).stop
    settled = stop is not None and stop.cause in ("target", "strategy")
    pays = per_mistake is not None and per_mistake <= WORTHWHILE_VOTES
    too_early = stop is None and len(view.votes) < FEW_VOTES
    flagged = np.flatnonzero(flagged_workers(view, state))
    return Status(
        items=len(state.items),
        votes=sum(map(len, state.answers.values())),
        workers=len(state.workers),
        pending=len(state.orders),
        budget=shown(state.budget.total),
        spent=shown(state.budget.spent),
        available=shown(state.budget.available),
        expected_error=loss.error,
        expected_cost=loss.cost,
        forecast=list(zip(more, later, strict=True)),
        doubtful_workers=[state.workers.ids[w] for w in flagged if w not in state.excluded],
        stop=stop.cause if stop else None,
        reason=stop.reason if stop else None,
        votes_per_mistake=per_mistake,
        worth_more=too_early or (pays and not settled),
        too_early=too_early,
    )

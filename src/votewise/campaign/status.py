"""Where a campaign stands, and what more budget would buy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from votewise.campaign.budget import shown
from votewise.campaign.planning import plan
from votewise.campaign.results import expected_loss
from votewise.campaign.state import State
from votewise.core.view import View

# More votes to forecast for, as shares of the pool's size.
_FORECAST_SHARES = (0.1, 0.25, 0.5, 1.0)


@dataclass(frozen=True)
class Status:
    """`budget`, `spent` and `available` are in the budget's unit; `pending` counts requests.

    `forecast` pairs a number of further votes with the cost an item expected after them. `stop`
    and `reason` are those that `ask` would give now, or None while it has more to ask.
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


def status_of(view: View, state: State) -> Status:
    from votewise.campaign.outlook import forecast

    loss = expected_loss(view, state.spec)
    more = sorted({max(1, round(share * len(state.items))) for share in _FORECAST_SHARES})
    stop = plan(view, state, 1).stop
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
        forecast=list(zip(more, forecast(view, more), strict=True)),
        doubtful_workers=[state.workers.ids[w] for w in np.flatnonzero(view.joint.workers.flagged)],
        stop=stop.cause if stop else None,
        reason=stop.reason if stop else None,
    )

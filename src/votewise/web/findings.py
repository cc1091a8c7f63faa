"""One refit: what to show voters next, and what the dashboard says of the model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from votewise.api.campaign import Campaign
from votewise.campaign.results import belief_of, worker_table
from votewise.campaign.status import Status, status_of
from votewise.core.arrays import NO_LABEL
from votewise.core.risk import decide
from votewise.web.shortlist import Shortlist, draw_up

# More than the dashboard shows, so that overriding some does not empty it before the next refit.
_DOUBTS = 30


class Doubt(NamedTuple):
    item: int
    decision: int
    confidence: float
    tally: list[int]


@dataclass(frozen=True)
class Findings:
    """`decided` and `voted` count the items and the votes of each class."""

    shortlist: Shortlist
    status: Status
    workers: pd.DataFrame
    decided: list[int]
    voted: list[int]
    doubts: list[Doubt]


def refit(campaign: Campaign, source: int, size: int, present: list[str]) -> Findings:
    # `view` is the last to read the ledger, so that all of this describes one moment.
    state, view = campaign.journal.current(), campaign.view()
    cost, belief, tally = view.problem.cost, view.joint.belief, view.votes.tally
    decisions = decide(belief_of(view, state.spec), cost)

    voted_on = np.flatnonzero((view.votes.per_item + view.unsure > 0) & (view.known == NO_LABEL))
    loss = (belief[voted_on] @ cost)[np.arange(len(voted_on)), decisions[voted_on]]
    doubtful = voted_on[np.argsort(-loss, kind="stable")[:_DOUBTS]].tolist()
    return Findings(
        shortlist=draw_up(view, state, source, size, present),
        status=status_of(view, state),
        workers=worker_table(view, state),
        decided=np.bincount(decisions, minlength=len(cost)).tolist(),
        voted=tally.sum(axis=0).tolist(),
        doubts=[
            Doubt(i, int(decisions[i]), float(belief[i, decisions[i]]), tally[i].tolist())
            for i in doubtful
        ],
    )

"""The items to show next, as planned from one moment of the campaign.

A shortlist reserves nothing, so it can be long, and can be dropped for a newer one at any time.
"""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from votewise.campaign.orders import ANYONE
from votewise.campaign.planning import Plan, plan
from votewise.campaign.snapshot import answer_arrays
from votewise.campaign.state import State
from votewise.core.arrays import Bools, Ints
from votewise.core.risk import risk
from votewise.core.seeding import stream
from votewise.core.view import View

_SPARES = 20_000


@dataclass
class Shortlist:
    """Row `r` offers `items[r]` until it has `limits[r]` answers and requests, whoever made them.

    The first `picks` rows are the strategy's. The rest are spares, which keep people going when
    the picks run out during a refit. `named` gives the worker of each row that is not for anyone.
    """

    length: int
    """The entries of the ledger that it allows for."""
    items: list[int]
    limits: list[int]
    picks: int
    named: dict[int, int]
    sated: set[int]
    """The workers from whom the strategy wants nothing but its picks."""
    flagged: set[int]
    avoid: list[int]
    memory: dict[str, Any]


def draw_up(view: View, state: State, source: int, size: int, present: list[str]) -> Shortlist:
    """About `size` picks from `source`, some of which the voters who are `present` can answer."""
    numbers = [state.workers.find(name) for name in present]
    workers = {number for number in numbers if number is not None}
    useless = _answered_by_all(state, workers, len(present))

    # A strategy writes to the view's memory, which others read after us.
    planned = plan(replace(view, memory=deepcopy(state.memory)), state, size, [source])
    rows, sated = planned.rows, set()
    if useless[rows[:, 0]].any():
        # A lone voter cannot give the second opinions that a strategy often wants most.
        pending, picked = view.pending.copy(), np.bincount(rows[:, 0], minlength=len(useless))
        pending[:, source] += picked
        room = np.where(useless, 0, np.maximum(view.room - picked, 0))
        rest = replace(view, room=room, pending=pending, memory=deepcopy(state.memory))
        further = plan(rest, state, size, [source])
        rows = np.vstack([rows, further.rows])
        sated = set() if _would_go_on(further) else workers

    picks, asked, times = rows[:, 0].tolist(), view.asked, Counter[int]()
    limits = []
    for item in picks:
        times[item] += 1
        limits.append(int(asked[item]) + times[item])
    spares = _spares(view, useless) if _would_go_on(planned) else np.zeros(0, int)
    named = {row: w for row, w in enumerate(rows[:, 2].tolist()) if w != ANYONE and w in workers}
    return Shortlist(
        length=state.length,
        items=picks + spares.tolist(),
        limits=limits + (asked[spares] + 1).tolist(),
        picks=len(picks),
        named=named,
        sated=sated,
        flagged=set(np.flatnonzero(view.joint.workers.flagged).tolist()),
        avoid=planned.avoid if picks else state.doubtful,
        memory=planned.memory if picks else state.memory,
    )


def _answered_by_all(state: State, workers: set[int], voters: int) -> Bools:
    item, worker, _ = answer_arrays(state)
    answers = np.bincount(item[np.isin(worker, list(workers))], minlength=len(state.items))
    return answers >= max(voters, 1)


def _would_go_on(planned: Plan) -> bool:
    """Whether the plan ends for want of room or money, not because the rest is worthless."""
    return len(planned.rows) > 0 and (
        planned.stop is None or planned.stop.cause in ("budget", "exhausted")
    )


def _spares(view: View, useless: Bools) -> Ints:
    """Items that nobody was asked about come first, and the most doubtful first among equals."""
    items = np.flatnonzero(view.room > 0)
    doubt = risk(view.joint.belief[items], view.problem.cost)
    # The file's order may follow the classes, and is all that is left while the doubts are equal.
    shuffle = stream(view.seed, "spares").random(len(items))
    return items[np.lexsort((shuffle, -doubt, view.asked[items] > 0, useless[items]))[:_SPARES]]

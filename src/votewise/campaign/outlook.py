"""What more votes would buy, found by letting the planner buy them from the modelled crowd."""

from collections.abc import Sequence

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.risk import risk
from votewise.core.seeding import stream
from votewise.core.view import View
from votewise.strategies._value import best_rate, gains

_CELLS = 6000
"""The sample's items times classes."""
_STEPS_PER_VOTE_AN_ITEM = 12
_MOST_VOTES_AN_ITEM = 12
_LOOK_AHEAD = 3


def forecast(view: View, extra_votes: Sequence[int]) -> list[float]:
    """The expected cost an item after each number of further, well-spent votes.

    The votes come from the cheapest people. What they would teach the classifier is left out.
    """
    now = float(risk(view.joint.belief, view.problem.cost).mean())
    open_items = np.count_nonzero(view.room > 0)
    if not open_items or not len(extra_votes):
        return [now] * len(extra_votes)
    each = np.asarray(extra_votes) / open_items
    bought, saved = _rehearse(view, min(each.max(), _MOST_VOTES_AN_ITEM))
    saving = np.interp(each, bought, saved) * open_items / view.problem.n_items
    return np.maximum(now - saving, view.problem.cost.min()).tolist()


def _rehearse(view: View, votes_each: float) -> tuple[Floats, Floats]:
    """The votes bought and the cost saved after each step, as means over the open items."""
    joint, problem = view.joint, view.problem
    confusion = joint.confusion[np.lexsort((problem.prices, problem.is_model))[0]]
    cost = problem.cost
    # Evenly spaced in order of risk; a small pool's items are each taken several times.
    items = np.flatnonzero(view.room > 0)
    items = items[np.argsort(risk(joint.belief[items], cost))]
    size = max(_CELLS // problem.n_classes, _STEPS_PER_VOTE_AN_ITEM)
    items = items[((np.arange(size) + 0.5) * len(items) / size).astype(int)]
    belief, slip, room = joint.consensus[items], joint.slip[items], view.room[items]

    rng, batch = stream(view.seed, "forecast"), size // _STEPS_PER_VOTE_AN_ITEM
    gain = gains(belief, confusion, cost, _LOOK_AHEAD, slip)
    bought, saved = [0], [0.0]
    while bought[-1] < votes_each * size and room.any():
        value = best_rate(gain)
        asked = np.argsort(np.where(room > 0, -value, 1))[: min(batch, np.count_nonzero(room))]
        bought.append(bought[-1] + len(asked))
        saved.append(saved[-1] + gain[0, asked].sum())

        below = (belief[asked] @ confusion).cumsum(axis=1)[:, :-1]
        votes = (below < rng.random((len(asked), 1))).sum(axis=1)
        after = belief[asked] * confusion.T[votes]
        belief[asked] = after / after.sum(axis=1, keepdims=True)
        gain[:, asked] = gains(belief[asked], confusion, cost, _LOOK_AHEAD, slip[asked])
        room[asked] -= 1
    return np.array(bought) / size, np.array(saved) / size

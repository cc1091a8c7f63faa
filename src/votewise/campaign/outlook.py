"""What more votes would buy."""

from collections.abc import Sequence

import numpy as np

from votewise.core.risk import risk
from votewise.core.view import View
from votewise.strategies._value import gains


def forecast(view: View, extra_votes: Sequence[int]) -> list[float]:
    """The expected cost an item after each number of further, well-spent votes."""
    joint, cost = view.joint, view.problem.cost
    items = np.flatnonzero(view.room > 0)
    gain = gains(joint.consensus[items], joint.confusion[0], joint.slip @ cost)
    steps = np.sort(np.diff(gain, axis=0, prepend=0), axis=None)[::-1]
    saved = np.r_[0, np.cumsum(steps)] / view.problem.n_items
    now = risk(joint.belief, cost).mean()
    return [float(now - saved[min(votes, len(steps))]) for votes in extra_votes]

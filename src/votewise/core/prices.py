"""What a source's price says of its quality, before any of its votes is in."""

import numpy as np

from votewise.core.arrays import Bools, Floats
from votewise.core.problem import Problem

_ELASTICITY = 0.8
_LEAST = 0.05


def fallibility(problem: Problem) -> Floats:
    """How often each source is presumed to err, as a multiple of the cheapest people's rate.

    Nobody would list people who cost twenty times as much unless they were far better, and to
    find that out from their votes alone would take much of the budget.
    """
    prices, people = problem.prices, ~problem.is_model
    ratio = prices[people].min(initial=prices.max()) / prices
    return np.where(people, np.clip(ratio**_ELASTICITY, _LEAST, 1), 1)


def experts(problem: Problem) -> Bools:
    """The people who are presumed to err less than half as often as the cheapest."""
    return fallibility(problem) < 0.5

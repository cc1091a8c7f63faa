"""A bandit that starts afresh every few batches, since the best strategy changes (DEAL).

Pang, Dong, Wu and Hospedales 2018: REXP4, which is EXP4 with restarts, rewarded by the
classifier's importance-weighted accuracy. The votes that arrive together share one reward.
"""

from functools import partial

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.options import Portfolio, Several
from votewise.core.view import View
from votewise.strategies import _exp4
from votewise.strategies._portfolio import DEFAULT_PORTFOLIO, weighted_accuracy


def select(
    view: View,
    size: int,
    rng: np.random.Generator,
    portfolio: Portfolio = DEFAULT_PORTFOLIO,
    period: Several = 10,
) -> Ints:
    """`period` is the number of batches from one restart to the next."""
    _exp4.learn(view, portfolio, partial(weighted_accuracy, view))
    batches = view.memory.get("batches", 0)
    if batches % period == 0:
        view.memory["trust"] = {}
    view.memory["batches"] = batches + 1
    return _exp4.play(view, size, rng, portfolio, period * size)

"""Decisions at the least expected cost."""

import numpy as np

from votewise.core.arrays import Beliefs, Floats, Ints


def zero_one_cost(n_classes: int) -> Floats:
    return 1 - np.eye(n_classes)


def miss_cost(miss: float) -> Floats:
    """Two classes, where a missed positive costs `miss` false alarms."""
    return np.array([[0.0, 1.0], [miss, 0.0]])


def cheapest_mistake(cost: Floats) -> float:
    """The least that a wrong decision loses against the right one; 0 if none loses anything."""
    regret = cost - cost.min(axis=1, keepdims=True)
    return float(regret.min(where=regret > 0, initial=regret.max()))


def decide(belief: Beliefs, cost: Floats) -> Ints:
    """The class with the least expected cost for each item."""
    return np.argmin(belief @ cost, axis=-1)


def risk(belief: Beliefs, cost: Floats) -> Floats:
    """The expected cost of each item's best decision."""
    return np.min(belief @ cost, axis=-1)

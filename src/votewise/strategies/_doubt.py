"""How unsure a belief is, and how well the votes on an item agree."""

import numpy as np
from scipy.special import entr

from votewise.core.arrays import Bools, Floats, Ints


def entropy(beliefs: Floats) -> Floats:
    return entr(beliefs).sum(axis=-1)


def lead(scores: Floats | Ints) -> Floats:
    """How far the best class is ahead of the second."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    return first - second


def divergence_from_mean(beliefs: Floats) -> Floats:
    """The members' mean KL divergence from their consensus; members run along the first axis."""
    return entropy(beliefs.mean(axis=0)) - entropy(beliefs).mean(axis=0)


def is_settled(tally: Ints) -> Bools:
    """Whether a class leads by two votes, so that one more vote cannot even tie it."""
    return lead(tally) >= 2

"""The error that a crowd shares: workers misread the same items, and more votes do not mend it."""

import numpy as np

from votewise.core.arrays import Floats
from votewise.models.joint._arrays import softmax

# Which part of a vote's error is the item's doing, and how likely each value is beforehand.
_PARTS = np.array([0.02, 0.2, 0.5, 0.9])
_PARTS_PRIOR = np.array([0.1, 0.2, 0.5, 0.2])
_MOST = 0.22


def shared_slip(confusion: Floats, shares: Floats, foreseen: Floats, by_chance: Floats) -> Floats:
    """`[consensus, true]`, where the consensus on some items says nothing of their class.

    Votes cannot reveal how often that is, but declared items that have votes can: `foreseen` is
    the consensus's probability of each one's class, and `by_chance` is that class's share.
    """
    k = len(shares)
    error = 1 - confusion.diagonal(axis1=1, axis2=2).mean(axis=1).max()
    # Real crowds share more of their error where there are more classes to confuse.
    chances = np.minimum(_PARTS * error * (2 * k / (k - 1)) ** 0.5, _MOST)
    fit = np.log(np.outer(1 - chances, foreseen) + np.outer(chances, by_chance)).sum(axis=1)
    chance = chances @ softmax(fit + np.log(_PARTS_PRIOR))
    return (1 - chance) * np.eye(k) + chance * shares

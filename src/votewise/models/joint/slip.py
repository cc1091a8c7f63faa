"""The error that a crowd shares: workers misread the same items, and more votes do not mend it."""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.slip import Slip
from votewise.models.joint._arrays import normalised, softmax

_PRESUMED = 0.13
_EXPERTS_ERROR = 0.05
"""People who disagree less often than this are presumed to slip far less often."""
# The chance of a slip as a multiple of the presumed one, and how likely each is beforehand.
_MULTIPLES = np.array([0.04, 0.4, 1, 2, 5])
_MULTIPLES_PRIOR = np.array([0.1, 0.2, 0.52, 0.15, 0.03])
_CLASSIFIERS_SAY = 0.4
"""Less than 1, since it has learned from the same crowd."""
_SUREST = 1e-4
_UNSEEN_PER_CLASS = 0.15
"""Real crowds mislead the classifier more often where there are more classes to confuse."""
_MOST_UNSEEN = 0.9


def presumed_chance(confusion: Floats) -> float:
    """How often the best of the sources with these matrices is presumed to slip."""
    error = 1 - confusion.diagonal(axis1=1, axis2=2).mean(axis=1).max()
    return _PRESUMED * min(error / _EXPERTS_ERROR, 1) ** 2


def checked_chance(
    presumed: float, prior: Floats, shares: Floats, consensus: Floats, truth: Ints
) -> float:
    """Votes cannot reveal a slip, but the `truth` of declared items that have votes can."""
    chances, places = presumed * _MULTIPLES, np.arange(len(truth))
    beliefs = (shared_slip(chance, prior, shares).belief(consensus.T) for chance in chances)
    fit = np.array([np.log(belief[places, truth]).sum() for belief in beliefs])
    return float(chances @ softmax(fit + np.log(_MULTIPLES_PRIOR)))


def shared_slip(chance: float, prior: Floats, shares: Floats) -> Slip:
    """The consensus is arbitrary with this `chance`: more so against the `prior` (k, n)."""
    k, share = len(shares), shares[:, None]
    support = (np.maximum(prior, _SUREST) / np.maximum(share, _SUREST)) ** _CLASSIFIERS_SAY
    holds = support / (support + chance / (1 - chance) * (shares @ support))
    unseen = chance * min(_UNSEEN_PER_CLASS * (k - 1), _MOST_UNSEEN)
    blind = (1 - unseen) * np.eye(k) + unseen * shares
    return Slip(holds.T, normalised(share * support).T, blind)

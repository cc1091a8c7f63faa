"""The class with the most votes wins; every worker counts the same.

The confidence is not the share of the votes, which would make one vote a certainty. It is the
posterior when each item's votes are drawn from a Dirichlet-multinomial that favours the true class
as much as the crowd's agreement suggests. Hard items exist under that model, so even a long run of
agreeing votes leaves some doubt. Classes with equally many votes stay exactly tied.

>>> votes = Votes([0, 1, 1], [0, 0, 1], [1, 0, 1], n_items=2, n_workers=2, n_classes=2)
>>> fuse(votes).round(2).tolist()
[[0.4, 0.6], [0.5, 0.5]]
"""

import numpy as np

from votewise.aggregators._evidence import crowd_accuracy, log_prior, normalised, settled
from votewise.core.arrays import Beliefs, Ints
from votewise.core.votes import Votes

_CONCENTRATION = 5.0
"""How alike items are in difficulty, in votes."""


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = 0,
    tol: float = 0,
) -> Beliefs:
    """Nothing is iterated, so `max_iter` and `tol` have no effect."""
    if votes.n_classes == 1:
        return np.ones((votes.n_items, 1))
    accuracy = crowd_accuracy(votes, known)
    hit = _CONCENTRATION * accuracy
    miss = _CONCENTRATION * (1 - accuracy) / (votes.n_classes - 1)
    earlier = np.arange(votes.tally.max(initial=0))
    support = np.append(0, np.cumsum(np.log((hit + earlier) / (miss + earlier))))
    log_belief = support[votes.tally]
    if prior is not None:
        log_belief += log_prior(prior)
    return settled(normalised(log_belief), votes, known, prior)

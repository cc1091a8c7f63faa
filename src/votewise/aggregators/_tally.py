"""How sure a tally of votes makes us.

Each item's votes are taken to come from a Dirichlet-multinomial that favours the true class as much
as the crowd's agreement suggests. Hard items exist under that model, so even a long run of agreeing
votes leaves some doubt.
"""

import numpy as np

from votewise.aggregators._evidence import crowd_accuracy, log_prior, normalised, settled
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes

CONCENTRATION = 5.0
"""How alike items are in difficulty, in votes."""


def item_prior(votes: Votes, known: Ints | None) -> tuple[float, float]:
    """The Dirichlet's weight on an item's true class, and on each other class."""
    accuracy = crowd_accuracy(votes, known)
    return CONCENTRATION * accuracy, CONCENTRATION * (1 - accuracy) / max(votes.n_classes - 1, 1)


def tally_belief(
    tally: Ints | Floats, votes: Votes, known: Ints | None, prior: Beliefs | None
) -> Beliefs:
    """A belief that rises with each class's tally, which may be weighted; ties stay exact."""
    if votes.n_classes == 1:
        return np.ones((votes.n_items, 1))
    hit, miss = item_prior(votes, known)
    earlier = np.arange(tally.max(initial=0))
    support = np.append(0, np.cumsum(np.log((hit + earlier) / (miss + earlier))))
    if np.issubdtype(tally.dtype, np.integer):
        log_belief = support[tally.astype(np.intp, copy=False)]
    else:
        log_belief = np.interp(tally, np.arange(len(support)), support)
    if prior is not None:
        log_belief += log_prior(prior)
    return settled(normalised(log_belief), votes, known, prior)

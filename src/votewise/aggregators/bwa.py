"""A Bayesian weighted average of the votes (BWA; Li, Rubinstein and Cohn 2019).

For each class, an item's score is the mean of its 0/1 votes, each weighted by its worker's
precision. The scores rank the classes but are not probabilities, so they are read as a weighted
tally and given the confidence that a majority of that size has.
"""

import numpy as np

from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.aggregators._evidence import pin
from votewise.aggregators._tally import tally_belief
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes

_PRIOR_VOTES = 15.0
_PULL_TO_MEAN = 1.0


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    score = crowd.vote_shares()
    voted = votes.per_item > 0
    prior_error = _PRIOR_VOTES * _usual_error(votes, score)
    given = crowd.counts(np.ones((votes.n_items, 1)))
    seen, chosen = crowd.by_worker(given), crowd.by_worker(given * crowd.is_right)

    for _ in range(max(max_iter, 1)):
        squared_error = chosen + crowd.by_worker(
            crowd.counts(score**2) - 2 * crowd.is_right * crowd.counts(score)
        )
        precision = ((_PRIOR_VOTES + seen) / (prior_error + squared_error))[crowd.cell_worker]
        mean = voted @ score / max(voted.sum(), 1)
        support = _PULL_TO_MEAN * mean + crowd.by_item(precision * crowd.is_right)
        before, score = score, pin(support / (_PULL_TO_MEAN + crowd.by_item(precision)), known)
        if np.abs(score - before).max(initial=0) < tol:
            break
    return tally_belief(score * votes.per_item[:, None], votes, known, prior)


def _usual_error(votes: Votes, shares: Floats) -> float:
    """The variance of a vote about its item's shares, widened as the authors do."""
    k = votes.n_classes
    spread = (votes.per_item @ (shares * (1 - shares))).sum()
    # One disagreement is assumed, or a unanimous crowd would have infinite precision.
    return max(4 * (1 - 1 / k), 1) * (spread + 1) / (k * (len(votes) + 4))

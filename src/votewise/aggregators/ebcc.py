"""IBCC with subtypes in each class, on which workers err together (Li, Rubinstein, Cohn 2019).

The authors keep the best of 40 random starts by the evidence bound. This averages a few seeded
starts, which is as accurate on their data and takes a fraction of the time.
"""

import numpy as np
from scipy.special import digamma

from votewise.aggregators._core import MAX_ITER, Crowd
from votewise.aggregators._dirichlet import (
    expected_class_weights,
    expected_log_confusion,
    prior_votes,
)
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.seeding import stream
from votewise.core.votes import Votes

_SUBTYPES = 10
_SUBTYPE_PRIOR = 0.1
_STARTS = 3


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = 1e-3,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    fits = (_fit(crowd, stream(start, "ebcc"), max_iter, tol) for start in range(_STARTS))
    return crowd.settle(sum(fits, np.zeros(1)) / _STARTS)


def _fit(crowd: Crowd, rng: np.random.Generator, max_iter: int, tol: float) -> Beliefs:
    n, k = crowd.votes.n_items, crowd.k
    confusion_prior = prior_votes(crowd, _SUBTYPES)
    shares = crowd.vote_shares()
    anchor = 1 + shares.sum(axis=0)
    # Every class starts with the same split, so that no class is favoured by the draw.
    split = rng.dirichlet(np.ones(_SUBTYPES), n)
    belief = (shares[:, :, None] * split[:, None, :]).reshape(n, k * _SUBTYPES)

    def model(counts: Floats, belief: Floats) -> tuple[Floats, Floats]:
        sizes = (crowd.teaches @ belief).reshape(k, _SUBTYPES)
        mix = sizes + _SUBTYPE_PRIOR
        log_mix = digamma(mix) - digamma(mix.sum(axis=1, keepdims=True))
        log_shares = log_mix + expected_class_weights(crowd, anchor, sizes.sum(axis=1))[:, None]
        return expected_log_confusion(crowd, counts, confusion_prior), log_shares.ravel()

    crowd.iterate(model, belief, max_iter, tol)
    return belief.reshape(n, k, _SUBTYPES).sum(axis=2)

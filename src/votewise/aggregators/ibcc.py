"""Bayesian confusion matrices, fitted by variational Bayes (IBCC; Kim and Ghahramani 2012).

The priors are those of Li, Rubinstein and Cohn (2019), who centre the class shares on the votes'.
"""

import numpy as np

from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.aggregators._dirichlet import Dirichlets
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    priors, classes = Dirichlets(crowd), np.arange(crowd.k)

    def model(counts: Floats, belief: Beliefs) -> tuple[Floats, Floats]:
        return priors.confusion(counts, classes), priors.shares(crowd.teaches @ belief)

    return crowd.fit(model, max_iter, tol)

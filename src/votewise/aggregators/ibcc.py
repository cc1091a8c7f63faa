"""Bayesian confusion matrices, fitted by variational Bayes (IBCC; Kim and Ghahramani 2012).

The priors are those of Li, Rubinstein and Cohn (2019), who centre the class shares on the votes'.
"""

from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.aggregators._dirichlet import (
    expected_class_weights,
    expected_log_confusion,
    prior_votes,
)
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
    confusion_prior = prior_votes(crowd)
    anchor = 1 + crowd.vote_shares().sum(axis=0)

    def model(counts: Floats, belief: Beliefs) -> tuple[Floats, Floats]:
        return (
            expected_log_confusion(crowd, counts, confusion_prior),
            expected_class_weights(crowd, anchor, crowd.teaches @ belief),
        )

    return crowd.fit(model, max_iter, tol)

"""Each worker knows the answer or else guesses by habit (MACE; Hovy et al. 2013).

It is fitted by variational Bayes with the authors' priors. They restart at random; this starts
once, from the shares of the votes.
"""

import numpy as np
from scipy.special import digamma

from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes

_COMPETENCE_PRIOR = 0.5
_HABIT_PRIOR = 10.0


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Beliefs:
    return fit_mace(Crowd(votes, known, prior), max_iter, tol)


def fit_mace(crowd: Crowd, max_iter: int, tol: float) -> Beliefs:
    worker, k = crowd.cell_worker, crowd.k
    # The chance that a right vote of each cell was known and not a lucky guess.
    earned = np.full(len(worker), k / (k + 1))

    def model(counts: Floats, belief: Beliefs) -> tuple[Floats, Floats]:
        right, given = crowd.right_and_all(counts)
        knew = earned * right
        guessed = given - knew
        all_knew, all_guessed = crowd.by_worker(np.column_stack([knew, guessed])).T
        log_total = digamma(all_knew + all_guessed + 2 * _COMPETENCE_PRIOR)
        knows = np.exp(digamma(all_knew + _COMPETENCE_PRIOR) - log_total)[worker]
        log_guesses = digamma(all_guessed + _COMPETENCE_PRIOR) - log_total
        log_guesses -= digamma(all_guessed + k * _HABIT_PRIOR)
        guesses = np.exp(log_guesses[worker] + digamma(guessed + _HABIT_PRIOR))
        earned[:] = knows / (knows + guesses)
        return crowd.confusion(knows, guesses), np.ones(k)

    return crowd.fit(model, max_iter, tol)

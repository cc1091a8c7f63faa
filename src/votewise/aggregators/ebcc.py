"""IBCC with subtypes in each class, on which workers err together (Li, Rubinstein, Cohn 2019).

The authors keep the best of 40 random starts by the evidence bound; this keeps the best of five
seeded ones. Most subtypes soon empty, and are then dropped from the sums.
"""

import numpy as np
from scipy.special import digamma, entr

from votewise.aggregators._core import MAX_ITER, Crowd
from votewise.aggregators._dirichlet import Dirichlets, log_rising
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.seeding import stream
from votewise.core.votes import Votes

_SUBTYPES = 10
_SUBTYPE_PRIOR = 0.1
_STARTS = 5
_SWEEPS_BETWEEN_DROPS = 5
_EMPTY = 0.01
"""A subtype with fewer items than this, and a hundredth of its class at most, is dropped."""


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = 1e-3,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    fits = (_Fit(crowd, stream(start, "ebcc")).run(max_iter, tol) for start in range(_STARTS))
    best = max(fits, key=_Fit.bound)
    return crowd.settle(best.belief @ np.eye(crowd.k)[best.classes])


class _Fit:
    """`belief` has a column for each subtype that is left, and `classes` says whose it is."""

    def __init__(self, crowd: Crowd, rng: np.random.Generator) -> None:
        self.crowd, self.priors = crowd, Dirichlets(crowd)
        self.classes = np.arange(crowd.k).repeat(_SUBTYPES)
        # Every class starts with the same split, so that the draw cannot break a tie.
        split = rng.dirichlet(np.ones(_SUBTYPES), crowd.votes.n_items)
        self.belief = crowd.vote_shares().repeat(_SUBTYPES, axis=1) * np.tile(split, crowd.k)

    def run(self, max_iter: int, tol: float) -> "_Fit":
        for done in range(0, max(max_iter, 1), _SWEEPS_BETWEEN_DROPS):
            sizes, totals = self._sizes(self.belief)
            alive = sizes >= _EMPTY * np.minimum(totals[self.classes], 1)
            self.belief, self.classes = self.belief.compress(alive, axis=1), self.classes[alive]
            sweeps = min(_SWEEPS_BETWEEN_DROPS, max_iter - done)
            if self.crowd.iterate(self._model, self.belief, self.classes, sweeps, tol):
                break
        return self

    def bound(self) -> float:
        crowd, (sizes, totals) = self.crowd, self._sizes(self.belief)
        bound = self.priors.log_evidence(crowd.counts(self.belief), self.classes, totals)
        bound += log_rising(_SUBTYPE_PRIOR, sizes) - log_rising(_SUBTYPE_PRIOR * _SUBTYPES, totals)
        if crowd.prior is not None:
            bound += (self.belief * crowd.log_prior[:, self.classes]).sum()
        return bound + (crowd.teaches @ entr(self.belief)).sum()

    def _sizes(self, belief: Floats) -> tuple[Floats, Floats]:
        """The number of items in each subtype, and in each class."""
        sizes = self.crowd.teaches @ belief
        return sizes, np.bincount(self.classes, sizes, self.crowd.k).astype(float)

    def _model(self, counts: Floats, belief: Floats) -> tuple[Floats, Floats]:
        sizes, totals = self._sizes(belief)
        of_class = digamma(totals + _SUBTYPE_PRIOR * _SUBTYPES)[self.classes]
        mix = np.exp(digamma(sizes + _SUBTYPE_PRIOR) - of_class)
        shares = self.priors.shares(totals)[self.classes] * mix
        return self.priors.confusion(counts, self.classes), shares

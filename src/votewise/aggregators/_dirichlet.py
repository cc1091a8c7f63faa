"""Variational Bayes for confusion matrices, as IBCC and EBCC share it."""

import numpy as np
from scipy.special import digamma, gammaln

from votewise.aggregators._anchors import overlap
from votewise.aggregators._core import Crowd
from votewise.core.arrays import Floats, Ints

_HIT, _MISS = 4.0, 1.0
"""The prior's votes on and off the diagonal, as Li, Rubinstein and Cohn (2019) set them."""


class Dirichlets:
    """The priors on the workers' confusion, given each column's class, and on the class shares."""

    def __init__(self, crowd: Crowd) -> None:
        self._crowd = crowd
        self._in_cell = np.where(crowd.is_right, _HIT, _MISS)
        self._in_row = _HIT + _MISS * (crowd.k - 1)
        self._anchor = 1 + crowd.vote_shares().sum(axis=0)
        self._power = overlap(crowd)

    def confusion(self, counts: Floats, classes: Ints) -> Floats:
        seen = digamma(self._crowd.by_worker(counts) + self._in_row)
        return np.exp(digamma(counts + self._in_cell[:, classes]) - seen[self._crowd.cell_worker])

    def shares(self, items: Floats) -> Floats:
        return self._crowd.shares(np.exp(self._power * digamma(self._anchor + items)))

    def log_evidence(self, counts: Floats, classes: Ints, items: Floats) -> float:
        """Of these counts of votes and of items, up to a constant, with the parameters gone."""
        cells = log_rising(self._in_cell[:, classes], counts)
        rows = log_rising(self._in_row, self._crowd.by_worker(counts))
        return cells - rows + log_rising(self._anchor, items)


def log_rising(start: Floats | float, steps: Floats) -> float:
    """The sum of the logs of rising factorials, of which Dirichlet evidence is made."""
    return float((gammaln(start + steps) - gammaln(start)).sum())

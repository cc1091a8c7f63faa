"""Variational Bayes for confusion matrices, as IBCC and EBCC share it."""

import numpy as np
from scipy.special import digamma

from votewise.aggregators._core import Crowd
from votewise.core.arrays import Floats

HIT, MISS = 4.0, 1.0
"""The prior's votes on and off the diagonal, as Li, Rubinstein and Cohn (2019) set them."""


def prior_votes(crowd: Crowd, subtypes: int = 1) -> tuple[Floats, float]:
    """The prior's votes in each cell and column, and in a whole row of a confusion matrix."""
    in_cell = np.where(crowd.is_right, HIT, MISS).repeat(subtypes, axis=1)
    return in_cell, HIT + MISS * (crowd.k - 1)


def expected_log_confusion(crowd: Crowd, counts: Floats, prior: tuple[Floats, float]) -> Floats:
    in_cell, in_row = prior
    return digamma(counts + in_cell) - digamma(crowd.by_worker(counts) + in_row)[crowd.cell_worker]


def expected_class_weights(crowd: Crowd, anchor: Floats, items: Floats) -> Floats:
    """The class shares as variational Bayes weighs them, from a prior's and the belief's counts."""
    return crowd.log_shares(np.exp(digamma(anchor + items)))

"""Items that are both uncertain and typical of the pool (QUIRE).

Huang, Jin and Zhou 2010. QUIRE takes the item whose worst label leaves the least regularised loss
once the rest of the pool is labelled as conveniently as can be. Minimising over the rest turns
that loss into a constant plus (1 + |m|)^2 / v, where m and v are the kernel ridge mean and
variance at the item, so no matrix over the whole pool is needed.

Several classes are one ridge each against the rest. An item that was asked about c times counts
as c copies of its label, so that asking again lowers its appeal.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Positive
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._kernels import Gaussian, geometry
from votewise.strategies._ridge import Ridge, signs, training_rows
from votewise.strategies._sampling import in_blocks, shortlist


def select(
    view: View, size: int, rng: np.random.Generator, gamma: Positive = 1, penalty: Positive = 1
) -> Ints:
    items = shortlist(view, size, rng)
    return best(items, -added_loss(view, items, rng, gamma, penalty), size, rng)


def added_loss(
    view: View, items: Ints, rng: np.random.Generator, gamma: float, penalty: float
) -> Floats:
    """The part of the min-max objective that depends on the item."""
    rows = training_rows(view, rng)
    training = view.labelled[rows]
    copies = np.maximum(view.asked[training], 1)
    ridge = Ridge(Gaussian(geometry(view), gamma), training, penalty / copies)
    targets = ridge.whiten(signs(view.labels[rows], view.problem.n_classes))

    def loss(block: Ints) -> Floats:
        projected = ridge.project(block)
        mean = projected.T @ targets
        # The worst label is the least likely one. With two classes both columns say the same.
        misfit = ((1 + mean) ** 2).sum(axis=1) - 4 * mean.min(axis=1)
        return misfit / 2 / (ridge.variance(block, projected) + penalty)

    return in_blocks(loss, items)

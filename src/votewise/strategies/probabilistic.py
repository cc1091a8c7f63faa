"""The items whose label is expected to improve the decision for the most neighbours (PAL).

Krempl, Kottke and Spiliopoulou 2014. The labels near an item give a Dirichlet posterior over the
classes there. The gain is the expected drop in cost from one more label, times the pool's density.
A kernel counts the nearby labels and the classifier divides them among the classes.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Positive
from votewise.core.risk import risk
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._kernels import Gaussian, geometry
from votewise.strategies._ridge import training_rows
from votewise.strategies._sampling import in_blocks, reference_items, shortlist


def select(view: View, size: int, rng: np.random.Generator, gamma: Positive = 2) -> Ints:
    items, reference = shortlist(view, size, rng), reference_items(view)
    kernel = Gaussian(geometry(view), gamma)
    training = view.labelled[training_rows(view, rng)]
    copies = np.maximum(view.asked[training], 1) * len(view.labelled) / len(training)

    def weighted_gains(block: Ints) -> Floats:
        nearby = copies @ kernel.between(training, block)
        itself = np.isin(block, reference)
        neighbours = kernel.between(reference, block).sum(axis=0) - itself
        neighbours /= len(reference) - itself
        density = 1 + (view.problem.n_items - 1) * neighbours
        return density * gains(nearby[:, None] * view.proba[block], view.problem.cost)

    # Where one label cannot change the decision the gain is nil, and the closest calls come next.
    closeness = 1e-9 * risk(view.proba[items], view.problem.cost)
    return best(items, in_blocks(weighted_gains, items).round(9) + closeness, size, rng)


def gains(counts: Floats, cost: Floats) -> Floats:
    """The expected drop in cost from one more label, given `counts` and a uniform prior."""
    posterior = counts + 1
    total = posterior.sum(axis=1)
    costs = posterior @ cost
    after = sum(posterior[:, label] * (costs + row).min(axis=1) for label, row in enumerate(cost))
    return (costs.min(axis=1) - after / (total + 1)) / total

"""Items whose label is expected to leave the lowest error (MinExpError).

Mozafari et al. 2014. Bootstraps give the chance of each label, and cross-validation gives the
error once the item has joined the training set with that label. For two classes that is
p * error_if_right + (1 - p) * error_if_wrong.

The source refits the classifier for every item and label, which takes a forest hours a batch.
Here those errors are the exact leave-one-out errors of a linear ridge model, in closed form, and
are weighed by the cost matrix.
"""

import numpy as np
from numba import njit

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Several
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._bootstrap import bootstrap_beliefs, vote_shares
from votewise.strategies._ridge import PENALTY, linear_ridge, signs, training_rows
from votewise.strategies._sampling import in_blocks, shortlist


def select(view: View, size: int, rng: np.random.Generator, members: Several = 10) -> Ints:
    items = shortlist(view, size, rng)
    chances = vote_shares(bootstrap_beliefs(view, items, members, rng))
    errors = expected_errors(view, items, chances, rng)
    # Errors are counts, so many are equal but for rounding.
    return best(items, -errors.round(12), size, rng)


def expected_errors(view: View, items: Ints, chances: Floats, rng: np.random.Generator) -> Floats:
    """The leave-one-out error on the labels after adding each item, averaged over `chances`."""
    rows = training_rows(view, rng)
    training, labels = view.labelled[rows], view.labels[rows]
    ridge = linear_ridge(view, training)
    targets = signs(labels, view.problem.n_classes)
    whitened = ridge.whiten(targets)
    fit = targets, ridge.coefficients(whitened), ridge.precisions(), view.problem.cost[labels]

    def errors(positions: Ints) -> Floats:
        block = items[positions]
        projected = ridge.project(block)
        pull = ridge.coefficients(projected)
        # A second copy of an item must not take the credit for predicting the first.
        pull[training[:, None] == block] = 0
        variance = ridge.variance(block, projected) + PENALTY
        mean = np.ascontiguousarray((projected.T @ whitened).T)
        by_label = _errors_by_label(*fit, pull, mean, variance)
        return np.einsum("ij,ji->i", chances[positions], by_label)

    return in_blocks(errors, np.arange(len(items)))


@njit(cache=True, error_model="numpy")
def _errors_by_label(
    targets: Floats,
    coefficients: Floats,
    precisions: Floats,
    costs: Floats,
    pull: Floats,
    mean: Floats,
    variance: Floats,
) -> Floats:
    """Shape (classes, items). The inner loops run over items, where they vectorise."""
    n_classes, n_items = mean.shape
    errors = np.zeros((n_classes, n_items))
    top, cost = np.empty(n_items), np.empty(n_items)
    for row in range(len(targets)):
        shift = pull[row] / variance
        slack = 1 / (precisions[row] + pull[row] * shift)
        for label in range(n_classes):
            top[:] = -np.inf
            for column in range(n_classes):
                sign = 1.0 if column == label else -1.0
                target, before = targets[row, column], coefficients[row, column]
                price, predicted = costs[row, column], mean[column]
                for item in range(n_items):
                    after = before - shift[item] * (sign - predicted[item])
                    held_out = target - after * slack[item]
                    cost[item] = price if held_out > top[item] else cost[item]
                    top[item] = max(held_out, top[item])
            errors[label] += cost
    return errors / len(targets)

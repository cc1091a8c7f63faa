"""Random items from the region where classifiers that fit the labels still disagree.

Cohn, Atlas and Ladner 1994. They find the most specific and the most general hypothesis by
training on the labels plus faint background items that are all called negative, or all positive.
Here there is one such hypothesis a class, and the pool is the background. If the region cannot
fill the batch, the items on which the hypotheses differ most do.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Share
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._sampling import at_most


def select(view: View, size: int, rng: np.random.Generator, pull: Share = 0.1) -> Ints:
    """`pull` is the weight of the whole background, as a share of the labels' weight."""
    items = view.candidates
    beliefs = extreme_beliefs(view, pull, rng)[:, items]
    disputed = np.ptp(beliefs.argmax(axis=2), axis=0) > 0
    return best(items, np.where(disputed, 2, np.ptp(beliefs, axis=0).max(axis=1)), size, rng)


def extreme_beliefs(view: View, pull: float, rng: np.random.Generator) -> Floats:
    """Shape (classes, items, classes): the belief when the background is given to each class."""
    n_labelled = len(view.labelled)
    background = at_most(max(n_labelled // 2, 50), np.arange(view.problem.n_items), rng)
    items = np.concatenate([view.labelled, background])
    weights = np.full(len(items), pull * n_labelled / len(background))
    weights[:n_labelled] = 1
    labellings = (
        np.concatenate([view.labels, np.full(len(background), label)])
        for label in range(view.problem.n_classes)
    )
    models = (view.train(items, labels, weights) for labels in labellings)
    return np.array([model.predict_proba(view.features) for model in models])

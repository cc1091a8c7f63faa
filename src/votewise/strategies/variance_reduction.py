"""The items whose label would take the most variance out of the pool's predictions.

Schein and Ungar 2007: A-optimal design for logistic regression. The drop in the trace follows
from the Sherman-Morrison formula, in the space of the labelled items rather than that of the
features. It is exact for two classes; with more, all classes share one mean curvature.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._logistic import Influence, curvature, softened
from votewise.strategies._sampling import in_blocks, shortlist


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    items = shortlist(view, size, rng)
    return best(items, variance_drops(view, items, rng), size, rng)


def variance_drops(view: View, items: Ints, rng: np.random.Generator) -> Floats:
    influence = Influence(view, rng)
    slopes = curvature(softened(view.proba[influence.reference]))

    def drops(block: Ints) -> Floats:
        covariance, variance, _ = influence.of(block)
        return covariance**2 @ slopes**2 / (variance + 1 / curvature(softened(view.proba[block])))

    return in_blocks(drops, items)

"""Items drawn in proportion to how much their probability varies between bootstraps.

Saar-Tsechansky and Provost 2004. The local variance is divided by the item's mean probability of
the rarest class. With more than two classes, the variances of all classes are added up.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Several
from votewise.core.view import View
from votewise.strategies._bootstrap import bootstrap_beliefs
from votewise.strategies._sampling import shortlist, weighted_draw

_LEAST_CHANCE = 0.01


def select(view: View, size: int, rng: np.random.Generator, members: Several = 10) -> Ints:
    items = shortlist(view, size, rng)
    classes, counts = np.unique_counts(view.labels)
    scores = local_variance(bootstrap_beliefs(view, items, members, rng), classes[counts.argmin()])
    return weighted_draw(items, scores, size, rng)


def local_variance(beliefs: Floats, rarest: int) -> Floats:
    chance = np.maximum(beliefs[:, :, rarest].mean(axis=0), _LEAST_CHANCE)
    return beliefs.var(axis=0).sum(axis=1) / chance

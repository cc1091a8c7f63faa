"""Items that a policy, trained by reinforcement learning on synthetic tasks, values most (LAL-RL).

Konyushkova, Sznitman and Fua 2018. The policy learned to reach a target accuracy in the fewest
labels, and ships with the package. It reads the margin between the two likeliest classes where
the source reads one class's score, so it serves any classifier and any number of classes.
"""

import numpy as np
from sklearn.utils.extmath import row_norms

from votewise.core.arrays import Floats, Ints, Matrix
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._doubt import lead
from votewise.strategies._learned import shipped
from votewise.strategies._learned.lal_rl import Policy, observe


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    values = Policy(**shipped.load("lal-rl")).values(observe(lead(view.proba), *cosines(view)))
    items = view.candidates
    return best(items, values[items], size, rng)


def cosines(view: View) -> Floats:
    """Each item's summed cosine with the labelled items, and with the others; shape (2, items).

    Angles are measured at the pool's mean, as in training, without making sparse features dense.
    """
    features = view.features
    mean, lengths = view.learners.features.derived("radii", lambda: _mean_and_radii(features))
    groups = np.zeros((view.problem.n_items, 2), features.dtype)
    groups[view.labelled, 0] = 1
    groups[:, 1] = 1 - groups[:, 0]
    weights = groups / lengths
    sums = features.T @ weights - np.outer(mean, weights.sum(axis=0))
    # Each item is in one group, where its cosine of 1 with itself says nothing.
    return ((features @ sums - mean @ sums) / lengths - groups).T


def _mean_and_radii(features: Matrix) -> tuple[Floats, Floats]:
    mean = np.asarray(features.mean(axis=0), features.dtype).ravel()
    squares = row_norms(features, squared=True) - 2 * (features @ mean) + mean @ mean
    return mean, np.sqrt(np.maximum(squares, 1e-9))[:, None]

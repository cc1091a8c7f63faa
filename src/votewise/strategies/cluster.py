"""The item at the centre of each of as many clusters as the batch has places.

Brew, Greene and Cunningham 2010. They cluster each day's new articles. A pool stays the same, so
here k-means weighs each item by its squared distance from those already asked about, and every
batch covers new ground. No labels are needed.
"""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin_min

from votewise.core.arrays import Ints
from votewise.core.strategy import best, traits
from votewise.core.view import View
from votewise.strategies._sampling import SHORTLIST, at_most, least_asked, shortlist
from votewise.strategies._sketch import sketch


@traits(needs_labels=False)
def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    items = shortlist(view, size, rng, among=least_asked(view, size))
    if len(items) <= size:
        return items
    points, weights = sketch(view)[items], np.ones(len(items))
    covered = at_most(SHORTLIST, np.flatnonzero(view.asked > view.asked[items].min()), rng)
    if len(covered):
        weights = pairwise_distances_argmin_min(points, sketch(view)[covered])[1] ** 2 + 1e-9
    means = KMeans(size, n_init=1, max_iter=20, random_state=rng.integers(2**31))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # Duplicate items can leave clusters empty; other items then fill the batch.
        clusters = means.fit_predict(points, sample_weight=weights)

    distances = np.linalg.norm(points - means.cluster_centers_[clusters], axis=1)
    by_distance = np.argsort(distances, kind="stable")
    filled, first = np.unique(clusters[by_distance], return_index=True)
    scores = np.zeros(len(items))
    scores[by_distance[first]] = np.bincount(clusters, weights)[filled]
    return best(items, scores, size, rng)

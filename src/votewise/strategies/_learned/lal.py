"""LAL's description of a forest and an item, and the regressor that reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from votewise.core.arrays import Bools, Floats, Ints
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._learned import shipped
from votewise.strategies._sampling import shortlist
from votewise.strategies._trees import is_bagged_forest, tree_beliefs

TREES = 10


@dataclass(frozen=True, eq=False)
class Regressor:
    """A regression forest, its nodes numbered through all trees. A leaf is its own child."""

    roots: Ints
    feature: Ints
    threshold: Floats
    children: Ints
    value: Floats

    @classmethod
    def of(cls, forest: Any) -> Self:
        """The arrays of a fitted `RandomForestRegressor`."""
        trees = [estimator.tree_ for estimator in forest.estimators_]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = []
        for root, tree in zip(roots, trees, strict=True):
            pairs = np.column_stack([tree.children_left, tree.children_right])
            children.append(root + np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs))
        return cls(
            roots,
            np.concatenate([tree.feature for tree in trees]).clip(0),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate(children),
            np.concatenate([tree.value.ravel() for tree in trees]),
        )

    def predict(self, states: Floats) -> Floats:
        values = states.astype(np.float32).ravel()
        offsets = np.arange(len(states))[:, None] * states.shape[1]
        nodes = np.tile(self.roots, (len(states), 1))
        while True:
            right = values[offsets + self.feature[nodes]] > self.threshold[nodes]
            below = self.children.ravel()[2 * nodes + right]
            if np.array_equal(below, nodes):
                return self.value[nodes].mean(axis=1)
            nodes = below


def describe(
    trees: Sequence[Any], pool: Floats, training: Floats, labels: Ints, out_of_bag: Bools
) -> Floats:
    """Eight values for each item of the pool: two of its own, and six of the forest.

    `pool` and `training` are the trees' beliefs, shape (trees, items, classes), and `out_of_bag`
    has shape (trees, training items). With more than two classes, an item's likeliest class plays
    the positive one.
    """
    _, n_items, n_classes = pool.shape
    positive = np.ones(n_items, int) if n_classes == 2 else pool.sum(axis=0).argmax(axis=1)
    chances = pool[:, np.arange(n_items), positive]
    spread = chances.std(axis=0)
    held_out = np.einsum("ti,tic->ic", out_of_bag, training).argmax(axis=1)
    right = (held_out == labels)[out_of_bag.any(axis=0)]
    importances = np.mean([tree.tree_.compute_feature_importances() for tree in trees], axis=0)
    columns = (
        chances.mean(axis=0),
        spread,
        np.bincount(labels, minlength=n_classes)[positive] / len(labels),
        right.mean() if len(right) else 0.0,
        importances.std(),
        spread.mean(),
        np.mean([tree.tree_.max_depth for tree in trees]),
        len(labels),
    )
    return np.column_stack(np.broadcast_arrays(*columns))


def states(view: View, items: Ints, rng: np.random.Generator) -> Floats:
    """`describe` for the campaign's forest, or for one grown beside any other classifier."""
    forest, n_labelled = view.model.estimator, len(view.labelled)
    if not is_bagged_forest(forest):
        forest = RandomForestClassifier(TREES, random_state=rng.integers(2**31))
        forest.fit(view.features[view.labelled], view.labels)
    features = view.features[np.concatenate([view.labelled, items])]
    beliefs = tree_beliefs(forest.estimators_, forest.classes_, view.problem.n_classes, features)
    drawn = np.array([np.bincount(bag, minlength=n_labelled) for bag in forest.estimators_samples_])
    training, pool = np.split(beliefs, [n_labelled], axis=1)
    return describe(forest.estimators_, pool, training, view.labels, drawn == 0)


def select_with(name: str, view: View, size: int, rng: np.random.Generator) -> Ints:
    """The items from which the shipped regressor of this name expects the most."""
    items = shortlist(view, size, rng)
    gains = Regressor(**shipped.load(name)).predict(states(view, items, rng))
    return best(items, gains, size, rng)

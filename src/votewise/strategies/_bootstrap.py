"""Classifiers trained on bootstrap samples of the labels, as cheaply as the classifier allows."""

import numpy as np
from scipy.special import softmax

from votewise.core.arrays import Floats, Ints
from votewise.core.view import View
from votewise.strategies._logistic import curvature, is_logistic, newton_ridge, softened
from votewise.strategies._sampling import resamples
from votewise.strategies._trees import is_bagged_forest, tree_beliefs


def bootstrap_beliefs(view: View, items: Ints, members: int, rng: np.random.Generator) -> Floats:
    """What each member believes of `items`, shape (members, items, classes).

    A forest's trees are such members already, however many it has. Logistic regression takes one
    Newton step from the full fit towards each sample. Any other classifier is refitted.
    """
    estimator = view.model.estimator
    if is_bagged_forest(estimator) and len(estimator.estimators_) > 1:
        trees, classes = estimator.estimators_, estimator.classes_
        return tree_beliefs(trees, classes, view.problem.n_classes, view.features[items])
    counts = resamples(len(view.labelled), members, rng)
    if is_logistic(estimator):
        return stepped_beliefs(view, items, counts, rng)
    return refitted_beliefs(view, items, counts)


def refitted_beliefs(view: View, items: Ints, counts: Ints) -> Floats:
    features = view.features[items]
    beliefs = []
    for row in counts:
        weights = None if view.weights is None else view.weights.repeat(row)
        model = view.train(view.labelled.repeat(row), view.labels.repeat(row), weights)
        beliefs.append(model.predict_proba(features))
    return np.array(beliefs)


def stepped_beliefs(view: View, items: Ints, counts: Ints, rng: np.random.Generator) -> Floats:
    n_classes = view.problem.n_classes
    ridge, rows = newton_ridge(view, rng)
    fitted = softened(view.proba[ridge.items])
    residuals = (np.eye(n_classes)[view.labels[rows]] - fitted) / curvature(fitted)[:, None]
    targets = (counts.T[rows, :, None] - 1) * residuals[:, None, :]
    coefficients = ridge.coefficients(ridge.whiten(targets.reshape(len(rows), -1)))
    steps = ridge.kernel.combine(ridge.items, coefficients, items)
    steps = steps.reshape(len(items), len(counts), n_classes).swapaxes(0, 1)
    return softmax(np.log(softened(view.proba[items])) + steps, axis=2)


def vote_shares(beliefs: Floats) -> Floats:
    """The share of the members that picks each class, shape (items, classes)."""
    choices = beliefs.argmax(axis=2)
    return np.stack([(choices == label).mean(axis=0) for label in range(beliefs.shape[2])], axis=1)

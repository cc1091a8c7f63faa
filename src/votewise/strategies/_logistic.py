"""How the classifier's log-odds would move with other training data, by one Newton step."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.view import View
from votewise.strategies._kernels import Linear, geometry
from votewise.strategies._ridge import Ridge, training_rows
from votewise.strategies._sampling import reference_items

_FREE_INTERCEPT = 100.0
_STAND_IN_STRENGTH = 10.0
_LEAST_CHANCE = 1e-4


def is_logistic(estimator: Any) -> bool:
    """Whether this is a logistic regression with a finite L2 penalty."""
    return type(estimator) is LogisticRegression and not estimator.l1_ratio and estimator.C < 1e6


def softened(belief: Beliefs) -> Beliefs:
    """The belief without certainties, whose log-odds are infinite."""
    belief = np.maximum(belief, _LEAST_CHANCE, dtype=np.float64)
    return belief / belief.sum(axis=-1, keepdims=True)


def curvature(belief: Beliefs) -> Floats:
    """The mean non-zero eigenvalue of the log loss's Hessian; with two classes there is one."""
    return (1 - (belief**2).sum(axis=-1)) / (belief.shape[-1] - 1)


def newton_ridge(view: View, rng: np.random.Generator) -> tuple[Ridge[Linear], Ints]:
    """The ridge whose covariance is that of each class's logit, and its rows of `view.labelled`.

    Any other classifier is treated as a logistic regression that makes the same predictions.
    """
    estimator, space = view.model.estimator, geometry(view)
    rows = training_rows(view, rng)
    items = view.labelled[rows]
    precision = curvature(softened(view.proba[items]))
    if view.weights is not None:
        precision *= view.weights[rows]
    if is_logistic(estimator):
        strength = estimator.C
        precision *= compute_sample_weight(estimator.class_weight, view.labels)[rows]
    else:
        strength = _STAND_IN_STRENGTH / space.scale
    # Two classes share one vector of weights, of which each logit gets half.
    share = 0.5 if view.problem.n_classes == 2 else 1.0
    kernel = Linear(space, share * strength, share * _FREE_INTERCEPT)
    return Ridge(kernel, items, 1 / np.maximum(precision, 1e-12)), rows


class Influence:
    """How each item's logits are tied to those of a sample of the pool, given the labels."""

    def __init__(self, view: View, rng: np.random.Generator) -> None:
        self.ridge, _ = newton_ridge(view, rng)
        self.reference = reference_items(view)
        self.projected_reference = self.ridge.project(self.reference)

    def of(self, items: Ints) -> tuple[Floats, Floats, Floats]:
        """The items' covariance with the sample (a row each), their variance and projection."""
        projected = self.ridge.project(items)
        explained = projected.T @ self.projected_reference
        covariance = self.ridge.kernel.between(self.reference, items).T - explained
        # Otherwise the few items that happen to be in the sample would gain from themselves.
        covariance[items[:, None] == self.reference] = 0
        return covariance, self.ridge.variance(items, projected), projected

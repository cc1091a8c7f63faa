"""The items closest to the boundary between their two likeliest classes.

Scheffer, Decomain and Wrobel 2001 for probabilities. For a support vector machine the measure is
the distance to its own boundary (Tong and Koller 2001), which calibration would move.
"""

from typing import Any

import numpy as np
from sklearn.svm import SVC, LinearSVC, NuSVC

from votewise.core.arrays import Ints
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._doubt import lead


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    items = view.candidates
    if boundaries := _boundaries(view.model.estimator):
        scores = np.mean([score(view.features) for score in boundaries], axis=0)[items]
    else:
        scores = view.proba[items]
    return best(items, -(np.abs(scores) if scores.ndim == 1 else lead(scores)), size, rng)


def _boundaries(estimator: Any) -> list[Any]:
    """The decision function of the machine, or of each fold's inside a calibrated classifier."""
    if hasattr(estimator, "boundary_scores"):
        return [estimator.boundary_scores]
    folds = getattr(estimator, "calibrated_classifiers_", None)
    inner = [fold.estimator for fold in folds] if folds else [estimator]
    return [
        one.decision_function
        for one in inner
        if isinstance(one, LinearSVC | SVC | NuSVC)
        and len(one.classes_) == len(estimator.classes_)
        and getattr(one, "decision_function_shape", "ovr") == "ovr"
    ]

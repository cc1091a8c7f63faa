"""Fitting any scikit-learn classifier to however few labels there are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from votewise.core.arrays import Beliefs, Floats, Ints, Matrix
from votewise.core.errors import InputError

_FEW_LABELS = 20


@dataclass(frozen=True, eq=False)
class Trained:
    """Implements `core.view.Model`. `shares` are the training set's smoothed class shares."""

    estimator: Any
    shares: Floats

    def predict_proba(self, features: Matrix) -> Beliefs:
        if self.estimator is not None and len(self.estimator.classes_) == len(self.shares):
            return np.asarray(self._probabilities(features), float)
        belief = np.tile(self.shares, (features.shape[0], 1))
        if self.estimator is None:
            return belief
        # A class that no label has shown yet keeps its small share; the others divide the rest.
        seen = self.estimator.classes_
        belief[:, seen] = self._probabilities(features) * self.shares[seen].sum()
        return belief

    def _probabilities(self, features: Matrix) -> Floats:
        from scipy.special import softmax

        from votewise.models import quick_logistic

        if quick_logistic.covers(self.estimator):
            return quick_logistic.probabilities(self.estimator, features)
        features = _as_accepted(features, self.estimator)
        if hasattr(self.estimator, "predict_proba"):
            return self.estimator.predict_proba(features)
        if hasattr(self.estimator, "decision_function"):
            scores = self.estimator.decision_function(features)
            return softmax(np.c_[-scores, scores] if scores.ndim == 1 else scores, axis=1)
        return self.estimator.predict(features)[:, None] == self.estimator.classes_


def train(
    classifier: Any,
    features: Matrix,
    labels: Ints,
    weights: Floats | None,
    n_classes: int,
    seed: int,
) -> Trained:
    """Fit a copy of `classifier`; short of two classes, predict the class shares."""
    from sklearn.base import clone
    from sklearn.utils.validation import has_fit_parameter

    from votewise.models import quick_logistic

    counts = np.bincount(labels, minlength=n_classes)
    shares = (counts + 1) / (counts.sum() + n_classes)
    if np.count_nonzero(counts) < 2:
        return Trained(None, shares)
    if quick_logistic.covers(classifier):
        return Trained(quick_logistic.fit(classifier, features, labels, weights), shares)

    estimator = clone(classifier)
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    if unseeded:
        estimator.set_params(**dict.fromkeys(unseeded, seed % 2**32))
    features = _as_accepted(features, estimator)
    weighted = weights is not None and has_fit_parameter(estimator, "sample_weight")
    try:
        estimator.fit(features, labels, **({"sample_weight": weights} if weighted else {}))
        trained = Trained(estimator, shares)
        if len(labels) < _FEW_LABELS:
            trained.predict_proba(features[:1])
    except ValueError as error:
        # Inner folds and nearest neighbours need a few labels a class, which will come.
        if len(labels) >= _FEW_LABELS * n_classes:
            raise InputError(f"The classifier cannot be fitted: {error}") from error
        return Trained(None, shares)
    return trained


def _as_accepted(features: Matrix, estimator: Any) -> Matrix:
    from sklearn.utils import get_tags

    if sparse.issparse(features) and not get_tags(estimator).input_tags.sparse:
        return features.toarray()
    return features

"""Label smoothing around any classifier that takes sample weights."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import get_tags

from votewise.core.arrays import Floats, Ints, Matrix


class Smoothed(ClassifierMixin, BaseEstimator):
    """Trains on each label with `amount` of its weight spread evenly over the classes.

    Every item stands once for each class, weighted by its soft label. For a classifier that
    minimises log loss, that is exactly the cross-entropy against the smoothed labels.
    """

    def __init__(self, estimator: Any, amount: float) -> None:
        self.estimator = estimator
        self.amount = amount

    def fit(self, features: Matrix, labels: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_ = np.unique(labels)
        soft = (1 - self.amount) * (labels[:, None] == self.classes_)
        soft += self.amount / len(self.classes_)
        if sample_weight is not None:
            soft *= sample_weight[:, None]
        rows, columns = np.nonzero(soft)
        self.estimator_ = clone(self.estimator).fit(
            features[rows], self.classes_[columns], sample_weight=soft[rows, columns]
        )
        return self

    def predict_proba(self, features: Matrix) -> Floats:
        return self.estimator_.predict_proba(features)

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)

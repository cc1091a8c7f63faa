"""`CalibratedClassifierCV(LinearSVC)`, in a third of its time on a few hundred labels."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC
from sklearn.utils import Tags

from votewise.core.arrays import Bools, Floats, Ints, Matrix

_FOLDS = 5
_NEWTON_STEPS = 100


class CalibratedSVM(ClassifierMixin, BaseEstimator):
    """One balanced linear SVM a fold, each with a sigmoid fitted to the items that it left out.

    There are five stratified folds, or as many as the rarest class can fill.
    """

    def __init__(self, C: float = 0.1, random_state: int | None = None) -> None:  # noqa: N803
        self.C = C
        self.random_state = random_state

    def fit(self, features: Matrix, labels: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
        weights = np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight)
        features, everything = features.astype(np.float64), np.arange(len(labels))
        folds = [(everything, everything)]
        if counts.min() > 1:
            folds = list(StratifiedKFold(min(_FOLDS, counts.min())).split(everything, labels))
        with config_context(skip_parameter_validation=True):
            lines = [self._fold(features, labels, weights, *fold) for fold in folds]
        # A sigmoid of a linear score is a logistic model, so all folds predict in one product.
        slopes, offsets, normals, intercepts = zip(*lines, strict=True)
        self._slopes, self._offsets = np.concatenate(slopes), np.concatenate(offsets)
        self._normals, self._intercepts = np.mean(normals, axis=0), np.mean(intercepts, axis=0)
        return self

    def boundary_scores(self, features: Matrix) -> Floats:
        """The mean of the folds' decision functions, before calibration."""
        scores = features @ self._normals.T + self._intercepts
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, features: Matrix) -> Floats:
        chances = expit(features @ self._slopes.T + self._offsets)
        if len(self.classes_) == 2:
            return np.column_stack([1 - chances.mean(axis=1), chances.mean(axis=1)])
        chances = chances.reshape(len(chances), -1, len(self.classes_)) + 1e-300
        return (chances / chances.sum(axis=2, keepdims=True)).mean(axis=1)

    def predict(self, features: Matrix) -> Ints:
        return self.classes_[self.predict_proba(features).argmax(axis=1)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fold(
        self, features: Matrix, labels: Ints, weights: Floats, train: Ints, held: Ints
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """The calibrated line, and then the machine's own."""
        svm = LinearSVC(C=self.C, class_weight="balanced", random_state=self.random_state)
        svm.fit(features[train], labels[train], weights[train])
        scores = (features @ svm.coef_.T)[held] + svm.intercept_
        positives = svm.classes_[-len(svm.coef_) :]
        scale, shift = np.transpose(
            [
                _sigmoid(column, labels[held] == positive, weights[held])
                for column, positive in zip(scores.T, positives, strict=True)
            ]
        )
        return scale[:, None] * svm.coef_, scale * svm.intercept_ + shift, svm.coef_, svm.intercept_


def _sigmoid(scores: Floats, positive: Bools, weights: Floats) -> Floats:
    """The scale and shift of Platt's sigmoid, by Newton's method with halved steps."""
    ones, zeros = weights[positive].sum(), weights[~positive].sum()
    targets = np.where(positive, (ones + 1) / (ones + 2), 1 / (zeros + 2))
    design = np.column_stack([scores, np.ones(len(scores))])

    def loss(line: Floats) -> float:
        logits = design @ line
        return weights @ (np.logaddexp(0, logits) - targets * logits)

    line = np.array([0, np.log((ones + 1) / (zeros + 1))])
    for _ in range(_NEWTON_STEPS):
        chances = expit(design @ line)
        gradient = (weights * (chances - targets)) @ design
        if np.abs(gradient).max() < 1e-6:
            break
        curvature = (design.T * (weights * chances * (1 - chances))) @ design
        step = np.linalg.solve(curvature + 1e-9 * np.eye(2), gradient)
        before = loss(line)
        while loss(line - step) > before:
            step /= 2
        line -= step
    return line

"""The paper's linear support vector machine, with calibrated probabilities."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from votewise.core.arrays import Ints, Matrix

_FOLDS = 5


class _FoldsThatFit:
    """Five stratified folds, or as many as the rarest class can fill."""

    def get_n_splits(self, features: Matrix = None, labels: Any = None, groups: Any = None) -> int:
        return int(min(_FOLDS, np.unique_counts(labels).counts.min()))

    def split(
        self, features: Matrix, labels: Ints, groups: Any = None
    ) -> Iterator[tuple[Ints, Ints]]:
        folds = self.get_n_splits(features, labels)
        if folds > 1:
            yield from StratifiedKFold(folds).split(features, labels)
        else:
            yield np.arange(len(labels)), np.arange(len(labels))


def build() -> CalibratedClassifierCV:
    return CalibratedClassifierCV(LinearSVC(class_weight="balanced", C=0.1), cv=_FoldsThatFit())

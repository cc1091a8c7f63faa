"""The trees of a random forest, read without scikit-learn's checks on every call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from votewise.core.arrays import Floats, Ints, Matrix


def is_bagged_forest(estimator: Any) -> bool:
    return isinstance(estimator, RandomForestClassifier) and estimator.bootstrap


def tree_input(features: Matrix) -> Matrix:
    """The one layout that a tree takes unchecked."""
    if not sparse.issparse(features):
        return np.ascontiguousarray(features, np.float32)
    parts = features.data.astype(np.float32), features.indices.astype(np.int32)
    return sparse.csr_matrix((*parts, features.indptr.astype(np.int32)), shape=features.shape)


def tree_beliefs(trees: Sequence[Any], classes: Ints, n_classes: int, features: Matrix) -> Floats:
    """Shape (trees, items, classes). `classes` are those that the trees were grown on."""
    features = tree_input(features)
    beliefs = np.zeros((len(trees), features.shape[0], n_classes))
    for belief, tree in zip(beliefs, trees, strict=True):
        belief[:, classes] = tree.tree_.predict(features).reshape(len(belief), -1)
    return beliefs

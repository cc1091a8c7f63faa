"""scikit-learn's balanced random forest, tree for tree, without its cost for each tree.

On a few hundred labels, most of `RandomForestClassifier`'s time goes on cloning, checking and
weighing for each tree. This forest checks once, and grows the same trees from the same seeds.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import validate_data

from votewise.core.arrays import Floats, Ints, Matrix


class BalancedForest(RandomForestClassifier):
    """Equal to `RandomForestClassifier(n_estimators, class_weight="balanced_subsample")`."""

    def __init__(self, n_estimators: int = 100, random_state: int | None = None) -> None:
        super().__init__(n_estimators, class_weight="balanced_subsample", random_state=random_state)

    def fit(self, features: Matrix, labels: Any, sample_weight: Floats | None = None) -> Self:
        features = self._checked(features, "csc", reset=True)
        self.classes_, labels = np.unique(labels, return_inverse=True)
        self.n_classes_, self.n_outputs_ = len(self.classes_), 1
        chances = None if sample_weight is None else np.divide(sample_weight, np.sum(sample_weight))
        # The legacy generator is the one that scikit-learn draws from.
        rng = np.random.RandomState(self.random_state)
        seeds = rng.randint(np.iinfo(np.int32).max, size=int(self.n_estimators))
        self.estimators_ = []
        self._bags: list[Ints] = []
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for seed in seeds:
                rng.seed(seed)
                bag = rng.choice(len(labels), len(labels), p=chances)
                rng.seed(seed)
                tree = DecisionTreeClassifier(max_features="sqrt", random_state=rng)
                tree.fit(features, labels, _balanced(bag, labels), check_input=False)
                tree.random_state = seed
                self.estimators_.append(tree)
                self._bags.append(bag)
        return self

    def predict_proba(self, features: Matrix) -> Floats:
        features = self._checked(features, "csr", reset=False)
        total = np.zeros((features.shape[0], self.n_classes_))
        for tree in self.estimators_:
            total += tree.tree_.predict(features)
        return total / len(self.estimators_)

    @property
    def estimators_samples_(self) -> list[Ints]:
        return self._bags

    def _checked(self, features: Matrix, layout: str, reset: bool) -> Matrix:
        features = validate_data(
            self, features, reset=reset, accept_sparse=layout, dtype=np.float32
        )
        if not sparse.issparse(features):
            return features
        features = features.copy() if features.indices.dtype != np.int32 else features
        features.indices, features.indptr = sparse.safely_cast_index_arrays(features)
        return features.sorted_indices() if reset else features


def _balanced(bag: Ints, labels: Ints) -> Floats:
    """How often each item was drawn, scaled so that every class in the bag weighs the same."""
    drawn = np.bincount(labels[bag], minlength=labels.max() + 1)
    per_class = len(bag) / (np.count_nonzero(drawn) * np.maximum(drawn, 1))
    return np.bincount(bag, minlength=len(labels)) * per_class[labels]

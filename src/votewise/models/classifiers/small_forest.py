"""The random forest of 10 trees that is behind the paper's tables."""

from votewise.models.classifiers import forest
from votewise.models.classifiers._balanced_forest import BalancedForest


def build() -> BalancedForest:
    return forest.build(trees=10)

"""The random forest of 100 trees that section 3.3 of the paper describes."""

from votewise.models.classifiers._balanced_forest import BalancedForest


def build(trees: int = 100) -> BalancedForest:
    # The paper's "balanced" did not then affect the bootstraps, as it now does in scikit-learn.
    return BalancedForest(trees, random_state=2020)

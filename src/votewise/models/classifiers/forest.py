"""The random forest of 100 trees that section 3.3 of the paper describes."""

from sklearn.ensemble import RandomForestClassifier


def build(trees: int = 100) -> RandomForestClassifier:
    # The paper's "balanced" did not then affect the bootstraps, as it now does in scikit-learn.
    return RandomForestClassifier(trees, class_weight="balanced_subsample", random_state=2020)

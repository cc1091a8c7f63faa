"""The random forest of 10 trees that is behind the paper's tables."""

from sklearn.ensemble import RandomForestClassifier

from votewise.models.classifiers import forest


def build() -> RandomForestClassifier:
    return forest.build(trees=10)

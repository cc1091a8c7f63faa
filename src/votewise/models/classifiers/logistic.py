"""Logistic regression: quick, and a sound default for text and tables."""

from sklearn.linear_model import LogisticRegression


def build() -> LogisticRegression:
    # Rows of TF-IDF have unit length, and C = 1 leaves their probabilities close to the prior.
    return LogisticRegression(C=10, max_iter=1000)

"""scikit-learn's default logistic regression, without the overhead that dominates small fits.

The objective, the optimiser and its settings are the same, so the model is too, but for rounding.
"""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import fmin_l_bfgs_b
from scipy.special import expit, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from votewise.core.arrays import Floats, Ints, Matrix

_DEFAULTS = vars(LogisticRegression())
_HONOURED = {"C", "tol", "max_iter", "random_state"}


def covers(estimator: Any) -> bool:
    """Whether this is a `LogisticRegression` with no setting that `fit` would ignore."""
    return (
        type(estimator) is LogisticRegression
        and all(
            getattr(estimator, name) == _DEFAULTS[name] for name in _DEFAULTS.keys() - _HONOURED
        )
        and isinstance(estimator.C, int | float)
        and estimator.C > 0
    )


def fit(like: Any, features: Matrix, labels: Ints, weights: Floats | None) -> LogisticRegression:
    """A new, fitted estimator with the settings of `like`."""
    model = LogisticRegression(**{name: getattr(like, name) for name in _HONOURED})
    model.classes_, labels = np.unique_inverse(labels)
    model.n_features_in_ = features.shape[1]
    used: slice | Ints = slice(None)
    if sparse.issparse(features):
        # A term that no labelled item has keeps a weight of 0, and the optimiser need not carry it.
        used = np.flatnonzero(np.bincount(features.indices))
        features = features[:, used]
    targets = np.eye(len(model.classes_))[:, labels]
    targets = targets[1:] if len(targets) == 2 else targets
    solution, steps = _minimise(model, features, targets, weights)
    model.coef_ = np.zeros((len(targets), model.n_features_in_), features.dtype)
    model.coef_[:, used], model.intercept_ = solution[:, :-1], solution[:, -1]
    model.n_iter_ = np.array([steps])
    return model


def probabilities(model: Any, features: Matrix) -> Floats:
    logits = (features @ model.coef_.T + model.intercept_).astype(np.float64)
    if logits.shape[1] > 1:
        return softmax(logits, axis=1)
    positive = expit(logits[:, 0])
    return np.array([1 - positive, positive]).T


def _minimise(
    model: Any, features: Matrix, targets: Floats, weights: Floats | None
) -> tuple[Floats, int]:
    """A row of weights for each row of `targets`, with the intercept last; and the steps taken."""
    weights = np.ones(features.shape[0]) if weights is None else weights
    shares, penalty = weights / weights.sum(), 1 / (model.C * weights.sum())
    transposed, weighted_targets = features.T, targets * shares

    def loss(flat: Floats) -> tuple[float, Floats]:
        solution = flat.reshape(len(targets), -1)
        logits = (features @ solution[:, :-1].T.astype(features.dtype)).T + solution[:, -1:]
        if len(targets) == 1:
            log_total = np.maximum(logits[0], 0) + np.log1p(np.exp(-np.abs(logits[0])))
        else:
            top = logits.max(axis=0)
            log_total = top + np.log(np.exp(logits - top).sum(axis=0))
        errors = np.exp(logits - log_total) * shares - weighted_targets
        slopes = penalty * solution
        slopes[:, -1] = 0
        value = shares @ log_total - np.vdot(weighted_targets, logits) + np.vdot(slopes, flat) / 2
        slopes[:, :-1] += (transposed @ errors.T.astype(features.dtype)).T
        slopes[:, -1] = errors.sum(axis=1)
        return value, slopes.ravel()

    start = np.zeros(len(targets) * (features.shape[1] + 1))
    flat, _, report = fmin_l_bfgs_b(
        loss, start, factr=64, pgtol=model.tol, maxiter=model.max_iter, maxls=50
    )
    if report["warnflag"] == 1:
        message = "Logistic regression did not converge. Scale the features, or raise max_iter."
        warnings.warn(message, ConvergenceWarning, stacklevel=1)
    return flat.reshape(len(targets), -1), report["nit"]

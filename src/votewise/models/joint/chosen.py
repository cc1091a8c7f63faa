"""Held-out scores from the classifier that the user chose."""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.seeding import stream
from votewise.core.view import View

_FOLDS = 5
# Trees and neighbours give probabilities of exactly zero.
_FLOOR = 0.01


def cross_validated(view: View, items: Ints, belief: Floats) -> Floats:
    """Log-probabilities (k, n), each from a model that never saw the item's own votes."""
    n_items, k = view.problem.n_items, view.problem.n_classes
    rng = stream(view.seed, "folds")
    fold_of = rng.integers(_FOLDS, size=n_items)
    labels = np.argmax(belief + 1e-9 * rng.random((k, n_items))[:, items], axis=0)
    scores = np.zeros((k, n_items))
    for fold in np.unique(fold_of):
        learn, held = fold_of[items] != fold, np.flatnonzero(fold_of == fold)
        if learn.any():
            model = view.train(items[learn], labels[learn])
            logs = np.log(model.predict_proba(view.features[held]) + _FLOOR).T
            # A fold's own class shares would betray the labels that were held out of it.
            scores[:, held] = logs - logs.mean(axis=1, keepdims=True)
    return scores

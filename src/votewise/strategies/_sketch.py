"""The items in a few dimensions, for methods that many would slow down or overfit."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from votewise.core.arrays import Floats, Matrix
from votewise.core.view import View

_DIMENSIONS = 32


def sketch(view: View) -> Floats:
    """The leading components, centred, with a total variance of 1. Computed once a pool."""
    return view.learners.features.derived("sketch", lambda: _leading_components(view.features))


def _leading_components(matrix: Matrix) -> Floats:
    if not sparse.issparse(matrix):
        matrix = matrix - matrix.mean(axis=0)
    rank = min(_DIMENSIONS, *matrix.shape)
    directions, lengths, _ = randomized_svd(
        matrix, rank, n_oversamples=4, n_iter=1, transpose=False, random_state=0
    )
    points = (directions * lengths).astype(np.float64)
    points -= points.mean(axis=0)
    return points / (np.sqrt(points.var(axis=0).sum()) or 1)

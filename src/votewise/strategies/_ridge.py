"""Kernel ridge regression, whose answer to one more label is known in closed form."""

from typing import Generic, TypeVar

import numpy as np
from scipy.linalg import blas, cholesky, lapack

from votewise.core.arrays import Floats, Ints
from votewise.core.view import View
from votewise.strategies._kernels import Kernel, Linear, geometry
from votewise.strategies._sampling import at_most

TRAINING_LIMIT = 2500
PENALTY = 1.0

_K = TypeVar("_K", bound=Kernel)


def training_rows(view: View, rng: np.random.Generator) -> Ints:
    """Positions in `view.labelled`: all, or as many as a cubic solve can afford."""
    return at_most(TRAINING_LIMIT, np.arange(len(view.labelled)), rng)


def signs(labels: Ints, n_classes: int) -> Floats:
    """+1 in the column of each label, and -1 in the others."""
    return 2 * np.eye(n_classes)[labels] - 1


class Ridge(Generic[_K]):
    """A fit to `items`, each observed with its own noise variance.

    With L the Cholesky factor of the training kernel plus noise, `whiten` and `project` multiply
    by the inverse of L. The prediction at some items is `project(items).T @ whiten(targets)`.
    """

    def __init__(self, kernel: _K, items: Ints, noise: Floats | float) -> None:
        self.kernel = kernel
        self.items = items
        gram = kernel.between(items, items)
        # Beside huge unscaled features, noise below this floor would be lost to rounding.
        gram[np.diag_indices_from(gram)] += np.maximum(noise, 1e-11 * gram.diagonal().max())
        factor = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        self._inverse_factor = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]

    def whiten(self, targets: Floats) -> Floats:
        return self._multiply(targets, transposed=False)

    def coefficients(self, whitened: Floats) -> Floats:
        """The dual coefficients: the inverse kernel matrix times what was whitened."""
        return self._multiply(whitened, transposed=True)

    def project(self, items: Ints) -> Floats:
        return self.whiten(self.kernel.between(self.items, items))

    def variance(self, items: Ints, projected: Floats) -> Floats:
        """What the training set leaves unknown at `items`, noise not included."""
        explained = np.einsum("ij,ij->j", projected, projected)
        return np.maximum(self.kernel.diagonal(items) - explained, 0)

    def precisions(self) -> Floats:
        """The diagonal of the inverse kernel matrix."""
        return np.einsum("ij,ij->j", self._inverse_factor, self._inverse_factor)

    def _multiply(self, matrix: Floats, transposed: bool) -> Floats:
        # From the right on the transpose, which spares BLAS a reordering of the matrix.
        factor = self._inverse_factor
        return blas.dtrmm(1.0, factor, matrix.T, side=1, lower=1, trans_a=not transposed).T


def linear_ridge(view: View, items: Ints) -> Ridge[Linear]:
    """A plain linear model that stands in where refitting the classifier would take too long."""
    space = geometry(view)
    return Ridge(Linear(space, 1 / space.scale, 1.0), items, PENALTY)

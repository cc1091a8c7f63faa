"""Similarities between items, computed only for the pairs that are asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from votewise.core.arrays import Floats, Ints, Matrix
from votewise.core.view import View

_REMEMBERED_PRODUCTS = 2**23  # 64 MB


class Geometry:
    """Inner products between the items of one pool."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self._rows: dict[int, Floats] = {}

    @cached_property
    def squared_norms(self) -> Floats:
        if sparse.issparse(self._matrix):
            return row_norms(self.precise(slice(None)), squared=True)
        return np.einsum("ij,ij->i", self._matrix, self._matrix, dtype=np.float64)

    @cached_property
    def scale(self) -> float:
        """The usual squared length of an item: 1 for TF-IDF, the total variance of a table."""
        if sparse.issparse(self._matrix):
            filled = self.squared_norms[self.squared_norms > 0]
            return float(filled.mean()) if len(filled) else 1.0
        mean = self._matrix.mean(axis=0, dtype=np.float64)
        variance = float(self.squared_norms.mean() - mean @ mean)
        return variance if variance > 1e-12 * (mean @ mean) else float(mean @ mean) or 1.0

    def dots(self, rows: Ints, columns: Ints) -> Floats:
        """A new array of products. `rows` should be the side that recurs from batch to batch."""
        n_items = self._matrix.shape[0]
        if not sparse.issparse(self._matrix) or len(rows) * n_items > _REMEMBERED_PRODUCTS:
            return safe_sparse_dot(self.precise(rows), self.precise(columns).T, dense_output=True)
        # Sparse products are slow, and a batch adds only a few rows to those of the last one.
        wanted = rows.tolist()
        if len(self._rows.keys() | wanted) * n_items > _REMEMBERED_PRODUCTS:
            self._rows = {}
        known = self._rows
        if new := [row for row in wanted if row not in known]:
            products = safe_sparse_dot(self.precise(new), self._transposed, dense_output=True)
            known.update(zip(new, products, strict=True))
        return np.array([known[row] for row in wanted]).take(columns, axis=1)

    def squared_distances(self, rows: Ints, columns: Ints) -> Floats:
        distances = self.dots(rows, columns)
        distances *= -2
        distances += self.squared_norms[rows, None]
        distances += self.squared_norms[columns]
        return np.maximum(distances, 0, out=distances)

    @cached_property
    def _transposed(self) -> Matrix:
        return self.precise(slice(None)).T.tocsr()

    def precise(self, rows: Ints | list[int] | slice) -> Matrix:
        """These rows in double precision: in single, a kernel matrix can lose its definiteness."""
        return self._matrix[rows].astype(np.float64, copy=False)


def geometry(view: View) -> Geometry:
    return view.learners.features.derived("inner products", lambda: Geometry(view.features))


class Kernel(Protocol):
    def between(self, rows: Ints, columns: Ints) -> Floats: ...

    def diagonal(self, items: Ints) -> Floats: ...


@dataclass(frozen=True)
class Linear:
    """The kernel of a linear model, given the prior variances of its weights and intercept."""

    geometry: Geometry
    weights: float
    intercept: float

    def between(self, rows: Ints, columns: Ints) -> Floats:
        products = self.geometry.dots(rows, columns)
        products *= self.weights
        products += self.intercept
        return products

    def diagonal(self, items: Ints) -> Floats:
        return self.weights * self.geometry.squared_norms[items] + self.intercept

    def combine(self, rows: Ints, coefficients: Floats, columns: Ints) -> Floats:
        """`between(rows, columns).T @ coefficients`, through the features, which is quicker."""
        direction = self.geometry.precise(rows).T @ coefficients
        along = self.geometry.precise(columns) @ direction
        return self.weights * along + self.intercept * coefficients.sum(axis=0)


@dataclass(frozen=True)
class Gaussian:
    """exp(-gamma * squared distance), with `gamma` in units of the geometry's scale."""

    geometry: Geometry
    gamma: float

    def between(self, rows: Ints, columns: Ints) -> Floats:
        exponents = self.geometry.squared_distances(rows, columns)
        exponents *= -self.gamma / self.geometry.scale
        return np.exp(exponents, out=exponents)

    def diagonal(self, items: Ints) -> Floats:
        return np.ones(len(items))

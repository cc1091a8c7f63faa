"""A pool's features, loaded when they are first needed."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from votewise.core.arrays import Matrix
from votewise.core.errors import InputError

_T = TypeVar("_T")


class FeatureSet:
    """Implements `core.view.Features`. Campaigns over the same items can share one."""

    def __init__(self, load: Callable[[], Mapping[str, Matrix]]) -> None:
        self._load = load
        self._derived: dict[str, Any] = {}

    @cached_property
    def blocks(self) -> Mapping[str, Matrix]:
        return self._load()

    @cached_property
    def matrix(self) -> Matrix:
        return _joined(list(self.blocks.values()), axis=1)

    def derived(self, name: str, make: Callable[[], _T]) -> _T:
        if name not in self._derived:
            self._derived[name] = make()
        return self._derived[name]


def own_blocks(matrix: Any, n_items: int) -> dict[str, Matrix]:
    """Check a user's dense or sparse matrix, and keep it without a copy where possible."""
    if isinstance(matrix, FeatureSet):
        return dict(matrix.blocks)
    try:
        matrix = sparse.csr_array(matrix) if sparse.issparse(matrix) else np.asarray(matrix)
        if matrix.dtype not in (np.float32, np.float64):
            matrix = matrix.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"features must be a name or a matrix of numbers: {error}") from error
    if matrix.ndim != 2 or matrix.shape[0] != n_items or not matrix.shape[1]:
        raise InputError(
            f"features has shape {matrix.shape}, but needs a row for each of the {n_items} items."
        )
    # A row's sum is finite when its values are, and needs no second matrix to find out.
    if not (finite := np.isfinite(matrix @ np.ones(matrix.shape[1], matrix.dtype))).all():
        raise InputError(
            f"Row {finite.argmin() + 1} of features has a missing or infinite value. Fill it in, "
            "or pass the numbers as columns of the items, where gaps are allowed."
        )
    return {"user": matrix}


def stacked(parts: list[dict[str, Matrix]]) -> dict[str, Matrix]:
    """The blocks of several groups of items, one group under the other."""
    return {name: _joined([part[name] for part in parts], axis=0) for name in parts[0]}


def _joined(matrices: list[Matrix], axis: int) -> Matrix:
    if len(matrices) == 1:
        return matrices[0]
    if not any(map(sparse.issparse, matrices)):
        return np.concatenate(matrices, axis=axis)
    join = sparse.hstack if axis else sparse.vstack
    return join([sparse.csr_array(matrix) for matrix in matrices], format="csr")

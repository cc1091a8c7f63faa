"""Kernel ridge regression that scores every item without the item's own target."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.view import Features
from votewise.models.joint.geometry import geometry

_FOLDS = 8


class Ridge(Protocol):
    def held_out(self, items: Ints, targets: Floats, noise: Floats) -> Floats:
        """Scores (k, n) for the whole pool, from the `targets` (k, m) of `items`."""


def ridge_of(features: Features) -> Ridge:
    kept = features.derived("geometry", lambda: geometry(features.blocks))
    if "kernel" in kept:
        return ExactRidge(kept["kernel"])
    basis = kept["basis"] if "basis" in kept else next(iter(features.blocks.values()))
    return LowRankRidge(basis, kept["mean"], kept["scale"].item())


@dataclass(frozen=True, eq=False)
class ExactRidge:
    """Leaves out one item at a time, in closed form."""

    kernel: Floats

    def held_out(self, items: Ints, targets: Floats, noise: Floats) -> Floats:
        from scipy.linalg import lapack

        rows = self.kernel[items]
        system = rows.take(items, axis=1)
        system[np.diag_indices(len(items))] += noise
        factor, _ = lapack.spotrf(system.T, lower=True, overwrite_a=True)
        whiten, _ = lapack.strtri(factor, lower=True, overwrite_c=True)
        dual = targets.astype(np.float32) @ whiten.T @ whiten
        scores = (dual @ rows).astype(float)
        scores[:, items] = targets - dual / np.einsum("ij,ij->j", whiten, whiten)
        return scores


@dataclass(frozen=True, eq=False)
class LowRankRidge:
    """Linear in `(basis - mean) * scale`, which it never forms. It leaves out a fold at a time."""

    basis: Floats
    mean: Floats
    scale: float

    def held_out(self, items: Ints, targets: Floats, noise: Floats) -> Floats:
        fold_of = np.random.default_rng(0).integers(_FOLDS, size=len(self.basis))[items]
        folds = [np.flatnonzero(fold_of == fold) for fold in range(_FOLDS)]
        root = (noise**-0.5).astype(self.basis.dtype)
        goals = (targets * root).T.astype(self.basis.dtype)
        grams, moments = [], []
        # One fold's rows at a time: a copy of them all would cost more than the sums do.
        for fold in folds:
            rows = self._rows(items[fold], root[fold])
            grams.append(rows.T @ rows)
            moments.append(rows.T @ goals[fold])
        gram = np.sum(grams, axis=0, dtype=float) + np.eye(self.basis.shape[1])
        moment = np.sum(moments, axis=0, dtype=float)

        scores = self._scores(self.basis, gram, moment)
        for fold, own_gram, own_moment in zip(folds, grams, moments, strict=True):
            own = items[fold]
            scores[:, own] = self._scores(self.basis[own], gram - own_gram, moment - own_moment)
        return scores

    def _scores(self, basis: Floats, gram: Floats, moment: Floats) -> Floats:
        weights = (self.scale * np.linalg.solve(gram, moment)).astype(basis.dtype)
        return np.ascontiguousarray((basis @ weights - self.mean @ weights).T, float)

    def _rows(self, items: Ints, weights: Floats) -> Floats:
        rows = self.basis[items]
        rows -= self.mean
        rows *= self.scale * weights[:, None]
        return rows

"""Kernel ridge regression that scores every item without the item's own target."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from votewise.core.arrays import Floats, Ints, Matrix
from votewise.core.view import Features
from votewise.models.features.reduction import LARGE_POOL, narrowed, spread, weight_of

_FOLDS = 8
_NARROW = 64
_WIDE = 1024
_WAVES = 192


class Ridge(Protocol):
    def held_out(self, items: Ints, targets: Floats, noise: Floats) -> Floats:
        """Scores (k, n) for the whole pool, from the `targets` (k, m) of `items`."""


def ridge_of(features: Features) -> Ridge:
    def make() -> Ridge:
        n_items = next(iter(features.blocks.values())).shape[0]
        return (LowRankRidge if n_items > LARGE_POOL else ExactRidge)(features.blocks)

    return features.derived("ridge", make)


class ExactRidge:
    """Keeps the pool's kernel, and leaves one item out at a time, in closed form."""

    def __init__(self, blocks: Mapping[str, Matrix]) -> None:
        self._kernel = _unit(sum(weight_of(name) * _kernel(b) for name, b in blocks.items()))

    def held_out(self, items: Ints, targets: Floats, noise: Floats) -> Floats:
        rows = self._kernel[items]
        system = rows.take(items, axis=1)
        system[np.diag_indices(len(items))] += noise
        factor, _ = lapack.spotrf(system.T, lower=True, overwrite_a=True)
        whiten, _ = lapack.strtri(factor, lower=True, overwrite_c=True)
        dual = targets.astype(np.float32) @ whiten.T @ whiten
        scores = (dual @ rows).astype(float)
        scores[:, items] = targets - dual / np.einsum("ij,ij->j", whiten, whiten)
        return scores


def _kernel(block: Matrix) -> Floats:
    """Linear for sparse features, which are many already, and Gaussian for dense ones."""
    if sparse.issparse(block):
        return _unit((block @ block.T).toarray())
    centred = block - block.mean(axis=0, dtype=float)
    centred = (centred / (np.abs(centred).max() or 1)).astype(np.float32)
    linear = _unit(centred @ centred.T)
    half_norms = linear.diagonal() / 2
    return _unit(np.exp(linear - half_norms - half_norms[:, None]))


def _unit(kernel: Floats) -> Floats:
    """Centred, with a mean variance of one; or zero, if all the items are alike."""
    size = kernel.diagonal().mean()
    kernel = kernel - kernel.mean(axis=0)
    kernel -= kernel.mean(axis=1, keepdims=True)
    variance = kernel.diagonal().mean()
    return (kernel / variance if variance > 1e-4 * size else 0 * kernel).astype(np.float32)


class LowRankRidge:
    """Linear in a few hundred dense columns, and held out by folds. It never copies the pool."""

    def __init__(self, blocks: Mapping[str, Matrix]) -> None:
        self._parts = []
        total = sum(map(weight_of, blocks))
        for name, block in blocks.items():
            if sparse.issparse(block) or block.shape[1] > _WIDE:
                block = narrowed(block)
            elif block.shape[1] <= _NARROW:
                block = _with_waves(block)
            mean, deviation = spread(block)
            self._parts.append((block, mean, np.sqrt(weight_of(name) / total) / deviation))
        self._fold = np.random.default_rng(0).integers(_FOLDS, size=block.shape[0])

    def held_out(self, items: Ints, targets: Floats, noise: Floats) -> Floats:
        folds = [np.flatnonzero(self._fold[items] == fold) for fold in range(_FOLDS)]
        grams, moments = [], []
        for fold in folds:
            root = (noise[fold] ** -0.5).astype(np.float32)
            rows = self._rows(items[fold])
            rows *= root[:, None]
            grams.append(rows.T @ rows)
            moments.append(rows.T @ (targets[:, fold] * root).T.astype(np.float32))
        gram, moment = np.sum(grams, axis=0, dtype=float), np.sum(moments, axis=0)
        gram += np.eye(len(gram))

        scores = self._scores(np.linalg.solve(gram, moment))
        for fold, own_gram, own_moment in zip(folds, grams, moments, strict=True):
            weights = np.linalg.solve(gram - own_gram, moment - own_moment).astype(np.float32)
            scores[:, items[fold]] = (self._rows(items[fold]) @ weights).T
        return scores

    def _rows(self, items: Ints) -> Floats:
        parts = [(block[items] - mean) * float(scale) for block, mean, scale in self._parts]
        return np.hstack(parts, dtype=np.float32)

    def _scores(self, weights: Floats) -> Floats:
        scores = np.zeros((weights.shape[1], len(self._fold)))
        for block, mean, scale in self._parts:
            own, weights = np.split(weights, [block.shape[1]])
            own = (own * scale).astype(block.dtype)
            scores += (block @ own - mean @ own).T
        return scores


def _with_waves(block: Floats) -> Floats:
    """Random Fourier features (Rahimi and Recht 2007), which stand in for the Gaussian kernel."""
    rng = np.random.default_rng(0)
    mean, deviation = spread(block)
    scaled = ((block - mean) / deviation).astype(np.float32)
    waves = scaled @ rng.standard_normal((block.shape[1], _WAVES), np.float32)
    waves += rng.uniform(0, 2 * np.pi, _WAVES).astype(np.float32)
    np.cos(waves, out=waves)
    waves *= (2 / _WAVES) ** 0.5
    return np.hstack([scaled / 2, waves])

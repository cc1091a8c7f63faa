"""Blocks of features as one measure of likeness: a kernel, or for a large pool a few columns."""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy import sparse

from votewise.core.arrays import Floats, Matrix

LARGE_POOL = 4000
"""Past this many items, a kernel over all pairs of them is too slow for an interactive round."""
_HUGE_POOL = 30_000
_SAMPLE = 10_000
_NARROW, _WIDE = 64, 1024
_WAVES = 192
_SQUARE_SHARE = 0.2
_WEIGHTS = {"words": 1 / 3, "characters": 1 / 3, "likeness": 0.1}
"""Other blocks weigh 1. These repeat much of each other, or are a few columns."""


def geometry(blocks: Mapping[str, Matrix]) -> dict[str, Floats]:
    """Either "kernel"; or the "mean" and "scale" of "basis", or of the only block if that serves.

    Plain arrays, so that a stored campaign can keep them.
    """
    first, *others = blocks.values()
    if first.shape[0] <= LARGE_POOL:
        parts = (_WEIGHTS.get(name, 1) * _kernel(block) for name, block in blocks.items())
        kernel = _unit(reduce(np.add, parts))
        # The square favours the directions in which the pool varies most, voted on or not.
        return {"kernel": (1 - _SQUARE_SHARE) * kernel + _SQUARE_SHARE * _unit(kernel @ kernel.T)}
    # Embeddings of a million items take gigabytes, so they are used where they lie.
    serves = not others and not sparse.issparse(first) and _NARROW < first.shape[1] <= _WIDE
    basis = first if serves else _basis(blocks)
    mean, scale = _standard(basis)
    return {"mean": mean, "scale": np.array([scale])} | ({} if serves else {"basis": basis})


def _kernel(block: Matrix) -> Floats:
    """Linear for sparse features, which are many already, and Gaussian for dense ones."""
    if sparse.issparse(block):
        # Most of the work is in the few common terms, which BLAS multiplies far faster.
        block = sparse.csc_array(block / (abs(block).max() or 1), dtype=np.float32)
        common = np.diff(block.indptr) > block.shape[0] / 30
        dense, rest = block[:, common].toarray(), block[:, ~common]
        return _unit(dense @ dense.T + (rest @ rest.T).toarray())
    mean, scale = _standard(block)
    scaled = ((block - mean) * scale).astype(np.float32)
    products = scaled @ scaled.T
    half_norms = products.diagonal() / 2
    return _unit(np.exp(products - half_norms - half_norms[:, None]))


def _unit(kernel: Floats) -> Floats:
    """Centred, with a mean variance of one; or zero, if all the items are alike."""
    size = kernel.diagonal().mean()
    kernel = kernel - kernel.mean(axis=0)
    kernel -= kernel.mean(axis=1, keepdims=True)
    variance = kernel.diagonal().mean()
    return kernel / variance if variance > 1e-4 * size else 0 * kernel


def _basis(blocks: Mapping[str, Matrix]) -> Floats:
    n_items = next(iter(blocks.values())).shape[0]
    width = 256 if n_items > _HUGE_POOL else 512
    parts = []
    for name, block in blocks.items():
        has_waves = not sparse.issparse(block) and block.shape[1] <= _NARROW
        part = _with_waves(block) if has_waves else _narrowed(block, width)
        mean, scale = _standard(part)
        parts.append(((part - mean) * (scale * _WEIGHTS.get(name, 1) ** 0.5)).astype(np.float32))
    return _narrowed(np.hstack(parts), width)


def _narrowed(block: Matrix, width: int) -> Floats:
    """The block along its main directions, which are found on a sample of the rows."""
    if block.shape[1] <= width:
        return block.toarray() if sparse.issparse(block) else block
    from sklearn.utils.extmath import randomized_svd

    _, _, directions = randomized_svd(_sample(block), width, n_iter=2, random_state=0)
    return np.asarray(block @ np.ascontiguousarray(directions.T), np.float32)


def _with_waves(block: Floats) -> Floats:
    """Random Fourier features (Rahimi and Recht 2007), which stand in for the Gaussian kernel."""
    rng = np.random.default_rng(0)
    mean, scale = _standard(block)
    scaled = ((block - mean) * scale).astype(np.float32)
    waves = scaled @ rng.standard_normal((block.shape[1], _WAVES), np.float32)
    waves += rng.uniform(0, 2 * np.pi, _WAVES).astype(np.float32)
    np.cos(waves, out=waves)
    waves *= (2 / _WAVES) ** 0.5
    return np.hstack([scaled / 2, waves])


def _standard(block: Floats) -> tuple[Floats, float]:
    """The mean row, and the factor that makes the typical distance from it one."""
    sample = _sample(block).astype(float)
    mean = sample.mean(axis=0)
    distance = float(np.linalg.norm(sample - mean)) / len(sample) ** 0.5
    return mean.astype(block.dtype), 1 / distance if np.ptp(sample, axis=0).any() else 0.0


def _sample(block: Matrix) -> Matrix:
    n_items = block.shape[0]
    rows = np.random.default_rng(0).choice(n_items, min(n_items, _SAMPLE), replace=False)
    return block[np.sort(rows)]

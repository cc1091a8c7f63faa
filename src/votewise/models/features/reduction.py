"""Fewer columns for large pools, and how much each block of features counts."""

import numpy as np
from scipy import sparse

from votewise.core.arrays import Floats, Matrix

LARGE_POOL = 4000
"""Past this many items, a kernel over all pairs of them is too slow for an interactive round."""

_SAMPLE = 10_000


def weight_of(block: str) -> float:
    """The two kinds of TF-IDF say much the same, and less than embeddings do."""
    return 1 / 3 if block in ("words", "characters") else 1


def narrowed(block: Matrix, width: int = 256) -> Floats:
    """The block along its main directions, which are found on a sample of the rows."""
    if block.shape[1] <= width:
        return block.toarray() if sparse.issparse(block) else block
    from sklearn.utils.extmath import randomized_svd

    _, _, directions = randomized_svd(_sample(block), width, n_iter=2, random_state=0)
    return np.asarray(block @ directions.T, np.float32)


def spread(block: Floats) -> tuple[Floats, float]:
    """The mean row, and the typical distance from it, which is infinite if all rows are alike."""
    sample = _sample(block)
    mean = sample.mean(axis=0, dtype=float).astype(block.dtype)
    return mean, float(np.linalg.norm(sample - mean)) / len(sample) ** 0.5 or np.inf


def _sample(block: Matrix) -> Matrix:
    n_items = block.shape[0]
    rows = np.random.default_rng(0).choice(n_items, min(n_items, _SAMPLE), replace=False)
    return block[np.sort(rows)]

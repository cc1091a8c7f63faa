"""Numeric and categorical columns as features."""

import numpy as np
import pandas as pd
from scipy import sparse

from votewise.core.arrays import Floats, Matrix

_MOST_CATEGORIES = 1000
_MOST_DEVIATIONS = 5


def standardised(numbers: pd.DataFrame) -> Floats:
    """Standard scores, with wild values clipped. A gap is the mean, and is marked in a column."""
    values = numbers.loc[:, numbers.std() > 0].to_numpy(np.float64)
    scores = np.nan_to_num((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    gaps = numbers.isna().to_numpy()
    gaps = gaps[:, gaps.any(axis=0) & ~gaps.all(axis=0)]
    return np.hstack([scores.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS), gaps], dtype=np.float32)


def one_hot(categories: pd.DataFrame) -> Matrix:
    """A column for each common value. What one item alone has, or all have, teaches nothing."""
    parts = []
    for _, column in categories.items():
        counts = column.value_counts()
        common = counts.index[(counts > 1) & (counts < len(column))][:_MOST_CATEGORIES]
        codes = common.get_indexer(column)
        rows = np.flatnonzero(codes >= 0)
        ones = np.ones(len(rows), np.float32)
        parts.append(sparse.csr_matrix((ones, (rows, codes[rows])), (len(column), len(common))))
    return sparse.hstack(parts, format="csr")

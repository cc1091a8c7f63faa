"""The surest items of each class, more of those whose wrong decision is dear (Sayin et al. 2021).

With two classes and a miss cost h, floor(size * h / (1 + h)) requests go to the surest negatives
and the rest to the surest positives. With more classes, each class's block is in proportion to the
mean cost of deciding that class wrongly.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.strategy import best
from votewise.core.view import View


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    cost = view.problem.cost
    harm = cost.sum(axis=0) - cost.diagonal() + 1e-12
    left = view.candidates
    size = min(size, len(left))
    ends = np.floor(size * harm.cumsum() / harm.sum() + 1e-9).astype(int)
    blocks = []
    for label, block_size in enumerate(np.diff(ends, prepend=0)):
        blocks.append(best(left, view.proba[left, label], block_size, rng))
        left = np.setdiff1d(left, blocks[-1], assume_unique=True)
    return np.concatenate(blocks)

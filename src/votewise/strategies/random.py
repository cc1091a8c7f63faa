"""Any items, voted on or not: the paper's baseline."""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.strategy import traits
from votewise.core.view import View


@traits(needs_labels=False)
def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    candidates = view.candidates
    return rng.choice(candidates, min(size, len(candidates)), replace=False)

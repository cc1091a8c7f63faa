"""The items that the classifier is least sure of (Lewis and Gale 1994)."""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.strategy import best
from votewise.core.view import View


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    items = view.candidates
    return best(items, -view.proba.max(axis=1)[items], size, rng)

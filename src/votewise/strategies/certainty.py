"""The items that the classifier is most sure of: the reverse of uncertainty sampling."""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.strategy import best
from votewise.core.view import View


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    items = view.candidates
    return best(items, view.proba[items].max(axis=1), size, rng)

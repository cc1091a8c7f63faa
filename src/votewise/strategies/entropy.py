"""The items whose predicted classes have the most entropy.

With two classes this ranks items as `uncertainty` does. With more, it prefers a belief that is
spread over many classes to one that is torn between two.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._doubt import entropy


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    items = view.candidates
    return best(items, entropy(view.proba[items]), size, rng)

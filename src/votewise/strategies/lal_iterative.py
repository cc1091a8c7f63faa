"""Items that a regressor, trained on its own choices, expects to cut the error most (LAL).

Konyushkova, Sznitman and Fua 2017, the iterative variant. As `lal-random`, but the synthetic
training sets were grown by the regressor learned so far, so they have an active learner's bias.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.view import View
from votewise.strategies._learned.lal import select_with


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    return select_with("lal-iterative", view, size, rng)

"""Items that a regressor, trained on random training sets, expects to cut the error most (LAL).

Konyushkova, Sznitman and Fua 2017, the independent variant. The regressor learned on synthetic
tasks how much one label lowers a forest's test error, and ships with the package.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.view import View
from votewise.strategies._learned.lal import select_with


def select(view: View, size: int, rng: np.random.Generator) -> Ints:
    return select_with("lal-random", view, size, rng)

"""The items on which a committee of classifiers disagrees most.

Seung, Opper and Sompolinsky 1992; Freund et al. 1997. They draw members from the hypotheses that
fit every label. Noisy labels leave no such hypothesis, so the members are trained on bootstrap
samples, as in Abe and Mamitsuka's query by bagging.
"""

from typing import Literal

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.options import Several
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._bootstrap import bootstrap_beliefs, vote_shares
from votewise.strategies._doubt import divergence_from_mean, entropy
from votewise.strategies._sampling import shortlist


def select(
    view: View,
    size: int,
    rng: np.random.Generator,
    members: Several = 10,
    disagreement: Literal["votes", "divergence"] = "votes",
) -> Ints:
    items = shortlist(view, size, rng)
    beliefs = bootstrap_beliefs(view, items, members, rng)
    if disagreement == "votes":
        return best(items, entropy(vote_shares(beliefs)).round(12), size, rng)
    return best(items, divergence_from_mean(beliefs), size, rng)

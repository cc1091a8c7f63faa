"""Items accepted by chance, more often where bootstraps disagree, and weighted to undo that bias.

Beygelzimer, Dasgupta and Langford 2009, the bootstrap variant. The pool goes by as a stream in
random order. An item is accepted with a chance that grows with the largest difference in loss
between two members, and then counts in training with the inverse of that chance.

The members follow the labels, where the source trains them once. Since a stream brings no item
twice, items get a second vote only when all have had a first, and keep their first weight.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Several, Share
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._bootstrap import bootstrap_beliefs
from votewise.strategies._sampling import least_asked, shortlist


def select(
    view: View, size: int, rng: np.random.Generator, members: Several = 10, floor: Share = 0.1
) -> Ints:
    """`floor` is the least chance of acceptance, so no weight exceeds its inverse."""
    items = shortlist(view, size, rng, among=least_asked(view, size))
    chances = acceptance(bootstrap_beliefs(view, items, members, rng), floor)
    # The pass of the stream in which each item would be accepted; `best` shuffles within a pass.
    accepted = best(np.arange(len(items)), -rng.geometric(chances), size, rng)
    first_time = accepted[view.asked[items[accepted]] == 0]
    weights = view.memory.setdefault("weights", {})
    weights.update({str(items[i]): round(1 / float(chances[i]), 2) for i in first_time})
    return items[accepted]


def acceptance(beliefs: Floats, floor: float) -> Floats:
    """A member's loss on a label is one minus its probability for it."""
    return floor + (1 - floor) * np.ptp(beliefs, axis=0).max(axis=1).clip(0, 1)

"""One vote on every item, in random order: what people do without a planner."""

import numpy as np

from votewise.core.strategy import Picks, traits
from votewise.core.view import View


@traits(needs_labels=False)
def select(view: View, size: int, rng: np.random.Generator) -> Picks:
    unasked = np.flatnonzero((view.room > 0) & (view.asked == 0))
    items = rng.choice(unasked, min(size, len(unasked)), replace=False)
    return Picks(items, reason="Every item has been asked about once.")

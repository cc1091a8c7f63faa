"""Ask where a vote is expected to cut the most cost, be it a new item or an old one."""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.risk import cheapest_mistake
from votewise.core.strategy import Picks, best, traits
from votewise.core.view import View
from votewise.strategies._sources import choose
from votewise.strategies._worth import MOST_AT_ONCE, WAITING_DISCOUNT, worth_of_votes

_NEGLIGIBLE = 1e-4
"""As a share of the cheapest mistake."""


@traits(needs_labels=False)
def select(view: View, size: int, rng: np.random.Generator) -> Picks:
    floor = _NEGLIGIBLE * cheapest_mistake(view.problem.cost)
    if view.offered is not None:
        return choose(view, view.offered, size, floor, rng)
    items = np.flatnonzero(view.room > 0)
    worth = worth_of_votes(view, view.joint, items, 0, floor)

    picks = _best_votes(items, worth, view.room[items], floor, size, rng)
    reason = None
    if len(picks) < min(size, view.room.sum()):
        waiting = " until the open requests are answered" * bool(len(picks) or view.pending.any())
        reason = f"More votes would buy next to nothing{waiting}."
    return Picks(picks, avoid=np.flatnonzero(view.joint.workers.avoided), reason=reason)


def _best_votes(
    items: Ints, worth: Floats, room: Ints, floor: float, size: int, rng: np.random.Generator
) -> Ints:
    """The `size` best votes above `floor`; an item's second in a batch is worth less."""
    top = best(np.arange(len(items)), worth, size, rng)
    earlier = np.arange(MOST_AT_ONCE)[:, None]
    worth = worth[top] * WAITING_DISCOUNT**earlier
    wanted = (worth > floor) & (earlier < room[top])
    return best(np.broadcast_to(items[top], worth.shape)[wanted], worth[wanted], size, rng)

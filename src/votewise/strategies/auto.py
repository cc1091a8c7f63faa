"""Ask where a vote is expected to cut the most cost, be it a new item or an old one."""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.strategy import Picks, best, traits
from votewise.core.view import View
from votewise.strategies._sources import choose
from votewise.strategies._value import vote_value

_OPENING_SHARE = 0.1
_LONGEST_OPENING = 200
_WAITING_DISCOUNT = 0.3
"""A vote bought before the item's last one is in may turn out not to have been needed."""
_NEGLIGIBLE = 1e-4
"""As a share of the cheapest mistake."""


@traits(needs_labels=False)
def select(view: View, size: int, rng: np.random.Generator) -> Picks:
    joint, cost = view.joint, view.problem.cost
    floor = _NEGLIGIBLE * np.abs(cost - cost.diagonal()[:, None])[
        cost != cost.diagonal()[:, None]
    ].min(initial=cost.max())
    if view.offered is not None:
        return choose(view, view.offered, size, floor, rng)
    items = np.flatnonzero(view.room > 0)
    value = vote_value(joint.consensus[items], joint.confusion[0], joint.slip @ cost)
    # An item that people cannot tell is likely to get that answer again.
    answered = 1 + view.votes.per_item[items]
    value *= answered / (answered + view.unsure[items])
    value *= _WAITING_DISCOUNT ** view.pending.sum(axis=1)[items]

    asked = view.asked
    opening = min(_OPENING_SHARE * view.problem.n_items, _LONGEST_OPENING)
    if np.count_nonzero(view.votes.per_item) < opening:
        value = np.where(asked[items] == 0, cost.max(), value)

    picks = _best_votes(items, value, view.room[items], floor, size, rng)
    reason = None
    if len(picks) < min(size, view.room.sum()):
        reason = "More votes would buy next to nothing."
    return Picks(picks, avoid=np.flatnonzero(joint.workers.avoided), reason=reason)


def _best_votes(
    items: Ints, value: Floats, room: Ints, floor: float, size: int, rng: np.random.Generator
) -> Ints:
    """The `size` best votes above `floor`; an item's second in a batch is worth less."""
    top = best(np.arange(len(items)), value, size, rng)
    repeats = np.arange(8)[:, None]
    values = value[top] * _WAITING_DISCOUNT**repeats
    worthwhile = (values > floor) & (repeats < room[top])
    return best(
        np.broadcast_to(items[top], values.shape)[worthwhile], values[worthwhile], size, rng
    )

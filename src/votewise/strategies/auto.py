"""Ask where a vote is expected to cut the most cost, be it a new item or an old one."""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.strategy import Picks, best, traits
from votewise.core.view import View
from votewise.strategies._sources import choose
from votewise.strategies._value import vote_value

_OPENING = 30
"""So many items get a vote at random before the model is trusted to choose."""
_WAITING_DISCOUNT = 0.3
"""A vote bought before the item's last one is in may turn out not to have been needed."""
_MOST_AT_ONCE = 8
_NEGLIGIBLE = 1e-4
"""As a share of the cheapest mistake."""
_MOST_DOUBT = 0.8
"""Even a classifier that may be a fluke decides between items that are otherwise alike."""
_REPEATS_TO_JUDGE_A_CROWD = 500
_BENEFIT_OF_THE_DOUBT = 0.01


@traits(needs_labels=False)
def select(view: View, size: int, rng: np.random.Generator) -> Picks:
    floor = _NEGLIGIBLE * _cheapest_mistake(view.problem.cost)
    if view.offered is not None:
        return choose(view, view.offered, size, floor, rng)
    items = np.flatnonzero(view.room > 0)
    worth = _worth(view, items)
    if np.count_nonzero(view.votes.per_item) < min(_OPENING, view.problem.n_items / 10):
        worth[view.asked[items] == 0] = worth.max() + 2 * floor

    picks = _best_votes(items, worth, view.room[items], floor, size, rng)
    reason = None
    if len(picks) < min(size, view.room.sum()):
        waiting = " until the open requests are answered" * bool(len(picks) or view.pending.any())
        reason = f"More votes would buy next to nothing{waiting}."
    return Picks(picks, avoid=np.flatnonzero(view.joint.workers.avoided), reason=reason)


def _worth(view: View, items: Ints) -> Floats:
    """The expected drop in cost from each item's next vote."""
    joint, cost, votes = view.joint, view.problem.cost, view.votes.per_item
    belief, confusion = joint.consensus[items], joint.confusion[0]
    worth = vote_value(belief, confusion, joint.slip @ cost)
    if (doubt := _MOST_DOUBT * joint.fluke) > 0.01:
        from_votes = belief / joint.prior[items] * joint.prior.mean(axis=0)
        from_votes /= from_votes.sum(axis=1, keepdims=True)
        worth += doubt * (vote_value(from_votes, confusion, joint.slip @ cost) - worth)
    # At a high cost, only a very good crowd can beat calling every item the costly class.
    # Whether this is one shows only after it has been asked about the same items a few times.
    if len(view.votes) - np.count_nonzero(votes) < _REPEATS_TO_JUDGE_A_CROWD:
        worth = np.maximum(worth, _BENEFIT_OF_THE_DOUBT * vote_value(belief, confusion, cost))
    # An item that people cannot tell is likely to get that answer again.
    worth *= ((1 + votes[items]) / (1 + votes[items] + view.unsure[items])) ** 2
    return worth * _WAITING_DISCOUNT ** view.pending.sum(axis=1)[items]


def _cheapest_mistake(cost: Floats) -> float:
    regret = cost - cost.min(axis=1, keepdims=True)
    return float(regret.min(where=regret > 0, initial=regret.max()))


def _best_votes(
    items: Ints, worth: Floats, room: Ints, floor: float, size: int, rng: np.random.Generator
) -> Ints:
    """The `size` best votes above `floor`; an item's second in a batch is worth less."""
    top = best(np.arange(len(items)), worth, size, rng)
    earlier = np.arange(_MOST_AT_ONCE)[:, None]
    worth = worth[top] * _WAITING_DISCOUNT**earlier
    wanted = (worth > floor) & (earlier < room[top])
    return best(np.broadcast_to(items[top], worth.shape)[wanted], worth[wanted], size, rng)

"""What `auto` expects of one more vote on an item."""

import numpy as np

from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.joint import Joint
from votewise.core.risk import decide
from votewise.core.view import View
from votewise.strategies._value import vote_value

_OPENING = 30
"""So many items get a vote at random before the model is trusted to choose."""
WAITING_DISCOUNT = 0.3
"""A vote bought before the item's last one is in may turn out not to have been needed."""
MOST_AT_ONCE = 8
_FIRST_VOTE_BONUS = 1.2
"""A first vote also gives the classifier a new example."""
_LESSON, _EARLY_ITEMS = 2, 40
_MOST_DOUBT = 0.8
"""Even a classifier that may be a fluke decides between items that are otherwise alike."""
_REPEATS_TO_JUDGE_A_CROWD = 500
_BENEFIT_OF_THE_DOUBT = 0.01


def worth_of_votes(view: View, joint: Joint, items: Ints, source: int, floor: float) -> Floats:
    """The expected drop in cost from each item's next vote by a source's people."""
    cost, votes = view.problem.cost, view.votes.per_item
    belief, confusion = joint.consensus[items], joint.confusion[source]
    slip, items_voted = joint.slip[items], int(np.count_nonzero(votes))
    worth = vote_value(belief, confusion, cost, slip=slip)
    if (doubt := _MOST_DOUBT * joint.fluke) > 0.01:
        from_votes = belief / joint.prior[items] * _voted_shares(view)
        from_votes /= from_votes.sum(axis=1, keepdims=True)
        worth += doubt * (vote_value(from_votes, confusion, cost, slip=slip) - worth)
    # At a high cost, only a very good crowd can beat calling every item the costly class.
    # Whether this is one shows only after it has been asked about the same items a few times.
    if len(view.votes) - items_voted < _REPEATS_TO_JUDGE_A_CROWD:
        worth = np.maximum(worth, _BENEFIT_OF_THE_DOUBT * vote_value(belief, confusion, cost))
        overruled = decide(joint.belief[items], cost) != decide(belief, cost)
        worth[overruled] = np.maximum(worth[overruled], 2 * floor)
    if len(items) and np.ptp(cost[~np.eye(len(cost), dtype=bool)]):
        worth += _lesson(worth, belief, confusion, items_voted) * (votes[items] == 0)
    worth *= discount(view, items) * np.where(votes[items], 1, _FIRST_VOTE_BONUS)
    if items_voted < min(_OPENING, view.problem.n_items / 10):
        worth[view.asked[items] == 0] = worth.max() + 2 * floor
    return worth


def _lesson(worth: Floats, belief: Beliefs, confusion: Floats, items_voted: int) -> Floats:
    """What an early first vote teaches, on the scale of `worth`.

    Uneven costs send every vote to the items that look like the cheap class. A classifier that
    has seen little else can conclude that the costly one hardly exists.
    """
    at_even_costs = vote_value(belief, confusion, 1 - np.eye(len(confusion)))
    scale = np.quantile(worth, 0.95) / (np.quantile(at_even_costs, 0.95) + 1e-9)
    return _LESSON * scale * at_even_costs / (1 + (items_voted / _EARLY_ITEMS) ** 2)


def _voted_shares(view: View) -> Floats:
    """Without features, the model's own shares can drift far, and then it stops visiting items."""
    votes = view.votes
    counts = 1 + np.bincount(votes.label, 1 / votes.per_item[votes.item], votes.n_classes)
    return counts / counts.sum()


def discount(view: View, items: Ints) -> Floats:
    """For open requests, and because an item that got "can't tell" is likely to get it again."""
    votes = 1 + view.votes.per_item[items]
    waiting = view.pending.sum(axis=1)[items]
    return (votes / (votes + view.unsure[items])) ** 2 * WAITING_DISCOUNT**waiting

"""What another vote on each item is worth."""

import numpy as np

from votewise.aggregators._tally import CONCENTRATION, item_prior
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes

_LOOK_AHEAD = 8


def vote_gain(votes: Votes, known: Ints | None, belief: Beliefs) -> Floats:
    """The expected drop in the chance of a wrong label, for each vote bought.

    One vote seldom changes a label, so this prices a plan: go on buying while the votes favour the
    runner-up, and stop after the best number of them. Votes are predicted from the item's own
    tally, so an item that twenty votes left split is worth less than one that two votes did.
    """
    gain = np.zeros(votes.n_items)
    if votes.n_classes < 2:
        return gain
    hit, miss = item_prior(votes, known)
    rows = np.arange(votes.n_items)
    leader, runner_up = np.argsort(-belief, axis=1, kind="stable")[:, :2].T
    # The chances of the run so far together with each class being the truth.
    if_leader, if_runner_up = belief[rows, leader], belief[rows, runner_up]
    if_other = 1 - if_leader - if_runner_up
    behind, bought = votes.tally[rows, runner_up], 0.0
    for step in range(_LOOK_AHEAD):
        bought = bought + if_leader + if_runner_up + if_other
        total = CONCENTRATION + votes.per_item + step
        if_runner_up = if_runner_up * (hit + behind + step) / total
        if_leader, if_other = (p * (miss + behind + step) / total for p in (if_leader, if_other))
        gain = np.maximum(gain, (if_runner_up - if_leader) / bought)
    return gain

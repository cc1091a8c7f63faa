"""What votes on an item are worth, from the item's belief and the voter's confusion matrix."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np

from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.risk import decide
from votewise.core.slip import Slip

_MOST_VOTES = 6
_MOST_TALLIES = 130
_MANY_CLASSES = 20
_CELLS_AT_ONCE = 2**18


def gains(
    belief: Beliefs,
    confusion: Floats,
    cost: Floats,
    most: int = _MOST_VOTES,
    slip: Slip | None = None,
) -> Floats:
    """`[m, item]`: the expected drop in the item's cost from `m + 1` more votes, for every tally.

    `confusion[true, vote]` describes the voter. It looks `most` votes ahead, or fewer if there are
    so many classes that the tallies would be too many. With a `slip`, the belief and the voter
    concern the consensus, and the cost concerns the truth.

    >>> voter, cost = np.array([[0.8, 0.2], [0.2, 0.8]]), 1 - np.eye(2)
    >>> gains(np.array([[0.5, 0.5], [0.9, 0.1]]), voter, cost, most=2).round(3).tolist()
    [[0.3, 0.0], [0.3, 0.028]]
    """
    slip = slip or Slip.never(belief)
    k, cost, held = len(cost), slip.unseen @ cost, belief * slip.holds
    if k > _MANY_CLASSES:
        return _switching_gain(held, confusion, cost)[None]
    tallies, orders, starts = _tallies(k, most)
    chance = orders[:, None] * np.prod(confusion ** tallies[:, None, :], axis=2)
    loss = (cost.T[:, None, :] * chance).reshape(-1, k)
    by_votes = np.repeat(np.eye(len(starts)), np.diff([*starts, len(tallies)]), axis=1)
    risks = np.empty((len(starts), len(belief)))
    step = max(1, _CELLS_AT_ONCE // len(loss))
    for start in range(0, len(belief), step):
        part = slice(start, start + step)
        losses = (loss @ held[part].T).reshape(k, len(tallies), -1)
        losses += (cost.T @ slip.fallback[part].T)[:, None] * (
            chance @ (belief[part] - held[part]).T
        )
        risks[:, part] = by_votes @ losses.min(axis=0)
    return np.maximum(risks[0] - risks[1:], 0)


def vote_value(
    belief: Beliefs,
    confusion: Floats,
    cost: Floats,
    most: int = _MOST_VOTES,
    slip: Slip | None = None,
) -> Floats:
    """Each item's best gain a vote. One vote may be worth nothing where three are worth a lot."""
    return best_rate(gains(belief, confusion, cost, most, slip))


def best_rate(gain: Floats) -> Floats:
    """From `gains` to each item's best gain a vote."""
    return (gain / np.arange(1, len(gain) + 1)[:, None]).max(axis=0)


def _switching_gain(belief: Beliefs, confusion: Floats, cost: Floats) -> Floats:
    """One vote's gain if the decision either stays or goes to the voted class: k times as fast."""
    staying = (belief * cost.T[decide(belief, cost)]) @ confusion
    return np.maximum(staying - belief @ (confusion * cost), 0).sum(axis=1)


@cache
def _tallies(k: int, most: int) -> tuple[Ints, Floats, list[int]]:
    """Every tally of 0, 1, 2... votes, its number of orders, and where each size starts."""
    while most > 1 and comb(most + k, k) > _MOST_TALLIES:
        most -= 1
    tallies = [
        np.bincount(np.array(votes, int), minlength=k)
        for size in range(most + 1)
        for votes in combinations_with_replacement(range(k), size)
    ]
    orders = [factorial(tally.sum()) / prod(map(factorial, tally)) for tally in tallies]
    starts = [comb(size - 1 + k, k) for size in range(most + 1)]
    return np.array(tallies), np.array(orders), starts

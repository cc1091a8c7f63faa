"""Checks on a fit that need no gold: each item's votes are predicted from the other items."""

import numpy as np

from votewise.aggregators._anchors import usual_confusion
from votewise.aggregators._core import Crowd
from votewise.aggregators._evidence import normalised
from votewise.core.arrays import Beliefs, Floats

_MOST_CELLS = 400_000
"""A check needs no more than a sample of the votes."""
_SKILL_PRIOR, _ROW_PRIOR = 3.0, 10.0
_POWERS = np.geomspace(0.3, 1, 9)
_DOUBT = 20.0
"""The log likelihood that a power of 1/e must gain, as a normal prior on the power's log."""


class HeldOut:
    """The votes of a sample of the items that have several; arrays have a row for each vote."""

    def __init__(self, crowd: Crowd) -> None:
        votes = crowd.votes
        items = np.flatnonzero(votes.per_item > 1)[:: 1 + len(votes) * crowd.k // _MOST_CELLS]
        self._crowd, self._sizes = crowd, votes.per_item[items]
        self._item, self._first = items.repeat(self._sizes), np.cumsum(self._sizes) - self._sizes
        places = np.arange(len(self._item)) + (crowd.start[items] - self._first).repeat(self._sizes)
        self._cell = crowd.cell[places]
        self._worker, self._label = crowd.cell_worker[self._cell], crowd.cell_label[self._cell]
        self._checkable = len(items) > 0 and crowd.k > 1

    def even_errors(self, even: Beliefs, uneven: Beliefs) -> float:
        """The log odds that workers spread their errors evenly, given a fit of either kind."""
        if not self._checkable:
            return -np.inf
        crowd = self._crowd
        is_right = crowd.is_right[self._cell]
        accuracy = self._accuracy(crowd.counts(even), even)
        if_even = np.where(is_right, accuracy, (1 - accuracy) / (crowd.k - 1))

        # The other side starts from the whole crowd's confusion, tilted to each worker's accuracy.
        counts, pooled = crowd.counts(uneven), np.ones((crowd.k, crowd.k))
        np.add.at(pooled, crowd.cell_label, counts)
        overall = _odds(pooled.trace() / pooled.sum())
        pooled /= pooled.sum(axis=0)
        recall = pooled.diagonal()
        odds = _odds(recall) * _odds(self._accuracy(counts, uneven)) / overall
        expected = np.where(is_right, odds, pooled[self._label] / (1 - recall)) / (1 + odds)
        if_uneven = self._confusion(counts, uneven, expected, _ROW_PRIOR)
        return self._log_likelihood(if_even, even) - self._log_likelihood(if_uneven, uneven)

    def vote_power(self, belief: Beliefs) -> float:
        """The power of the other votes' evidence under which each vote is best predicted.

        If workers are independent, it is near one. If they share mistakes, or some items have no
        clear answer, the evidence is worth less than it seems and a lower power wins.
        """
        if not self._checkable:
            return 1.0
        usual = usual_confusion(self._crowd)[self._label]
        likelihood = self._confusion(self._crowd.counts(belief), belief, usual, _SKILL_PRIOR)
        evidence = np.log(likelihood)
        others = np.add.reduceat(evidence, self._first).repeat(self._sizes, axis=0) - evidence
        log_shares = self._log_shares(belief)

        def score(power: float) -> float:
            predicted = np.einsum("vk,vk->v", normalised(power * others + log_shares), likelihood)
            return np.log(predicted).sum() - _DOUBT * np.log(power) ** 2

        return float(max(_POWERS, key=score))

    def _accuracy(self, counts: Floats, belief: Beliefs) -> Floats:
        """The accuracy of each vote's worker on their other items, as a column."""
        right, seen = self._crowd.by_worker(np.column_stack(self._crowd.right_and_all(counts))).T
        usual = (right.sum() + 1) / (seen.sum() + 2)
        elsewhere = right[self._worker] - belief[self._item, self._label]
        return ((elsewhere + _SKILL_PRIOR * usual) / (seen[self._worker] - 1 + _SKILL_PRIOR))[
            :, None
        ]

    def _confusion(self, counts: Floats, belief: Beliefs, start: Floats, weight: float) -> Floats:
        """The likelihood of each vote under each class, from its worker's other items."""
        own, seen = belief[self._item], self._crowd.by_worker(counts)[self._worker]
        return (np.maximum(counts[self._cell] - own, 0) + weight * start) / (seen - own + weight)

    def _log_shares(self, belief: Beliefs) -> Floats:
        items = belief[self._item[self._first]].sum(axis=0) + 1
        return np.log(items / items.sum())

    def _log_likelihood(self, likelihood: Floats, belief: Beliefs) -> float:
        joint = np.add.reduceat(np.log(likelihood), self._first) + self._log_shares(belief)
        return float(np.logaddexp.reduce(joint, axis=1).sum())


def _odds(chance: Floats) -> Floats:
    return chance / (1 - chance)

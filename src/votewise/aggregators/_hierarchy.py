"""Confusion matrices that borrow strength, with clear and contested items in each class.

Three levels shrink towards each other, so that the model is as rich as the votes allow. The crowd
has a usual skill and a habit of guessing. A worker's skill starts from the crowd's. Each row of the
worker's confusion matrix starts from that skill and habit. A newcomer is thus judged like the
crowd, an occasional worker like MACE does, and a prolific one like Dawid-Skene does.

Workers err together on hard items, which a single matrix would mistake for another class. So, as in
EBCC, each class has subtypes; here there are two, started from the agreement on each item.
"""

import numpy as np
from scipy.special import digamma

from votewise.aggregators._anchors import class_counter
from votewise.aggregators._core import Crowd
from votewise.core.arrays import Beliefs, Floats

_ROW_PRIOR = 10.0
"""The votes that it takes for a row of a matrix to depart from the worker's skill."""
_SKILL_PRIOR = 3.0
"""The votes that it takes for a worker's skill to depart from the crowd's."""
_FULL_SAY = 50.0
"""However prolific, a worker shapes the crowd's usual skill and habit as if with so many votes."""


def fit_hierarchy(crowd: Crowd, max_iter: int, tol: float) -> Beliefs:
    k, worker = crowd.k, crowd.cell_worker
    classes = np.tile(np.arange(k), 2)
    shares = crowd.vote_shares()
    voted = 1 + shares.sum(axis=0)
    count_classes, expected = class_counter(crowd), _Expectation(crowd)

    def model(counts: Floats, belief: Floats) -> tuple[Floats, Floats]:
        rows = _ROW_PRIOR * expected.confusion(counts[:, :k] + counts[:, k:])[:, classes]
        # The half undoes the digamma's discount, which would punish small counts twice.
        seen = digamma(crowd.by_worker(counts) + _ROW_PRIOR + k / 2)
        table = np.exp(digamma(counts + rows + 0.5) - seen[worker])
        sizes = (crowd.teaches @ belief).reshape(2, k) + 1
        # Shares that were wholly free would drift with the crowd's bias.
        fitted = count_classes(belief)
        by_class = crowd.shares(fitted / fitted.sum() + voted / voted.sum())
        return table, (by_class * sizes / sizes.sum(axis=0)).ravel()

    clear = shares * (0.02 + 0.96 * shares)
    belief = np.hstack([clear, shares - clear])
    crowd.iterate(model, belief, classes, max_iter, tol)
    return crowd.settle(belief[:, :k] + belief[:, k:])


class _Expectation:
    """The upper levels: each worker's skill and the crowd's habit, refined at every call."""

    def __init__(self, crowd: Crowd) -> None:
        self._crowd = crowd
        self._skill = np.full(crowd.votes.n_workers, 0.5)
        self._habit = np.full(crowd.k, 1 / crowd.k)

    def confusion(self, counts: Floats) -> Floats:
        """What skill and habit alone predict for each cell and true class."""
        crowd, worker = self._crowd, self._crowd.cell_worker
        right, given = crowd.right_and_all(counts)
        knew = right * self._skill[worker] / (self._skill[worker] + self._guessing())
        all_given, all_knew = crowd.by_worker(np.column_stack([given, knew])).T
        say = 1 / (1 + all_given / _FULL_SAY)
        usual = (all_knew @ say + 1) / (all_given @ say + 2)
        self._skill = (all_knew + _SKILL_PRIOR * usual) / (all_given + _SKILL_PRIOR)
        guesses = np.bincount(crowd.cell_label, (given - knew) * say[worker], crowd.k) + 1
        # Half even, or a rare class would seem never to be guessed, and one vote would prove it.
        self._habit = (guesses / guesses.sum() + 1 / crowd.k) / 2
        return crowd.confusion(self._skill[worker], self._guessing())

    def _guessing(self) -> Floats:
        return (1 - self._skill[self._crowd.cell_worker]) * self._habit[self._crowd.cell_label]

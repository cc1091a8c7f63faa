"""One accuracy for each worker, with errors spread evenly, fitted by EM.

This is Dawid-Skene with the fewest parameters. Each accuracy starts from a few votes at the
crowd's own, so a worker with one right answer is not taken for perfect.
"""

import numpy as np

from votewise.aggregators._anchors import class_counter, overlap
from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.aggregators._evidence import crowd_accuracy
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes

_PRIOR_VOTES = 4.0


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Beliefs:
    return fit_one_coin(Crowd(votes, known, prior), max_iter, tol)


def fit_one_coin(crowd: Crowd, max_iter: int, tol: float) -> Beliefs:
    count_classes = class_counter(crowd)
    usual, power = crowd_accuracy(crowd.votes, crowd.known), overlap(crowd)

    def model(counts: Floats, belief: Beliefs) -> tuple[Floats, Floats]:
        right, seen = crowd.by_worker(np.column_stack(crowd.right_and_all(counts))).T
        accuracy = ((right + _PRIOR_VOTES * usual) / (seen + _PRIOR_VOTES))[crowd.cell_worker, None]
        confusion = np.where(crowd.is_right, accuracy, (1 - accuracy) / max(crowd.k - 1, 1))
        return confusion, crowd.shares(count_classes(belief) ** power)

    return crowd.fit(model, max_iter, tol)

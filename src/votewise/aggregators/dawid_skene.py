"""A confusion matrix for each worker, fitted by EM (Dawid and Skene 1979).

Two departures keep it sane on few votes and fade on many: each row of a matrix starts with a
little of the crowd's usual confusion, and items with one or two votes anchor the class shares.
"""

from votewise.aggregators._anchors import class_counter, usual_confusion
from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.votes import Votes

_PRIOR_VOTES = 2.0


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    count_classes = class_counter(crowd)
    usual = _PRIOR_VOTES * usual_confusion(crowd)[crowd.cell_label]

    def model(counts: Floats, belief: Beliefs) -> tuple[Floats, Floats]:
        seen = crowd.by_worker(counts)[crowd.cell_worker]
        confusion = (counts + usual) / (seen + _PRIOR_VOTES)
        return confusion, crowd.shares(count_classes(belief))

    return crowd.fit(model, max_iter, tol)

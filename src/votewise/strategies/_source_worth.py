"""What the next vote from each source is worth, and which sources have yet to be tried."""

import numpy as np

from votewise.core.arrays import Beliefs, Bools, Floats, Ints
from votewise.core.prices import experts, fallibility
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._value import vote_value

_WAITING_DISCOUNT = 0.3
_TRIAL_VOTES = (5, 30)
_TRIAL_SHARE = 0.1


def worth_by_source(view: View, items: Ints, wanted: Bools) -> Floats:
    """The expected drop in cost, shape (items, sources), where it is `wanted`; else zero."""
    joint, cost = view.joint, view.problem.cost
    worth = np.zeros(wanted.shape)
    is_expert = experts(view.problem)
    for source in np.flatnonzero(wanted.any(axis=0)):
        own, confusion = items[wanted[:, source]], joint.confusion[source]
        if view.problem.is_model[source]:
            value = _single_vote(joint.consensus[own], confusion, cost)
        elif is_expert[source]:
            value = vote_value(joint.belief[own], confusion, cost, 2)
        else:
            value = vote_value(joint.consensus[own], confusion, joint.slip @ cost)
        worth[wanted[:, source], source] = value
    answered = 1 + view.votes.per_item[items]
    worth *= (answered / (answered + view.unsure[items]))[:, None]
    return worth * _WAITING_DISCOUNT ** view.pending.sum(axis=1)[items, None]


def trial_votes(view: View, items: Ints, worth: Floats, rng: np.random.Generator) -> Bools:
    """Votes to buy whatever their price: a source's first, on items that another has answered.

    They show how good both are. A trial that would take much of the budget is not held.
    """
    problem, (fewest, most) = view.problem, _TRIAL_VOTES
    source_of = view.worker_source[view.votes.worker]
    had = np.bincount(source_of, minlength=len(problem.sources)) + view.pending.sum(axis=0)
    due = np.minimum(_TRIAL_SHARE * fallibility(problem) * view.budget // problem.prices, most)
    trial = np.zeros(worth.shape, bool)
    for source in np.flatnonzero((due >= fewest) & (had < due)):
        answered = np.isin(items, view.votes.item[source_of != source])
        places = np.flatnonzero(answered & (worth[:, source] > 0) & ~trial.any(axis=1))
        chosen = best(places, worth[places, source], int(due[source] - had[source]), rng)
        trial[chosen, source] = True
    return trial


def _single_vote(belief: Beliefs, confusion: Floats, cost: Floats) -> Floats:
    """A vote that cannot be repeated. If it cannot change the decision, it still guides others.

    So it is worth at least what it takes off the cost of a decision drawn from the belief.
    """
    cost = cost - cost.diagonal()[:, None]
    drop = ((belief @ cost) * belief).sum(axis=1)
    for chance in confusion.T:
        after = belief * chance
        drop -= ((after @ cost) * after).sum(axis=1) / after.sum(axis=1)
    return np.maximum(vote_value(belief, confusion, cost, 1), drop)

"""What the next vote from each source is worth, and which sources have yet to be tried."""

from dataclasses import replace

import numpy as np

from votewise.core.arrays import Beliefs, Bools, Floats, Ints
from votewise.core.joint import Joint
from votewise.core.prices import experts, fallibility
from votewise.core.slip import Slip
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._value import vote_value
from votewise.strategies._worth import discount, worth_of_votes

_TRIAL_VOTES = (5, 30)
_TRIAL_SHARE = 0.1
_SURENESS = 0.7


def worth_by_source(view: View, items: Ints, wanted: Bools, floor: float) -> Floats:
    """The expected drop in cost, shape (items, sources), where it is `wanted` and above `floor`."""
    joint, problem = view.joint, view.problem
    # An expert is asked about the truth, and not about what the crowd would settle on.
    of_truth = replace(joint, consensus=joint.belief, slip=Slip.never(joint.belief))
    of_crowd = _less_sure(joint) if experts(problem).any() else joint
    worth = np.zeros(wanted.shape)
    for source in np.flatnonzero(wanted.any(axis=0)):
        own = items[wanted[:, source]]
        if problem.is_model[source]:
            value = _single_vote(joint.consensus[own], joint.confusion[source], problem.cost)
            value *= discount(view, own)
        else:
            known = of_truth if experts(problem)[source] else of_crowd
            value = worth_of_votes(view, known, own, int(source), floor)
        worth[wanted[:, source], source] = value
    return np.where(worth > floor, worth, 0)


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


def _less_sure(joint: Joint) -> Joint:
    """Near-certainty is the least reliable part of a belief, and cheap votes can test it.

    Taken at face value, it sends the money to experts while some items have had no person's vote.
    """
    softer = joint.consensus**_SURENESS
    return replace(joint, consensus=softer / softer.sum(axis=1, keepdims=True))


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

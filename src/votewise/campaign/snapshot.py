"""The state as the arrays that strategies and deciders read."""

from copy import deepcopy
from dataclasses import replace
from itertools import chain

import numpy as np

from votewise.campaign.carrying import track_record
from votewise.campaign.state import State
from votewise.core.arrays import NO_LABEL, Ints
from votewise.core.view import Learners, View
from votewise.core.votes import Votes

_UNLIMITED = 2**30


def answer_arrays(state: State) -> tuple[Ints, Ints, Ints]:
    """The item, worker and label of every answer, "can't tell" and excluded workers' included."""
    by_worker = state.answers.values()
    item = np.repeat(np.fromiter(state.answers, np.int32), list(map(len, by_worker)))
    worker = np.fromiter(chain.from_iterable(by_worker), np.int32)
    label = np.fromiter(chain.from_iterable(map(dict.values, by_worker)), np.int32)
    return item, worker, label


def view_of_evidence(state: State, learners: Learners) -> View:
    """A view with nothing learned yet and nothing on offer; `with_supply` completes it."""
    problem = state.spec.problem(len(state.items))
    item, worker, label = answer_arrays(state)
    counted = ~np.isin(worker, list(state.excluded))
    answers = Votes(item, worker, label, problem.n_items, len(state.workers), problem.n_classes)
    known = np.full(problem.n_items, NO_LABEL, np.int32)
    known[list(state.known)] = list(state.known.values())
    nothing = np.zeros(0, int)
    return View(
        problem,
        learners,
        state.spec.seed,
        votes=answers.where(counted & (label != NO_LABEL)),
        known=known,
        unsure=answers.where(counted & (label == NO_LABEL)).per_item,
        worker_source=np.array(state.worker_source, np.int32),
        room=nothing,
        pending=nothing,
        budget=0,
        available=0,
        record=track_record(state) if state.past else None,
    )


def with_supply(view: View, state: State) -> View:
    """The same evidence and models, with what can be asked for as the state now has it."""
    pending = np.zeros((view.problem.n_items, len(view.problem.sources)), np.int32)
    for order in state.orders.values():
        pending[order.item, order.source] += 1
    view = replace(
        view,
        pending=pending,
        budget=float(state.budget.total),
        available=float(state.budget.available),
        memory=deepcopy(state.memory),
    )
    room = np.maximum((view.problem.max_votes or _UNLIMITED) - view.asked, 0)
    room[[*state.retired, *state.known]] = 0
    return replace(view, room=room)

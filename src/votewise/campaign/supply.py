"""Narrowing what a strategy may ask for, without refitting its models."""

from dataclasses import replace

import numpy as np

from votewise.campaign.snapshot import answer_arrays, view_of_evidence, with_supply
from votewise.campaign.state import State
from votewise.core.arrays import Ints
from votewise.core.errors import InputError
from votewise.core.view import View


def for_team(view: View, state: State, team: list[str] | None) -> View:
    """Only the votes that these workers can still give."""
    if team is None:
        return view
    members = [number for name in team if (number := state.workers.find(name)) is not None]
    for number in state.excluded.intersection(members):
        raise InputError(f"Worker {state.workers.ids[number]!r} is excluded. Include them first.")
    item, worker, _ = answer_arrays(state)
    left = len(team) - np.bincount(item[np.isin(worker, members)], minlength=len(view.room))
    # Any of them may have an open request on their sheet.
    return replace(view, room=np.where(view.pending.any(axis=1), 0, np.minimum(view.room, left)))


def caught_up(view: View, state: State) -> View:
    """The same models, with what can be asked for after others have written to the ledger.

    An answer that the models have not seen counts as an open request.
    """
    fresh = with_supply(view_of_evidence(state, view.learners), state)
    unseen = np.maximum(fresh.votes.per_item + fresh.unsure - view.votes.per_item - view.unsure, 0)
    fresh.pending[:, 0] += unseen.astype(fresh.pending.dtype)
    return replace(with_supply(view, state), room=fresh.room, pending=fresh.pending)


def still_fits(rows: Ints, before: View, now: View, state: State) -> bool:
    """Whether requests that were planned on `before` are untouched by what has happened since."""
    items = rows[:, 0]
    price = sum(state.prices[source] for source in rows[:, 1])
    return (
        len(rows) > 0
        and price <= state.budget.available
        and np.array_equal(before.asked[items], now.asked[items])
        and np.array_equal(before.room[items], now.room[items])
    )

"""Finds each voter the best item of a shortlist that is still wanted."""

from collections import Counter, deque

from votewise.campaign.state import State
from votewise.web.shortlist import Shortlist


class Supply:
    """The ledger, not this object, says what is taken, so a released item is on offer again."""

    def __init__(self, shortlist: Shortlist) -> None:
        self.shortlist = shortlist
        self.rewind()

    def rewind(self) -> None:
        """Look again at the rows that were passed as taken. Call it after a release."""
        self._rows = deque(range(len(self.shortlist.items)))

    def find(self, state: State, worker: int | None, taken: Counter[int]) -> int | None:
        """An item that `worker` has not answered. `taken` counts claims that are not yet stored."""
        passed, found = [], None
        while self._rows and found is None:
            row = self._rows.popleft()
            item = self.shortlist.items[row]
            asked = times_asked(state, item) + taken[item]
            if asked < self.shortlist.limits[row] and has_room(state, item, asked):
                passed.append(row)
                found = item if self._suits(state, worker, row) else None
        self._rows.extendleft(reversed(passed))
        return found

    def had_any_for(self, state: State, worker: int | None) -> bool:
        """Whether the worker could have had an item, if others had not been quicker."""
        return any(self._suits(state, worker, row) for row in range(len(self.shortlist.items)))

    def _suits(self, state: State, worker: int | None, row: int) -> bool:
        shortlist = self.shortlist
        return (
            worker not in state.answers.get(shortlist.items[row], ())
            and shortlist.named.get(row, worker) == worker
            and (row < shortlist.picks or worker not in shortlist.sated)
        )


def times_asked(state: State, item: int) -> int:
    """One item's `View.asked`, as it is now."""
    answers = state.answers.get(item)
    counted = len(answers.keys() - state.excluded) if answers else 0
    return counted + len(state.orders_on.get(item, ()))


def has_room(state: State, item: int, asked: int) -> bool:
    if item in state.retired or item in state.known:
        return item in state.controls and item not in state.retired
    return state.spec.max_votes is None or asked < state.spec.max_votes

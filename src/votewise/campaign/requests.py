"""What `ask` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from votewise.campaign.orders import ANYONE
from votewise.campaign.state import State


@dataclass(frozen=True, slots=True)
class Request:
    """One vote to be bought on `item` from `source`, from anyone who is not in `avoid`.

    `worker` is set when the strategy wants one worker in particular.
    """

    id: int
    item: Any
    avoid: frozenset[Any]
    source: str
    worker: Any = None


class Stop(NamedTuple):
    """Why there are no more requests to make, as a word for programs and a sentence for people."""

    cause: Literal["budget", "target", "exhausted", "strategy"]
    reason: str


class Batch(list[Request]):
    """A list of requests. If it is shorter than was wanted, `stop` and `reason` say why."""

    def __init__(self, requests: Iterable[Request] = (), stop: Stop | None = None) -> None:
        super().__init__(requests)
        self.stop = stop.cause if stop else None
        self.reason = stop.reason if stop else None


def describe(state: State, numbers: Iterable[int]) -> list[Request]:
    """Open requests with the user's own ids."""
    names = state.workers.ids
    shunned = frozenset(names[worker] for worker in (*state.doubtful, *state.excluded))
    requests = []
    for number in numbers:
        order = state.orders[number]
        voters = [names[worker] for worker in state.answers.get(order.item, ())]
        requests.append(
            Request(
                number,
                state.items.ids[order.item],
                shunned.union(voters) if voters else shunned,
                state.spec.sources[order.source].name,
                None if order.worker == ANYONE else names[order.worker],
            )
        )
    return requests

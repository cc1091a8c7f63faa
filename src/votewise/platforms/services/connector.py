"""What the run loop needs of a connector, and what connectors keep in the ledger."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from votewise.campaign.engine import Engine
from votewise.campaign.requests import Request

Report: TypeAlias = Callable[[str], object]
"""Takes a line of progress."""

LABEL_STUDIO = "label-studio"
"""Its name in the ledger."""

MOST_SECONDS = 1e9
"""A longer wait overflows the system's clock."""

_ROUNDS = 20
_SMALLEST_ROUND = 10


@dataclass(frozen=True)
class Step:
    """`busy`: there is more to do at once. `waiting`: people have yet to answer.

    With neither, the connector has finished, for the `reason` given.
    """

    busy: bool = False
    waiting: bool = False
    reason: str | None = None


class Connector(Protocol):
    def step(self) -> Step:
        """Bring in the votes that can be had now, and ask for the next ones."""

    def close(self) -> None: ...


def open_requests(campaign: Engine, source: str) -> list[Request]:
    return [request for request in campaign.pending() if request.source == source]


def round_size(campaign: Engine, source: str) -> int:
    """Small enough that most of the votes are chosen with what earlier ones have taught."""
    state = campaign.journal.current()
    affordable = state.budget.total // state.prices[state.spec.source_number(source)]
    return max(_SMALLEST_ROUND, min(len(state.items), int(affordable)) // _ROUNDS)


def connections(campaign: Engine, service: str) -> list[dict[str, Any]]:
    """What was recorded of each earlier connection to such a service, oldest first."""
    with campaign.journal.lock:
        entries = campaign.journal.current().records["connected"]
        return [entry.data for entry in entries if entry.data["service"] == service]


def record_connection(campaign: Engine, service: str, source: str, **facts: Any) -> None:
    data = {"service": service, "source": source, **facts}
    with campaign.journal.writing():
        if connections(campaign, service)[-1:] != [data]:
            campaign.journal.write("connected", **data)

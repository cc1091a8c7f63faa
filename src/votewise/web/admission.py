"""Who may use a worker's id: the browser that brought it first."""

import re

from votewise.campaign.state import State
from votewise.web.roll import Roll
from votewise.web.visits import Visit

# Nobody can guess such an id, so to know it is proof enough. Prolific's have 24 digits.
_RANDOM_ID = re.compile(r"[0-9a-f]{24,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class TurnedAwayError(Exception):
    def __str__(self) -> str:
        return "This name is in use in another browser. Ask the organiser to unlock it."


def is_known(roll: Roll, visit: Visit) -> bool:
    voter = roll.voters.get(visit.worker)
    return voter is not None and voter.browser == visit.browser


def may_join(roll: Roll, visit: Visit) -> bool:
    voter = roll.voters.get(visit.worker)
    free = voter is None or voter.browser is None or bool(_RANDOM_ID.fullmatch(visit.worker))
    return free and visit.action == "next" and not _is_model(roll.state, visit.worker)


def _is_model(state: State, name: str) -> bool:
    worker = state.workers.find(name)
    return worker is not None and state.spec.sources[state.worker_source[worker]].kind == "model"

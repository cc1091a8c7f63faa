"""What a voter's browser sends, and all that it is ever told."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from votewise.web.cards import Card


@dataclass(frozen=True)
class Visit:
    """`browser` is the hash of the browser's secret. `answer` is a place in the page's buttons."""

    action: Literal["next", "vote", "undo", "leave"]
    worker: str
    browser: str
    ticket: int | None = None
    answer: int = 0


class Screen(BaseModel):
    """Nothing here depends on which item it is, besides the item's own contents."""

    state: Literal["vote", "wait", "done"]
    votes: int
    quota: int
    ticket: int | None = None
    card: Card | None = None
    undo: int | None = None
    """The ticket of the vote that can be undone."""
    dropped: bool = False
    """The vote came after its item was given up, and could not be stored."""
    code: str = ""
    redirect: str = ""

"""Who has joined through the voting link and what each was shown, as the ledger tells it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from votewise.campaign.state import State


class Claim(NamedTuple):
    """An item that was shown, and the request that set its price aside.

    The browser knows the claim by `ticket`, which stays when a lapsed request is renewed.
    """

    item: int
    request: int
    ticket: int


@dataclass
class Voter:
    """`browser` is the hash of the secret that their browser made, or None while any may claim it.

    A voter holds one item at a time, so only the latest `claim` can still be voted on.
    """

    name: str
    browser: str | None = None
    first_request: int = 0
    """Earlier votes came from another browser, and cannot be undone from this one."""
    claim: Claim | None = None
    previous: Claim | None = None
    """The last one before `claim` that got a vote."""
    voted: set[int] = field(default_factory=set)
    """The items of all the claims before `claim` that got a vote."""


class Roll:
    def __init__(self, state: State) -> None:
        self.state = state
        self.voters: dict[str, Voter] = {}
        self.allowed: set[str] = set()
        self._joins = self._claims = 0

    def catch_up(self) -> None:
        joins, claims = self.state.records["joined"], self.state.records["claimed"]
        for entry in joins[self._joins :]:
            for name, browser in entry.data["browsers"].items():
                voter = self.voters.setdefault(name, Voter(name))
                voter.browser, voter.first_request = browser, entry.data["first"]
        for entry in claims[self._claims :]:
            shown = zip(entry.data["holders"], entry.data["items"], strict=True)
            for request, (name, item) in enumerate(shown, start=entry.data["first"]):
                self._show(self.voters[name], Claim(item, request, request), entry.data["again"])
        self.allowed = {entry.data["worker"] for entry in self.state.records["allowed"]}
        self._joins, self._claims = len(joins), len(claims)

    def has_answered(self, voter: Voter, item: int) -> bool:
        """By any route: a vote that came in a spreadsheet counts too."""
        return self.state.workers.find(voter.name) in self.state.answers.get(item, ())

    def held(self, voter: Voter) -> Claim | None:
        """The voter's claim while its request is open."""
        return voter.claim if voter.claim and voter.claim.request in self.state.orders else None

    def last_vote(self, voter: Voter) -> Claim | None:
        for claim in (voter.claim, voter.previous):
            if claim and self.has_answered(voter, claim.item):
                return claim
        return None

    def votes(self, voter: Voter) -> int:
        last = self.last_vote(voter)
        return len(voter.voted) + (last is not None and last.item not in voter.voted)

    def _show(self, voter: Voter, claim: Claim, again: bool) -> None:
        if voter.claim and self.has_answered(voter, voter.claim.item):
            voter.voted.add(voter.claim.item)
            voter.previous = voter.claim
        voter.voted.discard(claim.item)
        if again:
            voter.previous = None
        elif voter.claim and voter.claim.item == claim.item:
            claim = claim._replace(ticket=voter.claim.ticket)
        voter.claim = claim

"""The voting path: it stores votes and hands out items, and never fits a model."""

import time
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from votewise.api.campaign import Campaign
from votewise.campaign.state import State
from votewise.web.admission import TurnedAwayError, is_known, may_join
from votewise.web.cards import Cards
from votewise.web.roll import Claim, Roll, Voter
from votewise.web.shortlist import Shortlist
from votewise.web.supply import Supply, has_room, times_asked
from votewise.web.terms import Terms
from votewise.web.visits import Screen, Visit

NOTE = "voting page"
_PRESENT_SECONDS = 120


class Desk:
    """For one thread. It serves visits in rounds, which share one commit and its wait for the disk.

    A request is opened only when its item is shown, and is held for that voter alone.
    """

    def __init__(self, campaign: Campaign, terms: Terms, cards: Cards, first: Shortlist) -> None:
        self.campaign, self.terms, self.cards = campaign, terms, cards
        self.supply = Supply(first)
        self.roll = Roll(campaign.journal.current())
        self.source = terms.source_number(self.state.spec)
        self._seen: dict[str, float] = {}
        self._ran_dry: dict[str, int] = {}
        self.refresh()

    @property
    def state(self) -> State:
        return self.roll.state

    def refresh(self) -> State:
        """Catch up with the ledger."""
        return self._follow(self.campaign.journal.current())

    def _follow(self, state: State) -> State:
        if state is not self.roll.state:
            self.roll = Roll(state)
            self.supply.rewind()
        self.roll.catch_up()
        return state

    def serve(self, visits: list[Visit]) -> list[Screen | TurnedAwayError]:
        """The replies to visits of different workers. All that they say is on disk by then."""
        with self.campaign.journal.writing() as state:
            self._follow(state)
            guests = self._admit(visits)
            dropped = self._store_votes([guest for guest in guests if guest[0].action == "vote"])
            for visit, voter in guests:
                if visit.action == "undo":
                    self._undo(voter, visit.ticket)
            self._release(voter for visit, voter in guests if self._gives_up_item(visit, voter))
            waiting = self._hand_out([voter for visit, voter in guests if visit.action != "leave"])
        self.roll.catch_up()
        screens = {
            voter.name: self._screen(voter, voter.name in waiting, voter.name in dropped)
            for _, voter in guests
        }
        for name, screen in screens.items():
            self._seen[name] = 0 if screen.state == "done" else time.time()
        return [screens.get(visit.worker) or TurnedAwayError() for visit in visits]

    def present(self) -> list[str]:
        """The voters who are at work."""
        since = time.time() - _PRESENT_SECONDS
        self._seen = {name: at for name, at in self._seen.items() if at > since}
        return list(self._seen)

    def unlock(self, name: str) -> None:
        """Let the next browser that comes take this id."""
        with self.campaign.journal.writing() as state:
            self._follow(state)
            self._join({name: None} if name in self.roll.voters else {})

    def allow(self, name: str) -> None:
        """Let a worker go on voting even if they are flagged."""
        with self.campaign.journal.writing() as state:
            state.workers.number(name)
            self.campaign.journal.write("allowed", worker=name)

    def close(self) -> None:
        """Refund the items that voters hold. A vote on one still counts after a restart."""
        with self.campaign.journal.writing() as state:
            self._follow(state)
            self._release(self.roll.voters.values())

    def _admit(self, visits: list[Visit]) -> list[tuple[Visit, Voter]]:
        """The visits that may use their ids, after binding each new id to its browser."""
        new = [v for v in visits if not is_known(self.roll, v) and may_join(self.roll, v)]
        self._release(self.roll.voters[v.worker] for v in new if v.worker in self.roll.voters)
        self._join({visit.worker: visit.browser for visit in new})
        return [(v, self.roll.voters[v.worker]) for v in visits if is_known(self.roll, v)]

    def _join(self, browsers: dict[str, str | None]) -> None:
        if browsers:
            self.campaign.journal.write("joined", browsers=browsers, first=self.state.requests_made)
            self.refresh()

    def _store_votes(self, guests: list[tuple[Visit, Voter]]) -> set[str]:
        """Returns the voters whose vote was neither stored now nor by an earlier try."""
        spec = self.state.spec
        answers, votes, dropped = spec.choices, [], set()
        for visit, voter in guests:
            claim, last = voter.claim, self.roll.last_vote(voter)
            if last and last.ticket == visit.ticket:
                continue
            if claim and claim.ticket == visit.ticket and self._can_pay_for(voter, claim):
                votes.append((self.state.items.ids[claim.item], voter.name, answers[visit.answer]))
            else:
                dropped.add(voter.name)
        if votes:
            self.campaign.tell(votes, source=spec.sources[self.source].name, note=NOTE)
        return dropped

    def _can_pay_for(self, voter: Voter, claim: Claim) -> bool:
        state = self.state
        if state.workers.find(voter.name) in state.excluded:
            return False
        if claim.request in state.orders:
            return True
        if not (self._affordable() and has_room(state, claim.item, times_asked(state, claim.item))):
            return False
        self._claim({voter.name: claim.item})
        self.refresh()
        return True

    def _undo(self, voter: Voter, ticket: int | None) -> None:
        last = self._undoable(voter)
        if last is None or last.ticket != ticket:
            return
        self.campaign.retract(self.state.items.ids[last.item], voter.name)
        # Retracting reopens the old request, whose time may be nearly up.
        reopened = self.state.orders_on.get(last.item, ())
        self.campaign.release([r for r in reopened if self.state.orders[r].holder == voter.name])
        self._release([voter])
        if self._affordable():
            self._claim({voter.name: last.item}, again=True)
            self.refresh()

    def _undoable(self, voter: Voter) -> Claim | None:
        last, budget = self.roll.last_vote(voter), self.state.budget
        overdrawn = budget.spent + budget.promised > budget.total
        own = last is not None and last.request >= voter.first_request
        return last if own and not overdrawn and not self._is_barred(voter) else None

    def _gives_up_item(self, visit: Visit, voter: Voter) -> bool:
        answered = voter.claim is not None and self.roll.has_answered(voter, voter.claim.item)
        return answered or visit.action == "leave" or self._is_over(voter)

    def _release(self, voters: Iterable[Voter]) -> None:
        if requests := [claim.request for claim in map(self.roll.held, voters) if claim]:
            self.campaign.release(requests)
            self.supply.rewind()

    def _hand_out(self, voters: list[Voter]) -> set[str]:
        """Give each voter without an item a new one. Returns those who must wait for a plan."""
        claims: dict[str, int] = {}
        taken, waiting, affordable = Counter[int](), set(), self._affordable()
        for voter in voters:
            if self.roll.held(voter) or self._is_over(voter) or len(claims) == affordable:
                continue
            worker = self.state.workers.find(voter.name)
            if (item := self.supply.find(self.state, worker, taken)) is not None:
                claims[voter.name] = item
                taken[item] += 1
                self._ran_dry.pop(voter.name, None)
                continue
            # Only a plan that was made since they ran dry can say that nothing is left for them.
            since = self._ran_dry.setdefault(voter.name, self.state.length)
            if self.supply.shortlist.length < since or self.supply.had_any_for(self.state, worker):
                waiting.add(voter.name)
            else:
                del self._ran_dry[voter.name]
        self._claim(claims)
        return waiting

    def _claim(self, items: dict[str, int], again: bool = False) -> None:
        if items:
            self.campaign.journal.write(
                "claimed",
                first=self.state.requests_made,
                items=list(items.values()),
                holders=list(items),
                source=self.source,
                expires=time.time() + self.terms.hold,
                again=again,
            )

    def _affordable(self) -> Decimal:
        return self.state.budget.available // self.state.prices[self.source]

    def _is_barred(self, voter: Voter) -> bool:
        worker = self.state.workers.find(voter.name)
        flagged = worker in self.supply.shortlist.flagged and voter.name not in self.roll.allowed
        return flagged or worker in self.state.excluded

    def _is_over(self, voter: Voter) -> bool:
        return self._is_barred(voter) or 0 < self.terms.quota <= self.roll.votes(voter)

    def _screen(self, voter: Voter, waiting: bool, dropped: bool) -> Screen:
        claim, last, votes = self.roll.held(voter), self._undoable(voter), self.roll.votes(voter)
        screen = Screen(
            state="vote" if claim else "wait" if waiting else "done",
            votes=votes,
            quota=self.terms.quota,
            undo=last.ticket if last else None,
            dropped=dropped,
        )
        if claim:
            screen.ticket, screen.card = claim.ticket, self.cards.card(claim.item)
        elif votes and not waiting:
            screen.code = self.terms.completion_code
            screen.redirect = self.terms.redirect_for(voter.name)
        return screen

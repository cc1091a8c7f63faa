"""Any sequence of operations, through two handles, against a plain model of the books."""

from collections import Counter
from contextlib import ExitStack, suppress
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support.databases import DATABASES, postgres_url, vacant

from votewise import Campaign, InputError, RefusedVotesError, Source

ANSWERS = st.sampled_from(["a", "b", "can't tell"])
WORKERS = st.sampled_from(["ann", "bob", "007"])
ANY = st.integers(0, 99)
VOTES = st.lists(st.tuples(ANY, WORKERS, ANSWERS), min_size=1, max_size=5)


def pick(options, at):
    return sorted(options)[at % len(options)]


class Books(RuleBasedStateMachine):
    def __init__(self, database, folder):
        super().__init__()
        self.stack = ExitStack()
        self.store = self.stack.enter_context(vacant(database, folder))
        self.items, self.budget, self.price = ["i0", "i1", "i2"], Decimal(1), Decimal("0.1")
        options = {"features": np.eye(3), "strategy": "random", "sources": [Source("crowd", 0.1)]}
        first = Campaign(self.items, ["a", "b"], 1, store=self.store, max_votes=3, **options)
        self.handles = [first, Campaign.open(self.store)]
        self.votes = {}
        """(item, worker) -> [answer, price paid, import, the request that it answered]"""
        self.open, self.imports, self.retired, self.excluded = {}, set(), set(), set()

    def teardown(self):
        for handle in self.handles:
            handle.close()
        self.stack.close()

    @property
    def campaign(self):
        self.handles.reverse()
        return self.handles[0]

    @property
    def spent(self):
        return sum(paid for _, paid, _, _ in self.votes.values())

    @property
    def available(self):
        return max(self.budget - self.spent - self.price * len(self.open), 0)

    @rule(n=st.integers(1, 5))
    def ask(self, n):
        affordable, batch = self.available // self.price, self.campaign.ask(n)
        assert len(batch) <= min(n, affordable)
        assert len(batch) == n or batch.reason
        for request in batch:
            assert request.id not in self.open and request.item not in self.retired
            voters = {worker for item, worker in self.votes if item == request.item}
            assert request.avoid == voters | self.excluded
            self.open[request.id] = request.item
            assert len(voters - self.excluded) + Counter(self.open.values())[request.item] <= 3

    @rule(rows=VOTES, free=st.booleans())
    def tell(self, rows, free):
        rows = [(pick(self.items, at), worker, answer) for at, worker, answer in rows]
        before, receipt = len(self.votes), self.campaign.tell(rows, price=0 if free else None)
        for item, worker, answer in rows:
            if (item, worker) not in self.votes:
                request = min((r for r, asked in self.open.items() if asked == item), default=None)
                self.open.pop(request, None)
                self.votes[item, worker] = [
                    answer,
                    self.price * (not free),
                    receipt.number,
                    request,
                ]
                self.imports.add(receipt.number)
        assert receipt.accepted == len(self.votes) - before == len(rows) - receipt.repeated

    @rule(worker=WORKERS, nested=st.booleans())
    def fail_to_tell(self, worker, nested):
        campaign = self.campaign
        with pytest.raises(RefusedVotesError), campaign.journal.writing():
            if nested:
                campaign.add_budget(5)
                campaign.tell([("i0", "ghost", "a")])
            campaign.tell([("i1", worker, "a"), ("i2", worker, "neither")])

    @precondition(lambda self: self.open)
    @rule(at=ANY)
    def release(self, at):
        del self.open[(request := pick(self.open, at))]
        assert (self.campaign.release(request), self.campaign.release(request)) == (1, 0)

    @precondition(lambda self: self.imports)
    @rule(at=ANY)
    def undo(self, at):
        self.imports.remove(number := pick(self.imports, at))
        self.campaign.undo(number)
        self.take_back([key for key, vote in self.votes.items() if vote[2] == number])
        with pytest.raises(InputError):
            self.campaign.undo(number)

    @precondition(lambda self: self.votes)
    @rule(at=ANY)
    def retract(self, at):
        self.campaign.retract(*(key := pick(self.votes, at)))
        self.take_back([key])

    def take_back(self, keys):
        for item, request in [(key[0], self.votes.pop(key)[3]) for key in keys]:
            if request is not None and item not in self.retired and self.available >= self.price:
                self.open[request] = item

    @precondition(lambda self: self.votes)
    @rule(at=ANY, answer=ANSWERS)
    def correct(self, at, answer):
        self.campaign.correct(*(key := pick(self.votes, at)), answer)
        self.votes[key][0] = answer

    @rule(worker=WORKERS)
    def exclude_or_include(self, worker):
        with suppress(InputError):
            campaign = self.campaign
            (campaign.include if worker in self.excluded else campaign.exclude)(worker)
            self.excluded ^= {worker}

    @rule(at=ANY)
    def retire(self, at):
        self.campaign.retire(item := pick(self.items, at))
        self.retired.add(item)
        self.open = {request: asked for request, asked in self.open.items() if asked != item}

    @rule(price=st.sampled_from(["0.05", "0.3"]))
    def reprice(self, price):
        self.campaign.set_source(Source("crowd", float(price)))
        self.price = Decimal(price)
        while self.open and self.spent + self.price * len(self.open) > self.budget:
            del self.open[max(self.open)]

    @rule()
    def grow(self):
        self.items.append(f"i{len(self.items)}")
        self.campaign.add_items(self.items[-1:], np.ones((1, 3)))
        self.campaign.add_budget(0.3)
        self.budget += Decimal("0.3")

    @rule()
    def reopen(self):
        self.handles.pop().close()
        self.handles.append(Campaign.open(self.store))

    @invariant()
    def the_books_agree(self):
        for campaign in self.handles:
            rows = campaign.votes()[["item", "worker", "label", "excluded"]].to_numpy().tolist()
            wanted = [[*key, vote[0], key[1] in self.excluded] for key, vote in self.votes.items()]
            assert sorted(rows) == sorted(wanted)
            assert {request.id: request.item for request in campaign.pending()} == self.open
            budget = campaign.journal.current().budget
            assert (budget.total, budget.spent) == (self.budget, self.spent)
            assert budget.available == self.available


@pytest.mark.parametrize("database", DATABASES)
def test_the_ledger_agrees_with_a_plain_model(database, tmp_path):
    if database == "postgres":
        postgres_url()
    limits = settings(max_examples=8, stateful_step_count=30)
    run_state_machine_as_test(lambda: Books(database, tmp_path), settings=limits)

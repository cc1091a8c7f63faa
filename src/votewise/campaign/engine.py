"""The hybrid loop: Algorithm 1 of Sayin et al. 2021, turned inside out into ask and tell."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from numbers import Integral
from typing import Any

import pandas as pd

from votewise.campaign import parts, pool, results
from votewise.campaign.amendments import Amendments
from votewise.campaign.audit.auditing import Auditing
from votewise.campaign.checks import amount, one_or_many, whole_number
from votewise.campaign.features import CACHE, KeptFeatures
from votewise.campaign.intake import row_number, screen
from votewise.campaign.journal import Journal
from votewise.campaign.ledger import Ledger, MemoryLedger, copy_ledger
from votewise.campaign.planning import Plan, plan
from votewise.campaign.receipt import Receipt, RefusedVotesError
from votewise.campaign.requests import Batch, Request, describe
from votewise.campaign.snapshot import view_of_evidence, with_supply
from votewise.campaign.spec import OWN_FEATURES, Spec
from votewise.campaign.state import State
from votewise.campaign.status import Status, status_of
from votewise.campaign.supply import caught_up, for_team, still_fits
from votewise.core.errors import InputError, StorageError
from votewise.core.frames import as_vote_frame
from votewise.core.spelling import id_key
from votewise.core.view import View
from votewise.models.feature_set import FeatureSet


class Engine(Amendments, Auditing):
    """A campaign over frames and any ledger. `votewise.Campaign` adds paths and databases."""

    _features: tuple[tuple[int, str], FeatureSet] | None
    _evidence: tuple[int, View] | None
    _unanswered: dict[int, list[int]]
    """By item, the requests that were made through this object since it last told a vote on it."""

    def __init__(self, items: Any, *, features: Any = None, **settings: Any) -> None:
        matrix = None if isinstance(features, str | None) else features
        spec = Spec.of(features=features if matrix is None else OWN_FEATURES, **settings)
        part = pool.Part.of(items, matrix, spec.answers)
        self._attach(MemoryLedger(), spec)
        with self.journal.writing() as state:
            self.journal.write("created", spec=spec.to_json())
            self._write_part(part, state)
        if isinstance(matrix, FeatureSet):
            self._features = (1, OWN_FEATURES), matrix

    def _attach(self, ledger: Ledger, spec: Spec) -> None:
        parts.check(spec)
        self.journal = Journal(ledger, spec)
        self._features = self._evidence = None
        self._unanswered = {}
        self._modelled = self.journal.current()

    def ask(
        self,
        n: int,
        sources: Iterable[str] | str | None = None,
        workers: Iterable[Any] | None = None,
        *,
        sharing: bool = False,
    ) -> Batch:
        """Up to `n` requests. Their price is set aside until they are answered or released.

        They go only to these `sources`, and are only those that these `workers` can answer. With
        `sharing`, `auto` leaves the money that the campaign's other people would spend better.
        """
        wanted = whole_number("The number of requests", n, 0)
        team = None if workers is None else list({*map(id_key, one_or_many(workers))})
        with self.journal.lock:
            # Models are fitted before the ledger is locked, so that nobody's `tell` waits for them.
            state = self.journal.without_expired()
            names = None if sources is None else one_or_many(sources)
            allowed = None if names is None else list(map(state.spec.source_number, names))
            view = for_team(self._view_of(state), state, team)
            seen, spec, memory = state.length, state.spec, state.memory
            planned = plan(view, state, wanted, allowed, sharing)
            with self.journal.writing() as state:
                if state.length != seen:
                    alike = state.spec is spec and len(state.items) == view.problem.n_items
                    now = caught_up(view, state) if alike else self._view_of(state)
                    now = for_team(now, state, team)
                    alike = alike and state.memory == memory
                    if not (alike and still_fits(planned.rows, view, now, state)):
                        planned = plan(now, state, wanted, allowed, sharing)
                numbers = range(state.requests_made, state.requests_made + len(planned.rows))
                self._write_plan(planned, state.spec.expiry)
            self._unanswered = {i: r for i, r in self._unanswered.items() if i in state.orders_on}
            for item, number in zip(planned.rows[:, 0].tolist(), numbers, strict=True):
                self._unanswered.setdefault(item, []).append(number)
            return Batch(describe(state, filter(state.orders.__contains__, numbers)), planned.stop)

    def tell(
        self,
        votes: Any,
        *,
        source: str | Mapping[Any, str] | None = None,
        price: float | None = None,
        note: str = "",
        dry_run: bool = False,
        skip_refused: bool = False,
        locate: Callable[[int], str] = row_number,
    ) -> Receipt:
        """Store votes, whether requested or not: a table, or (item, worker, label) tuples.

        If any row is refused, nothing is stored and `RefusedVotesError` is raised, unless
        `skip_refused` is set. `price` replaces the source's price for each of these votes; 0 suits
        votes that were paid for elsewhere. `locate` names a row by its position, for refusals.
        `source` names that of all the votes, or maps workers who are new to theirs.
        """
        frame = as_vote_frame(votes)
        price = None if price is None else amount("price", price)
        with self.journal.writing() as state:
            number = (
                None if isinstance(source, Mapping | None) else state.spec.source_number(source)
            )
            named = source if isinstance(source, Mapping) else {}
            listed = {id_key(worker): state.spec.source_number(named[worker]) for worker in named}
            receipt, columns = screen(frame, state, number, locate, listed)
            if receipt.refused and not (skip_refused or dry_run):
                raise RefusedVotesError(receipt)
            if receipt.accepted and not dry_run:
                receipt.number = state.length
                self.journal.write("voted", **columns, price=price, note=note)
                for item in columns["items"]:
                    self._unanswered.pop(item, None)
        return receipt

    def release(self, requests: Iterable[Request | int] | Request | int) -> int:
        """Refund requests that will not be answered, and return how many were refunded."""
        listed = [requests] if isinstance(requests, Request) else one_or_many(requests)
        numbers = {one.id if isinstance(one, Request) else one for one in listed}
        for wrong in (one for one in numbers if not isinstance(one, Integral)):
            raise InputError(f"release takes the requests that ask gave, not {wrong!r}.")
        with self.journal.writing() as state:
            swaps = state.stand_ins(numbers, self._unanswered)
            if swaps:
                self.journal.write("swapped", released=[*swaps], stand_ins=[*swaps.values()])
            if closed := sorted(map(int, (numbers & state.orders.keys()).union(swaps.values()))):
                self.journal.write("released", requests=closed)
        return len(closed)

    def retire(self, items: Any) -> None:
        """Refund these items' requests and never ask about them again. They are still decided."""
        with self.journal.writing() as state:
            if numbers := state.items.numbers(items):
                self.journal.write("retired", items=numbers)

    def decide(self, decider: str | None = None) -> pd.DataFrame:
        """Every item's decision: item, label, confidence, source, votes and p_<class>."""
        return self._read(results.decision_table, decider)

    def predict(self, items: Any, features: Any = None) -> pd.DataFrame:
        """Decide new items by what was learned, as `decide` would. The campaign stays as it is."""
        with self.journal.lock:
            part = pool.Part.of(items, features, ledger=self.journal.ledger)
            trial, copy = Engine.__new__(Engine), MemoryLedger()
            copy_ledger(self.journal.ledger, copy, without=CACHE)
            trial._attach(copy, self.journal.first_spec)
        # Features are fitted to the whole pool, so the items join a copy of it, under spare ids.
        spare_ids = [f"\0{row}" for row in range(len(part.ids))]
        with trial.journal.writing() as state:
            trial._write_part(replace(part, ids=spare_ids), state)
        decisions = trial.decide().tail(len(part.ids)).reset_index(drop=True)
        return decisions.assign(item=part.ids)

    def workers(self) -> pd.DataFrame:
        """Every worker's votes, accuracy with its 95% interval, and whether they are flagged."""
        return self._read(results.worker_table)

    def status(self) -> Status:
        """The spend, the expected error, the forecast, and why asking has stopped, if it has."""
        return self._read(status_of)

    def votes(self) -> pd.DataFrame:
        """Every stored vote: item, worker, label, source, and whether the worker is excluded."""
        with self.journal.lock:
            return results.vote_table(self.journal.current())

    def imports(self) -> pd.DataFrame:
        """Every import that stands: the number that `undo` takes, time, votes, cost and note."""
        with self.journal.lock:
            return results.import_table(self.journal.current())

    def items(self) -> pd.DataFrame:
        """The items with their contents."""
        with self.journal.lock:
            state = self.journal.current()
            contents = pool.load_contents(self.journal.ledger, state.parts)
            contents.insert(0, "item", state.items.ids)
            return contents

    def pending(self) -> Batch:
        """The requests that are still open, but for those that a voter holds on the page."""
        with self.journal.lock:
            state = self.journal.without_expired()
            free = (number for number, order in state.orders.items() if order.holder is None)
            return Batch(describe(state, sorted(free)))

    def prepare(self) -> None:
        """Compute the features now, and not when they are first needed."""
        from votewise.models.joint.ridge import ridge_of

        ridge_of(self.view().learners.features)

    def view(self) -> View:
        """What strategies and deciders see now. Its models are kept until the evidence changes."""
        return self._read(lambda view, state: view)

    @property
    def memory(self) -> dict[str, Any]:
        """What the strategy remembers, as JSON."""
        return deepcopy(self.journal.current().memory)

    def _read(self, render: Callable[..., Any], *args: Any) -> Any:
        with self.journal.lock:
            # Reading must work on a full or read-only disk too; the refunds can wait.
            with suppress(StorageError):
                self.journal.without_expired()
            state = self.journal.current()
            return render(self._view_of(state), state, *args)

    def _view_of(self, state: State) -> View:
        if state is not self._modelled:
            self._features, self._evidence, self._modelled = None, None, state
        wanted = state.parts, str(state.spec.features)
        if self._features is None or self._features[0] != wanted:
            self._features = wanted, KeptFeatures(self.journal.ledger, *wanted)
        if self._evidence is None or self._evidence[0] != state.evidence:
            learners = parts.learners_of(state.spec, self._features[1])
            self._evidence = state.evidence, view_of_evidence(state, learners)
        return with_supply(self._evidence[1], state)

    def _write_plan(self, planned: Plan, expiry: float | None) -> None:
        if not len(planned.rows):
            return
        items, sources, workers = planned.rows.T.tolist()
        self.journal.write(
            "asked",
            items=items,
            sources=sources,
            workers=workers,
            avoid=planned.avoid,
            expires=None if expiry is None else time.time() + expiry,
            memory=planned.memory,
        )

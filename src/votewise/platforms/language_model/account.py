"""A model's place in a campaign: its source, its prices, and what it has been paid."""

import json
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from votewise.campaign.budget import exact, shown
from votewise.campaign.engine import Engine
from votewise.campaign.ledger import Entry
from votewise.campaign.offers import set_unavailable
from votewise.campaign.requests import Request
from votewise.core.errors import InputError
from votewise.core.problem import UNPRICED, Source
from votewise.platforms.language_model.tariff import Tariff, Usage
from votewise.platforms.services.connector import connections, record_connection

SERVICE = "language-model"
# A server's chat template, and its wording of the answer's schema.
_TEMPLATE_TOKENS = 200
_BYTES_A_TOKEN = 4
_SHORT_ANSWER_TOKENS = 10
_PRICE_DRIFT = Decimal("0.2")


class Account:
    """Calls are paid from the campaign's budget, and from at most `cap` of it."""

    def __init__(
        self,
        campaign: Engine,
        model: str,
        worker: str,
        *,
        source: str | None,
        tariff: Tariff | None,
        cap: float | None,
        max_tokens: int,
        typical_messages: Any,
    ) -> None:
        self._campaign, self.worker, self._cap = campaign, worker, cap
        self._most_output, self._unseen_input = max_tokens, _TEMPLATE_TOKENS
        self.source = _source_for(campaign, model, worker, source)
        self._tariff = tariff or _earlier_tariff(campaign, self.source)
        self.calls, self.spent = 0, Decimal(0)
        """In this run."""

        estimate = Usage(_size(typical_messages) // _BYTES_A_TOKEN, _SHORT_ANSWER_TOKENS)
        with campaign.journal.writing() as state:
            self._runs_before = len(state.records["running"])
            campaign.journal.write("running", source=self.source)
            calls = self._own(state.records["called"])
            usages = [Usage(*call["tokens"]) for call in calls if call["tokens"]] or [estimate]
            self._set_price(sum(map(self._tariff.cost, usages), Decimal(0)) / len(usages))
            tariff_data = asdict(self._tariff)
            record_connection(campaign, SERVICE, self.source, worker=worker, tariff=tariff_data)
        self._calls_read, self._spent_ever = 0, Decimal(0)

    @property
    def is_taken_over(self) -> bool:
        """Whether a later run has started on this source. Two would pay for the same answers."""
        runs = self._campaign.journal.current().records["running"]
        return len(self._own(runs[self._runs_before :])) > 1

    def most_cost(self, messages: Any) -> Decimal:
        return self._tariff.cost(self._most_usage(messages))

    def funds(self) -> Decimal:
        """What calls may still cost. The promises to this model's own requests are part of it."""
        with self._campaign.journal.lock:
            state = self._campaign.journal.current()
            number = state.spec.source_number(self.source)
            own = sum(order.source == number for order in state.orders.values())
            budget = state.budget
            left = budget.total - budget.spent - budget.promised + own * state.prices[number]
            # From the ledger, since a run that was taken over may still be storing answers.
            unread = state.records["called"][self._calls_read :]
        self._calls_read += len(unread)
        self._spent_ever += sum(exact(call["cost"]) for call in self._own(unread))
        return left if self._cap is None else min(left, exact(self._cap) - self._spent_ever)

    def pay_answer(self, request: Request, messages: Any, usage: Usage | None, label: Any) -> None:
        """Store a vote; or, with no `label`, that this model has been asked and gave none."""
        campaign, cost = self._campaign, self._count(messages, usage)
        with campaign.journal.writing() as state:
            vote = [(request.item, self.worker, label)]
            terms: dict[str, Any] = {"source": self.source, "price": shown(cost)}
            if label is None or not campaign.tell(vote, note=self.worker, **terms).accepted:
                campaign.charge(shown(cost), note=f"{self.worker}: an answer that is no vote")
                campaign.release(request)
                item = state.items.number(request.item)
                set_unavailable(campaign.journal, self.source, [item], unavailable=True)
            self._record(cost, usage)

    def pay_lost(self, messages: Any, usage: Usage | None) -> None:
        """A call that brought no answer may still be billed for its tokens."""
        if self._tariff.price is None:
            cost = self._count(messages, usage)
            with self._campaign.journal.writing():
                self._campaign.charge(shown(cost), note=f"{self.worker}: a lost reply")
                self._record(cost, usage)

    def reprice(self) -> None:
        """Plan with what calls turn out to cost."""
        state = self._campaign.journal.current()
        planned = state.prices[state.spec.source_number(self.source)]
        if self.spent and abs(self.spent / self.calls - planned) > _PRICE_DRIFT * planned:
            self._set_price(self.spent / self.calls)

    def _own(self, entries: list[Entry]) -> list[dict[str, Any]]:
        return [entry.data for entry in entries if entry.data["source"] == self.source]

    def _set_price(self, price: Decimal) -> None:
        exactly = self._tariff.price
        source = Source(self.source, exactly or float(f"{price:.3g}"), "model")
        if source not in self._campaign.spec.sources:
            self._campaign.set_source(source)

    def _most_usage(self, messages: Any) -> Usage:
        """No token is shorter than a byte."""
        return Usage(_size(messages) + self._unseen_input, self._most_output)

    def _count(self, messages: Any, usage: Usage | None) -> Decimal:
        usage = usage or self._most_usage(messages)
        # A server may add a long prompt of its own, or ignore the limit on the answer.
        self._unseen_input = max(self._unseen_input, usage.input_tokens - _size(messages))
        self._most_output = max(self._most_output, usage.output_tokens)
        cost = self._tariff.cost(usage)
        self.calls, self.spent = self.calls + 1, self.spent + cost
        return cost

    def _record(self, cost: Decimal, usage: Usage | None) -> None:
        tokens = None if usage is None else list(usage)
        self._campaign.journal.write("called", source=self.source, cost=shown(cost), tokens=tokens)


def _size(messages: Any) -> int:
    return len(json.dumps(messages, ensure_ascii=False).encode())


def _source_for(campaign: Engine, model: str, worker: str, wanted: str | None) -> str:
    """The source that this worker had before, one that was declared for it, or a new one."""
    holders = {earlier["source"]: earlier["worker"] for earlier in connections(campaign, SERVICE)}
    state = campaign.journal.current()
    sources = state.spec.sources
    voted = {sources[number].name for number in state.worker_source}
    used = voted | {entry.data["source"] for entry in state.records["called"]}
    if (number := state.workers.find(worker)) is not None:
        told_as = sources[state.worker_source[number]]
        if told_as.kind == "model":
            holders[told_as.name] = worker
        elif number not in state.lapsed:
            raise InputError(
                f"This model's votes were told as those of people, the source {told_as.name!r}. "
                "Undo that import, add a source with amend --source NAME=PRICE,model, and tell "
                "them as its votes."
            )
    own = next((name for name, holder in holders.items() if holder == worker), None)
    # A source that was connected under a misspelt model's name has never been used.
    free = [s.name for s in sources if s.kind == "model" and s.name not in used]
    taken = {source.name for source in sources}.difference(free)
    if own in used and wanted not in (None, own):
        raise InputError(f"This model and prompt are the source {own!r}. Leave out --source.")
    if wanted in taken and wanted != own:
        raise InputError(
            f"The source {wanted!r} is people, or another model or prompt. Choose a new name."
        )
    if chosen := wanted or own:
        return chosen
    if len(free) == 1 and model not in free:
        return free[0]
    return worker.removeprefix("model:") if model in taken else model


def _earlier_tariff(campaign: Engine, name: str) -> Tariff:
    used = [Tariff(**c["tariff"]) for c in connections(campaign, SERVICE) if c["source"] == name]
    # The price of an answer is the source's own, which may have been amended since.
    if used and used[-1].price is None:
        return used[-1]
    sources = campaign.spec.sources
    if declared := next((source for source in sources if source.name == name), None):
        return Tariff(declared.price)
    if all(source.price == UNPRICED.price for source in sources):
        return Tariff(UNPRICED.price)
    raise InputError(
        "This campaign's budget is in money, so say what the model costs: --price for an answer, "
        "or --input-price and --output-price for a million tokens."
    )

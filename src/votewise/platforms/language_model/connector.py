"""A language model as a source of votes."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass
from decimal import Decimal

from votewise.campaign.checks import amount, whole_number
from votewise.campaign.engine import Engine
from votewise.campaign.requests import Request
from votewise.core.errors import InputError
from votewise.core.wording import counted
from votewise.platforms.language_model.account import Account
from votewise.platforms.language_model.chat import Chat, Reply
from votewise.platforms.language_model.pacing import Pace
from votewise.platforms.language_model.prompt import Prompt
from votewise.platforms.language_model.tariff import Tariff
from votewise.platforms.services.connector import (
    MOST_SECONDS,
    Report,
    Step,
    open_requests,
    round_size,
)
from votewise.platforms.services.contents import Contents
from votewise.platforms.services.http import ServiceError

_TRIES = 4
_MOST_SETBACKS = {"failed": 5, "lost": 5, "limited": 12}
_LONGEST_WAIT = 600
_MOST_USELESS = 20
_MOST_CONCURRENT = 256
_OUT_OF_FUNDS = "The next call could cost more than the budget or the cap has left."
_TAKEN_OVER = "Another run of this model has started, and carries on in place of this one."


@dataclass(frozen=True)
class LanguageModel:
    """A model behind an OpenAI-compatible `url`. docs/language-models.md has each setting."""

    url: str
    model: str
    price: float | None = None
    input_price: float | None = None
    output_price: float | None = None
    max_spend: float | None = None
    instructions: str | None = None
    columns: Sequence[str] = ()
    source: str | None = None
    key_env: str | None = None
    concurrency: int = 4
    timeout: float = 120
    max_tokens: int = 512
    batch: int | None = None

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("Name the model, as its server knows it.")
        amount("concurrency", whole_number("concurrency", self.concurrency, 1), _MOST_CONCURRENT)
        whole_number("max_tokens", self.max_tokens, 1)
        whole_number("batch", 1 if self.batch is None else self.batch, 1)
        amount("max_spend", self.max_spend or 0)
        if not amount("timeout", self.timeout, MOST_SECONDS):
            raise InputError("The timeout must be above 0 seconds.")

    def connect(self, campaign: Engine, report: Report) -> "ModelConnector":
        return ModelConnector(self, campaign, report)


@dataclass
class _Call:
    request: Request
    messages: list[dict[str, str]]
    tries: int = 0
    most_cost: Decimal = Decimal(0)


class ModelConnector:
    """Threads only make the calls. This one stores each answer as it comes, and counts the cost."""

    def __init__(self, settings: LanguageModel, campaign: Engine, report: Report) -> None:
        self._settings, self._campaign, self._report = settings, campaign, report
        spec, prices = campaign.spec, (settings.price, settings.input_price, settings.output_price)
        tariff = None if prices == (None, None, None) else Tariff(*prices)
        self._contents = Contents(campaign, settings.columns)
        instructions = spec.instructions if settings.instructions is None else settings.instructions
        self._prompt = Prompt(spec.classes, instructions, self._contents.columns)
        options = {
            "max_tokens": settings.max_tokens,
            "temperature": 0,
            "seed": spec.seed,
            "response_format": self._prompt.response_format,
        }
        self._chat = Chat(settings.url, settings.model, settings.key_env, settings.timeout, options)
        self._account = Account(
            campaign,
            settings.model,
            self._prompt.worker(settings.model),
            source=settings.source,
            tariff=tariff,
            cap=settings.max_spend,
            max_tokens=settings.max_tokens,
            typical_messages=self._messages(self._contents.table.index[0]),
        )
        self._pace = Pace(settings.concurrency)
        self._threads = ThreadPoolExecutor(settings.concurrency)
        # An earlier run left these open. If it is alive, its calls under way are the first of them.
        self._queue = self._calls(open_requests(campaign, self._account.source)[::-1])
        self._flying: dict[Future[Reply], _Call] = {}
        self._given_up: list[Request] = []
        """These stay open until the run ends, so that it is not offered the same items again."""
        self._votes = self._no_votes = self._useless = 0
        self._last_trouble = ""
        self._wanting = Decimal("-inf")
        """What the call that could not be afforded might have cost."""

    def step(self) -> Step:
        source = self._account.source
        if self._account.is_taken_over:
            return Step(reason=_TAKEN_OVER)
        if self._wanting > self._account.funds():
            return Step(reason=_OUT_OF_FUNDS)
        if not self._queue:
            size = self._settings.batch or round_size(self._campaign, source)
            batch = self._campaign.ask(size, sources=[source], sharing=True)
            if not batch:
                return Step(reason=self._unfinished() or batch.reason)
            self._queue = self._calls(batch)
        calls = self._account.calls
        while self._launch():
            done, _ = wait(self._flying, self._pace.pause or None, FIRST_COMPLETED)
            for outcome in self._store(done):
                self._react(*outcome)
        self._account.reprice()
        if self._account.calls > calls:
            self._report(
                f"{source}: {counted(self._votes, 'vote')}, {self._no_votes} with no class, "
                f"{self._account.spent:.6g} spent"
            )
        if self._queue:
            self._wanting = self._queue[0].most_cost
            self._release([call.request for call in self._queue])
            self._queue.clear()
        return Step(busy=True)

    def close(self) -> None:
        """Store the answers that are on their way, which are paid for, and refund the rest."""
        try:
            if self._flying:
                self._report(f"Waiting for {counted(len(self._flying), 'call')} under way.")
            for future in as_completed(self._flying):
                self._store([future])
        finally:
            self._threads.shutdown(wait=False)
            self._chat.close()
            self._release(open_requests(self._campaign, self._account.source))

    def _release(self, requests: list[Request]) -> None:
        if not self._account.is_taken_over:
            self._campaign.release(requests)

    def _calls(self, requests: list[Request]) -> deque[_Call]:
        return deque(_Call(request, self._messages(request.item)) for request in requests)

    def _messages(self, item: object) -> list[dict[str, str]]:
        return self._prompt.messages(self._contents.fields(item))

    def _launch(self) -> bool:
        """Start the calls that the pace and the funds allow; False if none is under way."""
        while self._queue and not self._flying and self._pace.pause:
            time.sleep(self._pace.pause)
        while self._queue and len(self._flying) < self._pace.width and not self._pace.pause:
            call = self._queue[0]
            if call.request.id not in self._campaign.journal.current().orders:
                self._queue.popleft()
                continue
            call.most_cost = self._account.most_cost(call.messages)
            committed = sum(other.most_cost for other in self._flying.values())
            if self._account.is_taken_over or committed + call.most_cost > self._account.funds():
                break
            future = self._threads.submit(self._chat.ask, call.messages)
            self._flying[future] = self._queue.popleft()
        return bool(self._flying)

    def _store(self, futures: Iterable[Future[Reply]]) -> list[tuple[_Call, Reply, bool]]:
        """Store what these calls brought and cost, in one write; each with whether it is a vote."""
        replies = {future: future.result() for future in futures}
        if not replies:
            return []
        with self._campaign.journal.writing():
            are_votes = [self._pay(self._flying[f], reply) for f, reply in replies.items()]
        calls = list(map(self._flying.pop, replies))
        return list(zip(calls, replies.values(), are_votes, strict=True))

    def _pay(self, call: _Call, reply: Reply) -> bool:
        """Store what a call brought and cost; True if that is a vote."""
        if reply.outcome == "lost":
            self._account.pay_lost(call.messages, reply.usage)
        if reply.outcome != "answered":
            return False
        label = self._prompt.read(reply.text)
        self._account.pay_answer(call.request, call.messages, reply.usage, label)
        self._votes += label is not None
        self._no_votes += label is None
        return label is not None

    def _react(self, call: _Call, reply: Reply, is_vote: bool) -> None:
        if is_vote:
            self._useless = 0
        elif reply.outcome == "answered":
            self._count_useless(
                f"the answer {self._chat.quoted(reply.text)!r}, which is no class. Improve the "
                "instructions, or raise --max-tokens if the model thinks before it answers."
            )
        if reply.outcome == "answered":
            self._pace.succeeded()
        elif reply.outcome == "adapted":
            self._queue.appendleft(call)
        elif reply.outcome == "fatal":
            raise ServiceError(reply.text)
        else:
            self._try_again(call, reply)

    def _try_again(self, call: _Call, reply: Reply) -> None:
        self._last_trouble = reply.text
        call.tries += reply.outcome != "limited"
        if reply.outcome == "refused" or call.tries == _TRIES:
            self._given_up.append(call.request)
            self._count_useless(f"the failure: {reply.text}")
        else:
            self._queue.append(call)
        if reply.outcome == "refused":
            return
        self._pace.hold(reply.wait, limited=reply.outcome == "limited")
        if self._pace.pause > _LONGEST_WAIT:
            raise ServiceError(
                f"{self._chat.url} asks for a pause of {self._pace.pause / 60:.0f} minutes: "
                f"{reply.text}\nRun the same command after that."
            )
        # A few items that always fail must not pass for a server that is down.
        is_telling = call.tries == 1 or reply.outcome == "limited"
        if is_telling and self._pace.setbacks > _MOST_SETBACKS[reply.outcome]:
            raise ServiceError(
                f"{self._chat.url} keeps failing: {reply.text}\nCheck the URL and the server, "
                "then run the same command again. Every answer so far is stored."
            )

    def _count_useless(self, last: str) -> None:
        self._useless += 1
        if self._useless == _MOST_USELESS:
            raise ServiceError(
                f"{_MOST_USELESS} items in a row brought no vote. The last got {last}"
            )

    def _unfinished(self) -> str | None:
        if not self._given_up:
            return None
        said = f"No answer came for {counted(len(self._given_up), 'item')}: {self._last_trouble}"
        if not self._votes + self._no_votes:
            raise ServiceError(said)
        return f"{said}\nThe same command tries them again."

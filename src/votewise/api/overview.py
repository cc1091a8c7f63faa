"""Where a campaign stands and what to do next, in the words that `status` and `report` share."""

import shlex
from dataclasses import asdict, dataclass
from typing import Any, Self

from votewise.campaign.audit.audit import Audit
from votewise.campaign.engine import Engine
from votewise.campaign.spec import Spec
from votewise.campaign.status import FEW_VOTES, Status
from votewise.core.wording import amount, counted, percent
from votewise.platforms.services.connector import LABEL_STUDIO, connections

_ROUNDS = 20
_SMALLEST_BATCH = 20
_WORKERS_NAMED = 10


@dataclass(frozen=True)
class Overview:
    """`name` stands for the campaign in commands. `audit` is the latest.

    `on_sheets` and `in_studio` say where people have open requests, and `served` that a voting
    page is in use.
    """

    name: str
    spec: Spec
    status: Status
    audit: Audit | None
    on_sheets: bool
    in_studio: bool
    served: bool

    @classmethod
    def of(cls, campaign: Engine, name: str | None) -> Self:
        with campaign.journal.lock:
            latest = next(reversed(campaign.audits()), None)
            status, state = campaign.status(), campaign.journal.current()
            free = {order.source for order in state.orders.values() if order.holder is None}
            waiting = {state.spec.sources[n].name for n in free}.intersection(state.spec.people)
            studio = {earlier["source"] for earlier in connections(campaign, LABEL_STUDIO)}
            on_sheets, in_studio = bool(waiting - studio), bool(waiting & studio)
            served = bool(state.records["served"])
            return cls(name or "CAMPAIGN", state.spec, status, latest, on_sheets, in_studio, served)

    @property
    def price(self) -> float:
        """Of the cheapest vote from people."""
        people = [source for source in self.spec.sources if source.kind == "people"]
        return min(source.price for source in people or self.spec.sources)

    def lines(self) -> dict[str, str]:
        status = self.status
        loss = percent(status.expected_error)
        if self.spec.has_costs:
            loss += f", at a cost of {status.expected_cost:.3g} an item"
        return {
            "Items": f"{status.items:,}, in the classes {', '.join(map(str, self.spec.classes))}",
            "Votes": f"{status.votes:,}, from {counted(status.workers, 'worker')}",
            "Spent": self.spending(),
            "Open requests": f"{status.pending:,}",
            "Expected error": f"{loss} (the model's own estimate)",
            "Audited error": self.audited(),
            "Doubtful workers": self.doubtful(),
            "More votes": self.advice(),
            "Next": self.next_command(),
        }

    def to_json(self) -> dict[str, Any]:
        audit = None if self.audit is None else audit_json(self.audit)
        return asdict(self.status) | {"audit": audit, "next": self.next_command()}

    def spending(self) -> str:
        status = self.status
        spent = f"{amount(status.spent)} of {amount(status.budget)}"
        if status.spent > status.budget:
            return f"{spent}; the rest went on votes that no open request had asked for"
        return f"{spent}, with {amount(status.available)} free to ask for"

    def audited(self) -> str:
        if self.audit is None:
            return "no audit yet"
        if waiting := len(self.audit.waiting):
            return f"audit {self.audit.number} waits for {counted(waiting, 'label')}"
        estimate, low, high = map(percent, self.audit.error)
        when = ", before the latest changes" if self.audit.outdated else ""
        return f"{estimate} (95% interval {low} to {high}){when}"

    def doubtful(self) -> str:
        names = list(map(str, self.status.doubtful_workers))
        more = len(names) - _WORKERS_NAMED
        shown = ", ".join(names[:_WORKERS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        return shown or "none"

    def advice(self) -> str:
        status = self.status
        if status.too_early:
            few = f"{FEW_VOTES} votes" + (" that count" if status.votes >= FEW_VOTES else "")
            return f"Needed: under {few}, the expected error is little more than a guess."
        if status.stop in ("target", "strategy") or status.votes_per_mistake is None:
            reason = None if status.stop == "budget" else status.reason
            return f"Not worth buying. {reason or 'They are not expected to help.'}"
        votes, loss = status.forecast[0]
        effect = f"cost to {loss:.3g}" if self.spec.has_costs else f"error to {percent(loss)}"
        verdict = "Worth buying" if status.worth_more else "Hardly worth buying"
        advice = (
            f"{verdict}: {votes:,} more should bring the {effect}, which is one mistake fewer for "
            f"every {status.votes_per_mistake:,.1f} votes."
        )
        if status.worth_more and status.stop == "budget" and not status.pending:
            needed = amount(votes * self.price + max(status.spent - status.budget, 0))
            advice += (
                f" To pay for them: {self._command('add', '--budget', needed.replace(',', ''))}"
            )
        return advice

    def next_command(self) -> str:
        status, audit = self.status, self.audit
        if self.on_sheets:
            return self._command("tell", "FILE")
        if self.in_studio:
            return self._command("run", "--label-studio", "URL")
        if audit and audit.waiting and not audit.outdated:
            return self._command("audit", "FILE")
        if status.pending or (status.stop is None and status.worth_more):
            if self.served:
                return self._command("serve")
            only_models = all(source.kind == "model" for source in self.spec.sources)
            model_first = not status.votes and any(s.price < self.price for s in self.spec.sources)
            if only_models or model_first or status.available < self.price:
                return self._command("run", "--help")
            size = max(status.budget / self.price / _ROUNDS, _SMALLEST_BATCH)
            size = min(size, status.available / self.price + 1e-9, status.items)
            return self._command("ask", "-n", max(int(size), 1), "-o", "batch.xlsx")
        if audit is None or audit.outdated:
            return self._command("audit", *(["--new"] if audit else []), "-o", "audit.xlsx")
        return self._command("decide", "-o", "decisions.csv")

    def _command(self, verb: str, *arguments: object) -> str:
        return command_text(verb, self.name, *arguments)


def command_text(*arguments: object) -> str:
    return shlex.join(["votewise", *map(str, arguments)])


def audit_json(audit: Audit) -> dict[str, Any]:
    intervals = audit.intervals().astype(object)
    return {
        "number": audit.number,
        "drawn_at": audit.drawn_at,
        "items": audit.pool,
        "sample": len(audit.items),
        "waiting": len(audit.waiting),
        "unsure": audit.unsure,
        "outdated": audit.outdated,
        "expected_error": audit.expected_error,
        "intervals": intervals.where(intervals.notna(), None).to_dict("records"),
    }


def audit_rows(audit: Audit) -> list[tuple[str, ...]]:
    """Each measure's name, estimate and bounds, as text. A cost that is the error is left out."""
    table, rows = audit.intervals(), []
    for measure, label, *figures in table.itertuples(index=False):
        if measure != "cost":
            name = measure if label is None else f"{measure} of {label}"
            rows.append((name, *map(percent, figures)))
        elif not table.iloc[0, 2:].equals(table.iloc[1, 2:]):
            rows.append(("cost an item", *(f"{x:.3g}".replace("nan", "-") for x in figures)))
    return rows


def audit_notes(audit: Audit) -> list[str]:
    """What a reader of the intervals must know."""
    notes = []
    if unlabelled := len(audit.waiting) + audit.unsure:
        notes.append(
            f"No class has been given for {unlabelled:,} of the {len(audit.items):,} items. They "
            "count against both bounds, so labelling them narrows the intervals."
        )
    _, low, high = audit.error
    if not low <= audit.expected_error <= high:
        notes.append(
            f"The model expected an error of {percent(audit.expected_error)}, which the audit "
            "contradicts. Quote the audit."
        )
    if audit.outdated:
        notes.append("The campaign has changed since. The audit is of the decisions as they stood.")
    return notes

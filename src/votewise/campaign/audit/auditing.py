"""A campaign's audits: drawing a sample, and taking the trusted labels."""

from abc import ABC, abstractmethod
from typing import Any, cast

import pandas as pd

from votewise.campaign import checks, results
from votewise.campaign.audit.audit import Audit, answers_of, audit_number, audit_of
from votewise.campaign.audit.design import design_for
from votewise.campaign.journal import Journal
from votewise.campaign.state import State
from votewise.core.errors import InputError
from votewise.core.risk import decide
from votewise.core.seeding import stream
from votewise.core.view import View

DEFAULT_SIZE = 200


class Auditing(ABC):
    """Trusted labels cost no budget and reach no model, so that they stay a fair test."""

    journal: Journal

    def draw_audit(self, n: int = DEFAULT_SIZE) -> Audit:
        """Keep the decisions as they stand, and draw `n` items for a trusted person to label."""
        size = checks.whole_number("The size of an audit", n, 1)
        with self.journal.lock:
            state = self.journal.current()
            view, seen = self._view_of(state), state.length
            cost, decisions = view.problem.cost, results.decision_table(view, state)
            decided = decide(results.belief_of(view, state.spec), cost)
            design = design_for(view.joint.belief, decided, cost, size)
            with self.journal.writing() as state:
                number = len(state.records["sampled"]) + 1
                items = design.draw(stream(state.spec.seed, "audit", number))
                # Ids and classes may be of mixed types, which a stored column cannot be.
                kept = decisions.drop(columns="item").assign(label=decided)
                self.journal.ledger.put(f"audited-decisions/{number}", kept)
                self.journal.write(
                    "sampled",
                    items=items.tolist(),
                    strata=design.stratum[items].tolist(),
                    decided=decided[items].tolist(),
                    census=design.census(decided, len(cost)).tolist(),
                    expected_error=results.expected_loss(view, state.spec).error,
                    entries_seen=seen,
                )
            return audit_of(state, number)

    def tell_audit(self, labels: Any, number: int | None = None) -> Audit:
        """Store trusted labels for the latest audit, or for that `number`, all or none.

        They come as for `declare`, in as many parts as you like. Blanks are passed over, and a
        new label for an item replaces the old one.
        """
        pairs = checks.labelled_pairs(labels)
        with self.journal.writing() as state:
            number = audit_number(state, number)
            given, before = _checked(pairs, state, number), answers_of(state, number)
            if new := {item: label for item, label in given.items() if before.get(item) != label}:
                self.journal.write("audited", audit=number, items=[*new], labels=[*new.values()])
        return self.audits()[number - 1]

    def audits(self) -> list[Audit]:
        """Every audit that was drawn, oldest first."""
        with self.journal.lock:
            state = self.journal.current()
            return [audit_of(state, at + 1) for at in range(len(state.records["sampled"]))]

    def audited_decisions(self, number: int | None = None) -> pd.DataFrame:
        """What `decide` gave when the latest audit, or that `number`, was drawn."""
        with self.journal.lock:
            state = self.journal.current()
            name = f"audited-decisions/{audit_number(state, number)}"
            kept = cast(pd.DataFrame, self.journal.ledger.get(name))
            table = kept.assign(label=pd.Series(state.spec.classes).array.take(kept["label"]))
            table.insert(0, "item", state.items.ids[: len(table)])
            return table

    @abstractmethod
    def _view_of(self, state: State) -> View: ...


def _checked(pairs: list[tuple[Any, Any]], state: State, number: int) -> dict[int, int]:
    sample = set(state.records["sampled"][number - 1].data["items"])
    given: dict[int, int] = {}
    for name, answer in pairs:
        if pd.isna(answer) or not str(answer).strip():
            continue
        if (item := state.items.number(name)) not in sample:
            raise InputError(
                f"Item {name!r} is not in the sample of audit {number}, so nothing was stored. "
                "Only the items that were drawn can count."
            )
        try:
            label = state.spec.answer_number(answer)
        except InputError as error:
            raise InputError(f"Item {name!r}: {error} Nothing was stored.") from None
        if given.setdefault(item, label) != label:
            raise InputError(f"Item {name!r} has two different labels. Keep one.")
    return given

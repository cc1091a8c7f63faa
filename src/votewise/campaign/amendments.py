"""The changes that a project makes to a campaign as it goes."""

from dataclasses import asdict, replace
from math import ceil
from typing import Any

import pandas as pd

from votewise.campaign import checks
from votewise.campaign.features import KeptFeatures, drop_cache
from votewise.campaign.journal import Journal
from votewise.campaign.pool import Part
from votewise.campaign.spec import OWN_FEATURES, Spec
from votewise.campaign.state import State
from votewise.core.arrays import NO_LABEL
from votewise.core.errors import InputError, unknown_name
from votewise.core.problem import Source

_CHANGEABLE = (
    "cost",
    "max_votes",
    "target_error",
    "target_cost",
    "control_share",
    "expiry",
    "instructions",
    "features",
)


class Amendments:
    """Each change is one more entry in the ledger; nothing is ever overwritten."""

    journal: Journal

    @property
    def spec(self) -> Spec:
        """The settings as they now stand."""
        return self.journal.current().spec

    def add_items(self, items: Any, features: Any = None) -> None:
        """Add items to the pool, with their `features` if the campaign uses the user's own."""
        with self.journal.writing() as state:
            self._write_part(Part.of(items, features, ledger=self.journal.ledger), state)

    def add_budget(self, amount: float) -> None:
        with self.journal.writing():
            self.journal.write("budget", amount=checks.amount("The added budget", amount))

    def configure(self, **settings: Any) -> None:
        """Change `cost`, `max_votes`, a target, `control_share`, `expiry`, `instructions`, or
        named `features`.
        """
        for name in settings.keys() - _CHANGEABLE:
            raise unknown_name("changeable setting", name, _CHANGEABLE)
        if "features" in settings:
            self.try_features(settings["features"])
        with self.journal.writing() as state:
            checked = replace(state.spec, **settings)
            self.journal.write("configured", **{name: getattr(checked, name) for name in settings})

    def try_features(self, name: str) -> None:
        """Compute these features or say why not, without holding up other writers."""
        state = self.journal.current()
        if state.spec.features == OWN_FEATURES or not isinstance(name, str):
            raise InputError(
                "Features can change only from one name to another. For a matrix of your own, or "
                "instead of one, start a new campaign with this one's votes."
            )
        features = KeptFeatures(self.journal.ledger, state.parts, name)
        if not features.are_kept():
            _ = features.blocks

    def charge(self, amount: float, note: str = "") -> None:
        """Record spending that bought no vote, such as a platform's fee."""
        with self.journal.writing():
            self.journal.write("charged", amount=checks.amount("The charge", amount), note=note)

    def set_source(self, source: Source) -> None:
        """Add a source, or set the price of its future votes.

        Its newest open requests are released if the budget no longer covers them.
        """
        with self.journal.writing() as state:
            (source,) = replace(state.spec, sources=[source]).sources
            for old in state.spec.sources:
                if old.name == source.name and old.kind != source.kind:
                    spelled = f"{old.name}=PRICE{',model' if old.kind == 'model' else ''}"
                    raise InputError(
                        f"The source {old.name!r} is of kind {old.kind!r} for good. To change its "
                        f"price, give that kind too, as in --source {spelled}."
                    )
            self.journal.write("source", **asdict(source))
            state = self.journal.current()
            number, budget = state.spec.source_number(source.name), state.budget
            excess = ceil((budget.spent + budget.promised - budget.total) / state.prices[number])
            held = sorted(r for r, order in state.orders.items() if order.source == number)
            if held and excess > 0:
                self.journal.write("released", requests=held[-excess:])

    def declare(self, labels: Any, *, control: bool = False) -> None:
        """Record labels that are known: a mapping, (item, label) pairs, or a table of the two.

        They train the classifier, measure the workers and stand as decisions; None or "can't tell"
        withdraws one. Only with `control` are their items asked about, as control questions.
        """
        pairs = checks.labelled_pairs(labels)
        with self.journal.writing() as state:
            classes = [NO_LABEL if pd.isna(c) else state.spec.answer_number(c) for _, c in pairs]
            items = [state.items.number(item) for item, _ in pairs]
            given: dict[int, int] = {}
            for item, label in zip(items, classes, strict=True):
                if given.setdefault(item, label) != label:
                    raise InputError(f"Item {state.items.ids[item]!r} has two labels. Keep one.")
            self.journal.write("declared", items=items, labels=classes, control=control)

    def correct(self, item: Any, worker: Any, label: Any) -> None:
        """Replace the answer of a stored vote, at no cost."""
        with self.journal.writing() as state:
            answer = state.spec.answer_number(label)
            voted_on, voter = _stored_vote(state, item, worker, "correct")
            self.journal.write("corrected", item=voted_on, worker=voter, label=answer)

    def retract(self, item: Any, worker: Any) -> None:
        """Take back one vote: refund it, and reopen the request that it answered."""
        with self.journal.writing() as state:
            voted_on, voter = _stored_vote(state, item, worker, "retract")
            number, position = next(
                (number, at)
                for number, imported in reversed(state.imports.items())
                for at, other in enumerate(imported.entry.data["items"])
                if other == voted_on
                and state.workers.find(imported.entry.data["workers"][at]) == voter
            )
            self.journal.write("retracted", number=number, position=position)

    def undo(self, number: int) -> None:
        """Take back the import with this `Receipt.number`, and reopen the requests it answered."""
        with self.journal.writing() as state:
            if number not in state.imports:
                raise InputError(f"There is no import number {number}, or it is already undone.")
            self.journal.write("undone", number=int(number))

    def exclude(self, workers: Any) -> None:
        """Ask these workers no more, and leave out their votes, which stay stored and paid."""
        self._set_excluded(workers, excluded=True)

    def include(self, workers: Any) -> None:
        """Reverse `exclude`, and forget a flag that came from an earlier campaign."""
        self._set_excluded(workers, excluded=False)

    def _set_excluded(self, workers: Any, excluded: bool) -> None:
        with self.journal.writing() as state:
            numbers = state.workers.numbers(workers)
            self.journal.write("excluded", workers=numbers, excluded=excluded)

    def _write_part(self, part: Part, state: State) -> None:
        if (state.spec.features == OWN_FEATURES) != (part.blocks is not None):
            raise InputError(
                "Pass a matrix of features for new items if, and only if, the campaign was "
                "created with one."
            )
        part.check_fits(self.journal.ledger, state.items)
        drop_cache(self.journal.ledger)
        part.save(self.journal.ledger, state.parts)
        self.journal.write("items", ids=part.ids)


def _stored_vote(state: State, item: Any, worker: Any, verb: str) -> tuple[int, int]:
    voted_on, voter = state.items.number(item), state.workers.number(worker)
    if voter not in state.answers.get(voted_on, {}):
        raise InputError(f"Worker {worker!r} has no vote on item {item!r} to {verb}.")
    return voted_on, voter

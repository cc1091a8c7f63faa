"""An audit as it stands in the ledger."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from votewise.campaign.audit.bounds import Interval
from votewise.campaign.audit.measures import Sample
from votewise.campaign.spec import Spec
from votewise.campaign.state import State
from votewise.core.arrays import NO_LABEL
from votewise.core.errors import InputError


@dataclass(frozen=True)
class Audit:
    """A random sample of the decisions as they stood at `drawn_at`, seconds after the epoch.

    `items` is the sample, of which `waiting` have no answer yet and `unsure` got "can't tell".
    `expected_error` is what the model believed then. `outdated` says that votes, items or known
    labels have changed since.
    """

    number: int
    drawn_at: float
    items: list[Any]
    waiting: list[Any]
    unsure: int
    pool: int
    expected_error: float
    outdated: bool
    _sample: Sample = field(repr=False, compare=False)
    _spec: Spec = field(repr=False, compare=False)

    @property
    def error(self) -> Interval:
        """The share of wrong decisions: an estimate, and its 95% interval from low to high."""
        return self._sample.error()

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """A table of measure, class, estimate, low and high. Each row holds at `level` by itself.

        The measures are error, cost, and each class's precision and recall. An item with no label
        counts against both bounds, so they are valid at any time, and narrow as labels arrive.
        """
        if not 0.5 <= level < 1:
            raise InputError(f"The level must be from 0.5 to below 1, such as 0.95, not {level!r}.")
        sample = replace(self._sample, level=level)
        rows: list[tuple[Any, ...]] = [
            ("error", None, *sample.error()),
            ("cost", None, *sample.cost(np.array(self._spec.cost))),
        ]
        for label, name in enumerate(self._spec.classes):
            rows.append(("precision", name, *sample.precision(label)))
            rows.append(("recall", name, *sample.recall(label)))
        table = pd.DataFrame(rows, columns=["measure", "class", *Interval._fields], dtype=object)
        return table.astype({"measure": "str"} | dict.fromkeys(Interval._fields, float))


def audit_number(state: State, number: int | None) -> int:
    """Audits count from 1, and None is the latest."""
    count = len(state.records["sampled"])
    if not count:
        raise InputError("The campaign has no audit yet. Draw a sample first.")
    if number is not None and number not in range(1, count + 1):
        raise InputError(f"There is no audit {number}; the latest is number {count}.")
    return int(number or count)


def answers_of(state: State, number: int) -> dict[int, int]:
    """The trusted answer for each item that has one. A later answer replaces an earlier one."""
    entries = (entry.data for entry in state.records["audited"] if entry.data["audit"] == number)
    return {
        item: label
        for data in entries
        for item, label in zip(data["items"], data["labels"], strict=True)
    }


def audit_of(state: State, number: int) -> Audit:
    entry = state.records["sampled"][number - 1]
    drawn, answers = entry.data, answers_of(state, number)
    gold = [answers.get(item, NO_LABEL) for item in drawn["items"]]
    census, strata, decided = (np.array(drawn[name]) for name in ("census", "strata", "decided"))
    sample = Sample(census, strata, decided, np.array(gold))
    return Audit(
        number=number,
        drawn_at=entry.at,
        items=[state.items.ids[item] for item in drawn["items"]],
        waiting=[state.items.ids[item] for item in drawn["items"] if item not in answers],
        unsure=list(answers.values()).count(NO_LABEL),
        pool=int(sample.census.sum()),
        expected_error=drawn["expected_error"],
        outdated=state.last_evidence >= drawn["entries_seen"],
        _sample=sample,
        _spec=state.spec,
    )

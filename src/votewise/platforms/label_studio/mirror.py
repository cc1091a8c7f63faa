"""Brings what has changed in Label Studio into the campaign, once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from votewise.campaign.engine import Engine
from votewise.campaign.state import State
from votewise.core.spelling import label_key
from votewise.platforms.label_studio.tasks import Task

_Change: TypeAlias = tuple[str, str, int, Any]
"""An item, a worker, the task, and the label there or None."""


class Mirror:
    """The ledger keeps each annotation as it was last seen, and only a change to it is applied.

    So a vote that the user corrects or undoes in the campaign stays that way.
    """

    def __init__(self, campaign: Engine, source: str, project: str) -> None:
        self._campaign, self._source, self._project = campaign, source, project
        self._seen: dict[tuple[str, str], tuple[int, Any]] = {}
        self._answers = campaign.spec.answers
        self._entries_read = 0

    def update(self, tasks: Iterable[tuple[str, Task]], price: float | None = None) -> Counter[str]:
        """Apply the changes to these tasks, each with its item, and count them by kind."""
        campaign = self._campaign
        counts: Counter[str] = Counter()
        with campaign.journal.writing() as state:
            self._catch_up(state)
            changes = list(self._changes(tasks))
            new = []
            for item, worker, _, label in changes:
                voter = state.workers.find(worker)
                has_voted = voter in state.answers.get(state.items.number(item), {})
                if label is None and has_voted:
                    campaign.retract(item, worker)
                    counts["deleted"] += 1
                elif has_voted and (item, worker) in self._seen:
                    campaign.correct(item, worker, label)
                    counts["edited"] += 1
                elif label is not None:
                    new.append((item, worker, label))
            if new:
                receipt = campaign.tell(new, source=self._source, price=price, note="Label Studio")
                counts["new"] = receipt.accepted
            if changes:
                rows = list(map(list, changes))
                campaign.journal.write("annotated", project=self._project, rows=rows)
        return +counts

    def label_of(self, choices: list[str]) -> str | None:
        """None for no choice, several, or one that the campaign does not know."""
        is_answer = len(choices) == 1 and label_key(choices[0]) in self._answers
        return choices[0] if is_answer else None

    def _catch_up(self, state: State) -> None:
        entries = state.records["annotated"]
        for entry in entries[self._entries_read :]:
            if entry.data["project"] != self._project:
                continue
            for item, worker, task, label in entry.data["rows"]:
                self._seen[item, worker] = task, label
                if label is None:
                    del self._seen[item, worker]
        self._entries_read = len(entries)

    def _changes(self, tasks: Iterable[tuple[str, Task]]) -> Iterator[_Change]:
        now, present = {}, set()
        for item, task in tasks:
            present.add(task.id)
            for worker, choices in task.answers.items():
                if (label := self.label_of(choices)) is not None:
                    now[item, worker] = task.id, label
        for vote, answer in now.items():
            if self._seen.get(vote) != answer:
                yield *vote, *answer
        # Deleting a whole task is tidying up, and must not cost the votes that were paid for.
        for vote, (task_id, _) in self._seen.items():
            if vote not in now and task_id in present:
                yield *vote, task_id, None

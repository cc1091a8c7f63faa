"""A project's tasks and their annotations, as of the last look."""

import json
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from votewise.platforms.label_studio.client import Client, NotFoundError
from votewise.platforms.label_studio.project import Project

_PAGE = 100
# Naming the fields makes a page four times as quick. One list serves tasks and their annotations.
_FIELDS = "id,data,meta,annotations,overlap,is_labeled,updated_at,completed_by,was_cancelled,result"


@dataclass(frozen=True)
class Task:
    """`answers` has each annotator's latest choices, and `skipped` those who cancelled instead."""

    id: int
    data: dict[str, Any]
    is_ours: bool
    overlap: int
    is_labeled: bool
    updated_at: str
    answers: dict[str, list[str]] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    submitted: int = 0
    turns_taken: int = 0
    """The annotations that Label Studio's queue counts against `overlap`."""


class Tasks:
    def __init__(self, client: Client, project: Project) -> None:
        self._client, self._project = client, project
        self.by_id: dict[int, Task] = {}

    def refresh(self) -> bool:
        """Catch up with the server, and say whether every task is now known.

        One page of the latest changes usually tells all, however large the project is.
        """
        latest, totals = self._page(1, "-tasks:updated_at")
        reaches_back = not latest or self.by_id.get(latest[-1].id) == latest[-1]
        newest = {task.id: task for task in latest}
        self.by_id = newest if len(latest) == totals[0] else self.by_id | newest
        submitted = sum(task.submitted for task in self.by_id.values())
        if len(latest) == totals[0] or (reaches_back and totals == (len(self.by_id), submitted)):
            return True

        found: dict[int, Task] = {}
        for number in count(1):
            tasks, totals = self._page(number, "tasks:id")
            found |= {task.id: task for task in tasks}
            if not tasks or len(found) >= totals[0]:
                break
        self.by_id = found
        # A task that is deleted meanwhile moves another to a page that has been read.
        return len(found) == totals[0]

    def add(self, data: list[dict[str, Any]]) -> None:
        for start in range(0, len(data), _PAGE):
            tasks = [{"data": d, "meta": {"votewise": True}} for d in data[start : start + _PAGE]]
            self._client.call("POST", f"/api/projects/{self._project.id}/import", tasks)

    def offer(self, task: Task, votes: int) -> None:
        """Have the queue give a task to this many more people, none of whom has seen it.

        The queue passes over a task that is marked as labeled, and raising its overlap does not
        clear the mark. Somebody else's task is never taken out of the queue.
        """
        wanted = {"overlap": task.turns_taken + votes, "is_labeled": not votes}
        if task.is_ours and votes:
            is_right = (task.overlap, task.is_labeled) == tuple(wanted.values())
        elif votes:
            is_right = task.overlap >= wanted["overlap"] and not task.is_labeled
        else:
            is_right = task.is_labeled or not task.is_ours
        if not is_right:
            self._client.call("PATCH", f"/api/tasks/{task.id}/", wanted)

    def _page(self, number: int, order: str) -> tuple[list[Task], tuple[int, int]]:
        """Some tasks, and how many tasks and submitted annotations the project has."""
        try:
            page = self._client.call(
                "GET",
                "/api/tasks/",
                project=self._project.id,
                page=number,
                page_size=_PAGE,
                fields="all",
                include=_FIELDS,
                resolve_uri="false",
                query=json.dumps({"ordering": [order]}),
            )
        except NotFoundError:
            if number == 1:
                raise
            return [], (-1, -1)
        return list(map(self._task, page["tasks"])), (page["total"], page["total_annotations"])

    def _task(self, task: dict[str, Any]) -> Task:
        answers, skipped, submitted, turns = {}, set(), 0, 0
        for annotation in sorted(task["annotations"], key=lambda a: (a["updated_at"], a["id"])):
            author, cancelled = annotation["completed_by"], annotation["was_cancelled"]
            submitted += not cancelled
            turns += not cancelled or self._project.skips_take_a_turn
            if author is None:
                continue
            worker = str(author["id"] if isinstance(author, dict) else author)
            if cancelled:
                skipped.add(worker)
            else:
                answers[worker] = self._choices(annotation["result"] or [])
        is_ours = "votewise" in (task["meta"] or {})
        about = task["overlap"], task["is_labeled"], task["updated_at"]
        return Task(task["id"], task["data"], is_ours, *about, answers, skipped, submitted, turns)

    def _choices(self, results: list[dict[str, Any]]) -> list[str]:
        own = (result for result in results if result.get("from_name") == self._project.control)
        return [choice for result in own for choice in result.get("value", {}).get("choices", [])]

"""A team in Label Studio as a source of votes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from votewise.campaign.checks import whole_number
from votewise.campaign.engine import Engine
from votewise.campaign.offers import set_unavailable, unavailable
from votewise.campaign.requests import Request
from votewise.core.errors import InputError
from votewise.core.spelling import id_key
from votewise.core.wording import counted
from votewise.platforms.label_studio.client import Client
from votewise.platforms.label_studio.mirror import Mirror
from votewise.platforms.label_studio.project import Project
from votewise.platforms.label_studio.tasks import Task, Tasks
from votewise.platforms.services.connector import (
    LABEL_STUDIO,
    Report,
    Step,
    connections,
    open_requests,
    record_connection,
    round_size,
)
from votewise.platforms.services.contents import Contents
from votewise.platforms.services.http import ServiceDownError

_LARGEST_ROUND = 100


@dataclass(frozen=True)
class LabelStudio:
    """The Label Studio at `url`. docs/label-studio.md has each setting."""

    url: str
    project: int | Literal["new"] | None = None
    title: str = "votewise"
    annotators: int | None = None
    columns: Sequence[str] = ()
    source: str | None = None
    key_env: str | None = None
    batch: int | None = None

    def __post_init__(self) -> None:
        for name in ("annotators", "batch", *["project"] * (self.project != "new")):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)

    def connect(self, campaign: Engine, report: Report) -> "TeamConnector":
        return TeamConnector(self, campaign, report)


class TeamConnector:
    """Each step makes the campaign agree with the annotations, and the queue with the requests.

    Nothing depends on a step having finished, so one can be cut short or repeated at any point.
    """

    def __init__(self, settings: LabelStudio, campaign: Engine, report: Report) -> None:
        self._settings, self._campaign, self._report = settings, campaign, report
        self._source = _source_for(campaign, settings.source)
        self._contents = Contents(campaign, settings.columns)
        self._client = Client(settings.url, settings.key_env)
        self._project = self._find_project()
        self._tasks = Tasks(self._client, self._project)
        self._mirror = Mirror(campaign, self._source, self._project.key)
        self._last_said = ""
        self._by_contents: dict[tuple[str, ...], str] | None = None
        self._attach()

    def close(self) -> None:
        self._client.close()

    def step(self) -> Step:
        try:
            return self._step()
        except ServiceDownError as error:
            self._say(f"{error} It will be tried again.")
            return Step(waiting=True, reason=str(error))

    def _step(self) -> Step:
        if not self._tasks.refresh():
            return Step(waiting=True)
        tasks = self._tasks_by_item()
        changes = self._mirror.update((item, t) for item, own in tasks.items() for t in own)
        if changes:
            self._report(f"Annotations: {', '.join(f'{n} {k}' for k, n in changes.items())}")
        seen_by = self._seen_by(tasks)
        reason = self._top_up(seen_by)
        wanted = Counter(id_key(request.item) for request in self._requests())
        self._fill_queue(tasks, wanted)
        if wanted:
            again = sum(votes for item, votes in wanted.items() if seen_by[item])
            reason = f"Waiting for {counted(wanted.total(), 'vote')} in {self._address()}"
            reason += f", {again} from somebody who has not seen the item." if again else ""
            self._say(reason)
        return Step(waiting=bool(wanted), reason=reason)

    def _top_up(self, seen_by: dict[str, set[str]]) -> str | None:
        """Ask for more when anyone is short of work, and never for what nobody could answer."""
        team = self._settings.annotators or len(self._client.call("GET", "/api/users/"))
        size = self._settings.batch or min(round_size(self._campaign, self._source), _LARGEST_ROUND)
        people = set().union(*seen_by.values()) or {"anyone"}
        while True:
            items = [id_key(request.item) for request in self._drop_unanswerable(seen_by, team)]
            least_work = min(sum(p not in seen_by[item] for item in items) for p in people)
            # What one person has seen must not block the queue, nor pile up without end.
            if least_work > size // 2 or len(items) >= size * team:
                return None
            batch = self._campaign.ask(size - least_work, sources=[self._source], sharing=True)
            if not batch:
                return batch.reason

    def _drop_unanswerable(self, seen_by: dict[str, set[str]], team: int) -> list[Request]:
        """Refund the requests for which too few people are left, and return the others."""
        campaign = self._campaign
        with campaign.journal.writing() as state:
            turns: Counter[str] = Counter()
            kept: list[Request] = []
            dropped: list[Request] = []
            for request in self._requests():
                item = id_key(request.item)
                turns[item] += 1
                (kept if len(seen_by[item]) + turns[item] <= team else dropped).append(request)
            full = {state.items.number(i) for i, p in seen_by.items() if len(p) + turns[i] >= team}
            before = unavailable(state)[self._source]
            set_unavailable(campaign.journal, self._source, full - before, unavailable=True)
            set_unavailable(campaign.journal, self._source, before - full, unavailable=False)
            campaign.release(dropped)
        return kept

    def _fill_queue(self, tasks: dict[str, list[Task]], wanted: Counter[str]) -> None:
        if missing := [item for item in wanted if item not in tasks]:
            self._tasks.add([self._data(item) | {"item": item} for item in missing])
            if any(wanted[item] > 1 for item in missing) and self._tasks.refresh():
                tasks = self._tasks_by_item()
        for item, (first, *copies) in tasks.items():
            self._tasks.offer(first, wanted[item])
            for copy in copies:
                self._tasks.offer(copy, 0)

    def _requests(self) -> list[Request]:
        return open_requests(self._campaign, self._source)

    @staticmethod
    def _seen_by(tasks: dict[str, list[Task]]) -> dict[str, set[str]]:
        seen_by: dict[str, set[str]] = defaultdict(set)
        for item, own in tasks.items():
            seen_by[item].update(*(task.skipped.union(task.answers) for task in own))
        return seen_by

    def _tasks_by_item(self) -> dict[str, list[Task]]:
        tasks = defaultdict(list)
        items = self._campaign.journal.current().items
        for _, task in sorted(self._tasks.by_id.items()):
            item = task.data["item"] if "item" in task.data else self._item_showing(task)
            if item is not None and items.find(item) is not None:
                tasks[id_key(item)].append(task)
        return dict(tasks)

    def _item_showing(self, task: Task) -> str | None:
        """A task that the user added has no id of ours, so it is known by its contents."""
        if self._by_contents is None:
            items = self._contents.table.index[::-1]
            self._by_contents = {tuple(self._data(item).values()): item for item in items}
        return self._by_contents.get(tuple(str(task.data.get(f)) for f in self._project.fields))

    def _data(self, item: str) -> dict[str, str]:
        fields = self._project.fields
        if len(fields) == 1 and (fields == ["text"] or fields[0] not in self._contents.table):
            return {fields[0]: self._contents.text(item)}
        if missing := [name for name in fields if name not in self._contents.table]:
            raise InputError(
                f"Project {self._project.id} shows ${missing[0]}, but the items have no such "
                "column. Change its labeling interface, or give --project new."
            )
        return self._contents.fields(item, fields)

    def _find_project(self) -> Project:
        spec, wanted = self._campaign.spec, self._settings.project
        earlier = [
            c for c in connections(self._campaign, LABEL_STUDIO) if c["source"] == self._source
        ]
        if wanted == "new" or (wanted is None and not earlier):
            return Project.create(self._client, spec, self._settings.title)
        project = Project.find(self._client, spec, wanted or earlier[-1]["project"])
        if wanted is None and (project is None or project.key != earlier[-1]["key"]):
            raise InputError(
                f"This campaign's project, number {earlier[-1]['project']}, is not at "
                f"{self._client.url}. Check the URL, or give --project new."
            )
        if project is None:
            raise InputError(f"There is no project {wanted} at {self._client.url}.")
        return project

    def _attach(self) -> None:
        """Annotations from before the first connection were paid for elsewhere."""
        campaign, project = self._campaign, self._project
        self._tasks.refresh()
        self._data(self._contents.table.index[0])
        known = [(item, task) for item, own in self._tasks_by_item().items() for task in own]
        with campaign.journal.writing():
            is_new = project.key not in {c["key"] for c in connections(campaign, LABEL_STUDIO)}
            if is_new and (found := self._mirror.update(known, price=0)["new"]):
                self._report(f"Earlier annotations, taken over at no cost: {found}")
            record_connection(
                campaign, LABEL_STUDIO, self._source, project=project.id, key=project.key
            )
        answers = [choices for _, task in known for choices in task.answers.values()]
        remarks = {
            "Tasks that are none of this campaign's items": len(self._tasks.by_id) - len(known),
            "Annotations that do not name one class, and are no votes": sum(
                self._mirror.label_of(choices) is None for choices in answers
            ),
            "Waiting tasks that votewise did not add, whose votes are charged too": sum(
                not (task.is_ours or task.is_labeled) for _, task in known
            ),
        }
        for remark, number in remarks.items():
            if number:
                self._report(f"{remark}: {number}")

    def _address(self) -> str:
        return f"{self._client.url}/projects/{self._project.id}"

    def _say(self, line: str) -> None:
        if line != self._last_said:
            self._report(line)
        self._last_said = line


def _source_for(campaign: Engine, wanted: str | None) -> str:
    people = campaign.spec.people
    used = list({earlier["source"] for earlier in connections(campaign, LABEL_STUDIO)})
    choices = [wanted] if wanted else used or people
    if len(choices) != 1 or choices[0] not in people:
        raise InputError(
            "Say with --source which of the campaign's people work in Label Studio: "
            f"{', '.join(people) or 'it has none'}."
        )
    return choices[0]

"""Requests out as files."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO, cast

import pandas as pd

from votewise.api.sheet_guard import check_replaceable, note_blank
from votewise.campaign.checks import one_or_many
from votewise.campaign.engine import Engine
from votewise.campaign.requests import Batch, Request
from votewise.campaign.state import State
from votewise.core.errors import InputError, StorageError, unknown_name
from votewise.core.seeding import stream
from votewise.core.spelling import id_key
from votewise.platforms.sheets import sheet_table, write_sheet
from votewise.platforms.uploads import UPLOADS, tasks_of
from votewise.tables.read import PathLike
from votewise.tables.write import write_delimited


class BatchWriter:
    """Writes requests to a file or a stream: as a sheet, or as the upload of a `platform`.

    They go to one `source`, or to all that are people. With `workers`, each row of a sheet is
    given to one of them.
    """

    def __init__(
        self,
        campaign: Engine,
        output: PathLike | TextIO,
        *,
        platform: str | None = None,
        source: str | None = None,
        workers: Sequence[Any] | None = None,
    ) -> None:
        self._campaign, self._output, self._spec = campaign, output, campaign.spec
        if platform is not None and platform not in UPLOADS:
            raise unknown_name("platform", platform, UPLOADS)
        self._upload = None if platform is None else UPLOADS[platform]
        names = None if workers is None else map(id_key, one_or_many(workers))
        self._team = None if names is None else list(dict.fromkeys(names))
        people = self._spec.people
        self._sources = people if source is None else [source]
        if source is not None:
            self._spec.source_number(source)
        if not self._sources:
            raise InputError("Every source of this campaign is a model. Name one with --source.")
        if len(self._sources) > 1 and (self._team or self._upload):
            raise InputError(f"Say whose batch this is with --source: {', '.join(people)}.")
        if self._upload and (self._team or self._checked_path() is None):
            raise InputError("An upload needs a file's name, and takes no list of workers.")
        self._checked_path()

    def ask(self, n: int) -> Batch:
        """Make up to `n` new requests and write them. If they cannot be written, none is made."""
        batch = self._campaign.ask(n, self._sources, self._team)
        try:
            written = self._write(batch)
        except BaseException as error:
            try:
                self._campaign.release(batch)
            except StorageError:
                raise StorageError(
                    f"{error}\nIts {len(batch)} requests are still open. Write them with --again."
                ) from error
            raise
        if len(written) < len(batch):
            self._campaign.release(set(batch) - set(written))
            batch[:] = written
        return batch

    def again(self) -> Batch:
        """Write the requests that are still open."""
        return Batch(
            self._write([r for r in self._campaign.pending() if r.source in self._sources])
        )

    def _checked_path(self) -> Path | None:
        if not isinstance(self._output, str | os.PathLike):
            return None
        suffixes = [self._upload.suffix] if self._upload else None
        return check_replaceable(self._campaign.journal, self._output, suffixes)

    def _write(self, requests: list[Request]) -> list[Request]:
        # Checked again, since somebody may have saved the file while the models were fitted.
        path, journal = self._checked_path(), self._campaign.journal
        if not requests and path and (self._upload or (path.exists() and self._campaign.pending())):
            return []
        answers = list(map(str, self._spec.choices))
        if self._upload and path:
            items = shown_items(self._campaign, [request.item for request in requests])
            self._upload.write(tasks_of(items, [r.avoid for r in requests]), answers, path)
        else:
            with journal.lock:
                requests, columns = self._sheet_columns(requests, journal.current())
            items = shown_items(self._campaign, [request.item for request in requests])
            table = sheet_table(items, label="", **columns)
            if path is None:
                output = cast(TextIO, self._output)
                write_delimited(table, output)
                output.flush()
                return requests
            write_sheet(table, path, "label", answers, self._spec.instructions)
        note_blank(journal, path)
        return requests

    def _sheet_columns(
        self, requests: list[Request], state: State
    ) -> tuple[list[Request], dict[str, list[str]]]:
        if self._team:
            assigned = _assigned(requests, self._team, state)
            requests = sorted(assigned, key=assigned.__getitem__)
            columns = {"worker": [assigned[request] for request in requests]}
        else:
            columns = {"worker": ["" if r.worker is None else id_key(r.worker) for r in requests]}
            if any(earlier := _earlier_voters(requests, state)):
                columns["avoid"] = [", ".join(names) for names in earlier]
        if len(self._spec.sources) > 1:
            columns["source"] = [request.source for request in requests]
        return requests, columns


def shown_items(campaign: Engine, items: Sequence[Any]) -> pd.DataFrame:
    """The ids and contents of these items, in this order."""
    rows = list(map(campaign.journal.current().items.number, items))
    return campaign.items().take(rows).reset_index(drop=True)


def _voters(item: Any, state: State) -> list[str]:
    """The people who have answered about this item."""
    return [
        id_key(state.workers.ids[worker])
        for worker in state.answers.get(state.items.number(item), ())
        if state.spec.sources[state.worker_source[worker]].kind == "people"
    ]


def _assigned(requests: list[Request], team: list[str], state: State) -> dict[Request, str]:
    """Share out the work evenly. A doubtful worker gets only what nobody else can take."""
    load: Counter[str] = Counter()
    given: defaultdict[Any, set[str]] = defaultdict(set)
    assigned = {}
    for request in requests:
        taken, avoid = (
            {*_voters(request.item, state), *given[request.item]},
            {*map(id_key, request.avoid)},
        )
        if free := [name for name in team if name not in taken]:
            named = None if request.worker is None else id_key(request.worker)
            name = min(free, key=lambda one: (one != named, one in avoid, load[one]))
            assigned[request] = name
            given[request.item].add(name)
            load[name] += 1
    return assigned


def _earlier_voters(requests: list[Request], state: State) -> list[list[str]]:
    """Workers read the sheet, so it names neither the doubtful ones nor all of a control's."""
    voters = [_voters(request.item, state) for request in requests]
    is_control = [state.items.number(request.item) in state.controls for request in requests]
    lengths = [len(names) for names, control in zip(voters, is_control, strict=True) if not control]
    rng = stream(state.spec.seed, "disguise")
    return [
        names[::-1][: rng.choice(lengths or [0])][::-1] if control else names
        for names, control in zip(voters, is_control, strict=True)
    ]

"""Read votes from plain tables and from the exports of crowd platforms."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from io import IOBase
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from votewise.core.errors import InputError
from votewise.platforms.columns import LABEL, WORKER, not_found, usual
from votewise.platforms.exports.export import Answers, Choices
from votewise.platforms.exports.known import export_of
from votewise.platforms.exports.plain import read_plain
from votewise.tables.cells import as_ids, as_text, composed
from votewise.tables.labels import as_labels
from votewise.tables.read import SUFFIXES, PathLike, about, read_rows

_NAME_THE_WORKER = (
    "say whose votes these are with --worker-name (worker_name=), or take each file as one "
    "worker's with --worker-from-filename (worker_from_filename=True)"
)
_REJECTIONS = ("rejected", "tainted")

Work: TypeAlias = tuple[str, str, str]
"""An item, a worker, and the platform's id for the task, which is empty if the file has none."""


@dataclass(frozen=True, eq=False)
class VoteFile:
    """How one file was read.

    `rows` numbers the row that each of its votes came from, and `columns` names all that it has.
    If its platform can reject work afterwards, `tasks` has each vote's task.
    """

    path: Path
    platform: str | None
    origin: Mapping[str, str]
    rows: pd.Index
    columns: Sequence[str]
    tasks: pd.Series | None = None
    rejected: Sequence[Work] = ()


@dataclass(frozen=True, eq=False)
class LoadedVotes:
    """Votes in the order of their files, and what was left out on the way.

    `table` has item, worker and label as categoricals of text. `left_out` counts answers by
    reason, and `unanswered` lists the items whose only answers were blank.
    """

    table: pd.DataFrame
    left_out: dict[str, int]
    unanswered: list[str]
    files: Sequence[VoteFile]

    def locate(self, position: int) -> str:
        """The file and row of the vote at this position in `table`."""
        for file in self.files:
            if position < len(file.rows):
                return f"{file.path}, row {file.rows[position]}"
            position -= len(file.rows)
        raise IndexError("There is no vote at that position.")

    def work(self) -> dict[VoteFile, dict[int, Work]]:
        """Each file's votes that may yet be rejected, by their position in `table`."""
        found: dict[VoteFile, dict[int, Work]] = {file: {} for file in self.files}
        start = 0
        for file in self.files:
            if file.tasks is not None:
                own = self.table.iloc[start : start + len(file.rows)]
                found[file] = dict(enumerate(_work(own["item"], own["worker"], file.tasks), start))
            start += len(file.rows)
        return found


def read_votes(
    path: PathLike | Iterable[PathLike],
    item: str | None = None,
    worker: str | None = None,
    label: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The votes in files or folders, as text in the columns item, worker and label.

    The format, the platform and the columns are recognised where they are clear. Otherwise name
    the `item`, `worker` and `label` columns; `label="ann,bob"` lists a column for each worker.
    Rejected, control and blank answers are left out, and repeats are kept. `load_votes` lists the
    other options, and also reports what was left out.
    """
    return load_votes(path, item, worker, label, **options).table.astype("str")


def load_votes(
    path: PathLike | Iterable[PathLike],
    item: str | None = None,
    worker: str | None = None,
    label: str | None = None,
    *,
    worker_name: str | None = None,
    worker_from_filename: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool = True,
) -> LoadedVotes:
    """As `read_votes`, with an account of the reading.

    `worker_name` is the worker of every vote that names none. `worker_from_filename` takes each
    file as one worker's, whatever its columns say.
    """
    if worker_from_filename and (worker or worker_name):
        raise InputError("Give --worker-from-filename without --worker and --worker-name.")
    paths = vote_files(path)
    choices = Choices(item, worker, label, worker_from_filename)
    exports, tables = [], []
    for file in paths:
        tables.append(
            read_rows(file, sheet=sheet, encoding=encoding, header=header, suits=_holds_votes)
        )
        exports.append(export := export_of(tables[-1]))
        if export:
            with about(file):
                tables[-1] = export.flatten(tables[-1], choices)
    if len(paths) > 1 and exports[0] and all(export is exports[0] for export in exports):
        choices = exports[0].across(tables, choices)
    names = _file_names(paths) if choices.worker_from_filename else [worker_name] * len(paths)
    parts = []
    for file, export, name in zip(paths, exports, names, strict=True):
        with about(file):
            columns = list(tables[0].columns)
            answers = (export.answers if export else read_plain)(tables.pop(0), choices)
            if answers.worker is None and not name:
                raise not_found("worker", columns, also=f", {_NAME_THE_WORKER}")
            read = VoteFile(file, export.name if export else None, {}, pd.Index([]), columns)
            parts.append(_sift(answers, read, name, choices))
        del answers
    # Arrow keeps the memory of the raw text for later use, and fusing needs it more.
    pa.default_memory_pool().release_unused()
    return _merge(parts)


def vote_files(path: PathLike | Iterable[PathLike]) -> list[Path]:
    """The files that these paths stand for: a folder gives its tables, sorted by name."""
    single = isinstance(path, str | os.PathLike | pd.DataFrame | IOBase)
    given: list[Any] = list(path) if isinstance(path, Iterable) and not single else [path]
    if not given or not all(isinstance(one, str | os.PathLike) for one in given):
        raise InputError("Give the path of a file or a folder of votes, or a list of paths.")
    files = []
    for one in (Path(one).expanduser() for one in given):
        files += _tables_in(one) if one.is_dir() else [one]
    return list({file.resolve(): file for file in files}.values())


def _tables_in(folder: Path) -> list[Path]:
    files = sorted(
        file
        for file in folder.iterdir()
        # Excel keeps a lock file named ~$... beside an open workbook.
        if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$"))
    )
    if not files:
        raise InputError(f"{folder}: The folder has no file that ends in {', '.join(SUFFIXES)}.")
    if any(file.stem.lower() == "votes" for file in files):
        return [file for file in files if file.stem.lower() != "items"]
    return files


def _holds_votes(table: pd.DataFrame) -> bool:
    return bool(export_of(table) or (usual(table, LABEL) and usual(table, WORKER)))


def _file_names(paths: Sequence[Path]) -> list[str | None]:
    stems = [path.stem for path in paths]
    if len(set(stems)) == len(stems):
        return list(stems)
    return [f"{path.resolve().parent.name}/{path.name}" for path in paths]


def _sift(answers: Answers, file: VoteFile, name: str | None, choices: Choices) -> LoadedVotes:
    """Keep the answers that are votes, and count the rest."""
    left_out: dict[str, int] = {}
    counts = np.ones(len(answers.label), dtype=bool)
    for reason, marked in answers.left_out.items():
        left_out[reason] = int((counts & np.asarray(marked)).sum())
        counts &= ~np.asarray(marked)
    workers = answers.worker
    if workers is None or choices.worker_from_filename:
        workers = pd.Series(index=answers.label.index, dtype="str")
    columns = [answers.item, workers, answers.label]
    if answers.task is not None:
        marks = [marked for reason, marked in answers.left_out.items() if reason in _REJECTIONS]
        at = np.flatnonzero(np.any(marks, axis=0))
        theirs = as_text(workers.iloc[at]).fillna(name or "")
        rejected = _work(answers.item.iloc[at], theirs, answers.task.iloc[at])
        file = replace(file, tasks=answers.task[counts], rejected=rejected)
    items, workers, labels = columns if counts.all() else [cells[counts] for cells in columns]
    votes = pd.DataFrame(
        {"item": as_ids(items), "worker": as_ids(workers), "label": as_labels(labels)}, labels.index
    )
    blank = votes["label"].isna().to_numpy()
    left_out["blank"] = int(blank.sum())
    blank_items = votes["item"][blank].dropna().unique().tolist()
    if blank.any():
        votes = votes[~blank].apply(lambda cells: cells.cat.remove_unused_categories())
    origin = dict(answers.origin)
    if name and votes["worker"].isna().any():
        votes["worker"] = as_ids(votes["worker"].astype("str").fillna(name))
        origin["worker"] = "the file's name" if choices.worker_from_filename else repr(name)
    _check_complete(votes)
    tasks = None if file.tasks is None else file.tasks[~blank]
    file = replace(file, origin=origin, rows=votes.index, tasks=tasks)
    return LoadedVotes(votes.reset_index(drop=True), left_out, blank_items, [file])


def _work(*columns: pd.Series) -> list[Work]:
    items, workers, tasks = (composed(as_text(c)).str.strip().fillna("").tolist() for c in columns)
    return list(zip(items, workers, tasks, strict=True))


def _check_complete(votes: pd.DataFrame) -> None:
    if (missing := votes["item"].isna()).any():
        raise InputError(f"Row {missing.idxmax()} has a vote but no item. Fill it in.")
    if (missing := votes["worker"].isna()).any():
        raise InputError(
            f"Row {missing.idxmax()} has a vote but no worker. Fill it in, {_NAME_THE_WORKER}."
        )


def _merge(parts: Sequence[LoadedVotes]) -> LoadedVotes:
    table = parts[0].table
    if len(parts) > 1:
        table = pd.concat([part.table.astype("str") for part in parts], ignore_index=True)
        table = table.apply(lambda cells: pd.Series(as_ids(cells))) if len(table) else table
        table["label"] = as_labels(table["label"])
    left_out = sum((Counter(part.left_out) for part in parts), Counter[str]())
    blank = pd.Index([item for part in parts for item in part.unanswered], dtype="str").unique()
    unanswered = blank[~blank.isin(table["item"].unique())].tolist() if len(blank) else []
    return LoadedVotes(table, dict(left_out), unanswered, [part.files[0] for part in parts])

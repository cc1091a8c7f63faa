"""A batch as a platform's upload. Each keeps the `item`, so that its export can be told."""

import html
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from votewise.core.spelling import id_key
from votewise.tables.write import atomic_write, write_table


@dataclass(frozen=True)
class Task:
    """What is shown of an item, how many votes it needs, and who should not give them."""

    item: str
    fields: dict[str, str]
    votes: int
    avoid: list[str]


@dataclass(frozen=True)
class Upload:
    suffix: str
    write: Callable[[Sequence[Task], Sequence[str], Path], None]
    """Called with the tasks, the answers to choose from, and the path."""


def tasks_of(items: pd.DataFrame, avoid: Sequence[frozenset[Any]]) -> list[Task]:
    """`items` has a row for each request. Those for the same item become one task."""
    keys = list(map(id_key, items["item"].tolist()))
    votes = pd.Series(keys).value_counts().to_dict()
    texts = items.astype("str").fillna("").to_dict("records")
    tasks = {
        key: Task(
            key,
            {str(k): v for k, v in row.items() if k != "item"},
            votes[key],
            sorted(map(id_key, names)),
        )
        for key, row, names in zip(keys, texts, avoid, strict=True)
    }
    return list(tasks.values())


def _mturk(tasks: Sequence[Task], answers: Sequence[str], path: Path) -> None:
    rows = [
        {"item": task.item} | {name: _as_html(text) for name, text in task.fields.items()}
        for task in tasks
        for _ in range(task.votes)
    ]
    write_table(pd.DataFrame(rows), path)


def _as_html(text: str) -> str:
    """MTurk pastes a cell into its page as it is, and refuses a file that holds an emoji."""
    escaped = html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
    if escaped.startswith(("=", "+", "-", "@")):
        escaped = f"&#{ord(escaped[0])};{escaped[1:]}"
    return "<br>".join(escaped.splitlines())


def _toloka(tasks: Sequence[Task], answers: Sequence[str], path: Path) -> None:
    records = [
        {
            "input_values": {"item": task.item, **task.fields},
            "overlap": task.votes,
            "unavailable_for": task.avoid,
        }
        for task in tasks
    ]
    _write_json(records, path)


def _label_studio(tasks: Sequence[Task], answers: Sequence[str], path: Path) -> None:
    _write_json([{"data": {"item": task.item, **task.fields}} for task in tasks], path)


def _prodigy(tasks: Sequence[Task], answers: Sequence[str], path: Path) -> None:
    options = [{"id": answer, "text": answer} for answer in answers]
    records = [
        {
            "text": task.fields.get("text", ""),
            "options": options,
            "meta": {"item": task.item} | {k: v for k, v in task.fields.items() if k != "text"},
        }
        for task in tasks
    ]
    _write_json(records, path)


def _write_json(records: list[dict[str, Any]], path: Path) -> None:
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    text = "\n".join(lines) if path.suffix.lower() == ".jsonl" else "[" + ",\n".join(lines) + "]"
    with atomic_write(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


UPLOADS = {
    "label-studio": Upload(".json", _label_studio),
    "mturk": Upload(".csv", _mturk),
    "prodigy": Upload(".jsonl", _prodigy),
    "toloka": Upload(".json", _toloka),
}

"""Label Studio: the full JSON export, and the flat ones (CSV, TSV and JSON-MIN)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.platforms.columns import CONTENT, joined
from votewise.platforms.exports.export import Choices, Export, column, fields, prefixed, unnest
from votewise.tables.cells import as_text, is_true
from votewise.tables.names import named

_CLASS_TYPES = ("choices", "taxonomy", "rating", "pairwise")
_BOOKKEEPING = [
    "id",
    "annotation_id",
    "annotator",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
    "history",
    "was_cancelled",
    "item",
    "avoid",
    "worker",
]
_UPLOAD_PREFIX = r"^(?:/data/|/storage-data/uploaded/\?filepath=)?upload/\d+/[0-9a-f]{8}-"


def _annotations(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    about = {"id": task.get("id")} | fields("data.", task["data"])
    for annotation in task.get("annotations", task.get("completions")) or [{}]:
        author = annotation.get("completed_by")
        answers: dict[str, list[Any]] = {}
        for result in annotation.get("result") or []:
            # A choice that has a position is about a region, not the whole item.
            if result.get("type") in _CLASS_TYPES and not {"start", "x"} & set(result["value"]):
                answers.setdefault(result["from_name"], []).append(result["value"])
        yield (about | fields("result.", answers)) | {
            "completed_by": author["id"] if isinstance(author, dict) else author,
            "was_cancelled": annotation.get("was_cancelled") or annotation.get("skipped"),
            "last_action": annotation.get("last_action"),
        }


def _plain_file_names(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """Each upload puts another random prefix before the same file's name."""
    texts = {name: as_text(cells) for name, cells in table.head(1).items()}
    uploads = [name for name, first in texts.items() if first.str.match(_UPLOAD_PREFIX).any()]
    return table.assign(
        **{n: as_text(table[n]).str.replace(_UPLOAD_PREFIX, "", regex=True) for n in uploads}
    )


def _questions(table: pd.DataFrame) -> list[str]:
    """A flat export does not say which columns were uploaded, and which were answered."""
    if prefixed(table, "data."):
        return prefixed(table, "result.")
    own = [name for name in table.columns if not named([name], *_BOOKKEEPING, *CONTENT)]
    n_tasks = as_text(column(table, "id")).nunique()
    # What differs on every one of many tasks is their content.
    return [name for name in own if not 5 < n_tasks <= as_text(table[name]).nunique()] or own


def _contents(table: pd.DataFrame) -> list[str]:
    others = table.columns.difference([*_BOOKKEEPING, *_questions(table)], sort=False)
    return prefixed(table, "data.") or named(others, *CONTENT) or list(others)


def _across_installs(tables: list[pd.DataFrame], choices: Choices) -> Choices:
    """Colleagues who each run their own copy are all user 1, and number their tasks differently."""
    contents = _contents(tables[0])
    if not contents or not all(set(contents) <= set(table.columns) for table in tables):
        return choices
    tasks = pd.concat([_first_answers(table, contents) for table in tables])

    def varies(what: str, within: str) -> bool:
        return bool((tasks.groupby(within)[what].nunique() > 1).any())

    has_own_ids = choices.item or named(tables[0].columns, "item", "data.item")
    if not has_own_ids and (varies("id", within="content") or varies("content", within="id")):
        choices = replace(choices, item=",".join(contents))
    authors = pd.concat([as_text(_authors(table)) for table in tables])
    if choices.worker or choices.worker_from_filename or authors.nunique() != 1:
        return choices
    if varies("id", within="content"):
        return replace(choices, worker_from_filename=True)
    if varies("answer", within="content"):
        raise InputError(
            "These Label Studio files name one annotator, but differ in their answers. If each is "
            "another person's, add --worker-from-filename; if they are one person's, add "
            f"--worker {_authors(tables[0]).name}."
        )
    return choices


def _authors(table: pd.DataFrame) -> pd.Series:
    authors = column(table, "annotator", "completed_by")
    return authors.mask(authors == "None")  # as CSV has it for a task with no annotation


def _first_answers(table: pd.DataFrame, contents: list[str]) -> pd.DataFrame:
    columns = {
        "id": column(table, "id"),
        "content": joined(table, contents),
        "answer": joined(table, _questions(table) or contents),
    }
    return pd.DataFrame(columns).apply(as_text).drop_duplicates("content")


def _left_out(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "cancelled": is_true(column(table, "was_cancelled")),
        "rejected": column(table, "last_action") == "rejected",
    }


FLAT = Export(
    name="Label Studio",
    marks=["annotation_id", "annotator", "lead_time"],
    item=[["item", "data.item"], ["id"]],
    worker=[["annotator"]],
    questions=_questions,
    left_out=_left_out,
    flatten=_plain_file_names,
    across=_across_installs,
    task="id",
)
FULL = replace(
    FLAT,
    marks=["annotations", "data"],
    worker=[["completed_by"]],
    flatten=lambda table, choices: _plain_file_names(unnest(table, _annotations), choices),
)
COMPLETIONS = replace(FULL, marks=["completions", "data"])

"""Zooniverse: the classification export, whose `annotations` cell holds each task's answer."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from votewise.platforms.exports.export import Choices, Export, column, fields, prefixed, unnest
from votewise.tables.cells import is_true


def _tasks(annotations: list[dict[str, Any]]) -> Iterator[tuple[str, Any]]:
    for annotation in annotations:
        value = annotation.get("value")
        first = value[0] if isinstance(value, list) and value else None
        if isinstance(first, dict) and "task" in first:
            yield from _tasks(annotation["value"])
        elif not (isinstance(first, dict) and "tool" in first):  # a drawing is no class
            yield annotation["task"], value


def _flatten(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    # T0 of one workflow is not the same question as T0 of another.
    several = column(table, "workflow_id").nunique() > 1

    def rows(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        subject: Any = next(iter(json.loads(row.get("subject_data", "{}")).values()), {})
        prefix = f"task.{row['workflow_id']}/" if several else "task."
        answers = dict(_tasks(json.loads(row["annotations"])))
        yield row | fields("subject.", subject) | fields(prefix, answers)

    flat = unnest(table, rows)
    if several and choices.label:
        workflow = choices.label.removeprefix("task.").partition("/")[0]
        flat["other workflow"] = flat["workflow_id"].astype(str) != workflow
    return flat


CLASSIFICATIONS = Export(
    name="Zooniverse",
    marks=["classification_id", "annotations", "subject_ids"],
    item=[["subject.item"], ["subject_ids"]],
    worker=[["user_name"]],
    questions=lambda table: prefixed(table, "task."),
    left_out=lambda table: {
        "from another workflow": is_true(column(table, "other workflow")),
        "control": is_true(column(table, "gold_standard")),
    },
    flatten=_flatten,
)

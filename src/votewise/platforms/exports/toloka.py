"""Toloka: a pool's results as TSV, one task a row, and assignments as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from votewise.platforms.columns import joined
from votewise.platforms.exports.export import Choices, Export, column, fields, prefixed, unnest
from votewise.tables.cells import says


def _with_inputs(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """Task ids are optional in the download. Without them, what a task shows identifies it."""
    inputs = prefixed(table, "INPUT:")
    return table.assign(inputs=joined(table, inputs)) if inputs else table


def _left_out(table: pd.DataFrame) -> dict[str, Any]:
    status = column(table, "ASSIGNMENT:status")
    reasons = {word: says(status, word) for word in ("rejected", "expired", "skipped")}
    rejected = says(column(table, "ACCEPT:verdict"), "-")
    return reasons | {
        "rejected": reasons["rejected"] | rejected,
        "unfinished": says(status, "active"),
        "control": table[prefixed(table, "GOLDEN:")].notna().any(axis=1),
    }


def _tasks(assignment: dict[str, Any]) -> Iterator[dict[str, Any]]:
    solutions = assignment.get("solutions", [{}] * len(assignment["tasks"]))
    for task, solution in zip(assignment["tasks"], solutions, strict=True):
        known = (task.get("known_solutions") or [{}])[0]
        about = {"task_id": task.get("id"), "worker_id": assignment["user_id"]}
        yield (
            fields("ASSIGNMENT:", about | {"status": assignment.get("status")})
            | fields("INPUT:", task.get("input_values"))
            | fields("OUTPUT:", solution.get("output_values"))
            | fields("GOLDEN:", known.get("output_values"))
        )


RESULTS = Export(
    name="Toloka",
    marks=["ASSIGNMENT:worker_id"],
    item=[["INPUT:item"], ["ASSIGNMENT:task_id"], ["inputs"]],
    worker=[["ASSIGNMENT:worker_id"]],
    questions=lambda table: prefixed(table, "OUTPUT:"),
    left_out=_left_out,
    flatten=_with_inputs,
    task="ASSIGNMENT:task_id",
)
ASSIGNMENTS = replace(
    RESULTS,
    marks=["tasks", "user_id", "pool_id"],
    flatten=lambda table, choices: _with_inputs(unnest(table, _tasks), choices),
)

"""Appen, once Figure Eight and CrowdFlower: the full report as CSV, and the JSON report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from votewise.platforms.exports.export import Export, column, fields, prefixed, unnest
from votewise.tables.cells import is_true
from votewise.tables.names import named


def _questions(table: pd.DataFrame) -> list[str]:
    """Only a twin column for test answers tells a question from the uploaded data."""
    own = [name for name in table.columns if not name.startswith(("_", "orig_"))]
    twinned = [name for name in own if named(own, f"{name}_gold")]
    return twinned or [name for name in own if not named([name], "item", "text", "avoid", "worker")]


def _left_out(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "tainted": is_true(column(table, "_tainted")),
        "rejected": is_true(column(table, "_rejected")),
        "control": is_true(column(table, "_golden")),
    }


def _judgments(unit: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for judgment in unit["results"]["judgments"]:
        about = {f"_{key}": judgment.get(key) for key in ("worker_id", "tainted", "rejected")}
        about |= {"_unit_id": unit["id"], "_golden": judgment.get("golden")}
        yield about | fields("", unit.get("data")) | fields("answer.", judgment["data"])


FULL_REPORT = Export(
    name="Appen",
    marks=["_unit_id", "_worker_id"],
    item=[["item"], ["_unit_id"]],
    worker=[["_worker_id"]],
    questions=_questions,
    left_out=_left_out,
    task="_unit_id",
)
JSON_REPORT = replace(
    FULL_REPORT,
    marks=["job_id", "results", "data"],
    questions=lambda table: prefixed(table, "answer."),
    flatten=lambda table, choices: unnest(table, _judgments),
)

"""Prodigy: the JSON Lines of `db-out`, from a yes-or-no or a multiple-choice interface."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.platforms.exports.export import Choices, Export, column, fields, unnest
from votewise.tables.cells import as_text, says


def _decision(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "options" not in task and str(task.get("_view_id")).endswith("_manual"):
        raise InputError("This Prodigy export marks spans or regions, and chooses no class.")
    row = {"answer": None} | task | fields("meta.", task.get("meta"))
    row["annotator"] = task.get("_annotator_id") or task.get("_session_id")
    yield row | ({"accept": task.get("accept", [])} if "options" in task else {})


def _flatten(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    table = unnest(table, _decision)
    # With several yes-or-no questions about one text, each pair is an item of its own.
    asked = as_text(column(table, "label"))
    if "options" not in table and asked.nunique() > 1:
        for name in {"item", "meta.item"} & set(table.columns):
            table[name] = as_text(table[name]) + "/" + asked
    return table


def _left_out(table: pd.DataFrame) -> dict[str, Any]:
    # Without options to choose from, rejecting is the vote "no".
    return {
        "skipped": says(table["answer"], "ignore"),
        "rejected": says(table["answer"], "reject") & column(table, "options").notna(),
    }


DATASET = Export(
    name="Prodigy",
    marks=["_task_hash", "_input_hash", "answer"],
    item=[["item"], ["meta.item"], ["_task_hash"]],
    worker=[["annotator"]],
    questions=lambda table: ["accept" if "options" in table else "answer"],
    left_out=_left_out,
    flatten=_flatten,
)

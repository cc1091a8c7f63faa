"""Qualtrics: a row a response and a column an item, under two or three header rows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.platforms.columns import WORKER, usual
from votewise.platforms.exports.export import (
    Answers,
    Choices,
    Export,
    column,
    stacked,
    worker_columns,
)
from votewise.platforms.exports.wide import sharing_answers
from votewise.tables.cells import as_text, says
from votewise.tables.names import chosen, listing, named

_METADATA = [
    "StartDate",
    "EndDate",
    "Status",
    "IPAddress",
    "Progress",
    "Duration(inseconds)",
    "Finished",
    "RecordedDate",
    "ResponseId",
    "RecipientLastName",
    "RecipientFirstName",
    "RecipientEmail",
    "ExternalReference",
    "LocationLatitude",
    "LocationLongitude",
    "DistributionChannel",
    "UserLanguage",
    "ResponseSet",
    "ExternalDataReference",
    "LocationAccuracy",
]
_IMPORT_ID = re.compile(r"ImportId\W+([\w#]+)")
_CLOSED_QUESTION = re.compile(r"(\d+_)?(QID\d+)(#\d+)?(_\d+)*")
_NOT_A_CHOICE = re.compile(r"_TEXT$|_DO(_|$)|(First|Last) Click|Page Submit|Click Count")


@dataclass(frozen=True)
class _Survey(Export):
    def answers(self, table: pd.DataFrame, choices: Choices) -> Answers:
        dates = as_text(column(table, "StartDate").head(2))
        n_headers = int((~dates.str.match(r"\d") & dates.notna()).sum())
        headers, table = table.iloc[:n_headers], table.iloc[n_headers:]
        if choices.item and choices.label:
            return super().answers(table, choices)
        workers = worker_columns(table, choices, self.worker)
        if choice := choices.label or choices.item:
            items = chosen(table.columns, choice, "label")
        else:
            items = _items(headers, table.drop(columns=workers))
        rows, names, labels = stacked(table, items)
        return Answers(
            names,
            table[workers[0]].take(rows) if workers else None,
            labels,
            {"item": f"the columns {listing(items, 4)}", "worker": ", ".join(workers)},
            {reason: marked.take(rows) for reason, marked in self.left_out(table).items()},
        )


def _items(headers: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    """The columns that put one question about many items, without consent, age and the like."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name in _questions(table):
        wording, import_id = [*as_text(headers[name]).fillna(""), "", ""][:2]
        code = _IMPORT_ID.search(import_id)
        closed = _CLOSED_QUESTION.fullmatch(code[1]) if code else None
        if (closed or not code) and table[name].notna().any():
            # Loop & Merge numbers a question's repeats; elsewhere they open with the same words.
            looped = re.fullmatch(r"\d+_(.+)", name)
            groups[looped[1] if looped else re.split(r"[?.:\n]| - ", wording)[0]].append(name)
    columns = [name for group in groups.values() for name in group]
    repeated = [group for group in groups.values() if len(group) > 1]
    largest = max(repeated, key=len, default=[])
    # A second repeated question is a second thing asked of each item, unless it is small.
    share = 0.5 if len(repeated) == 1 else 0.75
    if largest and len(largest) >= share * len(columns):
        return largest
    # Answers in words tell the questions apart; answers coded 1, 2, 3 all look alike.
    alike = sharing_answers(table[columns])
    worded = not all(as_text(table[name]).dropna().str.fullmatch(r"-?\d+").all() for name in alike)
    if columns and len(repeated) < 2 and worded and alike == columns:
        return columns
    raise InputError(
        f"Cannot tell which of the questions {listing(columns)} are the items. List them with "
        "--label (label= in Python), as in --label Q2,Q3 or --label 'Q2_*'."
    )


def _questions(table: pd.DataFrame) -> list[str]:
    others = {*named(table.columns, *_METADATA), *usual(table.columns, WORKER)}
    return [name for name in table if name not in others and not _NOT_A_CHOICE.search(name)]


def _left_out(table: pd.DataFrame) -> dict[str, Any]:
    status = column(table, "Status")
    return {
        "preview": says(status, "1", "2", "17", "survey preview", "survey test", "offline preview"),
        "spam": says(status, "8", "9", "12", "spam", "preview spam", "imported spam"),
        "unfinished": says(column(table, "Finished"), "0", "false"),
    }


SURVEY = _Survey(
    name="Qualtrics",
    marks=["StartDate", "ResponseId", "Finished"],
    item=[],
    worker=[*WORKER, ["ResponseId"]],
    questions=_questions,
    left_out=_left_out,
)

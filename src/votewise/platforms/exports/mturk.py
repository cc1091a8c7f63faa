"""Amazon Mechanical Turk: a batch's results, one assignment a row."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

import pandas as pd

from votewise.platforms.exports.export import Choices, Export, column, fields, prefixed, unnest
from votewise.tables.cells import as_text, is_true, says
from votewise.tables.names import chosen, named

_CONTROL = re.compile(r"ctrl|control|gold|attention", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*?)[_.-]?(\d+)(\D*)")

_Numbered: TypeAlias = dict[str, dict[int, str]]
"""For each name without its number, the column of each number."""


def _flatten(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    if named(table.columns, "Answer.taskAnswers"):
        table = unnest(table, _unpack_form)
    return _one_item_a_row(_join_radio_buttons(table, choices), choices)


def _unpack_form(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Crowd HTML elements may send the whole form as JSON in one cell."""
    forms = json.loads(row.pop(next(iter(named(row, "Answer.taskAnswers")), ""), "[]"))
    yield row | fields("Answer.", forms[0] if forms else {})


def _join_radio_buttons(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """Radio buttons come as a true-or-false column each: `Answer.mood.glad` or `Answer.glad.on`."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in prefixed(table, "Answer."):
        question, _, option = name.rpartition(".")
        if option == "on":
            question, option = "Answer.choice", question.partition(".")[2]
        if "." in question and says(table[name].dropna(), "true", "false").all():
            groups[question][name] = option
    for question, options in groups.items():
        if len(options) > 1 and choices.label not in options:
            ticks = table[list(options)].apply(is_true).to_numpy()
            picks = [
                [o for o, on in zip(options.values(), row, strict=True) if on] for row in ticks
            ]
            table = table.drop(columns=list(options)).assign(**{question: picks})
    return table


def _one_item_a_row(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """Unfold a HIT that shows several items: `Answer.x_3` is the answer about `Input.x_3`."""
    inputs = _numbered(table, "Input.")
    answers = _answers_per_item(_numbered(table, "Answer."), inputs, choices.label)
    if not answers:
        return table
    shared = table.drop(columns=prefixed(table, "Answer."))
    # An id of the whole HIT needs the item's place in it.
    ids = chosen([*shared, *inputs], choices.item, "item") if choices.item else []
    ids = [] if set(ids) & set(inputs) else ids or named(shared, "HITId", "Input.item")
    parts = []
    for number in sorted({number for columns in answers.values() for number in columns}):
        own = {stem: table[c[number]] for stem, c in (inputs | answers).items() if number in c}
        places = {name: as_text(table[name]) + f"/{number}" for name in ids}
        # The last HIT of a batch may have fewer items than places.
        parts.append(shared.assign(**places | own)[pd.DataFrame(own).notna().any(axis=1)])
    for name in filter(_CONTROL.search, prefixed(table, "Answer.")):
        parts.append(shared[table[name].notna()].assign(control=True))
    return pd.concat(parts).sort_index(kind="stable")


def _answers_per_item(answers: _Numbered, inputs: _Numbered, choice: str | None) -> _Numbered:
    if choice is None:
        return {
            stem: columns
            for stem, columns in answers.items()
            if not _CONTROL.search(stem) and _is_per_item(stem, columns, inputs)
        }
    wanted = re.sub(r"\*|_N$", "", choice)
    stems = [stem for stem in answers if named([stem, stem.partition(".")[2]], wanted)]
    return {choice: answers[stems[0]]} if stems else {}


def _numbered(table: pd.DataFrame, prefix: str) -> _Numbered:
    groups: _Numbered = defaultdict(dict)
    for name in prefixed(table, prefix):
        if match := _NUMBERED.fullmatch(name):
            groups[match[1] + match[3]][int(match[2])] = name
    return {stem: columns for stem, columns in groups.items() if len(columns) > 1}


def _is_per_item(stem: str, columns: dict[int, str], inputs: _Numbered) -> bool:
    # Two answers beside text1 and text2 may as well be two questions about one pair.
    return any(
        set(columns) <= set(shown)
        and (
            len(columns) > 2
            or named([name.partition(".")[2]], stem.partition(".")[2], "item", "id")
        )
        for name, shown in inputs.items()
    )


def _questions(table: pd.DataFrame) -> list[str]:
    return [name for name in prefixed(table, "Answer.") if not _CONTROL.search(name)]


def _left_out(table: pd.DataFrame) -> dict[str, Any]:
    rejected = says(column(table, "AssignmentStatus"), "rejected")
    # Requesters mark a downloaded file in its Reject column, to upload it again.
    marked = as_text(column(table, "Reject")).str.strip().fillna("") != ""
    return {"rejected": rejected | marked, "control": is_true(column(table, "control"))}


BATCH = Export(
    name="MTurk",
    marks=["HITId", "WorkerId", "Answer.*"],
    item=[["Input.item"], ["HITId"]],
    worker=[["WorkerId"]],
    questions=_questions,
    left_out=_left_out,
    flatten=_flatten,
    task="HITId",
)

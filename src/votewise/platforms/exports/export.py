"""What a platform declares about its export, and how that picks the votes out of a table."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from votewise.core.errors import InputError
from votewise.platforms.columns import LABEL, Ranks, columns_for, joined, not_found
from votewise.tables.names import chosen, first_named, named, only

_FREE_TEXT = re.compile(r"comment|feedback|reason|rationale|explanation|\bnotes?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns; None leaves it to the export's declaration."""

    item: str | None = None
    worker: str | None = None
    label: str | None = None
    worker_from_filename: bool = False


@dataclass(frozen=True, eq=False)
class Answers:
    """Answers in long form. The columns share one index, which numbers the file's rows.

    `left_out` marks the answers that are no votes, by reason; the first reason that fits counts.
    `origin` says, for the summary, where the item, the worker and the label were found.
    `task` is the platform's own id for what was answered, if it can reject answers afterwards.
    """

    item: pd.Series
    worker: pd.Series | None
    label: pd.Series
    origin: Mapping[str, str]
    left_out: Mapping[str, Any] = field(default_factory=dict)
    task: pd.Series | None = None


@dataclass(frozen=True)
class Export:
    """A platform's file, known by the columns in `marks`.

    `flatten` gives a table with one answer a row; `questions` lists its columns of answers.
    `across` may revise the choices once it has seen the flat tables of several files.
    A platform that can reject answers afterwards names its column of `task` ids.
    """

    name: str
    marks: Sequence[str]
    item: Ranks
    worker: Ranks
    questions: Callable[[pd.DataFrame], Iterable[str]]
    left_out: Callable[[pd.DataFrame], Mapping[str, Any]]
    flatten: Callable[[pd.DataFrame, Choices], pd.DataFrame] = lambda table, choices: table
    across: Callable[[list[pd.DataFrame], Choices], Choices] = lambda tables, choices: choices
    task: str | None = None

    def matches(self, table: pd.DataFrame) -> bool:
        names = [name.lower() for name in table.columns]
        return all(fnmatch.filter(names, mark.lower()) for mark in self.marks)

    def answers(self, table: pd.DataFrame, choices: Choices) -> Answers:
        items = columns_for(table, "item", choices.item, self.item)
        if not items:
            raise not_found("item", table.columns)
        workers = worker_columns(table, choices, self.worker)
        label = self._question(table, choices.label)
        answers = long_answers(table, items, workers, label, self.left_out(table))
        return replace(answers, task=column(table, self.task)) if self.task else answers

    def _question(self, table: pd.DataFrame, choice: str | None) -> str:
        questions = list(self.questions(table))
        if choice is not None:
            try:
                candidates = chosen(questions, choice, "label")
            except InputError:
                candidates = chosen(table.columns, choice, "label")
        else:
            answered = [name for name in questions if table[name].notna().any()] or questions
            closed = [name for name in answered if not _FREE_TEXT.search(name)]
            candidates = closed or answered
        found = only(candidates, "label") or first_named(table.columns, LABEL[:1], "label")
        if not found:
            raise InputError(f"This {self.name} export has no answers that choose a class.")
        return found


def worker_columns(table: pd.DataFrame, choices: Choices, ranks: Ranks) -> list[str]:
    if choices.worker_from_filename:
        return []
    return columns_for(table, "worker", choices.worker, ranks)


def long_answers(
    table: pd.DataFrame,
    items: list[str],
    workers: list[str],
    label: str,
    left_out: Mapping[str, Any],
) -> Answers:
    origin = {"item": ", ".join(items), "worker": ", ".join(workers), "label": label}
    worker = joined(table, workers) if workers else None
    return Answers(joined(table, items), worker, table[label], origin, left_out)


def column(table: pd.DataFrame, *names: str) -> pd.Series:
    """The column of this name, or blanks where the export has none."""
    found = [name for name in names if name in table] or named(table.columns, *names)
    return table[found[0]] if found else pd.Series(index=table.index, dtype="str")


def prefixed(table: pd.DataFrame, prefix: str) -> list[str]:
    return [name for name in table.columns if name.lower().startswith(prefix.lower())]


def unnest(
    table: pd.DataFrame, rows_of: Callable[[dict[str, Any]], Iterable[dict[str, Any]]]
) -> pd.DataFrame:
    """The flat rows that each nested record gives, under the record's number."""
    rows, numbers = [], []
    for number, record in zip(table.index, table.to_dict("records"), strict=True):
        try:
            found = list(rows_of({key: cell for key, cell in record.items() if _is_set(cell)}))
        except InputError:
            raise
        except (AttributeError, KeyError, IndexError, TypeError, ValueError) as error:
            raise InputError(
                f"Row {number} is not laid out as the platform exports it ({error!r}). "
                "Export the file again."
            ) from error
        rows += found
        numbers += [number] * len(found)
    if not rows:
        raise InputError("The export has no answers yet.")
    return pd.DataFrame(rows, index=numbers, dtype=object)


def fields(prefix: str, values: Mapping[str, Any] | None) -> dict[str, Any]:
    return {prefix + name: value for name, value in (values or {}).items()}


def stacked(table: pd.DataFrame, columns: Sequence[str]) -> tuple[Any, pd.Series, pd.Series]:
    """The filled cells of these columns, row by row: row positions, column names and values."""
    rows, places = np.nonzero(table[list(columns)].notna().to_numpy())
    index = table.index[rows]
    cells = pd.concat([table[name].dropna() for name in columns], ignore_index=True)
    by_row = np.empty(len(rows), dtype=np.int64)
    by_row[np.argsort(places, kind="stable")] = np.arange(len(rows))
    names = pd.Categorical.from_codes(places, pd.Index(columns, dtype="str"))
    return rows, pd.Series(names, index), cells.take(by_row).set_axis(index)


def _is_set(cell: Any) -> bool:
    return not (pd.api.types.is_scalar(cell) and pd.isna(cell))

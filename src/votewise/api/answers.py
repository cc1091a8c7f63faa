"""From the answers that workers gave to classes."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from votewise.api.numbering import BLANK, distinct, renumbered, tidy
from votewise.core.arrays import Ints
from votewise.core.classes import found_classes
from votewise.core.errors import InputError
from votewise.core.spelling import label_key
from votewise.tables.labels import as_labels

UNSURE = -2
MOST_CLASSES = 2000
_MAY_BE_SEVERAL = re.compile(r"^[\[{]|^\(\)$|[|,;\n]")


class Answers(NamedTuple):
    """Each row's class number, `BLANK` or `UNSURE`."""

    numbers: Ints
    classes: list[Any]


def number_answers(
    column: pd.Series,
    declared: Sequence[Any] | None,
    gold: Sequence[Any],
    unsure: str | None,
    locate: Callable[[int], str],
) -> Answers:
    """Without declared classes, those of the votes and the gold serve, each as mostly spelled."""
    rows, values = distinct(column)
    if declared is None and len(values) > MOST_CLASSES:
        raise InputError(
            f"The votes hold {len(values):,} different answers, and at most {MOST_CLASSES:,} "
            "classes can be fused. Check that the right column is taken as the label."
        )
    answers = [value.strip() if isinstance(value, str) else tidy(value) for value in values]
    plain = set(map(label_key, declared or ()))
    if any(_MAY_BE_SEVERAL.search(str(a)) and label_key(a) not in plain for a in answers):
        # Values are numbered as they first appear, so this finds the first row of each.
        first_rows = 1 + np.searchsorted(np.maximum.accumulate(rows), np.arange(len(values)))
        unpacked = as_labels(pd.Series(list(values), first_rows, dtype=object))
        answers = ["" if pd.isna(answer) else answer for answer in unpacked]
    classes = declared or _found(answers, _uses(rows, answers), gold, unsure)
    numbers = {"": BLANK} | ({} if unsure is None else {label_key(unsure): UNSURE})
    numbers |= {label_key(name): number for number, name in enumerate(classes)}
    for place, answer in enumerate(answers):
        if label_key(answer) not in numbers:
            raise InputError(
                f"The answer {answer!r} in {locate(int(np.argmax(rows == place)))} is not one of: "
                f"{', '.join(map(str, classes))}. Correct it, or declare it as a class or as the "
                "unsure answer."
            )
    new = np.array([numbers[label_key(answer)] for answer in answers], int)
    return Answers(renumbered(rows, new), list(classes))


def _uses(rows: Ints, answers: list[Any]) -> Ints:
    """How often each answer was given. That matters only if a class has several spellings."""
    if len(set(map(label_key, answers))) == len(answers):
        return np.ones(len(answers), int)
    return np.bincount(rows + 1)[1:]


def _found(answers: list[Any], uses: Ints, gold: Sequence[Any], unsure: str | None) -> list[Any]:
    usual_first = sorted(zip(-uses, map(repr, answers), range(len(answers)), strict=True))
    voted = (answers[place] for *_, place in usual_first)
    return found_classes(voted, sorted(map(tidy, gold), key=repr), unsure)

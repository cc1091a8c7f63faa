"""Answers as labels: one spelling for each class, and one class in each answer."""

import ast
import json
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from votewise.core.errors import InputError
from votewise.core.spelling import id_key, label_key
from votewise.tables.cells import as_text, respelled

_WRAPPERS = ("choices", "taxonomy", "rating", "selected", "choice", "label", "value")


def as_labels(answers: pd.Series) -> pd.Categorical:
    """Each class in its commonest spelling; a blank is missing. The index numbers the rows."""
    if answers.dtype == object:
        answers = as_text(answers.map(_flat, na_action="ignore"))
    codes, distinct = pd.factorize(answers)
    picks = [_picks(_parsed(id_key(answer))) for answer in distinct]
    alone = {label_key(pick[0]) for pick in picks if len(pick) == 1}
    for code, pick in enumerate(picks):
        if len(pick) > 1 or (pick and _lists_classes(pick[0], alone)):
            raise InputError(
                f"Row {answers.index[np.argmax(codes == code)]} has several labels in one answer: "
                f"{str(distinct[code])[:80]!r}. Multi-label answers are not supported: give each "
                "vote one class, or ask one yes-or-no question for each label."
            )
    spellings = [_tidied(pick[0]) if pick else "" for pick in picks]
    counts = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    return respelled(codes, _one_spelling(spellings, counts))


def _one_spelling(spellings: list[str], counts: Any) -> pd.Series:
    """For each spelling, the commonest one of its class, whatever the order of the rows."""
    uses = pd.Series(counts, spellings, dtype=int).groupby(level=0).sum().to_dict()
    best: dict[str, str] = {}
    for spelling in sorted(uses, key=lambda text: (-uses[text], len(text), text)):
        key = label_key(spelling)
        # A table with gaps turns 1 into 1.0 on its way through pandas.
        best.setdefault(key, key if re.fullmatch(r"[+-]?\d+", key) else spelling)
    return pd.Series([best[label_key(spelling)] for spelling in spellings], dtype="str")


def _tidied(label: str) -> str:
    label = unicodedata.normalize("NFC", label.strip())
    # Spreadsheets and word processors restyle numbers: 2E+00, or a long minus sign.
    number = label.replace("\u2212", "-")
    if re.fullmatch(r"-?\d(\.\d+)?[Ee][+-]\d\d", number):
        return id_key(float(number))
    return number if re.fullmatch(r"-[\d.]+", number) else label


def _flat(answer: Any) -> Any:
    if isinstance(answer, list | tuple | dict | np.ndarray):
        return json.dumps(answer, ensure_ascii=False, default=_plain)
    return answer


def _plain(cell: Any) -> Any:
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)


def _parsed(text: str) -> Any:
    """A list or an object that was written into a cell, as JSON or by Python."""
    if text.lstrip().startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            try:
                return parse(text.strip())
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return text


def _picks(answer: Any) -> list[str]:
    if isinstance(answer, list | tuple | set):
        return [pick for part in answer for pick in _picks(part)]
    if not isinstance(answer, dict):
        return [] if answer is None else [id_key(answer)]
    if answer and all(isinstance(ticked, bool) for ticked in answer.values()):
        return [str(name) for name, ticked in answer.items() if ticked]
    wrapper = next((name for name in _WRAPPERS if name in answer), None)
    if wrapper == "taxonomy":
        return [" > ".join(_picks(path)) for path in answer[wrapper] or []]
    return _picks(answer[wrapper] if wrapper else list(answer.values()))


def _lists_classes(answer: str, classes: set[str]) -> bool:
    """Platforms join ticked boxes with | or ; or a line break. A comma may be part of a label."""
    ticked = re.split(r"[|;\n]", answer.strip())
    if len(ticked) > 1 and any(label_key(part) in classes for part in ticked):
        return True
    listed = answer.split(",")
    return len(listed) > 1 and all(label_key(part) in classes for part in listed)

"""The classes of votes and gold for which nobody has declared any."""

import re
from collections.abc import Iterable
from typing import Any

from votewise.core.errors import InputError
from votewise.core.spelling import label_key, spellings

_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def found_classes(answers: Iterable[Any], gold: Iterable[Any], unsure: str | None) -> list[Any]:
    """In numeric or else alphabetical order, so that 1, yes, true and pos come second of two.

    Each is spelled as it first comes in `answers`, or else in `gold`.

    >>> found_classes(["10", "9.5", "10.0", "?"], ["10", "-1"], unsure="?")
    ['-1', '9.5', '10']
    """
    found, in_gold = spellings(answers, label_key), spellings(gold, label_key)
    for nothing in ("", label_key(unsure or "")):
        found.pop(nothing, None)
        in_gold.pop(nothing, None)
    if len(found) > 1 and in_gold and not found.keys() & in_gold.keys():
        raise InputError(
            f"The gold has the classes {list(in_gold.values())}, but the votes have "
            f"{list(found.values())}. Spell them alike."
        )
    found = in_gold | found
    numeric = all(map(_NUMBER.fullmatch, found))
    return [
        found[key] for key in sorted(found, key=lambda key: (float(key) if numeric else 0, key))
    ]

"""Column names as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from votewise.core.errors import InputError

GOLD_NAMES = ("gold", "gold label", "truth", "true label", "ground truth")
_NOISE = re.compile(r" \(\d+\)$|[\W_]+")


def name_key(name: str) -> str:
    """What is left of a name without its case, spacing, punctuation and repeat number.

    >>> name_key(" Worker ID"), name_key("worker_id"), name_key("label (2)")
    ('workerid', 'workerid', 'label')
    """
    return _NOISE.sub("", name.casefold()) or name


def named(columns: Iterable[str], *names: str) -> list[str]:
    """The columns that go by any of these names."""
    keys = {name_key(name) for name in names}
    return [column for column in columns if name_key(column) in keys]


def distinct_names(names: Iterable[object]) -> list[str]:
    """Names without padding. A blank one becomes its column's number; a repeat is numbered."""
    seen: Counter[str] = Counter()
    result = []
    for number, typed in enumerate(names, start=1):
        name = str(typed).strip() or str(number)
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result


def listing(names: Iterable[object], most: int = 20) -> str:
    quoted = [repr(str(name)[:60]) for name in names]
    rest = len(quoted) - most
    return ", ".join(quoted[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def only(candidates: Sequence[str], role: str, option: str | None = None) -> str | None:
    """The one candidate, if there is one. Between several, the user chooses."""
    if len(candidates) > 1:
        raise InputError(
            f"The {role} could be any of {listing(candidates)}. "
            f"Choose one with --{option or role} ({option or role}= in Python)."
        )
    return candidates[0] if candidates else None


def first_named(columns: Iterable[str], ranks: Iterable[Sequence[str]], role: str) -> str | None:
    """The column for a role, from the first rank of usual names that the table has."""
    columns = list(columns)
    return only(next(filter(None, (named(columns, *rank) for rank in ranks)), []), role)


def chosen(columns: Iterable[str], choice: str, option: str) -> list[str]:
    """The columns that the user means by a name, a list `a,b`, a range `a..f` or a pattern `Q*`.

    A platform's prefix, as in `Answer.topic` or `OUTPUT:topic`, may be left off.
    """
    columns = list(columns)
    if choice in columns:
        return [choice]
    first, _, last = choice.partition("..")
    if first in columns and last in columns:
        found = columns[columns.index(first) : columns.index(last) + 1]
    elif "*" in choice and "," not in choice:
        found = [name for name in columns if fnmatchcase(name.casefold(), choice.casefold())]
    elif "," in choice and not named(columns, choice):
        found = [name for part in choice.split(",") for name in chosen(columns, part, option)]
    else:
        matches = named(columns, choice) or [
            name for name in columns if named(re.split("[.:]", name, maxsplit=1)[1:], choice)
        ]
        found = matches if only(matches, option) else []
    if not found:
        raise InputError(
            f"There is no column {choice!r} for --{option}. The columns are {listing(columns)}."
        )
    return list(dict.fromkeys(found))

"""The names that people give their columns, likeliest rank first, and how one is picked."""

from collections.abc import Iterable, Sequence

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.cells import as_text
from votewise.tables.names import GOLD_NAMES, chosen, first_named, listing, named

Ranks = Sequence[Sequence[str]]


def _with_ids(nouns: str) -> list[str]:
    return [noun + ending for noun in nouns.split() for ending in ("", " id")]


_THINGS = "task question unit example instance sample object subject document doc record image"
_WRITINGS = "text sentence tweet review post"
_PEOPLE = "worker annotator rater coder judge labeler labeller voter performer contributor reviewer"
_ANSWERS = "answer response vote annotation judgment judgement choice rating class category"

BARE_IDS = ["id", "uid", "uuid", "key"]
ITEM: Ranks = [
    ["item"],
    ["task", "unit", *(f"{noun} id" for noun in f"item {_THINGS} {_WRITINGS}".split())],
    BARE_IDS,
]
TEXT: Ranks = [
    ["text"],
    [
        "content",
        "taskcontent",
        "body",
        "sentence",
        "review",
        "tweet",
        "message",
        "document",
        "abstract",
        "comment",
    ],
]
CONTENT = [*_THINGS.split(), *TEXT[0], *TEXT[1], "url", "file", "filename", "image url", "title"]
WORKER: Ranks = [
    ["worker"],
    [*_with_ids(_PEOPLE), "worker name", "annotator name", "prolific pid", "prolific id"],
    [*_with_ids("user participant respondent"), "user name"],
]
LABEL: Ranks = [["label"], [*_ANSWERS.split(), "labels", "label id"], ["sentiment", "value"]]
GOLD: Ranks = [GOLD_NAMES[:1], GOLD_NAMES[1:]]


def usual(columns: Iterable[str], *roles: Ranks) -> list[str]:
    """The columns that have a usual name for any of these roles."""
    return named(columns, *(name for ranks in roles for rank in ranks for name in rank))


def columns_for(table: pd.DataFrame, role: str, choice: str | None, ranks: Ranks) -> list[str]:
    """The columns that the user chose for a role, or else the one with a usual name, if any."""
    if choice is not None:
        return chosen(table.columns, str(choice), role)
    found = first_named(table.columns, ranks, role)
    return [found] if found else []


def joined(table: pd.DataFrame, columns: Sequence[str], separator: str = "/") -> pd.Series:
    """One column as it is, or several as one text."""
    if len(columns) == 1:
        return table[columns[0]]
    first, *rest = (as_text(table[name]).str.strip().fillna("") for name in columns)
    return first.str.cat(rest, sep=separator).where(table[list(columns)].notna().any(axis=1))


def not_found(role: str, columns: Iterable[str], also: str = "") -> InputError:
    return InputError(
        f"No column is clearly the {role}. The columns are {listing(columns)}. "
        f"Name one with --{role} ({role}= in Python){also}."
    )

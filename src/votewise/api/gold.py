"""The labels that the user already knows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from votewise.api.ballots import Ballots
from votewise.api.numbering import id_keys
from votewise.api.vote_input import is_path
from votewise.campaign.checks import label_columns
from votewise.core.arrays import NO_LABEL, Ints
from votewise.core.errors import InputError, unknown_name
from votewise.core.frames import as_frame
from votewise.core.spelling import label_key
from votewise.platforms.items import read_labels


def gold_series(gold: Any, unsure: str | None, classes: Sequence[Any] | None) -> pd.Series:
    """Labels by item, from a mapping, a Series, pairs, or a table or file with both columns.

    As in a vote, `unsure` is no label unless it is one of the `classes`.
    """
    if is_path(gold):
        gold = read_labels(gold)
    if isinstance(gold, Mapping) and not any(map(pd.api.types.is_list_like, gold.values())):
        gold = pd.Series(list(gold.values()), list(gold), dtype=object)
    if not isinstance(gold, pd.Series):
        table = as_frame(gold).rename(columns={0: "item", 1: "label"})
        if table.empty:
            return pd.Series()
        items, labels = label_columns(table)
        gold = pd.Series(labels.array, items.array)
    gold = gold.dropna()
    nothing = {"", label_key(unsure or "")} - set(map(label_key, classes or ()))
    return gold.loc[[label_key(label) not in nothing for label in gold]]


def known_labels(gold: pd.Series, ballots: Ballots) -> Ints:
    """Each item's class number or `NO_LABEL`. Gold on other items has nothing to add."""
    known = np.full(len(ballots.items), NO_LABEL, np.int32)
    numbers = {label_key(name): number for number, name in enumerate(ballots.classes)}
    items = id_keys(ballots.items).get_indexer(id_keys(gold.index))
    if (items < 0).all():
        raise InputError(
            f"No item of the gold, such as {gold.index[0]!r}, is among the votes' items, such as "
            f"{ballots.items[0]!r}. Spell the ids alike."
        )
    for item, (name, label) in zip(items, gold.items(), strict=True):
        number = numbers.get(label_key(label))
        if number is None:
            wrong = unknown_name("class", label, map(str, ballots.classes))
            raise InputError(f"In the gold of item {name!r}: {wrong}")
        if item < 0:
            continue
        if known[item] not in (NO_LABEL, number):
            raise InputError(f"The gold gives item {name!r} two different labels. Keep one.")
        known[item] = number
    return known

"""A table of votes as integer arrays, the same whatever the order of its rows."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from votewise.api.answers import UNSURE, number_answers
from votewise.api.numbering import BLANK, id_keys, number_ids, renumbered
from votewise.core.arrays import Ints
from votewise.core.errors import InputError
from votewise.core.votes import Votes

_MOST_PROBABILITIES = 200_000_000


@dataclass(frozen=True)
class Uncounted:
    """Rows that are no vote. `conflicting` repeats gave another answer than the one that counts."""

    blank: int
    unsure: int
    repeated: int
    conflicting: int

    def __str__(self) -> str:
        changed = f" ({self.conflicting:,} with another answer)" if self.conflicting else ""
        counts = {"blank": self.blank, "unsure": self.unsure, f"repeated{changed}": self.repeated}
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


@dataclass(frozen=True, eq=False)
class Ballots:
    """`items`, `workers` and `classes` hold the user's own value for each number in `votes`."""

    votes: Votes
    items: pd.Index
    workers: pd.Index
    classes: list[Any]
    uncounted: Uncounted


def count_ballots(
    table: pd.DataFrame,
    locate: Callable[[int], str],
    *,
    classes: Sequence[Any] | None,
    gold_labels: Sequence[Any],
    unsure: str | None,
    pool: pd.Index | None,
    unanswered: Sequence[str],
) -> Ballots:
    """With a `pool` of ids, those are the items, and a vote on any other is refused.

    Otherwise the items are the table's and the `unanswered`, whose rows a reader left out.
    """
    if table.empty:
        raise InputError("The table of votes is empty.")
    # The items take as long to number as the rest together, and Arrow releases the GIL.
    with ThreadPoolExecutor(1) as beside:
        numbering = beside.submit(number_ids, table["item"])
        label, names = number_answers(table["label"], classes, gold_labels, unsure, locate)
        (worker, workers), (item, items) = number_ids(table["worker"]), numbering.result()
    if not names:
        raise InputError("The table holds no votes: every answer is blank or unsure.")
    answered = label != BLANK
    for role, numbers in (("item", item), ("worker", worker)):
        if (missing := answered & (numbers == BLANK)).any():
            where = locate(int(missing.argmax()))
            raise InputError(f"The {role} is blank in {where}. Fill it in, or remove the row.")
    if pool is not None:
        item, items = renumbered(item, id_keys(pool).get_indexer(id_keys(items))), pool
        if (missing := answered & (item == BLANK)).any():
            row = int(missing.argmax())
            raise InputError(
                f"The vote in {locate(row)} is on item {table['item'].iloc[row]!r}, "
                "which is not among the items. Add it there, or remove the vote."
            )
    elif unanswered:
        places, items = number_ids(pd.Series(items.append(pd.Index(unanswered))))
        item = renumbered(item, places)
    check_size(len(items), "items", len(names))

    counted = label >= 0
    n_blank, n_unsure = np.count_nonzero(~answered), np.count_nonzero(label == UNSURE)
    if not counted.all():
        item, worker, label = item[counted], worker[counted], label[counted]
    rows = Votes(item, worker, label, len(items), len(workers), len(names))
    votes, conflicting = _once_each(rows)
    uncounted = Uncounted(int(n_blank), int(n_unsure), len(rows) - len(votes), conflicting)
    return Ballots(votes, items, workers, names, uncounted)


def check_size(rows: int, noun: str, classes: int) -> None:
    if rows * classes > _MOST_PROBABILITIES:
        raise InputError(
            f"{rows:,} {noun} by {classes:,} classes is over the limit of "
            f"{_MOST_PROBABILITIES:,} probabilities in one table. Split the votes."
        )


def _once_each(rows: Votes) -> tuple[Votes, int]:
    """The votes in order, one a worker and item, and how many repeats disagreed with theirs."""
    label_bits, worker_bits = (rows.n_classes - 1).bit_length(), (rows.n_workers - 1).bit_length()
    narrow = rows.n_items << (worker_bits + label_bits) < 2**31
    keys: Ints = rows.item.astype(np.int32 if narrow else np.int64)
    for bits, numbers in ((worker_bits, rows.worker), (label_bits, rows.label)):
        keys <<= bits
        keys |= numbers
    keys.sort()

    same = (keys[1:] ^ keys[:-1]) < (1 << label_bits)
    conflicting = 0
    if same.any():
        repeated = np.append(same, False) | np.append(False, same)
        places = np.flatnonzero(repeated)
        chosen, conflicting = _usual_answers(keys[places], label_bits)
        repeated[places[chosen]] = False
        keys = keys[~repeated]

    columns = []
    for bits in (label_bits, worker_bits):
        columns.append((keys & ((1 << bits) - 1)).astype(np.int32, copy=False))
        keys >>= bits
    label, worker = columns
    return Votes(keys, worker, label, rows.n_items, rows.n_workers, rows.n_classes), conflicting


def _usual_answers(keys: Ints, label_bits: int) -> tuple[Ints, int]:
    """The place of each worker's most frequent answer to each item, and how many rows differ."""
    answers, places, uses = np.unique(keys, return_index=True, return_counts=True)
    pairs = answers >> label_bits
    # Rows have no order to go by, and the lowest class number would be a bias: ties fall by a hash.
    lots = pd.util.hash_array(answers.astype(np.int64))
    ranked = np.lexsort((lots, -uses, pairs))
    winners = ranked[np.append(True, np.diff(pairs[ranked]) != 0)]
    return places[winners], int(len(keys) - uses[winners].sum())

"""A campaign's items: checking them, and keeping their contents in the ledger."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from votewise.campaign.checks import plain
from votewise.campaign.ledger import Ledger
from votewise.campaign.roster import Roster
from votewise.core.arrays import Matrix
from votewise.core.errors import InputError
from votewise.core.frames import as_frame, is_table
from votewise.core.numeric import holds_vectors
from votewise.core.spelling import id_key, label_key
from votewise.models.feature_set import own_blocks
from votewise.tables.names import GOLD_NAMES, named

# An answer key must reach neither a model nor a worker. Whether a column by one of these
# names is one depends on what it holds.
_LABEL_NAMES = ("label", "labels", "label text", "label name", "sentiment")
_BROAD_NAMES = ("class", "category", "answer", "target", "decision")


@dataclass(frozen=True)
class Part:
    """Items that join a campaign together. `blocks` are the user's own features, if any."""

    ids: list[Any]
    contents: pd.DataFrame
    blocks: dict[str, Matrix] | None

    @classmethod
    def of(
        cls,
        items: Any,
        matrix: Any = None,
        answers: Iterable[str] = (),
        ledger: Ledger | None = None,
    ) -> "Part":
        """`items` is a table, a list of texts, or, beside a matrix, a list of ids.

        `answers` has the `label_key` of each class. Items that join a `ledger` lose the columns
        that its first ones lost, since a few rows cannot show what a column is.
        """
        table = _as_table(items, has_matrix=matrix is not None).reset_index(drop=True)
        if table.empty:
            raise InputError("The table of items is empty.")
        if "item" not in table:
            raise InputError(
                f"The items need a column named 'item' with their ids; found {list(table.columns)}."
            )
        table = table.rename(columns=str)
        if table.columns.has_duplicates:
            name = table.columns[table.columns.duplicated()][0]
            raise InputError(f"The items have two columns named {name!r}. Rename or drop one.")
        if ledger is None:
            hidden = answer_columns(table, answers)
        else:
            kept = load_contents(ledger, 1).columns
            suspects = named(table.columns, *GOLD_NAMES, *_LABEL_NAMES, *_BROAD_NAMES)
            hidden = [name for name in suspects if name not in kept]
        contents = table.drop(columns=["item", *hidden])
        for name, column in contents.items():
            if matrix is None and holds_vectors(column):
                raise InputError(
                    f"The items' column {name!r} holds vectors. Drop it, and pass them as "
                    f"features=numpy.stack(items[{name!r}])."
                )
        blocks = None if matrix is None else own_blocks(matrix, len(table))
        return cls(_ids(table["item"]), _storable(contents), blocks)

    def check_fits(self, ledger: Ledger, present: Roster) -> None:
        """New items have new ids, and the same columns or features as the first ones."""
        if not present:
            return
        for item in self.ids:
            if present.find(item) is not None:
                raise InputError(
                    f"The campaign already has item {item!r}. Remove it; or, if these items are "
                    "new and were numbered for want of ids, give them ids in a column named item."
                )
        if self.blocks is None:
            wanted, given = sorted(load_contents(ledger, 1)), sorted(self.contents)
        else:
            first = cast(dict[str, Matrix], ledger.get("own-features/0"))
            wanted, given = ([b.shape[1] for b in own.values()] for own in (first, self.blocks))
        if given != wanted:
            raise InputError(f"New items need the columns of the first: {wanted}, not {given}.")

    def save(self, ledger: Ledger, number: int) -> None:
        # The column of ids keeps the rows of a table that has no other.
        ledger.put(f"items/{number}", self.contents.assign(item=list(map(id_key, self.ids))))
        if self.blocks is not None:
            ledger.put(f"own-features/{number}", self.blocks)


def answer_columns(items: pd.DataFrame, answers: Iterable[str]) -> list[str]:
    """The columns that give the answer away, and are left out of a campaign."""
    keys = set(answers)
    suspects = named(items.columns, *_LABEL_NAMES, *_BROAD_NAMES)
    return named(items.columns, *GOLD_NAMES) + [n for n in suspects if _is_key(items[n], keys)]


def _is_key(column: pd.Series, answers: set[str]) -> bool:
    """Whether it mostly holds the classes, or could be they in other words or as numbers."""
    uses: Counter[str] = Counter()
    for value, count in column.dropna().astype(str).value_counts().items():
        uses[label_key(value)] += count
    del uses[""]
    if 2 * sum(uses[answer] for answer in answers) >= uses.total():
        return True
    coded = named([str(column.name)], *_LABEL_NAMES) or pd.api.types.is_numeric_dtype(column)
    return bool(coded) and len(uses) <= len(answers)


def load_contents(ledger: Ledger, parts: int) -> pd.DataFrame:
    tables = [ledger.get(f"items/{number}") for number in range(parts)]
    return pd.concat(tables, ignore_index=True).drop(columns="item")


def _as_table(items: Any, has_matrix: bool) -> pd.DataFrame:
    if not is_table(items) and np.ndim(items) == 1:
        values = list(items)
        if not (values and isinstance(values[0], dict)):
            texts = {"item": range(len(values)), "text": values}
            return pd.DataFrame({"item": values} if has_matrix else texts)
    return as_frame(items)


def _storable(contents: pd.DataFrame) -> pd.DataFrame:
    """Cells of mixed or unusual types become text, in memory just as in a database."""
    mixed = [
        name
        for name, column in contents.items()
        if column.dtype.kind in "Oc" and not isinstance(column.dtype, pd.StringDtype)
    ]
    return contents.astype(dict.fromkeys(mixed, "str")) if mixed else contents


def _ids(column: pd.Series) -> list[Any]:
    ids = column.tolist()
    if column.dtype.kind not in "iu" and not isinstance(column.dtype, pd.StringDtype):
        ids = list(map(plain, ids))
    keys = pd.Series(list(map(id_key, ids)))
    if (blank := column.isna() | (keys == "")).any():
        raise InputError(f"Row {blank.argmax() + 1} of the items has no id. Give it one.")
    if not keys.is_unique:
        row = keys.duplicated().argmax()
        raise InputError(f"Row {row + 1} of the items repeats the id {ids[row]!r}. Keep one.")
    return ids

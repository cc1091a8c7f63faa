"""A campaign's items: checking them, and keeping their contents in the ledger."""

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
from votewise.core.spelling import id_key, label_key
from votewise.models.feature_set import own_blocks
from votewise.tables.names import named

# An answer key must reach neither a model nor a worker. Columns by the second set of names are
# taken for one if they hold nothing but the classes.
_GOLD_NAMES = ("gold", "gold label", "truth", "true label", "ground truth")
_LABEL_NAMES = ("label", "labels", "class", "category", "answer", "sentiment", "target", "decision")


@dataclass(frozen=True)
class Part:
    """Items that join a campaign together. `blocks` are the user's own features, if any."""

    ids: list[Any]
    contents: pd.DataFrame
    blocks: dict[str, Matrix] | None

    @classmethod
    def of(cls, items: Any, matrix: Any = None, answers: Iterable[str] = ()) -> "Part":
        """`items` is a table, a list of texts, or, beside a matrix, a list of ids.

        `answers` has the `label_key` of each class.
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
        hidden = ["item", *answer_columns(table, answers)]
        blocks = None if matrix is None else own_blocks(matrix, len(table))
        return cls(_ids(table["item"]), _storable(table.drop(columns=hidden)), blocks)

    def check_fits(self, ledger: Ledger, present: Roster) -> None:
        """New items have new ids, and the same columns or features as the first ones."""
        if not present:
            return
        for row, item in enumerate(self.ids, start=1):
            if present.find(item) is not None:
                raise InputError(f"Row {row}: the campaign already has item {item!r}. Remove it.")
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
    keys = {"", *answers}
    return named(items.columns, *_GOLD_NAMES) + [
        name
        for name in named(items.columns, *_LABEL_NAMES)
        if keys.issuperset(map(label_key, items[name].dropna().astype(str).unique()))
    ]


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
    if (blank := column.isna() | (keys.str.strip() == "")).any():
        raise InputError(f"Row {blank.argmax() + 1} of the items has no id. Give it one.")
    if not keys.is_unique:
        row = keys.duplicated().argmax()
        raise InputError(f"Row {row + 1} of the items repeats the id {ids[row]!r}. Keep one.")
    return ids

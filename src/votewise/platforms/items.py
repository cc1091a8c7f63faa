"""Read the items to classify, and labels that are known for some of them."""

import pandas as pd

from votewise.core.errors import InputError
from votewise.platforms.columns import (
    CONTENT,
    GOLD,
    ITEM,
    LABEL,
    TEXT,
    columns_for,
    joined,
    not_found,
    usual,
)
from votewise.platforms.labels import as_labels
from votewise.tables.cells import as_ids, as_text
from votewise.tables.names import first_named, named
from votewise.tables.numeric import as_numbers
from votewise.tables.read import PathLike, about, read_rows

_PROSE_WORDS = 4


def read_items(
    path: PathLike,
    *,
    item: str | None = None,
    text: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A table with `item`, then the file's other columns: numbers as numbers, the rest as text.

    `item` and `text` name the columns for those roles, where the usual names do not; several text
    columns, as in "title,body", are joined. With no id column, items are numbered from 1. The
    truth, if the file has it, comes back as `gold`.
    """
    table = read_rows(path, sheet=sheet, encoding=encoding, suits=_has_usual_names)
    with about(path):
        ids = _id_columns(table, item)
        items = {"item": _checked_ids(table, ids)}
        rest = table.drop(columns=ids)
        texts = columns_for(table, "text", text, []) or _text_columns(rest)
        golds = columns_for(rest, "gold", None, GOLD)
        for name in rest.columns if text is None else table.columns:
            if name in texts:
                if "text" not in items:
                    items["text"] = as_text(joined(table, texts, "\n")).fillna("")
            elif name in golds:
                items["gold"] = pd.Series(as_labels(rest[name]), rest.index).astype("str")
            elif name in rest and name != "1" and rest[name].notna().any():
                items[f"{name} (2)" if name in ("item", "text") else name] = _typed(rest[name])
    return pd.DataFrame(items).reset_index(drop=True)


def read_labels(
    path: PathLike,
    *,
    item: str | None = None,
    label: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A table of `item` and `label`, once an item. Rows with no label are left out."""
    table = read_rows(path, sheet=sheet, encoding=encoding, suits=_has_usual_names)
    with about(path):
        labels = columns_for(table, "label", label, [*GOLD, *LABEL])
        ids = columns_for(table.drop(columns=labels), "item", item, [*ITEM, CONTENT])
        others = [name for name in table if name not in ids + labels]
        if table.shape[1] == 2 and len(others) == 1:
            ids, labels = ids or others, labels or others
        if not ids or len(labels) != 1:
            raise InputError(
                f"Known labels need a column named item and one named label, not {list(table)}."
            )
        known = pd.DataFrame(
            {"item": as_ids(joined(table, ids)), "label": as_labels(table[labels[0]])}, table.index
        )
        known = known.dropna(subset="label").drop_duplicates().astype("str")
        _check_distinct(known["item"], "gives another label to the item")
    return known.reset_index(drop=True)


def _has_usual_names(table: pd.DataFrame) -> bool:
    return bool(usual(table.columns, ITEM, TEXT))


def _id_columns(table: pd.DataFrame, choice: str | None) -> list[str]:
    found = columns_for(table, "item", choice, ITEM[:2]) or columns_for(
        table, "item", None, ITEM[3:]
    )
    if found:
        return found
    # A name such as post_id may as well say which thread an item is from.
    names = usual(table.columns, ITEM) or [
        name for name in table.columns[:1] if name == "1" or name.lower().endswith(("_id", " id"))
    ]
    distinct = [name for name in names if as_text(table[name]).dropna().is_unique]
    if len(distinct) > 1:
        raise not_found("item", distinct)
    return distinct or named(names, "task id")


def _checked_ids(table: pd.DataFrame, columns: list[str]) -> pd.Series:
    if not columns:
        return pd.Series(range(1, len(table) + 1), table.index).astype("str")
    ids = pd.Series(as_ids(joined(table, columns)), table.index).astype("str")
    _check_distinct(ids, "repeats the item")
    return ids


def _check_distinct(ids: pd.Series, fault: str) -> None:
    if ids.isna().any():
        raise InputError(
            f"Row {ids.isna().idxmax()} has no item id. Fill it in, or delete the row."
        )
    if not ids.is_unique:
        row = ids.duplicated().idxmax()
        raise InputError(
            f"Row {row} {fault} {ids[row]!r} of row {(ids == ids[row]).idxmax()}. "
            "Give each item one row."
        )


def _text_columns(table: pd.DataFrame) -> list[str]:
    """The column with a usual name for text, or else the only one that holds prose."""
    if found := first_named(table.columns, TEXT[:1], "text"):
        return [found]
    prose = [
        name
        for name, column in table.head(200).items()
        if (column.dtype == "str" or pd.api.types.infer_dtype(column) == "string")
        and as_text(column).str.split().str.len().mean() >= _PROSE_WORDS
        and 2 * column.nunique() > column.count()
    ]
    found_by_name = usual(table.columns, TEXT)
    candidates = (
        found_by_name if len(found_by_name) == 1 and len(prose) < 2 and not prose else prose
    )
    return [str(name) for name in candidates]


def _typed(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    cells = as_text(column)
    numbers = as_numbers(cells)
    return cells.str.strip() if numbers is None else numbers

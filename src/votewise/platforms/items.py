"""Read the items to classify, and labels that are known for some of them."""

import pandas as pd

from votewise.core.errors import InputError
from votewise.core.numeric import as_numbers, has_decimal_commas, holds_vectors
from votewise.platforms.columns import (
    BARE_IDS,
    CONTENT,
    GOLD,
    ITEM,
    LABEL,
    TEXT,
    columns_for,
    joined,
    usual,
)
from votewise.tables.cells import as_ids, as_text, composed
from votewise.tables.labels import as_labels
from votewise.tables.names import listing, named, only
from votewise.tables.read import PathLike, about, read_rows

_PROSE_WORDS = 4
_MOST_CATEGORIES = 20
_SAMPLE_ROWS = 200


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
    table = read_rows(path, sheet=sheet, encoding=encoding, suits=has_usual_names)
    if _lacks_header(table):
        table = read_rows(path, sheet=sheet, encoding=encoding, header=False)
    with about(path):
        ids = _id_columns(table, item)
        items = {"item": _checked_ids(table, ids)}
        rest = table.drop(columns=ids)
        vectors = [name for name, cells in rest.items() if holds_vectors(cells)]
        rest = rest.drop(columns=vectors)
        golds = columns_for(rest, "gold", None, GOLD)
        texts = columns_for(table, "text", text, []) or _text_columns(rest.drop(columns=golds))
        decimal_commas = has_decimal_commas(rest)
        for name, cells in table.items():
            if name in texts[:1]:
                items["text"] = composed(as_text(joined(table, texts, "\n"))).str.strip().fillna("")
            elif name in golds:
                items["gold"] = pd.Series(as_labels(cells), table.index).astype("str")
            elif name in vectors:
                # Beside a text, hundreds of columns would say it again, and bury it in every sheet.
                numbers = pd.DataFrame(None if texts else cells.tolist(), table.index)
                items |= dict(numbers.add_prefix(f"{name} ").items())
            elif name not in ids + texts and cells.notna().any() and not _is_row_index(cells):
                taken = name in ("item", "text")
                items[f"{name} (2)" if taken else str(name)] = _typed(cells, decimal_commas)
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
    table = read_rows(path, sheet=sheet, encoding=encoding, suits=has_usual_names)
    with about(path):
        labels = columns_for(table, "label", label, [*GOLD, *LABEL])
        ids = columns_for(table.drop(columns=labels), "item", item, [*ITEM, CONTENT])
        others = [name for name in table if name not in ids + labels]
        if table.shape[1] == 2 and len(others) == 1:
            ids, labels = ids or others, labels or others
        if not ids or len(labels) != 1:
            raise InputError(
                f"Name one column item and one label. The columns are {listing(table.columns)}."
            )
        known = pd.DataFrame(
            {"item": as_ids(joined(table, ids)), "label": as_labels(table[labels[0]])}, table.index
        )
        known = known.dropna(subset="label").drop_duplicates().astype("str")
        _check_distinct(known["item"], "gives another label to the item")
    return known.reset_index(drop=True)


def has_usual_names(table: pd.DataFrame) -> bool:
    return bool(usual(table.columns, ITEM, TEXT))


def _lacks_header(table: pd.DataFrame) -> bool:
    """Whether the first row is an item: a sentence, or measurements, under no usual name."""
    names = pd.Series(table.columns)
    if usual(names, ITEM, TEXT, GOLD) or (table.dtypes != "str").any():
        return False
    sentence = (names.str.count(r"\S+") >= _PROSE_WORDS) & ~names.str.endswith(("?", ":"))
    prose = sentence & names.isin(_prose_columns(table))
    return bool((prose.any() and len(names) < 3) or names.str.fullmatch(r"-?\d*\.\d+").mean() > 0.5)


def _id_columns(table: pd.DataFrame, choice: str | None) -> list[str]:
    if found := columns_for(table, "item", choice, [["item"], ["item id"], BARE_IDS]):
        return found
    # A name such as post_id may as well say which thread an item is from.
    names = usual(table.columns, ITEM) or [
        name for name, cells in table.iloc[:, :1].items() if _could_be_ids(str(name), cells)
    ]
    distinct = only([name for name in names if as_text(table[name]).dropna().is_unique], "item")
    return [distinct] if distinct else named(names, "task id")


def _could_be_ids(name: str, cells: pd.Series) -> bool:
    if name == "1":
        return not as_text(cells).str.contains(r"\s|^-?\d*\.\d+$").any()
    return name.lower().endswith(("_id", " id"))


def _is_row_index(cells: pd.Series) -> bool:
    """pandas and R write their row numbers in a first column with no name."""
    unnamed = cells.name in ("1", "Unnamed: 0")
    return unnamed and as_text(cells).str.fullmatch(r"\d+").all() and cells.is_unique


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
    """The column named text; or else those that hold prose; or else one with a usual name."""
    if found := columns_for(table, "text", None, TEXT[:1]) or _prose_columns(table):
        return found
    alone = table.shape[1] == 1 and table.iloc[:, 0].astype("str").str.contains(" ").mean() > 0.5
    return list(table.columns) if alone else usual(table.columns, TEXT)


def _prose_columns(table: pd.DataFrame) -> list[str]:
    return [
        str(name)
        for name, cells in table.head(_SAMPLE_ROWS).items()
        if pd.api.types.infer_dtype(cells) == "string"
        and as_text(cells).str.count(r"\S+").mean() >= _PROSE_WORDS
        and cells.nunique() > min(_MOST_CATEGORIES, cells.count() / 2)
    ]


def _typed(column: pd.Series, decimal_commas: bool) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    cells = as_text(column)
    numbers = as_numbers(cells, decimal_commas)
    return composed(cells).str.strip() if numbers is None else numbers

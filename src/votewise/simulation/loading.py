"""Datasets from a name, a pool folder or a file in the CrowdData format."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from votewise.campaign.pool import answer_columns
from votewise.campaign.spec import Spec
from votewise.core.arrays import NO_LABEL, Ints
from votewise.core.classes import found_classes
from votewise.core.errors import InputError, unknown_name
from votewise.core.spelling import label_key
from votewise.simulation.dataset import Dataset
from votewise.simulation.published import PUBLISHED, Published, recognise
from votewise.simulation.vote_sets import VOTE_SETS
from votewise.tables.labels import as_labels
from votewise.tables.read import about, read_rows

DIGITS = "digits"
_CROWDDATA = {
    "taskID": "item",
    "workerID": "worker",
    "response": "label",
    "goldLabel": "gold",
    "taskContent": "text",
}
_LABELS = ("label", "gold", "response", "goldLabel")


def listing() -> list[dict[str, str]]:
    """Every dataset that loads by name."""
    digits = {
        "name": DIGITS,
        "summary": "Which digit is written? 1,797 items; needs no download; a simulated crowd",
        "credit": "Alpaydin and Kaynak 1998, as shipped with scikit-learn",
        "terms": "CC BY 4.0",
    }
    entries = [*PUBLISHED.values(), *VOTE_SETS.values()]
    return [*({key: getattr(entry, key) for key in digits} for entry in entries), digits]


def names() -> list[str]:
    return [entry["name"] for entry in listing()]


def load_dataset(data: str | PathLike[str], accept_terms: bool = False) -> Dataset:
    """A name wins over a folder of the same name; write `./rte` for the folder."""
    if data == DIGITS:
        return _digits()
    if isinstance(data, str) and data in PUBLISHED:
        return _crowddata(PUBLISHED[data].fetch(accept_terms), PUBLISHED[data])
    if isinstance(data, str) and data in VOTE_SETS:
        return assemble(data, *VOTE_SETS[data].fetch())
    path = Path(data)
    if path.is_dir():
        return _pool(path)
    if path.is_file():
        return _crowddata(path, recognise(path))
    raise unknown_name("file, folder or dataset", str(data), names())


def _digits() -> Dataset:
    from sklearn.datasets import load_digits

    pixels, gold = load_digits(return_X_y=True, as_frame=True)
    items = pixels.assign(item=[f"digit-{row + 1}" for row in range(len(gold))])
    return Dataset(DIGITS, items, tuple(range(10)), gold.to_numpy())


def _pool(folder: Path) -> Dataset:
    if not (folder / "items.csv").exists():
        raise InputError(
            f"{folder} is not a pool folder, which holds items.csv (item, gold, and text or "
            "features) and, unless the crowd is to be simulated, votes.csv (item, worker, label)."
        )
    items = _read(folder / "items.csv", ["item", "gold"], ["text"])
    votes = None
    if (folder / "votes.csv").exists():
        votes = _read(folder / "votes.csv", ["item", "worker", "label"])
    return assemble(folder.resolve().name, items, votes)


def _crowddata(path: Path, published: Published | None) -> Dataset:
    *needed, content = _CROWDDATA
    table = _read(path, needed, [content]).rename(columns=_CROWDDATA)
    if published and published.positive_from is not None:
        for column in ("label", "gold"):
            positive = table[column].astype(float) >= published.positive_from
            table[column] = positive.astype(int).astype(str)
    about_items = [column for column in ("gold", "text") if column in table]
    items = table.groupby("item", sort=False)[about_items].first().reset_index()
    if published is None:
        return assemble(path.stem, items, table)
    return assemble(published.name, items, table, published.paper_rounds)


def assemble(
    name: str, items: pd.DataFrame, votes: pd.DataFrame | None, paper_rounds: int | None = None
) -> Dataset:
    """A dataset from items with gold, and votes, as they stand in files."""
    ids = pd.Index(items["item"])
    if ids.hasnans or ids.has_duplicates:
        row = int((ids.isna() | ids.duplicated()).argmax())
        raise InputError(f"{name}: item {row + 1} has a blank or repeated id, {ids[row]!r}.")
    answers = () if votes is None else votes["label"].dropna().unique()
    with about(name):
        classes = tuple(found_classes(answers, items["gold"].dropna().unique(), Spec.unsure))
    gold = _numbered(items["gold"], classes)
    if (gold == NO_LABEL).all():
        raise InputError(f"{name} has no gold, so decisions cannot be scored. Fill in some.")
    if votes is not None:
        votes = votes.assign(number=_numbered(votes["label"], classes))
        votes = votes[votes["number"] != NO_LABEL]
        item = ids.get_indexer(votes["item"])
        if (bad := (item < 0) | votes["worker"].isna().to_numpy()).any():
            vote = votes[["item", "worker", "label"]].iloc[bad.argmax()].tolist()
            raise InputError(f"{name}: the vote {vote} has no worker, or an item not in the pool.")
        label = votes["number"].to_numpy()
        votes = pd.DataFrame({"item": item, "worker": votes["worker"].to_numpy(), "label": label})
    hidden = answer_columns(items, map(label_key, classes))
    contents = items.drop(columns=hidden).reset_index(drop=True)
    return Dataset(name, contents, classes, gold, votes, paper_rounds)


def _read(path: Path, needed: list[str], optional: list[str] | None = None) -> pd.DataFrame:
    """A table whose known columns have their usual spelling, and whose labels have one each."""
    usual = {column.casefold(): column for column in [*needed, *(optional or [])]}
    table = read_rows(path)
    table = table.rename(columns=lambda column: usual.get(str(column).strip().casefold(), column))
    if missing := [column for column in needed if column not in table]:
        raise InputError(
            f"{path} needs the columns {', '.join(needed)}, but has no {', '.join(missing)}. "
            "DATA is a dataset's name, a pool folder, or a file in the CrowdData format."
        )
    with about(path):
        labels = {
            name: pd.Series(as_labels(table[name]), table.index, dtype="str")
            for name in needed
            if name in _LABELS
        }
    return table.assign(**labels)


def _numbered(labels: pd.Series, classes: tuple[str, ...]) -> Ints:
    numbers = {label_key(name): number for number, name in enumerate(classes)}
    codes, spellings = pd.factorize(labels)
    # A blank's code is -1, which picks the last entry.
    return np.array([*(numbers.get(label_key(s), NO_LABEL) for s in spellings), NO_LABEL])[codes]

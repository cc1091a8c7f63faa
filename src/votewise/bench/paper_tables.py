"""The tables of Sayin et al. 2021, from a grid's results, beside the printed values."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from votewise.bench.results import Results, last_rounds
from votewise.bench.section import DECISIONS
from votewise.bench.table import Cell, Table, grid_of, number
from votewise.simulation.dataset import Dataset
from votewise.simulation.protocols import PAPER_BATCH, PROTOCOLS

MISS_COST = 100
MAX_VOTES = 3

_SHORT = {
    "random": "R",
    "uncertainty": "UC",
    "certainty": "C",
    "block-certainty": "BC",
    "quire": "Q",
    "lal-random": "LAL-R",
    "lal-iterative": "LAL-I",
    "min-exp-error": "MinExp",
}
_CLASSIFIERS = {"small-forest": "RF", "svm": "SVM"}
_AGGREGATORS = {"majority": "MV", "dawid-skene": "DS"}
_TABLE_6_STRATEGIES = list(_SHORT)[:5]
_BRACKETS = "Bold is our best of the row; the paper's value is in brackets."
_LOSS = (
    f"As in the paper's table, the loss is {MISS_COST} x misses + false alarms, divided by "
    f"{PAPER_BATCH} and not by the pool's size, and BC runs with k = {MISS_COST}."
)


@cache
def printed() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("paper_values.toml").read_text(encoding="utf-8"))


def paper_tables(results: Results) -> Iterator[tuple[str, Table]]:
    """Those of Tables 1 to 6 for which there are runs, each with its files' name."""
    yield "table-1", _table_1(results.plan.datasets)
    if results.scores.empty:
        return
    final = _paper_runs(results)
    usual = final[(final["classifier"] == "small-forest") & (final["aggregator"] == "majority")]
    even = usual["miss_cost"] == 1
    limited, hybrid = usual["limited"], usual["decisions"] == "hybrid"
    wanted = [
        (2, "F1 (%) with unlimited votes", usual[even & usual["max_votes"].isna()], "f1", ""),
        (3, f"F1 (%) with at most {MAX_VOTES} votes an item", usual[even & limited], "f1", ""),
        (
            4,
            f"ML+C loss at k = {MISS_COST}",
            usual[usual["for_loss"] & limited & hybrid],
            "loss",
            _LOSS,
        ),
        (5, "Size of the training set", usual[even & limited & hybrid], "training_size", ""),
    ]
    for place, title, rows, column, note in wanted:
        if len(rows):
            yield f"table-{place}", _by_strategy(place, title, rows, column, note)
    if len(contenders := _contenders(final)):
        yield "table-6", _table_6(contenders)


def _paper_runs(results: Results) -> pd.DataFrame:
    """The last round of the runs that follow the paper, in the units of its tables."""
    final = last_rounds(results.scores)
    final = final[
        (final["protocol"] == "paper")
        & (final["features"] == "paper")
        & (final["smoothing"] == 0)
        & final[["strategy_options", "skill"]].isna().all(axis=1)
        & final["strategy"].isin(_SHORT)
    ]
    items = final["dataset"].map({name: len(data) for name, data in results.plan.datasets.items()})
    leans = final["strategy"] == "block-certainty"
    return final.assign(
        f1=100 * final["f1"],
        loss=(MISS_COST * final["misses"] + final["false_alarms"]) * items / PAPER_BATCH,
        limited=final["max_votes"].eq(MAX_VOTES).fillna(False),
        for_loss=final["miss_cost"] == np.where(leans, MISS_COST, 1),
        dataset=pd.Categorical(final["dataset"], list(results.plan.datasets)),
        strategy=pd.Categorical(final["strategy"], list(_SHORT)),
    )


def _table_1(datasets: Mapping[str, Dataset]) -> Table:
    header = ["Items", "Workers", "Votes", "Fewest votes an item", "Positive", "Negative", "Rounds"]
    records = []
    for name, dataset in datasets.items():
        if (votes := dataset.votes) is None:
            continue
        fewest = np.bincount(votes["item"], minlength=len(dataset)).min()
        classes = (dataset.gold == 1).sum(), (dataset.gold == 0).sum()
        rounds = PROTOCOLS["paper"].default_budget(dataset) // PAPER_BATCH + 1
        ours = len(dataset), votes["worker"].nunique(), len(votes), fewest, *classes, rounds
        theirs = printed()["table1"].get(name, [np.nan] * len(header))
        records += [(name, *fact) for fact in zip(header, ours, theirs, strict=True)]
    data = pd.DataFrame(records, columns=["dataset", "property", "ours", "paper"])
    data["property"] = pd.Categorical(data["property"], header)
    cells = [
        Cell(number(row.ours, 0), "" if row.paper == row.ours else _aside(row.paper, 0))
        for row in data.itertuples()
    ]
    note = "The paper's value is in brackets where it differs from the published file's."
    return Table(
        "Table 1: the datasets", note, *grid_of(data, ["dataset"], "property", cells), data
    )


def _by_strategy(place: int, title: str, rows: pd.DataFrame, column: str, note: str) -> Table:
    down = ["dataset", "decisions"]
    values = rows.assign(decisions=pd.Categorical(rows["decisions"], list(DECISIONS)))
    data = values.groupby([*down, "strategy"])[column].agg(
        ours="mean", standard_error="sem", repeats="count"
    )
    data = data.reset_index()
    theirs = {
        (dataset, decisions, strategy): value
        for dataset, kinds in printed()[f"table{place}"].items()
        for decisions, row in kinds.items()
        for strategy, value in zip(printed()["strategies"], row, strict=True)
    }
    data["paper"] = [
        theirs.get(key, np.nan) for key in data[[*down, "strategy"]].itertuples(index=False)
    ]
    best = data.groupby(down)["ours"].transform("min" if column == "loss" else "max")
    decimals = 0 if column == "training_size" else 1
    cells = [
        Cell(number(row.ours, decimals), _aside(row.paper, decimals), row.ours == top)
        for row, top in zip(data.itertuples(), best, strict=True)
    ]
    shown = data.assign(
        decisions=data["decisions"].map(DECISIONS),
        strategy=data["strategy"].cat.rename_categories(_SHORT),
    )
    down = down if data["decisions"].nunique() > 1 else down[:1]
    layout = grid_of(shown, down, "strategy", cells)
    return Table(f"Table {place}: {title}", f"{_BRACKETS} {note}".strip(), *layout, data, len(down))


def _contenders(final: pd.DataFrame) -> pd.DataFrame:
    return final[
        final["limited"]
        & (final["decisions"] == "hybrid")
        & final["strategy"].isin(_TABLE_6_STRATEGIES)
        & final["classifier"].isin(_CLASSIFIERS)
        & final["aggregator"].isin(_AGGREGATORS)
    ]


def _table_6(final: pd.DataFrame) -> Table:
    final = final.assign(f1=final["f1"] / 100)
    records, cells = [], []
    for (dataset, aggregator), runs in final.groupby(["dataset", "aggregator"], sort=False):
        theirs = printed()["table6"].get(dataset, {}).get(aggregator, [("", np.nan)] * 3)
        for metric, (their_pair, their_value) in zip(
            ("Accuracy", "F1", "Loss"), theirs, strict=True
        ):
            sign, decimals = (-1, 1) if metric == "Loss" else (1, 3)
            entered = runs[runs["for_loss"] if metric == "Loss" else runs["miss_cost"] == 1]
            means = entered.groupby(["classifier", "strategy"])[metric.lower()].mean()
            if len(means):
                classifier, strategy = top = (sign * means).idxmax()
                pair = f"{_CLASSIFIERS[classifier]} {_SHORT[strategy]}"
                where = dataset, _AGGREGATORS[aggregator], metric
                records.append((*where, pair, means[top], their_pair, their_value))
                aside = f"{their_pair} {_aside(their_value, decimals)}".strip()
                cells.append(Cell(f"{pair} {number(means[top], decimals)}", aside))
    columns = ["dataset", "fusion", "metric", "our_best", "ours", "paper_best", "paper"]
    data = pd.DataFrame(records, columns=columns)
    header, rows = grid_of(data, columns[:2], "metric", cells)
    order = final["dataset"].cat.categories.tolist()
    rows.sort(key=lambda row: order.index(row[0].text))
    note = f"The best classifier and strategy, under ML+C; the paper's are in brackets. {_LOSS}"
    return Table("Table 6: the best pairs", note, header, rows, data, labels=2)


def _aside(value: float, decimals: int) -> str:
    return "" if pd.isna(value) else number(value, decimals)

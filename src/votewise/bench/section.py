"""The results of the parts with one name, split into the methods compared and their conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from votewise.bench.grid import Part
from votewise.bench.metrics import METRICS, Metric
from votewise.bench.results import Results, last_rounds
from votewise.bench.trial import SETTING_COLUMNS

DECISIONS = {"ml": "ML", "hybrid": "ML+C", "crowd": "votes"}

_METHOD_COLUMNS = (
    "strategy",
    "strategy_options",
    "classifier",
    "aggregator",
    "features",
    "smoothing",
)
_NAMES = ("dataset", "protocol", *_METHOD_COLUMNS[:-1])
_WHEN_BLANK = {
    "max_votes": "unlimited votes",
    "budget": "default budget",
    "skill": "recorded votes",
}


@dataclass(frozen=True, eq=False)
class Section:
    """`scores` and `calibration` gain `method` and `condition`, as categories in the grid's order.

    `scores` also gains `value`, the metric as it is shown. `series` is the condition without the
    setting that the part sweeps `along`.
    """

    part: Part
    scores: pd.DataFrame
    calibration: pd.DataFrame

    @property
    def metric(self) -> Metric:
        return METRICS[self.part.metric]

    @property
    def methods(self) -> list[str]:
        return self.scores["method"].cat.categories.tolist()

    @cached_property
    def decided(self) -> pd.DataFrame:
        """The scores of the final decisions, not those of the classifier alone."""
        return self.scores[self.scores["decisions"] != "ml"]

    @cached_property
    def final(self) -> pd.DataFrame:
        return last_rounds(self.decided)

    @property
    def has_curves(self) -> bool:
        return len(self.final) < len(self.decided)


def sections(results: Results) -> Iterator[Section]:
    """The first part of a name speaks for all of them."""
    if results.scores.empty:
        return
    parts, jobs = results.plan.grid.parts, results.plan.jobs
    for name in dict.fromkeys(part.name for part in parts):
        named = [part for part in parts if part.name == name]
        keys = dict.fromkeys(jobs[trial].key for part in named for trial in part.trials)
        runs = pd.DataFrame({"run": list(keys)}).merge(results.runs[results.runs["error"].isna()])
        if len(runs):
            labels = _labelled(runs, named[0])
            scores = labels.merge(results.scores, on="run")
            scores["value"] = METRICS[named[0].metric].of(scores)
            yield Section(named[0], scores, labels.merge(results.calibration, on="run"))


def _labelled(runs: pd.DataFrame, part: Part) -> pd.DataFrame:
    methods = list(part.compare or _METHOD_COLUMNS)
    # The skill comes first of a crowd's settings: where it is blank, the votes are recorded ones.
    others = sorted(set(SETTING_COLUMNS) - {*methods, "seed"}, key=SETTING_COLUMNS.index)
    others.sort(key=lambda column: column == "workers")
    compared = list(part.compare) or _telling(runs, methods, [])
    conditions = _telling(runs, others, compared, always="dataset")
    fallback = "strategy" if runs["strategy"].notna().all() else "aggregator"
    return pd.DataFrame(
        {
            "run": runs["run"],
            "method": _names(runs, compared or [fallback]),
            "condition": _names(runs, conditions),
            "series": _names(runs, [column for column in conditions if column != part.along]),
        }
    )


def _telling(
    runs: pd.DataFrame, columns: Sequence[str], given: list[str], always: str = ""
) -> list[str]:
    """The columns that tell runs apart which the earlier ones and `given` do not."""
    kept: list[str] = []
    for column in columns:
        before = len(runs[given + kept].drop_duplicates()) if given + kept else 1
        if column == always or len(runs[[*given, *kept, column]].drop_duplicates()) > before:
            kept.append(column)
    return kept


def _names(runs: pd.DataFrame, columns: list[str]) -> pd.Categorical:
    rows = runs[columns].to_dict("records") or [{}] * len(runs)
    names = [", ".join(filter(None, map(_worded, row, row.values()))) or "default" for row in rows]
    return pd.Categorical(names, categories=list(dict.fromkeys(names)))


def _worded(column: str, value: Any) -> str:
    if pd.isna(value):
        return _WHEN_BLANK.get(column, "")
    return value if column in _NAMES else f"{column.replace('_', ' ')} {value:.10g}"

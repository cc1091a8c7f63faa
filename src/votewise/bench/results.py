"""A grid's outcomes as tidy tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from votewise.bench.measure import Outcome
from votewise.bench.plan import Plan
from votewise.bench.trial import SETTING_COLUMNS
from votewise.tables.write import write_table

_TEXT = ["strategy", "strategy_options", "classifier", "aggregator", "features", "error"]
_TYPES = (
    dict.fromkeys(_TEXT, "str")
    | dict.fromkeys(["max_votes", "budget", "workers"], "Int64")
    | dict.fromkeys(["skill", "bias", "spammers", "difficulty"], "float64")
)


@dataclass(frozen=True, eq=False)
class Results:
    """Every table has the run's key in `run`, its settings, and the versions that ran it.

    `runs` has a row a run, with its seconds or its `error`; `scores` one for each scored round and
    kind of `decisions`; `calibration` one for each bin of confidence after the last round.
    """

    plan: Plan
    runs: pd.DataFrame
    scores: pd.DataFrame
    calibration: pd.DataFrame

    @property
    def failed(self) -> pd.DataFrame:
        return self.runs[self.runs["error"].notna()]

    def save(self, folder: Path) -> None:
        tables = {"results": self.scores, "runs": self.runs, "calibration": self.calibration}
        for name, table in tables.items():
            write_table(table, folder / f"{name}.parquet")


def collect(planned: Plan, outcomes: Mapping[str, Outcome]) -> Results:
    """In the grid's order, whichever run finished first. There is at least one outcome."""
    done = [(job, outcomes[job.key]) for job in planned.jobs.values() if job.key in outcomes]
    runs = pd.DataFrame(
        {"run": job.key}
        | job.trial.columns()
        | {
            name: getattr(outcome, name)
            for name in ("versions", "cpu_seconds", "wall_seconds", "error")
        }
        for job, outcome in done
    ).astype(_TYPES)

    def rows(name: str) -> pd.DataFrame:
        found = [{"run": job.key} | row for job, outcome in done for row in getattr(outcome, name)]
        settings = runs[["run", *SETTING_COLUMNS, "versions"]]
        return settings.merge(pd.DataFrame(found), on="run") if found else settings[:0]

    return Results(planned, runs, rows("scores"), rows("calibration"))


def last_rounds(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[scores["round"] == scores.groupby("run")["round"].transform("max")]

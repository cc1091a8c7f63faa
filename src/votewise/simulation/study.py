"""Repeats of one simulation, and their summary."""

import sys
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd
from tqdm import tqdm

from votewise.campaign.checks import whole_number
from votewise.simulation.dataset import Dataset
from votewise.simulation.loading import load_dataset
from votewise.simulation.protocols import protocol_named
from votewise.simulation.run import Run, budget_of, run

METRICS = ["accuracy", "f1", "f3", "loss", "calibration_error", "expected_error"]


@dataclass(frozen=True, eq=False)
class Study:
    """`scores` has the rows of every repeat's `Run.scores`, each with its `seed`."""

    dataset: Dataset
    protocol: str
    simulated_crowd: bool
    scores: pd.DataFrame
    last: Run

    @property
    def final(self) -> pd.DataFrame:
        return self.scores[self.scores["round"] == self.scores["round"].max()]

    def curve(self, decisions: str) -> pd.DataFrame:
        """The scores of the "ml" or the "hybrid" decisions."""
        return self.scores[self.scores["decisions"] == decisions]

    def summary(self) -> dict[str, Any]:
        """The settings, and the means over the repeats, as JSON."""
        spec = self.last.campaign.spec
        summary = {
            "dataset": self.dataset.name,
            "items": len(self.dataset),
            "classes": list(spec.classes),
            "crowd": "simulated" if self.simulated_crowd else "recorded",
            "protocol": self.protocol,
            "strategy": spec.to_json()["strategy"],
            "budget": spec.budget,
            "max_votes": spec.max_votes,
            "cost": spec.cost,
            "seeds": self.scores["seed"].unique().tolist(),
            "votes": float(self.final["votes"].mean()),
            "training_size": float(self.final["training_size"].mean()),
            "stopped_early": self.last.reason,
        }
        for name in ("ml", "hybrid"):
            final = self.final.loc[self.final["decisions"] == name, METRICS]
            rounds = self.curve(name).groupby("round")
            summary[name] = final.mean().to_dict() | {
                "standard_error": final.sem().to_dict() if len(final) > 1 else None,
                "curve": rounds[["votes", *METRICS]].mean().to_dict("list"),
            }
        return summary


def simulate(
    data: Dataset | str | PathLike[str],
    *,
    protocol: str = "strict",
    budget: int | None = None,
    repeats: int = 1,
    seed: int = 0,
    accept_terms: bool = False,
    progress: bool = False,
    **settings: Any,
) -> Study:
    """Run a campaign on a dataset with the seeds from `seed` on; `settings` go to `run`."""
    rules = protocol_named(protocol)
    dataset = data if isinstance(data, Dataset) else load_dataset(data, accept_terms)
    rounds = len(rules.schedule(budget_of(dataset, rules, budget)))
    seeds = range(seed, seed + whole_number("repeats", repeats, 1))
    scores = []
    label = f"{settings.get('strategy') or 'auto'} on {dataset.name}"
    # A log keeps every redrawn bar, so it gets few.
    pause = 0.1 if sys.stderr.isatty() else 10
    total = rounds * repeats
    with tqdm(
        desc=label, total=total, unit="round", disable=not progress, mininterval=pause
    ) as bar:
        for each in seeds:
            last = run(
                dataset,
                protocol=protocol,
                budget=budget,
                seed=each,
                on_round=bar.update,
                **settings,
            )
            scores.append(last.scores.assign(seed=each))
    simulated = dataset.votes is None or settings.get("crowd") is not None
    return Study(dataset, protocol, simulated, pd.concat(scores, ignore_index=True), last)

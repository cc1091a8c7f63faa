"""What choosing among priced sources saves over the best single source.

    python benchmarks/sources.py POOLS_FOLDER --mixes standard,recorded --seeds 3

The rival at a budget is the same `auto` on whichever single source does best with all of it. The
mix is run afresh at each budget of a ladder, and its saving is the rival's budget over the one at
which its error, averaged over the seeds, comes down to the rival's for good.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

from votewise.core.risk import decide
from votewise.simulation.dataset import Dataset
from votewise.simulation.loading import load_dataset
from votewise.simulation.mixes import Model, People, run_mix
from votewise.simulation.synthetic import CrowdModel

MODEL = Model("model", 0.001, 0.8)
CROWD = People("crowd", 0.05, CrowdModel(skill=0.85))
EXPERT = People("expert", 1.0, CrowdModel(workers=3, skill=0.99))
MIXES = {
    "standard": [MODEL, CROWD, EXPERT],
    "recorded": [MODEL, People("recorded", 0.05), EXPERT],
    "two-models": [MODEL, Model("large", 0.01, 0.9), CROWD, EXPERT],
    "no-crowd": [MODEL, EXPERT],
    "poor-model": [Model("poor", 0.001, 0.6), CROWD, EXPERT],
    "two-crowds": [CROWD, People("team", 0.1, CrowdModel(workers=8, skill=0.93))],
}
POOLS = "amazon-1,medical-cause,music,rte,weather"

# Money for each item of the pool: a crowd vote on a fifth of them, on each, and five on each.
BUDGETS = {"small": 0.01, "middling": 0.05, "large": 0.25}
LADDER = [0.00125, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.125, 0.25]
LEAST_SAVING, CAPPED_SAVING = 0.5, 4


class Runs:
    """Mean errors, kept in a file so that a stopped benchmark can go on."""

    def __init__(self, path: Path | None, seeds: range) -> None:
        self._path, self._seeds = path, seeds
        lines = path.read_text().splitlines() if path and path.exists() else []
        self._done = {run["key"]: run for run in map(json.loads, lines)}

    def error(self, pool: Dataset, mix: list, budget: float) -> float:
        return float(np.mean([self._run(pool, mix, budget, seed)["error"] for seed in self._seeds]))

    def _run(self, pool: Dataset, mix: list, budget: float, seed: int) -> dict:
        key = f"{pool.name} {'+'.join(member.name for member in mix)} {budget} {seed}"
        if key not in self._done:
            campaign = run_mix(pool, mix, round(budget * len(pool), 6), seed=seed)
            view = campaign.view()
            error = np.mean(decide(view.joint.belief, view.problem.cost) != pool.gold)
            self._done[key] = {
                "key": key,
                "error": 100 * error,
                "expected": 100 * (1 - view.joint.belief.max(axis=1).mean()),
                "votes": np.bincount(view.worker_source[view.votes.worker]).tolist(),
            }
            if self._path:
                with self._path.open("a") as file:
                    print(json.dumps(self._done[key]), file=file)
        return self._done[key]


def saving(errors: list[float], budget: float, target: float) -> float:
    """Between rungs, the error is taken to be linear in the logarithm of the budget."""
    curve = [
        (rung, error) for rung, error in zip(LADDER, errors, strict=True) if rung <= 2 * budget
    ]
    above = [place for place, (_, error) in enumerate(curve) if error > target]
    if not above:
        return budget / LADDER[0]
    if above[-1] == len(curve) - 1:
        return LEAST_SAVING
    (low, worse), (high, better) = curve[above[-1] : above[-1] + 2]
    return budget / (low * (high / low) ** ((worse - target) / (worse - better)))


def compare(runs: Runs, pool: Dataset, mix: list) -> list[dict]:
    errors = [runs.error(pool, mix, rung) for rung in LADDER]
    rows = []
    for size, budget in BUDGETS.items():
        singles = {member.name: runs.error(pool, [member], budget) for member in mix}
        rival = min(singles, key=singles.get)
        rows.append(
            {
                "pool": pool.name,
                "budget": size,
                "rival": rival,
                "rival_error": singles[rival],
                "at_half": errors[LADDER.index(budget / 2)],
                "at_full": errors[LADDER.index(budget)],
                "saving": saving(errors, budget, singles[rival]),
            }
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pools", default=POOLS)
    parser.add_argument("--mixes", default=",".join(MIXES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--runs", type=Path, help="a file that keeps each run's result")
    given = parser.parse_args()

    runs = Runs(given.runs, range(given.first_seed, given.first_seed + given.seeds))
    pools = [load_dataset(given.folder / name) for name in given.pools.split(",")]
    for name in given.mixes.split(","):
        table = pd.DataFrame([row for pool in pools for row in compare(runs, pool, MIXES[name])])
        print(f"\n{name}\n{table.round(2).to_string(index=False)}")
        means = dict.fromkeys(["rival_error", "at_half", "at_full"], "mean")
        by_budget = table.groupby("budget", sort=False).agg(means | {"saving": gmean})
        print(by_budget.round(2).to_string())
        capped = gmean(table["saving"].clip(upper=CAPPED_SAVING))
        print(f"Saving: {gmean(table['saving']):.2f}", end="; ")
        print(f"with each capped at {CAPPED_SAVING}: {capped:.2f}", flush=True)


if __name__ == "__main__":
    main()

"""What a finished `votewise bench paper --out DIR` cost, and how near it came to the paper.

python benchmarks/bench_paper.py DIR
"""

import sys
from pathlib import Path

import pandas as pd

SIMPLE = ["random", "uncertainty", "certainty", "block-certainty"]
LARGE = ["rte", "amazon-1", "amazon-2"]
USUAL = "classifier == 'small-forest' and aggregator == 'majority'"


def cost(folder):
    runs = pd.read_parquet(folder / "runs.parquet")
    table_3 = runs.query(f"{USUAL} and miss_cost == 1").dropna(subset="max_votes")
    for name, rows in (("Table 3", table_3), ("The whole preset", runs)):
        print(f"{name}: {len(rows):,} runs, {rows['cpu_seconds'].sum() / 60:.1f} CPU-minutes")
    print(table_3.groupby("strategy")["cpu_seconds"].sum().round().to_string(), "\n")


def agreement(folder):
    cells = pd.read_csv(folder / "tables" / "table-3.csv")
    cells = cells[cells["strategy"].isin(SIMPLE) & cells["dataset"].isin(LARGE)]
    cells = cells.assign(
        gap=cells["ours"] - cells["paper"], allowed=3 + 2 * cells["standard_error"]
    )
    print(cells.round(1).to_string(index=False))
    within = (cells["gap"].abs() <= cells["allowed"]).sum()
    print(f"{within} of {len(cells)} cells are within 3 points and two standard errors.\n")


def losses(folder):
    """Equation 1 for each strategy, with Block Certainty told the cost that it is scored at."""
    scores = pd.read_parquet(folder / "results.parquet").query(f"{USUAL} and decisions == 'hybrid'")
    final = scores.dropna(subset="max_votes").sort_values("round").groupby("run").tail(1)
    for k in (0.01, 1, 100):
        told = final["strategy"].eq("block-certainty").map({True: k, False: 1})
        rows = final[final["miss_cost"] == told].eval(f"loss = {k} * misses + false_alarms")
        print(f"Loss an item at k = {k}")
        print(rows.pivot_table("loss", "dataset", "strategy").round(4).to_string(), "\n")


if __name__ == "__main__":
    for show in (cost, agreement, losses):
        show(Path(sys.argv[1]))

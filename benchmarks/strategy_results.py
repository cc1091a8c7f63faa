"""Each strategy's error on the real pools, as a Markdown table.

    python benchmarks/strategy_results.py DATA RESULTS.csv [--seeds N] [STRATEGY...]

DATA holds `pools/`. The protocol is strict, with logistic regression on TF-IDF, majority vote and
at most three votes an item; `auto` keeps its own model. Runs already in RESULTS.csv are not redone.
"""

import argparse
from pathlib import Path

import pandas as pd

from votewise.campaign.catalog import STRATEGIES
from votewise.simulation.loading import load_dataset
from votewise.simulation.run import run

COLUMNS = ["pool", "strategy", "seed", "half", "error"]


def errors(dataset, strategy, seed):
    """The error in percent after half of the budget, and after all of it."""
    settings = {"features": "tfidf", "max_votes": 3, "score_every": 10}
    scores = run(dataset, strategy=strategy, seed=seed, **settings).scores
    return 100 * (1 - scores.loc[scores["decisions"] == "hybrid", "accuracy"])


def measure(data, path, strategies, seeds):
    if not path.exists():
        pd.DataFrame(columns=COLUMNS).to_csv(path, index=False)
    done = set(pd.read_csv(path)[COLUMNS[:3]].itertuples(index=False, name=None))
    for folder in sorted((data / "pools").glob("*/")):
        dataset = load_dataset(folder)
        for key in ((folder.name, name, seed) for seed in range(seeds) for name in strategies):
            if key not in done:
                row = pd.DataFrame([(*key, *errors(dataset, *key[1:]))])
                row.to_csv(path, mode="a", header=False, index=False)


def report(path):
    runs = pd.read_csv(path)
    table = runs.pivot_table("error", "strategy", "pool")
    table["mean"] = table.mean(axis=1)
    table["mean at half"] = runs.groupby("strategy")["half"].mean()
    print("| Strategy |", " | ".join(table.columns), "|")
    print("|---|" + "--:|" * len(table.columns))
    for name, row in table.sort_values("mean").iterrows():
        print(f"| `{name}` |", " | ".join(f"{value:.1f}" for value in row), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("strategies", nargs="*", default=sorted({*STRATEGIES.names()} - {"auto"}))
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_intermixed_args()
    measure(arguments.data, arguments.results, arguments.strategies, arguments.seeds)
    report(arguments.results)

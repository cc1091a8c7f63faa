"""The figures of docs/auto.md on quality, each measured through a whole simulated campaign.

    python benchmarks/auto_quality.py DATA saving|costs|paper|crowds|forecast [--features tfidf]

DATA holds `pools/`, with `rivals.csv`, and `paper/`.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

from votewise.core.risk import miss_cost
from votewise.simulation.dataset import Dataset
from votewise.simulation.loading import load_dataset
from votewise.simulation.study import simulate
from votewise.simulation.synthetic import CrowdModel

BEST_OF_TABLE_3 = {
    "rte": 72.5,
    "emotion": 59.8,
    "amazon-1": 96.3,
    "amazon-2": 76.7,
    "exergame": 84.5,
}
# The share of positives, how far apart the classes lie, and the crowd.
CROWDS = {
    "useless features": (0.5, 0, CrowdModel()),
    "40% spammers": (0.5, 1.5, CrowdModel(spammers=0.4)),
    "40% spammers, useless features": (0.5, 0, CrowdModel(spammers=0.4)),
    "a 2% class": (0.02, 1.5, CrowdModel()),
    "a class missed 60% of the time": (0.2, 1.5, CrowdModel(skill=0.9, bias=0.55)),
    "the same, useless features": (0.2, 0, CrowdModel(skill=0.9, bias=0.55)),
}


def pools(options):
    """Each pool, its rivals' final errors, and the number of seeds to run."""
    rivals = pd.read_csv(options.data / "pools" / "rivals.csv")
    for name, rows in rivals.groupby("pool"):
        seeds = int(rows["seeds"].max() * options.times)
        yield load_dataset(options.data / "pools" / name), rows.set_index("policy")["r20"], seeds


def curve(dataset, repeats, **settings):
    """The mean scores after each scored round, in percent."""
    scores = simulate(dataset, repeats=repeats, **settings).curve("hybrid")
    return 100 * scores.groupby("round").mean(numeric_only=True)


def saving_of(errors, rival):
    above = np.flatnonzero(errors > rival)
    reached = above[-1] + 2 if len(above) else 1
    return 0.5 if reached > len(errors) else min(4, len(errors) / reached)


def saving(options):
    for dataset, rivals, seeds in pools(options):
        scores = curve(dataset, seeds, features=options.features, seed=options.seed)
        last = scores.iloc[-1]
        yield {
            "pool": dataset.name,
            "seeds": seeds,
            "saving": saving_of(scores["loss"].to_numpy(), rivals.min()),
            "error": last["loss"],
            "best rival": rivals.min(),
            "one-each": rivals["one-each"],
            "expected error": last["expected_error"],
            "calibration error": last["calibration_error"],
        }


def costs(options):
    """The rivals have their default parts, decide by cost, and buy at most three votes an item."""
    alike = {"seed": options.seed, "score_every": None}
    classic = alike | {"max_votes": 3}
    for dataset, _, seeds in pools(options):
        for miss in (10, 100) if len(dataset.classes) == 2 else ():
            cost = miss_cost(miss)
            own = curve(dataset, seeds, cost=cost, features=options.features, **alike)
            row = {"pool": dataset.name, "miss cost": miss, "auto": own["loss"].item()}
            for rival in ("uncertainty", "block-certainty"):
                row[rival] = curve(dataset, seeds, cost=cost, strategy=rival, **classic)[
                    "loss"
                ].item()
            row["one class"] = 100 * cost[dataset.gold].mean(axis=0).min()
            yield row | {"ratio": row["auto"] / min(row["uncertainty"], row["block-certainty"])}


def paper(options):
    for path in sorted((options.data / "paper").glob("*.csv")):
        dataset = load_dataset(path)
        seeds = int((5 if len(dataset) > 100 else 20) * options.times)
        settings = {"protocol": "paper", "features": options.features, "score_every": None}
        f1 = curve(dataset, seeds, **settings)["f1"].item()
        yield {
            "data": dataset.name,
            "seeds": seeds,
            "F1": f1,
            "Table 3": BEST_OF_TABLE_3[dataset.name],
        }


def made_up(share, distance, n_items=1000):
    rng = np.random.default_rng(0)
    gold = rng.permutation(np.arange(n_items) < share * n_items).astype(int)
    values = rng.standard_normal((n_items, 20))
    values[:, 0] += distance * gold
    items = pd.DataFrame(values).add_prefix("x").assign(item=range(n_items))
    return Dataset("made-up", items, (0, 1), gold)


def crowds(options):
    seeds = int(5 * options.times)
    for name, (share, distance, crowd) in CROWDS.items():
        dataset, row = made_up(share, distance), {"crowd": name}
        for strategy in ("auto", "one-each"):
            last = curve(dataset, seeds, crowd=crowd, strategy=strategy, score_every=None).iloc[0]
            row |= {f"{strategy} error": last["loss"], f"{strategy} F1": last["f1"]}
        yield row


def forecast(options):
    """After half a vote an item, the error forecast for as many again, and the real one."""
    for dataset, _, seeds in pools(options):
        half, foreseen = len(dataset) // 2, []
        for seed in range(seeds):
            study = simulate(dataset, budget=half, seed=seed, score_every=None)
            status = study.last.campaign.status()
            later = dict(status.forecast)[round(len(dataset) / 2)]
            foreseen.append([study.curve("hybrid")["loss"].item(), status.expected_error, later])
        real, expected, later = 100 * np.mean(foreseen, axis=0)
        yield {
            "pool": dataset.name,
            "expected at half": expected,
            "real at half": real,
            "forecast": later,
            "real": curve(dataset, seeds, score_every=None)["loss"].item(),
        }


def report(rows):
    """Print each row as it comes, as Markdown, and then the means."""
    seen = []
    for row in rows:
        if not seen:
            print("|", " | ".join(row), "|\n|---|" + "--:|" * (len(row) - 1))
        seen.append(row)
        cells = (f"{v:.2f}" if isinstance(v, float) else str(v) for v in row.values())
        print("|", " | ".join(cells), "|", flush=True)
    table = pd.DataFrame(seen)
    print("\nMeans:", table.select_dtypes(float).mean().round(2).to_dict())
    if "saving" in table:
        print(f"Geometric mean of the savings: {gmean(table['saving']):.2f}")
    if "ratio" in table:
        by_cost = table.groupby("miss cost")["ratio"].agg(gmean).round(3).to_dict()
        print(f"Geometric mean of the ratios: {gmean(table['ratio']):.3f}; by cost: {by_cost}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (saving, costs, paper, crowds, forecast)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--features", default="auto")
    parser.add_argument("--times", type=float, default=1, help="a multiple of the usual seeds")
    parser.add_argument(
        "--seed", type=int, default=0, help="the first seed of `saving` and `costs`"
    )
    arguments = parser.parse_args()
    report(parts[arguments.part](arguments))

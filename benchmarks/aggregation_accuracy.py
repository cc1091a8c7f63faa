"""Score the aggregators on sets of votes with gold.

    python benchmarks/aggregation_accuracy.py FOLDER [--most-votes 3] [--items] [--peers]

FOLDER has a folder for each set, with votes.csv (item, worker, label) and items.csv (item, gold,
and any contents). A tie among the likeliest classes earns its share of the point, as it does in the
published figures, which are shown if FOLDER has them in published.csv.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import votewise
from votewise.campaign.catalog import AGGREGATORS
from votewise.platforms.items import read_items


def scores(table, gold):
    """Accuracy in percent, log loss, and how far the mean confidence is above the accuracy."""
    belief = table.set_index("item").filter(like="p_").loc[gold.index]
    truth = belief.columns.get_indexer("p_" + gold)
    belief, rows = belief.to_numpy(), np.arange(len(gold))
    likeliest = belief == belief.max(axis=1, keepdims=True)
    accuracy = 100 * (likeliest[rows, truth] / likeliest.sum(axis=1)).mean()
    return accuracy, -np.log(belief[rows, truth]).mean(), 100 * belief.max(axis=1).mean() - accuracy


def beside_peer(votes, gold, method):
    """Crowd-kit's accuracy at its defaults, and the share of items that get the same label."""
    from crowdkit import aggregation as kit

    # Crowd-kit seeds each of MACE's ten restarts alike, so one gives the same labels.
    model = {"dawid-skene": kit.DawidSkene(), "glad": kit.GLAD(), "mace": kit.MACE(n_restarts=1)}
    theirs = model[method].fit_predict(votes.rename(columns={"item": "task"}))
    ours = votewise.aggregate(votes, method).set_index("item")["label"]
    return {
        f"{method}: crowd-kit": 100 * (theirs[gold.index] == gold).mean(),
        f"{method}: same label": 100 * (theirs[ours.index] == ours).mean(),
    }


def measure(folder, args):
    votes = pd.read_csv(folder / "votes.csv", dtype="str", keep_default_na=False)
    items = read_items(folder / "items.csv")
    if args.most_votes:
        votes = votes.sample(frac=1, random_state=0).groupby("item").head(args.most_votes)
    gold = items.set_index("item")["gold"].dropna()
    gold = gold[gold.index.isin(votes["item"])]
    options = {"classes": sorted({*votes["label"], *gold})}
    if args.items:
        options["items"] = items.drop(columns="gold")
    accuracy, loss, excess = {}, {}, {}
    for method in args.methods:
        table = votewise.aggregate(votes, method, **options)
        accuracy[method], loss[method], excess[method] = scores(table, gold)
        if args.peers and method in ("dawid-skene", "glad", "mace"):
            accuracy |= beside_peer(votes, gold, method)
    return accuracy, loss, excess


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", nargs="+", default=AGGREGATORS.names())
    parser.add_argument("--sets", nargs="+", help="only these sets")
    parser.add_argument("--most-votes", type=int, help="keep so many random votes an item")
    parser.add_argument("--items", action="store_true", help="let a classifier read the items")
    parser.add_argument("--peers", action="store_true", help="also run crowd-kit, which is slow")
    args = parser.parse_args()
    names = args.sets or sorted(path.parent.name for path in args.folder.glob("*/votes.csv"))
    with warnings.catch_warnings(action="ignore"):
        results = [measure(args.folder / name, args) for name in names]
    accuracy, loss, excess = (pd.DataFrame(part, names) for part in zip(*results, strict=True))
    if (published := args.folder / "published.csv").exists() and not args.most_votes:
        accuracy = accuracy.join(100 * pd.read_csv(published, index_col=0).add_prefix("published "))
    summary = {"mean": accuracy.mean(), "log loss": loss.mean(), "overconfidence": excess.mean()}
    print(pd.concat([accuracy, pd.DataFrame(summary).T]).to_string(na_rep="", float_format="%.2f"))


if __name__ == "__main__":
    main()

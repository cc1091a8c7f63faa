"""A round of the paper's protocol, beside one bare fit and prediction of its forest.

    python benchmarks/paper_round.py [DATASET ...]

A round asks, replays and stores 20 votes, fuses, trains, predicts and scores. The bare forests are
fitted to the same training sets. Times are CPU time, the least of three passes.
"""

import sys
import time

from sklearn.ensemble import RandomForestClassifier

from votewise.models.classifiers import small_forest
from votewise.simulation.loading import load_dataset
from votewise.simulation.run import run
from votewise.strategies import uncertainty

SETTINGS = {"protocol": "paper", "max_votes": 3}


def training_sets(dataset):
    seen = []

    def watched(view, size, rng):
        seen.append((view.labelled, view.labels))
        return uncertainty.select(view, size, rng)

    last = run(dataset, strategy=watched, **SETTINGS).campaign.view()
    return [*seen, (last.labelled, last.labels)]


def main(names):
    print("dataset    round   scikit-learn's forest   ratio   votewise's forest   ratio")
    for name in names:
        dataset = load_dataset(name)
        features = dataset.features("paper").matrix
        sets = [(features[items], labels) for items, labels in training_sets(dataset)]

        def bare(forest, sets=sets, features=features):
            for training, labels in sets:
                forest.fit(training, labels).predict_proba(features)

        theirs = RandomForestClassifier(10, class_weight="balanced_subsample", random_state=2020)
        tasks = [
            lambda dataset=dataset: run(dataset, strategy="uncertainty", **SETTINGS),
            lambda theirs=theirs: bare(theirs),
            lambda: bare(small_forest.build()),
        ]
        passes = [[seconds(task) for task in tasks] for _ in range(3)]
        whole, peer, own = (1000 * min(times) / len(sets) for times in zip(*passes, strict=True))
        print(
            f"{name:<9}{whole:5.1f} ms {peer:18.1f} ms {whole / peer:7.2f} "
            f"{own:16.1f} ms {whole / own:7.2f}"
        )


def seconds(task):
    start = time.process_time()
    task()
    return time.process_time() - start


if __name__ == "__main__":
    main(sys.argv[1:] or ["rte", "amazon-2"])

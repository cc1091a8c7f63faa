"""The speed of `auto`, in CPU seconds on one thread, through `votewise.Campaign`.

    python benchmarks/auto_speed.py round [--items N] [--no-peer]
    python benchmarks/auto_speed.py run

A round is a refit and `ask(1000)`, on 384 features with 10,000 votes from 2,000 workers. The peer
is cleanlab's ActiveLab over five-fold logistic regression. A run is 20 rounds on 1,000 items.
"""

import argparse
import resource
import time
from contextlib import redirect_stdout

import numpy as np
import pandas as pd

from votewise import Campaign

DIMENSIONS, VOTES, WORKERS = 384, 10_000, 2000


def pool(n_items, rng):
    gold = rng.integers(2, size=n_items)
    features = rng.standard_normal((n_items, DIMENSIONS), np.float32)
    features[:, :8] += 0.6 * gold[:, None]
    features /= DIMENSIONS**0.5
    return features, gold


def votes_on(items, gold, rng, n_workers=WORKERS):
    labels = gold[items] ^ (rng.random(len(items)) < 0.2)
    workers = rng.integers(n_workers, size=len(items))
    table = pd.DataFrame({"item": items, "worker": workers, "label": labels})
    return table.drop_duplicates(["item", "worker"])


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def activelab_round(features, votes):
    from cleanlab.multiannotator import get_active_learning_scores, get_majority_vote_label
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    def work():
        grid = votes.pivot(index="item", columns="worker", values="label")
        voted, labels = features[grid.index], get_majority_vote_label(grid)
        model = LogisticRegression(C=10)
        held_out = cross_val_predict(model, voted, labels, cv=5, method="predict_proba")
        others = model.fit(voted, labels).predict_proba(np.delete(features, grid.index, axis=0))
        np.argsort(np.concatenate(get_active_learning_scores(grid, held_out, others)))[:1000]

    # It prints the name of every worker who overlaps with nobody.
    with redirect_stdout(None):
        return seconds(work)


def one_round(n_items, with_peer):
    rng = np.random.default_rng(0)
    features, gold = pool(n_items, rng)
    voted = rng.choice(n_items, VOTES * 4 // 5, replace=False)
    votes = votes_on(np.r_[voted, rng.choice(voted, VOTES - len(voted))], gold, rng)
    campaign = Campaign(range(n_items), classes=[0, 1], budget=10 * VOTES, features=features)
    campaign.tell(votes)
    own = seconds(lambda: campaign.ask(1000))
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{n_items:,} items: {own:.2f} s a round, {gigabytes:.1f} GB at the peak")
    if with_peer:
        peer = activelab_round(features, votes)
        print(f"ActiveLab: {peer:.1f} s, {peer / own:.0f} times as long")


def whole_run(n_items=1000, rounds=20):
    rng = np.random.default_rng(0)
    features, gold = pool(n_items, rng)

    def work():
        campaign = Campaign(range(n_items), classes=[0, 1], budget=n_items, features=features)
        for _ in range(rounds):
            asked = np.array([request.item for request in campaign.ask(n_items // rounds)], int)
            campaign.tell(votes_on(asked, gold, rng, n_workers=200))
        campaign.decide()

    print(f"{rounds} rounds on {n_items:,} items: {seconds(work):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["round", "run"])
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    if arguments.part == "run":
        whole_run()
    else:
        one_round(arguments.items, not arguments.no_peer)

"""Small made-up pools, and campaigns over them."""

import numpy as np
import pandas as pd

from votewise import Campaign
from votewise.simulation.dataset import Dataset


def blobs(n=60, k=2, seed=0, spread=1.0):
    """Items with three numeric columns around one centre a class, and their gold."""
    rng = np.random.default_rng(seed)
    gold = rng.permutation(np.arange(n) % k)
    angle = 2 * np.pi * gold / k
    centres = 2 * np.column_stack([np.cos(angle), np.sin(angle), np.zeros(n)])
    items = pd.DataFrame(centres + spread * rng.normal(size=(n, 3)), columns=["x", "y", "z"])
    items.insert(0, "item", [f"i{row}" for row in range(n)])
    return items, gold


def blob_dataset(n=60, k=2, votes_each=4, accuracy=0.85, seed=0):
    items, gold = blobs(n, k, seed)
    rng = np.random.default_rng(seed + 1)
    item = np.repeat(np.arange(n), votes_each)
    worker = np.concatenate([rng.permutation(12)[:votes_each] for _ in range(n)])
    wrong = (gold[item] + rng.integers(1, k, len(item))) % k
    label = np.where(rng.random(len(item)) < accuracy, gold[item], wrong)
    votes = pd.DataFrame({"item": item, "worker": [f"w{w}" for w in worker], "label": label})
    return Dataset("blobs", items, tuple("abcdefgh"[:k]), gold, votes)


def blob_campaign(n=60, k=2, budget=100, **settings):
    """A campaign with the classes a, b, ..., and the true class of each item."""
    items, gold = blobs(n, k)
    classes = list("abcdefgh"[:k])
    truth = dict(zip(items["item"], np.array(classes)[gold].tolist(), strict=True))
    return Campaign(items, classes=classes, budget=budget, **settings), truth


def right_answers(requests, truth):
    """A correct vote for each request, from the first worker who may give it."""
    given = {}
    for request in requests:
        names = (f"w{number}" for number in range(1000))
        worker = next(w for w in names if w not in request.avoid and (request.item, w) not in given)
        given[request.item, worker] = truth[request.item]
    return [(item, worker, label) for (item, worker), label in given.items()]


def stored_votes(campaign):
    return sorted(campaign.votes()[["item", "worker", "label"]].itertuples(index=False, name=None))

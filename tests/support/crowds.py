"""Small simulated crowds for the tests of aggregation."""

import numpy as np
import pandas as pd

from votewise.core.votes import Votes


def votes_of(rows, n_classes=2, n_items=None):
    """Votes from (item, worker, label) numbers."""
    item, worker, label = np.array(rows, int).reshape(-1, 3).T
    n_items = item.max(initial=-1) + 1 if n_items is None else n_items
    return Votes(item, worker, label, int(n_items), int(worker.max(initial=-1)) + 1, n_classes)


def simulated(skills, n_items=300, per_item=5, shares=(0.5, 0.5), seed=0):
    """Votes and the truth. A worker knows the answer as often as their skill, or else guesses."""
    rng, k = np.random.default_rng(seed), len(shares)
    truth = rng.choice(k, n_items, p=shares)
    item = np.repeat(np.arange(n_items), per_item)
    worker = rng.random((n_items, len(skills))).argsort(axis=1)[:, :per_item].ravel()
    knows = rng.random(len(item)) < np.asarray(skills)[worker]
    label = np.where(knows, truth[item], rng.integers(k, size=len(item)))
    return Votes(item, worker, label, n_items, len(skills), k), truth


def as_table(votes):
    columns = {"item": votes.item, "worker": votes.worker, "label": votes.label}
    return pd.DataFrame({name: [f"{name[0]}{n}" for n in cells] for name, cells in columns.items()})


def accuracy(belief, truth):
    return (belief.argmax(axis=1) == truth).mean()


def by_item(answers, k=2):
    rows = [(item, *vote) for item, labels in enumerate(answers) for vote in enumerate(labels)]
    return votes_of(rows, k, len(answers))

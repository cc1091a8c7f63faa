"""Uncertain items, items among conflicting votes, and again those whose label lacks a majority.

Zhao, Sukthankar and Sukthankar 2011. An item's score mixes the entropy of the classifier's belief
with its inconsistency, the entropy of the votes around it. A label that at most half of its votes
support is asked about first; one that leads by two votes, last.

The votes around an item are those on its nearest labelled items, itself included, where the
source uses a clustering.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Several, Share
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._doubt import entropy, is_settled
from votewise.strategies._kernels import geometry
from votewise.strategies._ridge import training_rows
from votewise.strategies._sampling import in_blocks, shortlist


def select(
    view: View, size: int, rng: np.random.Generator, mix: Share = 0.3, neighbours: Several = 5
) -> Ints:
    """`mix` is the weight of inconsistency against uncertainty."""
    tally, candidates = view.votes.tally, view.candidates
    disputed = (view.votes.per_item > 0) & (2 * tally.max(axis=1) <= view.votes.per_item)
    items = np.union1d(shortlist(view, size, rng), candidates[disputed[candidates]])
    conflict = inconsistency(view, items, neighbours, rng)
    doubt = ((1 - mix) * entropy(view.proba[items]) + mix * conflict) / np.log(tally.shape[1])
    return best(items, doubt + 2 * disputed[items] - 2 * is_settled(tally[items]), size, rng)


def inconsistency(view: View, items: Ints, neighbours: int, rng: np.random.Generator) -> Floats:
    rows = training_rows(view, rng)
    training = view.labelled[rows]
    votes = view.votes.tally[training]
    # A label that the user declared counts as a vote.
    votes[np.arange(len(rows)), view.labels[rows]] += ~votes.any(axis=1)
    count = min(neighbours, len(training))

    def around(block: Ints) -> Floats:
        distances = geometry(view).squared_distances(training, block).T
        nearby = votes[np.argpartition(distances, count - 1, axis=1)[:, :count]].sum(axis=1)
        return entropy(nearby / nearby.sum(axis=1, keepdims=True))

    return in_blocks(around, items)

"""How far to discount a belief because workers err together, measured without gold.

Each vote is predicted from the other votes on its item, with their evidence raised to some power.
If workers are independent, a power near one predicts best. If they share mistakes, or some items
have no clear answer, the evidence is worth less than it seems and a lower power wins.
"""

import numpy as np

from votewise.aggregators._anchors import usual_confusion
from votewise.aggregators._core import Crowd
from votewise.aggregators._evidence import normalised
from votewise.core.arrays import Beliefs

_POWERS = np.geomspace(0.3, 1, 9)
_PRIOR_VOTES = 3.0
_MOST_CELLS = 200_000
"""One number needs no more than a sample of the votes."""
_DOUBT = 20.0
"""The log likelihood that a power of 1/e must gain, as a normal prior on the power's log."""


def vote_power(crowd: Crowd, belief: Beliefs) -> float:
    votes = crowd.votes
    counts = crowd.counts(belief)
    items = np.flatnonzero(votes.per_item > 1)
    items = items[:: 1 + len(votes) * crowd.k // _MOST_CELLS]
    if not len(items):
        return 1.0
    sizes = votes.per_item[items]
    first = np.cumsum(sizes) - sizes
    cell = crowd.cell[np.arange(sizes.sum()) + np.repeat(crowd.start[items] - first, sizes)]

    # The worker's confusion is learned from their other items.
    own = belief[items].repeat(sizes, axis=0)
    usual = _PRIOR_VOTES * usual_confusion(crowd)[crowd.cell_label[cell]]
    seen = crowd.by_worker(counts)[crowd.cell_worker[cell]]
    likelihood = (np.maximum(counts[cell] - own, 0) + usual) / (seen - own + _PRIOR_VOTES)
    evidence = np.log(likelihood)
    others = np.add.reduceat(evidence, first).repeat(sizes, axis=0) - evidence
    log_shares = np.log(own.sum(axis=0) + 1)

    def score(power: float) -> float:
        predicted = np.einsum("vk,vk->v", normalised(power * others + log_shares), likelihood)
        return np.log(predicted).sum() - _DOUBT * np.log(power) ** 2

    return float(max(_POWERS, key=score))

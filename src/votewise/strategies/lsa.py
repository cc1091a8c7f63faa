"""A learned blend of strategies, whose weights can be carried to another pool (LSA).

Chu and Lin 2016: LinUCB, where an item's context is the last reward and each strategy's score for
it, and the reward is the classifier's importance-weighted accuracy. Scores come from rankings.

`campaign.memory["experience"]` holds the weights. Given to another campaign as the option
`experience`, they are what its regression is pulled towards in place of zero.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.options import Portfolio, Positive, Weights
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._portfolio import (
    DEFAULT_PORTFOLIO,
    open_plays,
    rankings,
    settle_plays,
    weighted_accuracy,
)

_LAST_REWARD = "last reward"
_LEAST_CHANCE = 0.05


def select(
    view: View,
    size: int,
    rng: np.random.Generator,
    portfolio: Portfolio = DEFAULT_PORTFOLIO,
    experience: Weights = None,
    explore: Positive = 1,
    penalty: Positive = 1,
) -> Ints:
    names, memory = [_LAST_REWARD, *portfolio], view.memory
    start = np.array([(experience or {}).get(name, 0.0) for name in names])
    gram = np.array(memory.get("gram", penalty * np.eye(len(names))), float)
    moments = np.array(memory.get("moments", penalty * start), float)
    answered, details = settle_plays(view)
    if len(answered):
        memory["reward"] = weighted_accuracy(view, answered, details[:, 0])
        gram += details[:, 1:].T @ details[:, 1:]
        moments += memory["reward"] * details[:, 1:].sum(axis=0)
    inverse = np.linalg.inv(gram)
    weights = inverse @ moments
    memory.update(gram=gram.tolist(), moments=moments.tolist())
    memory["experience"] = dict(zip(names, weights.tolist(), strict=True))

    items, ranks = rankings(view, portfolio, 2 * size + 3, rng)
    contexts = np.vstack([np.full(len(items), memory.get("reward", 0.0)), np.exp(-ranks / size)]).T
    bounds = contexts @ weights + explore * np.sqrt((contexts @ inverse * contexts).sum(axis=1))
    chosen = best(np.arange(len(items)), bounds, size, rng)
    # Nothing is drawn by chance, so the source lets the bound stand in for an item's chance.
    chances = bounds[chosen].clip(_LEAST_CHANCE, 1)
    open_plays(view, items[chosen], np.column_stack([chances, contexts[chosen]]))
    return items[chosen]

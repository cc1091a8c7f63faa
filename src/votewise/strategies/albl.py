"""A bandit that trusts the strategies whose items come with a high accuracy (ALBL).

Hsu and Lin 2015: EXP4.P with the strategies as its arms, rewarded by the classifier's
importance-weighted accuracy. Every strategy that would have chosen an item shares in its reward.
A strategy's choice is any item of its own batch, and votes that arrive together share one reward.
"""

import numpy as np
from scipy.special import softmax

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Portfolio
from votewise.core.view import View
from votewise.strategies._portfolio import (
    DEFAULT_PORTFOLIO,
    add_trust,
    horizon,
    open_plays,
    rankings,
    settle_plays,
    trust,
    weighted_accuracy,
)
from votewise.strategies._sampling import weighted_draw

_FAILURE_CHANCE = 0.1


def select(
    view: View, size: int, rng: np.random.Generator, portfolio: Portfolio = DEFAULT_PORTFOLIO
) -> Ints:
    arms, plays = len(portfolio), horizon(view)
    floor = min(np.sqrt(np.log(arms) / (arms * plays)), 1 / arms)
    answered, details = settle_plays(view)
    if len(answered):
        chances, shares, pulls = details[:, 0], *np.hsplit(details[:, 1:], 2)
        reward = weighted_accuracy(view, answered, chances)
        add_trust(view, portfolio, gains(reward, shares, pulls, floor, plays))

    items, ranks = rankings(view, portfolio, size, rng)
    if not len(items):
        return items
    wanted = np.isfinite(ranks)
    advice = wanted / wanted.sum(axis=1, keepdims=True)
    pulls = (1 - arms * floor) * softmax(trust(view, portfolio)) + floor
    chances = pulls @ advice
    drawn = weighted_draw(np.arange(len(items)), chances, size, rng)
    shares = (advice[:, drawn] / chances[drawn]).T
    details = np.column_stack([chances[drawn], shares, np.tile(pulls, (len(drawn), 1))])
    open_plays(view, items[drawn], details)
    return items[drawn]


def gains(reward: float, shares: Floats, pulls: Floats, floor: float, plays: float) -> Floats:
    """EXP4.P's rise in each arm's log weight: its estimated reward, and a bonus if seldom pulled.

    `shares` and `pulls` have a row a vote: each arm's advice over the item's chance, and the
    chance that the arm had.
    """
    arms = shares.shape[1]
    confidence = np.sqrt(np.log(arms / _FAILURE_CHANCE) / (arms * plays))
    return floor / 2 * (reward * shares + confidence / pulls).sum(axis=0)

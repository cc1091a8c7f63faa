"""A bandit that trusts the strategies whose items even out the predicted classes (COMB).

Baram, El-Yaniv and Luz 2004: EXP4, rewarded by classification entropy maximisation, the rise in
the entropy of the classes predicted for the unlabelled items. Advice comes from each strategy's
ranking, and the votes that arrive together share one reward.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.options import Portfolio
from votewise.core.view import View
from votewise.strategies import _exp4
from votewise.strategies._doubt import entropy
from votewise.strategies._portfolio import DEFAULT_PORTFOLIO, horizon


def select(
    view: View, size: int, rng: np.random.Generator, portfolio: Portfolio = DEFAULT_PORTFOLIO
) -> Ints:
    now = split_entropy(view)
    before = view.memory.get("entropy", now)
    _exp4.learn(view, portfolio, lambda items, chances: reward(before, now))
    view.memory["entropy"] = now
    return _exp4.play(view, size, rng, portfolio, horizon(view))


def split_entropy(view: View) -> float:
    """From 0, where one class is predicted throughout, to 1 for an even split."""
    predicted = view.proba.argmax(axis=1)
    if len(view.labelled) < len(predicted):
        predicted = np.delete(predicted, view.labelled)
    return float(entropy(np.bincount(predicted) / len(predicted)) / np.log(view.problem.n_classes))


def reward(before: float, after: float) -> float:
    """The rise in exp(entropy), scaled to [0, 1]."""
    return (np.exp(after) - np.exp(before) + np.e - 1) / (2 * np.e - 2)

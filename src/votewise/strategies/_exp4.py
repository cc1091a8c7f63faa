"""EXP4 (Auer et al. 2002), with strategies as its experts and items as its arms."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from votewise.core.arrays import Floats, Ints
from votewise.core.view import View
from votewise.strategies._portfolio import add_trust, open_plays, rankings, settle_plays, trust
from votewise.strategies._sampling import weighted_draw


def learn(view: View, portfolio: Sequence[str], reward: Callable[[Ints, Floats], float]) -> None:
    """Credit the experts for the votes that have come. `reward` gets their items and chances."""
    items, details = settle_plays(view)
    if len(items):
        chances, credits = details[:, 0], details[:, 1:]
        add_trust(view, portfolio, reward(items, chances) * credits.sum(axis=0))


def play(
    view: View, size: int, rng: np.random.Generator, portfolio: Sequence[str], plays: float
) -> Ints:
    """Draw a batch from the experts' weighted advice, exploring as suits that many `plays`."""
    items, ranks = rankings(view, portfolio, 2 * size + 3, rng)
    if not len(items):
        return items
    advice = softmax(-ranks / size, axis=1)
    # The regret bound holds for the smaller of the numbers of experts and arms.
    choices = min(advice.shape)
    explore = min(1, np.sqrt(choices * np.log(len(portfolio)) / ((np.e - 1) * plays)))
    chances = (1 - explore) * softmax(trust(view, portfolio)) @ advice + explore / len(items)
    drawn = weighted_draw(np.arange(len(items)), chances, size, rng)
    credits = explore / choices * advice[:, drawn] / chances[drawn]
    open_plays(view, items[drawn], np.vstack([chances[drawn], credits]).T)
    return items[drawn]

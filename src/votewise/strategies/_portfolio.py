"""What the bandits share: advice from other strategies, and rewards that come late or never."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.errors import VotewiseError
from votewise.core.strategy import Picks
from votewise.core.view import View

DEFAULT_PORTFOLIO = ("uncertainty", "variance-reduction", "quire", "one-each")
_TESTED_ITEMS = 200


def rankings(
    view: View, portfolio: Sequence[str], depth: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """The items that any strategy puts in its first `depth`, and each strategy's rank of them.

    Ranks have shape (strategies, items), start at 0, and are infinite for an item left out. A
    strategy that wants nothing ranks all alike.
    """
    load = view.learners.load_strategy
    if load is None:
        raise VotewiseError("A portfolio needs Learners.load_strategy to find its strategies.")
    lists = []
    for name in portfolio:
        # Most advice is not taken, so the adviser must not remember it as bought.
        picks = load(name)(replace(view, memory={}), depth, rng)
        listed = np.asarray(picks.items if isinstance(picks, Picks) else picks).tolist()
        lists.append(np.array(list(dict.fromkeys(listed)), int))
    items = np.unique(np.concatenate(lists))
    ranks = np.zeros((len(lists), len(items)))
    for row, ranked in zip(ranks, lists, strict=True):
        if len(ranked):
            row[:] = np.inf
            row[np.searchsorted(items, ranked)] = np.arange(len(ranked))
    return items, ranks


def open_plays(view: View, items: Ints, details: Floats) -> None:
    """Remember each item's row of `details` until its vote arrives."""
    votes = view.votes.per_item[items].tolist()
    plays = zip(items.tolist(), votes, details.round(6).tolist(), strict=True)
    view.memory.setdefault("open", []).extend(map(list, plays))


def settle_plays(view: View) -> tuple[Ints, Floats]:
    """The items and details of the plays that have their vote. Those given up are forgotten."""
    answered: list[Any] = []
    waiting = []
    for play in view.memory.get("open", []):
        item, votes_before, _ = play
        if view.votes.per_item[item] > votes_before:
            answered.append(play)
        elif view.pending[item].any():
            waiting.append(play)
    view.memory["open"] = waiting
    return np.array([play[0] for play in answered], int), np.array([play[2] for play in answered])


def weighted_accuracy(view: View, items: Ints, chances: Floats) -> float:
    """The classifier's accuracy on the latest items bought, each weighted by 1 / its chance.

    `items` join those items. Dividing by the sum of the weights keeps the reward within [0, 1].
    """
    new = [
        [item, round(1 / chance, 2)]
        for item, chance in zip(items.tolist(), chances.tolist(), strict=True)
    ]
    view.memory["tested"] = (view.memory.get("tested", []) + new)[-_TESTED_ITEMS:]
    tested, weights = np.array(view.memory["tested"]).T
    right = np.zeros(view.problem.n_items)
    right[view.labelled] = view.proba[view.labelled].argmax(axis=1) == view.labels
    return float(np.average(right[tested.astype(int)], weights=weights))


def horizon(view: View) -> float:
    """How many votes the whole campaign can buy, cheapest first. A model gives one an item."""
    votes, money = 0.0, view.budget
    for source in sorted(view.problem.sources, key=lambda source: source.price):
        if source.kind == "people" or money < source.price * view.problem.n_items:
            return max(votes + money / source.price, 1)
        votes, money = votes + view.problem.n_items, money - source.price * view.problem.n_items
    return votes


def trust(view: View, portfolio: Sequence[str]) -> Floats:
    """Each strategy's log weight. All start equal."""
    stored = view.memory.get("trust", {})
    return np.array([stored.get(name, 0.0) for name in portfolio])


def add_trust(view: View, portfolio: Sequence[str], gains: Floats) -> None:
    logs = trust(view, portfolio) + gains
    view.memory["trust"] = dict(zip(portfolio, (logs - logs.max()).round(6).tolist(), strict=True))

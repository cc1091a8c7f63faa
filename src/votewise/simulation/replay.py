"""Crowds that answer with votes that real people once gave."""

from collections import Counter
from collections.abc import Container
from typing import Any, Protocol

import pandas as pd

from votewise.core.seeding import stream


class Crowd(Protocol):
    def answer(self, item: int, avoid: Container[Any], worker: Any) -> tuple[Any, int] | None:
        """A worker outside `avoid`, `worker` if possible, and their label; None if none is left."""


class StrictReplay:
    """Each recorded vote is given at most once, in an order that the seed alone fixes."""

    def __init__(self, votes: pd.DataFrame, seed: int) -> None:
        votes = votes.drop_duplicates(["item", "worker"])
        shuffled = votes.iloc[stream(seed, "replay").permutation(len(votes))]
        self._left = {item: dict(given) for item, given in _by_item(shuffled).items()}

    def answer(self, item: int, avoid: Container[Any], worker: Any) -> tuple[Any, int] | None:
        return take_next(self._left.get(item, {}), avoid, worker)


class PaperReplay:
    """Votes are drawn with replacement, from anyone, as in the paper's experiments.

    A campaign counts one vote a worker and item, so a worker who is drawn again comes under an
    alias: `w1`, then `w1#2`.
    """

    def __init__(self, votes: pd.DataFrame, seed: int) -> None:
        self._recorded = _by_item(votes)
        self._rng = stream(seed, "replay")
        self._drawn: Counter[tuple[int, Any]] = Counter()

    def answer(self, item: int, avoid: Container[Any], worker: Any) -> tuple[Any, int] | None:
        if not (recorded := self._recorded.get(item)):
            return None
        worker, label = recorded[self._rng.integers(len(recorded))]
        self._drawn[item, worker] += 1
        times = self._drawn[item, worker]
        return (worker if times == 1 else f"{worker}#{times}"), label


def take_next(left: dict[Any, int], avoid: Container[Any], worker: Any) -> tuple[Any, int] | None:
    """Remove and return the vote of `worker`, or else the first from a worker not avoided."""
    if worker not in left:
        worker = next((name for name in left if name not in avoid), None)
    return None if worker is None else (worker, left.pop(worker))


def _by_item(votes: pd.DataFrame) -> dict[int, list[tuple[Any, int]]]:
    given: dict[int, list[tuple[Any, int]]] = {}
    columns = (votes[name].tolist() for name in ("item", "worker", "label"))
    for item, worker, label in zip(*columns, strict=True):
        given.setdefault(item, []).append((worker, label))
    return given

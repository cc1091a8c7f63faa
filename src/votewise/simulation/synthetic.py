"""A simulated crowd, with skill, class bias, spammers and item difficulty."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np

from votewise.campaign.checks import amount, whole_number
from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.seeding import stream
from votewise.simulation.replay import take_next

# The sum of a beta distribution's two parameters: the lower, the more the draws differ.
_SKILL_CONCENTRATION = 25
_DIFFICULTY_CONCENTRATION = 2


@dataclass(frozen=True)
class CrowdModel:
    """What the simulated workers are like."""

    workers: int = 30
    skill: float = 0.85
    """The mean accuracy of honest workers on easy items."""
    bias: float = 0
    """The chance that an honest worker answers the first class without looking."""
    spammers: float = 0
    """The share of workers who never look: half answer at random, half always the same."""
    difficulty: float = 0
    """The mean chance that an item leaves a worker guessing; it differs from item to item."""

    def __post_init__(self) -> None:
        whole_number("workers", self.workers, 1)
        for name in ("skill", "bias", "spammers", "difficulty"):
            amount(name, getattr(self, name), most=1)


class SimulatedCrowd:
    """Who is next on an item, and what they say, depends on the seed alone, not on the strategy."""

    def __init__(
        self, model: CrowdModel, gold: Ints, n_classes: int, seed: int, prefix: str = "sim"
    ) -> None:
        self._model, self._gold, self._n_classes = model, gold, n_classes
        self._seed, self._prefix = seed, prefix
        rng = stream(seed, "crowd", prefix)
        self.names = [f"{prefix}-{number + 1}" for number in range(model.workers)]
        self.skill = _around(model.skill, _SKILL_CONCENTRATION, model.workers, rng)
        self.difficulty = _around(model.difficulty, _DIFFICULTY_CONCENTRATION, len(gold), rng)
        self.is_spammer = rng.permutation(model.workers) < round(model.spammers * model.workers)
        habit = rng.integers(n_classes, size=model.workers)
        self._habit = np.where(self.is_spammer.cumsum() % 2, NO_LABEL, habit)
        self._left: dict[int, dict[str, int]] = {}

    def answer(self, item: int, avoid: Container[Any], worker: Any) -> tuple[Any, int] | None:
        if self._gold[item] == NO_LABEL:
            return None
        if item not in self._left:
            self._left[item] = self._everyones_answer(item)
        return take_next(self._left[item], avoid, worker)

    def _everyones_answer(self, item: int) -> dict[str, int]:
        rng = stream(self._seed, "answers", self._prefix, item)
        count, k, gold = self._model.workers, self._n_classes, self._gold[item]
        guess = rng.integers(k, size=count)
        wrong = (gold + rng.integers(1, k, size=count)) % k
        label = np.where(rng.random(count) < self.skill, gold, wrong)
        label = np.where(rng.random(count) < self.difficulty[item], guess, label)
        label = np.where(rng.random(count) < self._model.bias, 0, label)
        spam = np.where(self._habit == NO_LABEL, guess, self._habit)
        labels = np.where(self.is_spammer, spam, label).tolist()
        return {self.names[worker]: labels[worker] for worker in rng.permutation(count)}


def _around(mean: float, concentration: float, size: int, rng: np.random.Generator) -> Floats:
    if mean in (0, 1):
        return np.full(size, float(mean))
    return rng.beta(mean * concentration, (1 - mean) * concentration, size)

"""The rules of an experiment: who answers, what is given for free, and how the budget is split."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from votewise.core.errors import unknown_name
from votewise.simulation.dataset import Dataset
from votewise.simulation.replay import Crowd, PaperReplay, StrictReplay

STRICT_ROUNDS = 20
PAPER_BATCH = 20


@dataclass(frozen=True)
class Protocol:
    replay: Callable[[pd.DataFrame, int], Crowd]
    default_budget: Callable[[Dataset], int]
    schedule: Callable[[int], list[int]]
    """From the budget to the number of votes bought by the end of each round."""
    seeds_per_class: int = 0
    weighs_costs: bool = True
    """Whether decisions take the least expected cost, rather than the likeliest class."""
    parts: dict[str, Any] = field(default_factory=dict)
    """The campaign's parts, unless the user names others or `auto` brings its own."""

    def completed(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that are not None, over the protocol's own parts."""
        given = {name: value for name, value in settings.items() if value is not None}
        return given if given.get("strategy", "auto") == "auto" else self.parts | given

    def seeds(self, dataset: Dataset) -> dict[int, Any]:
        """The first items of each class in the order of their text, with their gold."""
        if not self.seeds_per_class:
            return {}
        order = np.arange(len(dataset))
        if "text" in dataset.items:
            order = dataset.items["text"].fillna("").argsort(kind="stable").to_numpy()
        return {
            item: name
            for number, name in enumerate(dataset.classes)
            for item in order[dataset.gold[order] == number][: self.seeds_per_class].tolist()
        }


def _equal_rounds(budget: int) -> list[int]:
    return [budget * done // STRICT_ROUNDS for done in range(1, STRICT_ROUNDS + 1)]


def _paper_budget(dataset: Dataset) -> int:
    # Each of the paper's rounds scores before it buys, so the last batch never counts.
    rounds = dataset.paper_rounds or math.ceil(len(dataset) / PAPER_BATCH)
    return (rounds - 1) * PAPER_BATCH


def _paper_batches(budget: int) -> list[int]:
    return [*range(PAPER_BATCH, budget, PAPER_BATCH), budget]


PROTOCOLS = {
    "strict": Protocol(StrictReplay, len, _equal_rounds),
    "paper": Protocol(
        PaperReplay,
        _paper_budget,
        _paper_batches,
        seeds_per_class=10,
        weighs_costs=False,
        parts={"features": "paper", "classifier": "small-forest", "aggregator": "majority"},
    ),
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise unknown_name("protocol", name, PROTOCOLS)
    return PROTOCOLS[name]

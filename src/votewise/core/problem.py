"""What is to be decided, what a mistake costs, and where votes come from."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from votewise.core.arrays import Bools, Floats


@dataclass(frozen=True)
class Source:
    """A place to buy votes, with the price of one vote in the budget's unit.

    A `model` is a single worker: asking it again about an item is no new evidence.
    """

    name: str
    price: float = 1
    kind: Literal["people", "model"] = "people"


UNPRICED = Source("crowd")
"""The source of a campaign that names none, whose budget counts votes."""


@dataclass(frozen=True, eq=False)
class Problem:
    """`cost[true, decided]` is the loss on one item; `max_votes` of None sets no limit."""

    n_items: int
    cost: Floats
    max_votes: int | None = None
    sources: tuple[Source, ...] = (UNPRICED,)

    @property
    def n_classes(self) -> int:
        return len(self.cost)

    @property
    def prices(self) -> Floats:
        return np.array([source.price for source in self.sources], dtype=float)

    @property
    def is_model(self) -> Bools:
        return np.array([source.kind == "model" for source in self.sources])

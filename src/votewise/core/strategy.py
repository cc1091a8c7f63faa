"""The contract of a strategy: `select(view, size, rng)` returns the items to ask about."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np

from votewise.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Picks:
    """A strategy's answer when an array of items, best first, does not say enough.

    An item may appear as often as `view.room` allows. `sources` and `workers` run beside `items`;
    a worker of -1 is anyone. `avoid` lists workers who should get none of the items, and `reason`
    says why there are fewer items than were wanted.
    """

    items: Ints
    sources: Ints | None = None
    workers: Ints | None = None
    avoid: Ints | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Traits:
    """What the loop must know of a strategy before it buys a vote."""

    needs_labels: bool = True
    """The loop asks at random until two classes have a label."""

    two_classes_only: bool = False


Strategy: TypeAlias = Callable[..., Ints | Picks]
"""Called as `(view, size, rng, **options)`, with at least one candidate and `size` of 1 or more."""

_S = TypeVar("_S", bound=Strategy)


def traits(**declared: Any) -> Callable[[_S], _S]:
    """Declare where a strategy differs from the default `Traits`."""

    def attach(select: _S) -> _S:
        select.__dict__["traits"] = Traits(**declared)
        return select

    return attach


def traits_of(select: Strategy) -> Traits:
    return getattr(select, "traits", Traits())


def best(items: Ints, scores: Floats | Ints, size: int, rng: np.random.Generator) -> Ints:
    """Up to `size` of `items` with the highest scores, best first, ties broken at random."""
    if size <= 0:
        return items[:0]
    if size < len(items):
        contenders = scores >= np.partition(scores, -size)[-size]
        items, scores = items[contenders], scores[contenders]
    return items[np.lexsort((rng.random(len(items)), -scores))[:size]]

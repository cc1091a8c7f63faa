"""Random draws that several strategies make."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.strategy import best
from votewise.core.view import View

SHORTLIST = 5000
REFERENCE = 400

_Array = TypeVar("_Array", Floats, Ints)


def at_most(limit: int, items: Ints, rng: np.random.Generator) -> Ints:
    """All of `items`, or a random `limit` of them in their own order."""
    if len(items) <= limit:
        return items
    return items[np.sort(rng.choice(len(items), limit, replace=False))]


def shortlist(view: View, size: int, rng: np.random.Generator, among: Ints | None = None) -> Ints:
    """The candidates that a costly strategy scores: on a large pool, a new sample each batch."""
    return at_most(max(SHORTLIST, 10 * size), view.candidates if among is None else among, rng)


def in_blocks(compute: Callable[[Ints], _Array], items: Ints, block: int = 1024) -> _Array:
    """`compute(items)`, a block at a time, so that its working memory has a bound."""
    starts = range(0, len(items), block)
    return np.concatenate([compute(items[start : start + block]) for start in starts])


def resamples(n_items: int, count: int, rng: np.random.Generator) -> Ints:
    """How often each item is drawn in each of `count` bootstrap samples."""
    return rng.multinomial(n_items, np.full(n_items, 1 / n_items), size=count)


def reference_items(view: View) -> Ints:
    """A fixed sample that stands for the whole pool, so that its products can be remembered."""
    return at_most(REFERENCE, np.arange(view.problem.n_items), np.random.default_rng(0))


def least_asked(view: View, size: int) -> Ints:
    """The candidates that were asked about least, and enough of the next to fill a batch."""
    items = view.candidates
    asked = view.asked[items]
    last = min(size, len(items)) - 1
    return items[asked <= np.partition(asked, last)[last]]


def weighted_draw(items: Ints, weights: Floats, size: int, rng: np.random.Generator) -> Ints:
    """A sample without replacement, in the order drawn. Items of no weight come last."""
    return best(items, (weights + 1e-300) / rng.exponential(size=len(items)), size, rng)

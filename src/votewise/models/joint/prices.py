"""What a source's price says of its quality, before any of its votes is in."""

from collections.abc import Sequence

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.problem import Source

_ELASTICITY = 0.8
_LEAST = 0.05


def fallibility(sources: Sequence[Source]) -> Floats:
    """How often each source is presumed to err, as a multiple of the cheapest people's rate.

    Nobody would list people who cost twenty times as much unless they were far better, and to
    find that out from their votes alone would take much of the budget.

    >>> fallibility([Source("crowd", 0.05), Source("expert", 1)]).round(2).tolist()
    [1.0, 0.09]
    """
    prices = np.array([source.price for source in sources], dtype=float)
    people = np.array([source.kind == "people" for source in sources])
    ratio = prices[people].min(initial=prices.max()) / prices
    return np.where(people, np.clip(ratio**_ELASTICITY, _LEAST, 1), 1)

"""From the class that a crowd would settle on to the true one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from votewise.core.arrays import Beliefs, Floats, Ints


@dataclass(frozen=True, eq=False)
class Slip:
    """A crowd can be wrong as one, and then no number of its votes helps.

    A consensus on a class stands with the chance `holds[item, class]`, and otherwise the item's
    `fallback` belief applies. What misleads the classifier too is in `unseen[believed, true]`.

    >>> slip = Slip(np.array([[0.6, 1.0]]), np.array([[0.25, 0.75]]), np.eye(2))
    >>> slip.belief(np.array([[1.0, 0.0]])).round(2).tolist()
    [[0.7, 0.3]]
    """

    holds: Floats
    fallback: Beliefs
    unseen: Floats

    @classmethod
    def never(cls, belief: Beliefs) -> Self:
        return cls(np.broadcast_to(1.0, belief.shape), belief, np.eye(belief.shape[1]))

    def __getitem__(self, items: Ints | slice) -> Self:
        return type(self)(self.holds[items], self.fallback[items], self.unseen)

    def belief(self, consensus: Beliefs) -> Beliefs:
        held = consensus * self.holds
        slipped = (consensus - held) @ np.ones((len(self.unseen), 1))
        return (held + slipped * self.fallback) @ self.unseen

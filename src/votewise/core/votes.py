"""Votes as three integer arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from votewise.core.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Votes:
    """Vote `v` says that `worker[v]` gave `item[v]` the class `label[v]`.

    The arrays are int32, in no set order, with at most one vote a worker and item. Items, workers
    and classes that have no vote still count in the sizes.
    """

    item: Ints
    worker: Ints
    label: Ints
    n_items: int
    n_workers: int
    n_classes: int

    def __post_init__(self) -> None:
        # One dtype means that compiled code is compiled once.
        for name in ("item", "worker", "label"):
            object.__setattr__(self, name, np.ascontiguousarray(getattr(self, name), np.int32))

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def tally(self) -> Ints:
        """Votes for each class on each item, shape (n_items, n_classes)."""
        cells = self.item.astype(np.int64) * self.n_classes + self.label
        counts = np.bincount(cells, minlength=self.n_items * self.n_classes)
        return counts.reshape(self.n_items, self.n_classes)

    @cached_property
    def per_item(self) -> Ints:
        return np.bincount(self.item, minlength=self.n_items)

    @cached_property
    def per_worker(self) -> Ints:
        return np.bincount(self.worker, minlength=self.n_workers)

    def where(self, keep: Bools) -> Self:
        """Only the votes marked in `keep`, over the same items, workers and classes."""
        return replace(self, item=self.item[keep], worker=self.worker[keep], label=self.label[keep])

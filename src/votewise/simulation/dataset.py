"""A pool with its gold and, if anyone voted on it, the recorded votes."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from votewise.core.arrays import NO_LABEL, Ints
from votewise.core.errors import InputError, unknown_name
from votewise.core.spelling import label_key
from votewise.models.feature_set import FeatureSet


@dataclass(frozen=True, eq=False)
class Dataset:
    """`items` has no gold in it. `gold` holds class numbers, and `NO_LABEL` where there is none.

    `votes` has the columns item (a row of `items`), worker (an id) and label (a class number).
    """

    name: str
    items: pd.DataFrame
    classes: tuple[Any, ...]
    gold: Ints
    votes: pd.DataFrame | None = None
    paper_rounds: int | None = None
    _features: dict[str, FeatureSet] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.items)

    def with_positive(self, name: Any) -> Self:
        """The same two-class dataset, with `name` as the class that F1 and misses are about."""
        keys = list(map(label_key, self.classes))
        if label_key(name) not in keys:
            raise unknown_name("class", name, map(str, self.classes))
        if len(keys) > 2:
            raise InputError(f"{self.name} has {len(keys)} classes, so none is the positive one.")
        if keys[1] == label_key(name):
            return self
        return replace(
            self,
            classes=self.classes[::-1],
            gold=np.where(self.gold == NO_LABEL, NO_LABEL, 1 - self.gold),
            votes=None if self.votes is None else self.votes.assign(label=1 - self.votes["label"]),
        )

    def features(self, name: str) -> FeatureSet:
        """Built once, and shared by every run on this dataset."""
        from votewise.models.features.blocks import build_blocks

        if name not in self._features:
            # Not a lambda: a dataset travels to other processes with the features that it has.
            build = partial(build_blocks, self.items.drop(columns="item"), name)
            self._features[name] = FeatureSet(build)
        return self._features[name]

"""The error, the cost, and each class's precision and recall, from an audited sample."""

from dataclasses import dataclass

import numpy as np

from votewise.campaign.audit.bounds import Interval, Strata, share, total
from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.risk import zero_one_cost

_COST_DECIMALS = 6


@dataclass(frozen=True)
class Sample:
    """`census[stratum, decided]` counts all items. The other arrays have a cell for each draw."""

    census: Ints
    stratum: Ints
    decided: Ints
    gold: Ints
    level: float = 0.95

    def error(self) -> Interval:
        return self.cost(zero_one_cost(self.census.shape[1]))

    def cost(self, cost: Floats) -> Interval:
        return self._total(cost).over(self.census.sum())

    def precision(self, label: int) -> Interval:
        if not (count := self.census[:, label].sum()):
            return Interval(np.nan, np.nan, np.nan)
        return self._found(label).over(count)

    def recall(self, label: int) -> Interval:
        missed = np.zeros((self.census.shape[1],) * 2)
        missed[label] = np.arange(len(missed)) != label
        return share(self._found(label), self._total(missed))

    def _total(self, value: Floats) -> Interval:
        """The sum of `value[true, decided]` over all items."""
        present = self.census > 0
        least = np.where(present, value.min(axis=0), np.inf).min(axis=1)
        most = np.where(present, value.max(axis=0), -np.inf).max(axis=1)
        values = np.where(self.gold == NO_LABEL, np.nan, value[self.gold, self.decided])
        unit = (value.max() or 1) if value.max() < 1 else 1
        steps = np.rint(value / unit * 10**_COST_DECIMALS).astype(np.int64)
        grain = unit * np.gcd.reduce(steps, axis=None) / 10**_COST_DECIMALS or 1
        strata = Strata(self.census.sum(axis=1), least, most, self.stratum)
        return total(strata, values, self.level, grain)

    def _found(self, label: int) -> Interval:
        """How many of the items decided as `label` truly have it."""
        sizes, own = self.census[:, label], self.decided == label
        strata = Strata(sizes, np.zeros(len(sizes)), (sizes > 0).astype(float), self.stratum[own])
        gold = self.gold[own]
        return total(strata, np.where(gold == NO_LABEL, np.nan, gold == label), self.level)

"""Which items to audit. The model's beliefs shape the sample, and nothing after that."""

from dataclasses import dataclass

import numpy as np

from votewise.campaign.audit.bounds import beta_quantile
from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.risk import zero_one_cost

_DRAWS_A_CLASS = 20
"""A sample has at most one class with strata of its own for this many draws."""
_DRAWS_A_BAND = 12
_MOST_BANDS = 5
_FEWEST_DRAWS = 6
_THINNEST = 0.6
"""No stratum gets less of its proportional share, which limits the harm of a wrong model."""
_COST_WEIGHT = 3
"""How much more the cost's interval matters than the error's, where the two differ."""
_DISTRUST = 0.15
"""The share of the expected errors that is assumed to fall anywhere."""


@dataclass(frozen=True)
class Design:
    """The stratum of each item, and how many items to draw from each stratum."""

    stratum: Ints
    draws: Ints

    def census(self, decided: Ints, n_classes: int) -> Ints:
        """How many items of each stratum were decided as each class."""
        cells = self.stratum * n_classes + decided
        return np.bincount(cells, minlength=len(self.draws) * n_classes).reshape(-1, n_classes)

    def draw(self, rng: np.random.Generator) -> Ints:
        """A simple random sample of each stratum, shuffled so that the order gives nothing away."""
        members = (np.flatnonzero(self.stratum == number) for number in range(len(self.draws)))
        parts = [rng.choice(m, n, replace=False) for m, n in zip(members, self.draws, strict=True)]
        return rng.permutation(np.concatenate(parts))


def design_for(belief: Beliefs, decided: Ints, cost: Floats, size: int) -> Design:
    """Strata by decided class and by doubt, with the draws that promise the narrowest intervals."""
    size = min(size, len(decided))
    belief = _hedged(belief, decided)
    stratum = _strata(1 - belief[np.arange(len(decided)), decided], decided, size)
    sizes = np.bincount(stratum)
    losses = [_Loss.of(m, belief, decided, stratum) for m in (zero_one_cost(len(cost)), cost)]
    weights = np.array([1, _COST_WEIGHT])
    need = np.sqrt(weights @ [loss.variance / (loss.variance @ sizes or 1) for loss in losses])
    need += 1e-12
    # From Neyman's allocation to the proportional one: when errors are rare, the width comes from
    # those that might hide in the thinnest stratum, not from the variance.
    floors = np.linspace(0, need.max(), 21)[::-1]
    options = np.array([_allocated(sizes, np.maximum(need, floor), size) for floor in floors])
    widths = np.array([loss.widths(sizes, options) for loss in losses])
    return Design(stratum, options[np.argmin(weights @ (widths / (widths[:, :1] + 1e-12)))])


def _hedged(belief: Beliefs, decided: Ints) -> Beliefs:
    hedged = (1 - _DISTRUST) * belief
    for label in np.unique(decided):
        hedged[decided == label] += _DISTRUST * belief[decided == label].mean(axis=0)
    return hedged


def _strata(doubt: Floats, decided: Ints, size: int) -> Ints:
    """Bands of doubt within each decided class. Classes that get too few draws share a stratum."""
    counts = np.bincount(decided)
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    last = max(size // _DRAWS_A_CLASS, 1) - 1
    group = np.minimum(rank, last)[decided]
    weight = np.sqrt(doubt * (1 - doubt)).clip(1e-6)
    stratum = group * _MOST_BANDS
    for number in np.unique(group):
        members = np.flatnonzero(group == number)
        members = members[np.argsort(doubt[members], kind="stable")]
        bands = np.clip(size * len(members) // len(doubt) // _DRAWS_A_BAND, 1, _MOST_BANDS)
        if np.ptp(decided[members]) == 0:
            # Equal sums of the standard deviation: narrow bands where the doubt is.
            before = np.cumsum(weight[members]) - weight[members]
            band = (bands * before / weight[members].sum()).astype(int)
            stratum[members] += band[np.searchsorted(doubt[members], doubt[members])]
    return np.unique(stratum, return_inverse=True)[1]


def _allocated(sizes: Ints, need: Floats, size: int) -> Ints:
    """`size` draws, at rates in proportion to `need` as far as each stratum's limits allow."""
    least = np.minimum(np.maximum(_THINNEST * size * sizes / sizes.sum(), _FEWEST_DRAWS), sizes)
    least *= min(size / least.sum(), 1)
    wanted = sizes * need
    scales = np.sort(np.r_[least / wanted, sizes / wanted])
    totals = np.clip(scales[:, None] * wanted, least, sizes).sum(axis=1)
    ideal = np.clip(np.interp(size, totals, scales) * wanted, least, sizes)
    draws = np.floor(ideal + 1e-9).astype(int)
    # What rounding left over goes where a draw stands for the most items.
    behind = np.where(draws < sizes, ideal / np.maximum(draws, 0.5), 0)
    draws[np.argsort(-behind, kind="stable")[: size - draws.sum()]] += 1
    return draws


@dataclass(frozen=True)
class _Loss:
    """What the model expects of one item's loss in each stratum, and the most that it can be."""

    mean: Floats
    variance: Floats
    most: Floats

    @classmethod
    def of(cls, cost: Floats, belief: Beliefs, decided: Ints, stratum: Ints) -> "_Loss":
        losses, sizes = cost.T[decided], np.bincount(stratum)
        mean, square = (
            np.bincount(stratum, (belief * losses**power).sum(axis=1)) / sizes for power in (1, 2)
        )
        most = np.zeros(len(sizes))
        np.maximum.at(most, stratum, cost.max(axis=0)[decided])
        return cls(mean, np.maximum(square - mean**2, 0), most)

    def widths(self, sizes: Ints, options: Ints) -> Floats:
        """The 95% interval's width if the sample turns out as expected, for each row of draws."""
        span = sizes @ self.most or 1
        stands_for = (sizes - options) / options / span
        mean = np.full(len(options), sizes @ self.mean / span)
        variance = stands_for @ (sizes * self.variance) / span
        unlucky = (stands_for * self.most).max(axis=1)
        high = beta_quantile(np.minimum(mean + unlucky, 1), variance + unlucky**2, 0.975)
        return high - beta_quantile(mean, variance, 0.025)

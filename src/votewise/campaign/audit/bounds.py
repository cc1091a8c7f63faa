"""Confidence bounds on a total over all items, from a stratified sample.

Each stratum's unseen items are predicted by a Polya urn that starts with its sample. For a bound,
one urn gets one more ball of the worst kind, in whichever stratum that hurts most. On one stratum
of a large pool this is the Clopper-Pearson interval, and for rare errors it is the gamma interval
of Fay and Feuer (1997). Nothing here reads the model's probabilities.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from votewise.core.arrays import Floats, Ints


class Interval(NamedTuple):
    """`estimate` is NaN where the sample says nothing."""

    estimate: float
    low: float
    high: float

    def over(self, count: float) -> "Interval":
        return Interval(*(float(value / count) for value in self))


@dataclass(frozen=True)
class Strata:
    """Each stratum's number of items and the range of their values; and each draw's stratum."""

    sizes: Ints
    least: Floats
    most: Floats
    of_draw: Ints

    def sums(self, values: Floats) -> Floats:
        return np.bincount(self.of_draw, values, len(self.sizes)).astype(float)


def total(strata: Strata, values: Floats, level: float, grain: float = 1) -> Interval:
    """The sum of a value over all items. Values are multiples of `grain`.

    A draw with no label is NaN, and counts against each bound: people skip the hard items, so
    the others cannot speak for them.
    """
    seen = ~np.isnan(values)
    tail = (1 - level) / 2
    mirrored = Strata(strata.sizes, -strata.most, -strata.least, strata.of_draw)
    high = _upper(strata, np.where(seen, values, strata.most[strata.of_draw]), tail)
    low = -_upper(mirrored, np.where(seen, -values, mirrored.most[strata.of_draw]), tail)
    with np.errstate(invalid="ignore"):
        means = strata.sums(np.where(seen, values, 0)) / strata.sums(seen.astype(float))
    estimate = float(strata.sizes @ np.where(strata.least == strata.most, strata.most, means))
    low, high = (round(bound / grain) * grain for bound in (low, high))
    return Interval(estimate, float(np.fmin(low, estimate)), float(np.fmax(high, estimate)))


def _upper(strata: Strata, values: Floats, tail: float) -> float:
    drawn = strata.sums(np.ones(len(values)))
    unseen = strata.sizes - drawn
    floor, span = values.sum() + unseen @ strata.least, unseen @ (strata.most - strata.least)
    if not span:
        return float(floor)
    room, raised = strata.most - strata.least, values - strata.least[strata.of_draw]
    first, second = strata.sums(raised), strata.sums(raised**2)
    # A stratum that the sample missed is taken at its worst.
    missed = room * (drawn == 0)
    # An urn understates the variance of a small sample, unless it weighs two balls less.
    plain = _urn(unseen, first + missed, second + missed**2, np.maximum(drawn, 1), lighter_by=2)
    worse = _urn(unseen, first + room, second + room**2, drawn + 1)
    # One candidate for each stratum that the extra ball may go to.
    mean, variance = plain.sum(axis=1, keepdims=True) - plain + worse
    return float(floor + span * beta_quantile(mean / span, variance / span**2, 1 - tail).max())


def _urn(
    unseen: Floats, first: Floats, second: Floats, balls: Floats, lighter_by: int = 0
) -> Floats:
    """The mean and the variance of the sum of `unseen` more values, from sums of powers."""
    mean = first / balls
    spread, weight = np.maximum(second / balls - mean**2, 0), np.maximum(balls - lighter_by, 0)
    return np.array([unseen * mean, spread * unseen * (unseen + weight) / (weight + 1)])


def beta_quantile(mean: Floats, variance: Floats, chance: float) -> Floats:
    """A quantile of the beta distribution that has this mean and variance."""
    certain = (variance <= 1e-18) | (mean <= 0) | (mean >= 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        size = np.maximum(mean * (1 - mean) / variance - 1, 1e-3)
        return np.where(certain, mean, betaincinv(mean * size, (1 - mean) * size, chance))


def share(part: Interval, rest: Interval) -> Interval:
    """`part / (part + rest)`, for two totals from different draws.

    Their margins add in quadrature, as in the ratio interval of Donner and Zou (2012).
    """
    whole = part.estimate + rest.estimate
    estimate = part.estimate / whole if whole > 0 else np.nan
    return Interval(estimate, _least_share(part, rest), 1 - _least_share(rest, part))


def _least_share(part: Interval, rest: Interval) -> float:
    if part.low <= 0:
        return 0.0
    if np.isnan(part.estimate + rest.estimate):
        return part.low / (part.low + rest.high)
    # The largest ratio r with: r * part - rest <= hypot(r * part's margin, rest's margin).
    a = part.low * (2 * part.estimate - part.low)
    b = part.estimate * rest.estimate
    c = rest.high * (2 * rest.estimate - rest.high)
    return float(a / (a + b + np.sqrt(max(b * b - a * c, 0))))

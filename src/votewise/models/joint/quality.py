"""What users are told of each worker, and who is best avoided."""

import numpy as np
from scipy.special import betaincinv

from votewise.core.arrays import Bools, Floats, Ints
from votewise.core.joint import WorkerQuality
from votewise.models.joint._arrays import normalised
from votewise.models.joint.crowd import Crowd

_INATTENTIVE = 0.3
_SURE_ENOUGH = 0.75
_LEAST_MARGIN = 0.02
_MARGIN_FOR_FEW = 1.2
_MOST_NEWCOMERS = 20
_PRIOR_VOTES = 10


def flagged(crowd: Crowd) -> Bools:
    return (crowd.attention < _INATTENTIVE) @ crowd.kinds > _SURE_ENOUGH


def avoided(crowd: Crowd, fluke: float) -> Bools:
    """Who is expected to do worse than a newcomer. Somebody is always left.

    The fewer the workers, the more each is missed, and the wider the gap must be. It is wider
    still without a proven classifier, since there is then little to check lone votes against.
    """
    margin = _LEAST_MARGIN + _MARGIN_FOR_FEW * (1 + 3 * fluke) / max(len(crowd.workers), 1)
    worse = crowd.attention @ crowd.kinds < crowd.attention @ crowd.population - margin
    unwanted = worse | flagged(crowd)
    return unwanted & ~unwanted.all()


def next_confusion(crowd: Crowd, fluke: float) -> Floats:
    """The confusion matrix of the next vote."""
    return crowd.confusion(_next_kinds(crowd, crowd.counts * ~avoided(crowd, fluke)))


def _next_kinds(crowd: Crowd, activity: Ints) -> Floats:
    """The busiest are likeliest to vote next, and a crowd brings more newcomers than a team."""
    newcomers = np.clip(len(crowd.workers), 1, _MOST_NEWCOMERS)
    return normalised(crowd.kinds @ activity + newcomers * crowd.population)


def worker_quality(
    crowds: list[Crowd],
    worker_source: Ints,
    consensus: Floats,
    shares: Floats,
    slipped: float,
    fluke: float,
) -> WorkerQuality:
    """Agreement with the `consensus` (k, m). The low end allows for its `slipped` share."""
    mean, variance = np.zeros((2, len(worker_source)))
    is_flagged, is_avoided = np.zeros((2, len(worker_source)), bool)
    for source, crowd in enumerate(crowds):
        accuracies = crowd.accuracies(shares)
        members = worker_source == source
        mean[members], variance[members] = _moments(accuracies, crowd.population)
        expected, doubt = _moments(accuracies, crowd.kinds)
        # The kinds are coarse, so a long record speaks for itself.
        right = np.add.reduceat(consensus[crowd.label, crowd.item], crowd.starts)
        weight = crowd.counts + _PRIOR_VOTES
        mean[crowd.workers] = accuracy = (right + _PRIOR_VOTES * expected) / weight
        variance[crowd.workers] = doubt + accuracy * (1 - accuracy) / (weight + _PRIOR_VOTES)
        is_flagged[crowd.workers], is_avoided[crowd.workers] = flagged(crowd), avoided(crowd, fluke)
    size = np.maximum(mean * (1 - mean) / variance - 1, 2)
    low, high = (betaincinv(mean * size, (1 - mean) * size, tail) for tail in (0.025, 0.975))
    return WorkerQuality(mean, low * (1 - slipped), high, is_flagged, is_avoided)


def _moments(values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    mean = values @ chances
    return mean, values**2 @ chances - mean**2

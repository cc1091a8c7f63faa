"""How much the workers agree, beyond chance."""

import numpy as np

from votewise.core.votes import Votes


def agreeing_votes(votes: Votes) -> float:
    """Over all votes, the sum of the share of the item's other votes that say the same."""
    tally, per_item = votes.tally, votes.per_item
    # Not a dot product: waking the BLAS threads costs more than the sum.
    return float(((np.einsum("ik,ik->i", tally, tally) - per_item) / (per_item - 1).clip(1)).sum())


def krippendorff_alpha(votes: Votes) -> float:
    """For nominal classes: 1 is full agreement, 0 is chance, and NaN means nothing to compare.

    >>> votes = Votes([0, 0, 1, 1, 2, 2], [0, 1] * 3, [0, 0, 1, 1, 0, 1], 3, 2, 2)
    >>> round(krippendorff_alpha(votes), 3)
    0.444
    """
    totals = votes.tally[votes.per_item > 1].sum(axis=0, dtype=float)
    paired = totals.sum()
    unlike_pairs = paired**2 - totals @ totals
    if not unlike_pairs:
        return float("nan")
    return float(1 - (paired - 1) * (paired - agreeing_votes(votes)) / unlike_pairs)

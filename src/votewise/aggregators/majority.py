"""The class with the most votes wins; every worker counts the same.

The confidence is not the share of the votes, which would make one vote a certainty. It follows from
how often the crowd agrees. Classes with equally many votes stay exactly tied.

>>> votes = Votes([0, 1, 1], [0, 0, 1], [1, 0, 1], n_items=2, n_workers=2, n_classes=2)
>>> fuse(votes).round(2).tolist()
[[0.4, 0.6], [0.5, 0.5]]
"""

from votewise.aggregators._tally import tally_belief
from votewise.core.arrays import Beliefs, Ints
from votewise.core.votes import Votes


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = 0,
    tol: float = 0,
) -> Beliefs:
    """Nothing is iterated, so `max_iter` and `tol` have no effect."""
    return tally_belief(votes.tally, votes, known, prior)

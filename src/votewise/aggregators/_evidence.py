"""What every aggregator does with known labels, a classifier's prior and its final belief."""

import numpy as np

from votewise.aggregators._agreement import agreeing_votes
from votewise.core.arrays import NO_LABEL, Beliefs, Floats, Ints
from votewise.core.votes import Votes

FLOOR = 1e-9
"""No class falls below this probability, unless the item's label is known."""


def crowd_skill(votes: Votes, known: Ints | None, guess: Floats) -> float:
    """How often a vote is the truth and not a draw from `guess`, if all workers are alike.

    Two votes then agree above chance by the skill squared, and a vote and a known label by the
    skill. Short of evidence it is a half.
    """
    chance, doubt = guess @ guess, 10
    if votes.n_classes < 2:
        return 0.5
    tally, per_item = votes.tally, votes.per_item
    paired = per_item[per_item > 1].sum()
    above_chance = (agreeing_votes(votes) - paired * chance) / (1 - chance)
    skill = np.sqrt(max((above_chance + doubt * 0.5**2) / (paired + doubt), 0))
    if known is not None:
        items = np.flatnonzero(known != NO_LABEL)
        checked, right = per_item[items].sum(), tally[items, known[items]].sum()
        earned = (right - per_item[items] @ guess[known[items]]) / (1 - chance)
        skill = (skill * (paired + doubt) + earned) / (paired + doubt + checked)
    return float(np.clip(skill, 0.1, 0.98))


def crowd_accuracy(votes: Votes, known: Ints | None) -> float:
    """The accuracy at which equal, independent workers would agree as often as these do."""
    k = votes.n_classes
    skill = crowd_skill(votes, known, np.full(k, 1 / k))
    return skill + (1 - skill) / k


def normalised(log_belief: Floats) -> Beliefs:
    """The softmax of each row, in place."""
    # Column by column: NumPy is slow to reduce many short rows.
    top = log_belief[:, 0].copy()
    for column in log_belief.T[1:]:
        np.maximum(top, column, out=top)
    log_belief -= top[:, None]
    belief = np.exp(log_belief, out=log_belief)
    belief /= np.einsum("ik->i", belief)[:, None]
    return belief


def log_prior(prior: Beliefs) -> Floats:
    return np.log(np.maximum(prior, FLOOR), dtype=np.float64, order="C")


def pin(belief: Beliefs, known: Ints | None) -> Beliefs:
    """Make the known labels certain, in place."""
    if known is not None:
        items = np.flatnonzero(known != NO_LABEL)
        belief[items] = 0
        belief[items, known[items]] = 1
    return belief


def settled(belief: Beliefs, votes: Votes, known: Ints | None, prior: Beliefs | None) -> Beliefs:
    """A fitted belief as it is handed out: nothing impossible, and the known labels certain."""
    if prior is not None:
        unvoted = votes.per_item == 0
        belief[unvoted] = prior[unvoted]
    belief *= 1 - FLOOR * votes.n_classes
    belief += FLOOR
    return pin(belief, known)

"""What keeps a fit sane where the votes are too few to tell a biased crowd from a rare class."""

from collections.abc import Callable

import numpy as np

from votewise.aggregators._core import Crowd
from votewise.aggregators._evidence import crowd_skill
from votewise.core.arrays import NO_LABEL, Beliefs, Floats


def usual_confusion(crowd: Crowd) -> Floats:
    """`[label, true]` for a worker who knows the truth or else guesses as the crowd votes."""
    shares = np.bincount(crowd.votes.label, minlength=crowd.k) + 1.0
    shares /= shares.sum()
    skill = crowd_skill(crowd.votes, crowd.known, shares)
    return skill * np.eye(crowd.k) + (1 - skill) * shares[:, None]


def overlap(crowd: Crowd) -> float:
    """The share of the voted items that show how good their workers are.

    A model whose prior spreads errors evenly raises its class shares to this power. Until workers
    have been checked, it would otherwise take every lone vote for a rare class as an error.
    """
    voted = crowd.votes.per_item > 0
    return float(crowd.teaches[voted].mean()) if voted.any() else 1.0


def class_counter(crowd: Crowd) -> Callable[[Beliefs], Floats]:
    """A function that counts the items of each class, plus one, under a belief.

    It takes three votes on an item to tell the class shares from the workers' errors. With fewer,
    free shares drift until a whole class is explained away. So an item with one vote counts as
    that vote, and an item with two goes half by its votes.
    """
    per_item = crowd.votes.per_item
    trust = np.where(crowd.known == NO_LABEL, np.clip((per_item - 1) / 2, 0, 1), 1.0)
    anchored = 1 + (1 - trust) @ crowd.vote_shares()
    # A belief over subtypes has its classes side by side, once for each subtype.
    return lambda belief: anchored + (trust @ belief).reshape(-1, crowd.k).sum(axis=0)

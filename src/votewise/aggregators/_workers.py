"""How good each worker is, and who is no better than guessing."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from votewise.aggregators._anchors import usual_confusion
from votewise.aggregators._core import MAX_ITER, TOL, Crowd
from votewise.aggregators._evidence import crowd_accuracy
from votewise.aggregators._hierarchy import fit_hierarchy
from votewise.core.arrays import Beliefs, Bools, Floats, Ints
from votewise.core.votes import Votes

_PRIOR_VOTES = 2.0


class Quality(NamedTuple):
    """Each worker's accuracy with its 95% interval, and whether their votes look like spam."""

    accuracy: Floats
    low: Floats
    high: Floats
    flagged: Bools


class WorkerReport:
    """Judged by one model whichever made the labels: under a majority, spam confirms itself.

    Only votes that can be checked count: against other votes, a known label or a classifier.
    """

    def __init__(self, votes: Votes, known: Ints | None, prior: Beliefs | None) -> None:
        self._crowd = crowd = Crowd(votes, known, prior)
        self._belief = fit_hierarchy(crowd, MAX_ITER, TOL)
        self._counts = crowd.counts(self._belief)

    def confusion(self) -> Floats:
        """The chance of each vote, as `[worker, true, vote]`."""
        crowd = self._crowd
        counts = np.tile(_PRIOR_VOTES * usual_confusion(crowd).T, (crowd.votes.n_workers, 1, 1))
        counts[crowd.cell_worker, :, crowd.cell_label] += self._counts
        return counts / counts.sum(axis=2, keepdims=True)

    def quality(self) -> Quality:
        """A worker is flagged if near chance, and surely worse than the crowd's better half.

        Chance is what their own mix of answers would score blindly, so that someone who always
        names the common class is flagged however often that is right.
        """
        crowd, counts = self._crowd, self._counts
        truths = crowd.by_worker(counts)
        squares = crowd.counts(self._belief**2)[crowd.is_right]
        blind = counts.sum(axis=1) * truths[crowd.cell_worker, crowd.cell_label]
        by_cell = np.column_stack([counts[crowd.is_right], squares, blind])
        right, squares, blind = crowd.by_worker(by_cell).T
        checked = truths.sum(axis=1)

        usual = crowd_accuracy(crowd.votes, crowd.known)
        accuracy = (right + _PRIOR_VOTES * usual) / (checked + _PRIOR_VOTES)
        accuracy = accuracy.clip(1e-9, 1 - 1e-9)
        # A vote on a doubtful item says less of the worker (Louis's missing information).
        lost = (right - squares) / (accuracy * (1 - accuracy))
        weight = np.maximum(checked - lost, 0) + _PRIOR_VOTES
        low, high = betaincinv(weight * accuracy, weight * (1 - accuracy), [[0.025], [0.975]])

        chance = np.minimum(blind / np.maximum(checked, 1) ** 2, 1 - 1e-9)
        skill = (right / np.maximum(checked, 1) - chance) / (1 - chance)
        flagged = np.zeros(len(checked), bool)
        if checked.any():
            good = np.quantile(skill, 0.75, weights=checked.clip(0, 50), method="inverted_cdf")
            flagged = (skill < good / 4) & (high < chance + good * (1 - chance)) & (checked > 3.5)
        return Quality(accuracy, np.minimum(low, accuracy), np.maximum(high, accuracy), flagged)

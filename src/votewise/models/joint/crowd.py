"""What a source's votes say, when nobody knows how good its workers are.

A worker looks at an item with some chance, their *attention*, and then answers by the confusion
matrix that the source's workers share. Otherwise they guess, evenly or with a favourite class.
Each pair of attention and guess is a *kind*. Belief propagation (Liu, Peng and Ihler 2012) keeps
a distribution over the kinds for each worker, and no vote ever vouches for itself.
"""

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.track_record import TrackRecord
from votewise.core.votes import Votes
from votewise.models.joint._arrays import Momentum, normalised, softmax

_ATTENTION = np.array([0, 0.2, 0.4, 0.6, 0.75, 0.9, 1])
_ATTENTION_PRIOR = np.array([0.08, 0.04, 0.07, 0.13, 0.2, 0.28, 0.2])
_FAVOURITE_PULL = 0.85
_MOST_FAVOURITES = 10
_ATTENTIVE_ERROR = 0.06
# How much evidence the two priors are worth.
_PRIOR_WORKERS = 10
_PRIOR_VOTES = 7
_EARLY_PRIOR_VOTES = 25
_EARLY = 200
"""So few votes cannot tell a rare class from one that workers miss; the first is presumed."""
_DAMPING = 0.1
_SINGLE_PRECISION_FROM = 20_000


class Crowd:
    """The workers of one source, and their votes."""

    def __init__(
        self, votes: Votes, fallibility: float = 1, record: TrackRecord | None = None
    ) -> None:
        # One order for any order of the rows, with each worker's votes side by side.
        order = np.lexsort((votes.item, votes.worker))
        self.item, self.label = votes.item[order], votes.label[order]
        self.workers, self.starts, self.counts = np.unique(
            votes.worker[order], return_index=True, return_counts=True
        )
        self._n_items, k = votes.n_items, votes.n_classes
        self.attention, self._guesses, self._kinds_prior = _kinds(votes)
        odds = np.where(self.attention < 1, fallibility**1.5, 1)
        self._kinds_prior = normalised(self._kinds_prior * odds)
        error = fallibility * _ATTENTIVE_ERROR
        self._shared_prior = (1 - error) * np.eye(k) + error / k
        self._precision = np.dtype("f4" if len(votes) > _SINGLE_PRECISION_FROM else "f8")
        guesses: Floats = np.asarray(self._guesses, self._precision)
        self._guessed = guesses.take(self.label, axis=1)
        self._carry_shared, self._carry_population = Momentum(), Momentum()

        self.shared: Floats = self._shared_prior
        self.population = self._kinds_prior
        """How common each kind is."""
        self.kinds = np.tile(self.population[:, None], len(self.workers))
        """The chance of each kind, for each of `workers`."""
        self._messages = np.log(self.confusion(self.population)).take(self.label, axis=1)
        self._past = np.zeros_like(self.kinds)
        if record is not None:
            accuracy = self.accuracies(np.full(k, 1 / k))[:, None]
            count, right = record.votes[self.workers], record.right[self.workers]
            self._past = right * np.log(accuracy) + (count - right) * np.log1p(-accuracy)

    def confusion(self, kinds: Floats) -> Floats:
        """`[true, vote]` for a mixture of kinds."""
        return (kinds @ self.attention) * self.shared + kinds @ self._guesses

    def accuracies(self, shares: Floats) -> Floats:
        """Each kind's accuracy, on items with these class shares."""
        return self.attention * (shares @ self.shared.diagonal()) + self._guesses @ shares

    def evidence(self) -> Floats:
        """The log-likelihood of each item's votes, shape (k, n)."""
        return np.array([np.bincount(self.item, row, self._n_items) for row in self._messages])

    def update(self, log_belief: Floats, momentum: float) -> None:
        """One sweep, from items to workers and back. `log_belief` includes `evidence()`."""
        others_say = softmax(log_belief.take(self.item, axis=1) - self._messages)
        if_looking = self.shared.take(self.label, axis=1)
        explained = others_say * if_looking
        attention = self.attention.astype(self._precision)
        likelihood = np.outer(attention, explained.sum(axis=0).astype(self._precision))
        likelihood += self._guessed
        fit = np.add.reduceat(np.log(likelihood), self.starts, axis=1)
        self.kinds = softmax(fit + self._past + np.log(self.population)[:, None])

        # Each vote is weighed by what the worker's other votes say of them.
        kinds = np.repeat(self.kinds.astype(self._precision), self.counts, axis=1)
        kinds /= likelihood
        total = kinds.sum(axis=0)
        looked = attention @ kinds / total
        guessed = np.einsum("tv,tv->v", kinds, self._guessed) / total
        seen = explained * (looked / (looked * explained.sum(axis=0) + guessed))
        self._learn_crowd(seen, momentum)
        messages = np.log(looked * self.shared.take(self.label, axis=1) + guessed)
        self._messages = _DAMPING * self._messages + (1 - _DAMPING) * messages

    def _learn_crowd(self, seen: Floats, momentum: float) -> None:
        """`seen[class, vote]` is the chance that the worker looked at an item of that class."""
        k = len(seen)
        counts = self.kinds.sum(axis=1) + _PRIOR_WORKERS * self._kinds_prior
        self.population = softmax(self._carry_population(np.log(counts), momentum))
        tally = np.array([np.bincount(self.label, row, k) for row in seen], float)
        weight = _PRIOR_VOTES + _EARLY_PRIOR_VOTES / (1 + (len(self.item) / _EARLY) ** 2)
        # More classes mean more cells to fill from the same votes.
        tally += weight * (k - 1) ** 1.5 * self._shared_prior
        self.shared = softmax(self._carry_shared(np.log(tally), momentum).T).T


def _kinds(votes: Votes) -> tuple[Floats, Floats, Floats]:
    """Each kind's attention, its chance of guessing each class, and its prior."""
    k = votes.n_classes
    popular = np.argsort(-np.bincount(votes.label, minlength=k), kind="stable")[:_MOST_FAVOURITES]
    leaning = _FAVOURITE_PULL * np.eye(k)[popular] + (1 - _FAVOURITE_PULL) / k
    guesses = np.vstack([np.full(k, 1 / k), leaning])
    guess_prior = normalised(np.r_[len(popular), np.ones(len(popular))])
    attention = np.repeat(_ATTENTION, len(guesses))
    guessing = (1 - attention)[:, None] * np.tile(guesses, (len(_ATTENTION), 1))
    return attention, guessing, np.outer(_ATTENTION_PRIOR, guess_prior).ravel()

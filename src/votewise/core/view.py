"""Everything that a strategy or a decider may read, computed only when it is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from votewise.core.arrays import NO_LABEL, Beliefs, Bools, Floats, Ints, Matrix
from votewise.core.joint import Joint
from votewise.core.problem import Problem
from votewise.core.seeding import stream
from votewise.core.track_record import TrackRecord
from votewise.core.votes import Votes

_T = TypeVar("_T")


class Model(Protocol):
    """A fitted classifier."""

    @property
    def estimator(self) -> Any:
        """Scikit-learn's, or None short of two labelled classes."""

    def predict_proba(self, features: Matrix) -> Beliefs:
        """One column for every declared class, seen or not."""


class Features(Protocol):
    """The items as numbers. One object serves as long as the pool stays the same."""

    @property
    def blocks(self) -> Mapping[str, Matrix]:
        """Each set of features by name."""

    @property
    def matrix(self) -> Matrix:
        """The blocks side by side."""

    def derived(self, name: str, make: Callable[[], _T]) -> _T:
        """Keep something that depends on the features alone, such as a clustering."""


@dataclass(frozen=True)
class Learners:
    """The campaign's choice of parts. `classifier` is the user's own choice, if they made one."""

    features: Features
    fuse: Callable[..., Beliefs]
    train: Callable[[Matrix, Ints, Floats | None], Model]
    fit_joint: Callable[["View"], Joint]
    classifier: Any = None
    load_strategy: Callable[[str], Any] | None = None
    """Finds a strategy by name, for those that choose among others."""


class learned(Generic[_T]):  # noqa: N801 - a decorator
    """A property that is computed once for all the views of the same evidence."""

    def __init__(self, compute: Callable[["View"], _T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, view: "View", owner: type | None = None) -> _T:
        if view is None:
            return self
        name = self._compute.__name__
        if name not in view.cache:
            view.cache[name] = self._compute(view)
        return view.cache[name]


@dataclass(frozen=True, eq=False)
class View:
    """A campaign at one moment. Items, workers, classes and sources are numbered from zero."""

    problem: Problem
    learners: Learners
    seed: int

    votes: Votes
    known: Ints
    """The class that the user declared for each item, or `NO_LABEL`."""
    unsure: Ints
    """How many answers on each item were "can't tell"."""
    worker_source: Ints
    """The source of each worker."""

    room: Ints
    """How many more requests each item can take."""
    pending: Ints
    """Requests that are out and unanswered, shape (n_items, n_sources)."""
    budget: float
    available: float
    """The part of the budget that is neither spent nor promised to a request."""

    memory: dict[str, Any] = field(default_factory=dict)
    """JSON that a strategy keeps from one batch to the next; the loop stores it in the ledger.

    Under "weights", a mapping from item numbers (as text) to weights reaches training.
    """
    record: TrackRecord | None = None
    """What earlier campaigns learned of the workers."""
    cache: dict[str, Any] = field(default_factory=dict, repr=False)
    offered: Bools | None = None
    """Whether each source can be asked about each item now, shape (n_items, n_sources).

    It is None where the only source is people.
    """
    elsewhere: Bools | None = None
    """Likewise for priced people who are left out of this batch, if money is kept for them."""

    @property
    def candidates(self) -> Ints:
        """The items that can be asked about; those with a request out wait until last."""
        has_room = self.room > 0
        idle = has_room & ~self.pending.any(axis=1)
        return np.flatnonzero(idle if idle.any() else has_room)

    @property
    def asked(self) -> Ints:
        """Answers and open requests on each item."""
        return self.votes.per_item + self.unsure + self.pending.sum(axis=1)

    @property
    def offered_prices(self) -> Floats:
        """Each source's price for each item, and infinity where it is not `offered`."""
        offered = np.ones(self.pending.shape, bool) if self.offered is None else self.offered
        return np.where(offered, self.problem.prices, np.inf)

    @property
    def features(self) -> Matrix:
        return self.learners.features.matrix

    @learned
    def fused(self) -> Beliefs:
        """The aggregator's belief, from the votes and the known labels alone."""
        return self.learners.fuse(self.votes, known=self.known)

    @learned
    def labelled(self) -> Ints:
        """The training set: items with a vote or a known label."""
        return np.flatnonzero((self.votes.per_item > 0) | (self.known != NO_LABEL))

    @learned
    def labels(self) -> Ints:
        """The label of each of `labelled`. An item's ties fall the same way in every round."""
        jitter = stream(self.seed, "ties").random((self.problem.n_items, self.problem.n_classes))
        return np.argmax(self.fused[self.labelled] + 1e-9 * jitter[self.labelled], axis=1)

    @learned
    def weights(self) -> Floats | None:
        """The weight in training of each of `labelled`, if a strategy has set any."""
        stored = self.memory.get("weights")
        return np.array([stored.get(str(item), 1.0) for item in self.labelled]) if stored else None

    @learned
    def model(self) -> Model:
        """The classifier, trained on the labels."""
        return self.train(self.labelled, self.labels, self.weights)

    @learned
    def proba(self) -> Beliefs:
        """The classifier's belief about every item, those that it was trained on included."""
        return self.model.predict_proba(self.features)

    @learned
    def joint(self) -> Joint:
        """The calibrated belief from the classifier, the votes and a model of each worker."""
        return self.learners.fit_joint(self)

    def train(self, items: Ints, labels: Ints, weights: Floats | None = None) -> Model:
        """A fresh copy of the classifier, fitted to these items."""
        return self.learners.train(self.features[items], labels, weights)

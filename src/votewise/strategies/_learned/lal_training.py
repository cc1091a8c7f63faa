"""The Monte-Carlo experiments from which LAL learns what a label is worth."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sklearn
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from votewise.core.arrays import Floats, Ints
from votewise.core.strategy import best
from votewise.strategies._learned.lal import TREES, Regressor, describe
from votewise.strategies._learned.tasks import two_clouds
from votewise.strategies._trees import tree_beliefs

SIZES = (2, 3, 4, 6, 8, 11, 15, 20, 26, 34, 44, 56, 72, 96, 128)
_POOL, _TEST, _PROBES = 300, 1000, 8
_CLASSES = np.arange(2)


@dataclass(eq=False)
class Experiment:
    """A task, with a training set that grows. The items after the pool are its test set."""

    rng: np.random.Generator
    training: Ints = field(default_factory=lambda: np.arange(2))

    def __post_init__(self) -> None:
        features, self.labels = two_clouds(_POOL + _TEST, self.rng)
        self.features = features.astype(np.float32)
        # Each tree keeps its seed and its count of each item. Two forests then differ by the
        # added item alone, and not by a new bootstrap, whose noise would drown that item's effect.
        self.counts = self.rng.poisson(1.0, (TREES, _POOL)).astype(float)
        self.counts[self.counts[:, :2].sum(axis=1) == 0, :2] = 1
        self.seeds = self.rng.integers(2**31, size=TREES)
        self._fit()

    def probe(self) -> tuple[Floats, Floats]:
        """The states of a few random items, and the drop in test error that each one brings."""
        probes = self.rng.choice(len(self.unlabelled), _PROBES, replace=False)
        before = self._error(self.beliefs)
        after = [self._error(self._beliefs_with(item)) for item in self.unlabelled[probes]]
        return self.states[probes], before - np.array(after)

    def grow(self, size: int, regressor: Regressor | None) -> None:
        """Bring the training set up to `size`, by the regressor's choice or else at random."""
        gains = regressor.predict(self.states) if regressor else np.zeros(len(self.unlabelled))
        added = best(self.unlabelled, gains, size - len(self.training), self.rng)
        self.training = np.concatenate([self.training, added])
        self._fit()

    def _fit(self) -> None:
        trees = [self._tree(number, self.training) for number in range(TREES)]
        self.beliefs = tree_beliefs(trees, _CLASSES, 2, self.features)
        self.unlabelled = np.setdiff1d(np.arange(_POOL), self.training)
        pool, training = self.beliefs[:, self.unlabelled], self.beliefs[:, self.training]
        out_of_bag = self.counts[:, self.training] == 0
        self.states = describe(trees, pool, training, self.labels[self.training], out_of_bag)

    def _beliefs_with(self, item: int) -> Floats:
        changed = np.flatnonzero(self.counts[:, item])
        trees = [self._tree(int(number), np.append(self.training, item)) for number in changed]
        beliefs = self.beliefs.copy()
        beliefs[changed] = tree_beliefs(trees, _CLASSES, 2, self.features)
        return beliefs

    def _tree(self, number: int, items: Ints) -> Any:
        # Squared error on one-hot labels is the Gini criterion, without a classifier's slow checks.
        tree = DecisionTreeRegressor(max_features="sqrt", random_state=self.seeds[number])
        targets, weights = np.eye(2)[self.labels[items]], self.counts[number, items]
        return tree.fit(self.features[items], targets, weights, check_input=False)

    def _error(self, beliefs: Floats) -> float:
        chance = beliefs[:, _POOL:, 1].mean(axis=0)
        # A tie is half a mistake.
        decided = (1 + np.sign(chance - 0.5)) / 2
        return float(np.abs(decided - self.labels[_POOL:]).mean())


def monte_carlo(iterative: bool, tasks: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A table of states, and the error reduction that was measured in each.

    Training sets grow at random, or, if `iterative`, by the regressor of the table so far.
    """
    with sklearn.config_context(skip_parameter_validation=True):
        experiments = [Experiment(task_rng) for task_rng in rng.spawn(tasks)]
        probes = [experiment.probe() for experiment in experiments]
        for size in SIZES[1:]:
            regressor = fit_regressor(*_stack(probes)) if iterative else None
            for experiment in experiments:
                experiment.grow(size, regressor)
                probes.append(experiment.probe())
    return _stack(probes)


def fit_regressor(states: Floats, gains: Floats) -> Regressor:
    # Gains are noisy, and smaller leaves only memorise the tasks.
    forest = RandomForestRegressor(30, min_samples_leaf=0.02, max_features=0.6, random_state=0)
    return Regressor.of(forest.fit(states, gains))


def _stack(probes: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    states, gains = zip(*probes, strict=True)
    return np.concatenate(states), np.concatenate(gains)

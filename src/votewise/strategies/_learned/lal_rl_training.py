"""Q-learning of LAL-RL's policy: reach a target accuracy in the fewest labels."""

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPRegressor

from votewise.core.arrays import Bools, Floats, Ints
from votewise.strategies._learned.lal_rl import Policy, observe
from votewise.strategies._learned.tasks import two_clouds

_POOL, _TEST, _DIMENSIONS = 100, 300, 8
_HORIZON = 40
_TARGET = 0.98
"""An episode ends at this share of the accuracy that labelling the whole pool gives."""
_DISCOUNT, _TRACE = 0.95, 0.7
_REPLAYED_ROUNDS = 5


class Episodes:
    """Many tasks, each with its own logistic regression, that advance together."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        tasks = [two_clouds(_POOL + _TEST, rng, _DIMENSIONS) for _ in range(count)]
        features, self.labels = (np.array(part) for part in zip(*tasks, strict=True))
        features = (features - features.mean(1, keepdims=True)) / features.std(1, keepdims=True)
        pool = features[:, :_POOL]
        self.directions = pool / np.linalg.norm(pool, axis=2, keepdims=True)
        self.features = np.concatenate([features, np.ones((count, _POOL + _TEST, 1))], axis=2)
        # Penalties of many strengths give the policy both timid and bold classifiers to work with.
        self.penalty = 10 ** rng.uniform(-0.5, 1.5, (count, 1)) * np.r_[np.ones(_DIMENSIONS), 0.01]
        self.weights = np.zeros((count, _DIMENSIONS + 1))
        self.labelled = np.ones((count, _POOL), bool)
        self.target = _TARGET * self._refit(np.arange(count), steps=6)
        self.labelled[:, 2:] = False
        self.weights[:] = 0
        self._refit(np.arange(count), steps=3)

    def inputs(self, tasks: Ints) -> Floats:
        logits = self.features[tasks, :_POOL] @ self.weights[tasks, :, None]
        labelled, directions = self.labelled[tasks], self.directions[tasks]
        sums = np.stack([labelled, ~labelled], axis=1) @ directions
        cosines = sums @ directions.swapaxes(1, 2)
        return observe(np.abs(np.tanh(logits[..., 0] / 2)), cosines[:, 0], cosines[:, 1])

    def step(self, tasks: Ints, items: Ints) -> Bools:
        """Label one item in each task, and say which tasks have reached their target."""
        self.labelled[tasks, items] = True
        return self._refit(tasks, steps=2) >= self.target[tasks]

    def _refit(self, tasks: Ints, steps: int) -> Floats:
        """Newton steps from the last weights; returns the test accuracies."""
        where = tasks[:, None], np.nonzero(self.labelled[tasks])[1].reshape(len(tasks), -1)
        features, labels = self.features[where], self.labels[where][..., None]
        weights, penalty = self.weights[tasks, :, None], self.penalty[tasks, :, None]
        for _ in range(steps):
            chance = expit(features @ weights)
            gradient = features.swapaxes(1, 2) @ (chance - labels) + penalty * weights
            hessian = (features * (chance * (1 - chance))).swapaxes(1, 2) @ features
            weights -= np.linalg.solve(hessian + penalty * np.eye(_DIMENSIONS + 1), gradient)
        self.weights[tasks] = weights[..., 0]
        decided = (self.features[tasks, _POOL:] @ weights)[..., 0] > 0
        return (decided == self.labels[tasks, _POOL:]).mean(axis=1)


def play(
    policy: Policy | None, count: int, explore: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """One row for each label bought in `count` episodes: its input, and its Q(lambda) target.

    A label costs 1 - discount, so that values lie between -1 and 0. No policy means random play.
    """
    episodes, running = Episodes(count, rng), np.arange(count)
    steps: list[tuple[Ints, Floats, Floats]] = []
    while len(running) and len(steps) < _HORIZON:
        inputs, rows = episodes.inputs(running), np.arange(len(running))
        values = policy.values(inputs) if policy else np.full(inputs.shape[:2], -0.5)
        at_random = rng.random((len(running), 1)) < (explore if policy else 1)
        appeal = np.where(at_random, rng.random(values.shape), values)
        taken = episodes.labelled[running]
        items = np.where(taken, -np.inf, appeal).argmax(axis=1)
        steps.append((running, inputs[rows, items], np.where(taken, -np.inf, values).max(axis=1)))
        running = running[~episodes.step(running, items)]

    ahead, targets = np.zeros(count), []
    ahead[running] = -1
    for tasks, _, best_values in reversed(steps):
        targets.append(_DISCOUNT * (1 + ahead[tasks]) - 1)
        ahead[tasks] = _TRACE * targets[-1] + (1 - _TRACE) * best_values
    return np.concatenate([inputs for _, inputs, _ in steps]), np.concatenate(targets[::-1])


def train_policy(rounds: int, episodes: int, rng: np.random.Generator) -> Policy:
    """Each round plays new episodes, ever less at random, and fits the last few rounds' play."""
    network = MLPRegressor(
        hidden_layer_sizes=(16,), activation="tanh", batch_size=512, alpha=0.01, random_state=0
    )
    policy, replay = None, []
    for explore in np.linspace(1, 0.3, rounds):
        replay.append(play(policy, episodes, explore, rng))
        inputs, targets = map(np.concatenate, zip(*replay[-_REPLAYED_ROUNDS:], strict=True))
        for _ in range(3):
            network.partial_fit(inputs, targets)
        policy = Policy.of(network)
    return Policy.of(network)

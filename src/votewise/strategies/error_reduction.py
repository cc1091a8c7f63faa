"""The items whose label is expected to leave the classifier surest of the rest of the pool.

Roy and McCallum 2001, with their log loss (entropy) or 0/1 loss (here, by the cost matrix). They
retrain for every item and label. Here a closed-form update of logistic regression takes the place
of retraining, and a sample of the pool measures the loss.

One Newton step is not enough. Averaged over the labels, its first-order effects cancel, so the
ranking rests on second-order ones: the update solves for the new item's own logits, and allows for
the changing curvature at the old items.
"""

from typing import Literal

import numpy as np
from scipy.special import softmax

from votewise.core.arrays import Beliefs, Floats, Ints
from votewise.core.risk import decide
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._logistic import Influence, curvature, softened
from votewise.strategies._sampling import in_blocks, shortlist

Loss = Literal["log", "zero-one"]
_CELLS = 2**18
_BISECTIONS = 16
_LARGEST_MOVE = 30


def select(view: View, size: int, rng: np.random.Generator, loss: Loss = "log") -> Ints:
    items = shortlist(view, size, rng)
    return best(items, -expected_losses(view, items, loss, rng), size, rng)


def expected_losses(view: View, items: Ints, loss: Loss, rng: np.random.Generator) -> Floats:
    """The pool's mean loss once each item has a label, averaged over what the label may be."""
    influence, cost = Influence(view, rng), view.problem.cost
    ridge = influence.ridge
    pool, trained = softened(view.proba[influence.reference]), softened(view.proba[ridge.items])
    slack = 1 / curvature(trained)[:, None]

    # How the pool's loss answers to a push on each training item's logits.
    by_class = -np.log(pool) if loss == "log" else cost.T[decide(pool, cost)]
    gradient = _through_softmax(pool, by_class) / len(pool)
    pushes = slack * ridge.coefficients(influence.projected_reference @ gradient)
    response = _through_softmax(trained, pushes)

    def losses(block: Ints) -> Floats:
        covariance, variance, projected = influence.of(block)
        squared_moves = (slack * ridge.coefficients(projected)).T ** 2
        beliefs, expected = softened(view.proba[block]), np.zeros(len(block))
        for chance, surprise in zip(beliefs.T, _surprises(beliefs, variance), strict=True):
            bend = surprise**2 @ response.T / 2 - (surprise @ trained.T) * (surprise @ response.T)
            moved = _mean_loss(pool, covariance, surprise, None if loss == "log" else cost)
            expected += chance * (moved - np.einsum("ij,ij->i", squared_moves, bend))
        return expected

    return in_blocks(losses, items, max(_CELLS // pool.size, 32))


def _through_softmax(beliefs: Beliefs, values: Floats) -> Floats:
    """The gradient of each row's expected value with respect to its logits."""
    return beliefs * (values - (beliefs * values).sum(axis=1, keepdims=True))


def _surprises(beliefs: Beliefs, variance: Floats) -> Floats:
    """For each label, one-hot less the belief after training on it; shape (labels, items, classes).

    The item's logits move by its variance times that surprise, which shrinks as they do.
    """
    before = np.eye(beliefs.shape[1])[:, None] - beliefs
    logits, reach = np.log(beliefs), variance[:, None] * before
    share = np.full(beliefs.T.shape, 0.5)
    for step in range(2, _BISECTIONS):
        after = softmax(logits + share[..., None] * reach, axis=2)
        share += np.sign(1 - np.einsum("cic->ci", after) - share * (1 - beliefs.T)) / 2**step
    return share[..., None] * before


def _mean_loss(pool: Beliefs, covariance: Floats, surprise: Floats, cost: Floats | None) -> Floats:
    """The pool's entropy, or its risk under `cost`, after each item's update."""
    # Classes first and single precision: NumPy is several times faster so.
    moves = covariance.astype(np.float32).clip(-_LARGEST_MOVE, _LARGEST_MOVE)
    logits = surprise.T.astype(np.float32, order="C")[:, :, None] * moves
    logits += np.log(pool.T).astype(np.float32, order="C")[:, None]
    odds = np.exp(logits)
    total = odds.sum(axis=0)
    if cost is None:
        losses = np.log(total) - np.einsum("cir,cir->ir", odds, logits) / total
    else:
        losses = np.tensordot(cost.T.astype(np.float32), odds, 1).min(axis=0) / total
    return losses.mean(axis=1, dtype=np.float64)

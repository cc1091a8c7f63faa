"""Inside the joint model, classes run along the first axis, which NumPy sums much faster."""

import numpy as np

from votewise.core.arrays import Floats


def normalised(weights: Floats, axis: int = 0) -> Floats:
    return weights / weights.sum(axis=axis, keepdims=True)


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=0))
    weights /= weights.sum(axis=0)
    return weights


class Momentum:
    """Carries an estimate on along its last step, since EM creeps where the data say little.

    It stops carrying when it has overshot (O'Donoghue and Candès 2015).
    """

    def __init__(self) -> None:
        self._last: tuple[Floats, Floats] | None = None

    def __call__(self, estimate: Floats, momentum: float) -> Floats:
        before, carried = self._last or (estimate, estimate)
        step = estimate - before
        on_course = np.vdot(step, estimate - carried) > 0
        self._last = estimate, estimate + on_course * momentum * step
        return self._last[1]

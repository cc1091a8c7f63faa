"""Inside the joint model, classes run along the first axis, which NumPy sums much faster."""

import numpy as np

from votewise.core.arrays import Floats


def normalised(weights: Floats, axis: int = 0) -> Floats:
    return weights / weights.sum(axis=axis, keepdims=True)


def softmax(logits: Floats) -> Floats:
    return normalised(np.exp(logits - logits.max(axis=0)))


class Momentum:
    """Carries an estimate on along its last step. EM alone creeps where the data say little."""

    def __init__(self) -> None:
        self._last: Floats | None = None

    def __call__(self, estimate: Floats, momentum: float) -> Floats:
        last, self._last = self._last, estimate
        return estimate if last is None else estimate + momentum * (estimate - last)

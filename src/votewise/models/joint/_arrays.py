"""Inside the joint model, classes run along the first axis, which NumPy sums much faster."""

import numpy as np

from votewise.core.arrays import Floats


def normalised(weights: Floats, axis: int = 0) -> Floats:
    return weights / weights.sum(axis=axis, keepdims=True)


def softmax(logits: Floats) -> Floats:
    return normalised(np.exp(logits - logits.max(axis=0)))

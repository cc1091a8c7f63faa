"""From a classifier's scores to probabilities, learned from votes that may be wrong."""

import numpy as np

from votewise.core.arrays import Bools, Floats
from votewise.models.joint._arrays import Momentum, softmax

_SLOPE_PRECISION = 2.0
_DECLARED_PRECISION = 1.0
_LUCKY_GAIN = 5.0
"""In log-likelihood. Asking about doubtful items keeps an early accident from being found out."""
_FAIR_TRIAL = 180
"""With fewer items than this, even a good classifier has had little chance to prove itself."""
_BIAS_SCALE = 1.2
"""Of a Cauchy prior: classes are often about equally common, and sometimes very far from it."""


class Calibration:
    """`softmax(slope * scores + bias)`. The slope falls to zero if the scores say nothing.

    Users pick the items whose class they declare, so those have a further bias of their own, and
    say little of how common each class is.
    """

    def __init__(self, n_classes: int, declared: Bools) -> None:
        self._declared = declared
        self._mean = np.r_[1.0, np.zeros(2 * n_classes)]
        self._weights = self._mean
        self._carry = Momentum()

    def logits(self, scores: Floats) -> Floats:
        """For the items that it is fitted to."""
        bias, declared_bias = self._weights[1:].reshape(2, -1, 1)
        return self._weights[0] * scores + bias + declared_bias * self._declared

    def update(self, scores: Floats, evidence: Floats, momentum: float) -> None:
        """One step of EM towards the weights that best explain the votes."""
        logits = self.logits(scores)
        prior = softmax(logits)
        surprise = softmax(logits + evidence) - prior
        gradient = np.concatenate(
            [[np.vdot(surprise, scores)], surprise.sum(axis=1), surprise @ self._declared]
        )
        k = len(scores)
        bias_precision = k / (_BIAS_SCALE + (self._weights[1 : k + 1] ** 2).sum())
        precision = np.repeat([_SLOPE_PRECISION, bias_precision, _DECLARED_PRECISION], [1, k, k])
        gradient -= precision * (self._weights - self._mean)
        step = np.linalg.solve(self._information(prior, scores) + np.diag(precision), gradient)
        self._weights = self._carry(self._weights + step / max(1, np.abs(step).max()), momentum)
        self._weights[0] = max(self._weights[0], 0)

    def predict(self, scores: Floats) -> Floats:
        """For any items."""
        return softmax(self._weights[0] * scores + self._weights[1 : len(scores) + 1, None])

    def fluke(self, scores: Floats, evidence: Floats) -> float:
        """How likely it is that the scores explain the votes as well as they do by luck."""
        likelihood = softmax(evidence)
        with_scores = softmax(self.logits(scores))
        without = with_scores.sum(axis=1, keepdims=True) / max(scores.shape[1], 1)
        fits = [(prior * likelihood).sum(axis=0) + 1e-12 for prior in (with_scores, without)]
        unproven = (1 - np.tanh((np.log(fits[0] / fits[1]).sum() - _LUCKY_GAIN) / 2)) / 2
        return float(unproven * scores.shape[1] ** 2 / (scores.shape[1] ** 2 + _FAIR_TRIAL**2))

    def _information(self, belief: Floats, scores: Floats) -> Floats:
        deviation = scores - (belief * scores).sum(axis=0)
        weighted = belief * deviation
        cross = np.concatenate([weighted.sum(axis=1), weighted @ self._declared])
        everyone, declared = (
            np.diag(part.sum(axis=1)) - part @ part.T
            for part in (belief, belief[:, self._declared])
        )
        information = np.empty((len(self._mean), len(self._mean)))
        information[0, 0] = np.vdot(weighted, deviation)
        information[0, 1:] = information[1:, 0] = cross
        information[1:, 1:] = np.tile(declared, (2, 2))
        information[1 : len(belief) + 1, 1 : len(belief) + 1] = everyone
        return information

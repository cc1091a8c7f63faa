"""Models' votes as evidence whose weight is learned from people's.

A model errs on the same items as other models, and as a classifier that has learned from it, so
its votes cannot be multiplied in as if they were independent. They are inputs to one multinomial
logistic regression instead (stacking, Wolpert 1992), which explains what people have said.
"""

import numpy as np
from scipy.optimize import minimize

from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.models.joint._arrays import softmax

PRESUMED_ACCURACY = 0.8
_OVERLAP = 0.6
"""Until people have voted, m models together count as m ** (1 - _OVERLAP)."""
# The standard deviations of the Gaussian priors.
_TRUST_SPREAD = 0.9
_CONFUSION_SPREAD = 0.4
_BIAS_SPREAD = 0.5
_SLOPE_SPREAD = 0.4


class Stack:
    """Logits (k, n): a bias, a table for each model's vote, and a slope for each set of scores.

    `said[model, item]` is a class or `NO_LABEL`. `scores` has shape (sets, k, n), and `slopes`
    holds the slope that is presumed for each set.
    """

    def __init__(self, said: Ints, scores: Floats, slopes: Floats) -> None:
        self._said, self._scores = said, scores
        models, k = len(said), scores.shape[1]
        voted = said != NO_LABEL
        company = np.maximum((voted @ voted.sum(axis=0)) / np.maximum(voted.sum(axis=1), 1), 1)
        trust = presumed_trust(k) * company**-_OVERLAP
        sizes = [len(slopes), k, models, models * k * k]
        self._splits = np.cumsum(sizes)[:-1]
        self._mean = np.concatenate([slopes, np.zeros(k), trust, np.zeros(sizes[-1])])
        spreads = [_SLOPE_SPREAD, _BIAS_SPREAD, _TRUST_SPREAD, _CONFUSION_SPREAD]
        self._spread = np.repeat(spreads, sizes)
        self._shift = np.zeros(len(self._mean))

    def fit(self, items: Ints, evidence: Floats) -> None:
        """Find the likeliest weights, given the log-likelihood (k, m) of people's votes."""
        said, scores = self._said[:, items], self._scores[:, :, items]
        k = len(evidence)
        cells = (said[:, :, None] == np.arange(k)).astype(float)
        likelihood = np.exp(evidence - evidence.max(axis=0))

        def loss(shift: Floats) -> tuple[float, Floats]:
            prior = softmax(self._logits(shift, said, scores))
            chance = (prior * likelihood).sum(axis=0)
            surprise = prior * (likelihood / chance - 1)
            tables = surprise @ cells
            parts = [np.tensordot(scores, surprise), surprise.sum(axis=1)]
            parts += [np.trace(tables, axis1=1, axis2=2), tables.ravel()]
            gradient = shift - self._spread * np.concatenate(parts)
            return shift @ shift / 2 - np.log(chance).sum(), gradient

        if len(items):
            options = {"ftol": 1e-6, "maxiter": 50}
            self._shift = minimize(
                loss, self._shift, jac=True, method="L-BFGS-B", options=options
            ).x

    def logits(self) -> Floats:
        return self._logits(self._shift, self._said, self._scores)

    def tables(self) -> Floats:
        """`[model, true, vote]`: what a vote adds to the logit of a class."""
        return self._weights(self._shift)[2]

    def _weights(self, shift: Floats) -> tuple[Floats, Floats, Floats]:
        slopes, bias, trust, habits = np.split(self._mean + self._spread * shift, self._splits)
        k = len(bias)
        return slopes, bias, trust[:, None, None] * np.eye(k) + habits.reshape(-1, k, k)

    def _logits(self, shift: Floats, said: Ints, scores: Floats) -> Floats:
        slopes, bias, tables = self._weights(shift)
        logits = np.tensordot(slopes, scores, axes=1) + bias[:, None]
        for table, votes in zip(tables, said, strict=True):
            logits += table[:, votes] * (votes != NO_LABEL)
        return logits


def presumed_trust(k: int) -> float:
    """The log-odds that a lone model's vote gives its class, before any is checked."""
    return float(np.log(PRESUMED_ACCURACY / (1 - PRESUMED_ACCURACY) * (k - 1)))

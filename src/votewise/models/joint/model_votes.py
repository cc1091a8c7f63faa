"""What language models' votes and the items' features say together."""

import numpy as np
from scipy.optimize import minimize_scalar

from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.view import View
from votewise.models.joint._arrays import normalised, softmax
from votewise.models.joint.fit import held_out_scores
from votewise.models.joint.ridge import ridge_of
from votewise.models.joint.stacking import Stack

_ECHO_NOISE = 2.0
_ECHO_SLOPES = (0.6, 1.0)
"""Presumed for items that have a model's vote, and for those that have none."""
_CORRECTION_VARIANCE = 3.0
_CORRECTION_SLOPE = 1.0


class ModelScorer:
    """Stands in for the classifier in the joint model, with three things stacked.

    The models' votes; their *echo*, which is what the models say of similar items; and a
    *correction*, which is how people have differed from both on similar items. The correction is
    what finds a model's systematic errors. No part has seen people's votes on the item itself.
    """

    def __init__(self, view: View) -> None:
        problem, votes = view.problem, view.votes
        said = np.full((len(problem.sources), problem.n_items), NO_LABEL)
        said[view.worker_source[votes.worker], votes.item] = votes.label
        self.said = said[problem.is_model]
        self._ridge = ridge_of(view.learners.features)
        voted = (self.said != NO_LABEL).any(axis=0)
        echo = self._echo(np.flatnonzero(voted), problem.n_classes)
        self._echoes = np.array([echo * voted, echo * ~voted])
        self.stack = Stack(self.said, self._echoes, np.array(_ECHO_SLOPES))

    def __call__(self, view: View, items: Ints, evidence: Floats, shares: Floats) -> Floats:
        plain = Stack(self.said, self._echoes, np.array(_ECHO_SLOPES))
        plain.fit(items, evidence)
        if view.learners.classifier is None:
            correction = self._correction(items, plain.logits()[:, items], evidence)
        else:
            correction = held_out_scores(view, items, evidence, shares)
        scores = np.concatenate([self._echoes, [correction]])
        self.stack = Stack(self.said, scores, np.r_[_ECHO_SLOPES, _CORRECTION_SLOPE])
        self.stack.fit(items, evidence)
        return self.stack.logits()

    def _echo(self, items: Ints, k: int) -> Floats:
        """Logits that predict the models' votes on an item from those on the others."""
        votes = normalised((self.said[:, items] == np.arange(k)[:, None, None]).sum(axis=1))
        shares = normalised(votes.sum(axis=1) + 1)[:, None]
        scores = k * self._ridge.held_out(items, votes - shares, np.full(len(items), _ECHO_NOISE))
        own = scores[:, items]

        def loss(slope: float) -> float:
            misfit = -(votes * np.log(softmax(slope * own + np.log(shares)) + 1e-12)).sum()
            return misfit + (slope - 1) ** 2 / 2

        slope = minimize_scalar(loss, bounds=(0, 5), method="bounded", options={"xatol": 0.01}).x
        return slope * scores + np.log(k * shares)

    def _correction(self, items: Ints, logits: Floats, evidence: Floats) -> Floats:
        """One Newton step of a Gaussian process on the logits, from what the models say."""
        k = len(logits)
        prior, alone = softmax(logits), softmax(evidence)
        surprise = softmax(logits + evidence) - prior
        doubt = (1 - (prior**2).sum(axis=0)) / (k - 1)
        strength = ((alone**2).sum(axis=0) - 1 / k) / (1 - 1 / k)
        weight = np.maximum(doubt * strength, 0.02 / k)
        return self._ridge.held_out(items, surprise / weight, 1 / (_CORRECTION_VARIANCE * weight))

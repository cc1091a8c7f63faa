"""Fit the classifier, its calibration and the workers in turn, each on what the others say."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.joint import Joint
from votewise.core.prices import fallibility
from votewise.core.view import View
from votewise.models.joint._arrays import normalised, softmax
from votewise.models.joint.calibration import Calibration
from votewise.models.joint.chosen import cross_validated
from votewise.models.joint.crowd import Crowd
from votewise.models.joint.cues import MOST_ITEMS, Cues
from votewise.models.joint.quality import next_confusion, worker_quality
from votewise.models.joint.ridge import ridge_of
from votewise.models.joint.slip import checked_chance, presumed_chance, shared_slip

_PASSES = 2
_SWEEPS = 18
_MANY_VOTES = 20_000
"""From so many votes on, a pass takes a third of the sweeps."""
_MOMENTUM = 0.9
_RIDGE = 1.1
_LOGITS_PER_SCORE = 2.7
_IMPOSSIBLE = -100.0


def fit_joint(view: View, scorer: Callable[..., Floats] | None = None) -> Joint:
    """A function of the view's evidence alone. `scorer` takes the place of `held_out_scores`."""
    items, k = view.labelled, view.problem.n_classes
    known = view.known[items]
    declared = known != NO_LABEL
    certain = np.where(declared & (np.arange(k)[:, None] != known), _IMPOSSIBLE, 0)
    crowds = _crowds(view, items)
    prior, fluke = _learn(view, scorer or held_out_scores, crowds, certain)

    consensus = prior.copy()
    consensus[:, items] = softmax(np.log(prior[:, items] + 1e-12) + _evidence(crowds))
    checked = items[declared & (view.votes.per_item[items] > 0)]
    foreseen = consensus[:, checked]
    consensus[:, items[declared]] = np.eye(k)[:, known[declared]]

    shares = consensus.mean(axis=1)
    confusion = np.array([next_confusion(crowd, fluke) for crowd in crowds])
    chance = presumed_chance(confusion)
    chance = checked_chance(chance, prior[:, checked], shares, foreseen, view.known[checked])
    slip = shared_slip(chance, prior, shares)
    belief = slip.belief(consensus.T)
    belief[items[declared]] = consensus.T[items[declared]]
    return Joint(
        prior=prior.T @ slip.unseen,
        belief=belief,
        workers=worker_quality(
            crowds, view.worker_source, consensus[:, items], shares, chance * (1 - 1 / k), fluke
        ),
        consensus=consensus.T,
        slip=slip,
        confusion=confusion,
        fluke=fluke,
    )


def _learn(
    view: View, scorer: Callable[..., Floats], crowds: list[Crowd], certain: Floats
) -> tuple[Floats, float]:
    """Fit the crowds in place. Returns the classifier's belief (k, n), and `Joint.fluke`."""
    items, k = view.labelled, view.problem.n_classes
    calibration = Calibration(k, view.known[items] != NO_LABEL)
    scores: Floats = np.zeros((k, view.problem.n_items))
    logits, evidence = np.zeros_like(certain), certain + _evidence(crowds)
    sweeps = _SWEEPS if len(view.votes) < _MANY_VOTES else _SWEEPS // 3
    for _ in range(_PASSES if len(items) else 0):
        shares = normalised(softmax(logits + evidence).sum(axis=1) + 1)
        scores = scorer(view, items, evidence, shares)
        own_scores = scores.take(items, axis=1)
        for _ in range(2):
            calibration.update(own_scores, evidence, 0)
        for momentum in (0, *[_MOMENTUM] * (sweeps - 2), 0):
            calibration.update(own_scores, evidence, momentum)
            logits = calibration.logits(own_scores)
            for crowd in crowds:
                crowd.update(logits + evidence, momentum)
            evidence = certain + _evidence(crowds)
    return calibration.predict(scores), calibration.fluke(scores[:, items], evidence)


def _evidence(crowds: list[Crowd]) -> Floats:
    return np.sum([crowd.evidence() for crowd in crowds], axis=0)


def _crowds(view: View, items: Ints) -> list[Crowd]:
    """One for each source, with the items numbered by their place in `items`."""
    votes = replace(view.votes, item=np.searchsorted(items, view.votes.item), n_items=len(items))
    source = view.worker_source[votes.worker]
    presumed = enumerate(fallibility(view.problem))
    return [Crowd(votes.where(source == number), errs, view.record) for number, errs in presumed]


def held_out_scores(view: View, items: Ints, evidence: Floats, shares: Floats) -> Floats:
    """Rough logits (k, n), in which no item's own `evidence` (k, m) has a part."""
    k, alone = len(shares), softmax(evidence)
    if view.learners.classifier is not None:
        return cross_validated(view, items, alone)
    # Weak votes move a belief only part of the way, so the target lies further out, and is noisier.
    settled = np.maximum(((alone**2).sum(axis=0) - 1 / k) / (1 - 1 / k), 0.02)
    targets = (softmax(evidence + np.log(shares)[:, None]) - shares[:, None]) / settled
    features, noise = view.learners.features, _RIDGE / settled
    scores = ridge_of(features).held_out(items, targets, noise)
    if len(items) <= MOST_ITEMS:
        scores = Cues.of(features).blended(scores, items, targets, noise)
    return _LOGITS_PER_SCORE * k**0.5 * scores

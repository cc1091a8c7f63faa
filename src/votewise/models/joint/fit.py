"""Fit the classifier, its calibration and the workers in turn, each on what the others say."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.joint import Joint
from votewise.core.track_record import record_of
from votewise.core.view import View
from votewise.models.joint._arrays import normalised, softmax
from votewise.models.joint.calibration import Calibration
from votewise.models.joint.chosen import cross_validated
from votewise.models.joint.crowd import Crowd
from votewise.models.joint.prices import fallibility
from votewise.models.joint.quality import next_confusion, worker_quality
from votewise.models.joint.ridge import ridge_of
from votewise.models.joint.slip import shared_slip

_PASSES = 2
_SWEEPS = 8
_RIDGE = 1.5
_IMPOSSIBLE = -100.0


def fit_joint(view: View, scorer: Callable[..., Floats] | None = None) -> Joint:
    """A function of the view's evidence alone. `scorer` takes the place of `held_out_scores`."""
    scorer = scorer or held_out_scores
    items, k = view.labelled, view.problem.n_classes
    known = view.known[items]
    declared = known != NO_LABEL
    certain = np.where(declared & (np.arange(k)[:, None] != known), _IMPOSSIBLE, 0)
    crowds = _crowds(view, items)
    calibration = Calibration(k, declared)

    evidence = certain + sum(crowd.evidence() for crowd in crowds)
    scores = np.zeros((k, view.problem.n_items))
    posterior = softmax(evidence)
    for _ in range(_PASSES if len(items) else 0):
        scores = scorer(view, items, evidence, normalised(posterior.sum(axis=1) + 1))
        own_scores = scores.take(items, axis=1)
        for sweep in range(_SWEEPS):
            for _ in range(1 if sweep else 3):
                calibration.update(own_scores, evidence)
            logits = calibration.logits(own_scores)
            for crowd in crowds:
                crowd.update(logits + evidence)
            evidence = certain + sum(crowd.evidence() for crowd in crowds)
        posterior = softmax(logits + evidence)

    prior = calibration.predict(scores)
    consensus = prior.copy()
    consensus[:, items] = softmax(np.log(prior[:, items] + 1e-12) + evidence)
    shares = consensus.mean(axis=1)
    confusion = np.array([next_confusion(crowd) for crowd in crowds])
    checked = declared & (view.votes.per_item[items] > 0)
    foreseen = softmax(np.log(prior[:, items] + 1e-12) + evidence - certain)[
        known[checked], checked
    ]
    slip = shared_slip(confusion, shares, foreseen, shares[known[checked]])
    belief = slip.T @ consensus
    belief[:, items[declared]] = consensus[:, items[declared]] = np.eye(k)[:, known[declared]]
    return Joint(
        prior=prior.T @ slip,
        belief=np.ascontiguousarray(belief.T),
        workers=worker_quality(crowds, view.worker_source, belief[:, items], shares),
        consensus=consensus.T,
        slip=slip,
        confusion=confusion,
    )


def _crowds(view: View, items: Ints) -> list[Crowd]:
    """One for each source, with the items numbered by their place in `items`."""
    votes = replace(view.votes, item=np.searchsorted(items, view.votes.item), n_items=len(items))
    source = view.worker_source[votes.worker]
    presumed = enumerate(fallibility(view.problem))
    return [
        Crowd(votes.where(source == number), errs, record_of(view)) for number, errs in presumed
    ]


def held_out_scores(view: View, items: Ints, evidence: Floats, shares: Floats) -> Floats:
    k = len(shares)
    belief = softmax(evidence + np.log(shares)[:, None])
    if view.learners.classifier is not None:
        return cross_validated(view, items, softmax(evidence))
    settled = np.clip(1 - (1 - (softmax(evidence) ** 2).sum(axis=0)) / (1 - 1 / k), 0.02, 1)
    targets = (belief - shares[:, None]) / settled
    return k * ridge_of(view.learners.features).held_out(items, targets, _RIDGE / settled)

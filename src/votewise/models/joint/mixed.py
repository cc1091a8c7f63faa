"""The joint model of a campaign whose sources are models, or people of more than one rank."""

from dataclasses import replace

import numpy as np
from scipy.special import betaincinv

from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.joint import Joint
from votewise.core.view import View
from votewise.models.joint._arrays import softmax
from votewise.models.joint.fit import fit_joint
from votewise.models.joint.model_votes import ModelScorer
from votewise.models.joint.prices import experts
from votewise.models.joint.stacking import PRESUMED_ACCURACY, presumed_trust

_SLIPS = np.array([0.001, 0.01, 0.03, 0.06, 0.12, 0.25])
_SLIP_PRIOR = np.array([0.3, 0.2, 0.2, 0.15, 0.1, 0.05])
_PRIOR_CHECKS = 5


def fit_mixed(view: View) -> Joint:
    """People are modelled as ever. Models speak through the prior, and experts have the last word."""
    is_model, k = view.problem.is_model, view.problem.n_classes
    by_model = is_model[view.worker_source[view.votes.worker]]
    people = replace(view, votes=view.votes.where(~by_model), cache={})
    tables = np.tile(presumed_trust(k) * np.eye(k), (is_model.sum(), 1, 1))
    if by_model.any():
        scorer = ModelScorer(view)
        joint = fit_joint(people, scorer)
        if not len(people.labelled):
            alone = softmax(scorer.stack.logits()).T
            belief = alone @ joint.slip
            joint = replace(joint, prior=belief, belief=belief, consensus=alone)
        tables = scorer.stack.tables()
    else:
        joint = fit_joint(people)
    confusion = joint.confusion.copy()
    confusion[is_model] = softmax(tables.T).T
    joint = _with_last_word(replace(joint, confusion=confusion), people)
    return _with_model_quality(joint, view, people.labelled)


def _with_last_word(joint: Joint, view: View) -> Joint:
    """A crowd can be wrong as one, so no number of its votes outweighs an expert's.

    How often that happens is learned from the items that both have voted on.
    """
    is_expert = experts(view.problem)
    if not is_expert.any():
        return joint
    source = view.worker_source[view.votes.worker]
    votes, source = view.votes.where(is_expert[source]), source[is_expert[source]]
    evidence = np.zeros_like(joint.consensus)
    np.add.at(evidence, votes.item, np.log(joint.confusion[source, :, votes.label]))
    likelihood = softmax(evidence.T).T
    others = softmax((np.log(joint.consensus + 1e-300) - evidence).T).T
    shares = joint.consensus.mean(axis=0)

    checked = np.unique(votes.item)
    if_right, if_arbitrary = (
        (others * likelihood)[checked].sum(axis=1),
        likelihood[checked] @ shares,
    )
    chances = np.outer(1 - _SLIPS, if_right) + np.outer(_SLIPS, if_arbitrary)
    slip = _SLIPS @ softmax(np.log(_SLIP_PRIOR) + np.log(chances).sum(axis=1))

    belief = ((1 - slip) * others + slip * shares) * likelihood
    belief = (belief / belief.sum(axis=1, keepdims=True)) @ joint.slip
    return replace(joint, belief=np.where(view.known[:, None] == NO_LABEL, belief, joint.belief))


def _with_model_quality(joint: Joint, view: View, checked: Ints) -> Joint:
    """A model's interval is only as narrow as the items that people have checked allow."""
    workers = np.flatnonzero(view.problem.is_model[view.worker_source])
    votes, quality = view.votes, joint.workers

    def total(values: Floats) -> Floats:
        return np.bincount(votes.worker, values, votes.n_workers)[workers]

    right = total(joint.belief[votes.item, votes.label]) + _PRIOR_CHECKS * PRESUMED_ACCURACY
    accuracy = right / (votes.per_worker[workers] + _PRIOR_CHECKS)
    # A person's vote says about half as much as the truth would.
    size = _PRIOR_CHECKS + total(np.isin(votes.item, checked) / 2)
    low, high = (betaincinv(accuracy * size, (1 - accuracy) * size, t) for t in (0.025, 0.975))
    changes = {"accuracy": accuracy, "low": low, "high": high, "flagged": False, "avoided": False}
    columns = {name: getattr(quality, name).copy() for name in changes}
    for name, column in columns.items():
        column[workers] = changes[name]
    return replace(joint, workers=replace(quality, **columns))

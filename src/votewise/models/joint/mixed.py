"""The joint model of a campaign whose sources are models, or people of more than one rank."""

from dataclasses import replace

import numpy as np
from scipy.special import betaincinv

from votewise.core.arrays import NO_LABEL, Bools, Floats, Ints
from votewise.core.joint import Joint
from votewise.core.prices import experts
from votewise.core.view import View
from votewise.models.joint._arrays import softmax
from votewise.models.joint.fit import fit_joint
from votewise.models.joint.last_word import with_last_word
from votewise.models.joint.model_votes import ModelScorer
from votewise.models.joint.stacking import PRESUMED_ACCURACY, presumed_trust

_PRIOR_CHECKS = 5
_CHECK = 0.5
"""A person's vote says about half as much as the truth would."""
_LEAST_SLIP = 1 - PRESUMED_ACCURACY
"""At least half of an unchecked model's errors are presumed systematic: its echo repeats them."""


def fit_mixed(view: View) -> Joint:
    """People are modelled as ever. Models speak through the prior, and experts last."""
    source = view.worker_source[view.votes.worker]
    by_model, by_expert = view.problem.is_model[source], experts(view.problem)[source]
    scorer = ModelScorer(view) if by_model.any() else None
    people = _without(view, by_model)
    joint = _fit(people, scorer)
    if experts(view.problem).any():
        joint = with_last_word(joint, people)
        overruled = joint.belief.argmax(axis=1) != joint.consensus.argmax(axis=1)
        overruled &= view.votes.where(by_expert).per_item > 0
        if overruled.any():
            # Where the crowd slipped, its votes must not count against the expert.
            refit = _fit(_without(view, by_model | overruled[view.votes.item] & ~by_expert), scorer)
            belief = with_last_word(replace(joint, slip=refit.slip), people).belief
            joint = replace(refit, belief=belief, consensus=joint.consensus)
    if scorer is not None:
        joint = _wary_of_models(joint, scorer.said, people.labelled)
    return _with_model_quality(joint, view, people.labelled)


def _without(view: View, votes: Bools) -> View:
    return replace(view, votes=view.votes.where(~votes), cache={})


def _fit(people: View, scorer: ModelScorer | None) -> Joint:
    joint, k = fit_joint(people, scorer), people.problem.n_classes
    tables = presumed_trust(k) * np.eye(k)[None] if scorer is None else scorer.stack.tables()
    confusion = joint.confusion.copy()
    confusion[people.problem.is_model] = softmax(tables.T).T
    if scorer is not None and not len(people.labelled):
        alone = softmax(scorer.stack.logits()).T
        joint = replace(joint, prior=alone, belief=alone, consensus=alone)
    # What a model says of the whole pool is no accident of the first few votes.
    return replace(joint, confusion=confusion, fluke=0 if scorer else joint.fluke)


def _wary_of_models(joint: Joint, said: Ints, checked: Ints) -> Joint:
    """A model that is consistent, even one that always says the same, is not thereby right.

    So beliefs that rest on models are only as sure as was presumed, until people have checked them.
    """
    models, items = np.nonzero(said != NO_LABEL)
    agreement, guess = joint.belief[items, said[models, items]].mean(), 1 / joint.belief.shape[1]
    slip = (agreement - PRESUMED_ACCURACY) / (max(agreement, PRESUMED_ACCURACY) - guess)
    slip = max(slip, _LEAST_SLIP) * _PRIOR_CHECKS / (_PRIOR_CHECKS + _CHECK * len(checked))
    belief, prior = ((1 - slip) * own + slip * guess for own in (joint.belief, joint.prior))
    belief[checked] = joint.belief[checked]
    return replace(joint, belief=belief, prior=prior)


def _with_model_quality(joint: Joint, view: View, checked: Ints) -> Joint:
    """A model's interval is only as narrow as the items that people have checked allow."""
    workers = np.flatnonzero(view.problem.is_model[view.worker_source])
    votes, quality = view.votes, joint.workers

    def total(values: Floats) -> Floats:
        return np.bincount(votes.worker, values, votes.n_workers)[workers].astype(float)

    right = total(joint.belief[votes.item, votes.label]) + _PRIOR_CHECKS * PRESUMED_ACCURACY
    accuracy = right / (votes.per_worker[workers] + _PRIOR_CHECKS)
    size = _PRIOR_CHECKS + total(_CHECK * np.isin(votes.item, checked))
    low, high = (betaincinv(accuracy * size, (1 - accuracy) * size, t) for t in (0.025, 0.975))
    changes = {"accuracy": accuracy, "low": low, "high": high, "flagged": False, "avoided": False}
    columns = {name: getattr(quality, name).copy() for name in changes}
    for name, column in columns.items():
        column[workers] = changes[name]
    return replace(joint, workers=replace(quality, **columns))

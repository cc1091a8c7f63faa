"""A crowd can be wrong as one, so no number of its votes outweighs an expert's."""

from dataclasses import replace

import numpy as np

from votewise.core.arrays import NO_LABEL, Floats
from votewise.core.joint import Joint
from votewise.core.prices import experts, fallibility
from votewise.core.view import View
from votewise.core.votes import Votes
from votewise.models.joint._arrays import normalised, softmax
from votewise.models.joint.slip import shared_slip

# How often the crowd's consensus is arbitrary, and the prior of each rate.
_SLIPS = np.array([0.001, 0.01, 0.03, 0.06, 0.12, 0.25, 0.45])
_SLIP_PRIOR = np.array([0.3, 0.2, 0.17, 0.13, 0.1, 0.07, 0.03])
# How often an expert's vote is arbitrary, as a multiple of their fallibility.
_LAPSES = np.array([0.1, 0.3, 1, 3, 8])
_LAPSE_PRIOR = np.array([0.45, 0.42, 0.11, 0.015, 0.005])
_MOST_LAPSE = 0.9


def with_last_word(joint: Joint, view: View) -> Joint:
    """The belief, allowing that where the two disagree, the crowd slipped or the expert lapsed.

    Both rates are learned from the items that experts have voted on.
    """
    trusted = experts(view.problem)[view.worker_source] & ~joint.workers.flagged
    votes = view.votes.where(trusted[view.votes.worker])
    source = view.worker_source[votes.worker]
    checked, places = np.unique(votes.item, return_inverse=True)
    votes = replace(votes, item=places, n_items=len(checked))
    prior, shares = joint.prior.T, joint.consensus.mean(axis=0)

    others = joint.consensus.copy()
    counted = _by_item(votes, np.log(joint.confusion[source, :, votes.label]))
    others[checked] = softmax((np.log(others[checked] + 1e-300) - counted).T).T
    lapses = np.minimum(np.outer(_LAPSES, fallibility(view.problem)[source]), _MOST_LAPSE)
    likelihoods = np.array([_likelihood(votes, lapse) for lapse in lapses])

    beliefs = [shared_slip(s, prior[:, checked], shares).belief(others[checked]) for s in _SLIPS]
    chances = np.einsum("sik,lik->sli", beliefs, likelihoods)
    odds = np.log(np.outer(_SLIP_PRIOR, _LAPSE_PRIOR)) + np.log(chances + 1e-300).sum(axis=2)
    posterior = softmax(odds.ravel()).reshape(odds.shape)

    belief = shared_slip(_SLIPS @ posterior.sum(axis=1), prior, shares).belief(others)
    belief[checked] *= _likelihood(votes, posterior.sum(axis=0) @ lapses)
    belief = normalised(belief, axis=1) @ joint.slip.unseen
    return replace(joint, belief=np.where(view.known[:, None] == NO_LABEL, belief, joint.belief))


def _likelihood(votes: Votes, lapse: Floats) -> Floats:
    """The chance of each item's votes under each class, from each vote's chance of a lapse."""
    k, lapse = votes.n_classes, lapse[:, None]
    return np.exp(_by_item(votes, np.log((1 - lapse) * np.eye(k)[votes.label] + lapse / k)))


def _by_item(votes: Votes, rows: Floats) -> Floats:
    totals = np.zeros((votes.n_items, votes.n_classes))
    np.add.at(totals, votes.item, rows)
    return totals

"""Yan et al.'s joint model: a classifier, and workers whose accuracy depends on the item."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

from votewise.core.arrays import NO_LABEL, Beliefs, Floats, Ints
from votewise.core.votes import Votes

_TOPICS = 4
"""A worker's accuracy depends on this many leading dimensions; a few votes can fit no more."""
_CLASSIFIER_PENALTY = 0.1
_WORKER_PENALTY = 1.0
_USUAL_LOG_ODDS = 1.4
_CROWD_PENALTY = 20.0
"""With one vote an item, only this prior tells a careless crowd from a weak classifier."""


@dataclass(frozen=True, eq=False)
class Expertise:
    """`skills` has a row a worker and `topics` a row an item; the first topic is a constant."""

    belief: Beliefs
    skills: Floats
    topics: Floats

    def edges(self, items: Ints) -> Floats:
        """Each worker's log-odds of a right vote, less a newcomer's; shape (items, workers)."""
        return self.topics[items] @ self.skills.T


def fit_expertise(points: Floats, votes: Votes, known: Ints) -> Expertise:
    """Maximise the likelihood of the votes, with each item's class summed out."""
    n_items, k = votes.n_items, votes.n_classes
    inputs = np.column_stack([np.ones(n_items), points])
    topics = inputs[:, : _TOPICS + 1]
    seen = np.flatnonzero((votes.per_item > 0) | (known != NO_LABEL))
    # A lone vote teaches the classifier, which then agrees with it. Were that to count as skill, a
    # worker who always gives one answer would be chosen again and again.
    checked = (votes.per_item > 1) | (known != NO_LABEL)
    seen_inputs, vote_topics = inputs[seen], (topics * checked[:, None])[votes.item]
    cells = np.searchsorted(seen, votes.item) * k + votes.label
    ruled_out = (known[seen, None] != NO_LABEL) & (known[seen, None] != np.arange(k))
    by_worker = sparse.csr_array(
        (np.ones(len(votes)), (votes.worker, np.arange(len(votes)))), (votes.n_workers, len(votes))
    )
    sizes = [inputs.shape[1] * k, 1, votes.n_workers * topics.shape[1]]
    penalties = np.repeat([_CLASSIFIER_PENALTY, _CROWD_PENALTY, _WORKER_PENALTY], sizes)

    def unpack(flat: Floats) -> tuple[Floats, float, Floats]:
        weights, crowd, skills = np.split(flat, np.cumsum(sizes[:2]))
        return (
            weights.reshape(-1, k),
            _USUAL_LOG_ODDS + crowd[0],
            skills.reshape(-1, topics.shape[1]),
        )

    def expect(flat: Floats) -> tuple[Floats, Floats, Floats]:
        """Each class's log prior and log joint chance, and each vote's log-odds of being right."""
        weights, crowd, skills = unpack(flat)
        prior = log_softmax(seen_inputs @ weights, axis=1)
        odds = crowd + np.einsum("vt,vt->v", vote_topics, skills[votes.worker])
        # A wrong vote is any of the other classes alike.
        support = np.bincount(cells, odds + np.log(k - 1), prior.size).reshape(prior.shape)
        return prior, np.where(ruled_out, -np.inf, prior + support), odds

    def loss(flat: Floats) -> tuple[float, Floats]:
        prior, joint, odds = expect(flat)
        evidence = np.logaddexp.reduce(joint, axis=1)
        posterior = np.exp(joint - evidence[:, None])
        surplus = posterior.ravel()[cells] - expit(odds)
        slopes = (
            (seen_inputs.T @ (posterior - np.exp(prior))).ravel(),
            [surplus.sum()],
            (by_worker @ (surplus[:, None] * vote_topics)).ravel(),
        )
        likelihood = evidence.sum() + log_expit(-odds).sum()
        return penalties @ flat**2 / 2 - likelihood, penalties * flat - np.concatenate(slopes)

    start = np.zeros(sum(sizes))
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    weights, _, skills = unpack(fitted)
    logits = inputs @ weights
    logits[seen] = expect(fitted)[1]
    return Expertise(softmax(logits, axis=1), skills, topics)

"""Typical items on which naive Bayes models disagree even after learning from the whole pool.

McCallum and Nigam 1998. Each member is drawn from the Dirichlet posterior of naive Bayes and then
refined by EM on the unlabelled items. An item's score is the members' KL divergence from their
mean, times the density of the pool around it. The campaign's classifier plays no part.

Features stand in for word counts; one that can be negative counts as two words, one a sign.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from votewise.core.arrays import Floats, Ints, Matrix
from votewise.core.options import Several
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._doubt import divergence_from_mean

_LENGTH = 50
"""Every item counts as this many words, so that long ones are not the most certain."""
_EM_STEPS = 2
_SHARPNESS = 3


@dataclass(frozen=True, eq=False)
class Documents:
    """Each item's word frequencies, and the density of the pool around it."""

    words: Matrix
    density: Floats

    @classmethod
    def of(cls, features: Matrix) -> Self:
        words = sparse.csr_array(features, dtype=np.float64)
        if (words.data < 0).any():
            words = sparse.hstack([words.maximum(0), (-words).maximum(0)], format="csr")
        words = normalize(words, "l1")
        # The mean KL divergence from all items to one item, smoothed half and half with the pool,
        # depends on the others only through the pool's word frequencies.
        common = np.maximum(words.mean(axis=0), 1e-300)[words.indices]
        closeness = words.copy()
        closeness.data = common * np.log1p(words.data / common)
        return cls(words, np.exp(_SHARPNESS * closeness.sum(axis=1)))


def select(view: View, size: int, rng: np.random.Generator, members: Several = 3) -> Ints:
    documents = view.learners.features.derived("documents", lambda: Documents.of(view.features))
    scores = divergence_from_mean(member_beliefs(view, documents.words, members, rng))
    items = view.candidates
    return best(items, (scores * documents.density)[items], size, rng)


def member_beliefs(view: View, words: Matrix, members: int, rng: np.random.Generator) -> Floats:
    """Shape (members, items, classes). All members go through each sparse product together."""
    n_items, n_classes = view.problem.n_items, view.problem.n_classes
    labels = np.eye(n_classes)[view.labels]

    def expect(word_counts: Floats, class_counts: Floats) -> Floats:
        likelihoods = _LENGTH * (words @ np.log(word_counts / word_counts.sum(axis=0)))
        joint = (likelihoods + np.log(class_counts)).reshape(n_items, members, n_classes)
        return softmax(joint, axis=2)

    word_counts = 1 + _LENGTH * (words[view.labelled].T @ labels)
    drawn = rng.gamma(np.tile(word_counts, members))
    beliefs = expect(drawn, np.tile(1 + labels.sum(axis=0), members))
    for _ in range(_EM_STEPS):
        beliefs[view.labelled] = labels[:, None]
        shares = beliefs.reshape(n_items, -1)
        beliefs = expect(1 + _LENGTH * (words.T @ shares), 1 + shares.sum(axis=0))
    return beliefs.swapaxes(0, 1)

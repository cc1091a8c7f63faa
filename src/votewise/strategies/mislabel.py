"""Labels that are probably wrong and that sway the classifier, and then uncertain new items.

Bouguelia et al. 2016 and 2018. A label is suspect if a model trained without it disagrees, and
worth checking by how far correcting it would move the predictions for the pool. Both come in
closed form from a linear ridge model. A suspect gets another vote, where the source asks an expert
or drops it, until its label leads by two.
"""

import numpy as np

from votewise.core.arrays import Floats, Ints
from votewise.core.options import Share
from votewise.core.strategy import best
from votewise.core.view import View
from votewise.strategies._doubt import is_settled, lead
from votewise.strategies._ridge import linear_ridge, signs, training_rows
from votewise.strategies._sampling import reference_items


def select(view: View, size: int, rng: np.random.Generator, share: Share = 0.3) -> Ints:
    """`share` is the part of the votes that may go to suspects."""
    items = view.candidates
    harm = np.where(is_settled(view.votes.tally), 0, expected_harm(view, rng))[items]
    # Drawn rather than rounded, so that batches of one get their share too.
    suspects = best(items[harm > 0], harm[harm > 0], rng.binomial(size, share), rng)
    rest = np.setdiff1d(items, suspects, assume_unique=True)
    doubt = -lead(view.proba[rest]) - 2 * view.asked[rest]
    return np.concatenate([suspects, best(rest, doubt, size - len(suspects), rng)])


def expected_harm(view: View, rng: np.random.Generator) -> Floats:
    """For every item, how far its label is outscored when held out, times its sway on the pool."""
    rows = training_rows(view, rng)
    training, labels = view.labelled[rows], view.labels[rows]
    ridge = linear_ridge(view, training)
    targets = signs(labels, view.problem.n_classes)
    held_out = targets - ridge.coefficients(ridge.whiten(targets)) / ridge.precisions()[:, None]
    disagreement = held_out.max(axis=1) - held_out[np.arange(len(rows)), labels]
    reference = reference_items(view)
    moves = np.abs(ridge.coefficients(ridge.project(reference)))
    harm = np.zeros(view.problem.n_items)
    harm[training] = disagreement * moves.mean(axis=1, where=training[:, None] != reference)
    return harm

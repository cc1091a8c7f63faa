"""An ability for each worker and a difficulty for each item (GLAD; Whitehill et al. 2009).

A vote is right with probability sigmoid(ability * exp(ease)), and both have a normal prior with
mean and variance one. In place of a general optimiser, each sweep takes one Fisher-scoring step on
every item's ease and then on every worker's ability; the fixed point is the same.
"""

import numpy as np

from votewise.aggregators._core import MAX_ITER, TOL, Crowd, compiled
from votewise.aggregators._evidence import normalised, pin
from votewise.core.arrays import Beliefs, Bools, Floats, Ints
from votewise.core.votes import Votes

_LONGEST_STEP = 0.5


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    ability, ease = np.ones(votes.n_workers), np.ones(votes.n_items)
    worker = crowd.cell_worker.astype(np.uint32)[crowd.cell]
    arrays = crowd.start, crowd.cell, worker, crowd.cell_label, crowd.teaches
    belief: Beliefs = np.zeros((votes.n_items, crowd.k))
    for _ in range(max(max_iter, 1)):
        # A right vote's log odds against one wrong class: the logit, plus log(k - 1).
        log_belief = crowd.by_item(ability[crowd.cell_worker, None] * crowd.is_right)
        log_belief *= np.exp(ease)[:, None]
        log_belief += np.log(max(crowd.k - 1, 1)) * votes.tally
        if prior is not None:
            log_belief += crowd.log_prior
        before, belief = belief, pin(normalised(log_belief), known)
        # A tie can hold still for a sweep while the abilities behind it are on the move.
        if max(_step(*arrays, belief, ability, ease), np.abs(belief - before).max(initial=0)) < tol:
            break
    return crowd.settle(belief)


@compiled
def _step(
    start: Ints,
    cell: Ints,
    worker: Ints,
    label: Ints,
    teaches: Bools,
    belief: Beliefs,
    ability: Floats,
    ease: Floats,
) -> float:
    """Update both in place, and return the longest step of an ability."""
    slopes, curves = 1 - ability, np.ones(len(ability))
    for item in range(len(ease)):
        if not teaches[item]:
            continue
        scale, slope, curve = np.exp(ease[item]), 1 - ease[item], 1.0
        for vote in range(start[item], start[item + 1]):
            logit = ability[worker[vote]] * scale
            expected = 1 / (1 + np.exp(-logit))
            surprise = belief[item, label[cell[vote]]] - expected
            variance = expected * (1 - expected)
            slope += surprise * logit
            curve += variance * logit * logit + max(-surprise * logit, 0)
            slopes[worker[vote]] += surprise * scale
            curves[worker[vote]] += variance * scale * scale
        ease[item] += min(max(slope / curve, -_LONGEST_STEP), _LONGEST_STEP)
    longest = 0.0
    for one in range(len(ability)):
        step = min(max(slopes[one] / curves[one], -_LONGEST_STEP), _LONGEST_STEP)
        ability[one] += step
        longest = max(longest, abs(step))
    return longest

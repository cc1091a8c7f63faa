"""A blend of models that fail in different ways, weighed and softened by held-out votes.

No one model wins everywhere, and the one that best explains the votes may have taken a shared bias
for a class. So three beliefs are averaged, with weights of 8, 5 and 4, of which any two outweigh
the third: hierarchical confusion matrices; MACE, which is quick to see spammers; and the majority,
which assumes the least.

If one accuracy a worker predicts held-out votes as well as confusion matrices do, there is no bias
to guard against, and the one-coin model takes over: it is far better at telling a rare class from
noise. Last, the belief is softened as far as workers err together; that changes no label.
"""

from scipy.special import expit

from votewise.aggregators import majority
from votewise.aggregators._core import Crowd
from votewise.aggregators._held_out import HeldOut
from votewise.aggregators._hierarchy import fit_hierarchy
from votewise.aggregators.mace import fit_mace
from votewise.aggregators.one_coin import fit_one_coin
from votewise.core.arrays import Beliefs, Ints
from votewise.core.votes import Votes

_WORK = 10**9
"""Votes times classes times sweeps, for each fit: millions of votes of pure noise never settle."""
_MOST_TRUST = 0.8
_NOISE = 4.0
"""Held-out log likelihoods differ by about this much when neither model is the better."""


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int | None = None,
    tol: float = 1e-3,
) -> Beliefs:
    if max_iter is None:
        max_iter = min(max(_WORK // max(len(votes) * votes.n_classes, 1), 20), 100)
    crowd = Crowd(votes, known, prior)
    checks = HeldOut(crowd)
    belief, simple = fit_hierarchy(crowd, max_iter, tol), fit_one_coin(crowd, max_iter, tol)
    trust = _MOST_TRUST * expit(checks.even_errors(simple, belief) / _NOISE)
    belief *= 8
    belief += 5 * fit_mace(crowd, max_iter, tol)
    belief += 4 * majority.fuse(votes, known=known, prior=prior)
    belief *= (1 - trust) / 17
    belief += trust * simple
    belief **= checks.vote_power(belief)
    return crowd.settle(belief / belief.sum(axis=1, keepdims=True))

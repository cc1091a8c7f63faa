"""A blend of three models that fail in different ways, with its confidence checked on the votes.

No one model wins everywhere, and the votes alone cannot say which is right: the model that best
explains them may have taken a shared bias for a class. So three beliefs are averaged, with weights
of 8, 5 and 4, of which any two outweigh the third: hierarchical confusion matrices; MACE, which is
quick to see spammers; and the majority, which assumes the least. The average is then softened as
far as held-out votes show that workers err together; that changes no label.
"""

from votewise.aggregators import majority
from votewise.aggregators._core import Crowd
from votewise.aggregators._hierarchy import fit_hierarchy
from votewise.aggregators._tempering import vote_power
from votewise.aggregators.mace import fit_mace
from votewise.core.arrays import Beliefs, Ints
from votewise.core.votes import Votes


def fuse(
    votes: Votes,
    *,
    known: Ints | None = None,
    prior: Beliefs | None = None,
    max_iter: int = 100,
    tol: float = 1e-3,
) -> Beliefs:
    crowd = Crowd(votes, known, prior)
    belief = 8 * fit_hierarchy(crowd, max_iter, tol)
    belief += 5 * fit_mace(crowd, max_iter, tol)
    belief += 4 * majority.fuse(votes, known=known, prior=prior)
    belief /= 17
    belief **= vote_power(crowd, belief)
    return crowd.settle(belief / belief.sum(axis=1, keepdims=True))

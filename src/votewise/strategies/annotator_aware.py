"""The riskiest items, each for the worker who is most likely to get that item right.

Yan et al. 2010 and 2011. One model holds a logistic classifier and each worker's accuracy as a
logistic function of the item. The source searches the boundary for the best pair and takes the
nearest item; here the item comes first, and then its worker. If no known worker who is still free
for the item beats a newcomer, anyone may take it.
"""

import numpy as np

from votewise.core.arrays import Ints
from votewise.core.risk import risk
from votewise.core.strategy import Picks, best
from votewise.core.view import View
from votewise.strategies._expertise import Expertise, fit_expertise
from votewise.strategies._sampling import in_blocks
from votewise.strategies._sketch import sketch


def select(view: View, size: int, rng: np.random.Generator) -> Picks:
    model = fit_expertise(sketch(view), view.votes, view.known)
    candidates = view.candidates
    items = best(candidates, risk(model.belief[candidates], view.problem.cost), size, rng)
    return Picks(items, workers=in_blocks(lambda block: _best_workers(view, model, block), items))


def _best_workers(view: View, model: Expertise, items: Ints) -> Ints:
    edges = model.edges(items)
    # Skill is not weighed against price, so only the cheapest on offer are named.
    prices = view.offered_prices[items]
    edges[prices[:, view.worker_source] > prices.min(axis=1, keepdims=True)] = 0
    row_of = np.full(view.problem.n_items, -1)
    row_of[items] = np.arange(len(items))
    rows = row_of[view.votes.item]
    edges[rows[rows >= 0], view.votes.worker[rows >= 0]] = 0
    # The view does not say who could not tell, or who has an open request, so none is named there.
    edges[view.asked[items] > view.votes.per_item[items]] = 0
    return np.column_stack([np.zeros(len(items)), edges]).argmax(axis=1) - 1

"""The compiled sweep over the votes that the iterative aggregators share.

A *cell* is a worker together with a label that they gave at least once. A model of the workers is
a table with a row for each cell and a column for each true class, so its size follows the votes
and not workers times classes squared. One sweep turns such a table into beliefs (the E step) and
into the expected counts from which the next table is made (the sums of the M step).
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numba import njit

from votewise.aggregators._evidence import log_prior, pin, settled
from votewise.core.arrays import NO_LABEL, Beliefs, Bools, Floats, Ints
from votewise.core.votes import Votes

MAX_ITER = 300
TOL = 1e-4
"""A fit has converged when a sweep moves no probability by this much."""

_LONGEST_PRODUCT = 16
"""So many likelihoods, each at least one over the votes, can be multiplied without underflow."""
_MANY_VOTES, _FEW_COLUMNS = 50_000, 12

Model: TypeAlias = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From the counts and the belief, each cell's likelihood and each class's share."""

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


class Crowd:
    """The votes, grouped by item and coded by cell, with whatever else is known of the items."""

    def __init__(self, votes: Votes, known: Ints | None, prior: Beliefs | None) -> None:
        self.votes, self.prior, self.k = votes, prior, votes.n_classes
        self.known = np.full(votes.n_items, NO_LABEL, np.int32)
        if known is not None:
            self.known[:] = known
        self.log_prior = np.empty((0, self.k)) if prior is None else log_prior(prior)
        self._prior = np.exp(self.log_prior)
        self.teaches = (votes.per_item > 1) | (self.known != NO_LABEL) | (prior is not None)
        """The items that show how good a worker is. A lone vote could only confirm itself."""

        pairs = votes.worker.astype(np.int64) * self.k + votes.label
        uses = np.bincount(pairs, minlength=votes.n_workers * self.k)
        used = np.flatnonzero(uses)
        self.cell_worker, self.cell_label = np.divmod(used, self.k)
        self.start = np.append(0, np.cumsum(votes.per_item)).astype(np.uint32)
        """The votes on item `i` are `cell[start[i]:start[i + 1]]`."""
        numbers = (np.cumsum(uses > 0) - 1).astype(np.uint32)
        self.cell = _group(votes.item, numbers[pairs], self.start)
        self.is_right = self.cell_label[:, None] == np.arange(self.k)
        """Whether each cell's label is right, under each true class."""
        self._right = np.flatnonzero(self.is_right)

    def vote_shares(self) -> Beliefs:
        """Where every fit starts: each item's shares of the votes, or zeros if it has none."""
        shares = self.votes.tally / np.maximum(self.votes.per_item, 1)[:, None]
        return pin(shares, self.known)

    def counts(self, belief: Floats) -> Floats:
        """How many votes of each cell fall on items of each class."""
        return _scatter(self.start, self.cell, self.teaches, belief, len(self.cell_worker))

    def right_and_all(self, counts: Floats) -> tuple[Floats, Floats]:
        """Each cell's count under the class that it names, and under any."""
        return counts.take(self._right), counts @ np.ones(self.k)

    def confusion(self, knows: Floats, guesses: Floats) -> Floats:
        """The table when each cell's label is either known to be the truth, or guessed."""
        table = guesses.repeat(self.k)
        table[self._right] += knows
        return table.reshape(-1, self.k)

    def by_worker(self, table: Floats) -> Floats:
        """Add up the cells of each worker."""
        return _add_rows(self.cell_worker, table, self.votes.n_workers)

    def by_item(self, table: Floats) -> Floats:
        """Add up the cells of each item's votes."""
        return _gather(self.start, self.cell, table)

    def sweep(
        self, table: Floats, shares: Floats, belief: Floats, classes: Ints
    ) -> tuple[Floats, float]:
        """Update `belief` in place; return the new counts, and the most that a probability moved.

        `classes` is the class of each column: a model may split a class into subtypes.
        """
        items = self.start, self.cell, self.teaches, self._prior, self.known
        # A tuple's length is part of its type, so the loops over the columns are compiled unrolled.
        # That saves a third, but takes a second for each new width, which only many votes repay.
        unroll = len(self.cell) >= _MANY_VOTES and len(classes) <= _FEW_COLUMNS
        columns = tuple(classes.tolist()) if unroll else classes
        return _sweep(*items, table, shares, belief, columns)

    def shares(self, weights: Floats) -> Floats:
        """The class shares as evidence, unless a classifier's prior already holds them."""
        return weights / weights.sum() if self.prior is None else np.ones(self.k)

    def iterate(
        self, model: Model, belief: Floats, classes: Ints, max_iter: int, tol: float
    ) -> bool:
        """Alternate the model's step with sweeps of `belief`, and say whether it came to rest."""
        counts = self.counts(belief)
        for _ in range(max(max_iter, 1)):
            counts, moved = self.sweep(*model(counts, belief), belief, classes)
            if moved < tol:
                return True
        return False

    def fit(self, model: Model, max_iter: int, tol: float) -> Beliefs:
        belief = self.vote_shares()
        self.iterate(model, belief, np.arange(self.k), max_iter, tol)
        return self.settle(belief)

    def settle(self, belief: Beliefs) -> Beliefs:
        return settled(belief, self.votes, self.known, self.prior)


@compiled
def _group(item: Ints, values: Ints, start: Ints) -> Ints:
    grouped, free = np.empty_like(values), start.copy()
    for vote in range(len(item)):
        grouped[free[item[vote]]] = values[vote]
        free[item[vote]] += 1
    return grouped


@compiled
def _add_rows(owner: Ints, table: Floats, n_owners: int) -> Floats:
    sums = np.zeros((n_owners, table.shape[1]))
    for row in range(len(owner)):
        for column in range(table.shape[1]):
            sums[owner[row], column] += table[row, column]
    return sums


@compiled
def _gather(start: Ints, cell: Ints, table: Floats) -> Floats:
    sums = np.zeros((len(start) - 1, table.shape[1]))
    for item in range(len(sums)):
        for vote in range(start[item], start[item + 1]):
            for column in range(table.shape[1]):
                sums[item, column] += table[cell[vote], column]
    return sums


@compiled
def _scatter(start: Ints, cell: Ints, teaches: Bools, belief: Floats, n_cells: int) -> Floats:
    counts = np.zeros((n_cells, belief.shape[1]))
    for item in range(len(belief)):
        if not teaches[item]:
            continue
        for vote in range(start[item], start[item + 1]):
            for column in range(belief.shape[1]):
                counts[cell[vote], column] += belief[item, column]
    return counts


@compiled
def _sweep(
    start: Ints,
    cell: Ints,
    teaches: Bools,
    prior: Floats,
    known: Ints,
    table: Floats,
    shares: Floats,
    belief: Floats,
    classes: Ints | tuple[int, ...],
) -> tuple[Floats, float]:
    width = len(classes)
    counts, score, moved = np.zeros(table.shape), np.empty(width), 0.0
    for item in range(len(belief)):
        first, last = start[item], start[item + 1]
        for column in range(width):
            score[column] = shares[column]
        if len(prior) or known[item] != NO_LABEL:
            for column in range(width):
                if known[item] == NO_LABEL:
                    score[column] *= prior[item, classes[column]]
                elif classes[column] != known[item]:
                    score[column] = 0
        if last - first <= _LONGEST_PRODUCT:
            for vote in range(first, last):
                for column in range(width):
                    score[column] *= table[cell[vote], column]
        else:
            _long_product(score, table, cell[first:last])
        total = 0.0
        for column in range(width):
            total += score[column]
        scale = 1 / total
        for column in range(width):
            score[column] *= scale
            moved = max(moved, abs(score[column] - belief[item, column]))
            belief[item, column] = score[column]
        if teaches[item]:
            for vote in range(first, last):
                for column in range(width):
                    counts[cell[vote], column] += score[column]
    return counts, moved


@compiled
def _long_product(score: Floats, table: Floats, cells: Ints) -> None:
    """Multiply `score` by rows of the table, up to a common factor, with no underflow."""
    logs, top = np.zeros(len(score)), -np.inf
    for column in range(len(score)):
        for vote in range(len(cells)):
            score[column] *= table[cells[vote], column]
            if vote % _LONGEST_PRODUCT == _LONGEST_PRODUCT - 1 or vote == len(cells) - 1:
                logs[column] += np.log(score[column])
                score[column] = 1
        top = max(top, logs[column])
    for column in range(len(score)):
        score[column] = np.exp(logs[column] - top)

"""Some classes hang on one word or column, which a kernel drowns among all the others.

So each such *cue* is a rival model of each class. The cues and the kernel's scores are averaged by
how well they explain the votes, and a cue has a say only where it does far better.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from votewise.core.arrays import Floats, Ints, Matrix
from votewise.core.view import Features

_MOST_CUES = 2048
_MOST_BITS = 2**28
_FEWEST_ITEMS = 4
_MOST_COLUMNS = 64
"""Wider dense blocks are taken for embeddings, whose columns mean nothing alone."""
_SHORTLIST = 24
_PRIOR_ODDS = 0.5
_EVENNESS = 4
"""Only a cue that splits the pool fairly evenly can account for much of it."""
# By how much a decisive cue changes the chance of a class.
_EFFECT, _EFFECT_SPREAD = 0.6, 0.2
_ITEM_VARIANCE = 0.5
_MOST_SAY = 0.6
"""The kernel keeps the rest, to tell apart the items that a cue treats alike."""
_HALF_SAY_AT = 130
"""With more items the kernel learns the cue, and also the exceptions that the cue would hide."""
MOST_ITEMS = 4 * _HALF_SAY_AT
"""Past so many, the cues' say is not worth computing."""


@dataclass(frozen=True, eq=False)
class Cues:
    """`bits` has a packed row an item; `variance` is each cue's, over the pool."""

    bits: Any
    variance: Floats

    @classmethod
    def of(cls, features: Features) -> Self:
        return cls(**features.derived("cues", lambda: _most_even(features.blocks)))

    def blended(self, scores: Floats, items: Ints, targets: Floats, noise: Floats) -> Floats:
        """Held-out `scores` (k, n), moved towards any cue that explains the `targets` better."""
        if not len(self.variance) or len(items) < _FEWEST_ITEMS:
            return scores
        weight = 1 / (noise + _ITEM_VARIANCE)
        mean = (targets @ weight / weight.sum())[:, None]
        centred, missed = targets - mean, targets - scores[:, items]
        # The kernel's misses set the scale, with a few made-up ones while there are few.
        weight *= (len(items) + 4) / ((missed**2 @ weight).mean() + _ITEM_VARIANCE)
        cues, log_prior = self._shortlist(items, centred * weight)
        cues -= (cues[:, items] @ weight / weight.sum())[:, None]
        own = cues[:, items]

        # Each item's part in the sums is kept, so that it can be left out of them.
        lead = (centred**2 - missed**2) * weight / 2
        parts = (centred * weight)[:, None] * own, own**2 * weight, lead[:, None]
        totals = [part.sum(axis=-1, keepdims=True) for part in parts]
        effect, chance = _posterior(log_prior, *totals)
        change = effect[:, :, 0].astype(cues.dtype) @ cues + chance * (mean - scores)
        effect, chance = _posterior(log_prior, *map(np.subtract, totals, parts))
        others_mean = mean - centred * weight / (weight.sum() - weight)
        change[:, items] = (effect * own).sum(axis=1) + chance * (others_mean - scores[:, items])
        return scores + _MOST_SAY / (1 + (len(items) / _HALF_SAY_AT) ** 4) * change

    def _shortlist(self, items: Ints, weighted: Floats) -> tuple[Floats, Floats]:
        """The cues that could get any weight, a row each, and their log prior odds."""
        log_prior = np.log(_PRIOR_ODDS * self.variance**_EVENNESS)
        log_prior -= np.log((self.variance**_EVENNESS).sum())
        present = np.unpackbits(self.bits[items], axis=1, count=len(self.variance))
        sums = weighted.astype(np.float32) @ present.astype(np.float32)
        fit = (sums**2 / ((weighted**2).sum(axis=1, keepdims=True) + 1e-9)).max(axis=0)
        best = np.argsort(-fit / (2 * self.variance) - log_prior, kind="stable")[:_SHORTLIST]
        rows = self.bits[:, best // 8] & (128 >> best % 8).astype(np.uint8)
        return (rows.T > 0).astype(np.float32, order="C"), log_prior[best, None]


def _posterior(log_prior: Floats, xy: Floats, xx: Floats, lead: Floats) -> tuple[Floats, Floats]:
    """Each cue's effect times its chance, and the chance that any cue beats the kernel.

    `xy` and `xx` are the sums of a regression on each cue, and `lead` is the log-likelihood that
    the kernel gains over a constant. The axes are class, cue and the item left out.
    """
    prior_precision = _EFFECT_SPREAD**-2
    precision = xx + prior_precision
    effect = (xy + np.sign(xy) * _EFFECT * prior_precision) / precision
    gain = (
        effect**2 * precision - _EFFECT**2 * prior_precision - np.log(precision / prior_precision)
    )
    log_odds = log_prior + gain / 2 - np.maximum(lead, 0)
    top = np.maximum(log_odds.max(axis=1, keepdims=True), 0)
    odds = np.exp(log_odds - top)
    chance = odds / (np.exp(-top) + odds.sum(axis=1, keepdims=True))
    return effect * chance, chance.sum(axis=1)


def _most_even(blocks: Mapping[str, Matrix]) -> dict[str, Any]:
    """That an item has a term or a category, or that one of its numbers is above the median."""
    n_items = next(iter(blocks.values())).shape[0]
    tests = [
        block != 0 if sparse.issparse(block) else block > np.median(block, axis=0)
        for block in blocks.values()
        if sparse.issparse(block) or block.shape[1] <= _MOST_COLUMNS
    ]
    counts = np.concatenate([np.zeros(0), *(np.ravel(test.sum(axis=0)) for test in tests)])
    fewer = np.minimum(counts, n_items - counts)
    kept = np.argsort(-fewer, kind="stable")[: min(_MOST_CUES, _MOST_BITS // n_items)]
    kept = np.sort(kept[fewer[kept] >= _FEWEST_ITEMS])

    columns, start = [np.zeros((n_items, 0), bool)], 0
    for test in tests:
        own = test[:, kept[(start <= kept) & (kept < start + test.shape[1])] - start]
        columns.append(own.toarray() if sparse.issparse(own) else own)
        start += test.shape[1]
    share = counts[kept] / n_items
    return {"bits": np.packbits(np.hstack(columns), axis=1), "variance": share * (1 - share)}

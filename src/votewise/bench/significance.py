"""Whether differences between methods are more than chance."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from votewise.core.arrays import Floats

LEVEL = 0.05
_TEST_COLUMNS = ["method", "other", "pairs", "difference", "margin", "p", "p_holm"]


class Ranking(NamedTuple):
    """Mean ranks, 1 the best. Two that are `critical_difference` apart differ at `LEVEL`."""

    mean_ranks: pd.Series
    conditions: int
    friedman_p: float
    critical_difference: float


def margin(standard_error: Floats, count: Floats) -> Floats:
    """Half the width of Student's 95% interval of a mean; NaN for one value."""
    return stats.t.ppf(1 - LEVEL / 2, count - 1) * standard_error


def paired_tests(values: pd.DataFrame) -> pd.DataFrame:
    """A paired t-test for each two columns, over the rows (seeds) that both have.

    Runs with one seed meet the same crowd, so pairing removes the crowd's luck. A difference that
    never varies is not tested: there the seeds are no sample of anything.
    """
    if not (pairs := list(combinations(values.columns, 2))):
        return pd.DataFrame(columns=_TEST_COLUMNS)
    first, second = map(list, zip(*pairs, strict=True))
    differences = pd.DataFrame(values[first].to_numpy() - values[second].to_numpy())
    mean, count = differences.mean().to_numpy(), differences.count().to_numpy()
    error = differences.sem().to_numpy()
    p = 2 * stats.t.sf(np.abs(mean) / np.where(error > 1e-12, error, np.nan), count - 1)
    columns = first, second, count, mean, margin(error, count), p, holm(p)
    return pd.DataFrame(dict(zip(_TEST_COLUMNS, columns, strict=True)))


def holm(p: Floats) -> Floats:
    """Holm's correction for having made all of these tests. NaN is no test."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def ranking(means: pd.DataFrame) -> Ranking:
    """Friedman's test and Nemenyi's difference over the complete rows; a high value is good."""
    ranks = means.dropna().round(9).rank(axis=1, ascending=False)
    n, k = ranks.shape
    if n < 2 or k < 3 or (ranks.nunique(axis=1) == 1).all():
        return Ranking(ranks.mean(), n, np.nan, np.nan)
    spread = stats.studentized_range.ppf(1 - LEVEL, k, np.inf)
    p = stats.friedmanchisquare(*ranks.to_numpy().T).pvalue
    return Ranking(ranks.mean(), n, p, spread * np.sqrt(k * (k + 1) / (12 * n)))

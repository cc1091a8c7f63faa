import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from votewise.bench.reach import first_to_stay
from votewise.bench.significance import holm, paired_tests, ranking


def test_paired_tests_agree_with_scipy_over_the_seeds_that_both_have():
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 3)), columns=list("abc"))
    values.loc[2, "c"] = np.nan
    tests = paired_tests(values)
    assert tests["pairs"].tolist() == [8, 7, 7]
    for test in tests.itertuples():
        expected = stats.ttest_rel(values[test.method], values[test.other], nan_policy="omit")
        assert test.p == pytest.approx(expected.pvalue)
        assert test.difference + test.margin == pytest.approx(expected.confidence_interval().high)


@pytest.mark.parametrize("rows", [1, 5])
def test_a_difference_that_never_varies_is_not_called_significant(rows):
    assert paired_tests(pd.DataFrame({"a": [0.9] * rows, "b": [0.8] * rows}))["p_holm"].isna().all()


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03]))
    assert adjusted == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_ranks_by_hand():
    means = pd.DataFrame([[3, 2, 1], [3, 3, 1], [2, 3, 1], [np.nan, 0, 9]], columns=list("abc"))
    ranked = ranking(means)
    assert ranked.mean_ranks.tolist() == [1.5, 1.5, 3]
    # Nemenyi's critical value for three methods is 2.343.
    assert ranked.critical_difference == pytest.approx(2.343 * np.sqrt(12 / 18), abs=1e-3)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=8), st.integers(0, 5))
def test_a_target_is_reached_where_the_curve_last_rises_to_it(curve, target):
    staying = [place for place in range(len(curve)) if min(curve[place:]) >= target]
    assert first_to_stay(pd.Series(curve), target) == min(staying, default=None)

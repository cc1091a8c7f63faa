"""The statistics of an audit. benchmarks/store_audit.py runs the full simulations."""

import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom

from votewise.campaign.audit.bounds import Interval, Strata, share, total
from votewise.campaign.audit.design import design_for
from votewise.campaign.audit.measures import Sample
from votewise.core.arrays import NO_LABEL
from votewise.core.risk import miss_cost, zero_one_cost

simulation = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "store_audit.py")


def count_of(sizes, draws, found, level=0.95):
    """The interval for a count, when `found` of each stratum's `draws` have it."""
    of_draw = np.repeat(np.arange(len(sizes)), draws)
    values = np.concatenate([np.arange(n) < x for n, x in zip(draws, found, strict=True)])
    strata = Strata(np.array(sizes), np.zeros(len(sizes)), np.ones(len(sizes)), of_draw)
    return total(strata, values.astype(float), level)


@pytest.mark.parametrize(("found", "draws"), [(0, 200), (2, 200), (30, 100), (10, 10)])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_one_stratum_of_a_large_pool_is_clopper_pearson(found, draws, level):
    interval = count_of([10**8], [draws], [found], level).over(10**8)
    exact = binomtest(found, draws).proportion_ci(level)
    assert interval == pytest.approx((found / draws, exact.low, exact.high), abs=1e-5)


@pytest.mark.parametrize(("sizes", "draws"), [((900, 100), (20, 20)), ((60, 40), (12, 8))])
def test_exact_coverage_wherever_the_errors_lie(sizes, draws):
    outcomes = itertools.product(*(range(n + 1) for n in draws))
    _, low, high = np.array([count_of(sizes, draws, found) for found in outcomes]).T
    for wrong in itertools.product(*(range(0, size + 1, size // 20) for size in sizes)):
        chances = [
            hypergeom.pmf(np.arange(n + 1), size, bad, n)
            for size, bad, n in zip(sizes, wrong, draws, strict=True)
        ]
        assert np.outer(*chances).ravel() @ ((low <= sum(wrong)) & (sum(wrong) <= high)) >= 0.94


@pytest.mark.parametrize("name", ["1% error", "10% error, overconfident"])
def test_simulated_audits_cover_and_beat_a_plain_sample(name):
    (case,) = (case for case in simulation["CASES"] if case.name == name)
    covered, ratios = simulation["measure"](case, 200)
    assert covered.min() >= 0.94
    assert ratios.max() < 1


def test_a_census_is_exact():
    decided, gold = np.array([0, 0, 0, 1, 1]), np.array([0, 1, 1, 1, 0])
    sample = Sample(np.array([[3, 0], [0, 2]]), decided, decided, gold)
    assert sample.error() == pytest.approx([3 / 5] * 3)
    assert sample.cost(miss_cost(2.5)) == pytest.approx([6 / 5] * 3)
    assert sample.precision(1) == pytest.approx([1 / 2] * 3)
    assert sample.recall(1) == pytest.approx([1 / 3] * 3)


def test_draws_are_weighted_by_their_stratum():
    assert count_of([900, 100], [10, 20], [1, 10]).estimate == pytest.approx(90 + 50)


def test_an_item_with_no_label_counts_against_both_bounds():
    def error(last):
        zeros = np.zeros(30, int)
        return Sample(
            np.array([[1000, 0]]), zeros, zeros, np.r_[zeros[:26], 1, 1, last, last]
        ).error()

    assert error(NO_LABEL)[1:] == (error(0).low, error(1).high)
    assert error(NO_LABEL).estimate == pytest.approx(2 / 28)


def test_a_share_with_one_certain_part_is_plain_arithmetic():
    assert share(Interval(60, 60, 60), Interval(20, 0, 40)) == pytest.approx((0.75, 0.6, 1))


@given(st.integers(1, 400), st.integers(2, 12), st.integers(1, 500), st.sampled_from([0, 1, 500]))
def test_any_pool_gets_a_full_sample_and_ordered_bounds(pool, k, size, sharpness):
    rng = np.random.default_rng(pool)
    belief = rng.dirichlet(np.ones(k), pool)
    belief = (belief / belief.max(axis=1, keepdims=True)) ** sharpness
    belief /= belief.sum(axis=1, keepdims=True)
    decided, cost = belief.argmax(axis=1), zero_one_cost(k) * rng.integers(1, 4, (k, k))
    design = design_for(belief, decided, cost, size)
    items = design.draw(rng)
    assert len(set(items)) == len(items) == min(size, pool)
    assert design.draws.min() >= 1

    gold = rng.integers(NO_LABEL, k, len(items))
    sample = Sample(design.census(decided, k), design.stratum[items], decided[items], gold)
    shares = [sample.error(), sample.precision(decided[0]), sample.recall(0), sample.recall(1)]
    for estimate, low, high in [*shares, sample.cost(cost).over(3)]:
        assert -1e-9 <= low <= high + 1e-9 <= 1 + 2e-9
        assert np.isnan(estimate) or low - 1e-9 <= estimate <= high + 1e-9

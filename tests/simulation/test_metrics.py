import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, fbeta_score

from votewise.core.risk import miss_cost, zero_one_cost
from votewise.simulation.metrics import calibration_error, score


def scored(decisions, gold, cost):
    return score(np.array(decisions), np.eye(len(cost))[decisions], np.array(gold), cost)


def test_equation_one_by_hand():
    # Two misses and one false alarm among five items; the sixth has no gold.
    result = scored([0, 0, 1, 1, 0, 1], [1, 1, 0, 1, 0, -1], miss_cost(10))
    assert result["loss"] == pytest.approx((10 * 2 + 1) / 5)
    assert result["accuracy"] == pytest.approx(2 / 5)
    assert result["f1"] == pytest.approx(2 / 5)


@given(st.integers(2, 5), st.integers(1, 40), st.integers(0, 1000))
def test_agreement_with_scikit_learn(k, n, seed):
    decisions, gold = np.random.default_rng(seed).integers(k, size=(2, n))
    result = scored(decisions, gold, zero_one_cost(k))
    average = "binary" if k == 2 else "macro"
    assert result["accuracy"] == pytest.approx(accuracy_score(gold, decisions))
    for beta in (1, 3):
        expected = fbeta_score(gold, decisions, beta=beta, average=average, zero_division=0)
        assert result[f"f{beta}"] == pytest.approx(expected)


def test_calibration_error_by_hand():
    # Four items at 0.75 of which three are right, and one at 1.0 that is wrong.
    belief = np.array([[0.25, 0.75]] * 4 + [[1.0, 0.0]])
    assert calibration_error(belief, np.array([1, 1, 1, 0, 1])) == pytest.approx(1 / 5)

"""The worker report, Krippendorff's alpha and the worth of another vote."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.crowds import by_item, simulated, votes_of

from votewise.aggregators import majority
from votewise.aggregators._agreement import krippendorff_alpha
from votewise.aggregators._doubt import vote_gain
from votewise.aggregators._workers import WorkerReport
from votewise.core.arrays import NO_LABEL

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@given(st.lists(st.lists(st.integers(0, 2), max_size=5), max_size=6))
def test_alpha_is_one_minus_observed_over_expected_disagreement(answers):
    units = [labels for labels in answers if len(labels) > 1]
    pooled = [label for labels in units for label in labels]
    alpha = krippendorff_alpha(by_item(answers, 3))
    if len(set(pooled)) < 2:
        assert np.isnan(alpha)
        return
    within = sum(sum(a != b for a, b in permutations(u, 2)) / (len(u) - 1) for u in units)
    expected = np.mean([a != b for a, b in permutations(pooled, 2)])
    assert alpha == pytest.approx(1 - within / len(pooled) / expected)


def test_intervals_cover_the_true_accuracies_and_only_guessers_are_flagged():
    skills = np.array([0.0] * 8 + [0.5, 0.6, 0.7, 0.8] * 10)
    votes, _ = simulated(skills, 1500)
    quality, true = WorkerReport(votes, None, None).quality(), (1 + skills) / 2
    assert ((quality.low <= true) & (true <= quality.high)).mean() >= 0.85
    assert np.abs(quality.accuracy - true).mean() < 0.04
    assert (quality.flagged == (skills == 0)).all()


def test_always_naming_the_common_class_is_spam_however_often_it_is_right():
    votes, _ = simulated([0.85] * 8, 1000, shares=(0.85, 0.15))
    votes.label[votes.worker == 0] = 0
    report = WorkerReport(votes, None, None)
    assert report.quality().flagged.tolist() == [True] + [False] * 7
    assert report.quality().accuracy[0] > 0.8
    np.testing.assert_allclose(report.confusion()[0], [[1, 0], [1, 0]], atol=0.03)
    np.testing.assert_allclose(report.confusion()[1], [[0.93, 0.07], [0.07, 0.93]], atol=0.06)


def test_workers_whom_nothing_checks_are_not_judged():
    quality = WorkerReport(simulated([0.0, 0.9], per_item=1)[0], None, None).quality()
    assert not quality.flagged.any()
    assert (quality.high - quality.low > 0.5).all()


def test_five_gold_items_flag_a_worker_who_fails_them():
    truth = np.arange(5) % 2
    rows = [(item, w, truth[item] ^ (w == 0)) for item in range(5) for w in range(2)]
    assert WorkerReport(votes_of(rows), truth, None).quality().flagged.tolist() == [True, False]


def test_a_vote_is_worth_most_where_it_can_change_the_label():
    easy = [[0, 0, 0], [1, 1, 1]] * 10
    votes = by_item([[0, 1], [0, 1] * 10, [0], [0] * 20, [0, 1], *easy])
    known = np.where(np.arange(votes.n_items) == 4, 0, NO_LABEL)
    fresh_tie, old_tie, lone, landslide, gold = vote_gain(
        votes, known, majority.fuse(votes, known=known)
    )[:5]
    assert fresh_tie > old_tie > 0
    assert fresh_tie > lone > landslide == gold == 0


def test_the_gain_of_a_first_vote_by_hand():
    # From even odds to one vote that is right three times in four.
    assert vote_gain(votes_of([], 2, 1), None, np.full((1, 2), 0.5)) == pytest.approx([0.25])

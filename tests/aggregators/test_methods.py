"""Each method against a hand-worked case, a plain restatement, crowd-kit or published figures."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from support.crowds import accuracy, as_table, by_item, simulated, votes_of

import votewise
from votewise.aggregators import _core, auto, dawid_skene, majority, one_coin
from votewise.aggregators._held_out import HeldOut
from votewise.core.arrays import NO_LABEL


@pytest.mark.parametrize("per_item", [3, 40])
@pytest.mark.parametrize("unrolled", [False, True])
def test_a_sweep_is_bayes_rule_and_the_expected_counts(per_item, unrolled, monkeypatch):
    monkeypatch.setattr(_core, "_MANY_VOTES", 0 if unrolled else np.inf)
    rng = np.random.default_rng(0)
    votes, _ = simulated([0.5] * 40, 30, per_item)
    known, prior = np.where(np.arange(30) < 2, 1, NO_LABEL), rng.dirichlet([1, 1], 30)
    crowd, confusion = _core.Crowd(votes, known, prior), rng.uniform(0.01, 1, (40, 2, 2))
    belief, cells = np.zeros((30, 2)), (crowd.cell_worker, crowd.cell_label)
    counts, moved = crowd.sweep(confusion[cells], np.array([0.2, 0.8]), belief, np.arange(2))

    scores = np.log(prior * [0.2, 0.8])
    np.add.at(scores, votes.item, np.log(confusion[votes.worker, votes.label]))
    expected, expected_counts = softmax(scores, axis=1), np.zeros((40, 2, 2))
    expected[:2] = [0, 1]
    np.add.at(expected_counts, (votes.worker, votes.label), expected[votes.item])
    np.testing.assert_allclose(belief, expected)
    np.testing.assert_allclose(counts, expected_counts[cells])
    assert moved == 1


@given(st.lists(st.lists(st.integers(0, 2), max_size=7), min_size=1, max_size=6))
def test_majority_ranks_classes_exactly_as_their_votes(answers):
    votes = by_item(answers, 3)
    belief, tally = majority.fuse(votes), votes.tally
    order = np.sign(belief[:, :, None] - belief[:, None])
    assert (order == np.sign(tally[:, :, None] - tally[:, None])).all()


def test_majority_takes_an_unchecked_vote_as_halfway_between_guessing_and_knowing():
    np.testing.assert_allclose(majority.fuse(votes_of([(0, 0, 1)])), [[0.25, 0.75]])


def test_one_coin_by_hand():
    # Two workers agree on an item. The crowd's skill is sqrt((2 + 10 / 4) / (2 + 10)), each
    # accuracy is one right vote among four of the crowd's, and the class shares are 1:2.
    usual = (1 + np.sqrt(4.5 / 12)) / 2
    right = (1 + 4 * usual) / 5
    odds = 2 * (right / (1 - right)) ** 2
    belief = one_coin.fuse(votes_of([(0, 0, 1), (0, 1, 1)]), max_iter=1)
    assert belief[0, 1] == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize("per_item", [2, 3])
def test_dawid_skene_keeps_the_class_shares_among_prolific_spammers(per_item):
    votes, truth = simulated([0.7] * 12, 600, per_item)
    votes.label[votes.worker < 4] = 0
    belief = dawid_skene.fuse(votes)
    assert belief.argmax(axis=1).mean() == pytest.approx(truth.mean(), abs=0.1)
    assert accuracy(belief, truth) > accuracy(majority.fuse(votes), truth)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("method", "peer", "options"),
    [
        ("dawid-skene", "DawidSkene", {"n_iter": 30, "tol": -np.inf}),
        ("one-coin", "OneCoinDawidSkene", {"n_iter": 10, "tol": -np.inf}),
        ("mace", "MACE", {"n_restarts": 1, "n_iter": 30}),
        ("glad", "GLAD", {"n_iter": 4, "m_step_max_iter": 4}),
    ],
)
def test_it_agrees_with_crowd_kit(method, peer, options):
    kit = pytest.importorskip("crowdkit.aggregation")
    votes = as_table(simulated([0.1, 0.2, 0.3, 0.6, 0.8, 0.9], 400, 5, (0.3, 0.3, 0.4))[0])
    theirs = getattr(kit, peer)(**options).fit_predict(votes.rename(columns={"item": "task"}))

    def agreement(name):
        ours = votewise.aggregate(votes, name)
        return (theirs[ours["item"]].to_numpy() == ours["label"]).mean()

    assert agreement(method) >= 0.97 > agreement("majority")


def test_auto_finds_a_rare_class():
    votes, truth = simulated([0.4, 0.6, 0.8] * 10, 1500, 3, (0.9, 0.05, 0.05))
    assert accuracy(auto.fuse(votes), truth) > accuracy(majority.fuse(votes), truth) + 0.03


def test_held_out_votes_tell_even_errors_from_biased_ones():
    def log_odds(votes):
        checks = HeldOut(_core.Crowd(votes, None, None))
        return checks.even_errors(one_coin.fuse(votes), dawid_skene.fuse(votes))

    votes, _ = simulated([0.4, 0.6, 0.8] * 10, 600)
    assert log_odds(votes) > 0
    votes.label[(votes.worker < 10) & (votes.item % 2 == 0)] = 0
    assert log_odds(votes) < -20


def test_confidence_is_discounted_only_when_workers_err_together():
    def power(votes):
        return HeldOut(_core.Crowd(votes, None, None)).vote_power(dawid_skene.fuse(votes))

    votes, _ = simulated([0.6] * 12, 600, 9)
    assert power(votes) > 0.8
    coin_tosses = votes.item % 2 == 0
    votes, _ = simulated([0.95] * 12, 600, 9)
    votes.label[coin_tosses] = np.random.default_rng(0).integers(2, size=coin_tosses.sum())
    assert power(votes) < 0.6


def accuracies(folder, method):
    found = {}
    for votes in sorted(folder.glob("*/votes.csv")):
        gold = pd.read_csv(votes.with_name("items.csv"), index_col="item")["gold"].dropna()
        labels = votewise.Aggregation(pd.read_csv(votes), method).labels().set_index("item")
        found[votes.parent.name] = (labels["label"][gold.index] == gold).mean()
    return pd.Series(found)


@pytest.mark.parametrize("method", ["bwa", "ibcc", "ebcc"])
def test_the_published_mean_is_reproduced(real_data, method):
    published = pd.read_csv(real_data / "votes" / "published.csv")[method].mean()
    assert accuracies(real_data / "votes", method).mean() == pytest.approx(published, abs=0.005)


def test_auto_beats_every_published_method_and_never_falls_far_under_majority(real_data):
    published = pd.read_csv(real_data / "votes" / "published.csv", index_col="set")
    found = accuracies(real_data / "votes", "auto")
    assert found.mean() >= 0.815 > published.mean().max()
    assert (found - published["mv"]).min() >= -0.015

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pools import blob_campaign, right_answers
from support.views import asked, blobs, rng

from votewise import Campaign
from votewise.campaign.outlook import forecast
from votewise.core.risk import miss_cost, risk
from votewise.core.slip import Slip
from votewise.simulation.dataset import Dataset
from votewise.simulation.run import run
from votewise.simulation.study import simulate
from votewise.simulation.synthetic import CrowdModel
from votewise.strategies._value import gains, vote_value


def made_up(share, distance, n_items=600):
    gold = rng().permutation(np.arange(n_items) < share * n_items).astype(int)
    values = rng(1).normal(size=(n_items, 10)) + np.outer(distance * gold, np.eye(10)[0])
    items = pd.DataFrame(values).add_prefix("x").assign(item=range(n_items))
    return Dataset("made-up", items, (0, 1), gold)


def final(dataset, repeats=2, **settings):
    return simulate(dataset, repeats=repeats, score_every=None, **settings).summary()["hybrid"]


def featureless(n_items, votes=(), **settings):
    settings = {"classes": [0, 1], "budget": 10_000, "features": np.ones((n_items, 1))} | settings
    campaign = Campaign(range(n_items), **settings)
    campaign.tell(votes)
    return campaign


@given(k=st.integers(2, 4), seed=st.integers(0, 1000))
def test_gains_equal_a_sum_over_every_sequence_of_votes(k, seed):
    draw = rng(seed)
    belief, confusion = draw.dirichlet(np.ones(k), 3), draw.dirichlet(np.ones(k), k)
    cost = draw.uniform(0, 5, (k, k))
    for ahead, gain in enumerate(gains(belief, confusion, cost, 3), start=1):
        sequences = product(range(k), repeat=ahead)
        after = sum(risk(belief * confusion[:, votes].prod(axis=1), cost) for votes in sequences)
        assert np.allclose(gain, risk(belief, cost) - after)


@given(k=st.integers(2, 4), seed=st.integers(0, 1000))
def test_gains_with_a_slip_equal_a_sum_over_the_consensus_and_the_truth(k, seed):
    draw = rng(seed)
    consensus, fallback, confusion, unseen = (draw.dirichlet(np.ones(k), k) for _ in range(4))
    holds, cost = draw.random((k, k)), draw.uniform(0, 5, (k, k))
    slip = Slip(holds, fallback, unseen)
    truth = (holds[:, :, None] * np.eye(k) + (1 - holds)[:, :, None] * fallback[:, None]) @ unseen

    def risk_with(likelihood):
        return risk(np.einsum("ic,ict->it", consensus * likelihood, truth), cost)

    assert np.allclose(risk(slip.belief(consensus), cost), risk_with(1))
    for ahead, gain in enumerate(gains(consensus, confusion, cost, 2, slip), start=1):
        sequences = product(range(k), repeat=ahead)
        after = sum(risk_with(confusion[:, votes].prod(axis=1)) for votes in sequences)
        assert np.allclose(gain, risk_with(1) - after)


def test_an_item_that_one_vote_cannot_flip_is_still_worth_asking_about():
    arguments = np.array([[0.9, 0.1]]), np.array([[0.8, 0.2], [0.2, 0.8]]), miss_cost(1)
    assert vote_value(*arguments, most=1) == pytest.approx(0)
    assert vote_value(*arguments, most=2) == pytest.approx(0.028 / 2)


def test_the_shortcut_for_many_classes_is_exact_for_an_even_handed_voter():
    belief, cost = rng().dirichlet(np.full(30, 0.1), 5), 1 - np.eye(30)
    confusion = 0.7 * np.eye(30) + 0.01
    after = sum(risk(belief * chance, cost) for chance in confusion.T)
    assert np.allclose(vote_value(belief, confusion, cost), risk(belief, cost) - after)


def test_a_split_item_comes_before_a_lone_vote_and_that_before_agreement():
    votes = [(item, worker, item % 2) for item in range(2, 40) for worker in "ab"]
    campaign = featureless(40, [*votes, (0, "c", 0), (0, "d", 1), (1, "e", 1)], max_votes=3)
    assert asked(campaign, 2) == [0, 1]


def test_open_requests_and_cannot_tell_make_an_item_wait():
    campaign = featureless(20, [(0, "a", "can't tell")])
    assert sorted(asked(campaign, 10) + asked(campaign, 9)) == list(range(1, 20))


def test_a_batch_larger_than_the_pool_is_spread_evenly():
    assert np.bincount(asked(featureless(5), 15)).tolist() == [3] * 5


def test_spammers_are_avoided_but_never_everyone():
    votes = [(item, worker, item % 2) for item in range(40) for worker in "abc"]
    spam = [(item, "spammer", 0) for item in range(40)]
    assert set(featureless(50, votes + spam).ask(1)[0].avoid) == {"spammer"}
    alone = featureless(50, spam)
    alone.declare({item: item % 2 for item in range(40)})
    assert alone.workers()["flagged"].all()
    assert not alone.ask(1)[0].avoid


@pytest.mark.parametrize("cost", [None, miss_cost(100)])
def test_it_stops_by_itself_once_a_perfect_crowd_has_settled_everything(cost):
    campaign, truth = blob_campaign(100, budget=10_000, cost=cost)
    while batch := campaign.ask(50):
        campaign.tell(right_answers(batch, truth))
    assert (batch.stop, batch.reason) == ("strategy", "More votes would buy next to nothing.")
    assert campaign.status().votes < (300 if cost is None else 700)
    labels = campaign.decide()["label"]
    wrong = labels[labels != list(truth.values())]
    # Where the classifier is sure of the costly class, even this crowd does not clear the item.
    assert len(wrong) <= (0 if cost is None else 3)
    assert set(wrong) <= {"b"}


def test_at_uneven_costs_the_first_votes_go_to_the_boundary_and_later_ones_to_the_cheap_class():
    features, gold = blobs(1000)

    def costly_share_after(voted):
        votes = [(item, item % 7, int(gold[item])) for item in range(voted)]
        campaign = featureless(1000, votes, features=features, cost=miss_cost(10))
        return campaign.view().joint.prior[asked(campaign, 20), 1].mean()

    assert costly_share_after(30) > 0.35
    assert costly_share_after(400) < 0.25


def test_a_hundred_classes_work():
    features, gold = blobs(300, 100, 100, spread=0.2)
    campaign = Campaign(range(300), classes=list(range(100)), budget=400, features=features)
    campaign.tell([(item, item % 7, int(gold[item])) for item in range(200)])
    assert len(campaign.ask(10)) == 10
    assert (campaign.decide()["label"] == gold).mean() > 0.9


@pytest.mark.parametrize(
    ("share", "distance", "crowd"),
    [
        (0.5, 0, CrowdModel()),
        (0.5, 1.5, CrowdModel(spammers=0.4)),
        (0.02, 1.5, CrowdModel()),
        (0.2, 1.5, CrowdModel(skill=0.9, bias=0.55)),
    ],
    ids=["useless features", "spammers", "rare class", "missed class"],
)
def test_it_keeps_up_with_one_vote_each_in_hard_cases(share, distance, crowd):
    dataset = made_up(share, distance, 1000)
    own, simple = (final(dataset, 4, crowd=crowd, strategy=name) for name in ("auto", "one-each"))
    assert own["loss"] < simple["loss"] + 0.01
    assert own["f1"] > 0.9 * simple["f1"]


def test_the_forecast_falls_from_todays_cost_to_about_what_the_votes_then_bring():
    dataset = made_up(0.5, 1.5)
    view = run(dataset, budget=300, score_every=None).campaign.view()
    now, soon, later = forecast(view, [0, 100, 600])
    assert now == pytest.approx(risk(view.joint.belief, view.problem.cost).mean())
    assert now > soon > later
    assert later == pytest.approx(final(dataset, 1, budget=900)["expected_error"], abs=0.04)


def test_the_forecast_is_flat_when_no_item_can_take_a_vote():
    view = featureless(4, [(item, "a", item % 2) for item in range(4)], max_votes=1).view()
    assert len(set(forecast(view, [0, 10, 1000]))) == 1


def test_half_the_votes_beat_the_best_rival_on_a_real_pool(real_data):
    rivals = pd.read_csv(real_data / "pools" / "rivals.csv").query("pool == 'music'")
    assert 100 * final(real_data / "pools" / "music", budget=350)["loss"] < rivals["r20"].min()

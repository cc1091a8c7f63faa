import numpy as np
import pandas as pd
import pytest
from support.pools import blob_campaign, right_answers

from votewise.campaign.catalog import AGGREGATORS, CLASSIFIERS

SETUPS = [
    {},
    {"classifier": "logistic"},
    *({"strategy": "uncertainty", "aggregator": name} for name in AGGREGATORS.names()),
    *({"strategy": "uncertainty", "classifier": name} for name in CLASSIFIERS.names()),
]


@pytest.fixture(params=SETUPS, ids=lambda setup: "-".join(setup.values()) or "default")
def setup(request):
    return request.param


def assert_every_class_is_possible(campaign):
    decisions = campaign.decide()
    beliefs = decisions[["p_a", "p_b", "p_c"]]
    assert np.allclose(beliefs.sum(axis=1), 1)
    assert (beliefs["p_c"] > 0).any()
    return decisions


def test_no_votes_then_one_class_then_a_class_that_comes_late(setup):
    campaign, truth = blob_campaign(n=30, k=3, **setup)
    assert_every_class_is_possible(campaign)
    for name in "abc":
        items = [item for item, label in truth.items() if label == name]
        campaign.tell([(item, f"only on {item}", name) for item in items[:4]])
        decisions = assert_every_class_is_possible(campaign)
        campaign.release(campaign.ask(3))
    assert set(decisions["label"]) == {"a", "b", "c"}


def test_a_class_that_is_always_outvoted_is_not_priced_as_impossible(setup):
    campaign, _ = blob_campaign(n=30, k=3, **setup)
    for row in range(10):
        name = "ab"[row % 2]
        campaign.tell([(f"i{row}", "ann", name), (f"i{row}", "bob", name), (f"i{row}", "cy", "c")])
    assert (campaign.decide()["p_c"] > 0).all()


def test_a_tie_shows_in_the_confidence_whatever_the_order_of_rows(setup):
    outputs = []
    for step in (1, -1):
        campaign, _ = blob_campaign(n=4, **setup)
        campaign.tell([("i0", "ann", "a"), ("i0", "bob", "b")][::step])
        outputs.append(campaign.decide())
    pd.testing.assert_frame_equal(*outputs)
    assert outputs[0].loc[0, "confidence"] == pytest.approx(0.5, abs=0.05)


def test_the_table_says_what_each_decision_rests_on():
    campaign, truth = blob_campaign(strategy="one-each")
    campaign.declare({"i0": "b" if truth["i0"] == "a" else "a"})
    campaign.tell(right_answers(campaign.ask(20), truth))
    decisions = campaign.decide()
    assert list(decisions) == ["item", "label", "confidence", "source", "votes", "p_a", "p_b"]
    assert decisions["source"].value_counts().to_dict() == {"model": 39, "votes": 20, "known": 1}
    assert decisions.loc[0, "label"] != truth["i0"]
    assert (decisions["label"] == decisions["item"].map(truth)).mean() > 0.9


def test_ml_only_overrules_a_stray_vote_that_the_hybrid_follows():
    campaign, truth = blob_campaign(strategy="one-each")
    stray = campaign.items().set_index("item")["x"].idxmax()
    campaign.tell([(item, "ann", "b" if item == stray else label) for item, label in truth.items()])
    assert campaign.decide().set_index("item").loc[stray, "label"] == "b"
    assert campaign.decide("ml").set_index("item").loc[stray, "label"] == "a"


@pytest.mark.parametrize("cost", [[[0, 1], [20, 0]], {"b": {"a": 20}}])
def test_decisions_take_the_least_expected_cost(cost):
    campaign, truth = blob_campaign(cost=cost)
    campaign.tell(right_answers(campaign.ask(20), truth))
    decisions = campaign.decide()
    assert decisions["p_b"].between(1 / 21, 0.5).any()
    assert ((decisions["label"] == "b") == (decisions["p_b"] > 1 / 21)).all()


def test_five_known_labels_expose_a_spammer():
    campaign, truth = blob_campaign(n=40)
    other = {"a": "b", "b": "a"}
    items = list(truth)
    campaign.declare({item: truth[item] for item in items[:5]}, control=True)
    campaign.tell([(item, "ann", truth[item]) for item in items])
    campaign.tell([(item, "spammer", other[truth[item]]) for item in items])
    workers = campaign.workers().set_index("worker")
    assert workers["flagged"].to_dict() == {"ann": False, "spammer": True}
    assert workers.loc["ann", "accuracy_low"] > workers.loc["spammer", "accuracy_high"]
    assert campaign.decide()["label"].tolist() == list(truth.values())

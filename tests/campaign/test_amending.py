import numpy as np
import pandas as pd
import pytest
from support.pools import blob_campaign, blobs, right_answers

from votewise import Campaign, InputError, Source


def test_settings_can_be_changed_for_what_follows():
    campaign, truth = blob_campaign(4, strategy="random", max_votes=1)
    campaign.tell(right_answers(campaign.ask(9), truth))
    assert not campaign.ask(9)
    campaign.configure(max_votes=2, expiry=0)
    assert len(campaign.ask(9)) == 4
    assert not campaign.pending()
    with pytest.raises(InputError, match="changeable setting named 'classes'"):
        campaign.configure(classes=["x", "y"])
    with pytest.raises(InputError, match="max_votes must be"):
        campaign.configure(max_votes=0)


def test_a_new_source_and_a_charge():
    campaign, _ = blob_campaign(budget=10)
    campaign.set_source(Source("llm", 0.25, "model"))
    campaign.tell([("i0", "gpt", "a")], source="llm")
    campaign.tell([("i0", "ann", "a")], source="crowd")
    campaign.charge(2)
    assert campaign.status().spent == 3.25
    assert campaign.crowd_data()["model_labelled"].tolist() == [True, False]
    assert campaign.decide().loc[0, ["votes", "model_votes"]].tolist() == [2, 1]
    with pytest.raises(InputError, match="of kind 'model'"):
        campaign.set_source(Source("llm", 1))


def test_a_team_is_asked_only_what_it_can_answer():
    campaign, truth = blob_campaign(5, strategy="random")
    campaign.tell([(item, "ann", truth[item]) for item in ("i0", "i1", "i2")])
    assert {request.item for request in campaign.ask(9, workers="ann")} == {"i3", "i4"}
    assert not campaign.ask(9, workers=["ann"])
    campaign.exclude("ann")
    with pytest.raises(InputError, match="'ann' is excluded"):
        campaign.ask(1, workers=["ann", "bob"])


@pytest.fixture(scope="module")
def earlier():
    campaign, truth = blob_campaign(k=3)
    rng = np.random.default_rng(0)
    for item, label in truth.items():
        campaign.tell([(item, name, label) for name in ("ann", "bob", "gone")])
        campaign.tell([(item, "spam", rng.choice(list("abc")))])
    campaign.exclude("gone")
    return campaign


def test_flags_and_exclusions_are_carried_until_they_are_lifted(earlier):
    campaign, _ = blob_campaign()
    campaign.carry_workers(earlier)
    workers = campaign.workers().set_index("worker")
    assert workers.loc["ann", "accuracy"] > 0.85 > 0.7 > workers.loc["spam", "accuracy"]
    assert campaign.status().doubtful_workers == ["spam"]
    assert campaign.ask(1)[0].avoid == {"spam", "gone"}
    campaign.include(["spam", "gone"])
    assert campaign.status().doubtful_workers == []


def test_a_carried_record_settles_a_tie(earlier):
    campaign = Campaign(["x", "y"], ["a", "b"], 9, features=np.ones((2, 1)))
    campaign.tell([("x", "ann", "a"), ("x", "spam", "b"), ("y", "ann", "b"), ("y", "spam", "a")])
    assert campaign.decide()["confidence"].max() < 0.55
    campaign.carry_workers(earlier)
    assert campaign.decide()["label"].tolist() == ["a", "b"]
    assert campaign.decide()["confidence"].min() > 0.7


def test_new_items_are_decided_without_joining_the_campaign():
    campaign, truth = blob_campaign()
    campaign.tell(right_answers(campaign.ask(40), truth))
    length, (items, gold) = campaign.journal.current().length, blobs(30, seed=5)
    decisions = campaign.predict(items)
    assert decisions["item"].tolist() == items["item"].tolist()
    assert (decisions["label"] == np.array(["a", "b"])[gold]).mean() >= 0.9
    assert (decisions["votes"].sum(), campaign.journal.current().length) == (0, length)


def test_columns_that_give_the_answer_away_are_left_out():
    items = pd.DataFrame(
        {
            "item": [1, 2],
            "True Label": ["x", "y"],
            "label": ["A", None],
            "category": ["shoes", "hats"],
            "in_stock": ["a", "b"],
        }
    )
    assert list(Campaign(items, ["a", "b"], 1).items()) == ["item", "category", "in_stock"]

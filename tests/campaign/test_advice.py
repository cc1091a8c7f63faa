from support.pools import blob_campaign

from votewise import Source
from votewise.api.overview import Overview


def test_a_campaign_with_few_votes_is_never_advised_to_stop():
    campaign, _ = blob_campaign(cost=[[0, 1], [10, 0]])
    campaign.tell([("i0", "ann", "a"), ("i1", "ann", "a")])
    overview = Overview.of(campaign, "c.db")
    assert overview.status.worth_more
    assert overview.advice().startswith("Needed")
    assert overview.next_command().startswith("votewise ask")


def test_votes_that_teach_nothing_do_not_make_the_forecast_trusted():
    campaign, truth = blob_campaign(budget=200)
    campaign.tell([(item, "ann", "can't tell") for item in truth])
    campaign.tell([(item, "bob", label) for item, label in truth.items()])
    assert not Overview.of(campaign, "c.db").advice().startswith("Needed")
    campaign.exclude("bob")
    overview = Overview.of(campaign, "c.db")
    assert overview.advice().startswith("Needed: under 20 votes that count")
    assert overview.status.worth_more


def test_a_cheap_model_is_suggested_before_people():
    campaign, _ = blob_campaign(sources=[Source("crowd", 0.05), Source("llm", 0.001, "model")])
    assert Overview.of(campaign, "c.db").next_command().startswith("votewise run")
    campaign.tell([("i0", "llm", "a")])
    assert Overview.of(campaign, "c.db").next_command().startswith("votewise ask")

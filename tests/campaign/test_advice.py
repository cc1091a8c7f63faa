from support.pools import blob_campaign

from votewise.api.overview import Overview


def test_a_campaign_with_few_votes_is_never_advised_to_stop():
    campaign, _ = blob_campaign(cost=[[0, 1], [10, 0]])
    campaign.tell([("i0", "ann", "a"), ("i1", "ann", "a")])
    overview = Overview.of(campaign, "c.db")
    assert overview.status.worth_more
    assert overview.advice().startswith("Needed")
    assert overview.next_command().startswith("votewise ask")

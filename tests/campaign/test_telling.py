import pandas as pd
import polars as pl
import pytest
from support.pools import blob_campaign

from votewise import Campaign, InputError, RefusedVotesError


@pytest.fixture
def campaign():
    return blob_campaign(n=6, strategy="uncertainty")[0]


def campaign_over(ids, classes):
    return Campaign({"item": ids}, classes=classes, budget=20, strategy="random")


@pytest.mark.parametrize("table", [list, iter, pd.DataFrame, pl.DataFrame])
def test_votes_come_as_records_or_as_any_table(campaign, table):
    rows = [{"label": "a", "item": "i0", "worker": "ann"}]
    assert campaign.tell(table(rows)).accepted == 1
    assert campaign.votes().iloc[0, :3].tolist() == ["i0", "ann", "a"]


def test_late_partial_and_unrequested_votes_are_all_kept(campaign):
    first, second, late = campaign.ask(3)
    campaign.release(late)
    receipt = campaign.tell([(first.item, "ann", "a"), (late.item, "ann", "b")])
    assert (receipt.accepted, receipt.unrequested) == (2, 1)
    assert campaign.pending() == [second]


def test_one_workers_vote_counts_once_against_two_others(campaign):
    receipt = campaign.tell([("i0", "ann", "a")] * 3 + [("i0", "bob", "b"), ("i0", "cy", "b")])
    assert (receipt.accepted, receipt.repeated) == (3, 2)
    assert campaign.decide().loc[0, ["label", "votes"]].tolist() == ["b", 3]


def test_a_later_import_that_contains_the_first_adds_only_what_is_new(campaign):
    campaign.tell([("i0", "ann", "a"), ("i1", "ann", "a")])
    receipt = campaign.tell([("i0", "ann", "a"), ("i1", "ann", "b"), ("i2", "ann", "b")])
    assert (receipt.accepted, receipt.repeated, receipt.conflicting) == (1, 2, 1)
    assert campaign.votes()["label"].tolist() == ["a", "a", "b"]


@pytest.mark.parametrize("blank", [None, "", "  ", float("nan")])
def test_a_blank_answer_is_no_vote(campaign, blank):
    receipt = campaign.tell([("i0", "ann", blank)])
    assert (receipt.accepted, receipt.blank) == (0, 1)
    assert campaign.decide().loc[0, ["votes", "confidence"]].tolist() == [0, 0.5]


def test_spellings_of_a_label_are_one_class_and_ids_stay_as_typed():
    campaign = campaign_over(["007", "7", "NA"], [1, "Yes", "None"])
    campaign.tell([("007", "null", 1), ("007", "b", 1.0), ("007", "c", "1.0")])
    campaign.tell([(7, "null", "yes "), ("NA", "null", "None")])
    decisions = campaign.decide()
    assert decisions["item"].tolist() == ["007", "7", "NA"]
    assert decisions["label"].tolist() == [1, "Yes", "None"]
    assert decisions["votes"].tolist() == [3, 1, 1]


def test_whole_number_ids_come_back_as_numbers():
    campaign = campaign_over([10, 20], [0, 1])
    assert sorted(request.item for request in campaign.ask(2)) == [10, 20]
    assert campaign.tell([("10", 1, "0"), (20.0, 1, 1)]).unrequested == 0


@pytest.mark.parametrize(
    ("row", "named"),
    [
        (("i1", "ann", "maybe"), "'maybe' is not one of: a, b"),
        (("i1", "ann", ["a", "b"]), "multi-select"),
        (("i99", "ann", "a"), "no item 'i99'"),
        (("i1", None, "a"), "worker is blank"),
    ],
)
def test_a_bad_row_is_refused_by_number_and_nothing_is_imported(campaign, row, named):
    votes = [("i0", "ann", "a"), row]
    with pytest.raises(RefusedVotesError, match=f"row 2: .*{named}"):
        campaign.tell(votes)
    assert len(campaign.tell(votes, dry_run=True).refused) == 1
    assert campaign.votes().empty
    assert campaign.tell(votes, skip_refused=True).accepted == 1


def test_cant_tell_is_paid_for_and_recorded_but_is_no_class():
    campaign, _ = blob_campaign(n=6, budget=1, unsure="pass", strategy="random")
    (request,) = campaign.ask(1)
    assert campaign.tell([(request.item, "ann", "Pass")]).unsure == 1
    assert campaign.votes()["label"].tolist() == ["pass"]
    assert campaign.decide()["votes"].sum() == 0
    assert campaign.ask(1).reason == "The budget has run out."


@pytest.mark.parametrize("votes", [[("i0", "a")], pd.DataFrame({"item": [], "who": []}), 5])
def test_votes_of_the_wrong_shape_say_what_is_wanted(campaign, votes):
    with pytest.raises(InputError, match="item, worker"):
        campaign.tell(votes)

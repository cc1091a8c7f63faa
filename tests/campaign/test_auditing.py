import pandas as pd
import pytest
from support.pools import blob_campaign, right_answers

from votewise import InputError, aggregate


@pytest.fixture
def voted():
    campaign, truth = blob_campaign(80)
    campaign.tell(right_answers(campaign.ask(20), truth))
    return campaign, truth


def test_a_census_gives_the_true_error_of_the_decisions_as_they_stood(voted):
    campaign, truth = voted
    before, audit = campaign.decide(), campaign.draw_audit(500)
    assert not audit.outdated
    campaign.tell([(item, "contrary", "a") for item in truth])
    truth["i0"] = "ab"[before["label"][0] == "a"]
    audit = campaign.tell_audit(truth)
    assert audit.outdated
    assert audit.error == pytest.approx([(before["label"] != before["item"].map(truth)).mean()] * 3)
    pd.testing.assert_frame_equal(campaign.audited_decisions(), before)


def test_trusted_labels_reach_neither_the_model_nor_the_budget(voted):
    campaign, truth = voted
    before, spent = campaign.decide(), campaign.status().spent
    campaign.tell_audit({item: truth[item] for item in campaign.draw_audit(30).items})
    pd.testing.assert_frame_equal(campaign.decide(), before)
    assert campaign.status().spent == spent


def test_labels_come_in_parts_and_can_be_replaced(voted):
    campaign, truth = voted
    first, second, *rest = campaign.draw_audit(30).items
    assert campaign.audits()[0].error[1:] == (0, 1)
    audit = campaign.tell_audit(
        [(first, "Can't tell"), (second, " "), *((i, truth[i]) for i in rest)]
    )
    assert (audit.waiting, audit.unsure) == ([second], 1)
    whole = campaign.tell_audit({"item": [first, second], "label": [truth[first], truth[second]]})
    assert (whole.waiting, whole.unsure) == ([], 0)
    assert audit.error.low <= whole.error.low and whole.error.high < audit.error.high
    assert (whole.intervals(0.99)["high"] >= whole.intervals()["high"]).all()


def test_a_bad_row_stores_nothing(voted):
    campaign, truth = voted
    with pytest.raises(InputError, match="no audit yet"):
        campaign.tell_audit({})
    one, other, *_ = items = campaign.draw_audit(10).items
    for row, message in [
        ((min(truth.keys() - items), "a"), "not in the sample"),
        ((other, "c"), f"'{other}'.*no class named 'c'"),
        ((one, "b"), "two different labels"),
    ]:
        with pytest.raises(InputError, match=message):
            campaign.tell_audit([(one, "a"), row])
    assert campaign.audits()[0].waiting == items


def test_each_audit_draws_afresh_and_keeps_its_own_labels(voted):
    campaign, truth = voted
    first, second = campaign.draw_audit(20), campaign.draw_audit(20)
    assert set(first.items) != set(second.items)
    campaign.tell_audit({item: truth[item] for item in first.items}, number=1)
    assert [len(audit.waiting) for audit in campaign.audits()] == [0, 20]


@pytest.mark.parametrize("name", ["gold", "True Label"])
def test_gold_beside_the_decisions_is_what_counts(voted, name):
    campaign, _ = voted
    campaign.draw_audit(500)
    table = campaign.decide()
    table[name] = table["label"].map({"a": "b", "b": "a"})
    assert campaign.tell_audit(table).error[0] == 1
    fused = aggregate([(item, "ann", "a") for item in table["item"]], gold=table)
    campaign.declare(table)
    assert campaign.decide()["label"].tolist() == fused["label"].tolist() == table[name].tolist()

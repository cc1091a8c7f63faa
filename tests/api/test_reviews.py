"""Work that a platform rejects after it was told."""

import pytest
from support.files import saved
from support.pools import blob_campaign, stored_votes

from votewise import Campaign, InputError

MTURK = "HITId,WorkerId,Input.item,Answer.label,AssignmentStatus"
TOLOKA = "ASSIGNMENT:task_id,ASSIGNMENT:worker_id,INPUT:item,OUTPUT:label,ASSIGNMENT:status"
APPEN = "_unit_id,_worker_id,item,label,_tainted"
ANN, BOB = ("i1", "ann", "a"), ("i1", "bob", "b")


@pytest.fixture
def campaign(tmp_path):
    with blob_campaign(strategy="random", store=tmp_path / "c.db")[0] as made:
        yield made


@pytest.fixture
def export(tmp_path):
    def write(status, *more, header=MTURK):
        rows = [header, "H1,ann,i1,a,", f"H1,bob,i1,b,{status}", *more]
        return saved(tmp_path, f"{status}.csv", "\n".join(rows))

    return write


@pytest.mark.parametrize(
    ("header", "before", "after"),
    [(MTURK, "Submitted", "Rejected"), (TOLOKA, "SUBMITTED", "REJECTED"), (APPEN, "false", "true")],
)
def test_a_rejected_vote_is_taken_back_and_refunded(campaign, export, header, before, after):
    campaign.tell(export(before, header=header))
    later = export(after, header=header)
    assert campaign.tell(later, dry_run=True).retracted == 1
    assert stored_votes(campaign) == [ANN, BOB]
    assert "1 rejected since" in str(campaign.tell(later))
    assert (stored_votes(campaign), campaign.status().spent) == ([ANN], 1)
    assert campaign.tell(later).retracted == 0


def test_a_label_studio_review_counts_too(campaign, tmp_path):
    choice = {"from_name": "label", "type": "choices", "value": {"choices": ["a"]}}
    for action, votes in (("submitted", [("i1", "7", "a")]), ("rejected", [])):
        annotation = {"completed_by": 7, "result": [choice], "last_action": action}
        task = {"id": 1, "data": {"item": "i1"}, "annotations": [annotation]}
        campaign.tell(saved(tmp_path, "project.json", [task]))
        assert stored_votes(campaign) == votes


def test_only_a_new_export_restores_it(campaign, export, tmp_path):
    files = []
    for status, votes in (("Submitted", [ANN, BOB]), ("Rejected", [ANN]), ("Approved", [ANN, BOB])):
        files.append(export(status))
        for told in (files, *files):
            with Campaign.open(tmp_path / "c.db") as opened:
                opened.tell(told)
            assert (stored_votes(campaign), campaign.status().spent) == (votes, len(votes))


def test_of_two_new_exports_the_rejection_wins_and_rows_keep_their_numbers(campaign, export):
    files = [export("Rejected"), export("Submitted", "H2,cy,i2,maybe,")]
    (refusal,) = campaign.tell(files, skip_refused=True).refused
    assert refusal.where.endswith("Submitted.csv, row 4")
    assert stored_votes(campaign) == [ANN]


def test_a_rejected_repeat_in_another_task_leaves_the_first_vote(campaign, export, tmp_path):
    campaign.tell(export("Approved"))
    assert campaign.tell(saved(tmp_path, "2.csv", f"{MTURK}\nH9,bob,i1,b,Rejected")).retracted == 0
    assert stored_votes(campaign) == [ANN, BOB]


def test_a_refused_export_takes_nothing_back(campaign, export):
    campaign.tell(export("Submitted"))
    with pytest.raises(InputError, match="row 4"):
        campaign.tell(export("Rejected", "H2,cy,i99,a,"))
    assert stored_votes(campaign) == [ANN, BOB]


def test_the_vote_that_replaces_it_answers_its_request(campaign, tmp_path):
    (request,) = campaign.ask(1)
    first = f"{MTURK}\nH1,bob,{request.item},b,"
    campaign.tell(saved(tmp_path, "1.csv", first + "Submitted"))
    receipt = campaign.tell(saved(tmp_path, "2.csv", f"{first}Rejected\nH1,cy,{request.item},a,"))
    assert (receipt.accepted, receipt.unrequested, receipt.retracted) == (1, 0, 1)
    assert (campaign.status().spent, campaign.status().pending) == (1, 0)

"""format-1.db was saved by the first release, from made-up data. Never make it again.

It has an entry of every kind, and no cached features, so that it ties no release to a model.
"""

import shutil
from pathlib import Path

import pytest

from votewise import Campaign
from votewise.web.roll import Roll

MODEL = "model:small#1a2b3c4d"
KINDS = """
    created items folder budget configured source charged declared carried asked filed released
    retired voted undone corrected retracted excluded served allowed joined claimed gauged connected
    called unavailable annotated sampled audited
"""


@pytest.fixture
def campaign(tmp_path):
    with Campaign.open(shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path)) as opened:
        yield opened


def test_its_votes_and_money(campaign):
    assert {entry.kind for entry in campaign.journal.ledger.read(0)} == set(KINDS.split())
    assert campaign.votes()[["item", "worker", "label", "excluded"]].to_numpy().tolist() == [
        [7, "ann", "no", False],
        [7, "bob", "yes", True],
        ["007", "ann", "yes", False],
        ["c", "ann", "can't tell", False],
        ["e", "dee", "no", False],
        ["f", MODEL, "yes", False],
    ]
    status = campaign.status()
    assert (status.budget, status.spent, status.available) == (5.5, 0.75002, 4.64998)
    assert [(r.id, r.item, r.avoid) for r in campaign.pending()] == [(2, "a", {"old", "bob"})]


def test_its_items_and_settings(campaign):
    assert campaign.items()["text"].tolist()[-3:] == ["made-up text 9", "more", "and more"]
    assert campaign.view().features.toarray()[-1].tolist() == [1, 0, 1.1]
    assert (campaign.image_folder("a"), campaign.image_folder("j")) == (Path("/photos"), None)
    spec = campaign.spec
    assert (spec.max_votes, spec.cost, spec.instructions) == (4, [[0, 1], [3, 0]], "Is it odd?")
    assert campaign.memory == {"round": 1}
    (roll := Roll(campaign.journal.current())).catch_up()
    assert roll.votes(roll.voters["dee"]) == 1


def test_its_audit(campaign):
    (audit,) = campaign.audits()
    assert (len(audit.items), audit.waiting, audit.outdated) == (8, [], False)
    assert audit.error == pytest.approx((1 / 4, 2 / 12, 6 / 12))
    assert "".join(campaign.audited_decisions()["label"].str[0]) == "yynynyyynyny"


def test_it_can_go_on(campaign):
    batch = campaign.ask(5, "crowd")
    assert len(batch) == 5 and not {"b", "g"} & {request.item for request in batch}
    assert campaign.tell([(r.item, f"new {r.id}", "no") for r in batch]).accepted == 5
    known = campaign.decide().query("source == 'known'")
    assert known[["item", "label"]].to_numpy().tolist() == [["g", "no"], ["h", "yes"]]

"""The voting path, through the calls that the page makes."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.pools import stored_votes
from support.serving import eventually, served, stored

from votewise import Campaign
from votewise.core.errors import StorageError
from votewise.core.problem import Source
from votewise.core.strategy import Picks

PROLIFIC_ID = "5f8a1c2b9d3e4f6a7b8c9d0e"


def votes(path):
    with Campaign.open(path) as campaign:
        return stored_votes(campaign)


def money(path):
    """What is spent, and what is set aside."""
    with Campaign.open(path) as campaign:
        budget = campaign.journal.current().budget
        return budget.spent, budget.promised


def item_of(text):
    return text.replace("text ", "i")


def test_a_vote_is_in_the_ledger_when_it_is_acknowledged(tmp_path):
    path = stored(tmp_path)
    with served(path) as site:
        ann, given = site.voter("ann"), []
        ann.next()
        for answer, label in enumerate(["no", "yes", "can't tell"]):
            given.append((item_of(ann.text), "ann", label))
            assert ann.vote(answer)["votes"] == len(given)
            assert votes(path) == sorted(given)
        assert ann.post("vote", ticket=ann.screen["ticket"], answer=3).status_code == 422
        assert ann.post("vote", ticket=ann.screen["ticket"]).status_code == 422


def test_calls_that_are_sent_twice_change_nothing_more(tmp_path):
    path = stored(tmp_path)
    with served(path) as site:
        ann = site.voter("ann")
        first = ann.next()
        assert ann.next() == first
        after = ann.vote(1)
        assert ann.act("vote", ticket=first["ticket"], answer=0) == after
        assert money(path) == (1, 1)
        undone = ann.undo()
        assert ann.act("undo", ticket=first["ticket"]) == undone
        assert ann.act("vote", ticket=first["ticket"], answer=1)["votes"] == 0
        assert money(path) == (0, 1)


def test_undo_brings_back_the_last_item_and_no_earlier_one(tmp_path):
    path = stored(tmp_path)
    with served(path) as site:
        ann = site.voter("ann")
        first, kept = ann.next(), ann.text
        second = ann.vote(1)
        ann.vote(1)
        screen = ann.undo()
        assert (screen["card"], screen["votes"], screen["undo"]) == (second["card"], 1, None)
        assert ann.act("undo", ticket=first["ticket"]) == screen
        changed = ann.text
        ann.vote(0)
        assert votes(path) == sorted(
            [(item_of(kept), "ann", "yes"), (item_of(changed), "ann", "no")]
        )


def test_the_vote_that_ends_the_budget_can_be_undone(tmp_path):
    with served(stored(tmp_path, budget=1)) as site:
        ann = site.voter("ann")
        [text] = ann.finish()
        assert ann.undo()["card"]["text"] == text
        assert ann.vote(0)["state"] == "done"


def test_an_item_returns_when_its_voter_leaves(tmp_path):
    path = stored(tmp_path, n=1, budget=1)
    with served(path, completion_code="C0DE") as site:
        ann, bob = site.voter("ann"), site.voter("bob")
        shown = ann.next()
        assert (bob.next()["state"], bob.screen["code"]) == ("done", "")
        assert ann.act("leave") is None
        assert money(path) == (0, 0)
        assert bob.next()["card"] == shown["card"]
        assert ann.act("vote", ticket=shown["ticket"], answer=1)["dropped"]
        bob.vote(0)
        assert votes(path) == [("i0", "bob", "no")]


def test_a_held_item_expires_and_a_late_vote_counts_if_it_can_be_paid(tmp_path):
    path = stored(tmp_path)
    with served(path, hold=0.2) as site:
        ann = site.voter("ann")
        ticket = ann.next()["ticket"]
        eventually(lambda: money(path) == (0, 0))
        for _ in range(2):
            screen = ann.act("vote", ticket=ticket, answer=1)
            assert (screen["votes"], screen["dropped"]) == (1, False)


def test_a_restart_keeps_the_link_the_terms_and_each_voters_place(tmp_path):
    path = stored(tmp_path)
    with served(path, quota=3, completion_code="C0DE") as before:
        ann = before.voter("ann")
        ann.next()
        ann.vote()
        ann.undo()
        ann.vote()
        assert money(path) == (1, 1)
    assert money(path) == (1, 0)
    with served(path) as ann.site:
        assert ann.site.link == before.link
        assert ann.site.voter("ann", browser="b").post("next").status_code == 409
        assert ann.vote()["votes"] == 2
    with served(path) as ann.site:
        assert ann.undo()["votes"] == 1
        assert len(ann.finish()) == 2
        assert (ann.screen["votes"], ann.screen["code"]) == (3, "C0DE")


def test_a_panel_has_a_quota_a_code_and_a_redirect(tmp_path):
    path, back = stored(tmp_path), "https://panel.example/done?who={worker}"
    with served(path, quota=2, completion_code="C0DE", redirect=back) as site:
        ann = site.voter("a&b")
        ann.next()
        assert "C0DE" not in json.dumps(ann.vote()) + site.client.get(f"{site.link}/task").text
        end = ann.vote()
        assert (end["state"], end["code"]) == ("done", "C0DE")
        assert end["redirect"] == "https://panel.example/done?who=a%26b"
        assert ann.next() == end
        assert money(path) == (2, 0)


@pytest.mark.parametrize("budget", [11, 100])
def test_fifteen_voters_at_once_on_items_that_want_two_votes(tmp_path, budget):
    path = stored(tmp_path, n=10, budget=budget, strategy="random", max_votes=2)
    with served(path) as site, ThreadPoolExecutor(15) as threads:
        seen = list(threads.map(lambda number: site.voter(f"w{number}").finish(), range(15)))
    given = [(item_of(text), f"w{w}", "yes") for w, texts in enumerate(seen) for text in texts]
    assert votes(path) == sorted(given)
    assert money(path) == (min(budget, 20), 0)
    assert max(sum(vote[0] == item for vote in given) for item, _, _ in given) <= 2


def second_opinions_first(view, size, rng):
    items = view.candidates
    return items[(-view.asked[items]).argsort(kind="stable")][:size]


def test_a_lone_voter_gets_every_item_once_though_the_strategy_wants_repeats(tmp_path, monkeypatch):
    path = stored(tmp_path, n=50, strategy="random")
    monkeypatch.setattr("votewise.strategies.random.select", second_opinions_first)
    with Campaign.open(path) as campaign:
        campaign.tell([(f"i{k}", "ann", ["no", "yes"][k % 2]) for k in range(30)])
    with served(path) as site:
        assert sorted(site.voter("ann").finish()) == [f"text {k}" for k in range(30, 50)]


def test_the_default_strategy_serves_a_lone_voter(tmp_path):
    with served(stored(tmp_path, n=30, budget=12, strategy="auto")) as site:
        assert len(set(site.voter("ann").finish(lambda text: int(text[-1]) % 2))) == 12


def test_voters_go_on_while_a_refit_hangs(tmp_path):
    with served(stored(tmp_path, n=60)) as site:
        with site.service._analyst.campaign.journal.lock:
            ann = site.voter("ann")
            ann.next()
            for _ in range(50):
                screen = ann.post("vote", ticket=ann.screen["ticket"], answer=1).json()
                assert screen["state"] == "vote"
                ann.screen = screen
            assert site.service.refits == 1
        eventually(lambda: site.service.findings.status.votes == 50)


def test_a_batch_that_is_out_as_a_spreadsheet_is_not_served(tmp_path):
    path = stored(tmp_path)
    with served(path) as site, Campaign.open(path) as campaign:
        batch = campaign.ask(4)
        ann = site.voter("ann")
        ann.next()
        assert campaign.pending() == batch
        texts = ann.finish()
        assert sorted([*map(item_of, texts), *(r.item for r in batch)]) == [
            f"i{k}" for k in range(6)
        ]
    assert money(path) == (2, 4)


def test_a_held_item_is_dropped_when_its_vote_arrives_by_another_route(tmp_path):
    path = stored(tmp_path, sources=[Source("crowd"), Source("expert")])
    with served(path) as site, Campaign.open(path) as campaign:
        ann = site.voter("ann")
        first = ann.next()
        campaign.tell([(item_of(ann.text), "ann", "no")], source="expert")
        assert ann.next()["card"] != first["card"]
        assert money(path) == (1, 1)


def test_an_excluded_voter_gets_the_usual_end_and_is_paid_no_more(tmp_path):
    path = stored(tmp_path)
    with served(path, completion_code="C0DE") as site:
        ann = site.voter("ann")
        ann.next()
        ann.vote()
        site.owner("workers/exclude", {"worker": "ann"})
        assert (ann.vote()["state"], ann.screen["code"]) == ("done", "C0DE")
        assert money(path) == (1, 0)
        site.owner("workers/include", {"worker": "ann"})
        assert ann.next()["state"] == "vote"


def test_a_voter_who_fails_the_control_questions_is_stopped_until_allowed(tmp_path):
    path = stored(tmp_path, n=60, budget=500)
    truth = {f"i{k}": ["no", "yes"][k % 2] for k in range(40)}
    with Campaign.open(path) as campaign:
        campaign.declare(truth, control=True)
        for worker in ("ann", "bob", "cyd"):
            campaign.tell([(item, worker, label) for item, label in truth.items()])
        campaign.tell([(item, "spam", "yes") for item in truth])
    with served(path) as site:
        assert site.voter("spam").next()["state"] == "done"
        assert site.voter("ann").next()["state"] == "vote"
        site.owner("workers/allow", {"worker": "spam"})
        assert site.voter("spam").next()["state"] == "vote"


def test_nothing_but_its_text_tells_a_control_question_from_the_rest(tmp_path):
    items = {"item": [f"id-{k}" for k in range(24)], "text": [f"text {k}" for k in range(24)]}
    path = stored(tmp_path, items=items | {"note": ["aside"] * 24}, control_share=0.5)
    with Campaign.open(path) as campaign:
        campaign.declare({f"id-{k}": "yes" for k in range(8)}, control=True)
    with served(path) as site:
        ann, kinds, shapes = site.voter("ann"), set(), set()
        ann.next()
        while ann.screen["state"] == "vote":
            kinds.add(int(ann.text.split()[1]) < 8)
            screen = ann.screen | {"card": ann.screen["card"] | {"text": ""}}
            assert screen.pop("ticket") == screen.pop("votes")
            screen.pop("undo")
            shapes.add(json.dumps(screen))
            ann.vote()
    assert kinds == {True, False}
    [shape] = shapes
    assert "id-" not in shape and "aside" not in shape


def test_a_name_belongs_to_the_browser_that_took_it(tmp_path):
    path = stored(tmp_path)
    with served(path) as site:
        ann, other = site.voter("ann"), site.voter("ann", browser="b")
        bob = site.voter("bob", browser="b")
        ann.next()
        screen = ann.vote()
        for action in ("next", "vote", "undo", "leave"):
            assert other.post(action, ticket=screen["undo"], answer=0).status_code == 409
        bob.next()
        bob.act("undo", ticket=screen["undo"])
        assert bob.act("vote", ticket=screen["ticket"], answer=0)["dropped"]
        assert ann.next() == screen and len(votes(path)) == 1

        site.owner("workers/unlock", {"worker": "ann"})
        assert (other.next()["votes"], other.screen["undo"]) == (1, None)
        assert ann.post("next").status_code == 409


def test_a_panels_random_id_works_from_a_second_browser_but_cannot_undo_there(tmp_path):
    with served(stored(tmp_path), quota=2) as site:
        first, second = site.voter(PROLIFIC_ID), site.voter(PROLIFIC_ID, browser="b")
        first.next()
        ticket = first.vote()["undo"]
        second.next()
        assert second.act("undo", ticket=ticket)["votes"] == 1
        assert second.vote()["state"] == "done"


def test_a_vote_that_cannot_be_stored_is_not_acknowledged(tmp_path, monkeypatch):
    path = stored(tmp_path)
    with served(path) as site:
        ann, ledger = site.voter("ann"), site.service.campaign.journal.ledger
        ticket, append = ann.next()["ticket"], ledger.append

        def full_at_the_next_claim(entry):
            if entry.kind == "claimed":
                raise StorageError(f"{path}: The disk is full.")
            append(entry)

        with monkeypatch.context() as patch:
            patch.setattr(ledger, "append", full_at_the_next_claim)
            reply = ann.post("vote", ticket=ticket, answer=1)
        assert reply.status_code == 503 and path.name not in reply.text
        assert votes(path) == []
        assert ann.vote()["votes"] == 1


def test_votes_are_bought_from_people_at_their_price(tmp_path):
    sources = [Source("llm", 0.01, "model"), Source("team", 0.25)]
    path = stored(tmp_path, budget=1, sources=sources)
    with Campaign.open(path) as campaign:
        campaign.tell([("i0", "model:x", "no")], source="llm", price=0)
    with served(path) as site:
        assert site.voter("model:x").post("next").status_code == 409
        assert len(site.voter("ann").finish()) == 4
    assert money(path) == (1, 0)


def test_items_and_budget_that_are_added_meanwhile_are_served(tmp_path):
    path = stored(tmp_path, n=2, budget=2)
    with served(path) as site, Campaign.open(path) as campaign:
        ann = site.voter("ann")
        assert len(ann.finish()) == 2
        campaign.add_items({"item": ["new"], "text": ["a new text"]})
        campaign.add_budget(5)
        assert ann.finish() == ["a new text"]


def test_a_strategys_memory_is_stored_and_an_idle_server_rests(tmp_path, monkeypatch):
    def counting(view, size, rng):
        view.memory["plans"] = view.memory.get("plans", 0) + 1
        return Picks(view.candidates[:size])

    path = stored(tmp_path, strategy="random")
    monkeypatch.setattr("votewise.strategies.random.select", counting)
    with Campaign.open(path) as campaign:
        campaign.tell([("i0", "ann", "no"), ("i1", "ann", "yes")])
        with served(path):
            time.sleep(0.8)
        assert campaign.memory == {"plans": 1}

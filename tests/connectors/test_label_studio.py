import pytest
from support.label_studio_server import result
from support.pools import stored_votes
from support.services import reviews

from votewise import InputError, LabelStudio, Source, VotewiseError, run
from votewise.platforms.label_studio.project import _label_config


def sync(campaign, studio, **settings):
    said = []
    run(campaign, LabelStudio(studio.url, **settings), wait=False, report=said.append)
    return said


def spend(campaign):
    status = campaign.status()
    return status.votes, status.spent, status.pending


def work(studio, user):
    return [studio.annotate(task, user) for task in studio.queue(user)]


def test_two_annotators_give_every_item_two_votes(studio):
    campaign = reviews(n=6, strategy="random", max_votes=2)
    for _ in range(4):
        sync(campaign, studio)
        work(studio, 1), work(studio, 2)
    assert stored_votes(campaign) == [
        (f"i{number}", user, ["no", "yes"][number % 2]) for number in range(6) for user in "12"
    ]
    assert spend(campaign) == (12, 12, 0)
    assert (len(studio.projects), len(studio.tasks)) == (1, 6)


def test_the_loop_ends_with_the_budget_and_outlasts_an_outage(studio, monkeypatch):
    turns = iter(range(100))

    def meanwhile(seconds):
        turn = next(turns)
        studio.is_down, studio.access = turn == 1, f"access-{turn}"
        work(studio, 1 + turn % 2)

    monkeypatch.setattr("votewise.api.running.time.sleep", meanwhile)
    campaign, said = reviews(n=30, budget=25), []
    assert run(campaign, LabelStudio(studio.url), report=said.append) == ["The budget has run out."]
    assert spend(campaign) == (25, 25, 0) and not studio.queue(3)
    assert any("answered 502" in line for line in said)


def test_edits_deletions_skips_and_repeats(studio):
    campaign = reviews(n=4, budget=4, strategy="one-each")
    sync(campaign, studio)
    edited, deleted, skipped, doubled = sorted(studio.queue(1), key=lambda t: t["data"]["item"])
    first = studio.annotate(edited, 1, "yes")
    studio.annotate(deleted, 1), studio.annotate(skipped, 1, cancelled=True)
    studio.annotate(doubled, 1, "no"), studio.annotate(doubled, 1, "yes")
    sync(campaign, studio)
    assert stored_votes(campaign) == [("i0", "1", "yes"), ("i1", "1", "yes"), ("i3", "1", "yes")]

    first["result"], deleted["annotations"] = result("no"), []
    studio.touch(edited), studio.touch(deleted)
    assert "Annotations: 1 edited, 1 deleted" in sync(campaign, studio)
    assert stored_votes(campaign) == [("i0", "1", "no"), ("i3", "1", "yes")]
    assert spend(campaign) == (2, 2, 2)
    assert studio.queue(1) == [deleted] and len(studio.queue(2)) == 2

    entries = campaign.journal.current().length
    sync(campaign, studio)
    assert campaign.journal.current().length == entries


def test_a_correction_stays_and_a_deleted_task_keeps_its_votes(studio):
    campaign = reviews(n=2, budget=2, strategy="one-each")
    sync(campaign, studio)
    work(studio, 1)
    sync(campaign, studio)
    campaign.correct("i0", "1", "yes")
    sync(campaign, studio)
    studio.tasks.clear()
    sync(campaign, studio)
    assert stored_votes(campaign) == [("i0", "1", "yes"), ("i1", "1", "yes")]


def test_a_request_that_is_released_leaves_the_queue(studio):
    campaign = reviews(n=3, budget=3, strategy="one-each")
    sync(campaign, studio)
    campaign.retire("i1")
    sync(campaign, studio, annotators=1)
    assert sorted(task["data"]["item"] for task in studio.queue(1)) == ["i0", "i2"]


def test_a_lone_annotator_is_not_left_waiting_for_second_votes(studio):
    campaign = reviews(n=5, strategy="random")
    for _ in range(3):
        sync(campaign, studio, annotators=1)
        work(studio, 1)
    assert spend(campaign) == (5, 5, 0)
    sync(campaign, studio, annotators=2)
    assert len(studio.queue(2)) == 5


def test_an_idle_account_does_not_block_the_one_who_works(studio):
    campaign = reviews(n=12, strategy="random")
    for _ in range(12):
        sync(campaign, studio)
        work(studio, 1)
    assert len(stored_votes(campaign)) == 12


def test_attaching_reads_every_page_and_then_only_the_changes(studio):
    campaign = reviews(n=261, budget=0, strategy="random")
    studio.add_project(["No", "Yes", "spam"], ["review"])
    for number, text in enumerate([*campaign.items()["text"], "another film"]):
        studio.annotate(studio.add_task({"review": text}), 1, "Yes" if number else "spam")
    said = []
    connector = LabelStudio(studio.url, project=1).connect(campaign, said.append)
    assert spend(campaign) == (260, 0, 0) and len(said) == 3

    oldest = studio.tasks[min(studio.tasks)]
    studio.annotate(oldest, 2, "No")
    studio.received.clear()
    connector.step()
    assert spend(campaign) == (261, 1, 0)
    assert [request.path for request in studio.received].count("/api/tasks/") == 1

    # Deleting annotations in bulk need not mark their tasks as changed.
    list(studio.tasks.values())[5]["annotations"] = []
    connector.step()
    connector.close()
    assert len(stored_votes(campaign)) == 260


def test_tokens(studio, monkeypatch):
    campaign = reviews(strategy="random")
    sync(campaign, studio)
    assert all(studio.TOKEN not in str(request.headers) for request in studio.received)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "legacy")
    sync(campaign, studio)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "a.revoked.one")
    with pytest.raises(VotewiseError, match=r"401.*\*\*\*.*Make a new token"):
        sync(campaign, studio)
    monkeypatch.delenv("LABEL_STUDIO_API_KEY")
    with pytest.raises(InputError, match="environment variable LABEL_STUDIO_API_KEY"):
        sync(campaign, studio)


def test_the_wrong_project_server_or_source_is_refused(studio, serve, llm):
    campaign = reviews(strategy="random", sources=[Source("team", 0.05), Source("expert", 1)])
    studio.add_project(["cat", "dog"]), studio.add_project(["no", "yes"], ["image", "caption"])
    for project, message in {1: "offers all of: no, yes", 2: r"\$image", 9: "no project 9"}.items():
        with pytest.raises(InputError, match=message):
            sync(campaign, studio, project=project, source="team")
    with pytest.raises(InputError, match="team, expert"):
        sync(campaign, studio)
    sync(campaign, studio, source="team")
    with pytest.raises(InputError, match="--project new"):
        sync(campaign, serve(type(studio)))
    with pytest.raises(VotewiseError, match="not as Label Studio would"):
        sync(campaign, llm)


def test_class_names_stay_text_in_the_labeling_interface():
    config = _label_config(['"/><Header value="x', "$5"])
    assert "<Header" not in config and 'alias="$5"' in config and 'value="$5"' not in config

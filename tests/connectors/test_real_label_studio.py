"""Against a real Label Studio. VOTEWISE_TEST_LABEL_STUDIO names its program, to opt in."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from support.label_studio_server import Annotator, label_studio
from support.services import reviews, truth

from votewise import LabelStudio, run
from votewise.cli.main import main

PROGRAM = os.environ.get("VOTEWISE_TEST_LABEL_STUDIO")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="set VOTEWISE_TEST_LABEL_STUDIO to opt in")


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with label_studio(PROGRAM, tmp_path_factory.mktemp("label-studio")) as url:
        ann, bob = Annotator(url, "ann@example.com"), Annotator(url, "bob@example.com")
        yield url, ann, bob, ann.personal_access_token()


@pytest.fixture
def real(team, reachable, monkeypatch):
    url, ann, bob, token = team
    reachable.add(int(url.rpartition(":")[2]))
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    return url, ann, bob


def project_of(campaign):
    connected = campaign.journal.current().records["connected"]
    return connected[-1].data["project"] if connected else None


def labels(campaign):
    return {(vote.item, vote.worker): vote.label for vote in campaign.votes().itertuples()}


def test_the_command_runs_until_two_annotators_have_spent_the_budget(real, tmp_path):
    url, ann, bob = real
    path = tmp_path / "films.db"
    campaign = reviews(n=8, budget=14, strategy="random", store=path)

    def annotate():
        while campaign.status().votes < 14 and not finished:
            for person in (ann, bob):
                if (project := project_of(campaign)) and (task := person.next_task(project)):
                    person.submit(task, truth(task["data"]["text"]))

    finished = False
    with ThreadPoolExecutor() as threads:
        people = threads.submit(annotate)
        ran = CliRunner().invoke(main, ["run", str(path), "--label-studio", url, "--poll", "1"])
        finished = True
        people.result()
    assert ran.exit_code == 0, ran.output
    assert "The budget has run out" in ran.stdout
    given = labels(campaign)
    assert len(given) == campaign.status().spent == 14 and {w for _, w in given} == {"1", "2"}
    assert all(label == ["no", "yes"][int(item[1:]) % 2] for (item, _), label in given.items())
    assert ann.next_task(project_of(campaign)) is bob.next_task(project_of(campaign)) is None
    campaign.close()
    assert os.environ["LABEL_STUDIO_API_KEY"].encode() not in path.read_bytes()


def test_a_second_vote_an_edit_a_deletion_and_a_skip(real):
    url, ann, bob = real
    campaign = reviews(n=1, budget=1, strategy="random", classes=["no", "yes", "$5 <b>"])

    def sync():
        run(campaign, LabelStudio(url), wait=False)
        return labels(campaign)

    sync()
    project = project_of(campaign)
    first = ann.submit(ann.next_task(project), "$5 <b>")
    assert sync() == {("i0", "1"): "$5 <b>"}
    assert bob.next_task(project) is None

    campaign.add_budget(1)
    sync()
    assert ann.next_task(project) is None
    second = bob.submit(bob.next_task(project), "yes")
    ann.edit(first, "no")
    assert sync() == {("i0", "1"): "no", ("i0", "2"): "yes"}

    bob.delete(second)
    assert sync() == {("i0", "1"): "no"}
    bob.skip(bob.next_task(project))
    assert sync() == sync() == {("i0", "1"): "no"}
    assert (campaign.status().spent, campaign.status().pending) == (1, 0)


def test_attaching_to_a_project_of_three_pages(real):
    url, ann, _ = real
    first = reviews(n=1, budget=0, strategy="random")
    run(first, LabelStudio(url))
    campaign = reviews(n=261, budget=0, strategy="random")
    tasks = [{"text": text} for text in campaign.items()["text"]]
    path = f"/api/projects/{project_of(first)}/import?return_task_ids=true"
    ids = ann.http.post(path, json=tasks).json()["task_ids"]
    for place in (0, 130, 260):
        ann.submit({"id": ids[place]}, "no")
    run(campaign, LabelStudio(url, project=project_of(first)))
    assert set(labels(campaign)) == {("i0", "1"), ("i130", "1"), ("i260", "1")}

import signal
import subprocess
import sys
from threading import Event

import pytest
from click.testing import CliRunner
from support.services import reviews

from votewise import Campaign, Source
from votewise.cli.main import main
from votewise.platforms.services.http import is_private


@pytest.fixture
def path(tmp_path):
    reviews(strategy="random", store=tmp_path / "films.db").close()
    return tmp_path / "films.db"


def votewise_run(path, *arguments):
    return CliRunner().invoke(main, ["run", str(path), *map(str, arguments)])


def test_the_key_is_sent_but_never_stored_or_shown(path, llm, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    llm.script = [llm.answer, (401, "Incorrect key: sk-very-secret")]
    arguments = "--llm", f"{llm.url}/v1/", "--model", "small", "--concurrency", 1
    refused, finished = votewise_run(path, *arguments), votewise_run(path, *arguments)
    assert (refused.exit_code, finished.exit_code) == (1, 0)
    assert "Incorrect key: ***" in refused.stderr and "12 votes; 12 of 100" in finished.stdout
    assert llm.received[0].headers["authorization"] == "Bearer sk-very-secret"
    stored = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert b"very-secret" not in stored + (refused.output + finished.output + caplog.text).encode()


def test_a_key_is_volunteered_only_where_it_cannot_be_overheard():
    urls = ["https://a.example", "http://localhost:1", "http://[::1]:1", "http://a.example"]
    assert list(map(is_private, urls)) == [True, True, True, False]


@pytest.mark.parametrize(("stop", "calls"), [(signal.SIGKILL, 13), (signal.SIGTERM, 12)])
def test_a_stopped_run_resumes_without_paying_for_stored_answers(path, llm, stop, calls):
    arguments = ["--llm", f"{llm.url}/v1", "--model", "small", "--concurrency", "1"]
    reached, go_on = Event(), Event()
    llm.script = [llm.answer] * 5 + [lambda r: reached.set() or (go_on.wait(60) and llm.answer(r))]
    command = [sys.executable, "-m", "votewise", "run", str(path), *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(120)
        process.send_signal(stop)
        assert stop == signal.SIGKILL or "Waiting for 1 call" in process.stderr.readline()
        go_on.set()
        process.communicate()
    assert votewise_run(path, *arguments).exit_code == 0
    with Campaign.open(path) as campaign:
        status = campaign.status()
    assert (len(llm.received), status.votes, status.spent, status.pending) == (calls, 12, 12, 0)


def test_a_model_and_a_team_in_one_run(tmp_path, llm, studio):
    path, prompt = tmp_path / "films.db", tmp_path / "prompt.txt"
    reviews(budget=0.5, sources=[Source("team", 0.05)], store=path).close()
    prompt.write_text("Is the film good?", encoding="utf-8-sig")
    model = "--llm", f"{llm.url}/v1", "--model", "small", "--price", 0.001, "--prompt", prompt
    ran = votewise_run(path, *model, "--label-studio", studio.url, "--once")
    assert ran.exit_code == 0, ran.output
    assert len(llm.received) == 12 and 0 < len(studio.tasks) <= 9
    assert "No item can take another vote from small." in ran.stdout
    assert (
        f"run {path} --label-studio URL" in CliRunner().invoke(main, ["status", str(path)]).stdout
    )
    assert "\n\nIs the film good?\n\n" in llm.received[0].body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give --llm URL"),
        ("--llm URL", "needs --model"),
        ("--label-studio URL --max-spend 1", "--max-spend goes with --llm"),
        ("--label-studio URL --project first", "project must be a whole number"),
        ("--llm URL --model m --input-price 1", "both --input-price and --output-price"),
        ("--llm URL --model m --price 0", "must cost something"),
        ("--llm URL --model m --price nan", "must be a number"),
        ("--llm URL --model m --timeout 1e30", "timeout must be a number from 0 to"),
        ("--llm URL --model m --poll 1e30", "poll must be a number from 0 to"),
        ("--llm URL --model m --key-env sk-typed-here", "variable that you named"),
    ],
)
def test_bad_options_are_explained_and_nothing_is_sent(path, llm, arguments, message):
    ran = votewise_run(path, *arguments.replace("URL", llm.url).split())
    assert ran.exit_code in (1, 2) and message in ran.stderr and not llm.received

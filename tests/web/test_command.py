"""`votewise serve` as a process."""

import os
import signal
import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support.commands import votewise
from support.serving import command, eventually, stored

from votewise import Campaign


def children(process):
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return [int(pid) for task in tasks for pid in (task / "children").read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds processes through /proc")
def test_a_killed_server_loses_nothing_and_a_stopped_one_holds_nothing(tmp_path):
    path = stored(tmp_path)
    with command(path, "--quota", 4) as first:
        assert urlsplit(first.url).hostname == "127.0.0.1"
        ann = first.voter("ann-the-voter")
        ticket = ann.next()["ticket"]
        screen, helpers = ann.vote(), children(first.process)
    assert helpers
    eventually(lambda: not any(map(is_running, helpers)))

    with command(path, port=urlsplit(first.url).port) as second:
        ann.site = second
        assert second.link == first.link and second.secret != first.secret
        assert ann.act("vote", ticket=ticket, answer=0) == screen
        assert (ann.vote()["votes"], ann.screen["quota"]) == (2, 4)

        for pid in children(second.process):
            if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
                os.kill(pid, signal.SIGKILL)
        headers = {"Authorization": f"Bearer {second.secret}"}
        eventually(lambda: second.client.get("/api/status", headers=headers).status_code == 200)

        second.process.send_signal(signal.SIGINT)
        log = "".join(second.process.communicate(timeout=60))
    assert second.process.returncode == 0
    assert not any(word in log for word in (second.secret, second.link, ann.name, "Traceback"))
    with Campaign.open(path) as campaign:
        state = campaign.journal.current()
        assert (state.budget.spent, state.orders) == (2, {})


def test_mistakes_are_explained(tmp_path, monkeypatch):
    path = stored(tmp_path)
    assert "no campaign at" in votewise("serve", tmp_path / "none.db", status=1).output
    assert (
        "no path" in votewise("serve", path, "--public-url", "https://a.example/b", status=1).output
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "another --port" in votewise("serve", path, "--port", port, status=1).output
    monkeypatch.setenv("VOTEWISE_SECRET", "short")
    assert "at least 16" in votewise("serve", path, status=1).output

"""Time `votewise serve` on loopback under many voters, and check the ledger against their votes.

python benchmarks/serve_load.py FOLDER [--kill] [--together]

The campaign is made once in FOLDER, and each run uses a copy. A vote's time runs from when it was
due until the next item has arrived, so a stall counts against every vote that it delays.
"""

import argparse
import http.client
import json
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from serve_reviews import CLASSES, reviews

from votewise import Campaign
from votewise.web.desk import NOTE

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.serving import command

_ACCURACY = 0.9
_PATIENCE_SECONDS = 120


class Voter:
    """Votes once a second and, like the page, sends a call again until it is answered."""

    def __init__(self, number: int, site, gold: np.ndarray) -> None:
        self.name, self.link, self.gold = f"voter-{number}", site.link, gold
        self.rng = np.random.default_rng(number)
        self.connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=60)
        self.acknowledged: list[tuple[str, str, str]] = []
        self.seconds: list[float] = []
        self.waits = self.retried = 0

    def run(self, votes: int, due: float) -> None:
        screen, _ = self.call("next")
        while len(self.acknowledged) < votes and screen["state"] == "vote":
            row = int(screen["card"]["text"].rpartition("#")[2])
            answer = int(self.gold[row] if self.rng.random() < _ACCURACY else self.rng.integers(3))
            time.sleep(max(due - time.monotonic(), 0))
            screen, retried = self.call("vote", ticket=screen["ticket"], answer=answer)
            assert not screen["dropped"]
            self.acknowledged.append((f"r{row + 1}", self.name, CLASSES[answer]))
            if retried:
                self.retried += 1
                due = time.monotonic() + self.rng.random()
            else:
                self.seconds.append(time.monotonic() - due)
            due += 1

    def call(self, action: str, **details) -> tuple[dict, bool]:
        headers = {"Authorization": f"Bearer {self.name:x<20}", "Content-Type": "application/json"}
        retried, deadline = False, time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            body = json.dumps({"worker": self.name, **details}).encode()
            try:
                self.connection.request("POST", f"{self.link}/{action}", body, headers)
                reply = self.connection.getresponse()
                screen = json.load(reply)
            except (OSError, http.client.HTTPException):
                self.connection.close()
                retried = True
                time.sleep(0.5)
                continue
            assert reply.status == 200, screen
            if screen["state"] != "wait":
                return screen, retried
            self.waits += 1
            action, details = "next", {}
            time.sleep(0.4)
        raise TimeoutError("The server did not come back.")


def prepare(path: Path, count: int) -> np.ndarray:
    """A campaign that has a vote on a fifth of its items already, so refits have real work."""
    items, gold = reviews(count, odd=0.3)
    if not path.exists():
        items["text"] += [f" #{row}" for row in range(count)]
        campaign = Campaign(items, CLASSES, 2 * count, features="tfidf")
        rows = range(0, count, 5)
        campaign.tell([(f"r{row + 1}", f"earlier-{row % 499}", CLASSES[gold[row]]) for row in rows])
        campaign.status()
        campaign.save(path)
    return gold


def run(path: Path, gold: np.ndarray, options: argparse.Namespace) -> tuple[list[Voter], int]:
    """The voters when they have finished, and the refits that ended while they voted."""
    with ExitStack() as stack:
        site = stack.enter_context(command(path, "--quota", options.votes))
        voters = [Voter(number, site, gold) for number in range(options.voters)]
        start, spread = time.monotonic() + 1, 0 if options.together else 1
        threads = stack.enter_context(ThreadPoolExecutor(len(voters)))
        runs = [
            threads.submit(voter.run, options.votes, start + spread * voter.rng.random())
            for voter in voters
        ]
        refits, earlier, kill = 0, 0, options.kill
        # The owner watches the dashboard meanwhile.
        while wait(runs, timeout=1.5).not_done:
            refits = site.owner("dashboard")["refits"] - 1
            if kill and time.monotonic() > start + options.votes / 2:
                killed, kill, earlier = time.monotonic(), False, refits
                site.process.kill()
                site.process.wait()
                site = stack.enter_context(command(path, port=urlsplit(site.url).port))
                print(f"Killed midway, and back after {time.monotonic() - killed:.1f} s")
        for finished in runs:
            finished.result()
    return voters, earlier + refits


def report(path: Path, voters: list[Voter], refits: int) -> bool:
    with Campaign.open(path) as campaign:
        state = campaign.journal.current()
    # The entries themselves are counted: the state would hide a vote that was written twice.
    stored = Counter(
        (state.items.ids[item], worker, CLASSES[label])
        for data in (one.entry.data for one in state.imports.values())
        if data["note"] == NOTE
        for item, worker, label in zip(data["items"], data["workers"], data["labels"], strict=True)
    )
    paid = sum(one.cost for one in state.imports.values() if one.entry.data["note"] == NOTE)
    given = Counter({vote for voter in voters for vote in voter.acknowledged})
    lost, doubled = (given - stored).total(), (stored - given).total()
    times = 1000 * np.concatenate([voter.seconds for voter in voters])
    p50, p95, p99, worst = np.percentile(times, [50, 95, 99, 100])
    print(
        f"{sum(len(voter.acknowledged) for voter in voters)} acknowledged, "
        f"{stored.total()} stored, {paid} paid, {lost} lost, {doubled} doubled\n"
        f"{sum(voter.retried for voter in voters)} votes sent again (not timed), "
        f"{sum(voter.waits for voter in voters)} waits for a plan, {refits} refits\n"
        f"median {p50:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms, worst {worst:.0f} ms"
    )
    return not lost and not doubled and p95 < 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--voters", type=int, default=100)
    parser.add_argument("--votes", type=int, default=40, help="from each voter")
    parser.add_argument("--kill", action="store_true", help="SIGKILL the server midway")
    parser.add_argument("--together", action="store_true", help="all vote at the same instant")
    options = parser.parse_args()
    original = options.folder / f"reviews-{options.items}.db"
    gold = prepare(original, options.items)
    path = Path(shutil.copy(original, options.folder / "run.db"))
    sys.exit(not report(path, *run(path, gold, options)))


if __name__ == "__main__":
    main()

"""What the processes of the crash and concurrency tests do."""

import csv
import itertools
import os
import resource
import signal
import threading
import zlib
from pathlib import Path

import sqlalchemy as sa
from support.commands import votewise
from support.pools import blobs

from votewise import Campaign, VotewiseError

BATCH = 6
POOL = 500
TEAM = ",".join(f"w{number}" for number in range(8))


def create(store):
    """A pool so hard that the planner never runs out of votes worth buying."""
    Campaign(blobs(POOL, spread=4)[0], ["a", "b"], 10_000, store=store).close()


def fill_in(sheet, answers):
    """A worker always gives an item the same answer, which is wrong one time in three."""
    items, gold = blobs(POOL)
    truth = dict(zip(items["item"], gold.tolist(), strict=True))
    with Path(sheet).open() as stream:
        rows = [(row["item"], row["worker"]) for row in csv.DictReader(stream)]
    slips = [zlib.crc32(repr(row).encode()) % 3 == 0 for row in rows]
    votes = [(*row, "ab"[truth[row[0]] ^ slip]) for row, slip in zip(rows, slips, strict=True)]
    with Path(answers).open("w", newline="") as stream:
        csv.writer(stream).writerows([("item", "worker", "label"), *votes])
    return votes


def one_round(store, folder, resume):
    """Ask, or take up the open batch; then vote and tell."""
    sheet, answers = (Path(folder) / f"{name}-{os.getpid()}.csv" for name in ("batch", "votes"))
    sheet.unlink(missing_ok=True)
    votewise(
        "ask", store, *(["--again"] if resume else ["-n", BATCH]), "--workers", TEAM, "-o", sheet
    )
    votes = fill_in(sheet, answers)
    votewise("tell", store, answers)
    return votes


def rounds_until_killed(store, folder, resume, fuse, acknowledged):
    arm(*fuse)
    while True:
        acknowledged.send(one_round(store, folder, resume))
        resume = False


def command_until_killed(arguments, fuse):
    arm(*fuse)
    votewise(*arguments)


def arm(event, count, delay):
    """Send this process SIGKILL `delay` seconds after that many statements or commits."""
    seen = itertools.count(1)

    def tick(*arguments):
        if next(seen) == count:
            threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL)).start()

    sa.event.listen(sa.Engine, event, tick)


def tell_until_full(store, size_limit=None):
    """Ever larger imports, until one fails. Returns the votes acknowledged, and the error."""
    if size_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))
    stored = []
    with Campaign.open(store) as campaign:
        for number in itertools.count(1):
            votes = [(f"i{row}", f"{'w' * 50}{number}", "a") for row in range(min(9 * number, 300))]
            try:
                campaign.tell(votes, price=0)
            except VotewiseError as error:
                return stored, str(error), len(campaign.votes())
            stored += votes
    raise AssertionError


def vote_until_spent(store, name, shared, barrier, results):
    """Ask and tell beside other processes. All of them also tell the same `shared` votes."""
    requests, votes = [], []
    with Campaign.open(store) as campaign:
        barrier.wait(120)
        accepted = campaign.tell(shared, price=0).accepted
        while batch := campaign.ask(3):
            requests += [request.id for request in batch]
            if batch[0].id % 5 == 0:
                campaign.release(batch.pop())
            given = [
                (request.item, f"{name}/{request.id}", "ab"[request.id % 2]) for request in batch
            ]
            assert campaign.tell(given).accepted == len(given)
            assert campaign.tell(given).accepted == 0
            votes += given
    results.put((requests, votes, accepted))


def create_beside_others(store, name, barrier, results):
    barrier.wait(120)
    try:
        Campaign(blobs(9)[0], ["a", "b"], 5, store=store, instructions=name).close()
        results.put(name)
    except VotewiseError as error:
        results.put(error.args[0])

"""Kills and full disks. VOTEWISE_TEST_KILLS sets the number of kills on each database."""

import os
import random
import signal
import subprocess
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from support import voters
from support.commands import votewise
from support.databases import run_sql, warm_processes
from support.pools import blob_campaign, blobs, stored_votes

from votewise import Campaign, InputError, StorageError

KILLS = int(os.environ.get("VOTEWISE_TEST_KILLS", 12))


def random_fuse(rng, statements=110, commits=4):
    """Half of the kills are aimed at commits, which take up little of the time."""
    if rng.random() < 0.5:
        return "commit", rng.randint(1, commits), rng.uniform(0, 0.003)
    return "before_cursor_execute", rng.randint(1, statements), rng.uniform(0, 0.02)


def killed_run(store, folder, resume, fuse):
    """The votes that were acknowledged before the kill."""
    context = warm_processes()
    inbox, outbox = context.Pipe(duplex=False)
    arguments = store, folder, resume, fuse, outbox
    process = context.Process(target=voters.rounds_until_killed, args=arguments)
    process.start()
    outbox.close()
    acknowledged = []
    with suppress(EOFError):
        while True:
            acknowledged += inbox.recv()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    return acknowledged


def test_kills_lose_nothing_and_the_resumed_run_equals_an_unbroken_one(store, tmp_path):
    unbroken = tmp_path / "unbroken.db"
    for place in (store, unbroken):
        voters.create(place)
    rng, acknowledged, pending, found = random.Random(0), set(), 0, set()
    for _ in range(KILLS):
        acknowledged.update(killed_run(store, tmp_path, bool(pending), random_fuse(rng)))
        with Campaign.open(store) as campaign:
            votes, pending = stored_votes(campaign), len(campaign.pending())
            assert acknowledged <= set(votes)
            assert campaign.journal.current().budget.spent == len(votes) == len(set(votes))
            found.add((len(votes), pending))
    votes += voters.one_round(store, tmp_path, bool(pending))

    # Each kill must have left the votes and requests of a moment between two whole commands.
    told, between_commands = 0, set()
    while told < len(votes):
        size = len(voters.one_round(unbroken, tmp_path, resume=False))
        between_commands |= {(told, 0), (told, size)}
        told += size
    assert found <= between_commands
    assert len(found) > 1
    with Campaign.open(store) as resumed, Campaign.open(unbroken) as reference:
        pd.testing.assert_frame_equal(resumed.votes(), reference.votes())
        pd.testing.assert_frame_equal(resumed.decide(), reference.decide())
        assert resumed.ask(9) == reference.ask(9)


@pytest.mark.parametrize("fuse", [("before_cursor_execute", 14, 0), ("commit", 1, 0.0005)])
def test_a_killed_init_leaves_a_whole_campaign_or_none(store, tmp_path, fuse):
    blobs(40)[0].to_csv(items := tmp_path / "items.csv", index=False)
    init = ["init", store, "--items", items, "--classes", "a,b", "--budget", 9]
    process = warm_processes().Process(target=voters.command_until_killed, args=(init, fuse))
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    try:
        Campaign.open(store).close()
    except InputError:
        votewise(*init)
    with Campaign.open(store) as campaign:
        assert len(campaign.items()) == 40
        assert len(campaign.ask(20)) == 9


def check_after_filling_up(store, acknowledged, message, counted_in_memory):
    assert "full" in message
    assert counted_in_memory == len(acknowledged) > 0
    with Campaign.open(store) as campaign:
        assert stored_votes(campaign) == sorted(acknowledged)
        assert campaign.status().votes == len(acknowledged)
    assert run_sql(store, "PRAGMA integrity_check") == [("ok",)]


def test_a_file_that_cannot_grow(tmp_path):
    blob_campaign(300, store=(store := tmp_path / "c.db"))
    with ProcessPoolExecutor(1, warm_processes()) as pool:
        outcome = pool.submit(voters.tell_until_full, store, 200_000).result()
    check_after_filling_up(store, *outcome)


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", tmp_path]
    if not Path("/proc/mounts").exists() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill_up(folder):
    with suppress(OSError), (folder / "ballast").open("ab", buffering=0) as stream:
        while True:
            stream.write(bytes(512))


def test_a_full_disk(small_disk):
    (small_disk / "ballast").write_bytes(bytes(80_000))
    blob_campaign(300, store=(store := small_disk / "c.db"))
    outcome = voters.tell_until_full(store)
    fill_up(small_disk)
    check_after_filling_up(store, *outcome)
    assert "full" in votewise("ask", store, "-o", small_disk / "batch.csv", status=1).stderr

    (small_disk / "ballast").unlink()
    with Campaign.open(store) as campaign:
        assert not campaign.pending()
        assert campaign.tell([("i0", "late", "b")]).accepted == 1


def test_init_on_a_full_disk_does_not_block_the_next(small_disk):
    (small_disk / "ballast").write_bytes(bytes(240_000))
    with pytest.raises(StorageError, match="disk is full"):
        blob_campaign(300, store=small_disk / "c.db")
    (small_disk / "ballast").unlink()
    assert len(blob_campaign(300, store=small_disk / "c.db")[0].ask(3)) == 3


def test_a_batch_that_does_not_fit_on_its_disk_is_not_reserved(small_disk, tmp_path_factory):
    campaign, _ = blob_campaign(store=(store := tmp_path_factory.mktemp("roomy") / "c.db"))
    fill_up(small_disk)
    for name in ("batch.csv", "batch.xlsx"):
        assert "Could not write" in votewise("ask", store, "-o", small_disk / name, status=1).stderr
    assert not campaign.pending()
    assert [file.name for file in small_disk.iterdir()] == ["ballast"]

"""How long the commands take on a large campaign, each in a fresh process.

    python benchmarks/store_scale.py FOLDER [texts|numbers] [ITEMS]

There is one vote an item. The campaign is created once in FOLDER, and copied for each run.
"""

import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd


def made_up_items(kind, gold, rng):
    if kind == "numbers":
        return pd.DataFrame(rng.normal(size=(len(gold), 20)) + 0.3 * gold[:, None]).add_prefix("x")
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(["".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(20_000)])
    ranks = rng.zipf(1.2, (len(gold), 20)) % len(words)
    ranks[:, :2] += gold[:, None]
    return pd.DataFrame({"text": list(map(" ".join, words[ranks % len(words)]))})


def write_inputs(folder, kind, size):
    rng = np.random.default_rng(0)
    gold, ids = rng.integers(2, size=size), np.char.add("i", np.arange(size).astype(str))
    made_up_items(kind, gold, rng).assign(item=ids).to_csv(folder / "items.csv", index=False)
    voted = rng.integers(size, size=size)
    labels = np.array(["no", "yes"])[gold[voted] ^ (rng.random(size) < 0.15)]
    turn = pd.Series(voted).groupby(voted).cumcount().to_numpy()
    workers = np.char.add("w", ((voted + 7 * turn) % 500).astype(str))
    votes = pd.DataFrame({"item": ids[voted], "worker": workers, "label": labels})
    votes.to_csv(folder / "votes.csv", index=False)


def timed(name, *arguments):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.perf_counter(), cpu()
    command = [sys.executable, "-m", "votewise", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    wall = time.perf_counter() - wall_before
    print(f"{name:<24}{wall:6.1f} s, of which CPU {cpu() - cpu_before:.1f}", flush=True)


def main(parent, kind="texts", size="100000"):
    folder = Path(parent) / f"{kind}-{size}"
    fresh, campaign = folder / "fresh.db", folder / "campaign.db"
    if not fresh.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_inputs(folder, kind, int(size))
        settings = "--classes", "no,yes", "--budget", 2 * int(size), "--features", "tfidf"
        timed("init", "init", fresh, "--items", folder / "items.csv", *settings)
    shutil.copy(fresh, campaign)
    (batch := folder / "batch.xlsx").unlink(missing_ok=True)
    timed("tell", "tell", campaign, folder / "votes.csv")
    timed("status", "status", campaign)
    timed("ask for 1,000", "ask", campaign, "-n", 1000, "-o", batch)
    timed("decide", "decide", campaign, "-o", folder / "decisions.csv")
    print(f"{'file':<24}{campaign.stat().st_size / 1e6:6.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])

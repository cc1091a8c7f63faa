"""Time `votewise.aggregate` beside crowd-kit, from a frame with string ids to labels.

    python benchmarks/aggregation_speed.py peers [--methods majority ...] [--sizes 100000 ...]
    python benchmarks/aggregation_speed.py command [--sizes 1000 10000000]

Both sides run the same fixed number of iterations, with early stopping off. Crowd-kit's GLAD and
MACE are held to less than their defaults, which would take hours: GLAD to one iteration with one
step of its optimiser in place of 25, and MACE to one start in place of ten.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import votewise

ITERATIONS = {"majority": 1, "dawid-skene": 20, "one-coin": 20, "glad": 1, "mace": 20}
VOTES_AN_ITEM = 5


def crowd(n_votes, n_classes, n_workers=1000):
    """Shuffled votes from workers whose accuracy runs from chance to nearly perfect."""
    rng = np.random.default_rng(0)
    n_items = n_votes // VOTES_AN_ITEM
    item = np.repeat(np.arange(n_items), VOTES_AN_ITEM)
    steps = rng.integers(1, n_workers // VOTES_AN_ITEM, (n_items, VOTES_AN_ITEM))
    worker = (rng.integers(n_workers, size=(n_items, 1)) + steps.cumsum(axis=1)).ravel() % n_workers
    knows = rng.random(len(item)) < rng.beta(3, 2, n_workers)[worker]
    truth = rng.integers(n_classes, size=n_items)
    label = np.where(knows, truth[item], rng.integers(n_classes, size=len(item)))
    order = rng.permutation(len(item))
    columns = {"item": item, "worker": worker, "label": label}
    return pd.DataFrame(
        {name: name[0] + pd.Series(cells[order]).astype("str") for name, cells in columns.items()}
    )


def peer(method):
    from crowdkit import aggregation as kit

    n_iter = ITERATIONS[method]
    return {
        "majority": kit.MajorityVote(),
        "dawid-skene": kit.DawidSkene(n_iter=n_iter, tol=-np.inf),
        "one-coin": kit.OneCoinDawidSkene(n_iter=n_iter, tol=-np.inf),
        "glad": kit.GLAD(n_iter=n_iter, tol=-np.inf, m_step_max_iter=1),
        "mace": kit.MACE(n_iter=n_iter, n_restarts=1),
    }[method]


def best_seconds(call, *args, **options):
    """The best of up to five calls, or of as many as fit in two seconds; and the result."""
    times = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        result = call(*args, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def beside_peers(methods, sizes):
    print("method       iterations      votes classes  crowd-kit  votewise   ratio  same label")
    for method in methods:
        for size in sizes:
            for k in (2, 5):
                votes, n_iter = crowd(size, k), ITERATIONS[method]
                votewise.aggregate(votes, method, max_iter=1)  # Loads the compiled code.
                ours, table = best_seconds(
                    votewise.aggregate, votes, method, max_iter=n_iter, tol=0
                )
                tasks = votes.rename(columns={"item": "task"})
                with warnings.catch_warnings(action="ignore"):
                    theirs, labels = best_seconds(peer(method).fit_predict, tasks)
                same = (labels.reindex(table["item"]).to_numpy() == table["label"]).mean()
                print(
                    f"{method:12} {n_iter:10} {size:10,} {k:7} {theirs:9.2f}s {ours:8.3f}s "
                    f"{theirs / ours:7.1f} {same:11.1%}",
                    flush=True,
                )


def through_command(sizes):
    print("     votes classes  seconds  CPU seconds  peak MB")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "votes.csv"), Path(folder, "labels.csv")
        # The first row may include compiling, which happens once.
        for size, k in [(1000, 2), *((size, k) for size in sizes for k in (2, 5))]:
            # A child's peak memory starts from its parent's, so another process makes the file.
            write = [sys.executable, __file__, "write", source, str(size), str(k)]
            subprocess.run(write, check=True)
            start = time.perf_counter()
            command = [sys.executable, "-m", "votewise", "aggregate", source, "-o", output]
            _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
            if status:
                sys.exit("The command failed.")
            print(
                f"{size:10,} {k:7} {time.perf_counter() - start:8.2f} "
                f"{usage.ru_utime + usage.ru_stime:12.2f} {usage.ru_maxrss / 1024:8.0f}",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    jobs = parser.add_subparsers(dest="job", required=True)
    peers, command, write = map(jobs.add_parser, ("peers", "command", "write"))
    peers.add_argument("--methods", nargs="+", choices=ITERATIONS, default=list(ITERATIONS))
    peers.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    command.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000_000])
    for name, kind in (("path", Path), ("size", int), ("classes", int)):
        write.add_argument(name, type=kind)
    args = parser.parse_args()
    if args.job == "peers":
        beside_peers(args.methods, args.sizes)
    elif args.job == "command":
        through_command(args.sizes)
    else:
        crowd(args.size, args.classes).to_csv(args.path, index=False)


if __name__ == "__main__":
    main()

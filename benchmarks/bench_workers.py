"""Two workers beside one, on a slice of the paper's Table 3. It needs two idle cores.

    python benchmarks/bench_workers.py [DATASET [REPEATS]]

The time is that of carrying out the runs: features, starting the workers and saving included.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from votewise.bench.grid import load_grid
from votewise.bench.plan import plan
from votewise.bench.runner import carry_out


def main(dataset="amazon-2", repeats=5):
    grid = load_grid("paper", overrides={"datasets": dataset, "repeats": int(repeats)})
    seconds, scores = {}, {}
    for workers in (1, 2):
        planned = plan(replace(grid, parts=grid.parts[:1]))
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            outcomes = carry_out(planned, Path(folder), workers)
            seconds[workers] = time.perf_counter() - start
        scores[workers] = {key: outcome.scores for key, outcome in outcomes.items()}
        cpu = sum(outcome.cpu_seconds for outcome in outcomes.values())
        wall = sum(outcome.wall_seconds for outcome in outcomes.values())
        print(
            f"{workers} worker(s): {len(outcomes)} runs in {seconds[workers]:.1f} s; the runs took "
            f"{cpu:.1f} CPU-seconds and had {cpu / wall:.0%} of a core each"
        )
    print(f"Speed-up: {seconds[1] / seconds[2]:.2f}. Same scores: {scores[1] == scores[2]}.")


if __name__ == "__main__":
    main(*sys.argv[1:])

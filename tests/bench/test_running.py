import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest
from support.grids import FatalVotes, write_grid, write_pool

from votewise import VotewiseError
from votewise.bench import executors
from votewise.bench.grid import load_grid
from votewise.bench.measure import measure
from votewise.bench.plan import plan
from votewise.bench.results import collect
from votewise.bench.runner import carry_out
from votewise.bench.saved import SavedRuns
from votewise.models.classifiers._balanced_forest import BalancedForest
from votewise.models.features import blocks
from votewise.simulation.run import run


def results_of(grid, folder, workers=1, scheduler=None, **overrides):
    folder.mkdir(exist_ok=True)
    planned = plan(load_grid(grid, overrides=overrides))
    return collect(planned, carry_out(planned, folder, workers, scheduler))


def calls_to(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


def test_a_run_of_a_grid_is_the_simulation_with_those_settings(small_grid, tmp_path):
    results = results_of(small_grid, tmp_path, miss_costs=5, max_votes=2)
    settings = {"strategy": "uncertainty", "classifier": "logistic", "max_votes": 2, "seed": 1}
    dataset = results.plan.datasets["pool"]
    alone = run(dataset, protocol="paper", budget=40, cost=[[0, 1], [5, 0]], **settings).scores
    rows = results.scores.query("strategy == 'uncertainty' and seed == 1")
    pd.testing.assert_frame_equal(rows[alone.columns].reset_index(drop=True), alone)
    assert rows["loss"].tolist() == pytest.approx(5 * rows["misses"] + rows["false_alarms"])
    assert rows["versions"].str.contains("scikit-learn 1").all()
    assert (results.calibration.groupby(["run", "decisions"])["items"].sum() == 40).all()


def test_an_interrupted_grid_goes_on_and_more_repeats_only_add(small_grid, tmp_path, monkeypatch):
    unbroken = results_of(small_grid, tmp_path / "unbroken", repeats=4)
    started = []

    def stopped_at_the_third(job, dataset):
        started.append(job.key)
        if len(started) == 3:
            raise KeyboardInterrupt
        return measure(job, dataset)

    monkeypatch.setattr(executors, "measure", stopped_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        results_of(small_grid, tmp_path / "out")
    results_of(small_grid, tmp_path / "out")
    assert len(started) == 6 + 1
    resumed = results_of(small_grid, tmp_path / "out", repeats=4)
    assert len(started) == 8 + 1
    pd.testing.assert_frame_equal(resumed.scores, unbroken.scores)


def test_changed_data_is_run_again(small_grid, tmp_path):
    before = results_of(small_grid, tmp_path, repeats=1)
    write_pool(tmp_path / "pool", seed=1)
    after = results_of(small_grid, tmp_path, repeats=1)
    assert before.scores["expected_error"].tolist() != after.scores["expected_error"].tolist()


def test_features_are_built_once_and_no_unread_model_is_fitted(small_grid, tmp_path, monkeypatch):
    built = calls_to(monkeypatch, blocks, "build_blocks")
    fitted = calls_to(monkeypatch, BalancedForest, "fit")
    settings = {"classifiers": "small-forest", "budgets": 80, "checkpoints": 1, "repeats": 2}
    results_of(small_grid, tmp_path, **settings)
    # Random needs the last model alone; uncertainty also needs one for each of its four batches.
    assert (len(built), len(fitted)) == (1, 2 * (1 + 5))


def test_fusion_scores_an_aggregator_on_the_items_with_gold(tmp_path):
    (tmp_path / "pool").mkdir()
    (tmp_path / "pool/items.csv").write_text("item,gold\na,0\nb,1\nc,\n")
    votes = [f"{item},w{n},{label}" for item in "abc" for n, label in enumerate("110")]
    (tmp_path / "pool/votes.csv").write_text("\n".join(["item,worker,label", *votes]))
    text = 'protocol = "fusion"\ndatasets = "pool"\naggregators = "majority"\nrepeats = 1'
    results = results_of(write_grid(tmp_path, text), tmp_path, max_votes=["unlimited", 1])
    assert results.scores["votes"].tolist() == [9, 3]
    assert results.scores["accuracy"][0] == 0.5


def test_workers_change_no_result_and_one_that_dies_loses_one_run(small_grid, tmp_path):
    alone = results_of(small_grid, tmp_path / "alone")
    write_pool(tmp_path / "fatal")
    planned = plan(load_grid(small_grid, overrides={"datasets": ["pool", "fatal"]}))
    fatal = [trial for trial in planned.jobs if trial.dataset == "fatal"]
    for trial in fatal[1:]:
        del planned.jobs[trial]
    planned.datasets["fatal"] = replace(planned.datasets["fatal"], votes=FatalVotes())
    shared = collect(planned, carry_out(planned, tmp_path, workers=2))
    pd.testing.assert_frame_equal(shared.scores, alone.scores)
    pd.testing.assert_frame_equal(shared.calibration, alone.calibration)
    (error,) = shared.failed["error"]
    assert "process died" in error


@pytest.fixture
def cluster():
    """A scheduler on loopback, and two worker processes."""
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 0, "host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0}
    with distributed.LocalCluster(**settings, dashboard_address="127.0.0.1:0") as scheduler:
        address = scheduler.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=180)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(
    small_grid, tmp_path, cluster, monkeypatch
):
    address, workers = cluster
    alone = results_of(small_grid, tmp_path / "alone", repeats=12)
    save = SavedRuns.add

    def save_and_kill(*arguments):
        workers[0].kill()
        save(*arguments)

    monkeypatch.setattr(SavedRuns, "add", save_and_kill)
    spread = results_of(small_grid, tmp_path / "spread", scheduler=address, repeats=12)
    assert workers[0].wait() != 0
    pd.testing.assert_frame_equal(spread.scores, alone.scores)


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.2)
    with closing(socket.socket()) as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(VotewiseError, match=f"No Dask scheduler answers at {address}"):
            next(executors.on_cluster([], {}, address))

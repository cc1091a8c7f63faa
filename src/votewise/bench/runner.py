"""Carrying out a plan: find what is left to run, and save each run as it ends."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from votewise.bench import executors
from votewise.bench.measure import Job, Outcome
from votewise.bench.plan import Plan
from votewise.bench.saved import SavedRuns
from votewise.bench.trial import FUSION
from votewise.campaign.spec import Spec
from votewise.simulation.dataset import Dataset


def saved_outcomes(planned: Plan, folder: Path) -> dict[str, Outcome]:
    """The plan's runs that have finished, by key."""
    with closing(SavedRuns(folder)) as saved:
        found = {job.key: saved.get(job.key) for job in planned.jobs.values()}
    return {key: outcome for key, outcome in found.items() if outcome}


def carry_out(
    planned: Plan,
    folder: Path,
    workers: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
) -> dict[str, Outcome]:
    """The outcome of every job by key: saved earlier, or run now."""
    outcomes = saved_outcomes(planned, folder)
    jobs = [job for job in planned.jobs.values() if job.key not in outcomes]
    if not jobs:
        return outcomes
    datasets = _with_features(jobs, planned.datasets)
    if scheduler:
        finished = executors.on_cluster(jobs, datasets, scheduler)
    elif workers > 1:
        finished = executors.in_processes(jobs, datasets, workers)
    else:
        finished = executors.in_this_process(jobs, datasets)
    done = len(outcomes)
    # Runs differ a hundredfold in length, so the time left follows the mean over all of them.
    bar = tqdm(
        total=done + len(jobs),
        initial=done,
        unit="run",
        smoothing=0,
        mininterval=1,
        disable=not progress,
    )
    with closing(SavedRuns(folder)) as saved, closing(finished), bar:
        for job, outcome in finished:
            outcomes[job.key] = outcome
            if outcome.error is None:
                saved.add(job.key, outcome)
            bar.update()
    return outcomes


def _with_features(jobs: Iterable[Job], datasets: Mapping[str, Dataset]) -> dict[str, Dataset]:
    """The datasets that the jobs need, their features computed here so that no worker has to."""
    needed = {}
    for trial in dict.fromkeys(replace(job.trial, seed=0) for job in jobs):
        needed[trial.dataset] = dataset = datasets[trial.dataset]
        if trial.protocol != FUSION:
            spec = Spec.of(classes=dataset.classes, budget=0, **trial.parts())
            _ = dataset.features(str(spec.features)).blocks
    return needed

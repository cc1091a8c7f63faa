"""Carrying out a grid: load the data, find what is left to run, and save each run as it ends."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from votewise.bench import executors
from votewise.bench.grid import Grid
from votewise.bench.measure import Job, Outcome
from votewise.bench.saved import SavedRuns
from votewise.bench.trial import FUSION, Trial
from votewise.campaign.spec import Spec
from votewise.core.errors import InputError
from votewise.simulation.dataset import Dataset
from votewise.simulation.loading import load_dataset, names
from votewise.simulation.published import TermsNotAcceptedError


@dataclass(frozen=True, eq=False)
class Plan:
    """`left_out` has the reason for each dataset whose runs are not among the `jobs`."""

    grid: Grid
    datasets: dict[str, Dataset]
    left_out: dict[str, str]
    jobs: dict[Trial, Job]


def plan(grid: Grid, accept_terms: bool = False, data: Path | None = None) -> Plan:
    """A pool folder or file in `data` stands in for the dataset of its name."""
    datasets, left_out = {}, {}
    for name in dict.fromkeys(trial.dataset for part in grid.parts for trial in part.trials):
        try:
            datasets[name] = load_dataset(_located(name, grid.folder, data), accept_terms)
        except TermsNotAcceptedError as error:
            left_out[name] = f"Its terms have not been accepted. {error.terms}"
    if not datasets:
        reasons = " ".join(f"{name}: {reason}" for name, reason in left_out.items())
        raise InputError(f"No dataset is left to run. {reasons} To accept, add --accept-terms.")
    fingerprints = {name: _fingerprint(dataset) for name, dataset in datasets.items()}

    # A trial that several parts ask for is run once, as finely as any of them reads it.
    checkpoints: dict[Trial, int] = {}
    for part in grid.parts:
        for trial in part.trials:
            checkpoints[trial] = max(part.checkpoints, checkpoints.get(trial, 0))
    jobs = {
        trial: Job(trial.key(fingerprints[trial.dataset], count), trial, count)
        for trial, count in checkpoints.items()
        if trial.dataset in datasets
    }
    return Plan(grid, datasets, left_out, jobs)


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
    jobs = list({j.key: j for j in planned.jobs.values() if j.key not in outcomes}.values())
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
    bar = tqdm(total=done + len(jobs), initial=done, unit="run", smoothing=0, disable=not progress)
    with closing(SavedRuns(folder)) as saved, closing(finished), bar:
        for job, outcome in finished:
            outcomes[job.key] = outcome
            if outcome.error is None:
                saved.add(job.key, outcome)
            bar.update()
    return outcomes


def _located(name: str, folder: Path, data: Path | None) -> str | Path:
    if data and (data / name).exists():
        return data / name
    beside = folder / Path(name).expanduser()
    return beside if name not in names() and beside.exists() else name


def _fingerprint(dataset: Dataset) -> str:
    tables = [dataset.items.assign(gold=dataset.gold), dataset.votes]
    written = [
        table.to_csv(index=False, lineterminator="\n") for table in tables if table is not None
    ]
    return hashlib.sha256(repr([written, dataset.paper_rounds]).encode()).hexdigest()


def _with_features(jobs: Iterable[Job], datasets: Mapping[str, Dataset]) -> dict[str, Dataset]:
    """The datasets that the jobs need, their features computed here so that no worker has to."""
    needed = {}
    for trial in dict.fromkeys(replace(job.trial, seed=0) for job in jobs):
        needed[trial.dataset] = dataset = datasets[trial.dataset]
        if trial.protocol != FUSION:
            spec = Spec.of(classes=dataset.classes, budget=0, **trial.parts())
            _ = dataset.features(str(spec.features)).blocks
    return needed

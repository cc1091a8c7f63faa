"""From a grid to its datasets and the distinct runs that it needs."""

import hashlib
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from votewise.bench.grid import Grid, Part
from votewise.bench.measure import Job
from votewise.bench.trial import Trial
from votewise.core.errors import InputError
from votewise.simulation.dataset import Dataset
from votewise.simulation.loading import load_dataset, names
from votewise.simulation.published import TermsNotAcceptedError


@dataclass(frozen=True, eq=False)
class Plan:
    """In `grid`, trials name their dataset as `datasets` does, not by its path.

    `left_out` has the terms of each dataset that is missing because they were not accepted.
    """

    grid: Grid
    datasets: dict[str, Dataset]
    left_out: dict[str, str]
    jobs: dict[Trial, Job]


def plan(grid: Grid, accept_terms: bool = False) -> Plan:
    datasets: dict[str, Dataset] = {}
    left_out = {}
    stands_for: dict[str, list[str]] = {}
    for written in dict.fromkeys(trial.dataset for part in grid.parts for trial in part.trials):
        stands_for[written] = []
        for source in _sources(written, grid.folder):
            try:
                dataset = load_dataset(source, accept_terms)
            except TermsNotAcceptedError as error:
                left_out[written] = error.terms
                continue
            numbered = (f"{dataset.name} ({number})" for number in count(2))
            name = next(n for n in chain([dataset.name], numbered) if n not in datasets)
            datasets[name] = dataset
            stands_for[written].append(name)
    if not datasets:
        raise InputError(
            f"The terms of {', '.join(left_out)} have not been accepted, and there is no other "
            f"dataset. {' '.join(set(left_out.values()))} To accept them, add --accept-terms."
        )
    parts = tuple(_renamed(part, stands_for) for part in grid.parts)
    return Plan(replace(grid, parts=parts), datasets, left_out, _jobs(parts, datasets))


def _sources(written: str, folder: Path) -> list[str] | list[Path]:
    """A folder of pool folders stands for all of them."""
    path = folder / Path(written).expanduser()
    if written in names() or not path.exists():
        return [written]
    pools = [] if (path / "items.csv").exists() else sorted(path.glob("*/items.csv"))
    return [items.parent for items in pools] or [path]


def _renamed(part: Part, stands_for: dict[str, list[str]]) -> Part:
    trials = (replace(t, dataset=name) for t in part.trials for name in stands_for[t.dataset])
    return replace(part, trials=tuple(trials))


def _jobs(parts: tuple[Part, ...], datasets: dict[str, Dataset]) -> dict[Trial, Job]:
    """A trial that several parts ask for is run once, as finely as any of them reads it."""
    checkpoints: dict[Trial, int] = {}
    for part in parts:
        for trial in part.trials:
            checkpoints[trial] = max(part.checkpoints, checkpoints.get(trial, 0))
    fingerprints = {name: _fingerprint(dataset) for name, dataset in datasets.items()}
    return {
        trial: Job(trial.key(fingerprints[trial.dataset], most), trial, most)
        for trial, most in checkpoints.items()
    }


def _fingerprint(dataset: Dataset) -> str:
    tables = [dataset.items.assign(gold=dataset.gold), dataset.votes]
    written = [
        table.to_csv(index=False, lineterminator="\n") for table in tables if table is not None
    ]
    return hashlib.sha256(repr([written, dataset.paper_rounds]).encode()).hexdigest()

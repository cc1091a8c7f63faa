"""One run of a grid, as a worker carries it out."""

import json
import math
import platform
import time
import traceback
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from votewise.bench.trial import FUSION, Trial
from votewise.campaign.catalog import AGGREGATORS, CLASSIFIERS
from votewise.core.arrays import NO_LABEL, Beliefs, Floats
from votewise.core.errors import InputError, VotewiseError
from votewise.core.risk import decide, miss_cost, zero_one_cost
from votewise.core.seeding import stream
from votewise.core.votes import Votes
from votewise.simulation.dataset import Dataset
from votewise.simulation.metrics import reliability, score
from votewise.simulation.protocols import protocol_named
from votewise.simulation.run import beliefs, budget_of, run

_LIBRARIES = ("votewise", "numpy", "scipy", "scikit-learn", "numba")


@dataclass(frozen=True)
class Job:
    """`checkpoints` is the most rounds to score, evenly spaced; the last is always one."""

    key: str
    trial: Trial
    checkpoints: int


@dataclass(frozen=True)
class Outcome:
    """What a run leaves, as plain JSON values. A failed one has `error` and no rows."""

    scores: list[dict[str, Any]] = field(default_factory=list)
    calibration: list[dict[str, Any]] = field(default_factory=list)
    cpu_seconds: float = 0
    wall_seconds: float = 0
    versions: str = ""
    error: str | None = None


def measure(job: Job, dataset: Dataset) -> Outcome:
    """Never raises: one run's failure must not end a grid."""
    started, used = time.perf_counter(), time.thread_time()
    try:
        # With more threads, BLAS would add in another order and results would follow the machine.
        with _thread_pools().limit(limits=1):
            scores, final = (_fuse if job.trial.protocol == FUSION else _campaign)(job, dataset)
    except VotewiseError as error:
        return Outcome(error=str(error))
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        return Outcome(error=f"{type(error).__name__} in {where.name}: {error}")
    calibration = [row for name in final for row in _calibration(name, final[name], dataset)]
    cpu, wall = time.thread_time() - used, time.perf_counter() - started
    return Outcome(scores, calibration, cpu, wall, _versions())


def _campaign(job: Job, dataset: Dataset) -> tuple[list[dict[str, Any]], dict[str, Beliefs]]:
    trial, rules = job.trial, protocol_named(job.trial.protocol)
    parts = trial.parts()
    if trial.smoothing:
        from votewise.models.classifiers._smoothed import Smoothed

        plain = CLASSIFIERS.load(parts.get("classifier", "logistic"))()
        parts["classifier"] = Smoothed(plain, trial.smoothing)
    rounds = len(rules.schedule(budget_of(dataset, rules, trial.budget)))
    result = run(
        dataset,
        protocol=trial.protocol,
        budget=trial.budget,
        crowd=trial.crowd,
        seed=trial.seed,
        score_every=math.ceil(rounds / job.checkpoints),
        cost=_cost(trial, dataset),
        max_votes=trial.max_votes,
        strategy_options=json.loads(trial.strategy_options or "{}"),
        **parts,
    )
    return result.scores.to_dict("records"), beliefs(result.campaign)


def _fuse(job: Job, dataset: Dataset) -> tuple[list[dict[str, Any]], dict[str, Beliefs]]:
    trial, table = job.trial, dataset.votes
    if table is None:
        raise InputError(f"{dataset.name} has no recorded votes to fuse.")
    table = table.drop_duplicates(["item", "worker"])
    if trial.max_votes:
        shuffled = table.iloc[stream(trial.seed, "kept").permutation(len(table))]
        table = shuffled.groupby("item").head(trial.max_votes)
    worker, names = pd.factorize(table["worker"])
    shape = len(dataset), len(names), len(dataset.classes)
    votes = Votes(table["item"].to_numpy(), worker, table["label"].to_numpy(), *shape)
    belief = AGGREGATORS.load(trial.aggregator or "auto")(votes)
    cost = _cost(trial, dataset)
    # Ties fall at random, so that a method gains nothing from the order of the classes.
    decisions = decide(belief + 1e-9 * stream(trial.seed, "ties").random(belief.shape), cost)
    row = {"round": 1, "offered": len(votes), "votes": len(votes), "decisions": "crowd"}
    row["training_size"] = int(np.count_nonzero(votes.per_item))
    return [row | score(decisions, belief, dataset.gold, cost)], {"crowd": belief}


def _cost(trial: Trial, dataset: Dataset) -> Floats:
    if trial.miss_cost == 1:
        return zero_one_cost(len(dataset.classes))
    if len(dataset.classes) > 2:
        raise InputError(f"A miss cost needs two classes, not {len(dataset.classes)}.")
    return miss_cost(trial.miss_cost)


def _calibration(name: str, belief: Beliefs, dataset: Dataset) -> list[dict[str, Any]]:
    scored = dataset.gold != NO_LABEL
    bins = zip(
        *(sums.tolist() for sums in reliability(belief[scored], dataset.gold[scored])), strict=True
    )
    return [
        {"decisions": name, "bin": number, "items": items}
        | {"confidence": confidence / items, "accuracy": hits / items}
        for number, (items, confidence, hits) in enumerate(bins)
        if items
    ]


@cache
def _thread_pools() -> ThreadpoolController:
    # The controller sees only the libraries that are loaded, and SciPy brings its own BLAS.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController()


@cache
def _versions() -> str:
    found = [f"{name} {version(name)}" for name in _LIBRARIES]
    return ", ".join([*found, f"Python {platform.python_version()}"])

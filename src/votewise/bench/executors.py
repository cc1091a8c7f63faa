"""Where runs are carried out: this process, several local ones, or a Dask cluster.

Each function yields every job once with its outcome, in the order in which they finish.
"""

import signal
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from itertools import islice
from typing import Any, TypeAlias

from loky import BrokenProcessPool, ProcessPoolExecutor

from votewise.bench.measure import Job, Outcome, measure
from votewise.core.errors import VotewiseError, require
from votewise.simulation.dataset import Dataset

Finished: TypeAlias = Generator[tuple[Job, Outcome], None, None]

_DIED = "The process died during this run; it may have run out of memory."
_CONNECT_SECONDS = 10
_IDLE_SECONDS = 30
_held: dict[str, Dataset] = {}


def in_this_process(jobs: Sequence[Job], datasets: Mapping[str, Dataset]) -> Finished:
    for job in jobs:
        yield job, measure(job, datasets[job.trial.dataset])


def in_processes(jobs: Sequence[Job], datasets: Mapping[str, Dataset], workers: int) -> Finished:
    """Each process is a pool of its own, so that a run which kills one takes no other with it."""

    def new_process() -> Any:
        # The timeout ends a process whose parent was killed.
        settings = {"timeout": _IDLE_SECONDS, "initializer": _hold, "initargs": (datasets,)}
        processes.append(ProcessPoolExecutor(1, **settings))
        return processes[-1]

    def feed(process: Any) -> None:
        for job in islice(waiting, 1):
            running[process.submit(_measure_held, job)] = job, process

    waiting = iter(jobs)
    processes: list[Any] = []
    running: dict[Any, tuple[Job, Any]] = {}
    try:
        for _ in range(min(workers, len(jobs))):
            feed(new_process())
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, process = running.pop(future)
                died = isinstance(future.exception(), BrokenProcessPool)
                feed(new_process() if died else process)
                yield job, Outcome(error=_DIED) if died else future.result()
    finally:
        for process in processes:
            process.shutdown(kill_workers=True)


def on_cluster(jobs: Sequence[Job], datasets: Mapping[str, Dataset], address: str) -> Finished:
    """The scheduler gives a lost worker's runs to the others."""
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VotewiseError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give its address, as tcp://HOST:8786."
        ) from error
    with client:
        # A task, unlike scattered data, is made again if every worker that held it is lost.
        held = {name: client.submit(_same, datasets[name], pure=False) for name in datasets}
        running = {
            client.submit(measure, job, held[job.trial.dataset], pure=False, priority=-place): job
            for place, job in enumerate(jobs)
        }
        for future in distributed.as_completed(running, loop=client.loop):
            if future.cancelled():
                raise VotewiseError(
                    f"The scheduler at {address} was lost. The finished runs are saved: run the "
                    "same command again to go on."
                )
            job, fault = running.pop(future), future.exception()
            yield (
                job,
                Outcome(error=f"{type(fault).__name__}: {fault}") if fault else future.result(),
            )


def _same(dataset: Dataset) -> Dataset:
    return dataset


def _hold(datasets: Mapping[str, Dataset]) -> None:
    # Ctrl-C reaches every process of the terminal; it is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _held.update(datasets)


def _measure_held(job: Job) -> Outcome:
    return measure(job, _held[job.trial.dataset])

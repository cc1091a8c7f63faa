"""A second process with its own view of the campaign, where all models are fitted.

A thread would not do: much of a fit holds Python's global lock, and voters would wait for it.
"""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Concatenate, ParamSpec, TypeVar

from votewise.api.campaign import Campaign
from votewise.core.errors import InputError, VotewiseError

_P = ParamSpec("_P")
_T = TypeVar("_T")
_NICENESS = 10


class Analyst:
    """Runs one job at a time. If its process dies, that job fails and the next starts another."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._closed = False
        self._start()

    def run(
        self, job: Callable[Concatenate[Campaign, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """`job(campaign, ...)`, for a function at the top level of a module."""
        if not self._closed and not self._process.is_alive():
            self._start()
        try:
            self._pipe.send((job, args, kwargs))
            result = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            raise VotewiseError(
                "The process that fits the model was stopped, perhaps for lack of memory."
            ) from None
        if isinstance(result, VotewiseError):
            raise result
        return result

    def close(self) -> None:
        """It has nothing to save, and a write that is cut short is rolled back."""
        self._closed = True
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process: BaseProcess = context.Process(target=_work, args=(self._location, theirs))
        self._process.start()
        theirs.close()


def _work(location: str, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    campaign = None
    while True:
        try:
            job, args, kwargs = pipe.recv()
        except EOFError:
            return
        try:
            campaign = campaign or Campaign.open(location)
            result = job(campaign, *args, **kwargs)
        except VotewiseError as error:
            result = (InputError if isinstance(error, InputError) else VotewiseError)(str(error))
        except Exception as error:
            traceback.print_exc()
            result = VotewiseError(f"The model failed: {type(error).__name__}: {error}")
        pipe.send(result)


def _end_with_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)

"""Keeps a state in step with a ledger that others may be writing to."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from votewise.campaign.ledger import Entry, Ledger
from votewise.campaign.spec import Spec
from votewise.campaign.state import State


class Journal:
    """The state changes only by reading the ledger, so it holds nothing that was not stored."""

    def __init__(self, ledger: Ledger, spec: Spec) -> None:
        self.ledger = ledger
        self.lock = RLock()
        self.first_spec = spec
        self._state = State(spec)
        self._last: Entry | None = None
        self._depth = 0
        self._is_current = False
        """Only ever true inside `writing`, where nobody else can add an entry."""

    def current(self) -> State:
        with self.lock:
            if self._is_current:
                return self._state
            entries = self.ledger.read(self._state.length, self._last)
            try:
                for entry in entries:
                    self._state.apply(entry)
                    self._last = entry
            except BaseException:
                # Ctrl-C can leave an entry half applied.
                self._forget()
                raise
            self._is_current = self._depth > 0
            return self._state

    def without_expired(self) -> State:
        """The latest state, after refunding the requests whose time has run out."""
        with self.lock:
            if self.current().expired(time.time()):
                with self.writing() as state:
                    if expired := state.expired(time.time()):
                        self.write("released", requests=expired)
            return self._state

    @contextmanager
    def writing(self) -> Iterator[State]:
        """Yield the latest state with other writers shut out; then apply what was written.

        It nests, and what the outermost block wrote is kept whole or not at all.
        """
        with self.lock:
            before = None
            self._depth += 1
            try:
                with self.ledger.transaction():
                    before = self.current().length
                    yield self._state
                    self.current()
            except BaseException:
                if before is not None and self._state.length != before:
                    self._forget()
                raise
            finally:
                self._depth -= 1
                self._is_current &= self._depth > 0

    def write(self, kind: str, /, **data: Any) -> None:
        """Add an entry, inside `writing`."""
        self._is_current = False
        self.ledger.append(Entry(kind, time.time(), data))

    def _forget(self) -> None:
        """Drop a state that the ledger does not bear out. The next reading builds a new one."""
        self._state, self._last, self._is_current = State(self.first_spec), None, False

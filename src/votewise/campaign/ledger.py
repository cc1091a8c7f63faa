"""The ledger: an append-only list of entries, and a campaign's only state."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import pandas as pd

from votewise.core.arrays import Matrix

Attachment: TypeAlias = pd.DataFrame | dict[str, Matrix]


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing that happened, `at` seconds after the epoch. `data` is JSON."""

    kind: str
    at: float
    data: dict[str, Any]


class Ledger(Protocol):
    """Entries are numbered from zero. Attachments hold what is too bulky for JSON."""

    def transaction(self) -> AbstractContextManager[None]:
        """Shut out other writers; what is written inside is kept whole or not at all. It nests."""

    def read(self, start: int, previous: Entry | None = None) -> list[Entry]:
        """The entries from number `start` on.

        It fails if the one before is no longer `previous`, as when a backup has replaced the file.
        """

    def append(self, entry: Entry) -> None:
        """Add an entry, inside a transaction."""

    def put(self, name: str, attachment: Attachment) -> None:
        """Add or replace an attachment, inside a transaction."""

    def get(self, name: str) -> Attachment | None: ...

    def drop(self, name: str) -> None:
        """Remove an attachment if it is there, inside a transaction."""

    def names(self) -> list[str]:
        """The names of the attachments."""

    def close(self) -> None: ...


def copy_ledger(original: Ledger, copy: Ledger, without: str | None = None) -> None:
    """Copy all but the attachments whose names start with `without`, inside a transaction."""
    for entry in original.read(0):
        copy.append(entry)
    for name in original.names():
        wanted = without is None or not name.startswith(without)
        if wanted and (attachment := original.get(name)) is not None:
            copy.put(name, attachment)


class MemoryLedger:
    """A ledger for one campaign object, which lasts as long as that does."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._attachments: dict[str, Attachment] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        length, attachments = len(self._entries), dict(self._attachments)
        try:
            yield
        except BaseException:
            del self._entries[length:]
            self._attachments = attachments
            raise

    def read(self, start: int, previous: Entry | None = None) -> list[Entry]:
        return self._entries[start:]

    def append(self, entry: Entry) -> None:
        self._entries.append(entry)

    def put(self, name: str, attachment: Attachment) -> None:
        self._attachments[name] = attachment

    def get(self, name: str) -> Attachment | None:
        return self._attachments.get(name)

    def drop(self, name: str) -> None:
        self._attachments.pop(name, None)

    def names(self) -> list[str]:
        return sorted(self._attachments)

    def close(self) -> None:
        """There is nothing to give back."""

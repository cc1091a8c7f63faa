"""The ledger in SQL."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
import sqlalchemy as sa

from votewise.campaign.ledger import Attachment, Entry, Ledger, copy_ledger
from votewise.core.errors import InputError, StorageError
from votewise.store import schema
from votewise.store.address import Address, Location
from votewise.store.database import Database
from votewise.store.failures import NOT_A_CAMPAIGN, damaged
from votewise.store.packing import packed, unpacked
from votewise.store.schema import attachments, entries

# Both databases refuse a value of about a gigabyte.
PIECE_BYTES = 2**20

_START = sa.bindparam("start", type_=sa.Integer)
# The entry before `start` comes too, without its data, to show that it is still the same ledger.
_READ = (
    sa.select(
        *entries.c["number", "kind", "at"],
        sa.case((entries.c.number >= _START, entries.c.data)).label("data"),
    )
    .where(entries.c.number >= _START - 1)
    .order_by(entries.c.number)
)
_APPEND = entries.insert().values(
    number=sa.select(sa.func.coalesce(sa.func.max(entries.c.number) + 1, 0)).scalar_subquery()
)


class SqlLedger:
    """Implements `campaign.ledger.Ledger` over SQLite or PostgreSQL."""

    def __init__(self, database: Database) -> None:
        self.address = database.address
        self._database = database

    @classmethod
    def open(cls, location: Location) -> Self:
        address = Address.of(location)
        absent = InputError(f"There is no campaign at {address}. Check the name, or create one.")
        if address.path and not address.path.is_file():
            raise absent
        database = Database(address)
        try:
            tables = database.table_names()
            if schema.versions.name not in tables:
                foreign = tables and address.path
                raise InputError(f"{address}: {NOT_A_CAMPAIGN}") if foreign else absent
            schema.check_format(database)
        except BaseException:
            database.close()
            raise
        return cls(database)

    @classmethod
    def create(cls, location: Location, original: Ledger) -> Self:
        """A new ledger with all that `original` holds. It appears whole or not at all."""
        check_vacant(location)
        database = Database(Address.of(location), create=True)
        with closing(database), database.transaction():
            _check_empty(database)
            schema.migrate(database)
            copy_ledger(original, cls(database))
        return cls.open(location)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database.transaction():
            yield

    def settings(self) -> dict[str, Any]:
        """The settings that the campaign was created with."""
        for row in self._database.rows(entries.select().where(entries.c.number == 0)):
            return self._entry(row).data["spec"]
        raise damaged(self.address)

    def read(self, start: int, previous: Entry | None = None) -> list[Entry]:
        rows = list(self._database.rows(_READ, start=start))
        before = rows.pop(0).at if rows and rows[0].number < start else None
        if previous is not None and before != previous.at:
            raise StorageError(f"{self.address} was replaced while it was open. Open it again.")
        if rows and rows[-1].number != start + len(rows) - 1:
            raise damaged(self.address)
        return list(map(self._entry, rows))

    def append(self, entry: Entry) -> None:
        data = json.dumps(entry.data, separators=(",", ":"), default=_as_json)
        self._run(_APPEND, kind=entry.kind, at=entry.at, data=data)

    def put(self, name: str, attachment: Attachment) -> None:
        self.drop(name)
        data = packed(attachment)
        for piece, start in enumerate(range(0, len(data), PIECE_BYTES)):
            content = bytes(data[start : start + PIECE_BYTES])
            self._run(attachments.insert(), name=name, piece=piece, data=content)

    def get(self, name: str) -> Attachment | None:
        own = attachments.c.name == name
        size = sa.select(sa.func.sum(sa.func.length(attachments.c.data))).where(own)
        query = sa.select(size.scalar_subquery().correlate(None), attachments.c.data).where(own)
        data, filled = np.empty(0, np.uint8), 0
        with self._database.connection() as connection:
            # Piece by piece into one buffer: fresh memory costs more than the reading does.
            for total, piece in connection.execute(query.order_by(attachments.c.piece)):
                data = data if filled else np.empty(total, np.uint8)
                data.data[filled : filled + len(piece)] = piece
                filled += len(piece)
        try:
            return unpacked(data.data) if filled else None
        except (BadZipFile, KeyError, OSError, ValueError) as error:
            raise damaged(self.address) from error

    def drop(self, name: str) -> None:
        self._run(attachments.delete().where(attachments.c.name == name))

    def names(self) -> list[str]:
        query = sa.select(attachments.c.name).where(attachments.c.piece == 0).order_by("name")
        return [row.name for row in self._database.rows(query)]

    def _run(self, statement: sa.Executable, **values: Any) -> None:
        with self._database.connection() as connection:
            connection.execute(statement, values)

    def _entry(self, row: sa.Row[Any]) -> Entry:
        try:
            return Entry(row.kind, row.at, json.loads(row.data))
        except ValueError as error:
            raise damaged(self.address) from error


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise InputError(f"A stored campaign keeps its settings and notes as JSON; {value!r} is not.")


def check_vacant(location: Location) -> None:
    """Refuse a place where no campaign can be created, before any work is done for it."""
    address = Address.of(location)
    if address.path and address.path.is_dir():
        raise InputError(f"{address} is a folder. Name a file, such as campaign.db.")
    if address.path and not address.path.parent.is_dir():
        raise InputError(f"There is no folder {address.path.parent}. Make it first.")
    if not address.path or address.path.exists():
        with closing(Database(address)) as database:
            _check_empty(database)


def _check_empty(database: Database) -> None:
    tables, path = database.table_names(), database.address.path
    if schema.versions.name in tables:
        raise InputError(
            f"There is already a campaign at {database.address}. Go on with it, or choose "
            "another name."
        )
    # A killed creation leaves a file that the reading above has rolled back to nothing.
    if path and path.stat().st_size:
        raise InputError(f"{database.address}: {NOT_A_CAMPAIGN}")

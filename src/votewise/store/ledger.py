"""The ledger in SQL."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Self
from zipfile import BadZipFile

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
PIECE_BYTES = 2**24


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
        for entry in self.read(0, most=1):
            return entry.data["spec"]
        raise damaged(self.address)

    def read(self, start: int, most: int | None = None) -> list[Entry]:
        query = entries.select().where(entries.c.number >= start).order_by(entries.c.number)
        rows = self._database.rows(query.limit(most))
        if rows and rows[-1].number != start + len(rows) - 1:
            raise damaged(self.address)
        try:
            return [Entry(kind, at, json.loads(data)) for _, kind, at, data in rows]
        except ValueError as error:
            raise damaged(self.address) from error

    def check_holds(self, number: int, entry: Entry) -> None:
        query = sa.select(entries.c.at).where(entries.c.number == number)
        if [row.at for row in self._database.rows(query)] != [entry.at]:
            raise StorageError(f"{self.address} was replaced while it was open. Open it again.")

    def append(self, entry: Entry) -> None:
        number = sa.select(sa.func.coalesce(sa.func.max(entries.c.number) + 1, 0))
        data = json.dumps(entry.data, separators=(",", ":"))
        self._run(
            entries.insert().values(
                number=number.scalar_subquery(), kind=entry.kind, at=entry.at, data=data
            )
        )

    def put(self, name: str, attachment: Attachment) -> None:
        self.drop(name)
        data = packed(attachment)
        for piece, start in enumerate(range(0, len(data), PIECE_BYTES)):
            row = {"name": name, "piece": piece, "data": bytes(data[start : start + PIECE_BYTES])}
            with self._database.connection() as connection:
                connection.execute(attachments.insert(), row)

    def get(self, name: str) -> Attachment | None:
        query = sa.select(attachments.c.data).where(attachments.c.name == name)
        data = b"".join(row.data for row in self._database.rows(query.order_by("piece")))
        try:
            return unpacked(data) if data else None
        except (BadZipFile, KeyError, OSError, ValueError) as error:
            raise damaged(self.address) from error

    def drop(self, name: str) -> None:
        self._run(attachments.delete().where(attachments.c.name == name))

    def names(self) -> list[str]:
        query = sa.select(attachments.c.name).where(attachments.c.piece == 0).order_by("name")
        return [row.name for row in self._database.rows(query)]

    def _run(self, statement: sa.Executable) -> None:
        with self._database.connection() as connection:
            connection.execute(statement)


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

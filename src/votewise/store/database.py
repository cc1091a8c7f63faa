"""Connections and transactions, and all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from votewise.core.errors import StorageError, require
from votewise.store.address import Address
from votewise.store.failures import explained

LOCK_WAIT_SECONDS = 60
_CONNECT_SECONDS = 10
# One lock for each schema, since each can hold a campaign.
_POSTGRES_LOCK = "SELECT pg_advisory_xact_lock(hashtext('votewise'), hashtext(current_schema()))"


class Database:
    """Safe to share between threads: each has its own transaction."""

    def __init__(self, address: Address, *, create: bool = False) -> None:
        self.address = address
        self._engine = _sqlite(address, create) if address.path else _postgres(address)
        self._local = threading.local()
        self._closed = False
        self._process = os.getpid()

    def close(self) -> None:
        self._closed = True
        self._engine.dispose(close=self._process == os.getpid())

    def rows(self, query: sa.Executable, **values: Any) -> Sequence[sa.Row[Any]]:
        with self.connection() as connection:
            return connection.execute(query, values).all()

    def table_names(self) -> list[str]:
        with self.connection() as connection:
            return sa.inspect(connection).get_table_names()

    @contextmanager
    def connection(self) -> Iterator[sa.Connection]:
        """That of this thread's transaction, or else one for reading."""
        if self._closed:
            raise StorageError(f"{self.address} was closed. Open it again with Campaign.open.")
        if self._process != os.getpid():
            # A forked process must leave its parent's connections alone.
            self._engine.dispose(close=False)
            self._process = os.getpid()
        try:
            if (current := getattr(self._local, "connection", None)) is None:
                with self._engine.connect() as connection:
                    yield connection
            else:
                self._check_unbroken()
                yield current
        except DBAPIError as error:
            self._local.broken = True
            # The cause is left out, as it can quote the URL.
            raise explained(error.orig, self.address) from None

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Shut out other writers until the block's changes are on disk, or are taken back."""
        nested = getattr(self._local, "connection", None) is not None
        begin = self._savepoint if nested else self._outermost
        with self.connection() as connection, begin(connection):
            yield connection

    @contextmanager
    def _outermost(self, connection: sa.Connection) -> Iterator[None]:
        if self.address.path:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'")
            connection.exec_driver_sql(_POSTGRES_LOCK)
        self._local.connection, self._local.broken = connection, False
        try:
            yield
            self._check_unbroken()
            connection.commit()
        finally:
            self._local.connection = None

    @contextmanager
    def _savepoint(self, connection: sa.Connection) -> Iterator[None]:
        connection.exec_driver_sql("SAVEPOINT nested")
        try:
            yield
        except BaseException:
            # On a full disk SQLite drops the whole transaction, and the savepoint with it.
            broken, self._local.broken = self._local.broken, True
            with suppress(DBAPIError, sa.exc.PendingRollbackError):
                connection.exec_driver_sql("ROLLBACK TO nested")
                connection.exec_driver_sql("RELEASE nested")
                self._local.broken = broken
            raise
        connection.exec_driver_sql("RELEASE nested")

    def _check_unbroken(self) -> None:
        if self._local.broken:
            raise StorageError(f"{self.address}: An earlier step failed, so nothing was stored.")


def _sqlite(address: Address, create: bool) -> sa.Engine:
    assert address.path
    uri = f"{address.path.as_uri()}?mode={'rwc' if create else 'rw'}"
    # With no pool, nothing stays open between calls: forks and forgotten closes do no harm.
    return sa.create_engine("sqlite://", creator=partial(_connect, uri), poolclass=sa.NullPool)


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
    # The rollback journal stays, as a write-ahead log would hold acknowledged votes in a second
    # file. EXTRA and fullfsync (for macOS) make a commit outlast a power cut.
    try:
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _postgres(address: Address) -> sa.Engine:
    require("psycopg", "postgres")
    return sa.create_engine(
        address.url,
        # Each statement must see all that was committed before the lock was won.
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        connect_args={
            "connect_timeout": address.url.query.get("connect_timeout", _CONNECT_SECONDS)
        },
    )

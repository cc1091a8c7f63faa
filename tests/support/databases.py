"""Empty places for a campaign in both databases, and processes that start warm."""

import multiprocessing
import os
import uuid
from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from votewise.store.address import Address

DATABASES = ["sqlite", "postgres"]


def postgres_url():
    if not (url := os.environ.get("VOTEWISE_TEST_POSTGRES")):
        pytest.skip("needs PostgreSQL: export VOTEWISE_TEST_POSTGRES=$(.ci/postgres start)")
    return url


@contextmanager
def vacant(database, folder):
    """The path of a file that does not exist, or the URL of a schema with nothing in it."""
    name = f"campaign_{uuid.uuid4().hex}"
    if database == "sqlite":
        yield str(folder / f"{name}.db")
        return
    run_sql(postgres_url(), f"CREATE SCHEMA {name}")
    try:
        url = sa.make_url(postgres_url()).update_query_dict({"options": f"-csearch_path={name}"})
        yield url.render_as_string(hide_password=False)
    finally:
        run_sql(postgres_url(), f"DROP SCHEMA {name} CASCADE")


@contextmanager
def connected(store):
    """A connection that goes round votewise, as another program's would."""
    address = Address.of(store)
    url = f"sqlite:///{address.path}" if address.path else address.url
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        yield connection


def run_sql(store, statement):
    with connected(store) as connection:
        result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def warm_processes():
    """Each process is a fork of one that has done the imports, and has no threads."""
    context = multiprocessing.get_context("forkserver")
    commands = ("main", "ask", "tell", "init")
    context.set_forkserver_preload(
        [
            *(f"votewise.cli.{name}" for name in commands),
            *(f"votewise.api.{name}" for name in ("campaign", "vote_files", "overview")),
            "votewise.store.ledger",
            "votewise.strategies.auto",
            "votewise.models.joint.fit",
            "votewise.models.features.blocks",
            "alembic.command",
            "psycopg",
            "pyarrow.dataset",
            "pyarrow.parquet",
            "pytest",
            "sqlalchemy.dialects.postgresql",
            "votewise.simulation.dataset",
        ]
    )
    return context

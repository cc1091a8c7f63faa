"""The tables, and their format version."""

from pathlib import Path
from threading import Lock

import sqlalchemy as sa

from votewise.core.errors import StorageError
from votewise.store.database import Database

FORMAT = 1
"""The newest migration. A new kind of entry that older releases would misread needs one too."""

metadata = sa.MetaData()
entries = sa.Table(
    "votewise_entries",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("data", sa.Text, nullable=False),
)
attachments = sa.Table(
    "votewise_attachments",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("piece", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
versions = sa.table("votewise_format", sa.column("version_num"))

# Alembic keeps the running migration in a global.
_MIGRATING = Lock()


def check_format(database: Database) -> None:
    """Bring an older campaign up to date, and refuse a newer one."""
    found = "".join(row[0] for row in database.rows(sa.select(versions)))
    if found not in map(str, range(1, FORMAT + 1)):
        raise StorageError(
            f"{database.address} has format {found}, from a newer votewise; this one reads up to "
            f"format {FORMAT}. Upgrade: pip install --upgrade votewise"
        )
    if int(found) < FORMAT:
        migrate(database)


def migrate(database: Database) -> None:
    """Run the migrations that the database lacks, in one transaction."""
    from alembic import command
    from alembic.config import Config

    with database.transaction() as connection, _MIGRATING:
        config = Config(attributes={"connection": connection})
        folder = Path(__file__).with_name("migrations")
        config.set_main_option("script_location", str(folder).replace("%", "%%"))
        command.upgrade(config, str(FORMAT))

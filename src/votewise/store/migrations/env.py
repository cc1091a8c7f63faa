"""Alembic runs this file, inside the transaction that `schema.migrate` has opened."""

from alembic import context

from votewise.store.schema import versions

context.configure(
    connection=context.config.attributes["connection"],
    version_table=versions.name,
    transactional_ddl=True,
)
context.run_migrations()

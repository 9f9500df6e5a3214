"""Alembic's entry point. `Database` hands it a connection, on which it holds the lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()

"""Each job's length and the room that it takes, and a glossary's dictionaries for several language pairs."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, String, Text

revision, down_revision = "3", "2"


def upgrade() -> None:
    op.add_column("jobs", Column("characters", Integer, nullable=False, server_default="0"))
    op.add_column("jobs", Column("stored_bytes", BigInteger, nullable=False, server_default="0"))
    parts = "SELECT COALESCE(SUM(LENGTH(content)), 0) FROM job_parts WHERE job = jobs.id"
    op.execute(f"UPDATE jobs SET characters = 100 * total, stored_bytes = ({parts})")  # the length is a guess

    op.create_table(
        "dictionaries",
        Column("glossary", String(36), ForeignKey("glossaries.id", ondelete="CASCADE"), primary_key=True),
        Column("source_lang", String(8), primary_key=True),
        Column("target_lang", String(8), primary_key=True),
        Column("entry_count", Integer, nullable=False),
        Column("entries", Text, nullable=False),
    )
    moved = ["source_lang", "target_lang", "entry_count", "entries"]
    op.execute(f"INSERT INTO dictionaries SELECT id, {', '.join(moved)} FROM glossaries")
    for column in reversed(moved):  # SQLite rewrites the table for each, so the large one goes first
        op.drop_column("glossaries", column)

"""Jobs and their parts."""

from alembic import op
from sqlalchemy import Column, Double, ForeignKey, Integer, LargeBinary, String, Text

revision, down_revision = "1", None


def upgrade() -> None:
    op.create_table(
        "jobs",
        Column("id", String(32), primary_key=True),
        Column("owner", String(64), nullable=False),
        Column("model", Text, nullable=False),
        Column("status", String(16), nullable=False, index=True),
        Column("done", Integer, nullable=False),
        Column("total", Integer, nullable=False),
        Column("error", Text),
        Column("holder", String(32)),
        Column("held_until", Double),
        Column("crashes", Integer, nullable=False),
        Column("created", Double, nullable=False),
        Column("expires", Double, index=True),
    )
    op.create_table(
        "job_parts",
        Column("job", String(32), ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        Column("kind", String(16), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )

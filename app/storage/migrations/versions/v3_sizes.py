"""Each job's length and the room that it takes."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer

revision, down_revision = "3", "2"


def upgrade() -> None:
    op.add_column("jobs", Column("characters", Integer, nullable=False, server_default="0"))
    op.add_column("jobs", Column("stored_bytes", BigInteger, nullable=False, server_default="0"))
    parts = "SELECT COALESCE(SUM(LENGTH(content)), 0) FROM job_parts WHERE job = jobs.id"
    op.execute(f"UPDATE jobs SET characters = 100 * total, stored_bytes = ({parts})")  # the length is a guess

"""Each key's glossaries and usage."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Integer, String, Text

revision, down_revision = "2", "1"


def upgrade() -> None:
    op.create_table(
        "glossaries",
        Column("id", String(36), primary_key=True),
        Column("owner", String(64), nullable=False, index=True),
        Column("name", Text, nullable=False),
        Column("source_lang", String(8), nullable=False),
        Column("target_lang", String(8), nullable=False),
        Column("entry_count", Integer, nullable=False),
        Column("created", Double, nullable=False),
        Column("entries", Text, nullable=False),
    )
    op.create_table(
        "usage",
        Column("owner", String(64), primary_key=True),
        Column("characters", BigInteger, nullable=False),
    )

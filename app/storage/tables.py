"""The tables after the newest migration. Times are seconds since 1970, by the database's clock."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, LargeBinary, MetaData, String, Table, Text

metadata = MetaData()

jobs = Table(
    "jobs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("owner", String(64), nullable=False),
    Column("model", Text, nullable=False),
    Column("status", String(16), nullable=False, index=True),
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("error", Text),
    Column("holder", String(32)),  # the current claim's token, which a worker needs for every write
    Column("held_until", Double),
    Column("crashes", Integer, nullable=False),  # since the last section was saved
    Column("created", Double, nullable=False),
    Column("expires", Double, index=True),
    Column("characters", Integer, nullable=False, server_default="0"),  # of the sentences
    Column("stored_bytes", BigInteger, nullable=False, server_default="0"),  # until it ends, with room for its result
)

# A job's large values have their own table, so that renewing a lease does not rewrite them.
job_parts = Table(
    "job_parts",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", String(16), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

glossaries = Table(
    "glossaries",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("owner", String(64), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False),
)

dictionaries = Table(
    "dictionaries",
    metadata,
    Column("glossary", ForeignKey("glossaries.id", ondelete="CASCADE"), primary_key=True),
    Column("source_lang", String(8), primary_key=True),
    Column("target_lang", String(8), primary_key=True),
    Column("entry_count", Integer, nullable=False),
    Column("entries", Text, nullable=False),  # JSON; the last column, so that SQLite can list glossaries without it
)

usage = Table(
    "usage",
    metadata,
    Column("owner", String(64), primary_key=True),
    Column("characters", BigInteger, nullable=False),
)

"""Databases as versions 2 and 3 wrote them, with what the server then answered. They are never made again."""

import json
import shutil
import threading
from pathlib import Path

import pytest
import sqlalchemy
from alembic import command
from alembic.config import Config

from app.application import create_app
from app.settings import ServerSettings
from tests.app.servers import local_client, until

STORED = Path(__file__).parents[2] / "stored"


def copy_to_postgresql(file, url, version):
    """The sample's rows, in that version's tables."""
    source = sqlalchemy.create_engine(f"sqlite:///{file}")
    target = sqlalchemy.create_engine(sqlalchemy.make_url(url).set(drivername="postgresql+psycopg"))
    with source.connect() as reading, target.begin() as writing:
        config, tables = Config(attributes={"connection": writing}), sqlalchemy.MetaData()
        config.set_main_option("script_location", "app.storage:migrations")
        command.upgrade(config, version)
        tables.reflect(writing, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            writing.execute(table.insert(), reading.execute(table.select()).mappings().all())
    source.dispose()
    target.dispose()


@pytest.mark.parametrize("version", ["2", "3"])
def test_it_opens_with_its_jobs_glossaries_and_usage(version, database_url, tmp_path, monkeypatch):
    expected = json.loads((STORED / f"database-{version}/expected.json").read_text(encoding="utf-8"))
    file = shutil.copy(STORED / f"database-{version}/docnmt.sqlite3", tmp_path / "jobs.db")
    if "postgres" in database_url:
        copy_to_postgresql(file, database_url, version)
    monkeypatch.chdir(STORED)
    settings = ServerSettings(model="v1/onnx", threads=1, database_url=database_url, api_keys="first")
    with local_client(create_app(settings.pool(), threading.Event(), settings), headers={"X-API-Key": "first"}) as http:
        for path, answer in expected["answers"].items():
            response = http.get(path)
            assert (response.text if isinstance(answer, str) else response.json()) == answer
        assert http.get("/v2/usage").json()["character_count"] == expected["characters"]
        first = http.get("/v3/glossaries").json()["glossaries"][0]
        assert first["dictionaries"] == [{"source_lang": "en", "target_lang": "de", "entry_count": 2}]
        assert http.delete(f"/v3/glossaries/{first['glossary_id']}").status_code == 204
        until(lambda: http.get(f"/jobs/{expected['queued']}").json()["status"] in ("done", "failed"))
        assert len(http.get(f"/jobs/{expected['queued']}/result").json()["segments"]) == 2

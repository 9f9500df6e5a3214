"""The database's side of jobs, without a server."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import update

from app.jobs.queue import MAX_CRASHES, ClaimLost, JobQueue
from app.jobs.quota import Quota
from app.jobs.store import JobStore, with_secret
from app.storage.errors import TooManyJobsError
from app.storage.tables import jobs
from app.submission import Submission, SubmissionOptions
from docnmt import Options, Segment, Usage
from docnmt.plan import Plan
from nmt.document.split import Split
from nmt.pipeline.document_pass import Section
from tests.app.jobs.test_runner import result

SUBMISSION = Submission(SubmissionOptions(kind="sentences", target_lang="de"), b'["a"]')
STORED = Path(__file__).parents[2] / "stored" / "database-1"


@pytest.fixture
def store(database):
    return JobStore(Quota(database, max_jobs=30, max_bytes=10**6), ttl=60)


@pytest.fixture
def claims(database):
    return JobQueue(database, lease=60, ttl=60)


def add(store, owner="", model="m"):
    return store.add(
        owner, SUBMISSION, Plan(Split(["a"], "en", safeguards=True), Options(), model, "en", "de", None, None, ())
    ).id


def section(start):
    return Section(start, [Segment(source="a\0", translation="b")], Usage(source_tokens=start))


def test_racing_callers_keep_to_the_limit_and_take_each_job_once(store, claims):
    def try_adding(_):
        try:
            return add(store)
        except TooManyJobsError:
            return None

    with ThreadPoolExecutor(8) as threads:
        added = list(threads.map(try_adding, range(40)))
        taken = [claim.id for claim in threads.map(claims.take, [["m"]] * 40) if claim]
    assert added.count(None) == 10
    assert sorted(taken) == sorted(set(added) - {None})


def test_a_lapsed_claim_can_change_nothing(store, claims):
    id = add(store)
    old = replace(claims, lease=-1).take(["m"])
    old.save(section(0))
    new = claims.take(["m"])
    for attempt in (lambda: old.save(section(1)), lambda: old.renew(1), lambda: old.fail("no"), old.release):
        with pytest.raises(ClaimLost):
            attempt()
    assert (new.read()[1], store.get("", id).status, claims.take(["m"])) == ([section(0)], "running", None)


def test_a_section_replaces_those_from_its_start_on(store, claims):
    add(store)
    claim = claims.take(["m"])
    for start in (0, 1, 2, 1):
        claim.save(section(start))
    assert claim.read()[1] == [section(0), section(1)]


def test_a_job_that_keeps_killing_its_server_fails(store, claims):
    id, dying = add(store), replace(claims, lease=-1)
    for _ in range(2 * MAX_CRASHES):
        dying.take(["m"]).save(section(0))  # it still gets on
    assert [bool(dying.take(["m"])) for _ in range(MAX_CRASHES)] == [True] * (MAX_CRASHES - 1) + [False]
    assert store.get("", id).status == "failed"


def test_owners_take_turns(store, claims):
    many, one = [add(store, with_secret("many", secret)) for secret in "abc"], add(store, "one")
    assert [claims.take(["m"]).id for _ in range(3)][:2] in ([id, one] for id in many)


def test_a_job_waits_for_a_replica_with_its_model_but_not_for_ever(store, claims):
    id = add(store, model="other")
    claims.sweep(["m"])
    assert (claims.take(["m"]), store.get("", id).status) == (None, "queued")
    replace(claims, ttl=-1).sweep(["m"])
    assert store.totals()["failed"][0] == 1


def test_a_stored_database_opens_whole(tmp_path, serve, monkeypatch):
    """As the first version wrote it: one job done, and one that a kill left half done. It is never made again."""
    shutil.copy(STORED / "docnmt.sqlite3", tmp_path)
    monkeypatch.chdir(STORED.parent)
    server, key = serve(data_dir=tmp_path, model="v1/onnx", api_keys="first"), {"headers": {"X-API-Key": "first"}}
    done, interrupted = (f"/jobs/{id}" for id in (STORED / "ids.txt").read_text().split())
    assert result(server, done, **key).content == (STORED / "result.md").read_bytes()
    assert len(result(server, interrupted, **key).json()["segments"]) == 300
    assert server.events("Job taken")[0]["resumed_at"] > 0


def test_an_overtaking_job_is_the_newest_that_is_short_enough(store, claims, database):
    ids = [add(store) for _ in range(3)]
    with database.transaction() as connection:
        for created, (id, characters) in enumerate(zip(ids, (10, 10, 11), strict=True)):
            connection.execute(update(jobs).where(jobs.c.id == id).values(created=created, characters=characters))
    assert [claims.take(["m"], 10).id, claims.take(["m"]).id, claims.take(["m"], 10)] == [ids[1], ids[0], None]

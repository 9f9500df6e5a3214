"""`deploy/ray-serve.yaml` on a local Ray cluster."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml

from tests.app.servers import GERMAN, TEXT, book, until

CONFIG = Path(__file__).parents[2] / "deploy" / "ray-serve.yaml"
RUN = """
import sys, ray
from ray.serve.scripts import cli
ray.init(num_cpus=4, include_dashboard=False, object_store_memory=100 * 2**20, _temp_dir=sys.argv[1], namespace="serve")
cli(["run", sys.argv[2]])
"""


@pytest.fixture
def cluster(exported, postgresql, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    config = yaml.safe_load(CONFIG.read_text())
    config["http_options"]["port"] = port
    (tmp_path / "serve.yaml").write_text(yaml.safe_dump(config))
    # Without this file, Ray asks the clouds' metadata services where it is. The variables keep it on loopback.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    local = {"HOME": str(tmp_path), "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    ours = {"DOCNMT_MODEL": str(exported), "DOCNMT_DATABASE_URL": postgresql, "DOCNMT_JOB_LEASE_SECONDS": "3"}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short,  # it holds sockets, whose paths are limited
        (tmp_path / "log").open("w") as log,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        command = [sys.executable, "-c", RUN, short, tmp_path / "serve.yaml"]
        ray = subprocess.Popen(command, env=os.environ | local | ours, stdout=log, stderr=log, start_new_session=True)
        try:
            yield client, ray, Path(short)
        finally:
            os.killpg(ray.pid, signal.SIGKILL)
            ray.wait()
            print((tmp_path / "log").read_text()[-3000:])


def replicas_that_logged(folder, message):
    """Ray keeps each worker's log under its process id."""
    logs = folder.glob("session_latest/logs/worker-*.err")
    return [int(log.stem.rpartition("-")[2]) for log in logs if f'"message": "{message}' in log.read_text()]


def test_two_replicas_translate_and_go_on_when_one_is_killed(cluster):
    client, ray, folder = cluster

    def translates():
        assert ray.poll() is None
        with suppress(httpx.TransportError):
            answer = client.post("/translate_document", json={"text": TEXT, "target_lang": "de"})
            return answer.status_code == 200 and answer.json()["translation"] == GERMAN
        return False

    until(lambda: translates() and len(replicas_that_logged(folder, "Request")) == 2, 240)
    stream = client.post("/translate_document", json=book(20) | {"stream": True})
    assert len(stream.text.splitlines()) == 21
    job = f"/jobs/{client.post('/jobs', json=book(2000)).json()['id']}"
    until(lambda: client.get(job).json()["done"])
    [holder] = replicas_that_logged(folder, "Job taken")
    os.kill(holder, signal.SIGKILL)

    until(translates)  # a request that was on its way to the dead replica may fail
    assert all(translates() for _ in range(20))
    until(lambda: client.get(job).json()["status"] == "done")
    assert len(client.get(f"{job}/result").json()["segments"]) == 2000
    assert holder not in replicas_that_logged(folder, "Job done")

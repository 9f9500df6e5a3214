"""Real `docnmt serve` processes on loopback, and a client for an application in the test's own process."""

import json
import os
import re
import subprocess
import sys
import time
from random import Random

import httpx
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from train import toy

TEXT = "I bought a lamp yesterday.\n\nIt is very bright.\n"
GERMAN = "Ich habe gestern eine Lampe gekauft.\n\nSie ist sehr hell.\n"


def book(sentences):
    """A request that keeps the toy model busy for a while."""
    random, pairs = Random(0), []
    while len(pairs) < sentences:
        pairs += toy.document(random)
    sources = [source for source, _ in pairs[:sentences]]
    return {"sentences": sources, "target_lang": "de", "beam_size": 16, "prune": False}


def until(condition, seconds=90):
    """The first true value of `condition`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.02)
    return value


def local_client(app, **options):
    """A server without keys would refuse `TestClient`'s own host name."""
    return TestClient(app, base_url="http://localhost", **options)


class Server:
    def __init__(self, log_file, **settings):
        """Each setting becomes a DOCNMT_* variable."""
        settings = {"port": 0, "threads": 1, "device": "cpu", "log_format": "json"} | settings
        variables = {f"DOCNMT_{name.upper()}": str(value) for name, value in settings.items()}
        self._log_file = log_file
        with log_file.open("w") as log:
            command = [sys.executable, "-m", "docnmt", "serve"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | variables)

    def ready(self):
        until(lambda: "Ready at" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.url, port = re.search(r"Ready at (http://127.0.0.1:(\d+))", self.log).groups()
        self.address = ("127.0.0.1", int(port))
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        return self

    @property
    def log(self):
        return self._log_file.read_text(encoding="utf-8")

    def events(self, message):
        entries = map(json.loads, self.log.split("\n")[:-1])
        return [entry for entry in entries if entry["message"] == message]

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def kill(self):
        self.process.kill()
        self.process.wait()

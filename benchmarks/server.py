"""Starts `docnmt serve` on the loopback interface, and sends requests to it. Needs Linux."""

import json
import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from urllib3 import encode_multipart_formdata


class Refused(HTTPException):
    """The server answered with an error. The arguments are the status and the body."""


@dataclass(frozen=True)
class Server:
    address: str
    process: int
    seconds_to_ready: float

    def send(self, path: str, body: object = None, media_type: str = "application/json", method: str = "") -> bytes:
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with closing(HTTPConnection(self.address)) as connection:
            connection.request(method or ("POST" if content else "GET"), path, content, {"Content-Type": media_type})
            answer = connection.getresponse()
            if answer.status >= 400:
                raise Refused(answer.status, answer.read().decode())
            return answer.read()

    def upload(self, path: str, name: str, content: bytes, **fields: str) -> bytes:
        return self.send(path, *encode_multipart_formdata({"file": (name, content), **fields}))

    def finished(self, job: bytes) -> bytes:
        """Wait for the job that `POST /jobs` answered with, fetch its result, and delete it."""
        path = f"/jobs/{json.loads(job)['id']}"
        while json.loads(self.send(path))["status"] in ("queued", "running"):
            time.sleep(0.25)
        result = self.send(f"{path}/result")
        self.send(path, method="DELETE")
        return result

    def translate(self, sentences: Sequence[str], target_lang: str, **fields: object) -> list[str]:
        answer = self.send("/translate_document", {"sentences": sentences, "target_lang": target_lang, **fields})
        return [segment["translation"] for segment in json.loads(answer)["segments"]]


@contextmanager
def serving(models: Sequence[str], cores: int) -> Iterator[Server]:
    flags = [f"--model={model}" for model in models] + ["--port=0", "--device=cpu", f"--threads={cores}"]
    command, started = [sys.executable, "-m", "docnmt", "serve", *flags], time.perf_counter()
    with (
        TemporaryDirectory() as data,
        subprocess.Popen([*command, f"--data-dir={data}"], stderr=subprocess.PIPE, text=True) as server,
    ):
        log = server.stderr or ()
        try:
            ready = next(filter(None, (re.match(r"Ready at http://(\S+)", line) for line in log)), None)
            if ready is None:
                raise RuntimeError(f"The server did not start. Try: {' '.join(command)}")
            # Keep reading the log, since a full pipe would block the server.
            threading.Thread(target=deque, args=(log, 0), daemon=True).start()
            yield Server(ready[1], server.pid, time.perf_counter() - started)
        finally:
            server.terminate()
            server.wait()


def peak_megabytes(process: int | str = "self") -> float:
    return megabytes(process, "VmHWM")


def megabytes(process: int | str, field: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024

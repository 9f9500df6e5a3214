"""A real `docnmt serve` on loopback, and a client for it. Needs Linux."""

import json
import re
import subprocess
import sys
import threading
import time
import urllib.request
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Server:
    address: str
    process: int
    seconds_to_ready: float

    def translate(self, sentences: Sequence[str], target_lang: str, **fields: object) -> list[str]:
        body = json.dumps({"sentences": sentences, "target_lang": target_lang, **fields}).encode()
        request = urllib.request.Request(
            f"{self.address}/translate_document", body, {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request) as answer:
            return [segment["translation"] for segment in json.load(answer)["segments"]]


@contextmanager
def serving(models: Sequence[str], cores: int) -> Iterator[Server]:
    flags = [f"--model={model}" for model in models] + ["--port=0", "--device=cpu", f"--threads={cores}"]
    command, started = [sys.executable, "-m", "docnmt", "serve", *flags], time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        log = server.stderr or ()
        try:
            ready = next(filter(None, (re.match(r"Ready at (\S+)", line) for line in log)), None)
            if ready is None:
                raise RuntimeError(f"The server did not start. Try: {' '.join(command)}")
            threading.Thread(target=deque, args=(log, 0), daemon=True).start()  # or a full pipe would stop it
            yield Server(ready[1], server.pid, time.perf_counter() - started)
        finally:
            server.terminate()
            server.wait()


def peak_megabytes(process: int | str = "self") -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024

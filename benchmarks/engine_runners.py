"""Starts each engine that `benchmarks.engines` compares, in a process of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.server import serving
from nmt.atomic_write import build_once
from nmt.checkpoints import hub
from nmt.checkpoints.cache import cache_folder
from nmt.checkpoints.catalogue import Entry
from nmt.checkpoints.families.t5 import prompt
from nmt.languages.pairs import Pair


class Running(NamedTuple):
    translate: Callable[[Sequence[str]], tuple[list[str], float]]  # the translations, and the seconds that they took
    process: int


@contextmanager
def docnmt(model: str, pair: Pair, cores: int, **fields: object) -> Iterator[Running]:
    """The time is that of the whole HTTP request, as its client sees it."""
    with serving([model], cores) as server:

        def translate(sentences: Sequence[str]) -> tuple[list[str], float]:
            started = time.perf_counter()
            return server.translate(sentences, pair[1], source_lang=pair[0], **fields), time.perf_counter() - started

        yield Running(translate, server.process)


def bergamot(python: str, folder: Path, cores: int) -> AbstractContextManager[Running]:
    return _peer(python, "bergamot", folder=str(folder), workers=cores)


def ctranslate2(entry: Entry, cores: int, batch_sentences: int) -> AbstractContextManager[Running]:
    source = hub.download(entry.hub_id, entry.revision)

    def convert(folder: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        TransformersConverter(str(source)).convert(str(folder), quantization="int8", force=True)

    folder = build_once(cache_folder() / f"ctranslate2-{source.name}", convert)
    text = {"subwords": str(source / "spiece.model"), "prompt": prompt(*entry.pair)}
    return _peer(
        sys.executable, "ctranslate2", folder=str(folder), workers=cores, batch_sentences=batch_sentences, **text
    )


@contextmanager
def _peer(python: str, engine: str, **settings: object) -> Iterator[Running]:
    """The time is that of the engine's own call."""
    # -I keeps the other benchmarks, beside the script, from hiding modules of the same names.
    command = [python, "-I", str(Path(__file__).with_name("peers.py")), engine, json.dumps(settings)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def translate(sentences: Sequence[str]) -> tuple[list[str], float]:
            assert peer.stdin and peer.stdout
            print(json.dumps(sentences), file=peer.stdin, flush=True)
            translations, seconds = json.loads(peer.stdout.readline())
            return translations, seconds

        yield Running(translate, peer.pid)

"""Times loading a large translation memory, and looking sentences up in it.

    python -m benchmarks.memory PAIRS.tsv[.gz] [--entries 500000]

The pairs are German, a tab and English. They are repeated with a new word in front until there are enough.
"""

import argparse
import resource
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from nmt.bilingual.files import read_lines
from nmt.bilingual.index import Indexes
from nmt.bilingual.memories import load_memory
from nmt.languages.pair import LanguagePair
from nmt.pipeline.recall import Recall

UNIT = '<tu creationdate="20260101T000000Z"><tuv xml:lang="de-DE"><seg>{}</seg></tuv><tuv xml:lang="en-US"><seg>{}</seg></tuv></tu>\n'  # noqa: E501
LOOKUPS = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--entries", type=int, default=500_000)
    arguments = parser.parse_args()
    pairs = [line.split("\t")[:2] for line in read_lines(arguments.pairs)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.tmx")
        with path.open("w", encoding="utf-8") as file:
            file.write("<tmx><body>\n")
            for number, pair in enumerate(islice(cycle(pairs), arguments.entries)):
                file.write(UNIT.format(*(escape(f"{'X' * (number // len(pairs))} {text}") for text in pair)))
            file.write("</body></tmx>")
        started = time.process_time()
        indexes = Indexes([load_memory(path)])
        loaded = time.process_time()
        recall = Recall(indexes.of_pair("de", "en"), LanguagePair.of("de", "en"))
        print(f"{path.stat().st_size / 1e6:.0f} MB of TMX: read in {loaded - started:.1f} s of CPU time")
        print(f"One direction indexed in {time.process_time() - loaded:.1f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")
    sentences = [source for source, _ in pairs[:: max(1, len(pairs) // LOOKUPS)]]
    for name, texts in (("stored", sentences), ("new", [f"Heute {text}" for text in sentences])):
        started = time.process_time()
        found = sum(recall.translation(text, {}) is not None for text in texts)
        milliseconds = 1000 * (time.process_time() - started) / len(texts)
        print(f"{len(texts)} {name} sentences: {found} found, {milliseconds:.3f} ms each")


if __name__ == "__main__":
    main()

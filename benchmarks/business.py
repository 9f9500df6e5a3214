"""Scores the default models on company documents, through the pipeline as it is served.

    python -m benchmarks.business [SEGMENTS.jsonl] [--to de] [--model MODEL] [--show]

A line of the file has `document`, `source_lang`, `source` and `reference`, and may have `translation`, which is an
earlier output to compare with. The default file was written by a language model, and nothing is trained on it.
`without_phrases` leaves out the segments of which a language profile translates any part, such as labels and greetings.
"""

import argparse
import json
import time
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from docnmt import Hardware, ModelPool, Segment
from nmt.languages.pair import LanguagePair
from nmt.pipeline.set_phrases import Parts, SetPhrases
from train.metrics.bleu_chrf import chrf

SEGMENTS = Path(__file__).with_name("business_segments.jsonl")
OTHER = {"de": "en", "en": "de"}

Row = dict[str, str]


def translated(pool: ModelPool, rows: Sequence[Row], target_lang: str) -> list[Segment]:
    segments = []
    for _, document in groupby(rows, itemgetter("document")):
        sources = [row["source"] for row in document]
        segments += pool.translate(sources, target_lang, source_lang=OTHER[target_lang]).segments
    return segments


def scores(pairs: Sequence[tuple[Row, Segment]]) -> dict[str, float]:
    outputs = {"chrf": [segment.translation for _, segment in pairs]}
    if all("translation" in row for row, _ in pairs):
        outputs["stored_chrf"] = [row["translation"] for row, _ in pairs]
    metric = chrf([row["reference"] for row, _ in pairs])
    figures = {name: round(metric.corpus_score(lines, None).score, 1) for name, lines in outputs.items()}
    return {"segments": len(pairs), **figures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("segments", nargs="?", type=Path, default=SEGMENTS)
    parser.add_argument("--to", nargs="+", choices=OTHER, default=list(OTHER))
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--threads", type=int)
    parser.add_argument("--show", action="store_true", help="print each source, its translation and its reference")
    arguments = parser.parse_args()
    pool = ModelPool(arguments.model, Hardware(threads=arguments.threads))
    all_rows = [json.loads(line) for line in arguments.segments.read_text(encoding="utf-8").splitlines()]
    for target_lang in arguments.to:
        rows = [row for row in all_rows if row["source_lang"] == OTHER[target_lang]]
        pool.translator(OTHER[target_lang], target_lang)  # so that loading is not timed
        start = time.process_time()
        pairs = list(zip(rows, translated(pool, rows, target_lang), strict=True))
        seconds = round(time.process_time() - start, 1)
        for row, segment in pairs if arguments.show else ():
            print(row["source"], segment.translation, row["reference"], sep="\n    ")
        phrases = SetPhrases(LanguagePair.of(OTHER[target_lang], target_lang), (), lambda: False)
        by_model = [(row, segment) for row, segment in pairs if phrases.parts(row["source"]) == Parts(row["source"])]
        print(
            json.dumps(
                {"to": target_lang, "cpu_seconds": seconds, "all": scores(pairs), "without_phrases": scores(by_model)}
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()

"""Measures what a model's habits (`nmt/habits.py`) and `max_tokens` are chosen from, on a development corpus.

python -m benchmarks.habits --model FOLDER --corpus flores-dev
"""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from random import Random

import numpy as np

from docnmt import ModelPool
from nmt.decoding.subword_model import SubwordModel
from nmt.safeguards.attempts import MIN_JUDGED_TOKENS
from nmt.safeguards.stand_ins import StandIns
from nmt.text_model import Output, Request, TextModel, wait_for
from train.corpus import Corpus, Pair
from train.metrics import corpus_bleu

STAND_INS = ["Q{}Z", "X{}", "X{}X", "QZ{}", "ZX{}Q", "XX{}", "#{}", "[{}]"]
WORD = re.compile(r"\b[^\W\d]{4,}\b")
SHORT_WORDS = 6
THRESHOLDS = (-0.2, -0.3, -0.4, -0.5, -0.6, -0.7, -0.8, -0.9, -1.0)
MARGINS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)
LENGTHS = (64, 80, 96, 112, 128, 160, 192)  # tokens


def translate(model: TextModel, sources: Iterable[str]) -> list[Output]:
    return wait_for(model.translate([Request(source) for source in sources]))


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(heads)} |\n|{'--:|' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)


def percent(flags: Iterable[object]) -> float:
    return float(100 * np.mean([bool(flag) for flag in flags]))


def short_clauses(pairs: Sequence[Pair]) -> list[str]:
    """The corpus's short clauses take the place of headings and labels."""
    clauses = (clause.strip() for pair in pairs for clause in re.split(r"[,;:().\"]", pair.source))
    return [clause for clause in dict.fromkeys(clauses) if WORD.search(clause) and len(clause.split()) <= SHORT_WORDS]


def stand_ins(model: TextModel, pairs: Sequence[Pair]) -> None:
    def kept(pattern: str, texts: Sequence[str], most: int) -> float:
        written, random, sources, counts = StandIns(pattern), Random(0), [], []
        for text in texts:
            words = text.split()
            long = [place for place, word in enumerate(words) if WORD.match(word)]
            places = sorted(random.sample(long, min(len(long), random.randint(1, most))))
            for number, place in enumerate(places, 1):
                words[place] = WORD.sub(written.write(number), words[place], count=1)
            sources.append(" ".join(words))
            counts.append(len(places))
        outputs = translate(model, sources)
        found = [sorted(int(match[1]) for match in written.pattern.finditer(output.text)) for output in outputs]
        return percent(numbers == list(range(1, count + 1)) for numbers, count in zip(found, counts, strict=True))

    sentences, clauses = [pair.source for pair in pairs[::2]], [c for c in short_clauses(pairs) if " " in c]
    rows = ((f"`{p.format(1)}`", kept(p, sentences, 3), kept(p, clauses, 1)) for p in STAND_INS)
    table("Each stand-in came back exactly once (%)", ["Stand-in", "1 to 3 in a sentence", "1 in a clause"], rows)


def confidence(model: TextModel, pairs: Sequence[Pair]) -> None:
    """A threshold should flag next to no real text. Shuffled words mean nothing, and show what it can catch."""
    random = Random(0)

    def confidences(sources: Sequence[str], *, short: bool) -> list[float]:
        """As the safeguards judge them: for a short source, surplus length counts against the output."""
        values = []
        for output in translate(model, sources):
            surplus = (output.target_tokens + 1) / (model.habits.usual_growth * output.source_tokens + 1)
            if output.target_tokens >= MIN_JUDGED_TOKENS:
                values.append(output.confidence * (max(1, surplus) if short else 1))
        return values

    columns, heads = [], ["Threshold"]
    for name, texts in (("sentences", [pair.source for pair in pairs]), ("clauses", short_clauses(pairs))):
        shuffled = [" ".join(random.sample(words, len(words))) for words in map(str.split, texts[:300])]
        columns += [confidences(sources, short=name == "clauses") for sources in (texts, shuffled)]
        heads += [f"Of {len(columns[-2])} {name}", f"Of {len(columns[-1])} shuffled {name}"]
    rows = ((limit, *(percent(value < limit for value in column) for column in columns)) for limit in THRESHOLDS)
    table("Flagged as unsure (%)", heads, rows)


def growth(model: TextModel, pairs: Sequence[Pair]) -> None:
    ratios = [output.target_tokens / output.source_tokens for output in translate(model, short_clauses(pairs))]
    shares = (50, 90, 95, 99)
    rows = zip(shares, np.percentile(ratios, shares).tolist(), strict=True)
    table("Output tokens for each source token of a clause", ["Percentile", "Growth"], rows)


def no_copy(model: TextModel, pairs: Sequence[Pair]) -> None:
    """Words and runs of words that the model copies are translated again, with their first word forbidden.

    The retry does harm where the reference has the copy, and mends where the reference has the retry instead.
    """

    def plain(text: str) -> str:
        return " ".join(["", *re.findall(r"\w+", text.lower()), ""])

    rows = []
    for length in (1, 2, 3):
        run = re.compile(rf"(?=({' '.join([WORD.pattern] * length)}))")
        references = {text.capitalize(): plain(pair.target) for pair in pairs for text in run.findall(pair.source)}
        outputs = dict(zip(references, translate(model, references), strict=True))
        copied = [text for text, output in outputs.items() if plain(output.text) == plain(text)]
        requests = [Request(f"{text}.", avoided=(text.split()[0].lower(), text.split()[0])) for text in copied]
        harms, mends = [], []
        for text, retry in zip(copied, wait_for(model.translate(requests)), strict=True):
            if plain(retry.text) != plain(text) and plain(text) in references[text]:
                harms.append(outputs[text].score - retry.score)
            elif plain(retry.text) != plain(text) and plain(retry.text) in references[text]:
                mends.append(outputs[text].score - retry.score)
        counts = [
            f"{sum(gap <= margin for gap in mends)} / {sum(gap <= margin for gap in harms)}" for margin in MARGINS
        ]
        rows.append((length, len(copied), *counts))
    table("Copies mended / harmed, by margin", ["Words", "Copies", *map(str, MARGINS)], rows)


def lengths(model: TextModel, pairs: Sequence[Pair]) -> None:
    """Neighbouring sentences are joined by commas into one long one, and compared with their own translations."""
    alone = dict(zip(pairs, translate(model, [pair.source for pair in pairs]), strict=True))

    def joined(texts: Iterable[str]) -> str:
        return ", ".join(text.rstrip(".") for text in texts) + "."

    def row(limit: int) -> Sequence[object]:
        groups: list[list[Pair]] = [[]]
        for pair in pairs:
            if model.count_tokens(joined(own.source for own in [*groups[-1], pair])) > limit:
                groups.append([])
            groups[-1].append(pair)
        groups = [group for group in groups if model.count_tokens(joined(own.source for own in group)) > limit - 16]
        whole = [output.text for output in translate(model, [joined(own.source for own in g) for g in groups])]
        apart = [joined(alone[own].text for own in group) for group in groups]
        references = [joined(own.target for own in group) for group in groups]
        lost = percent(len(one) < 0.9 * len(other) for one, other in zip(whole, apart, strict=True))
        return (
            f"{limit - 15} to {limit}",
            len(groups),
            corpus_bleu(whole, references) - corpus_bleu(apart, references),
            lost,
        )

    table("Long inputs", ["Tokens", "Inputs", "Change in BLEU", "Shorter by over a tenth (%)"], map(row, LENGTHS))


MEASURES: list[Callable[[TextModel, Sequence[Pair]], None]] = [stand_ins, confidence, growth, no_copy, lengths]


def main() -> None:
    measures = {measure.__name__: measure for measure in MEASURES}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", required=True)
    parser.add_argument("--corpus", required=True, help="a/dev means a/dev.pt and a/dev.en")
    parser.add_argument("--only", nargs="+", choices=measures, default=list(measures))
    arguments = parser.parse_args()

    translator = ModelPool([arguments.model]).translator()
    engine, direction = translator.engine, translator.direction
    model = SubwordModel(engine, translator.builder, engine.manifest.task_alone, engine.manifest.search)
    pairs = list(Corpus(arguments.corpus, direction.source_lang, direction.target_lang))
    print(f"{direction.pair}, {len(pairs)} sentence pairs")
    for name in arguments.only:
        measures[name](model, pairs)


if __name__ == "__main__":
    main()

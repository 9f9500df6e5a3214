"""Measures the check of meaning, and the limits (`nmt/habits.py`) that it should have.

    python -m benchmarks.meaning labelled --models en-de-concat de-en-cascade --files business.jsonl
    python -m benchmarks.meaning made-up --models pt-en-firefox en-pt-firefox --corpus flores-dev
    python -m benchmarks.meaning cost --models de-en-cascade en-de-concat --corpus newstest2017/test --every 10

`labelled` reads JSON lines with `document`, `source_lang`, `source`, `translation` and a `label`: fine, minor, major or
critical. It always adds labelled_segments.jsonl, whose sources are model-written and whose translations, by the T5
models, are model-labelled. `made-up` serves where there are no labels, and spoils a corpus's references on purpose.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import regex

from benchmarks.habits import percent, table
from docnmt import ModelPool, Options, Segment
from nmt.habits import MeaningLimits
from nmt.pipeline.checking import Pairs, check_pairs, meaning_evidence
from nmt.pipeline.translator import Translator
from train.corpus import Corpus
from train.metrics import corpus_bleu

SERIOUS = ("major", "critical")
FALSE_ALARMS = 6  # the percentage of fine translations that the limits may doubt, together with the rules
GRID = np.arange(0.5, 15, 0.05).round(2).tolist()
OWN_LABELS = Path(__file__).with_name("labelled_segments.jsonl")
TURN = 2  # documents
WORD = regex.compile(r"\b\p{L}{5,}\b")


class Signals(NamedTuple):
    """One sentence's, in nats, and scaled down for a long sentence as its limits are scaled up."""

    forward: float  # the gap of a foreign translation, and otherwise the hesitation
    loss: float | None
    is_foreign: bool
    omits: bool  # a word of a label, which no limit decides

    def risk(self, limits: MeaningLimits) -> float:
        alone = self.forward / (limits.gap if self.is_foreign else limits.hesitation)
        return alone if self.is_foreign or self.loss is None else (alone + self.loss / limits.loss) / 2


class Measured(NamedTuple):
    by_rules: bool  # a rule doubts the pair
    signals: list[Signals]

    def is_doubted(self, limits: MeaningLimits) -> bool:
        return self.by_rules or any(sentence.omits or sentence.risk(limits) > 1 for sentence in self.signals)


class Labelled(NamedTuple):
    document: str
    label: str
    has_reverse: bool
    measured: Measured


def measure(translator: Translator, pairs: Pairs) -> list[Measured]:
    by_rules = check_pairs(pairs, translator.languages, [], lambda done, total: None)
    measured, limits = [Measured(bool(pair.doubts), []) for pair in by_rules], shipped(translator)
    for piece, evidence in meaning_evidence(pairs, translator.languages, translator.judges(), lambda: None).items():
        if evidence:
            (source, translation), (forward, reverse, omitted) = piece.texts(pairs), evidence
            loss = reverse.measured(source)[0] / reverse.limit * limits.loss if reverse else None
            limit = limits.gap if forward.is_foreign else limits.hesitation
            value = forward.measured(translation)[0] / forward.limit * limit
            measured[piece.pair].signals.append(Signals(value, loss, forward.is_foreign, bool(omitted)))
    return measured


def shipped(translator: Translator) -> MeaningLimits:
    limits = translator.engine.manifest.habits.meaning
    assert limits, f"Give {translator.name} some limits to start from, in its manifest."
    return limits


def fitted(items: Sequence[Labelled], limits: MeaningLimits) -> MeaningLimits:
    """The lowest limits that doubt few enough fine translations.

    The hesitation's is set on a direction without a reverse model, and then the loss's on one with such a model.
    """
    for field, has_reverse in (("hesitation", False), ("loss", True)):
        if fine := [item.measured for item in items if item.label == "fine" and item.has_reverse == has_reverse]:
            candidates = [limits.model_copy(update={field: value}) for value in GRID]
            shares = [percent(measured.is_doubted(candidate) for measured in fine) for candidate in candidates]
            limits = next(
                c for c, share in zip(candidates, shares, strict=True) if share <= max(FALSE_ALARMS, shares[-1])
            )
    return limits


def read_labelled(translator: Translator, file: Path) -> list[Labelled]:
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if row["source_lang"] == translator.direction.source_lang]
    measured = measure(translator, [(row["source"], row["translation"]) for row in rows])
    has_reverse = translator.judges()[0].reverse is not None
    return [Labelled(row["document"], row["label"], has_reverse, m) for row, m in zip(rows, measured, strict=True)]


def labelled(translators: Sequence[Translator], files: Sequence[Path]) -> None:
    """Each document is judged with limits that were set on the others."""
    sets: dict[str, list[Labelled]] = {}
    everything, limits = [], shipped(translators[0])
    for file in files:
        by_pair = {f"{file.name}, {t.direction.pair}": read_labelled(t, file) for t in translators}
        sets |= by_pair | {file.name: [item for items in by_pair.values() for item in items]}
        everything += sets[file.name]
    documents = {item.document for item in everything}
    held_out = {name: fitted([item for item in everything if item.document != name], limits) for name in documents}
    ways: dict[str, Callable[[Labelled], bool]] = {
        "rules alone": lambda item: item.measured.by_rules,
        "cross-validated": lambda item: item.measured.is_doubted(held_out[item.document]),
        "shipped limits": lambda item: item.measured.is_doubted(limits),
    }
    groups = {"Major or critical": SERIOUS, "Critical": ("critical",), "Minor": ("minor",), "Fine": ("fine",)}
    lines = []
    for name, items in sets.items():
        for way, is_doubted in ways.items():
            flags = ([is_doubted(item) for item in items if item.label in labels] for labels in groups.values())
            lines.append(
                (name, way, *(f"{sum(own)} of {len(own)} ({percent(own):.0f}%)" if own else "" for own in flags))
            )
    table("Doubted", ["Set", "Check", *groups], lines)
    print(f"\nSet on all documents: {fitted(everything, limits)}. Shipped: {limits}.")


def spoiled(pairs: Pairs) -> dict[str, Pairs]:
    random, words = Random(0), [word for _, target in pairs for word in WORD.findall(target)]
    replaced, shortened, cut = [], [], []
    for source, target in pairs:
        if found := list(WORD.finditer(target)):
            start, end = random.choice(found).span()
            replaced.append((source, target[:start] + random.choice(words) + target[end:]))
        if (count := len(own := target.split())) >= 8:
            start = random.randrange(1, count - count // 4)
            shortened.append((source, " ".join(own[:start] + own[start + count // 4 :])))
            cut.append((source, " ".join(own[: -(count // 4)]).rstrip(",") + "."))
    others = [(source, target) for (source, _), (_, target) in zip(pairs, [*pairs[1:], pairs[0]], strict=True)]
    return {"a word replaced": replaced, "a quarter left out": shortened, "its end cut off": cut, "another's": others}


def made_up(translator: Translator, pairs: Pairs) -> None:
    own = translator.translate([source for source, _ in pairs], Options(use_context=False, check="rules")).segments
    kinds = {"the model's own": [(s.source, s.translation) for s in own], "references": pairs}
    kinds |= spoiled(pairs[::2])
    limits, rows = shipped(translator), []
    for kind, texts in kinds.items():
        measured = measure(translator, texts)
        signals = [signal for m in measured for signal in m.signals]
        values = (
            [s.forward for s in signals if not s.is_foreign],
            [s.loss for s in signals if s.loss is not None and not s.is_foreign],
            [s.forward for s in signals if s.is_foreign],
        )
        shares = percent(m.by_rules for m in measured), percent(m.is_doubted(limits) for m in measured)
        rows.append((kind, len(texts), *shares, *(float(np.percentile(own, 90)) if own else "" for own in values)))
    heads = ["Translations", "Pairs", "By rules (%)", "Doubted (%)", "Hesitation", "Loss", "Gap"]
    table(f"{translator.direction.pair}, with each signal's 90th percentile", heads, rows)


def cost(translator: Translator, documents: Sequence[Pairs]) -> None:
    """The two ways take turns, so that other load on the machine weighs on both alike."""
    seconds, segments = {"rules": 0.0, "full": 0.0}, {"rules": list[Segment](), "full": list[Segment]()}
    translator.translate([source for source, _ in documents[0][:5]], Options())  # the first call is slower
    for start in range(0, len(documents), TURN):
        sources = [[source for source, _ in pairs] for pairs in documents[start : start + TURN]]
        for options in (Options(check="rules"), Options())[:: -1 if start // TURN % 2 else 1]:
            started = time.process_time()
            segments[options.check] += chain.from_iterable(translator.translate_documents(sources, options))
            seconds[options.check] += time.process_time() - started
    references, rows = [target for pairs in documents for _, target in pairs], []
    for check, own in segments.items():
        changed = sum(new.translation != old.translation for new, old in zip(own, segments["rules"], strict=True))
        bleu = corpus_bleu([segment.translation for segment in own], references)
        rows.append((check, len(own), seconds[check], changed, bleu, percent(segment.doubts for segment in own)))
    table(translator.direction.pair, ["Check", "Sentences", "CPU seconds", "Changed", "BLEU", "Doubted (%)"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["labelled", "made-up", "cost"])
    parser.add_argument("--models", nargs="+", required=True, help="of one family, for both directions")
    parser.add_argument("--files", type=Path, nargs="*", default=[])
    parser.add_argument("--corpus", help="a/dev means a/dev.pt and a/dev.en")
    parser.add_argument("--every", type=int, default=1, help="take every Nth pair, or for `cost` every Nth document")
    arguments = parser.parse_args()

    pool = ModelPool(arguments.models)
    translators = [pool.translator(*pair) for pair in pool.pairs()]
    if arguments.measure == "labelled":
        labelled(translators, [*arguments.files, OWN_LABELS])
        return
    for translator in translators:
        corpus = Corpus(arguments.corpus, translator.direction.source_lang, translator.direction.target_lang)
        if arguments.measure == "made-up":
            made_up(translator, [(pair.source, pair.target) for pair in corpus][:: arguments.every])
        else:
            documents = corpus.documents()[:: arguments.every]
            cost(translator, [[(pair.source, pair.target) for pair in pairs] for pairs in documents])


if __name__ == "__main__":
    main()

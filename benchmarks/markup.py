"""How often inline markup lands on exactly the right words, where the translation has those words.

- tags: Hanneman and Dinu's (2020) EUR-Lex tags that cover only a part of their segment, with the reference's words.
- terms: single words of a corpus, each with the word that nearly always occurs together with it.
- phrases: two to six words that begin and end with such pairs, by a looser rule. Their labels are the least certain.

Sentences alternate between a half for tuning and a held-out half. Names and numbers are left out of the last two kinds,
since they need no model.

python -m benchmarks.markup --model de-en-cascade --tags markup/dev-eurlex --corpus newstest2017/test
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from docnmt import Hardware, ModelPool, Options, Segment
from nmt.document.spans import WORD, Range
from nmt.pipeline.translator import Translator
from train.corpus import Corpus, Pair

TERM_DICE, PHRASE_DICE, MIN_COUNT = 0.7, 0.45, 4
MAX_WORDS, MAX_PHRASE_WORDS = 30, 6
TAG, ELEMENT = re.compile(r"<[^>]+>"), re.compile(r'<g id="(\d+)">([^<]*)</g>')
Dice = dict[tuple[str, str], float]


class Case(NamedTuple):
    kind: str
    held_out: bool
    source: str
    stretch: Range
    translation: str
    right: Range


def word_ranges(text: str, within: Range | None = None) -> list[Range]:
    start, end = within or (0, len(text))
    return [word.span() for word in WORD.finditer(text) if word.start() < end and word.end() > start]


def words(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


def tagged(pairs: list[Pair]) -> Iterator[tuple[str, Range, list[str]]]:
    """Each source without its tags, a stretch that was tagged, and the reference's words for it."""
    for pair in {pair.source: pair for pair in pairs}.values():
        references, source = dict(ELEMENT.findall(pair.target)), TAG.sub("", pair.source)
        for element in ELEMENT.finditer(pair.source):
            start = len(TAG.sub("", pair.source[: element.start()])) + len(element[2]) - len(element[2].lstrip())
            reference = words(references.get(element[1], ""))
            if reference and 0 < len(words(element[2])) < len(words(source)):
                yield source, (start, start + len(element[2].strip())), reference


def dice_coefficients(pairs: list[Pair]) -> Dice:
    sets = [(set(words(pair.source)), set(words(pair.target))) for pair in pairs]
    sources, targets = (Counter(word for both in sets for word in both[side]) for side in (0, 1))
    together = Counter(pair for both in sets for pair in product(*both))
    dice = {(a, b): 2 * count / (sources[a] + targets[b]) for (a, b), count in together.items() if count >= MIN_COUNT}
    return {pair: value for pair, value in dice.items() if value >= PHRASE_DICE}


def links(source: list[str], target: list[str], dice: Dice) -> dict[int, int]:
    """The places of the words that have one partner on the other side, and no rival for it."""
    found = [(i, j) for (i, a), (j, b) in product(enumerate(source), enumerate(target)) if a == b or (a, b) in dice]
    sources, targets = (Counter(link[side] for link in found) for side in (0, 1))
    return {i: j for i, j in found if sources[i] == targets[j] == 1}


def terms(source: list[str], target: list[str], dice: Dice) -> list[tuple[int, int]]:
    pairs = ((i, j, source[i], target[j]) for i, j in links(source, target, dice).items())
    return [(i, j) for i, j, a, b in pairs if a != b and min(len(a), len(b)) > 3 and dice[a, b] >= TERM_DICE]


def phrases(source: list[str], target: list[str], dice: Dice) -> Iterator[tuple[Range, Range]]:
    """As first and last words. No link may leave a phrase, and the two sides must be about as long."""
    linked = links(source, target, dice)
    for first, last in combinations(linked, 2):
        low, high = linked[first], linked[last]
        closed = all((first <= i <= last) == (low <= j <= high) for i, j in linked.items())
        similar = last - first < MAX_PHRASE_WORDS and abs(last - first - high + low) <= 1
        if closed and similar and source[first : last + 1] != target[low : high + 1]:
            yield (first, last), (low, high)


def sentences_with_terms(pairs: list[Pair], dice: Dice, count: int) -> list[str]:
    """Each has a term that no earlier one has."""
    chosen, seen = [], set[str]()
    for pair in pairs:
        source = words(pair.source)
        new = {source[i] for i, _ in terms(source, words(pair.target), dice)} - seen
        if len(source) <= MAX_WORDS and new:
            chosen.append(pair.source)
            seen |= new
    return chosen[:count]


def translations(translator: Translator, sources: list[str], cache: Path | None) -> dict[str, str]:
    known: dict[str, str] = json.loads(cache.read_bytes()) if cache and cache.exists() else {}
    new = [source for source in dict.fromkeys(sources) if source not in known]
    segments = translator.translate(new, Options(use_context=False, check="rules")).segments
    known |= {source: segment.translation for source, segment in zip(new, segments, strict=True)}
    if cache:
        cache.write_text(json.dumps(known))
    return known


def find_cases(translator: Translator, tags: str, corpus: str, count: int, cache: Path | None) -> Iterator[Case]:
    languages = translator.direction.source_lang, translator.direction.target_lang
    elements, pairs = list(tagged(list(Corpus(tags, *languages)))) if tags else [], list(Corpus(corpus, *languages))
    dice = dice_coefficients(pairs)
    sentences = sentences_with_terms(pairs, dice, count)
    translated = translations(translator, [*(source for source, _, _ in elements), *sentences], cache)

    def covering(text: str, first: int, last: int) -> Range:
        return word_ranges(text)[first][0], word_ranges(text)[last][1]

    for number, (source, stretch, reference) in enumerate(elements):
        written = words(text := translated[source])
        starts = [n for n in range(len(written)) if written[n : n + len(reference)] == reference]
        if len(starts) == 1:
            right = covering(text, starts[0], starts[0] + len(reference) - 1)
            yield Case("tags", number % 2 == 1, source, stretch, text, right)
    for number, source in enumerate(sentences):
        sides = words(source), words(text := translated[source]), dice
        found = [("terms", (i, i), (j, j)) for i, j in terms(*sides)]
        found += [("phrases", *phrase) for phrase in list(phrases(*sides))[::3][:2]]
        for kind, marked, expected in found:
            yield Case(kind, number % 2 == 1, source, covering(source, *marked), text, covering(text, *expected))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", required=True)
    parser.add_argument("--tags", default="", help="a corpus with <g> tags on both sides")
    parser.add_argument("--corpus", required=True, help="a/test means a/test.de and a/test.en")
    parser.add_argument("--sentences", type=int, default=200)
    parser.add_argument("--cache", type=Path, help="a JSON file that keeps the translations between runs")
    parser.add_argument("--errors", action="store_true", help="print the errors of the half for tuning")
    arguments = parser.parse_args()

    translator = ModelPool([arguments.model], Hardware(threads=1)).translator()
    cases = list(find_cases(translator, arguments.tags, arguments.corpus, arguments.sentences, arguments.cache))
    started = time.process_time()
    stretches = [(Segment(source=case.source, translation=case.translation), case.stretch) for case in cases]
    places = translator.begin(Options(), None).find_stretches(stretches)
    seconds, counts = time.process_time() - started, Counter[tuple[str, bool, bool]]()
    for case, place in zip(cases, places, strict=True):
        exact = word_ranges(case.translation, place) == word_ranges(case.translation, case.right)
        counts[case.kind, case.held_out, exact] += 1
        if arguments.errors and not exact and not case.held_out:
            texts = case.source[slice(*case.stretch)], *(case.translation[slice(*part)] for part in (case.right, place))
            print(*texts, sep=" | ")
    print(f"{translator.name}: {1000 * seconds / len(cases):.0f} ms of CPU time for each stretch\n")
    print("| Kind | Tuning half | Held-out half |\n|---|--:|--:|")
    for kind in dict.fromkeys(case.kind for case in cases):
        halves = [
            (counts[kind, half, True], counts[kind, half, True] + counts[kind, half, False]) for half in (False, True)
        ]
        print(f"| {kind} |", *(f"{right} of {total} ({right / max(1, total):.0%}) |" for right, total in halves))


if __name__ == "__main__":
    main()

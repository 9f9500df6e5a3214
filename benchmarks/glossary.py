"""Measures a glossary of 205 terms of trade and engineering, on model-written sentences that have each of them.

python -m benchmarks.glossary en de --show
python -m benchmarks.glossary pt en --model pt-en-firefox
python -m benchmarks.glossary de en --speed

A sentence's row names the terms that apply in it, so the count does not rest on docnmt's own matching. `--show` prints
the translations, whose grammar a reader must judge. `--speed` times glossaries at the limits, and needs no model.
"""

import argparse
import csv
import time
import unicodedata
from pathlib import Path
from random import Random

from sacrebleu import corpus_chrf

from docnmt import Hardware, ModelPool, Options
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import profile
from nmt.results import MAX_TERMS
from nmt.safeguards.glossary.matching import Glossary


def read_rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def has_term(translation: str, term: str, language: str, is_verb: bool) -> bool:
    """Whether each word of the term is there, without its accents and its ending. A verb's stem may change."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFD", text.lower()).encode("ascii", "ignore").decode()

    grammar = profile(language).inflection
    forms = [form.text for form in grammar.verb_forms(grammar.infinitive(term))] if is_verb else [term]
    return any(
        all(word[: max(3, len(word) - 2)] in plain(translation) for word in plain(form).split()) for form in forms
    )


def measure_translations(source: str, target: str, model: str, sentences: list[dict[str, str]], show: bool) -> None:
    terms = {row["en"]: row for row in read_rows("glossary_terms.tsv")}
    glossary = {row[source]: row[target] for row in terms.values()}
    translator = ModelPool([model], Hardware(threads=1)).translator()
    print(f"{translator.name}, {len(sentences)} sentences\n")
    print("| Glossary | Terms used | chrF | Sentences with a warning | CPU seconds |\n|---|--:|--:|--:|--:|")
    for name, options in (("None", Options()), (f"{len(glossary)} terms", Options(glossary=glossary))):
        started = time.process_time()
        segments = [own for [own] in translator.translate_documents([[row[source]] for row in sentences], options)]
        seconds = time.process_time() - started
        used = [
            [
                has_term(segment.translation, terms[term][target], target, term.startswith("to "))
                for term in row["terms"].split(",")
            ]
            for row, segment in zip(sentences, segments, strict=True)
        ]
        chrf = corpus_chrf([segment.translation for segment in segments], [[row[target] for row in sentences]]).score
        warned = sum(bool(segment.warnings) for segment in segments)
        print(f"| {name} | {sum(map(sum, used))} of {sum(map(len, used))} | {chrf:.1f} | {warned} | {seconds:.1f} |")
    for segment, own in zip(segments, used, strict=True) if show else ():
        print(f"\n{segment.source}\n{segment.translation}", "(a term is missing)" * (not all(own)), *segment.warnings)


def measure_speed(source: str, target: str, sentences: list[str]) -> None:
    random, rows = Random(0), read_rows("glossary_terms.tsv")
    words = [word for sentence in sentences for word in sentence.split()]

    def made_up(term: str) -> str:
        start = "".join(random.choices("abdeiklmnorstu", k=5))
        return (
            term.replace("to ", f"to {start}")
            if term.startswith("to ")
            else (start + term.lower()).capitalize()
            if term.istitle()
            else start + term
        )

    glossaries = {
        "Usual terms": {made_up(row[source]): row[target] for row in rows * (MAX_TERMS // len(rows))},
        "Long terms": {" ".join(random.choices(words, k=random.randint(1, 40)))[:200]: "x" for _ in range(MAX_TERMS)},
    }
    print("| Glossary | Terms | Building (ms) | Searching a sentence (ms) |\n|---|--:|--:|--:|")
    for name, terms in glossaries.items():
        started = time.process_time()
        glossary = Glossary(terms, LanguagePair.of(source, target))
        built = time.process_time()
        for sentence in sentences:
            list(glossary.find(sentence))
        searching = (time.process_time() - built) / len(sentences)
        print(f"| {name} | {len(terms):,} | {1000 * (built - started):.0f} | {1000 * searching:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", choices=["de", "en", "pt"])
    parser.add_argument("target", choices=["de", "en", "pt"])
    parser.add_argument("--model", help="by default the pair's own")
    parser.add_argument("--last", type=int, default=0, help="use only so many sentences, from the end")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()

    source, target, sentences = (
        arguments.source,
        arguments.target,
        read_rows("glossary_sentences.tsv")[-arguments.last :],
    )
    if arguments.speed:
        measure_speed(source, target, [row[source] for row in sentences])
    else:
        measure_translations(source, target, arguments.model or f"{source}-{target}", sentences, arguments.show)


if __name__ == "__main__":
    main()

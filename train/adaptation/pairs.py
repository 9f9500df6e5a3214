"""Reads a team's translations, checks their languages, and holds some pairs out of training."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from nmt.errors import InputError
from nmt.languages.codes import language_name
from nmt.languages.detection import SourceDetection
from nmt.languages.identifier import fits_best, is_identifiable
from train.corpus import Corpus

MIN_PAIRS = 100
HELD_OUT_SHARE, MIN_HELD_OUT, MAX_HELD_OUT = 0.1, 30, 200
MAX_BYTES = 1000  # of one side
# One side may be this many times as long as the other, plus some bytes. Beyond that, the pair is misaligned.
MAX_LENGTH_RATIO, LENGTH_SLACK = 3, 20
# Two texts are near-duplicates if this share of their sequences of GRAM characters is common to both (Dice).
GRAM, NEAR_DUPLICATE = 4, 0.75
MAX_NEAR_DUPLICATES = 3  # of a held-out pair, if there is a choice; they are all lost to training

_WORD, _NUMBER = regex.compile(r"[\p{L}\p{M}\p{N}]+"), regex.compile(r"\p{N}+")


class Entry(NamedTuple):
    place: int  # in the file
    source: str
    target: str


class Split(NamedTuple):
    training: list[Entry]  # in random order, so that any beginning of it is a fair sample
    held_out: list[Entry]  # in the file's order
    skipped: Counter[str]  # by reason
    unsampled: int


def split_corpus(corpus: Corpus, languages: tuple[str, str], max_pairs: int) -> Split:
    """A larger corpus is sampled down to `max_pairs`.

    Pairs are ordered by a hash of their source. So when a memory grows and a model is adapted again, nearly all
    that is held out is still new to that model.
    """
    name, skipped = str(corpus.files[0]), Counter[str]()
    latest: dict[bytes, Entry] = {}
    for entry in _usable(corpus, skipped):
        key = hashlib.blake2b(_normalised(entry.source).encode(), digest_size=8).digest()
        skipped["repeated"] += key in latest
        latest[key] = entry
    entries = [latest[key] for key in heapq.nsmallest(max_pairs, latest)]
    if len(entries) >= MIN_PAIRS:
        _check_languages(entries, name, *languages)
    kept = [e for e in entries if not (fits_best(languages[1], e.source) and fits_best(languages[0], e.target))]
    skipped["swapped"] = len(entries) - len(kept)
    skipped += corpus.skipped
    if len(kept) < MIN_PAIRS:
        others = f" (skipped: {in_words(skipped)})" if skipped else ""
        raise InputError(
            f"{name} has {len(kept)} usable pairs{others}, and adapting needs at least {MIN_PAIRS}. "
            "Add more, or pass the file to `docnmt translate` or `docnmt serve` as --memory."
        )
    training, held_out = _hold_out(kept)
    if len(training) < MIN_PAIRS // 2:
        raise InputError(
            f"The sentences in {name} are too much alike: only {len(training)} differ enough from those that are "
            "held out for scoring. Add other sentences, or use the file as a --memory."
        )
    skipped["close to a held-out pair"] = len(kept) - len(training) - len(held_out)
    return Split(training, held_out, +skipped, len(latest) - len(entries))


def in_words(skipped: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())


def _usable(corpus: Corpus, skipped: Counter[str]) -> Iterator[Entry]:
    for place, (_, source, target) in enumerate(corpus):
        shorter, longer = sorted(len(text.encode()) for text in (source, target))
        if longer > MAX_BYTES:
            skipped["too long"] += 1
        elif source == target or not any(map(str.isalpha, source)):
            skipped["untranslated"] += 1
        elif longer > MAX_LENGTH_RATIO * shorter + LENGTH_SLACK:
            skipped["misaligned"] += 1
        else:
            yield Entry(place, source, target)


def _normalised(text: str) -> str:
    """Letter case, punctuation and the values of numbers make no difference."""
    return " ".join(_WORD.findall(_NUMBER.sub("0", text.casefold())))


def _check_languages(entries: Sequence[Entry], name: str, source: str, target: str) -> None:
    def found(texts: Iterator[str], expected: str, other: str) -> str:
        detection = SourceDetection(" ".join(texts), [expected], other)
        return (detection.unsupported_language or detection.language) if is_identifiable(expected) else expected

    sample = entries[:MIN_PAIRS]
    sides = found((e.source for e in sample), source, target), found((e.target for e in sample), target, source)
    if sides == (target, source):
        raise InputError(
            f"The columns of {name} are the wrong way round: the sources are in {language_name(target)}, and the "
            f"translations in {language_name(source)}. Correct the language codes in its header or its name."
        )
    for side, option, expected, actual in zip(
        ("sources", "translations"), ("--from", "--to"), (source, target), sides, strict=True
    ):
        if actual != expected:
            raise InputError(
                f"The {side} in {name} are in {language_name(actual)}, not in {language_name(expected)}. "
                f"Check {option} and the file's columns."
            )


def _hold_out(entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    count = min(MAX_HELD_OUT, max(MIN_HELD_OUT, round(HELD_OUT_SHARE * len(entries))))
    sides = [entry.source for entry in entries], [entry.target for entry in entries]
    alike = [by_source | by_target for by_source, by_target in zip(*(_alike(s, 2 * count) for s in sides), strict=True)]
    chosen = sorted(range(2 * count), key=lambda i: len(alike[i] - {i}) > MAX_NEAR_DUPLICATES)[:count]
    removed = set(chosen).union(*(alike[i] for i in chosen))
    return [entry for i, entry in enumerate(entries) if i not in removed], sorted(entries[i] for i in chosen)


def _alike(texts: Sequence[str], count: int) -> list[set[int]]:
    """For each of the first `count` texts, the places of its duplicates and near-duplicates."""
    queries = [_grams(text) for text in texts[:count]]
    wanted, places, sizes = set[str]().union(*queries), defaultdict[str, list[int]](list), np.zeros(len(texts))
    for place, grams in enumerate(map(_grams, texts)):
        sizes[place] = len(grams)
        for gram in grams & wanted:
            places[gram].append(place)
    index = {gram: np.array(found) for gram, found in places.items()}
    alike = []
    for grams in queries:
        common = np.bincount(np.concatenate([index[gram] for gram in grams]), minlength=len(texts))
        alike.append(set(np.flatnonzero(2 * common >= NEAR_DUPLICATE * (sizes + len(grams))).tolist()))
    return alike


def _grams(text: str) -> set[str]:
    padded = f" {_normalised(text)} ".ljust(GRAM)
    return {padded[start : start + GRAM] for start in range(len(padded) - GRAM + 1)}

"""Checking anyone's translation: by the rules and, where there are models for the pair, for its meaning."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import add
from typing import NamedTuple

from nmt.document.pairing import paired_sentences
from nmt.document.spans import Range
from nmt.languages.pair import LanguagePair
from nmt.pipeline.inline_codes import without_codes
from nmt.pipeline.run import Progress
from nmt.results import CheckedPair, Doubt
from nmt.safeguards import fragments
from nmt.safeguards.clauses import MAX_CHUNK
from nmt.safeguards.masking import mask_sentence
from nmt.safeguards.meaning.scorer import Case, Relay, Scorer
from nmt.safeguards.meaning.signals import Evidence
from nmt.safeguards.review import rule_doubts
from nmt.safeguards.setting import Setting
from nmt.text_model import Heartbeat, TextModel

SECTION = 200  # pairs that are worked on at once
MAX_LENGTHS = 2  # a model scores a text that is this many times as long as the longest that it translates
TOO_LONG = "This is too long for the check of meaning, so only the rules were applied to it."

Pairs = Sequence[tuple[str, str]]  # each source with its translation


class Judges(NamedTuple):
    """A model that reads sentences without context, and one for the reverse direction."""

    forward: TextModel
    reverse: TextModel | None


class Piece(NamedTuple):
    """A sentence of a pair, and its translation."""

    pair: int  # its number
    source: Range
    translation: Range

    def texts(self, pairs: Pairs) -> tuple[str, str]:
        source, translation = pairs[self.pair]
        return source[slice(*self.source)], translation[slice(*self.translation)]


def check_pairs(pairs: Pairs, languages: LanguagePair, legs: Sequence[Judges], progress: Progress) -> list[CheckedPair]:
    """`legs` lead from the source language to the target, directly or through a pivot. Without any, only rules run."""
    checked: list[CheckedPair] = []
    vocabulary = legs[0].forward.source if legs else None
    while section := pairs[len(checked) : len(checked) + SECTION]:
        heartbeat = partial(progress, len(checked), len(pairs))
        heartbeat()
        doubts = [rule_doubts(source, translation, languages, vocabulary) for source, translation in section]
        for piece, evidence in meaning_evidence(section, languages, legs, heartbeat).items() if legs else ():
            doubts[piece.pair] += _meaning_doubts(piece, evidence, section)
        checked += [
            CheckedPair(source=source, translation=translation, warnings=[d.message for d in found], doubts=found)
            for (source, translation), found in zip(section, doubts, strict=True)
        ]
    progress(len(pairs), len(pairs))
    return checked


def meaning_evidence(
    pairs: Pairs, languages: LanguagePair, legs: Sequence[Judges], heartbeat: Heartbeat
) -> dict[Piece, Evidence | None]:
    """The models read one sentence at a time, as they do when they translate. None is for one that is too long."""
    setting, cases, too_long = Setting(legs[0].forward, languages, {}), dict[Piece, Case](), list[Piece]()
    limit = MAX_LENGTHS * setting.model.max_tokens
    for piece in (Piece(i, *spans) for i, pair in enumerate(pairs) for spans in paired_sentences(*pair, languages)):
        heartbeat()
        source, translation = map(without_codes, piece.texts(pairs))
        if max(len(source), len(translation)) > MAX_CHUNK or setting.model.count_tokens(source) > limit:
            too_long.append(piece)
        elif (mask := mask_sentence(source, setting)).translatable:
            shown = " ".join(fragments.translation_as_shown(mask, setting, translation).split())
            cases[piece] = Case(mask.text, shown, shown)
    evidence = _scorer(legs).evidence([*cases.values()], heartbeat)
    return dict.fromkeys(too_long) | dict(zip(cases, evidence, strict=True))


def _meaning_doubts(piece: Piece, evidence: Evidence | None, pairs: Pairs) -> Iterator[Doubt]:
    source, translation = piece.texts(pairs)
    too_long = [Doubt(kind="length", message=TOO_LONG)]
    for doubt in evidence.verdict(source, translation).doubts(source, translation) if evidence else too_long:
        if doubt.source or doubt.translation:
            yield doubt.moved(partial(add, piece.source[0]), partial(add, piece.translation[0]))
        elif source == pairs[piece.pair][0].strip():
            yield doubt
        else:  # the pair has several sentences, so say which one is meant
            yield doubt.model_copy(update={"source": (piece.source,), "translation": (piece.translation,)})


def _scorer(legs: Sequence[Judges]) -> Scorer:
    first, last = legs[0], legs[-1]
    if len(legs) == 1:
        return Scorer(*first)
    reverse = Relay(last.reverse, first.reverse) if first.reverse and last.reverse else None
    return Scorer(Relay(first.forward, last.forward), reverse)

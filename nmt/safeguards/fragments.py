"""Parts of a masked sentence and of its translation, for carrying markup and emphasis from one to the other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import regex

from nmt.document.alignment import Query
from nmt.document.spans import Range
from nmt.safeguards.characters import plain_typography
from nmt.safeguards.masking import Mask
from nmt.safeguards.plain_spelling import plain_spelling
from nmt.safeguards.setting import Setting


def alignment_query(mask: Mask, stretch: Range, translation: str, setting: Setting) -> Query:
    """The stretch grows to the whole of each glossary term that it touches, because a term is translated as one."""
    start, end = stretch
    for first, stop, *_ in setting.glossary.find(mask.sentence) if mask.terms else ():
        start, end = (min(start, first), max(end, stop)) if first < end and stop > start else (start, end)
    hidden = [piece.text for piece in mask.stand_ins]
    whole = [match.span() for match in regex.finditer(r"\L<hidden>", translation, hidden=hidden)] if hidden else []
    return Query(mask.sentence, (start, end), translation, partial(as_shown, mask, setting), whole)


def without_terms(mask: Mask, setting: Setting, translation: str) -> tuple[str, str]:
    """The sentence and its translation with spaces for the words of glossary terms, which the user has settled."""
    if not mask.terms:
        return mask.sentence, translation
    in_source = [(found.start, found.end) for found in setting.glossary.find(mask.sentence)]
    terms = {term.key: replace(term, is_disclosed=True) for term in mask.terms}
    written = [found[:2] for term in terms.values() for found in term.find(translation)]
    return _blanked(mask.sentence, in_source), _blanked(translation, written)


def _blanked(text: str, ranges: Sequence[Range]) -> str:
    places = {place for start, end in ranges for place in range(start, end)}
    return "".join(" " if place in places else character for place, character in enumerate(text))


def emphasised(mask: Mask, setting: Setting) -> list[Range]:
    """The stretches of the sentence whose capitals the model did not see."""
    found = [] if mask.in_capitals else setting.source_casing.emphasised(mask.sentence)
    kept = [piece.text for piece in mask.kept if piece.needed != "if copied"] if found else []
    return [(start, end) for start, end in found if not any(mask.sentence[start:end] in text for text in kept)]


def in_capitals(fragment: str, mask: Mask) -> str:
    """A part of the translation in capitals, apart from the words of protected spans."""
    kept = " ".join(piece.text for piece in mask.kept if piece.needed == "once")
    return regex.sub(r"\w+", lambda word: word[0] if word[0] in kept else word[0].upper(), fragment)


def translation_as_shown(mask: Mask, setting: Setting, translation: str) -> str:
    """A whole translation as the model would have written it, so without the marker and emoji around it."""
    return as_shown(mask, setting, translation.removeprefix(mask.head).removesuffix(mask.tail))


def as_shown(mask: Mask, setting: Setting, fragment: str) -> str:
    """A part of the sentence or of its translation, with the stand-ins, terms and letter case that the model read."""
    for piece, number in mask.stand_ins.items():
        fragment = fragment.replace(piece.text, setting.stand_ins.write(number))
    vocabulary = setting.model.source
    fragment = plain_typography(plain_spelling(fragment, vocabulary, setting.languages.source), vocabulary)
    if terms := {term.source: term.text for term in mask.terms if term.is_disclosed and not term.in_compound}:
        fragment = regex.sub(
            r"(?<![\p{Ll}\p{Lu}])\L<words>(?!\p{Ll})", lambda word: terms[word[0]], fragment, words=terms
        )
    return (setting.source_casing.from_capitals if mask.in_capitals else setting.source_casing.from_mixed)(fragment)

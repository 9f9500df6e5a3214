"""Settling the register in which a document addresses its reader. Only the source is read, and no model."""

from collections.abc import Sequence
from functools import cache

import regex

from nmt.document.spans import Edit, Range, edited
from nmt.languages.addressing import Cues, Register
from nmt.languages.pair import LanguagePair
from nmt.pipeline.quotations import LONGEST_QUOTATION
from nmt.results import Formality
from nmt.safeguards.facts.names import given_names
from nmt.safeguards.quotation_marks import find_marks

SENTENCES_READ = 2000
LETTERHEAD = 20  # sentences, lines and cells that may stand before a salutation
SENTENCES_PER_HINT = 25  # one chatty word does not make a long text informal


class QuotedSpeech:
    """It is given each sentence of one document in turn, since a quotation may run over many of them."""

    def __init__(self, languages: LanguagePair) -> None:
        self._languages = languages
        self._single: bool | None = None  # the kind of the open quotation's mark
        self._sentences = 0  # since it was opened

    def ranges(self, sentence: str) -> list[Range]:
        self._sentences += 1
        if self._sentences > LONGEST_QUOTATION:
            self._single = None
        found, start = [], 0
        for mark in find_marks(sentence, self._languages, inside=bool(self._single)):
            if self._single is None and mark.opens:
                self._single, self._sentences, start = mark.single, 0, mark.start
            elif self._single in (None, mark.single) and not mark.opens:  # its opening mark may be missing
                found.append((start, mark.end))
                self._single, start = None, mark.end
        return found if self._single is None else [*found, (start, len(sentence))]


def document_register(sentences: Sequence[str], languages: LanguagePair, formality: Formality) -> Register | None:
    """The source's own pronouns decide first, then its salutation, and then its wording. Quoted speech does not count.

    A text without cues is formal. None leaves the choice to the model: in a single sentence without cues, and in a
    text whose own pronouns are of both registers, as a dialogue's are.
    """
    if formality != "auto":
        return formality
    speech, cues = QuotedSpeech(languages), languages.source.addressing
    texts = [
        edited(sentence, (Edit(start, end, " ") for start, end in speech.ranges(sentence)))
        for sentence in sentences[:SENTENCES_READ]
        if sentence.strip()
    ]
    formal, informal = _count(cues.formal.pronouns, texts), _count(cues.informal.pronouns, texts)
    if formal or informal:
        return "formal" if formal > 3 * informal else "informal" if informal > 3 * formal else None
    for text in texts[:LETTERHEAD]:
        if _greets(cues.formal, text, languages):
            return "formal"
        if _greets(cues.informal, text, languages):
            return "informal"
    formal, informal = _count(cues.formal.wording, texts), _count(cues.informal.wording, texts)
    if informal > formal and informal * SENTENCES_PER_HINT >= len(texts):
        return "informal"
    return "formal" if formal or len(texts) > 1 else None


def _greets(cues: Cues, text: str, languages: LanguagePair) -> bool:
    match = _compiled(cues.salutation).match(text.strip())
    name = match and match.groupdict().get("name")
    return bool(match) and (not name or name.title() in given_names(languages) | languages.source.ambiguous_names)


def _count(pattern: str, texts: Sequence[str]) -> int:
    return sum(_compiled(pattern).search(text) is not None for text in texts)


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    """It matches whole words only."""
    return regex.compile(rf"(?<![\w@#/.])(?:{pattern})(?![\w@]|\.\w)", regex.IGNORECASE)

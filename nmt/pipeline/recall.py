"""Answering a sentence from the translation memories."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import regex

from nmt.bilingual.index import Entry, Index, normalised, wording
from nmt.document.sentences import sentence_spans
from nmt.languages.pair import LanguagePair
from nmt.safeguards.protected import peel
from nmt.safeguards.values import with_new_values

MAX_ENTRY_CHARACTERS = 5000  # of an entry that is searched for a sentence, or for a change of values
_BREAKS = regex.compile(r"\s*[\n\r\t\v\f\x85\u2028\u2029]\s*")
_UNWRITABLE = regex.compile(r"[\x00-\x1f\ufffe\uffff]")


class Recall:
    """It belongs to one request. An earlier memory wins, but any exact match wins over one with other values."""

    def __init__(self, indexes: Sequence[Index], languages: LanguagePair) -> None:
        self._indexes, self._languages = indexes, languages
        self._sentence_pairs = lru_cache(256)(self._split)

    def translation(self, sentence: str, symbols: Mapping[int, str]) -> str | None:
        """`symbols` has the text of each fixed span, such as inline code, by the character that stands for it."""
        if not self._indexes:
            return None
        head, core, tail = peel(sentence)
        for before, text, after in dict.fromkeys([("", sentence, ""), (head, core, tail)]):
            if text and (found := self._look_up(text.translate(symbols))):
                found = _with_symbols(_UNWRITABLE.sub("", _BREAKS.sub(" ", found)), text, symbols)
                return found and before + found + after
        return None

    def _look_up(self, sentence: str) -> str | None:
        if found := next(filter(None, (index.exact(sentence) for index in self._indexes)), None):
            return found
        entries = [entry for index in self._indexes for entry in index.candidates(sentence)]
        sentence = normalised(sentence)
        pairs = [pair for entry in entries for pair in self._sentence_pairs(entry)]
        pairs = [pair for pair in pairs if wording(pair[0]) == wording(sentence)]
        exact = (translation for source, translation in pairs if source == sentence)
        changed = (with_new_values(source, translation, sentence, self._languages) for source, translation in pairs)
        return next(exact, None) or next(filter(None, changed), None)

    def _split(self, entry: Entry) -> list[Entry]:
        """The entry, and its sentences if both sides have as many. Any other pairing of them would be a guess."""
        if max(map(len, entry)) > MAX_ENTRY_CHARACTERS:
            return []
        sources, targets = (list(_sentences(text, own.code)) for text, own in zip(entry, self._languages, strict=True))
        pairs = [entry, *(zip(sources, targets, strict=True) if len(sources) == len(targets) else ())]
        pairs += [(peel(source)[1], peel(target)[1]) for source, target in pairs if peel(source)[0] and peel(target)[0]]
        return [(normalised(source), target) for source, target in dict.fromkeys(pairs) if source and target]


def _sentences(text: str, language: str) -> Iterator[str]:
    for line in _BREAKS.split(text):
        yield from (line[start:end] for start, end in sentence_spans(line, language))


def _with_symbols(translation: str, sentence: str, symbols: Mapping[int, str]) -> str | None:
    """Each fixed span of the sentence takes the place of its text. None if the translation lacks one."""
    used = [character for character in sentence if ord(character) in symbols]
    for symbol in sorted(used, key=lambda symbol: -len(symbols[ord(symbol)])):
        text = regex.escape(symbols[ord(symbol)])
        translation, count = regex.subn(rf"(?:(?<!\w)|(?!\w)){text}(?:(?!\w)|(?<!\w))", symbol, translation, count=1)
        if not count:
            return None
    return translation

"""Hints for a model that knows too few words: a word or term of the source is followed by its usual translation."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

import regex

from nmt.errors import InputError

MIN_PART, MAX_WORD = 4, 48  # letters
MAX_ENDING = 2  # letters of an inflection, or between a compound's parts, which are ignored
MIN_NAME_STEM = 6  # a capitalised word that merely begins with a shorter entry is likelier a name
MAX_TERM_WORDS = 7
MAX_CLAUSE = 200  # characters from a verb to its particle

GAP = " ... "  # in an entry, between a verb and the particle that ends its clause
WHOLE_WORDS, CONJUNCTIONS = "# whole words", "# conjunctions:"  # the lines that set how a lexicon is matched
QUOTED_WORDS = "# space before quoted words"  # without it, such a word is cut into other pieces than the model knows

_START, _END = r"(?=\p{L})(?<![\w@/\\#]|\w\.)(?<opening>(?<=^\W*|[.!?:]\W+))?", r"(?![\w@/\\]|\.\w)"
_WORD = regex.compile(rf"{_START}\p{{L}}++{_END}")
_WHOLE_WORD = regex.compile(rf"(?<!\w['’-]){_START}\p{{L}}++(?:['’-]\p{{L}}++){{0,{MAX_TERM_WORDS}}}+{_END}(?!-)")
_PLAIN_WORD = re.compile(r"\w{1,20}")
_LETTERS = regex.compile(r"\p{L}+")
_ORDINARY = regex.compile(r"\p{L}[\p{Ll}'-]+")  # neither an acronym nor an identifier in camel case
_OPENING_MARK = r"(?<=(?<!\S)\p{Quotation_Mark})"
_BEFORE_QUOTED = regex.compile(rf"{_OPENING_MARK}(?=\p{{Ll}}++\p{{Quotation_Mark}}(?!\w))")
_COPIED_SPACE = regex.compile(rf"{_OPENING_MARK} (?=[\p{{L}} ]{{0,{MAX_WORD}}}\p{{L}}\p{{Quotation_Mark}}(?!\w))")
_CLAUSE = regex.compile(rf"(?:[^,;:!?.]|[,.]\d){{0,{MAX_CLAUSE}}}")


class Hint(NamedTuple):
    start: int
    end: int  # of the word or term, and so the hint's place
    translation: str
    particle: int = -1  # where the verb's particle starts


class Lexicon:
    def __init__(self, text: str) -> None:
        """A line has an entry, a tab and its translation. An entry without a translation gets no hint."""
        self.entries: dict[str, str] = {}
        self._word, self._conjunctions = _WORD, set[str]()
        self._spaces_quoted = False
        for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
            entry, translation, *_ = (cell.strip().strip('"') for cell in f"{line}\t".split("\t"))
            if entry == WHOLE_WORDS:
                self._word = _WHOLE_WORD
            elif entry == QUOTED_WORDS:
                self._spaces_quoted = True
            elif entry.startswith(CONJUNCTIONS):
                self._conjunctions.update(entry.removeprefix(CONJUNCTIONS).split())
            elif "\t" in line:
                self.entries.setdefault(_key(entry), translation)
            elif entry:
                raise InputError(f"Line {number} of the lexicon has no tab between a word and its translation.")
        # The first line wins here too. A term is found in any letter case, since headings capitalise their words.
        self._terms = {entry.lower(): hint for entry, hint in reversed(self.entries.items()) if not entry.isalpha()}
        self._first_words = {word[0] for term in self._terms if (word := self._word.match(term))}
        self._openings = {" ".join(_PLAIN_WORD.findall(term)[:2]) for term in self._terms}
        self._verbs = {term.partition(GAP)[0] for term in self._terms if GAP in term}
        self._ordinary_hint = lru_cache(50_000)(self._look_up_ordinary)

    def hints(self, text: str, settled: Collection[str] = ()) -> Iterator[Hint]:
        """The longest entry at each place. Words in `settled`, which are translations already, get no hint."""
        end, particle = 0, -1
        for word in self._word.finditer(text):
            if word.start() >= end and word.start() != particle:
                hint = self._at(word)
                end, particle = hint.end, max(particle, hint.particle)
                if hint.translation and not (settled and _is_settled(text[hint.start : end], settled)):
                    yield hint

    def glossed(self, text: str, settled: Collection[str] = ()) -> str:
        """The text with a hint after each word or term that has one."""
        text = _BEFORE_QUOTED.sub(" ", text) if self._spaces_quoted else text
        pieces, done = [], 0
        for hint in self.hints(text, settled):
            pieces += [text[done : hint.end], " ", hint.translation]
            done = hint.end
        return "".join(pieces) + text[done:]

    def plain(self, glossed: str) -> str:
        """The reverse of `glossed`."""
        end = 0
        while word := self._word.search(glossed, end):
            hint = self._at(word)
            end = hint.end
            if hint.translation and not glossed[end + 1 + len(hint.translation) :][:1].isalpha():
                glossed = glossed[:end] + glossed[end:].removeprefix(f" {hint.translation}")
        return _COPIED_SPACE.sub("", glossed) if self._spaces_quoted else glossed

    def knows(self, word: str) -> bool:
        return _key(word) in self.entries or bool(self._look_up(_key(word), False))

    def _at(self, word: regex.Match[str]) -> Hint:
        written = _key(word[0])
        if written.lower() in self._first_words and (hint := self._verb(word) or self._term(word)):
            return hint
        return Hint(*word.span(), self._ordinary_hint(written, word["opening"] is not None))

    def _look_up_ordinary(self, word: str, opens_sentence: bool) -> str:
        return self._look_up(word, opens_sentence) if _ORDINARY.fullmatch(word) else ""

    def _term(self, first: regex.Match[str]) -> Hint | None:
        text, start = first.string, first.start()
        # Few words are followed by the second word of a term.
        opening = _PLAIN_WORD.findall(_key(text[start : start + 2 * MAX_WORD]).lower())[:2]
        if self._openings.isdisjoint([" ".join(opening), *opening[:1]]):
            return None
        for word in reversed(list(islice(self._word.finditer(text, start), MAX_TERM_WORDS))):
            if (term := _key(text[start : word.end()]).lower()) in self._terms:
                return Hint(start, word.end(), self._terms[term])
        return None

    def _verb(self, word: regex.Match[str]) -> Hint | None:
        """The hint for a verb together with the last word of its clause."""
        if (verb := _key(word[0]).lower()) not in self._verbs or not (word[0].islower() or word["opening"] is not None):
            return None
        clause = _CLAUSE.match(word.string, word.end())
        following = self._word.finditer(word.string, *clause.span()) if clause else ()
        for last in [*takewhile(lambda other: other[0] not in self._conjunctions, following)][-1:]:
            translation = self._terms.get(verb + GAP + _key(last[0]))
            if translation is not None and not word.string[last.end() :].lstrip()[:1].isdigit():
                return Hint(*word.span(), translation, last.start())
        return None

    def _look_up(self, word: str, opens_sentence: bool) -> str:
        spellings = [word, word.lower()] if opens_sentence else [word]
        spellings += [word.capitalize()] * (not word[0].isascii())  # masking lowers a capital that the model lacks
        if (known := next((own for own in spellings if own in self.entries), None)) is not None:
            return self.entries[known]
        if len(word) > MAX_WORD or self._word is _WHOLE_WORD:
            return ""
        for spelling in spellings:
            for stem in self._stems(spelling):
                if len(stem) >= MIN_NAME_STEM or spelling.islower():
                    return self.entries[stem]
        return self._compound(word)

    def _compound(self, word: str) -> str:
        """The hints of a compound's two parts. Both must be known, and the second is as long as it can be."""
        for cut in range(MIN_PART, len(word) - MIN_PART + 1):
            last = word[cut:].capitalize() if word.istitle() else word[cut:]
            ends = self._stems(last)
            starts = (stem for first in (word[:cut].capitalize(), word[:cut].lower()) for stem in self._stems(first))
            if (end := next(ends, None)) and (start := next(starts, None)):
                return f"{self.entries[start] or start} {self.entries[end] or end}"
        return ""

    def _stems(self, word: str) -> Iterator[str]:
        stems = (word[: len(word) - ending] for ending in range(MAX_ENDING + 1))
        return (stem for stem in stems if len(stem) >= MIN_PART and stem in self.entries)


def words_of(terms: Iterable[str]) -> frozenset[str]:
    """The terms' words, as `Lexicon.hints` takes them."""
    return frozenset(word for term in terms for word in _LETTERS.findall(_key(unicodedata.normalize("NFC", term))))


def _is_settled(text: str, settled: Collection[str]) -> bool:
    """A glossary may inflect its term, and capitalises it at the start of a sentence."""

    def forms(word: str) -> Iterator[str]:
        for ending in range(MAX_ENDING + 1):
            if not ending or len(word) - ending >= MIN_PART:
                yield from (stem := word[: len(word) - ending], stem.lower())

    return all(any(form in settled for form in forms(word)) for word in _LETTERS.findall(_key(text)))


def _key(word: str) -> str:
    return word.replace("\N{LATIN SMALL LETTER SHARP S}", "ss").replace("’", "'")

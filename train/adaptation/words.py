"""Puts a team's words into the two word lists that a model may have: its lexicon of hints and its shortlist."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from statistics import mode

import regex

from nmt.checkpoints.families.firefox_shortlist import extended
from nmt.checkpoints.lexicon import Lexicon
from nmt.checkpoints.subwords import LEXICON, SHORTLIST, Subwords
from nmt.languages.profile import Language
from train.adaptation.alignment import align
from train.adaptation.pairs import Entry

MAX_WORDS = 40  # of a sentence that is aligned for the lexicon; the work grows with the square of this
MIN_LETTERS, MAX_HINT_WORDS = 4, 3
# A translation becomes a word's hint if the team used it this often, and in this share of the word's sentences.
MIN_COUNT, MIN_SHARE = 2, 0.5
MIN_TERM_COUNT = 3  # a term of the lexicon is seldom ambiguous, so it takes more to replace its hint

_SOURCE_WORD = regex.compile(r"\p{L}+")  # the lexicon gives each part of a hyphenated word its own hint
_TARGET_WORD = regex.compile(r"\p{L}+(?:['\N{RIGHT SINGLE QUOTATION MARK}-]\p{L}+)*")


def lexicon_with(entries: Sequence[Entry], subwords: Subwords, source: Language, target: Language) -> str:
    """The model's lexicon, after a line for each word or known term that the team has a usual translation of.

    The first line for a word counts. A word that the team leaves untranslated gets no hint.
    """
    spellings, translations = defaultdict[str, set[str]](set), defaultdict[str, list[str]](list)
    known = subwords.files[LEXICON].decode()
    for word, translation in _translations(entries, Lexicon(known), target.context.optional_words):
        spellings[word.lower()].add(word)
        translations[word.lower()].append(translation)
    function_words, lines = {word.lower() for word in source.splitting.openers}, []
    for word, found in sorted(translations.items()):
        [(usual, count)] = Counter(map(str.lower, found)).most_common(1)
        is_usual = usual and count >= max(MIN_TERM_COUNT if " " in word else MIN_COUNT, MIN_SHARE * len(found))
        if is_usual and len(word) >= MIN_LETTERS and word not in function_words:
            hint = "" if usual == word else mode(own for own in found if own.lower() == usual)
            # A word that is one token, and has no hint, is one that the model knows.
            lines += [f"{own}\t{hint}\n" for own in sorted(spellings[word]) if len(subwords.source.encode(own)) > 1]
    return "".join(lines) + known


def shortlist_with(entries: Sequence[Entry], subwords: Subwords) -> bytes:
    """The model's shortlist, widened so that it allows each of these translations, and their words elsewhere."""
    sources = [subwords.source.spell(entry.source) for entry in entries]
    targets = [subwords.target.spell(entry.target) for entry in entries]
    links = {
        (source[place], token)
        for source, target, places in zip(sources, targets, align(sources, targets), strict=True)
        for token, place in zip(target, places, strict=True)
    }
    return extended(subwords.files[SHORTLIST], links)


def _translations(entries: Sequence[Entry], lexicon: Lexicon, articles: Container[str]) -> Iterator[tuple[str, str]]:
    """Each source word with the words that translate it, which are empty where the alignment is not clear."""
    pairs = [(list(_source_words(entry.source, lexicon)), _TARGET_WORD.findall(entry.target)) for entry in entries]
    pairs = [pair for pair in pairs if all(0 < len(words) <= MAX_WORDS for words in pair)]
    if not pairs:
        return
    sources, targets = (_usual_case([pair[side] for pair in pairs]) for side in (0, 1))
    lowered = [[[word.lower() for word in words] for words in side] for side in (sources, targets)]
    for source, target, to_source, to_target in zip(
        sources, targets, align(*lowered), align(*reversed(lowered)), strict=True
    ):
        for place, word in enumerate(source):
            # The two directions must agree on one word. Its neighbours join it if they are linked to the same word.
            start = end = to_target[place]
            while end < len(target) and to_source[end] == place:
                end += 1
            while 0 < start < end and to_source[start - 1] == place and target[start - 1].lower() not in articles:
                start -= 1
            yield word, " ".join(target[start:end]) if end - start <= MAX_HINT_WORDS else ""


def _source_words(text: str, lexicon: Lexicon) -> Iterator[str]:
    """A term of the lexicon counts as one word, since its hint would hide those of its words."""
    ends, end = {hint.start: hint.end for hint in lexicon.hints(text)}, 0
    for word in _SOURCE_WORD.finditer(text):
        if word.start() >= end:
            end = ends.get(word.start(), word.end())
            yield text[word.start() : end]


def _usual_case(sentences: Sequence[list[str]]) -> list[list[str]]:
    """Each sentence's first word becomes what it most often is inside a sentence."""
    inside = Counter(word for words in sentences for word in words[1:])
    usual = {word.lower(): word for word, _ in reversed(inside.most_common())}
    return [[usual.get(first.lower(), first), *rest] for first, *rest in sentences]

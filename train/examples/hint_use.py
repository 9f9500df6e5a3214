"""Finding the words of a reference translation that follow a lexicon's hints."""

import unicodedata
from difflib import SequenceMatcher

import regex

from nmt.checkpoints.lexicon import GAP, Lexicon
from nmt.document.spans import Range

SHARED_LETTERS = 0.6  # the share of a hint that a word must have in one piece to count as a form of it
MIN_SHARED = 4  # letters
FOLLOWED = 2 / 3  # of a sentence's hints; the rest teach the model to leave one

_WORD = regex.compile(r"\p{L}+")


def follows_hints(source: str, target: str, lexicon: Lexicon) -> bool:
    uses = _uses(source, _WORD.findall(target), lexicon)
    return bool(uses) and sum(map(bool, uses)) >= FOLLOWED * len(uses)


def focus(source: str, target: str, lexicon: Lexicon) -> list[Range]:
    """Each word that follows a hint, with its two neighbours, since an article or an adjective must agree with it."""
    words = list(_WORD.finditer(target))
    places = {place for use in _uses(source, [word[0] for word in words], lexicon) for place in use}
    return [(words[max(0, i - 1)].start(), words[min(i + 1, len(words) - 1)].end()) for i in sorted(places)]


def as_headings(lexicon: Lexicon) -> list[tuple[str, str]]:
    """The entries that have one translation, each as a pair of capitalised lines."""
    return [
        (entry[0].upper() + entry[1:], hint[0].upper() + hint[1:])
        for entry, hint in lexicon.entries.items()
        if entry and hint and "/" not in hint and GAP not in entry
    ]


def _uses(source: str, words: list[str], lexicon: Lexicon) -> list[list[int]]:
    """For each hint, the places of the words that follow it."""
    folded, uses = list(map(_folded, words)), []
    for hint in lexicon.hints(source):
        parts = _WORD.findall(_folded(hint.translation))
        content = [part for part in parts if len(part) >= MIN_SHARED] or parts
        forms = [i for i, word in enumerate(folded) if any(_is_form(word, part) for part in content)]
        # A separated verb's particle is the beginning of its hint.
        rest = [i for i, word in enumerate(folded) if forms and i > forms[0] and content[0].startswith(word)]
        uses.append(forms + rest)
    return uses


def _is_form(word: str, hint: str) -> bool:
    needed = max(min(MIN_SHARED, len(hint)), SHARED_LETTERS * len(hint))
    return len(word) >= needed and SequenceMatcher(None, word, hint).find_longest_match().size >= needed


def _folded(text: str) -> str:
    """Without case and accents, which inflection may change."""
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", text.casefold()))

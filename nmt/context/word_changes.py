"""How two translations of one sentence differ, word by word."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import takewhile

from nmt.document.spans import find_words
from nmt.languages.profile import Words

MAX_FUNCTION_WORD = 3  # letters; so short a word is too common for its presence anywhere to mean much
MAX_ENDING = 3  # letters in which two forms of a word differ
MAX_SHRINKAGE = 2  # words by which a reworded phrase may be shorter


def words(text: str) -> list[str]:
    """In small letters. A contraction counts as its parts."""
    return find_words(text.lower().replace("'", " ").replace("’", " "))


class WordChanges:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = words(old), words(new)
        opcodes = SequenceMatcher(None, self.old, self.new, autojunk=False).get_opcodes()
        self._phrases = [(self.old[a:b], self.new[c:d]) for kind, a, b, c, d in opcodes if kind != "equal"]
        self._lost = set(Counter(self.old) - Counter(self.new))  # a word that has only moved is not lost

    def drops_words(self, optional: Words) -> bool:
        """Whether a phrase has become much shorter, or shorter without a new word that could stand for the rest."""
        for before, after in self._phrases:
            lost = [word for word in before if word in self._lost - optional]
            written = [word for word in after if word not in optional]
            has_new_word = any(not any(_are_forms(word, old) for old in before) for word in written)
            if len(lost) - len(written) > (MAX_SHRINKAGE if has_new_word else 0):
                return True
        return False

    def takes_words_from(self, context: str, exempt: Words) -> bool:
        """Whether a word of the context has come in that is not merely another form of a word that was there."""
        taken = set(words(context)).intersection(self.new).difference(self.old, exempt)
        return any(len(w) > MAX_FUNCTION_WORD and not any(_are_forms(w, old) for old in self._lost) for w in taken)

    def changes_a_form(self) -> bool:
        return any(_are_forms(old, new) for before, after in self._phrases for old in before for new in after)

    def changes_one_of(self, listed: Words) -> bool:
        return [word for word in self.old if word in listed] != [word for word in self.new if word in listed]


def _are_forms(one: str, other: str) -> bool:
    """Whether two words may be forms of the same word: both are short, or they differ only in an ending."""
    shared = sum(1 for _ in takewhile(lambda letters: letters[0] == letters[1], zip(one, other, strict=False)))
    longest = max(len(one), len(other))
    return longest <= MAX_FUNCTION_WORD or (shared >= 2 and longest - shared <= MAX_ENDING)

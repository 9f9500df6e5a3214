"""Signs that a translation has gone wrong."""

from collections.abc import Container
from enum import Enum
from itertools import pairwise
from operator import eq

import regex

from nmt.languages.pair import LanguagePair
from nmt.languages.scripts import UNSPACED, is_spaced, is_unspaced
from nmt.results import Doubt, DoubtKind
from nmt.safeguards.clauses import breaks_off
from nmt.safeguards.stand_ins import StandIns

SHORT_SHARE, LONG_SHARE = 0.68, 1.7  # of the expected length
UNKNOWN_GROWTH = 3  # the expected length as a multiple of the source's, if a profile lacks its relative length
SLACK_CHARACTERS = 15  # short sentences vary more
DOUBLE_SHARE = 1.3  # of the source's length; in a shorter output, a phrase said twice is likely meant
MAX_LOOP_WORDS = 12
MIN_DOUBLED = 9  # letters; a short word is often doubled for emphasis
_WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+(?:-\w+)*", regex.V1)
_SPACED_WORD = regex.compile(r"\w++(?:-\w++)*+")  # the same, and quicker, in a text that is spaced


class Fault(Enum):
    """Each fault has a weight, by which attempts are compared, and a kind and a message for the reader."""

    EMPTY = 9, "untranslated", "The model wrote nothing, so the source is kept."
    CUT = 5, "length", "The translation reached its length limit and was cut."
    LOOP = 4, "length", "The model repeated itself; the repeats were removed."
    COPIED = 4, "untranslated", "The sentence may have been left untranslated."
    LONG = 3, "length", "The translation is much longer than its source; the model may have added to it."
    DOUBLED = 3, "meaning", "The translation says the same on both sides of a conjunction; one side may be lost."
    HALF_A_PAIR = 3, "length", "Of two words that are joined by a slash, one may be missing."
    SHORT = 2, "length", "The translation is much shorter than its source; a part may be missing."
    UNSURE = 2, "meaning", "The model was unsure of this translation, and may have made it up."

    def __init__(self, weight: int, kind: DoubtKind, warning: str) -> None:
        self.weight, self.warning, self.doubt = weight, warning, Doubt(kind=kind, message=warning)


def find_faults(source: str, output: str, languages: LanguagePair, stand_ins: StandIns | None = None) -> set[Fault]:
    if not _has_words(output, stand_ins) and _has_words(source, stand_ins):
        return {Fault.EMPTY}
    read, written = _words(source), _words(output)
    small = list(map(str.lower, written))
    faults = set()
    if _may_loop(small) and _without_longest_loop(output, source) != output:
        faults.add(Fault.LOOP)
    if _has_doubled_phrase(small, languages.target.conjunctions) and not _has_doubled_phrase(
        list(map(str.lower, read)), None
    ):
        faults.add(Fault.DOUBLED)
    if _is_copy(read, written):
        faults.add(Fault.COPIED)
    if breaks_off(source, output):
        faults.add(Fault.SHORT)
    source_length, target_length = (language.relative_length for language in languages)
    growth = target_length / source_length if source_length and target_length else None
    expected = len(source) * (growth or UNKNOWN_GROWTH)
    if len(output) > LONG_SHARE * expected + SLACK_CHARACTERS:
        faults.add(Fault.LONG)
    if growth and len(output) < min(SHORT_SHARE * expected, expected - SLACK_CHARACTERS):
        faults.add(Fault.SHORT)
    return faults


def same_words(one: str, other: str) -> bool:
    return _words(one.lower()) == _words(other.lower())


def _words(text: str) -> list[str]:
    return (_SPACED_WORD if is_spaced(text) else _WORD).findall(text)


def _has_doubled_phrase(lower: list[str], conjunctions: Container[str] | None) -> bool:
    """Whether a phrase stands on both sides of a conjunction, or of any word if none are given."""
    return any(
        (phrase := lower[middle - length : middle]) == lower[middle + 1 : middle + 1 + length]
        and (conjunctions is None or len("".join(phrase)) >= MIN_DOUBLED)
        for middle, word in enumerate(lower)
        if conjunctions is None or word in conjunctions
        for length in range(1, min(middle, MAX_LOOP_WORDS) + 1)
    )


def _is_copy(read: list[str], written: list[str]) -> bool:
    """Several capitalised words on their own are taken for a name, which is rightly copied."""
    is_same = len(read) == len(written) and list(map(str.lower, read)) == list(map(str.lower, written))
    if not is_same and sum(map(set(written).__contains__, read)) < 4:
        return False
    words = [word for word in read if word.isalpha() and (len(word) > 1 or is_unspaced(word))]
    plain = [word for word in words if word.islower() or not any(map(str.isupper, word))]
    if is_same:
        return bool(plain) or (len(words) == 1 and words[0].istitle())
    return len(plain) > 3 and sum(map(set(written).__contains__, plain)) > 0.75 * len(plain)


def _has_words(text: str, stand_ins: StandIns | None) -> bool:
    return any(map(str.isalpha, stand_ins.pattern.sub("", text) if stand_ins else text))


def without_remark(output: str, source: str) -> str:
    """Models that learnt from the web copy what they cannot translate, and name its language in brackets."""
    rest, bracket, _ = output.rpartition(" (")
    if not (bracket and output.rstrip(".").endswith(")")) or output.count("(") <= source.count("("):
        return output
    return rest + output[len(output.rstrip(".")) :] if same_words(rest, source) else output


def without_loops(output: str, source: str) -> str:
    """Removes the repeats of each phrase that the output repeats more often than the source repeats any."""
    shorter = _without_longest_loop(output, source)
    return output if shorter == output else without_loops(shorter, source)


def _may_loop(words: list[str]) -> bool:
    """A quick test: a loop has a word twice in a row, or a pair of words twice."""
    return len(set(pairwise(words))) < len(words) - 1 or any(map(eq, words, words[1:]))


def _without_longest_loop(output: str, source: str) -> str:
    words = list(_WORD.finditer(output))
    loop = _longest_loop([word[0].lower() for word in words])
    if loop is None:
        return output
    start, length, times = loop
    in_source = _longest_loop(_WORD.findall(source.lower()), always=True)
    if (in_source and times <= in_source[2]) or (times == 2 and len(output) <= DOUBLE_SHARE * len(source)):
        return output
    kept, last = words[start + length - 1], words[start + length * times - 1]
    return output[: kept.end()] + output[last.end() :]


def _longest_loop(words: list[str], *, always: bool = False) -> tuple[int, int, int] | None:
    """The loop's start, the length of its phrase, and how often the phrase is said.

    One or two words said twice count only with `always`, or if they are the whole text.
    """
    loops = []
    for length in range(1, min(MAX_LOOP_WORDS, len(words) // 2) + 1):
        run = 0
        for place in range(length, len(words)):
            run = run + 1 if words[place] == words[place - length] else 0
            times = 1 + run // length
            if times > 1 and (always or times > 2 or length > 2 or 2 * length == len(words)):
                loops.append((times, -length, place + 1 - run - length))
    if not loops:
        return None
    times, length, start = max(loops)
    return start, -length, times

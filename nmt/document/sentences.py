"""Finding the sentences of plain text.

Within each passage `sentencex` proposes boundaries, and the language's profile overrules it where it knows better.
"""

import re
from itertools import accumulate, pairwise

import regex
import sentencex

from nmt.document.passages import FINAL_MARKS, LIST_MARKER, QUOTES, passages
from nmt.document.spans import Range
from nmt.formats import notation
from nmt.languages.profile import Language, profile

_NUMBER = re.compile(r"(?:\d{1,3}\.?[-–/])?\d{1,3}|[IVX]{1,5}")
_DATE = re.compile(r"(?:\d\d?\.(?:\d\d?\.)?[-–/]?)?\d\d?\.\d\d?")
_YEAR = re.compile(r"\d{4}")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.-?)*[^\W\d_]")
_WORD = re.compile(r"[^\s\ufeff。！？]*[。！？]+[」』”）]*|[^\s\ufeff]+")
_MAY_END = re.compile(r"""[^ 0-9A-Za-zÀ-ɏ,'"„“”‘’«»()%$€£&/–—-]""")  # anything else ends no sentence in any language
_TERMINAL_CODE = regex.compile(notation.TERMINAL_CODE)

# sentencex never splits within quotes or brackets, so one long speech would be one sentence.
_HIDE_QUOTES = str.maketrans("", "", QUOTES)
_WINDOW = 200  # words for each call, because sentencex takes quadratic time on some texts
_MARGIN = 4  # words that it also sees on either side of a window


def sentence_spans(text: str, language_code: str) -> list[Range]:
    """The sentences, in order. Only white space and byte order marks lie outside them."""
    language, spans, text = profile(language_code), [], notation.as_words(text)
    for start, end in passages(text, language):
        found = list(_WORD.finditer(text, start, end))
        words = [word[0] for word in found]
        if _TERMINAL_CODE.search(text[start:end]):
            words = [_TERMINAL_CODE.sub("", word) or "-" for word in words]
        starts = _sentence_starts(words, language) if len(found) > 1 else []
        spans += [(found[a].start(), found[b - 1].end()) for a, b in pairwise([0, *starts, len(found)])]
    return spans


def later_starts(text: str, language_code: str) -> list[int]:
    """Where each sentence but the first begins. It is quick for a plain text that is one sentence."""
    if not _MAY_END.search(text.rstrip(QUOTES + ".!?")):
        return []
    return [start for start, _ in sentence_spans(text, language_code)[1:]]


def _sentence_starts(words: list[str], language: Language) -> list[int]:
    """The indices of the words that begin a sentence, apart from the first."""
    bare = [word.translate(_HIDE_QUOTES) for word in words]
    proposed = _proposed_starts(bare, language)
    starts = set()
    for index in range(1, len(words)):
        if index not in proposed and not bare[index - 1].endswith(FINAL_MARKS):
            continue
        if index <= 2 and all(map(LIST_MARKER.fullmatch, words[:index])):  # `1.`, or `> 1.`
            continue
        verdict = _begins_sentence(words, bare, index, language) if language.splitting.openers else None
        if verdict or (verdict is None and index in proposed):
            # Some languages put a space before a closing quote.
            closing = words[index] in ("»", "”", ")") or (not bare[index] and index == len(words) - 1)
            starts.add(index + closing)
    return sorted(starts - {len(words)})


def _proposed_starts(words: list[str], language: Language) -> set[int]:
    starts = set()
    for first in range(0, len(words), _WINDOW):
        seen = range(max(0, first - _MARGIN), min(len(words), first + _WINDOW + _MARGIN))
        # Only a word's end matters here, and a lone surrogate cannot be passed to sentencex's Rust code.
        shown = [words[index][-40:].encode(errors="replace").decode() for index in seen]
        word_ending_at = dict(zip(accumulate(len(word) + 1 for word in shown), seen, strict=True))
        for sentence in sentencex.get_sentence_boundaries(language.code.partition("-")[0], " ".join(shown)):
            # A boundary within a word, such as a URL or a file name, has no entry.
            last = word_ending_at.get(sentence["start_index"] + len(sentence["text"].rstrip()) + 1, -2)
            if first <= last + 1 < first + _WINDOW:
                starts.add(last + 1)
    return starts


def _begins_sentence(words: list[str], bare: list[str], index: int, language: Language) -> bool | None:
    """The profile's verdict on the word at `index`. None leaves the decision to sentencex."""
    left, right, rules = bare[index - 1], bare[index], language.splitting
    if right in ("-", "–", "—") and index + 1 < len(words):
        right = bare[index + 1]
    before = bare[index - 2] if index > 1 else ""
    enclosed = words[index - 1][-1] in QUOTES
    if not right:
        return None
    if right[0] in ",;:." or (enclosed and right[0].islower()):
        return False
    opener = re.split("[,'’]", words[index].lstrip(QUOTES))[0] in rules.openers or right in rules.titles
    if left.endswith(("...", "…")) or (left == "." and before.endswith(".")):
        return opener and words[index - 1][-1] not in ")]"
    if words[index - 1].endswith(("!]", "?]", "!)", "?)")):
        return opener
    uncapitalised = words[0].islower() and right.islower()  # as in chat
    if not left.endswith("."):
        return uncapitalised or None

    stem = left[:-1]
    unspaced = before + stem if before.endswith(".") else stem  # an abbreviation may have a space after its first stop
    if not rules.leading_abbreviations.isdisjoint((stem, stem.lower(), unspaced.lower())):
        return False
    is_abbreviation = stem in language.month_abbreviations or regex.fullmatch(rules.trailing_abbreviations, stem)
    if is_abbreviation or _INITIALS.fullmatch(stem):
        return opener and right not in rules.titles  # a title after initials is more likely part of the same sentence
    if rules.before_ordinal and (_NUMBER.fullmatch(stem) or _DATE.fullmatch(stem)):
        ordinal = stem.isalpha() or not words[index][0].isupper() or regex.fullmatch(rules.before_ordinal, before)
        return opener or (False if ordinal else None)
    is_word = stem in rules.whole_words or stem in language.months
    if opener or (is_word and right[0].isupper()):
        return True
    # sentencex lets no sentence begin with a small letter, nor with a number where ordinals have a full stop.
    whole = is_word or (stem.isalpha() and len(stem) > 4) or _YEAR.fullmatch(stem)
    return True if whole and (uncapitalised or (right[0].isdigit() and rules.before_ordinal)) else None

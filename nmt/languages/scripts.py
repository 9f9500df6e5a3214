"""Writing systems in which a space does not mark where a word or a sentence ends."""

import re
from collections.abc import Iterable

import regex

# The contents of character classes.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # no spaces between words
ATTACHING = UNSPACED + r"\p{Hangul}"  # a word may directly follow a name or a number in Latin letters
SPACED_LETTER = rf"[\p{{L}}\p{{M}}--[{ATTACHING}]]"  # a whole class, for patterns with the flag V1
WIDE_MARKS = "。！？，、；：「」『』（）《》"  # include the space around them
WIDE_FINAL_MARKS = ("。", "！", "？")
LETTERS_PER_WORD = 2  # roughly, in an unspaced script

_SEAMS = regex.compile(
    rf"(?<=[{ATTACHING}{WIDE_MARKS}])(?=[!-~])|(?<=[A-Za-z0-9}}>%)`])(?=[{ATTACHING}])|(?<=[!-~])(?=[{WIDE_MARKS}])"
)
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_FAR_SCRIPT = re.compile(r"[\u0e00-\u1fff\u2e80-\U0010ffff]")  # the gap holds punctuation and symbols
_WIDE_FORMS = str.maketrans(".,;:", "。，；：")
_ENDS_IN_WIDE_SCRIPT = regex.compile(r"(?r)[\p{Han}\p{Hiragana}\p{Katakana}]$")
_ENDS_WIDE = regex.compile(rf"(?r)[{WIDE_MARKS}][”’\"]?$")


def seams(text: str) -> list[int]:
    """The offsets at which ASCII touches an attaching script or a wide mark."""
    return [seam.start() for seam in _SEAMS.finditer(text)]


def is_attaching(character: str) -> bool:
    return regex.fullmatch(f"[{ATTACHING}]", character) is not None


def is_unspaced(character: str) -> bool:
    return not character.isascii() and _UNSPACED_LETTER.fullmatch(character) is not None


def is_spaced(text: str) -> bool:
    """A quick test. If it is true, the text has no letter of an unspaced script, and a simpler pattern will do."""
    return text.isascii() or not _FAR_SCRIPT.search(text)


def count_words(text: str) -> int:
    rest, letters = (text, 0) if is_spaced(text) else _UNSPACED_LETTER.subn(" ", text)
    return len(rest.split()) + letters // LETTERS_PER_WORD


def ends_in_wide_mark(text: str) -> bool:
    return not text[-2:].isascii() and _ENDS_WIDE.search(text) is not None


def mark_after(text: str, mark: str) -> str:
    """The form of an ASCII punctuation mark that suits the text before it."""
    is_wide = ends_in_wide_mark(text) or _ENDS_IN_WIDE_SCRIPT.search(text)
    return mark.translate(_WIDE_FORMS) if is_wide else mark


def join_sentences(sentences: Iterable[str]) -> str:
    return "".join(text if ends_in_wide_mark(text) else text + " " for text in sentences).removesuffix(" ")

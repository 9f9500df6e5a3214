"""What must come back from translation exactly as it was."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import regex

from nmt.formats import notation
from nmt.languages.pair import LanguagePair
from nmt.prefilter import Prefiltered


@dataclass(frozen=True)
class Kept:
    """A protected span: a part of a sentence that is looked for in the model's output."""

    text: str  # what the translation is to hold
    shown: str | None = None  # what the model reads; None hides it behind a stand-in
    pattern: str = ""  # finds it in the output, where the model may have respelled it
    needed: Literal["once", "at least once", "if copied"] = "once"
    written: str = field(default="", compare=False)  # its form in the output, if that may differ from `text`

    @property
    def key(self) -> Hashable:
        """Spans with the same key may stand for each other in the output."""
        return self

    def find(self, output: str) -> "Found":
        return ((*match.span(), self) for match in regex.finditer(self.pattern, output, regex.IGNORECASE))


Found = Iterator[tuple[int, int, Kept]]  # each with its start and end in the text that was searched

_EMOJI = (
    r"(?:[0-9#*]\ufe0f?\u20e3|[\p{Extended_Pictographic}\p{Regional_Indicator}--[©®™]]"
    r"[\p{Emoji_Modifier}\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]*+)"
)
_URL_BODY = r"""(?:[^\s<>()\[\]"„“”«»‹›\p{Co}]|\([^\s()]*+\)|\[[^\s\[\]]*+\])+(?<![.,;:!?'’…])"""
_STEP = r"[\w.@~+%$*-]"
_HEAD = regex.compile(
    rf"\s*+(?:(?:[-*+•‣◦–—>]++|\(?(?:\d\d?|[a-z])\)|\d\d?\.)\s++|=++>?\s*+)?(?:{_EMOJI}\s*+)*+", regex.V1
)
# Whatever is hidden has one of these: a sign of code, a symbol, a colon or dashes within a word, empty brackets, www,
# the middle of a UUID, the beginning of a date's format, or great length.
_HIDDEN_SIGN = (
    r"[`\x1b\\$%{<\[#&@/_\u203c-\u209f\u20d0-\U0010ffff]|:\S|-(?:-|\w{4}-\w{4}-)|\(\)|\.(?<=[Ww]{3}\.)"
    r"|(?:yy|MM|dd|HH|hh|mm|ss|SS)(?<![A-Za-z]..)|(?<![!-~])[!-~]{200}"
)
_TAIL = regex.compile(rf"(?r)(?:\s*{_EMOJI})*\s*", regex.V1)


def peel(sentence: str) -> tuple[str, str, str]:
    """Three parts: any list marker, equals sign and emoji before the sentence, the sentence, and any emoji after it."""
    head = next(_HEAD.finditer(sentence))[0]
    tail = next(_TAIL.finditer(sentence, len(head)))[0]
    return head, sentence[len(head) : len(sentence) - len(tail)], tail


def find_hidden(text: str, languages: LanguagePair) -> Found:
    """What the model never sees: code, addresses, placeholders and emoji."""
    return ((*match.span(), Kept(match[0])) for match in _hidden(languages).finditer(text))


def find_identifiers(text: str, languages: LanguagePair) -> Found:
    """These say something about their sentence, so the model sees them. They are hidden only if it alters them."""
    for match in _identifier(languages).finditer(text):
        yield *match.span(), Kept(match[0], match[0], rf"\b{regex.escape(match[0])}\b")


@cache
def _hidden(languages: LanguagePair) -> Prefiltered:
    time_unit = languages.either(lambda language: language.time_units)
    after_dash = languages.either(lambda language: language.after_double_dash)
    inclusive_form = languages.either(lambda language: language.writing.inclusive_form)
    patterns = [
        r"\p{Co}",  # private use, which is also how a format's fixed spans travel
        r"(?<![!-~])[!-~]{200,}+",  # no word is that long: a key, a hash or encoded data
        _EMOJI,
        r"(?<!\w)(`{1,3}+)[^`]{1,500}+\1",
        notation.TERMINAL_CODE,
        notation.FORMULA,
        notation.COMMAND,
        # Template and format placeholders
        r"\{\{.{0,300}?\}\}+|\{%.{0,300}?%\}|<%.{0,300}?%>|[$#%]?\{(?:[^{}]|\{[^{}]{0,200}+\}){0,300}+\}",
        rf"%[A-Za-z_]\w++%(?!(?<=T%)[A-Z])|{notation.FORMAT_STRING}|(?<!\d)%\d\b",
        r"(?<!\w)\$(?:[A-Za-z_]\w*+|\([^()]{1,100}+\))|\[\[[^\[\]]{1,100}+\]\]|"
        r"\[(?:[A-Z]++[\d_][A-Z\d_]*+|NAME|URL|LINK|EMAIL|DATE)\]|#[A-Z][A-Z\d_]*+#",
        r"(?<!\S):[a-z][a-z\d_+-]*+:(?!\w)",
        # Tags, special tokens, entities and escapes that are meant as text
        r"""</?[\w|][^<>\s]{0,100}+(?:\s[\w-]++=(?:"[^"]*+"|'[^']*+'|[^\s<>]++))*+\s?/?>|&#?\w{2,10}+;""",
        # Addresses
        rf"(?<![\w+.-])(?i:[a-z][a-z\d+.-]{{1,20}}+://|www\.|mailto:|doi:|urn:){_URL_BODY}",
        r"(?<![\w.+%-])[\w.+%-]++@[\w-]++(?:\.[\w-]++)+",
        rf"(?<![\w.-])(?:[a-z\d-]++\.)+[a-z]{{2,10}}/{_URL_BODY}",
        rf"(?<![\w\\])(?:[A-Za-z]:|\\|\.{{1,2}}|{_STEP}*+(?!\\[nrt]))(?:\\(?:{_STEP}+|\(\w++\)))+\\?(?<!\.)(?<!\.\\n\w*)|\\[nrt]",
        rf"(?<![\w/.)-])(?!/(?i:{time_unit})\b(?!/))(?:~|\.{{1,2}})?(?:/{_STEP}+)+/?(?<!\.)",
        r"(?<![\w/.-])(?:[\w.-]++/)+[\w-]++\.[a-z][a-z\d]{0,4}\b",
        r"(?<![\w&])[#@]\p{L}\w*+(?:@[\w-]++(?:\.[\w-]++)+)?",
        # Code
        rf"(?<![\w-])--(?!{after_dash}\s)[a-z][\w-]*+(?:=[\w./-]*\w)?",
        r"(?<![\w.])[A-Za-z_]\w*+(?:(?:\.|::|->)\w++)*+\(\)",
        rf"(?<![\w.])(?=[\w.]*_)(?=[\w.]*\p{{L}})(?!_\p{{L}}++_\b|{inclusive_form})\w++(?:\.\w++)*+",
        r"(?<![\w-])[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b",
    ]
    # None begins with a space, or between two plain letters.
    pattern = regex.compile(rf"(?! |(?<=[A-Za-z])[A-Za-z])(?:{'|'.join(patterns)})", regex.V1)
    return Prefiltered(pattern, _HIDDEN_SIGN)


@cache
def _identifier(languages: LanguagePair) -> Prefiltered:
    after_stop = languages.either(lambda language: language.after_full_stop)
    suffix = languages.either(lambda language: language.numbers.suffixes)
    return Prefiltered(
        rf"(?<![\w.])(?:[\w-]{{2,}}+(?:\.(?!{after_stop}\b)[a-z][a-z\d]++)++"  # report.pdf, example.org
        rf"|(?=[A-Za-z]*+\d)(?!\d++(?:[a-z]++|{suffix})?\b)[A-Za-z\d]++(?:\.\d++)*+"  # A380, v1.2
        r"|\d++(?:\.\d++){3,}+(?<!(?:\.\d{3}){3})"  # 10.0.0.1
        r"|\d\d?/\d\d?/\d{2,4}|\d{4}-\d\d-\d\d"  # dates whose order only the writer knows, and ISO dates
        r"|[a-z]++(?:[A-Z][a-z]++)++)(?!\w)",  # camelCase
        sign=r"[\d.A-Z](?:(?<=\.)[a-z]|(?<=\d)(?:[A-Za-z]|[./-]\d)|(?<=[A-Za-z]\d|[a-z][A-Z]))",
    )

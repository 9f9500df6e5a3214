"""What a message holds besides words: placeholders, tags, escapes and separators."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from html import unescape
from itertools import groupby
from typing import Literal, TypeVar

import regex

from nmt.formats import notation

T = TypeVar("T")
Role = Literal[
    "word",  # a placeholder, which the model reads as a word
    "number",  # ICU's `#`
    "opens",
    "closes",
    "mark",  # takes up no room in the sentence, like an image
    "break",  # a line break, which a sentence may run over
    "gap",  # no sentence runs over it
    "escape",  # another spelling of the character `shown`
]
# By its conversion, its format, or a word of its name
_NUMERIC = regex.compile(
    r"^%(?![-_]?d[-/. ]*%)[^{\s]*[diu]$|^%(?:n|Ln)$|,\s*number\s*\}|^\W+n\W"
    r"|(?:(?<![A-Za-z])(?:count|num|number|total|length)|Count|Number|Total)(?![a-z])"
)


@dataclass(frozen=True, slots=True)
class Code:
    source: str
    role: Role = "word"
    name: str = ""  # of a placeholder's argument, or what an opening and a closing code have in common
    shown: str = ""  # in the segments, if that is not the source
    is_markup: bool = False  # it is the file format's own, so the format does not escape it
    is_ordered: bool = False  # it must not change places with another such code

    @property
    def is_numeric(self) -> bool:
        return self.role == "word" and bool(_NUMERIC.search(self.shown or self.source))


Piece = str | Code


@dataclass(frozen=True)
class Dialect:
    """What the file says about its placeholders. Without that, only what is clearly a placeholder is taken for one."""

    directive: str = ""  # the pattern of a directive, if every `%` or `~` begins one
    can_number: bool = False  # the program understands `%2$s` or `{1}` in place of the second `%s` or `{}`


ANY_PERCENT = r"%(?:\d++\$|\([^()]{0,100}+\)|<\w++>)?[-+#0' I]*+[\d*$]*+(?:\.[\d*$]*+)?(?:hh?|ll?|[Ljzt]|q)?[A-Za-z@<>]"
ANY_TILDE = r"~[\d,:@'#]*+[A-Za-z%&~*?^\[\];{}()]"

_ELEMENTS: dict[str, Role] = {
    **dict.fromkeys(["p", "div", "blockquote", "hr", "ul", "ol", "li", "dl", "dt", "dd", "tr", "td", "th"], "gap"),
    **{f"h{level}": "gap" for level in range(1, 7)},
    "br": "break",
    "img": "mark",
    "wbr": "mark",
}
_TIME_FORMAT = regex.compile(r"(?<!%)%[-_]?[YyHMBImZ](?!\p{L})")
_ATTRIBUTES = r"""(?:\s(?:[^<>"']|"[^"]{0,2000}+"|'[^']{0,2000}+'){0,500}?)?"""
_LINK_TARGET = r"\]\((?:[^\s()]|\([^\s()]{0,100}+\)){1,2000}+\)"
_OTHER_PLACEHOLDERS = "|".join(
    [
        r"%#@\w++@|%\w++%(?![A-Za-z%(])|(?<!\d)%L?\d\d?(?![\d$]|\.\d+[a-z]|[a-z]\b)",  # Apple, Symfony and Qt
        r"\{%.{0,300}?%\}|<%.{0,300}?%>|\[\[[^\[\]]{1,100}+\]\]|\[\d++, ?(?:\d++|\*|Inf)[\[\]]",
        r"\$t\([^()]{1,300}+\)|\$\w++\$|\$[A-Za-z_]\w*+|\$\d(?![.,]?\d)|@(?:\.\w++)?:[\w.]*\w",
        r"(?<![^\s(\"'])(?::[a-z]\w++(?!:)|__\w+__)",
    ]
)
_UNNUMBERED = regex.compile(
    r"%%|\{\{|(?P<opening>%(?=[-+#0' ]{0,3}+[\d*]*+(?:\.[\d*]++)?[hlLjzt]{0,2}+[A-Za-z@])(?!m)|\{(?=[}:!]))"
)


def find_codes(text: str, dialect: Dialect) -> regex.Pattern[str]:
    """The pattern that finds the codes of a message with this text. `as_code` reads its matches."""
    if not dialect.directive and _TIME_FORMAT.search(text):
        return _pattern("", notation.FORMAT_STRING)
    return _pattern(dialect.directive, notation.DIRECTIVE)


@cache
def _pattern(certain: str, likely: str) -> regex.Pattern[str]:
    patterns = {
        "escape": r"%%|(?<!')''(?!')(?:(?=[^{]{0,300}+\{)|(?<=\}[^}]{0,300}+))"
        r"|&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[A-Za-z]\w{1,30});",
        # GTK's shortcut mark, where it looks like part of a name. It is read as `&`, which cannot.
        "shortcut": r"(?<=^(?=\p{Lu})[\p{L} ]{0,40})(?<=\b\p{Lu}\p{Ll}*| )_(?=\p{Ll}[\p{L} ]{0,40}+[.…:]{0,3}+$)",
        "directive": certain or "(?!)",
        "other": _OTHER_PLACEHOLDERS,
        "likely": rf"(?<!\d)(?:{likely})",
        "quoted": r"(?<![\w'])'(?:\{(?!\{)|[}#])[^']{0,200}+'",  # ICU's literal, or a placeholder in quotation marks
        "argument": r"[$%]?(?:\{\{[^{}]{0,300}+\}\}|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,300}+\})",
        "tag": rf"<(?P<slash>/?)(?P<name>\w[\w.:-]{{0,60}}+){_ATTRIBUTES}(?P<empty>/?)>",
        "link": rf"\[(?=[^\[\]\n]{{1,300}}+{_LINK_TARGET})|{_LINK_TARGET}",
        "bold": r"(?<![\w*])\*\*(?=[^\s*])|(?<=[^\s*])\*\*(?![\w*])",
        "break": r"(?<! ) *+\r?\n\s*+",
        "gap": r"(?<! ) *+\|++ *+|[{}]",
    }
    # Looking at the first character makes the search many times quicker.
    first = r"(?=[%'&{}<\[\]*$@:_~|\r\n]|(?<! ) ++[\r\n|])" if likely == notation.DIRECTIVE else ""
    return regex.compile(first + "(?:" + "|".join(f"(?P<{name}>{own})" for name, own in patterns.items()) + ")")


def as_code(match: regex.Match[str]) -> Code:
    source = match[0]
    if match["escape"]:
        shown = unescape(source) if source[0] == "&" else source[0]
        return Code(source, "escape", shown=shown) if len(shown) == 1 else Code(source)
    if match["shortcut"]:
        return Code(source, "escape", shown="&")
    if match["tag"]:
        return tag_code(source, match["name"], closes=bool(match["slash"]), empty=bool(match["empty"]))
    if match["link"]:
        return Code(source, "opens" if source == "[" else "closes", "[")
    if match["bold"]:
        opens = not re.match(r"[^\s(\"']", match.string[max(0, match.start() - 1) : match.start()])
        return Code(source, "opens" if opens else "closes", source)
    if match["break"] or match["gap"]:
        return Code(source, "break" if match["break"] else "gap")
    name = re.match(r"[$%]?[{(<]+[-\s]*+([\w.]++)", source)
    is_time = bool(match["likely"] and _TIME_FORMAT.search(source))
    return Code(source, name=name[1] if name else "", is_ordered=not is_time and has_unnumbered(source))


def tag_code(source: str, name: str, *, closes: bool, empty: bool) -> Code:
    role = _ELEMENTS.get(name.lower(), "word" if empty else "closes" if closes else "opens")
    return Code(source, role, name, is_ordered=has_unnumbered(source))


def joined(items: Iterable[str | T]) -> list[str | T]:
    """The items, with neighbouring texts made one."""
    runs = ((is_text, list(run)) for is_text, run in groupby(items, lambda item: isinstance(item, str)))
    return [item for is_text, run in runs for item in (["".join(map(str, run))] if is_text else run)]


def has_unnumbered(source: str) -> bool:
    """Whether the source has a placeholder such as `%s` or `{}`, which takes the next argument."""
    return any(match["opening"] for match in _UNNUMBERED.finditer(source))


def numbered(source: str, positions: Iterator[int]) -> str:
    """The source with the next positions, which count from 0, written into its unnumbered placeholders."""

    def write(match: regex.Match[str]) -> str:
        if not match["opening"]:
            return match[0]
        return f"%{next(positions) + 1}$" if match[0] == "%" else f"{{{next(positions)}"

    return _UNNUMBERED.sub(write, source)

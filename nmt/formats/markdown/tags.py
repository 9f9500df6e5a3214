"""Hides a page's shortcodes, template tags and components behind placeholders, before the Markdown is parsed.

Hugo and Liquid also replace their tags first, so a tag may stand anywhere, even as a link's target. Text that has a
place of its own, such as alt text, is hidden in the same way, and so is the anchor of a link within the page.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex

from nmt.errors import InputError, LimitError
from nmt.formats.messages.prose import is_prose

MAX_TAGS = 200_000
PLACEHOLDER = re.compile("\ufdd0([0-9]+)\ufdd1")  # Unicode reserves these two for a program's own use
NO_TRANSLATE = re.compile(r"""\stranslate\s*=\s*["']?no\b|\sclass\s*=\s*["']?[\w\s-]*\bnotranslate\b""", re.I)

Role = Literal[
    "word",
    "opens",
    "closes",
    "gap",  # no sentence runs over it
    "attached",  # a list of attributes, which belongs to what stands before it
    "text",
    "anchor",
]


class Text(NamedTuple):
    """A range of prose within a tag."""

    start: int
    end: int
    closing: str  # the character that ends it, which its translation must not hold


class Tag(NamedTuple):
    source: str
    role: Role = "word"
    name: str = ""  # an opening and a closing tag have the same
    texts: tuple[Text, ...] = ()


def _until(opening: str, closing: str) -> str:
    """Stopping at the next opening keeps the search linear."""
    return rf"{opening}(?:(?!{opening}|{closing}|\n\s*?\n)[\s\S])*+{closing}"


def _braces(depth: int) -> str:
    return rf"\{{(?:[^{{}}]++{f'|{_braces(depth - 1)}' if depth else ''})*+\}}"


_CODE = (
    r"(?:^[ \t>]*+(?:[-*+] ++|\d++[.)] ++)?(?P<fence>`{3,}+(?!.*`)|~{3,}+)"
    r"(?:.*+\n(?![ \t>]*+(?P=fence)[`~]*+[ \t\r]*+$))*+.*+\n?.*+"
    r"|(?P<ticks>`++)(?:(?!\n\s*?\n)[^`]|(?!(?P=ticks)(?!`))`++)*+(?P=ticks)|`++|\\[\s\S])(*SKIP)(*FAIL)"
)


def _outside_code(first: str, patterns: list[str]) -> regex.Pattern[str]:
    """`first` matches wherever one of the patterns can begin, which makes the search many times quicker."""
    return regex.compile(rf"(?=[`\\]|{first}|^[ \t>*+\d.)-]*+[`~])(?:{_CODE}|{'|'.join(patterns)})", regex.M)


_QUOTED = r""""(?:[^"\\]|\\.){0,5000}+"|'[^'\n]{0,5000}+'"""
_ATTRIBUTES = rf"(?:\s(?:[^<>\"'{{}}`]|{_QUOTED}|{_braces(5)})*+)?/?>"
_ATTRIBUTE_LIST = r"\{(?::|[ ]?[.#](?=[^\s\d]|\d++[-\p{L}])|[ ]?[\w-]++=(?!.{0,300}?\}\$))[^{}\n]*+\}"
_KEY = r'(?:[\w-]++|"[^"\n]{1,50}+")'  # of a keyboard
# What such tags enclose is not prose.
_RAW = r"highlight|code(?:[-_]?block)?|mermaid|katex|math|plantuml|chart|comment|raw-?html|script|style|terminal"
_RAW_OPENING = rf"\{{\{{[<%]\s*+(?:(?P<raw>{_RAW})\s|(?P<raw>tab)\s(?=[^{{}}]*?lang=))|\{{%-?\s*+(?P<raw>{_RAW})\s"
_RAW_OPENING += r"|<(?P<raw>Code|CodeBlock|Mermaid)[\s>]"
_RAW_EDGE = r"(?:\{\{[<%]\s*+/?\s*+|\{%-?\s*+(?:end)?|</?)(?P=raw)(?![\w-])"
_TAG = _outside_code(
    r"[{<:+=^]|^[ie]",
    [
        rf"(?P<word>(?:{_RAW_OPENING})(?:(?!{_RAW_EDGE})[\s\S])*+"
        r"(?:\{\{[<%]\s*+/\s*+|\{%-?\s*+end|</)(?P=raw)\s*+(?:[>%]\}\}|-?%\}|>))",
        r"(?P<module>^(?:import\s++(?:[\w*{][\w\s{},*$]{0,2000}?\bfrom\s*+)?[\"']"
        r"|export\s++(?:(?:const|let|var|function|class)\s++\w++\s*+[=({]|default\s++\w++\s*+(?:[;({]|\w++\()|[{*]))"
        r"(?:[^\r\n]++|\r?\n(?=[ \t]*+\S|\s*?\n[ \t})\]]++\S?))*+)",
        r"(?P<gap>\{/\*(?:(?!\{/\*|\*/)[\s\S])*+\*/\}|\{#\s(?:(?!\{#|#\})[\s\S])*+#\})",  # comments
        _until(r"\{\{[<%]", r"[>%]\}\}"),
        _until(r"\{%", r"%\}"),
        rf"(?P<word>{_until(r'[{][{]', '[}][}]')}\}}?|(?<=\w=){_braces(5)})",
        rf"</?[A-Z](?=[\w.]*[a-z])[\w.]*+{_ATTRIBUTES}",
        r"(?P<gap><[a-z]++(?=[^<>]{0,500}?\smarkdown\b)(?![^<>]*?translate)[^<>]*+>)",  # it holds Markdown
        rf"(?P<word>:[a-z][\w-]*+:{_ATTRIBUTE_LIST}|(?<![\w+])\+(?:\+{_KEY})++\+\+)",
        rf"(?P<attached>{_ATTRIBUTE_LIST})",
        r"(?P<opens>(?<![^\s(])(?P<mark>==|\^\^)(?=\w[^=^\n]{0,300}+(?<! )(?P=mark)))",
        r"(?P<closes>(?<=(?<![^\s(])(?P<mark>==|\^\^)\w[^=^\n]{0,300}(?<! ))(?P=mark))",
    ],
)
_NAME = regex.compile(
    r"(?:(?P<kind>\{\{|<)[<%]?\s*+(?P<end>/)?|(?P<kind>\{%)-?\s*+(?P<end>end)?)\s*+(?P<name>[\w./-]*\w)"
)
_LINE_START = regex.compile(r"(?<=^ {0,3})", regex.M)
_BRANCHES = ("else", "elsif", "elif", "when", "assign", "set", "break", "continue")  # statements that write nothing
_PROSE_NAMES = "title|label|alt|caption|summary|description|heading|header|subtitle|text|content|placeholder|tooltip"
_PROSE_KEY = re.compile(rf"(?:[\w-]*[-_]|\w+(?=[A-Z]))?(?i:{_PROSE_NAMES})")
_ARGUMENT = regex.compile(rf"(?:(?<![\w-])(?P<key>[\w-]++)\s*+[=:]\s*+)?(?P<value>{_QUOTED})")

_DESTINATION = r"(?:<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\)){1,2000}+)"
_DEFINITION = r"^ {0,3}\[[^\[\]\n^]++\]:[ \t]*+"
_TEXT = _outside_code(
    r"[!\]<]|^ *\[",
    [
        r"!\[(?P<text>(?:[^\[\]\\\n]|\\.|\n(?!\s*?\n)|\[[^\[\]\n]*+\])++)(?=\]\(|\]\[[^\]])",
        rf"(?:\]\(\s*+|{_DEFINITION})(?:#(?P<anchor>[^\s()]++)|{_DESTINATION})"
        r"""(?:\s++(?:"(?P<text>(?:[^"\\\n]|\\.)++)"|'(?P<text>(?:[^'\\\n]|\\.)++)')(?=[ \t\r]*+(?:\)|$)))?""",
        r"""(?P<element><[a-z][a-z\d]*+(?:\s++(?:href=["']#(?P<anchor>[^\s"']++)["']"""
        r"""|(?:alt|title|placeholder|aria-label)=(?:"(?P<text>[^"]++)"|'(?P<text>[^']++)')"""
        r"""|[\w:-]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?))++\s*+/?>)""",
    ],
)


class Tags:
    def __init__(self, text: str) -> None:
        if "\ufdd0" in text:
            raise InputError("The Markdown holds U+FDD0, which is not a character for text. Remove it.")
        self.all: list[Tag] = []
        self.is_mdx = False  # it then has no indented code
        self._numbers: dict[Tag, int] = {}
        closing = regex.finditer(r"(?:\{\{[<%]\s*+/|\{%-?\s*+end|</)\s*+[\w./-]{1,100}+", text)
        self._closed = {name["kind"] + name["name"] for tag in closing if (name := _NAME.match(tag[0]))}
        self.hidden = _TEXT.sub(self._hide_texts, _TAG.sub(self._hide_tag, text))

    def of(self, placeholder: re.Match[str]) -> Tag:
        return self.all[int(placeholder[1])]

    def restored(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda placeholder: self.of(placeholder).source, text)

    def alone_on(self, line: str) -> list[Tag]:
        """The line's tags, if it holds nothing else."""
        if not line.lstrip().startswith("\ufdd0") or PLACEHOLDER.sub("", line).strip():
            return []
        return list(map(self.of, PLACEHOLDER.finditer(line)))

    def _placeholder(self, tag: Tag) -> str:
        """Equal tags share one, so that a link's label matches its definition. A text depends on where it stands."""
        if len(self.all) >= MAX_TAGS:
            raise LimitError(f"The Markdown has over {MAX_TAGS:,} shortcodes, components and images. Split it up.")
        is_shared = not tag.texts and tag.role != "anchor"
        number = self._numbers.setdefault(tag, len(self.all)) if is_shared else len(self.all)
        self.all += [tag] * (number == len(self.all))
        return f"\ufdd0{number}\ufdd1"

    def _hide_tag(self, match: regex.Match[str]) -> str:
        source, name = match[0], _NAME.match(match[0])
        self.is_mdx |= bool(match["module"])
        roles: tuple[Role, ...] = ("word", "gap", "attached", "opens", "closes")
        if role := next((role for role in roles if match[role]), "gap" if match["module"] else None):
            return self._placeholder(Tag(source, role, match["mark"] or ""))
        if not name:
            return self._placeholder(Tag(source))
        key, is_empty = name["kind"] + name["name"], source.rstrip("%>} ").endswith("/")
        role = "closes" if name["end"] else "opens" if key in self._closed and not is_empty else "word"
        role = "gap" if name["kind"] == "{%" and name["name"] in _BRANCHES else role
        begins_line = _LINE_START.match(match.string, match.start())
        self.is_mdx |= role == "opens" and name["kind"] == "<" and bool(begins_line)
        return self._placeholder(Tag(source, role, key, tuple(_texts(source, key, role))))

    def _hide_texts(self, match: regex.Match[str]) -> str:
        places = [*match.spans("anchor"), *([] if NO_TRANSLATE.search(match["element"] or "") else match.spans("text"))]
        pieces, position = [], match.start()
        for start, end in sorted(places):
            source = self.restored(match.string[start:end])
            if (start, end) in match.spans("anchor"):
                tag = Tag(source, "anchor")
            else:
                tag = Tag(source, "text", texts=(Text(0, len(source), match.string[end]),) * is_prose(source, ""))
            pieces += [match.string[position:start], self._placeholder(tag)]
            position = end
        return "".join(pieces) + match.string[position : match.end()]


def _texts(source: str, name: str, role: Role) -> Iterator[Text]:
    """The arguments that are prose: by their names, or as the title of a shortcode that encloses something."""
    is_titled = name.startswith("{{") and role == "opens"
    for argument in _ARGUMENT.finditer(source):
        key, (start, end) = argument["key"] or "", argument.span("value")
        text = source[start + 1 : end - 1]
        is_title = is_titled and key in ("", "name") and text[:1].isupper() and " " in text
        if (is_title or _PROSE_KEY.fullmatch(key)) and is_prose(text, ""):
            yield Text(start + 1, end - 1, source[end - 1])

"""The syntax of a PO file. Entries record their offsets, so that all else in the file can stay as it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nmt.errors import InputError, LimitError

MAX_ENTRIES = 100_000
WIDTH = 79  # as gettext wraps

_LINE = re.compile(r"[^\r\n]+")
_FIELD = re.compile(r'(msgctxt|msgid_plural|msgid|msgstr(?:\[\d{1,2}\])?)?\s*+((?:"(?:[^"\\]|\\.)*+"\s*+)++)')
_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_ESCAPE = re.compile(r"((?:\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}))++)|\\(.)")
_CHARACTERS = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
_ESCAPED = str.maketrans({character: "\\" + letter for letter, character in _CHARACTERS.items()})
_FOLLOWS = {"msgctxt": ("",), "msgid": ("", "msgctxt"), "msgid_plural": ("msgid",), "msgstr": ("msgid",)}


@dataclass(slots=True)
class Entry:
    start: int  # of its first comment or keyword
    flags_at: int = -1  # where its line of flags begins, or would go
    flags_end: int = -1  # after that line's last character; -1 if it has no such line
    translation_start: int = -1
    end: int = -1
    flags: list[str] = field(default_factory=list)
    strings: dict[str, list[str]] = field(default_factory=dict)  # by keyword

    def text(self, keyword: str) -> str:
        return "".join(self.strings.get(keyword, ()))

    @property
    def translations(self) -> list[str]:
        return [self.text(keyword) for keyword in self.strings if keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return not self.text("msgid") and "msgctxt" not in self.strings


def read_entries(text: str) -> list[Entry]:
    """All entries but the obsolete ones."""
    entries, entry, keyword = list[Entry](), None, ""

    def malformed(offset: int, reason: str) -> InputError:
        return InputError(f"Line {text.count(chr(10), 0, offset) + 1}: the PO file is malformed ({reason}).")

    for match in _LINE.finditer(text):
        if not (line := match[0].strip()):
            continue
        if keyword.startswith("msgstr") and not line.startswith(('"', "msgstr")):
            entry, keyword = None, ""
        if line.startswith("#~"):  # the comments before it belong to an obsolete entry
            entry = entry if keyword else None
            continue
        entry = entry or Entry(match.start())
        if line.startswith("#"):
            if keyword:
                raise malformed(match.start(), "the entry before this line has no msgstr")
            if line.startswith("#,"):
                entry.flags += [flag.strip() for flag in line[2:].split(",") if flag.strip()]
                entry.flags_at, entry.flags_end = match.span()
            elif line.startswith("#|") and entry.flags_at < 0:
                entry.flags_at = match.start()
            continue
        if not (found := _FIELD.fullmatch(line)) or not (found[1] or keyword):
            raise malformed(match.start(), "expected a keyword such as msgid, or text between quotation marks")
        if found[1] and not _may_follow(found[1], keyword):
            raise malformed(match.start(), f"{found[1]} cannot stand here")
        keyword = found[1] or keyword
        if found[1] in ("msgstr", "msgstr[0]"):
            entry.translation_start = match.start()
            entries.append(entry)
        if len(entries) > MAX_ENTRIES:
            raise LimitError(f"The file has over {MAX_ENTRIES:,} entries. Split it up.")
        entry.flags_at, entry.end = match.start() if entry.flags_at < 0 else entry.flags_at, match.end()
        entry.strings.setdefault(keyword, []).extend(_ESCAPE.sub(_unescaped, s) for s in _STRING.findall(found[2]))
    if keyword and not keyword.startswith("msgstr"):
        raise malformed(len(text), "the last entry has no msgstr")
    return entries


def write_field(keyword: str, text: str) -> list[str]:
    """The lines of a keyword and its text."""
    lines = [line.translate(_ESCAPED) for line in re.findall(r"[^\n]*\n|[^\n]+", text)]
    if len(lines) <= 1 and len(single := f'{keyword} "{"".join(lines)}"') <= WIDTH:
        return [single]
    return [f'{keyword} ""', *(f'"{part}"' for line in lines for part in _wrapped(line))]


def _may_follow(keyword: str, previous: str) -> bool:
    if keyword in _FOLLOWS:
        return previous in _FOLLOWS[keyword]
    index = int(keyword.removeprefix("msgstr[")[:-1])
    return previous == (f"msgstr[{index - 1}]" if index else "msgid_plural")


def _unescaped(match: re.Match[str]) -> str:
    if not match[1]:
        return _CHARACTERS.get(match[2], match[0])
    codes = (int(code[1:], 16) if code[0] == "x" else int(code, 8) % 256 for code in match[1].split("\\")[1:])
    return bytes(codes).decode(errors="replace")


def _wrapped(line: str) -> Iterator[str]:
    part = ""
    for word in re.findall(r"[^ ]* +|[^ ]+", line):
        if part and len(part) + len(word) > WIDTH - 2:
            yield part
            part = ""
        part += word
    yield part

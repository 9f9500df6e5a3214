"""JSON files of messages. Translations are spliced into the source, so keys, order and layout stay as they are."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from nmt.errors import InputError, LimitError
from nmt.formats.document import MAX_NESTING, Document
from nmt.formats.messages.catalogue import Catalogue, Translated
from nmt.formats.messages.plurals import CATEGORIES, categories
from nmt.formats.messages.prose import is_prose
from nmt.formats.splicing import spliced

MAX_VALUES = 200_000  # with keys
_TOKEN = regex.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]|[^\s"{}\[\],:]++', regex.S)
_OPTIONAL_ESCAPE = regex.compile(r"\\(?:/|u[dD][89abAB]\w\w\\u\w{4}|u\w{4})|\\.(*SKIP)(*FAIL)")
_PLURAL_KEY = regex.compile(rf"(?P<stem>(?:.*[_.])?)(?P<category>{'|'.join(CATEGORIES)})", regex.S)
_POLYGLOT = regex.compile(r"(?<!\s)\s*+\|\|\|\|\s*+")
_MESSAGE_KEYS = ("message", "defaultMessage")  # of browser extensions and Docusaurus, and of FormatJS


@dataclass(slots=True)
class _Value:
    key: str  # its own, or that of the array that it is in
    key_start: int
    start: int
    end: int
    text: str | None = None  # of a string
    members: list["_Value"] = field(default_factory=list)
    is_object: bool = False


@dataclass(frozen=True)
class _Edit:
    """Puts the string made of some messages in place of a range of the source."""

    start: int
    end: int
    value: _Value  # whose escapes it follows
    messages: list[int]
    separator: str = ""
    before: str = ""  # these two make it a new member
    after: str = ""


def parse_json(text: str, target: str) -> Document[str]:
    root, catalogue = _read(text), Catalogue(target)
    edits = list(_Finder(text, target, catalogue).edits(root))
    locale = next((m for m in root.members if m.key == "@@locale" and m.text is not None), None)  # Flutter's ARB
    is_ascii = text.isascii() and any(not json.loads(f'"{e}"').isascii() for e in set(_OPTIONAL_ESCAPE.findall(text)))

    def render(translated: Translated) -> str:
        changes = []
        for edit in edits:
            written = edit.separator.join(translated.message(number).text for number in edit.messages)
            source = text[edit.value.start : edit.value.end]
            string = source if written == edit.value.text else _string(written, source, is_ascii=is_ascii)
            changes.append((edit.start, edit.end, edit.before + string + edit.after))
        if locale:
            tag = (translated.outcome.target_lang or target).replace("-", "_")
            changes.append((locale.start, locale.end, f'"{tag}"'))
        return spliced(text, changes)

    return catalogue.document(render)


def _read(text: str) -> _Value:
    """The limits are checked first, since `json` has none. It then checks the syntax, but cannot give offsets."""
    depth = 0
    for count, token in enumerate(_TOKEN.finditer(text)):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if depth > MAX_NESTING:
            raise LimitError(f"The JSON is nested over {MAX_NESTING} deep. Flatten it.")
        if count >= MAX_VALUES:
            raise LimitError(f"The JSON has over {MAX_VALUES:,} keys and values. Split it up.")
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno}, column {error.colno}: the JSON is malformed ({error.msg}).") from error
    stack, key = [_Value("", 0, 0, 0)], None
    for token in _TOKEN.finditer(text):
        parent = stack[-1]
        if token[0] in "}]":
            stack.pop()
        elif parent.is_object and not key:
            key = token
        else:
            name, key_start = (json.loads(key[0]), key.start()) if key else (parent.key, token.start())
            string = json.loads(token[0]) if token[0][0] == '"' else None
            parent.members.append(_Value(name, key_start, *token.span(), string, is_object=token[0] == "{"))
            stack += parent.members[-1:] if token[0] in "{[" else []
            key = None
    return stack[0].members[0]


class _Finder:
    def __init__(self, text: str, target: str, catalogue: Catalogue) -> None:
        self._text, self._catalogue = text, catalogue
        self._categories = {key: numbers for key, numbers in categories(target).items() if numbers}

    def edits(self, root: _Value) -> Iterator[_Edit]:
        """Where every entry is an object with a message, the rest of each entry is for translators."""
        entries = [entry for entry in root.members if not _is_metadata(entry)]
        messages = [[m for m in entry.members if m.key in _MESSAGE_KEYS and m.text is not None] for entry in entries]
        for value in [own[0] for own in messages] if entries and all(messages) else [root]:
            yield from self._value(value)

    def _value(self, value: _Value) -> Iterator[_Edit]:
        if value.text is not None and is_prose(value.text, value.key):
            forms = _POLYGLOT.split(value.text)
            if 1 < len(forms) <= len(CATEGORIES) and self._categories:
                yield self._polyglot(value, forms)
            else:
                yield _Edit(value.start, value.end, value, [self._catalogue.add([value.text])])
        plurals = self._plurals(value) if value.is_object and self._categories else {}
        for member in value.members:
            if member.start in plurals:
                yield from self._plural_keys(member, plurals[member.start], value)
            elif not _is_metadata(member):
                yield from self._value(member)

    def _polyglot(self, value: _Value, forms: list[str]) -> _Edit:
        """Polyglot writes all forms in one string. It knows `zero` and `two` only in languages that also have `few`."""
        known = CATEGORIES if "few" in self._categories else ("one", "other")
        groups = [numbers for key, numbers in self._categories.items() if key in known]
        messages = self._catalogue.add_plural({"one": forms[0], "other": forms[-1]}, groups)
        return _Edit(value.start, value.end, value, messages, _POLYGLOT.findall(value.text or "")[0])

    def _plurals(self, parent: _Value) -> dict[int, dict[str, _Value]]:
        """By the offset of each member such as i18next's `files_one`, all the members of its plural by category."""
        stems: dict[str, dict[str, _Value]] = {}
        for member in parent.members:
            if member.text and not _is_metadata(member) and (key := _PLURAL_KEY.fullmatch(member.key)):
                stems.setdefault(key["stem"], {})[key["category"]] = member
        return {
            member.start: forms
            for stem, forms in stems.items()
            if {"one", "other"} <= forms.keys() and is_prose(forms["other"].text or "", "")
            if not stem.endswith("_ordinal_")
            and (stem.endswith("_") or regex.search("[%{]", forms["other"].text or ""))
            for member in forms.values()
        }

    def _plural_keys(self, member: _Value, forms: dict[str, _Value], parent: _Value) -> Iterator[_Edit]:
        """Before `other` go the keys that the target needs and the file lacks. No key is removed."""
        sources = {category: value.text or "" for category, value in forms.items()}
        category = next((key for key, value in forms.items() if value is member), "other")
        if category == "other":
            following = parent.members[1]  # its layout is that of any member after the first
            gap = self._text[self._text.rfind(",", 0, following.key_start) : following.key_start]
            key = self._text[member.key_start : member.start]
            for missing in (key for key in self._categories if key not in forms):
                messages = self._catalogue.add_plural(sources, [self._categories[missing]])
                before = missing.join(key.rsplit("other", 1))
                yield _Edit(member.key_start, member.key_start, member, messages, before=before, after=gap)
        numbers = self._categories.get(category)
        messages = (
            self._catalogue.add_plural(sources, [numbers]) if numbers else [self._catalogue.add([sources[category]])]
        )
        yield _Edit(member.start, member.end, member, messages)


def _is_metadata(value: _Value) -> bool:
    """ARB describes the message `x` under `@x`, and `$schema` and the like are for tools."""
    return value.key.startswith(("@", "$", "//", "_comment"))


def _string(text: str, source: str, *, is_ascii: bool) -> str:
    """A JSON string with the optional escapes of the string `source`, such as `\\/` and `\\u003c`."""
    spelling = {json.loads(f'"{escape}"'): escape for escape in _OPTIONAL_ESCAPE.findall(source)}
    return '"' + "".join(spelling.get(c) or json.dumps(c, ensure_ascii=is_ascii)[1:-1] for c in text) + '"'

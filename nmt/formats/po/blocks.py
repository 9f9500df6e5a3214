"""Translates the entries of a PO file that have no translation, and marks them fuzzy."""

import re
from collections.abc import Iterator

from nmt.errors import InputError
from nmt.formats.document import Document
from nmt.formats.messages.catalogue import Catalogue, Translated, Written
from nmt.formats.messages.codes import ANY_PERCENT, ANY_TILDE, Dialect
from nmt.formats.messages.target import check_translations
from nmt.formats.po.entries import Entry, read_entries, write_field
from nmt.formats.po.header import Header, plural_groups
from nmt.formats.splicing import Change, spliced

_PRINTF_WITH_NUMBERS = ("c", "objc", "php", "perl", "awk", "tcl", "java-printf", "javascript", "elisp", "gcc-internal")
_DIALECTS = {
    **{f"{name}-format": Dialect(ANY_PERCENT, can_number=True) for name in _PRINTF_WITH_NUMBERS},
    **{f"{name}-format": Dialect(ANY_PERCENT) for name in ("python", "lua", "ruby", "go")},
    **{f"{name}-format": Dialect(ANY_TILDE) for name in ("lisp", "scheme")},
    "python-brace-format": Dialect(can_number=True),
}


def parse_po(text: str, target: str) -> Document[str]:
    if not (entries := read_entries(text)):
        raise InputError("The file has no entries (msgid and msgstr), so it is not a PO file.")
    newline = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
    first = next((entry for entry in entries if entry.is_header), None)
    header = Header(first.text("msgstr") if first else "")
    messages = [entry for entry in entries if not entry.is_header]
    existing = [own for entry in messages if (own := entry.translations[0]) not in ("", entry.text("msgid"))]
    check_translations(header.language, existing, target, "translate its template (.pot)")
    has_translations = any(any(entry.translations) for entry in messages)
    plural_forms = header.plural_forms(target, has_translations=has_translations)
    catalogue, groups = Catalogue(target), plural_groups(plural_forms)
    numbers = [(entry, _add(catalogue, entry, groups)) for entry in messages if not any(entry.translations)]

    def render(translated: Translated) -> str:
        tag = translated.outcome.target_lang or target
        changes = list(_header_changes(first, header.written(tag, plural_forms, has_translations=has_translations)))
        for entry, own in numbers:
            changes += _changes(entry, list(map(translated.message, own)), text)
        return spliced(text, ((start, end, new.replace("\n", newline)) for start, end, new in changes))

    return catalogue.document(render)


def _add(catalogue: Catalogue, entry: Entry, groups: list[list[int]]) -> list[int]:
    dialects = [_DIALECTS[flag] for flag in entry.flags if flag in _DIALECTS] or [Dialect()]
    dialect = Dialect(max(d.directive for d in dialects), all(d.can_number for d in dialects))
    if "msgid_plural" not in entry.strings:
        return [catalogue.add([entry.text("msgid")], dialect)]
    return catalogue.add_plural({"one": entry.text("msgid"), "other": entry.text("msgid_plural")}, groups, dialect)


def _header_changes(entry: Entry | None, header: str) -> Iterator[Change]:
    """A template's header is fuzzy until it is filled in, and some tools skip such a file."""
    lines = "\n".join(write_field("msgstr", header))
    if not entry:
        yield 0, 0, f'msgid ""\n{lines}\n\n'
    elif header != entry.text("msgstr"):
        yield entry.translation_start, entry.end, lines
        if entry.flags == ["fuzzy"]:
            yield entry.flags_at, entry.flags_end, "#"


def _changes(entry: Entry, forms: list[Written], text: str) -> Iterator[Change]:
    warnings = dict.fromkeys(warning for form in forms for warning in form.warnings)
    yield entry.start, entry.start, "".join(f"# docnmt: {' '.join(warning.split())}\n" for warning in warnings)
    if entry.flags_end < 0:
        yield entry.flags_at, entry.flags_at, "#, fuzzy\n"
    elif "fuzzy" not in entry.flags:
        yield entry.flags_at, entry.flags_end, text[entry.flags_at : entry.flags_end].replace("#,", "#, fuzzy,", 1)
    keywords = [f"msgstr[{index}]" for index in range(len(forms))] if "msgid_plural" in entry.strings else ["msgstr"]
    lines = (line for keyword, form in zip(keywords, forms, strict=True) for line in write_field(keyword, form.text))
    yield entry.translation_start, entry.end, "\n".join(lines)

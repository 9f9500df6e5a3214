"""Translates the texts of a sheet that are not in its cells: page headers and footers, and validation messages."""

import re

from nmt.formats.archive import Element
from nmt.formats.document import Block, Span
from nmt.formats.office.walk import Walk, has_letters, xml_text
from nmt.formats.xlsx.strings import escaped, unescaped

TOO_LONG = "This was not translated, because the translation is longer than the {:,} characters that Excel allows here."

_MAX_HEADER_LENGTH = 255
_MESSAGE_LENGTHS = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255}
_FIELD = r"&P[+-][0-9]+|&[PNDTFAZG]"  # the page number, the date and so on
_TEXT = re.compile(rf"((?:&&|{_FIELD}|[^&])++)|&\"[^\"]*\"|&[0-9]+|&K.{{6}}|&.?", re.DOTALL)  # or a code for formatting


def translate_labels(sheet: Element, walk: Walk) -> None:
    for header in sheet.iterfind("{*}headerFooter/*"):
        if (written := header.text) and len(written) <= 10 * _MAX_HEADER_LENGTH:  # some programs allow more than Excel
            translation = _TEXT.sub(lambda match: _header_text(match, walk), written)
            header.text = _within(_MAX_HEADER_LENGTH, written, translation, walk)
    for validation in sheet.iter("{*}dataValidation"):
        for name, limit in _MESSAGE_LENGTHS.items():
            if (text := unescaped(validation.get(name, ""))) and (translation := walk.translate_text(text)) != text:
                validation.set(name, escaped(_within(limit, text, translation, walk)))


def _header_text(match: re.Match[str], walk: Walk) -> str:
    pieces = re.findall(rf"({_FIELD})|((?:&&|[^&])+)", match[1] or "")
    if not any(has_letters(text) for _, text in pieces):
        return match[0]
    block: Block = tuple(Span(code, (code,), fixed=True) if code else text.replace("&&", "&") for code, text in pieces)
    nodes = walk.translate_once(block)
    written = "".join(xml_text(node).replace("&", "&&") if isinstance(node, str) else node.tag for node in nodes)
    follows_size = bool(re.search(r"&[0-9]+$", match.string[max(0, match.start() - 5) : match.start()]))
    return " " * (follows_size and nodes != block and written[:1].isdigit()) + written


def _within(limit: int, source: str, translation: str, walk: Walk) -> str:
    if len(translation) <= max(limit, len(source)):
        return translation
    walk.outcome.warn(walk.number, TOO_LONG.format(limit))
    return source

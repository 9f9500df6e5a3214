"""Plain text. The whole file is one block, and white space is its only structure, unless it has ICU messages."""

from collections.abc import Iterator

import regex

from nmt.formats.document import Document, plain_text
from nmt.formats.messages.catalogue import Catalogue, Translated
from nmt.formats.messages.icu import CHOICE
from nmt.formats.splicing import spliced

_MARK = regex.compile(r"(?P<last>\n[ \r]*+\n|\Z)|[{}\n]")
# A line that is copied from a program or its resources has a key, or quotation marks, around the message.
_AROUND = regex.compile(
    r"""(?s)\s*+(?:(?:"?[\w.-]++"?\s*+[=:]\s*+)?"(?P<text>.*)"[,;]?\s*$|(?:[\w.-]++\s*+=\s*+)?(?P<text>.*))"""
)


def parse_text(text: str, target: str = "") -> Document[str]:
    """Without a `target`, an ICU plural keeps the source's categories."""
    if not CHOICE.search(text):
        return Document([(text,)], lambda blocks, _: plain_text(blocks[0]), wrapped=True)
    catalogue, prose, messages, position = Catalogue(target), [], [], 0
    for line in _lines_with_choices(text):
        prose.append((position, line.start(), catalogue.add_prose(text[position : line.start()])))
        messages.append((line.start("text"), line.end("text"), catalogue.add([line["text"]])))
        position = line.end()
    prose.append((position, len(text), catalogue.add_prose(text[position:])))

    def render(translated: Translated) -> str:
        changes = [(start, end, plain_text(translated.blocks[number])) for start, end, number in prose]
        return spliced(text, changes + [(start, end, translated.message(n).text) for start, end, n in messages])

    return catalogue.document(render, unrelated=False)


def _lines_with_choices(text: str) -> Iterator[regex.Match[str]]:
    """Each line with a choice. It takes in the next lines, up to an empty one, while a brace is open."""
    end = 0
    while choice := CHOICE.search(text, end):
        start, depth = max(end, text.rfind("\n", end, choice.start()) + 1), 0
        for mark in _MARK.finditer(text, choice.start()):
            depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))
            end = mark.start()
            if mark["last"] is not None or (mark[0] == "\n" and not depth):
                break
        end = max(end, choice.end())
        yield next(_AROUND.finditer(text, start, end))

"""Plain text. The whole file is one block, and white space is its only structure."""

from nmt.formats.document import Document, plain_text


def parse_text(text: str) -> Document[str]:
    return Document([(text,)], lambda blocks, _: plain_text(blocks[0]), wrapped=True)

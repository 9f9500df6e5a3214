"""Plain text: one block, in which white space is the only structure."""

from nmt.formats.document import Document, plain_text


def parse_text(text: str) -> Document[str]:
    return Document([(text,)], lambda blocks: plain_text(blocks[0]), wrapped=True)

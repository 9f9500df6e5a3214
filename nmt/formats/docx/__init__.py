"""Word files: the `stories` that hold text, the `runs` of their paragraphs, and the `language` that is set on them."""

from nmt.formats.docx.stories import parse_docx

__all__ = ["parse_docx"]

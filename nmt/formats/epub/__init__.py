"""EPUB 2 and 3: the `package` that lists a book's parts, the `labels` that repeat its headings, and the `book`."""

from nmt.formats.epub.book import parse_epub

__all__ = ["parse_epub"]

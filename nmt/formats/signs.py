"""Bounds the markup of a text format by its signs, which can be counted before anything is built from them."""

import string

from nmt.errors import LimitError

MAX_SIGNS = 1_500_000  # a manual in Markdown has one in ten characters, and a subtitle about fifteen
_SIGNS = (string.punctuation + "\n\r").encode()


def count_signs(text: str) -> int:
    """The line breaks and the punctuation of ASCII, with which every element of markup begins."""
    content = text.encode(errors="replace")
    return len(content) - len(content.translate(None, _SIGNS))


def check_signs(text: str) -> None:
    if count_signs(text) > MAX_SIGNS:
        raise LimitError(f"The file has over {MAX_SIGNS:,} line breaks and punctuation marks. Split it up.")

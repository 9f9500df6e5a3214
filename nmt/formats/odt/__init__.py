"""OpenDocument text: its `paragraphs`, their `runs`, and the `styles` that hold formatting and language."""

from nmt.formats.odt.paragraphs import parse_odt

__all__ = ["parse_odt"]

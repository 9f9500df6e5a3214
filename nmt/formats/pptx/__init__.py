"""PowerPoint files: the `slides`, the `styles` that their text inherits, and the `fitting` of text that grew."""

from nmt.formats.pptx.slides import parse_pptx

__all__ = ["parse_pptx"]

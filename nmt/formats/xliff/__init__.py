"""XLIFF 1.2 and 2: `elements` reads the XML, `inline` the content of a source, and `units` fills in the targets."""

from nmt.formats.xliff.units import parse_xliff

__all__ = ["parse_xliff"]

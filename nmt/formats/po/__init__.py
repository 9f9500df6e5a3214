"""gettext's PO and POT files: `entries` reads and writes their syntax, and `blocks` fills in the translations."""

from nmt.formats.po.blocks import parse_po

__all__ = ["parse_po"]

"""PDF files, which come back as Word files.

A PDF holds only glyphs and drawings at their positions, so its structure has to be inferred. `conversion` is the pass
that does so, in a `process` of its own. `blocks` hands the paragraphs to the translation, and `writer` writes them.
"""

from nmt.formats.pdf.blocks import parse_pdf

__all__ = ["parse_pdf"]

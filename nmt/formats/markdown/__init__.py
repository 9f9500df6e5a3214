"""Markdown, as plain files and as site generators write it.

`tags` hides the generators' own syntax, `syntax` and `indented` set up the parser, `blocks` locates the text, and the
`inline_*` modules read and write it. `page` puts that together with the `front_matter` and the headings' `anchors`.
"""

from nmt.formats.markdown.page import parse_markdown

__all__ = ["parse_markdown"]

"""HTML pages and fragments: `nodes` parses the source, and `blocks` finds the text and writes translations back.

`attributes` knows which attributes hold text or name the language.
"""

from nmt.formats.html.blocks import Page, parse_html

__all__ = ["Page", "parse_html"]

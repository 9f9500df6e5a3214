"""Keeps links to headings working. A heading's automatic anchor is made of its words, so translation changes it.

In a lone file the links are changed to the new anchors. A page of a site may be linked to from other pages, so there
each heading is given its old anchor instead.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import regex

_MKDOCS = re.compile(r'^ *(?:!!! |\?\?\?\+? |=== "|--8<-- )', re.M)
# How a heading is given an anchor, by what the page shows of its generator. Hugo drops HTML, and `{#id}` is shown as
# text by GitHub and is an error in most MDX.
_FORMS = [
    (re.compile(r"\{/\* #\S+ \*/\}$", re.M), " {{/* #{} */}}"),
    (re.compile(r"\A\+\+\+|\{\{[<%]|^(?:weight|linkTitle): |\{#\S+\}$", re.M), " {{#{}}}"),
    (
        re.compile(
            rf"\A---\s*\n[\w-]+:|^(?::::|\{{%|import .* from )|\]\([\w./-]+(?:\.mdx?|/)#|{_MKDOCS.pattern}", re.M
        ),
        '<a id="{}"></a>',
    ),
]


class Heading(NamedTuple):
    level: int
    text: str
    translation: str


class Anchors(NamedTuple):
    suffixes: list[str]  # to write after each heading
    links: dict[str, str]  # the new anchor for each one that a link has


def kept_anchors(page: str, headings: Sequence[Heading], linked: Collection[str]) -> Anchors:
    """`page` is the source without its code blocks, and `linked` has the anchors of its links to itself."""
    form = next((form for evidence, form in _FORMS if evidence.search(page)), "")
    wanted = {unquote(link).lower() for link in linked}
    styles = [(_github, "-"), (_mkdocs, "_")][:: -1 if _MKDOCS.search(page) else 1]
    style = max(styles, key=lambda style: len(wanted & {*_numbered((h.text for h in headings), *style)}))
    old, new = (_numbered(texts, *style) for texts in ([h.text for h in headings], [h.translation for h in headings]))
    if not form:
        moved = {before: after for before, after in zip(old, new, strict=True) if before != after and after}
        return Anchors([""] * len(headings), {link: moved.get(unquote(link).lower(), link) for link in linked})
    suffixes = []
    for heading, before, after in zip(headings, old, new, strict=True):
        is_needed = before and before != after and (heading.level > 1 or before in wanted)
        suffixes.append(form.format(before) if is_needed else "")
    return Anchors(suffixes, {})


def _numbered(texts: Iterable[str], slug: Callable[[str], str], separator: str) -> list[str]:
    seen, anchors = Counter[str](), []
    for anchor in map(slug, texts):
        anchors.append(f"{anchor}{separator}{seen[anchor]}" if seen[anchor] and anchor else anchor)
        seen[anchor] += 1
    return anchors


def _github(text: str) -> str:
    """Hugo, Jekyll and Docusaurus follow it."""
    return regex.sub(r"[^\p{L}\p{M}\p{N}_ -]", "", text.strip().lower()).replace(" ", "-")


def _mkdocs(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", letters).strip().lower())

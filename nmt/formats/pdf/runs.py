"""Writes the lines of a paragraph as runs of text, with the words that line breaks have divided joined again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise

from nmt.formats.pdf.elements import Paragraph, Run
from nmt.formats.pdf.lines import Line, Style
from nmt.formats.pdf.paragraphs import is_hyphenated
from nmt.languages.profile import all_profiles
from nmt.languages.scripts import WIDE_MARKS, is_unspaced

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_CUT_ADDRESS = re.compile(r"(?:https?:|www\.)(?:\S*[/_=?&#-])?$")
MAX_CODE_WORDS = 3  # a longer passage in a typewriter's font is prose, like an answer on a form


class Hyphens:
    """Decides whether a hyphen at the end of a line is part of the word, by how the document spells elsewhere."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self._words: set[str] = set()
        breaks, wraps = [], 0
        for paragraph in paragraphs:
            wraps += len(paragraph.lines) - 1
            for before, line in pairwise([None, *paragraph.lines]):
                assert line
                words = _WORD.findall(line.text.lower())
                is_rest = bool(before and is_hyphenated(before))
                self._words.update(words[is_rest : len(words) - is_hyphenated(line)])
                breaks += [_halves(before, line)] if before and is_rest else []
        divided = sum((first + second).lower() in self._words for first, second in breaks)
        self._hyphenates = divided > 0 or len(breaks) > 0.05 * wraps

    @cached_property
    def _conjunctions(self) -> set[str]:
        return {word for language in all_profiles() for word in language.writing.after_suspended_hyphen}

    def joint(self, line: Line, following: Line) -> str:
        """What takes the place of the hyphen and the line break."""
        first, second = _halves(line, following)
        if not (first and second) or _CUT_ADDRESS.search(line.text):
            return "-"
        if f"{first}-{second}".lower() in self._words:
            return "-"
        if (first + second).lower() in self._words:
            return ""
        if second in self._conjunctions and len(second) > 1 and following.text[len(second) :][:1] == " ":
            return "- "
        if second[0].isupper() != first[-1].isupper() or len(first) == 1:
            return "-"
        are_words = first.islower() and all(len(half) > 3 and half in self._words for half in (first, second))
        return "-" if are_words or not self._hyphenates else ""


def _halves(line: Line, following: Line) -> tuple[str, str]:
    first, second = re.search(r"[^\W\d_]*(?=-$)", line.text[-40:]), re.match(r"[^\W\d_]*", following.text)
    return first[0] if first else "", second[0] if second else ""


def runs_of(paragraph: Paragraph, hyphens: Hyphens, *, typewritten: bool) -> list[Run]:
    """In a document that is `typewritten`, a typewriter's font is no sign of code."""
    if paragraph.is_code:
        return _merged(_spaced_code(paragraph.lines[0]))
    pieces: list[Run] = []
    for before, line in pairwise([None, *paragraph.lines]):
        assert line
        spaced = before is not None and _needs_space(before, line)
        if before and is_hyphenated(before):
            joint = hyphens.joint(before, line)
            pieces[-1], spaced = pieces[-1]._replace(text=pieces[-1].text[:-1] + joint.strip()), joint == "- "
        for word in line.words:
            if word.spaced if word is not line.words[0] else spaced:
                pieces.append(Run("\t" if word.text in ("☐", "☒") else " ", Style()))  # each option stands alone
            pieces.append(Run(word.text, word.style, bool(word.style.field or word.style.note)))
    runs = _merged(_with_formulas(pieces))
    is_mixed = any(run.style.font != "mono" for run in runs) and not typewritten
    return [
        run._replace(fixed=True)
        if is_mixed and run.style.font == "mono" and len(run.text.split()) <= MAX_CODE_WORDS
        else run
        for run in runs
    ]


def _needs_space(line: Line, following: Line) -> bool:
    last, first = line.text[-1], following.text[0]
    if last in WIDE_MARKS or (is_unspaced(last) and (is_unspaced(first) or first in WIDE_MARKS)):
        return False
    if len(line.words) == 1 and len(line.text) > 25 and "/" in line.text and (last.isalnum() or last in "/."):
        return False  # a path that is longer than a line
    end = line.words[-1]
    if end.style.link and end.style.link == following.words[0].style.link and "/" in end.text:
        return False
    is_dash = last in "—–/" and line.text[-2:-1].isalnum()
    is_cut = _CUT_ADDRESS.search(line.text[-200:]) and (last != "/" or re.match(r"\S*[/._=-]\w", following.text))
    return not (is_cut or (is_dash and not _CUT_ADDRESS.search(line.text[-200:])))


def _spaced_code(line: Line) -> Iterator[Run]:
    width = min((word.right - word.left) / len(word.text) for word in line.words) or line.size
    for before, word in pairwise([line.words[0], *line.words]):
        spaces = min(80, int((word.left - before.right) / width + 0.4))
        yield Run(" " * spaces + word.text, word.style, fixed=True)


def _with_formulas(pieces: list[Run]) -> Iterator[Run]:
    """Mark formulas as fixed. A formula also has the digits and signs that stand among its symbols."""
    if not any(piece.style.font == "math" for piece in pieces):
        yield from pieces
        return

    def is_prose(piece: Run) -> bool:
        is_word = sum(map(str.isalpha, piece.text)) > 1 or piece.text.isalpha() or piece.fixed
        return is_word and piece.style.font != "math" and (piece.fixed or not piece.style.script)

    for prose, group in groupby(pieces, is_prose):
        run = list(group)
        if not prose and any(piece.style.font == "math" for piece in run):
            inner = [n for n, piece in enumerate(run) if piece.style.font == "math" or piece.text.strip(" .,;:")]
            run[inner[0] : inner[-1] + 1] = [piece._replace(fixed=True) for piece in run[inner[0] : inner[-1] + 1]]
        yield from run


def _merged(pieces: Iterable[Run]) -> list[Run]:
    """A space takes the style that the words on both its sides have, or else what those have in common."""
    pieces = list(pieces)
    for index, (before, space, after) in enumerate(zip(pieces, pieces[1:], pieces[2:], strict=False), 1):
        if space.text.isspace():
            pieces[index] = space._replace(style=_common(before.style, after.style))
    groups = groupby((piece for piece in pieces if piece.text), lambda piece: piece[1:])
    return [Run("".join(piece.text for piece in group), *key) for key, group in groups]


def _common(one: Style, other: Style) -> Style:
    if one == other:
        return one
    shared = {name: getattr(one, name) for name in Style.__slots__ if getattr(one, name) == getattr(other, name)}
    font = next((style.font for style in (one, other) if style.font in ("serif", "sans")), one.font)
    return replace(Style(font=font), **shared)

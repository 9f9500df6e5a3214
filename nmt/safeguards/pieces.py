"""A sentence as a sequence of pieces, each of which is free text or a protected span."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, pairwise

import regex

from nmt.languages import scripts
from nmt.languages.profile import Language
from nmt.safeguards.protected import Found, Kept

Pieces = list[str | Kept]
_PLACEHOLDER = "\U0010fffc"  # free text has no private-use characters


def split(pieces: Pieces, find: Callable[[str], Found]) -> Pieces:
    """Turns whatever `find` finds in the free text into protected spans."""
    result: Pieces = []
    for piece in pieces:
        if isinstance(piece, Kept):
            result.append(piece)
            continue
        done = 0
        for start, end, kept in find(piece):
            result += [piece[done:start], kept]
            done = end
        result.append(piece[done:])
    return [piece for piece in result if piece]


def split_in_context(pieces: Pieces, find: Callable[[str], Found]) -> Pieces:
    """Like `split`, but `find` sees the whole sentence, with a private-use character for each protected span."""
    text = "".join(piece if isinstance(piece, str) else _PLACEHOLDER for piece in pieces)
    kept = (piece for piece in pieces if isinstance(piece, Kept))
    found = split([text], lambda text: (span for span in find(text) if _PLACEHOLDER not in text[span[0] : span[1]]))
    return split(found, lambda text: ((*mark.span(), next(kept)) for mark in regex.finditer(_PLACEHOLDER, text)))


def across_seams(find: Callable[[str], Found], language: Language) -> Callable[[str], Found]:
    """Lets `find` see a space wherever ASCII touches a script that puts none there, so that it finds a span's edges."""

    def find_with_spaces(text: str) -> Found:
        seams = scripts.seams(text)
        spaces = [seam + count for count, seam in enumerate(seams)]  # their offsets in the spaced text
        for start, end, kept in find(" ".join(text[a:b] for a, b in pairwise([0, *seams, len(text)]))):
            first, stop = start - bisect_left(spaces, start), end - bisect_left(spaces, end)
            yield first, stop, kept if kept.shown else replace(kept, text=text[first:stop])

    return find if language.has_latin_script else find_with_spaces


def rewrite(pieces: Pieces, change: Callable[[str], str]) -> Pieces:
    return [change(piece) if isinstance(piece, str) else piece for piece in pieces]


def free_text(pieces: Pieces) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def whole_text(pieces: Pieces) -> str:
    """The free text together with the protected spans."""
    return "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)


def _is_hidden(piece: str | Kept) -> bool:
    return isinstance(piece, Kept) and piece.shown is None and piece.needed == "once"


def join_hidden(pieces: Pieces) -> Pieces:
    """Adjacent hidden spans become one, because a row of stand-ins does not read like a sentence."""
    joined: Pieces = []
    for piece in pieces:
        gap = len(joined) > 1 and isinstance(joined[-1], str) and joined[-1].isspace()
        if _is_hidden(piece) and joined and _is_hidden(joined[-1 - gap]):
            piece = Kept(whole_text([*joined[-1 - gap :], piece]))
            del joined[-1 - gap :]
        joined.append(piece)
    return joined


def insert(pieces: Pieces, kept: Kept, share: float) -> Pieces:
    """Inserts the span between two words, about `share` of the way through, and before any final punctuation."""
    words = [
        w
        for p in pieces
        for w in (regex.split(r"(?= )|(?<![.!?…。！？])(?=[.!?…。！？]+$)", p) if isinstance(p, str) else [p])
        if w
    ]
    gaps = [0, *(i for i, word in enumerate(words) if isinstance(word, str) and word[0] == " ")]
    gaps.append(len(words) - (bool(words) and isinstance(words[-1], str) and words[-1][0] in ".!?…。！？"))
    gap = min(gaps, key=lambda gap: abs(gap - share * len(words)))
    return rejoined([*words[:gap], " ", kept, " ", *words[gap:]])


def rejoined(pieces: Pieces) -> Pieces:
    """Adjacent free texts become one."""
    return [
        p
        for free, run in groupby(pieces, lambda p: isinstance(p, str))
        for p in ([free_text(list(run))] if free else run)
    ]

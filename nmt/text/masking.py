"""A sentence as the model is to read it, and the model's output as the user is to read it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import regex

from nmt.text import casing, characters, numbers, protected
from nmt.text.glossary import Glossary
from nmt.text.protected import Found, Kept
from nmt.text.subwords import Subwords

# Of the forms tried, T5 copies this one most faithfully, and takes it for a noun or a number as needed.
STAND_IN, STAND_IN_PATTERN = "Q{}Z", r"Q ?{} ?Z"
_NEVER_WRITTEN = regex.compile(r"[\p{Co}\ufffd\x00-\x1f]|<unk>")

Pieces = list[str | Kept]


@dataclass(frozen=True)
class Setting:
    subwords: Subwords
    source_lang: str
    target_lang: str
    glossary: Glossary


class Restored(NamedTuple):
    text: str
    mishandled: list[str]  # what the model lost, altered or doubled, and `text` has right nevertheless
    unknown: bool  # it wrote a character that could not be worked out


class Mask:
    def __init__(self, sentence: str, setting: Setting, hide: Collection[str] = ()) -> None:
        """`hide` names what the model mishandled before, and is not to see again."""
        self._setting, vocabulary = setting, setting.subwords.source
        self._head, core, self._tail = protected.peel(sentence.strip())
        pieces = _rewrite(_split([core], protected.find_hidden), lambda text: characters.tidy(text, vocabulary))
        self.capitals = casing.is_capitals(_free_text(pieces))
        self._capitalised = regex.match(r"\W*\p{Lu}", core) is not None
        pieces = _split(_split(pieces, setting.glossary.find), protected.find_identifiers)
        recase = casing.from_capitals if self.capitals else casing.mend_slips
        pieces = _rewrite(pieces, lambda text: recase(text, vocabulary))
        pieces = _split(pieces, lambda text: characters.find_unreadable(text, vocabulary, setting.source_lang))
        pieces = _split(pieces, lambda text: numbers.find_numbers(text, setting.source_lang, setting.target_lang))

        words = [p if isinstance(p, str) else p.text if p.needed == "if copied" else "" for p in pieces]
        self.translatable = sum(map(str.isalpha, "".join(words))) > 1
        self.has_terms = any(isinstance(piece, Kept) and piece.needed == "at least once" for piece in pieces)
        self._pieces = self._with_stand_ins(pieces, hide, sentence)
        self.text = " ".join("".join(self._shown(self._pieces)).split())
        if self.capitals:
            self.text = casing.capitalise(self.text)

    def as_shown(self, fragment: str) -> str:
        """A part of the sentence or of its translation, with the same stand-ins."""
        for piece in self._pieces:
            if isinstance(piece, Kept) and piece in self._stand_ins:
                fragment = fragment.replace(piece.text, self._stand_ins[piece])
        return casing.from_capitals(fragment, self._setting.subwords.source) if self.capitals else fragment

    def restore(self, output: str) -> Restored:
        """Whatever the output, the result holds each kept stretch as often as the sentence did."""
        setting = self._setting
        wanted = Counter(piece for piece in self._pieces if isinstance(piece, Kept))
        written = self._recognise(_NEVER_WRITTEN.sub("", output), wanted)
        written = _rewrite(
            written, lambda t: characters.resolve_unknown(t, setting.subwords.target, setting.target_lang)
        )
        free = _free_text(written)

        mishandled, seen = [], Counter[Kept]()
        for place, piece in enumerate(written):
            if isinstance(piece, Kept):
                seen[piece] += 1
                if piece.needed == "once" and seen[piece] > wanted[piece]:
                    written[place] = ""
                    mishandled.append(piece.text)
        for place, piece in enumerate(self._pieces):
            if isinstance(piece, str) or piece.needed == "if copied":
                continue
            seen[piece] -= 1
            if seen[piece] < 0 and not (piece.needed == "by value" and self._holds(written, piece)):
                mishandled.append(piece.text)
                share = len("".join(self._shown(self._pieces[:place]))) / max(
                    1, len(self.text) - len(self._shows(piece))
                )
                written = _insert(written, piece, share)
        return Restored(self._finish(written), mishandled, characters.UNKNOWN in free)

    def _with_stand_ins(self, pieces: Pieces, hide: Collection[str], sentence: str) -> Pieces:
        reads = self._setting.subwords.source.reads
        merged: Pieces = []
        for piece in pieces:
            if isinstance(piece, Kept) and piece.shown and (piece.text in hide or not reads(piece.shown)):
                piece = Kept(piece.text)
            elif isinstance(piece, Kept) and piece.shown is None:
                # Neighbours share a stand-in: a row of them reads like no sentence.
                gap = merged[-1:] if merged and isinstance(merged[-1], str) and merged[-1].isspace() else []
                if (
                    isinstance(before := merged[-1 - len(gap)] if len(merged) > len(gap) else "", Kept)
                    and not before.shown
                ):
                    piece = Kept(before.text + _free_text(gap) + piece.text)
                    del merged[-1 - len(gap) :]
            merged.append(piece)
        unused = (n for n in count(1) if STAND_IN.format(n) not in sentence.upper())
        hidden = dict.fromkeys(piece for piece in merged if isinstance(piece, Kept) and piece.shown is None)
        self._numbers = dict(zip(hidden, unused, strict=False))
        self._stand_ins = {piece: STAND_IN.format(number) for piece, number in self._numbers.items()}
        return merged

    def _shows(self, piece: Kept) -> str:
        return piece.shown or self._stand_ins[piece]

    def _shown(self, pieces: Pieces) -> Iterator[str]:
        for place, piece in enumerate(pieces):
            if isinstance(piece, str) or piece.shown:
                yield piece if isinstance(piece, str) else self._shows(piece)
            else:  # a stand-in must be a word of its own
                before, after = _edges(pieces, place)
                yield " " * before.isalnum() + self._stand_ins[piece] + " " * after.isalnum()

    def _recognise(self, output: str, wanted: Collection[Kept]) -> Pieces:
        written: Pieces = [output]
        for piece in sorted(wanted, key=lambda piece: (piece.shown is not None, -len(piece.text))):
            pattern = piece.pattern if piece.shown else STAND_IN_PATTERN.format(self._numbers[piece])
            if piece.needed == "by value" and piece.shown != piece.text:  # copied, it would read as another value
                pattern = rf"(?<!\d[.,]?){regex.escape(self._shows(piece))}(?![.,]?\d)"
            if pattern:
                written = _split(written, _finder(pattern, piece))
        invented = STAND_IN_PATTERN.format(r"\d+")
        return _rewrite(written, lambda text: regex.sub(invented, "", text))

    def _holds(self, written: Pieces, number: Kept) -> bool:
        output = "".join(p if isinstance(p, str) else p.text if p.needed == "by value" else " " for p in written)
        return numbers.holds_value(output, number.text, self.text, self._setting.target_lang)

    def _finish(self, written: Pieces) -> str:
        texts = []
        for piece in written:
            text = piece.replace(characters.UNKNOWN, "") if isinstance(piece, str) else piece.text
            exact = isinstance(piece, Kept) and piece.needed == "once" and not (self.capitals and piece.shown)
            if not exact and self.capitals:
                text = text.upper()
            elif not exact and self._capitalised and not any(map(str.isalnum, "".join(texts))):
                text = casing.capitalise(text)
            if isinstance(piece, str):
                text = regex.sub(r"^ +(?=[.,;:!?](?:\s|$))", "", regex.sub(r" +", " ", text))
                text = text.lstrip() if not texts or texts[-1].endswith(" ") else text
            texts += [text] if text else []
        return self._head + "".join(texts).strip() + self._tail


def _finder(pattern: str, piece: Kept) -> Callable[[str], Found]:
    return lambda text: ((*match.span(), piece) for match in regex.finditer(pattern, text, regex.IGNORECASE))


def _split(pieces: Pieces, find: Callable[[str], Found]) -> Pieces:
    split: Pieces = []
    for piece in pieces:
        if isinstance(piece, Kept):
            split.append(piece)
            continue
        done = 0
        for start, end, kept in find(piece):
            split += [piece[done:start], kept]
            done = end
        split.append(piece[done:])
    return [piece for piece in split if piece]


def _rewrite(pieces: Pieces, rewrite: Callable[[str], str]) -> Pieces:
    return [rewrite(piece) if isinstance(piece, str) else piece for piece in pieces]


def _free_text(pieces: Pieces) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def _edges(pieces: Pieces, place: int) -> tuple[str, str]:
    """The characters before and after a piece."""
    before, after = (p if isinstance(p, str) else "a" for p in (["", *pieces][place], [*pieces, ""][place + 1]))
    return before[-1:], after[:1]


def _insert(written: Pieces, piece: Kept, share: float) -> Pieces:
    """At the gap between words that lies nearest to that share of the text, and before any final punctuation."""
    words = [w for p in written for w in (regex.split(r"(?= )|(?=[.!?…]+$)", p) if isinstance(p, str) else [p]) if w]
    gaps = [0, *(i for i, word in enumerate(words) if isinstance(word, str) and word[0] == " ")]
    gaps.append(len(words) - (bool(words) and isinstance(words[-1], str) and words[-1][0] in ".!?…"))
    gap = min(gaps, key=lambda gap: abs(gap - share * len(words)))
    return [*words[:gap], " ", piece, " ", *words[gap:]]

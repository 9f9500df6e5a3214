"""Text to token ids and back, with SentencePiece."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from nmt.checkpoints.families.firefox_shortlist import Shortlist
from nmt.checkpoints.lexicon import Lexicon
from nmt.context.windows import BREAK, CONCAT
from nmt.errors import InputError

# Only the source model is required. OPUS-MT numbers its pieces in the JSON files, not in SentencePiece's order.
SOURCE_MODEL, TARGET_MODEL, IDS, TARGET_IDS = "source.spm", "target.spm", "vocab.json", "target_vocab.json"
FILES = (SOURCE_MODEL, TARGET_MODEL, IDS, TARGET_IDS)
LEXICON, SHORTLIST = "lexicon.tsv", "shortlist.bin"

Range = tuple[int, int]  # start and end, in code points
TARGET_TAG = re.compile(r">>\w+<<")  # the prompt of a Marian model with several target languages
# Latin letters and punctuation, which no normalisation joins with a neighbour. `<` may begin a control piece.
_UNCOMBINED = {*map(chr, (*range(0x21, 0x180), *range(0x2010, 0x2027))), "€"} - {"<"}


class Vocabulary:
    """One language's subwords. Text that looks like a control piece is encoded as text."""

    def __init__(self, model: bytes, ids: bytes | None, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon
        self._splitter = SentencePieceProcessor(model_proto=model)
        own = self._splitter.id_to_piece(list(range(len(self._splitter))))
        self._ids: dict[str, int] = json.loads(ids) if ids else {piece: i for i, piece in enumerate(own)}
        self._pieces = {i: piece for piece, i in self._ids.items()}
        self._renumbered = ids is not None
        self.eos, self.unknown = self._ids["</s>"], self._ids["<unk>"]
        self._control = {self._ids[p] for p in ("<pad>", "<s>", BREAK, CONCAT) if p in self._ids}
        self._silent = self._control | {self.eos, self.unknown}
        self.words = [i for i in self._pieces if i not in self._silent]
        self._size = max(self._pieces) + 1

    def __len__(self) -> int:
        return self._size

    def encode(self, text: str, settled: Collection[str] = ()) -> list[int]:
        """The ids that the model reads, which include the lexicon's hints for all words but the `settled` ones."""
        return self.spell(self.lexicon.glossed(text, settled) if self.lexicon else text)

    def spell(self, text: str) -> list[int]:
        """The ids of the text alone, without hints."""
        text = " ".join(text.split())
        if TARGET_TAG.fullmatch(text) and text in self._ids:
            return [self._ids[text]]
        if self._renumbered:
            return [self._ids.get(piece, self.unknown) for piece in self._splitter.encode(text, out_type=str)]
        ids: list[int] = self._splitter.encode(text)
        return ids

    def decode(self, ids: Sequence[int], unknown: str = "") -> str:
        """One line of text without control pieces. `unknown` is written for the unknown piece."""
        text: str = self._splitter.decode_pieces([piece for piece in self._written(ids, unknown) if piece])
        return " ".join(text.replace("▁", " ").split())

    def spelled_ranges(self, text: str) -> list[Range]:
        """For each id of `spell(text)`, its characters in `text`.

        A range has no space at either end. It is empty for a token that is only a space, and for all but the last
        of the byte tokens that spell one character.
        """
        spaced = " ".join(text.split())
        return _trimmed(self._splitter.encode(spaced, out_type="offset_mapping")["offsets"], spaced, text)

    def decoded_ranges(self, ids: Sequence[int], unknown: str = "") -> list[Range]:
        """For each id, its characters in `decode(ids, unknown)`. As above; a token that writes nothing has none."""
        pieces = self._written(ids, unknown)
        if not any(pieces):
            return [(0, 0)] * len(ids)
        decoded = self._splitter.decode([piece for piece in pieces if piece], out_type="offset_mapping")
        written, offsets = iter(decoded["offsets"]), [(0, 0)]
        for piece in pieces:
            offsets.append(next(written) if piece else (offsets[-1][1], offsets[-1][1]))
        return _trimmed(offsets[1:], decoded["text"].replace("▁", " "), self.decode(ids, unknown))

    def _written(self, ids: Sequence[int], unknown: str) -> list[str]:
        return [unknown if i == self.unknown else "" if i in self._silent else self._pieces[i] for i in ids]

    def without_hints(self, text: str) -> str:
        return self.lexicon.plain(text) if self.lexicon else text

    def reads(self, text: str) -> bool:
        """Whether the text reaches the model as it is: with no unknown piece, and not normalised."""
        return self._always_read.issuperset(text) or self._round_trips(text)

    def _round_trips(self, text: str) -> bool:
        return self.decode(self.spell(text)) == " ".join(text.split())

    @cached_property
    def _always_read(self) -> frozenset[str]:
        """Characters that are read as they are in any order. A renumbered vocabulary may lack a piece made of them."""
        return frozenset(c for c in _UNCOMBINED if not self._renumbered and self._round_trips(f"a{c}a")) | {" "}

    def rarity(self, word: str) -> tuple[int, float]:
        """A sort key for a word's spellings. A more common one has fewer pieces, or likelier ones."""
        ids = self._splitter.encode(word)
        return len(ids), -sum(map(self._splitter.get_score, ids))

    def id_of(self, piece: str) -> int:
        if piece not in self._ids:
            raise InputError(f"The vocabulary has no piece {piece!r}; choose other context.separators.")
        return self._ids[piece]

    def banned_ids(self, table_size: int) -> list[int]:
        """The ids that a decoder must never emit: control pieces, and rows of the table that name no piece."""
        return [i for i in range(table_size) if i in self._control or i not in self._pieces]


class Subwords:
    """Both languages' vocabularies, the shortlist if there is one, and the files that they were read from."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = dict(files)
        self.source = self.target = Vocabulary(files[SOURCE_MODEL], files.get(IDS))
        if TARGET_MODEL in files:
            self.target = Vocabulary(files[TARGET_MODEL], files.get(TARGET_IDS, files.get(IDS)))
        if LEXICON in files:
            self.source = Vocabulary(files[SOURCE_MODEL], files.get(IDS), Lexicon(files[LEXICON].decode()))
        self.share_ids = TARGET_MODEL not in files or (IDS in files and TARGET_IDS not in files)
        self._shortlist = None
        if SHORTLIST in files:
            self._shortlist = Shortlist(files[SHORTLIST], len(self.source), len(self.target))
            self._never_listed = self.target.banned_ids(len(self.target))
            # Marian counts the unknown token among the frequent ones, but never writes it. T5's list has it by choice,
            # since that model writes it for the letters that it lacks.
            if self._shortlist.allowed([])[self.target.unknown]:
                self._never_listed.append(self.target.unknown)

    def shortlist(self, source: Sequence[int], forced: Sequence[int] = ()) -> NDArray[np.intp] | None:
        """The target ids that a translation of `source` may use, in rising order. None if the model allows all.

        They include the source's own text, so that the model can copy any of it, and the `forced` target ids.
        """
        if self._shortlist is None:
            return None
        allowed = self._shortlist.allowed(source)
        allowed[list(source) if self.share_ids else self.target.spell(self.source.decode(source))] = True
        allowed[self._never_listed] = False
        allowed[[self.target.eos, *forced]] = True
        return np.flatnonzero(allowed)

    def always_listed(self) -> NDArray[np.intp]:
        """The ids that are in every sentence's shortlist."""
        listed = self.shortlist([self.source.eos])
        assert listed is not None
        return listed

    def written(self, task: str) -> Vocabulary:
        """The vocabulary that a task's decoder writes."""
        return self.source if task == "reconstruct" else self.target

    @classmethod
    def read(cls, folder: Path) -> "Subwords":
        paths = [folder / name for name in (*FILES, LEXICON, SHORTLIST)]
        return cls({path.name: path.read_bytes() for path in paths if path.is_file()})


def _trimmed(offsets: Sequence[Range], original: str, text: str) -> list[Range]:
    """Move ranges of `original` to a `text` that differs from it only in whitespace, and trim their spaces."""
    if original == text == " ".join(text.split()):
        trimmed = ((start + text.startswith(" ", start), end - text.endswith(" ", 0, end)) for start, end in offsets)
        return [(start if start < end else end, end) for start, end in trimmed]
    before = [0, *accumulate(not character.isspace() for character in original)]
    starts = [place for place, character in enumerate(text) if not character.isspace()]
    ends = [0, *(start + 1 for start in starts)]
    counts = [(before[start], before[end]) for start, end in offsets]
    return [(starts[first] if first < last else ends[last], ends[last]) for first, last in counts]

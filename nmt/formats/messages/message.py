"""A message's choices, spelled out as whole sentences.

`You have {n, plural, one {# file} other {# files}}.` becomes a choice between two sentences, since in the target the
words around the choice may change with it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import regex

from nmt.errors import LimitError
from nmt.formats.messages.codes import Code, Piece
from nmt.formats.messages.form import Form, Samples
from nmt.formats.messages.icu import MAX_DEPTH, Choice, Part, walk, write_number
from nmt.formats.messages.plurals import CATEGORIES, Case, icu_cases, with_count_named

MAX_COMBINATIONS = 500  # of the choices in one sentence

_SENTENCE_END = regex.compile(r"((?<=\p{L}{2}[.!?]|^[.!?])\s++(?!\p{Ll})|(?<=[。！？]))")
_FINAL_MARK = regex.compile(r"(?r)[.!?。！？]\s*$")

Chosen = Mapping[str, tuple[Choice, Case]]  # by head
NewForm = Callable[[Sequence[Piece], Samples | None], Form]  # only a case of a choice has samples


@dataclass(frozen=True)
class Branching:
    choice: Choice
    branches: dict[str, "Branching | Form"]


class Message:
    def __init__(self, parts: Sequence[Part], language: str, new_form: NewForm, chosen: Chosen) -> None:
        """`language` is the target. `chosen` has the cases that the file's format has already decided."""
        self._language, self._new_form = language, new_form
        self.forms: list[Form] = []
        self.has_same_cases = True  # the source has the plural categories of the target
        self._nodes: list[Branching | Form] = []
        for sentence in _sentences(list(_resolved(parts, chosen))):
            self._limit = len(self.forms) + MAX_COMBINATIONS
            self._nodes.append(self._expand(sentence, chosen))

    def write(self, translated: Callable[[Form], list[Piece]]) -> Iterator[Piece]:
        for node in self._nodes:
            yield from _write(node, translated, None)

    def _expand(self, parts: Sequence[Part], chosen: Chosen) -> Branching | Form:
        if len(self.forms) >= self._limit or len(chosen) > MAX_DEPTH:
            raise LimitError(
                f"A sentence's ICU choices have over {MAX_COMBINATIONS} combinations, or it has over {MAX_DEPTH} "
                "choices. Split the sentence up."
            )
        parts = [with_count_named(part) if isinstance(part, Choice) else part for part in _resolved(parts, chosen)]
        if not (choices := [part for part in parts if isinstance(part, Choice)]):
            pieces = [part for part in parts if not isinstance(part, Choice)]
            places = (
                (next((i for i, p in enumerate(pieces) if c.is_count(p)), -1), case) for c, case in chosen.values()
            )
            samples = {index: case.samples for index, case in places if index >= 0}
            self.forms.append(self._new_form(pieces, samples if chosen else None))
            return self.forms[-1]
        choice = min(choices, key=lambda choice: choice.kind != "select")  # ICU advises to have plurals innermost
        alike = [part for part in walk(parts) if isinstance(part, Choice) and part.head == choice.head]
        cases = icu_cases(alike, self._language)
        wanted = {case.key for case in cases if case.key in CATEGORIES}
        self.has_same_cases &= choice.kind == "select" or wanted == {k for c in alike for k in c.branches} & {
            *CATEGORIES
        }
        return Branching(choice, {c.key: self._expand(parts, {**chosen, choice.head: (choice, c)}) for c in cases})


def _resolved(parts: Sequence[Part], chosen: Chosen) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Choice) and part.head in chosen:
            yield from _resolved(chosen[part.head][1].wording(part), chosen)
        else:
            yield part


def _sentences(parts: Sequence[Part]) -> Iterator[list[Part]]:
    """Each sentence with a choice, and the text between such sentences. No cut falls between a pair of tags."""
    if not any(isinstance(part, Choice) for part in parts):
        yield list(parts)
        return
    sentences, depth = [list[Part]()], 0
    for part in parts:
        role = part.role if isinstance(part, Code) else ""
        depth = max(0, depth + (role == "opens") - (role == "closes"))
        if depth:
            sentences[-1].append(part)
        elif isinstance(part, str):
            first, *rest = _SENTENCE_END.split(part)
            if _ends_sentence(sentences[-1]):
                sentences.append([])
            sentences[-1].append(first)
            sentences += [[text] for text in rest]
        elif isinstance(part, Code) and (role == "break" or (role == "gap" and not part.name)):
            sentences += [[part], []]
        else:
            sentences[-1].append(part)
    for has_choice, group in groupby(sentences, lambda parts: any(isinstance(part, Choice) for part in parts)):
        run = list(group)
        yield from chain.from_iterable(map(_without_edges, run)) if has_choice else [list(chain.from_iterable(run))]


def _ends_sentence(parts: Sequence[Part]) -> bool:
    """Whether the parts end in a choice, whose branches all end in a final mark."""
    if not (parts and isinstance(choice := parts[-1], Choice)):
        return False
    return all(b and isinstance(b[-1], str) and _FINAL_MARK.search(b[-1]) for b in choice.branches.values())


def _without_edges(parts: list[Part]) -> list[list[Part]]:
    """The white space before the sentence, the sentence, and the white space after it."""
    before = parts[0].removesuffix(parts[0].lstrip()) if isinstance(parts[0], str) else ""
    after = parts[-1][len(parts[-1].rstrip()) :] if isinstance(parts[-1], str) else ""
    inner = [parts[0].lstrip(), *parts[1:]] if isinstance(parts[0], str) else parts
    inner = [*inner[:-1], inner[-1].rstrip()] if isinstance(inner[-1], str) else inner
    return [[before], inner, [after]]


def _write(node: Branching | Form, translated: Callable[[Form], list[Piece]], parent: Choice | None) -> Iterator[Piece]:
    if isinstance(node, Branching):
        yield f"{{{node.choice.head}"
        for key, branch in node.branches.items():
            yield from (f" {key} {{", *_write(branch, translated, node.choice), "}")
        yield "}"
        return
    for piece in translated(node):
        if isinstance(piece, Code):
            yield write_number(piece, parent) if piece.role == "number" else piece
        elif parent:
            text = re.sub(r"(?<!')'$", "’", piece)  # it would quote the brace after it
            yield re.sub(r"#+", r"'\g<0>'", text) if parent.kind != "select" else text
        else:
            yield piece

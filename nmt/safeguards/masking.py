"""Preparing a sentence for the model: protected spans are hidden or respelled, and letter case is normalised."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from types import MappingProxyType

import regex

from nmt.languages import cldr, scripts
from nmt.prefilter import Prefiltered
from nmt.safeguards import casing, characters, protected
from nmt.safeguards.facts.check import SourceFacts
from nmt.safeguards.facts.fact import Fact
from nmt.safeguards.facts.showing import with_facts_shown
from nmt.safeguards.glossary.showing import with_terms
from nmt.safeguards.glossary.terms import Term
from nmt.safeguards.pieces import Pieces, across_seams, free_text, join_hidden, rewrite, split, whole_text
from nmt.safeguards.protected import Kept
from nmt.safeguards.setting import Setting

MAX_ALWAYS_RESPELLED = 3  # letters; with an unknown token in it, so short a word cannot be recognised
_CURRENCY_CODE = Prefiltered(regex.compile(r"\b\L<codes>\b", codes=cldr.CURRENCIES), sign="[A-Z][A-Z]")
_CAPITALISED = regex.compile(r"\W*\p{Lu}")


@dataclass(frozen=True)
class Mask:
    """What the model reads in place of a sentence, and what is needed to restore its output."""

    sentence: str
    text: str  # what the model reads
    head: str  # a list marker and emoji before the sentence, which the model does not see
    tail: str  # emoji after the sentence, likewise
    pieces: Sequence[str | Kept]
    shown: Sequence[str]  # each piece as it stands in `text`
    stand_ins: Mapping[Kept, int]  # the number of each hidden span
    in_capitals: bool
    capitalised: bool
    facts: SourceFacts
    has_forms: bool  # some facts are shown as the target language writes them
    translatable: bool  # it has words besides its protected spans

    @property
    def terms(self) -> list[Term]:
        return [piece for piece in self.pieces if isinstance(piece, Term)]

    @property
    def kept(self) -> list[Kept]:
        return [piece for piece in self.pieces if isinstance(piece, Kept)]


def mask_sentence(
    sentence: str,
    setting: Setting,
    troubled: Collection[str] = (),
    losses: Mapping[Fact, int] = MappingProxyType({}),
    unused: Mapping[str, int] = MappingProxyType({}),
    names: tuple[str, ...] = (),
) -> Mask:
    """What earlier attempts got wrong is shown another way.

    `troubled` holds such protected spans. `losses` and `unused` say for each fact and for each glossary term how many
    attempts have lacked it. `names` count as facts, though no rule finds them.
    """
    languages, vocabulary = setting.languages, setting.model.source
    head, core, tail = protected.peel(sentence)
    reading = setting.reading._replace(names=names) if names else setting.reading
    facts = SourceFacts(sentence, reading, [(term.start, term.end) for term in setting.glossary.find(sentence)])
    pieces = with_facts_shown(core, len(head), facts.facts, losses)
    has_forms = whole_text(pieces) != core
    pieces = split(pieces, across_seams(partial(protected.find_hidden, languages=languages), languages.source))
    pieces = rewrite(pieces, lambda text: characters.tidy(text, vocabulary, languages))
    prose = free_text(pieces)
    pieces = with_terms(pieces, setting, unused)
    pieces = split(pieces, across_seams(partial(protected.find_identifiers, languages=languages), languages.source))
    has_terms = any(isinstance(piece, Term) for piece in pieces)
    is_acronym_term = has_terms and _letters(prose) <= casing.MAX_ACRONYM
    in_capitals = casing.is_capitals(prose, languages.source) and not is_acronym_term
    has_words = _letters(_CURRENCY_CODE.sub("", free_text(pieces))) > 1

    pieces = rewrite(pieces, setting.source_casing.from_capitals if in_capitals else setting.source_casing.from_mixed)
    pieces = split(pieces, lambda text: characters.find_unreadable(text, vocabulary, languages.source))
    readable = "".join(p if isinstance(p, str) else p.text * (p.needed == "if copied") for p in pieces)
    pieces = [p if isinstance(p, str) else _for_attempt(p, troubled, setting) for p in join_hidden(pieces)]

    # The sentence may itself hold what looks like a stand-in.
    taken = setting.stand_ins.taken("".join(p if isinstance(p, str) else p.shown or " " for p in pieces))
    hidden = dict.fromkeys(piece for piece in pieces if isinstance(piece, Kept) and piece.shown is None)
    stand_ins = dict(zip(hidden, (number for number in count(1) if number not in taken), strict=False))
    shown = _shown(pieces, {piece: setting.stand_ins.write(number) for piece, number in stand_ins.items()})
    text = " ".join("".join(shown).split())
    capitalised = _CAPITALISED.match(core) is not None
    return Mask(
        sentence=sentence,
        text=casing.capitalise(text) if in_capitals or capitalised else text,
        head=head,
        tail=tail,
        pieces=pieces,
        shown=shown,
        stand_ins=stand_ins,
        in_capitals=in_capitals,
        capitalised=capitalised,
        facts=facts,
        has_forms=has_forms,
        translatable=has_words and _letters(readable) > 0,
    )


def _letters(text: str) -> int:
    """Counts only to just past an acronym's length. A letter of an unspaced script counts twice: it may be a word."""
    letters = [*islice(filter(str.isalpha, text), casing.MAX_ACRONYM + 1)]
    return len(letters) + sum(map(scripts.is_unspaced, letters))


def _for_attempt(piece: Kept, troubled: Collection[str], setting: Setting) -> Kept:
    """How this attempt shows a protected span."""
    if isinstance(piece, Term):
        return piece
    if piece.needed == "if copied":
        # The model first reads the word as it is, unknown token and all, which is how it met such words in training.
        respelled = piece.text in troubled or len(piece.text) <= MAX_ALWAYS_RESPELLED
        return piece if respelled else replace(piece, shown=piece.text)
    if piece.shown and (piece.text in troubled or not setting.model.source.reads(piece.shown)):
        return Kept(piece.text)
    return piece


def _joins_words(character: str) -> bool:
    return character.isalnum() and not scripts.is_attaching(character)


def _shown(pieces: Pieces, stand_ins: Mapping[Kept, str]) -> list[str]:
    shown = []
    for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
        if isinstance(piece, str):
            shown.append(piece)
        elif piece.shown:
            shown.append(piece.shown)
        else:  # a stand-in must be a word of its own
            left = isinstance(before, Kept) or _joins_words(before[-1:])
            right = isinstance(after, Kept) or _joins_words(after[:1])
            shown.append(" " * left + stand_ins[piece] + " " * right)
    return shown

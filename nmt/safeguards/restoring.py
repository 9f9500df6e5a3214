"""Turning the model's output into the user's translation: protected spans and letter case are put back."""

import re
from collections import Counter
from typing import NamedTuple

import regex

from nmt.prefilter import Prefiltered
from nmt.safeguards import casing, characters
from nmt.safeguards.glossary.terms import Term
from nmt.safeguards.masking import Mask
from nmt.safeguards.pieces import Pieces, across_seams, free_text, insert, rewrite, split, split_in_context, whole_text
from nmt.safeguards.protected import Found, Kept
from nmt.safeguards.quotation_repair import with_marks_of
from nmt.safeguards.setting import Setting
from nmt.text_model import UNKNOWN

_NEVER_WRITTEN = Prefiltered(r"[\p{Co}\ufffd\x00-\x1f]|<unk>", sign=r"[\x00-\x1f<\ue000-\U0010ffff]")
_SPACES, _SPACE_BEFORE_MARK = re.compile(r"  +"), re.compile(r" [.,](?: |$)")
_BOUND_NUMBER = Prefiltered(r"(\d+)([\u00a0\u202f])", sign=r"[\u00a0\u202f]")


class Restored(NamedTuple):
    text: str
    mishandled: list[str]  # spans that the model lost, altered or doubled, and that were repaired in `text`
    unused: list[Term]  # glossary terms that it did not write; all but verbs were put into `text`
    copied: list[str]  # words that it could not fully read, and left untranslated
    unknown: bool  # it wrote an unknown token that could not be resolved
    guessed: list[str]  # what was put into `text` at about its old place


def restore(output: str, mask: Mask, setting: Setting) -> Restored:
    """Whatever the output, the result holds each protected span as often as the sentence did."""
    languages = setting.languages
    pieces = _recognise(_NEVER_WRITTEN.sub("", output), mask, setting)
    pieces = rewrite(pieces, lambda text: characters.resolve_unknown(text, setting.model, languages.target))
    copied = [piece.text for piece in pieces if isinstance(piece, Kept) and piece.needed == "if copied"]

    missing, mishandled, unused, guessed = Counter(piece.key for piece in mask.kept), [], [], []
    for place, piece in enumerate(pieces):
        if isinstance(piece, Kept):
            missing[piece.key] -= 1
            if piece.needed == "once" and missing[piece.key] < 0:
                pieces[place] = ""
                mishandled.append(piece.text)
    offset = 0  # in the model's input
    for piece, shown in zip(mask.pieces, mask.shown, strict=True):
        if isinstance(piece, Kept) and missing[piece.key] > 0 and piece.needed != "if copied":
            missing[piece.key] -= 1
            if isinstance(piece, Term):
                unused.append(piece)
            else:
                mishandled.append(piece.text)
            if not (isinstance(piece, Term) and piece.entry.is_verb):  # the model has written a verb of its own
                pieces = insert(pieces, piece, offset / max(1, len(mask.text) - len(shown)))  # as far in as it stood
                guessed.append(piece.text)
        offset += len(shown)
    is_unchanged = output == mask.text and not (mask.terms or mask.has_forms)
    text = mask.facts.corrected(mask.sentence if is_unchanged else _joined(pieces, mask))
    text = with_marks_of(mask.sentence, text, languages)
    return Restored(text, mishandled, unused, copied, UNKNOWN in free_text(pieces), guessed)


def with_amounts(restored: Restored, mask: Mask) -> Restored:
    """The last resort, for what no attempt kept.

    A unit goes beside its number. A number in digits goes as far into the text as it stood, like a protected span.
    """
    text, forced = mask.facts.with_units(restored.text)
    guessed = []
    for fact in mask.facts.missing(text):
        if fact.sort == "number" and fact.signature:
            share = fact.span[0] / max(1, len(mask.sentence) - (fact.span[1] - fact.span[0]))
            text = whole_text(insert([text], Kept(fact.form), share))
            text = regex.sub(r"^ +| +$| (?= )| (?=[.!?…]+$)", "", text)
            guessed.append(fact.form)
    return restored._replace(
        text=text, mishandled=[*restored.mishandled, *forced, *guessed], guessed=[*restored.guessed, *guessed]
    )


def _recognise(output: str, mask: Mask, setting: Setting) -> Pieces:
    """The output with its stand-ins, and the protected spans that it spells out, as pieces of their own."""
    if not (mask.kept or setting.stand_ins.pattern.has_sign(output)):
        return [output] if output else []
    by_number, pattern = {number: piece for piece, number in mask.stand_ins.items()}, setting.stand_ins.pattern

    def stand_ins(text: str) -> Found:
        return (
            (*match.span(), by_number[int(match[1])]) for match in pattern.finditer(text) if int(match[1]) in by_number
        )

    for term in mask.terms:
        output = term.in_place_of_proxy(output) if term.proxy else output
    pieces = split([setting.stand_ins.completed(output, by_number)], stand_ins)
    for piece in sorted((piece for piece in dict.fromkeys(mask.kept) if piece.pattern), key=lambda p: -len(p.text)):
        pieces = split_in_context(pieces, across_seams(piece.find, setting.languages.target))
    # The model made up any that remain, unless they are the user's own words.
    own = setting.stand_ins.taken(mask.text) - by_number.keys()
    return rewrite(pieces, lambda text: pattern.sub(lambda match: match[0] * (int(match[1]) in own), text))


def _joined(pieces: Pieces, mask: Mask) -> str:
    """The pieces as one text, with the sentence's own letter case and spacing."""
    texts: list[str] = []
    words = regex.findall(r"\w+", mask.sentence) if mask.in_capitals else ()
    small = {word for word in words if not word.isupper()}  # such as units
    shown = dict(zip(mask.pieces, mask.shown, strict=True))
    for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
        text = piece.replace(UNKNOWN, "") if isinstance(piece, str) else piece.written or piece.text
        exact = (
            isinstance(piece, Kept)
            and piece.needed == "once"
            and not (mask.in_capitals and piece.shown and piece.text != piece.shown)
        )
        if not exact and mask.in_capitals:
            text = regex.sub(r"\w+", lambda word: word[0] if word[0] in small else word[0].upper(), text)
        elif not exact and mask.capitalised and not any(character.isalnum() for t in texts for character in t):
            text = casing.capitalise(text)
        if isinstance(piece, str):
            text = _SPACES.sub(" ", text)
            text = text[1:] if _SPACE_BEFORE_MARK.match(text) else text
            # A space that was put beside a stand-in for the model's sake is removed again.
            if not texts or texts[-1].endswith(" ") or (isinstance(before, Kept) and shown[before][-1] == " "):
                text = text.lstrip()
            if isinstance(after, Kept) and shown[after][0] == " " and not text.isspace():
                text = text.rstrip()
        texts += [text] if text else []
    text = "".join(texts).strip()
    for number in _BOUND_NUMBER.finditer(mask.sentence):  # keeps a unit on its number's line
        text = regex.sub(rf"(?<!\d){number[1]} ", number[0], text, count=1)
    return mask.head + text + mask.tail

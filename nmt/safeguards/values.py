"""Reusing a translation for a sentence that differs from its own source only in numbers and protected spans."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from itertools import islice, product
from typing import NamedTuple

import regex

from nmt.document.spans import Edit, Range, edited
from nmt.languages import cldr
from nmt.languages.pair import LanguagePair
from nmt.languages.scripts import SPACED_LETTER
from nmt.safeguards import protected
from nmt.safeguards.facts.check import SourceFacts, widest
from nmt.safeguards.facts.fact import Reading
from nmt.safeguards.facts.numerals import DIGITS, Numeral, written

MAX_TRIES = 16  # ways of writing all the new values of one sentence
_NUMBER = regex.compile(rf"(?:{DIGITS})(?::\d\d)*+")
_GROUP = regex.compile(r"\d+")

Rewrite = tuple[tuple[str, str], ...]  # how a value may stand in the old translation, and what then takes its place


class _Sentence(NamedTuple):
    text: str
    values: tuple[Range, ...]
    facts: SourceFacts

    @property
    def frame(self) -> str:
        return edited(self.text, (Edit(start, end, "\0") for start, end in self.values))

    def form(self, value: Range) -> str:
        """How the target language writes the date or the time that the value is a part of, if it is."""
        forms = (f.form for f in self.facts.facts if f.kind == "date" and f.span[0] <= value[0] < f.span[1])
        return next(forms, "")


def with_new_values(old_source: str, translation: str, source: str, languages: LanguagePair) -> str | None:
    """None unless each value that differs can be found in the translation, and the result states the new facts."""
    old, new = (_sentence(text, languages) for text in (old_source, source))
    if old.frame != new.frame:
        return None
    changes: dict[str, tuple[Range, Range]] = {}
    for was, now in zip(old.values, new.values, strict=True):
        _, earlier = changes.setdefault(old.text[slice(*was)], (was, now))
        if new.text[slice(*earlier)] != new.text[slice(*now)]:
            return None  # one value has become two, and nothing says which is which in the translation
    olds = [old.text[slice(*value)] for value in old.values]
    options = [
        [edits for way in _rewrites(old, new, was, now, languages) if (edits := _edits(translation, way, times))]
        for text, (was, now) in changes.items()
        for times in [olds.count(text)]
        if text != new.text[slice(*now)]
    ]
    # What the team's own translation leaves out or converts may stay so, but no new value may be lost.
    excused = len(old.facts.missing(translation))
    for choice in islice(product(*options), MAX_TRIES):
        edits = sorted(edit for edits in choice for edit in edits)
        if len(widest(edit[:2] for edit in edits)) < len(edits):
            continue
        result = edited(translation, edits)
        if len(new.facts.missing(result)) <= excused and all(_agrees(translation, edit, languages) for edit in edits):
            return result
    return None


def _sentence(text: str, languages: LanguagePair) -> _Sentence:
    spans = [span[:2] for find in (protected.find_hidden, protected.find_identifiers) for span in find(text, languages)]
    values = widest([*spans, *(number.span() for number in _NUMBER.finditer(text))])
    return _Sentence(text, values, SourceFacts(text, Reading(languages)))


def _rewrites(old: _Sentence, new: _Sentence, was: Range, now: Range, languages: LanguagePair) -> Iterator[Rewrite]:
    """The new value is written in the same way as the old one was."""
    before, after = old.text[slice(*was)], new.text[slice(*now)]
    if _NUMBER.fullmatch(before) and _NUMBER.fullmatch(after):
        first, second = (written(Numeral((0, 0), Decimal(0), digits), languages) for digits in (before, after))
        if any(second in fact.form and fact.span[0] <= now[0] < fact.span[1] for fact in new.facts.facts):
            yield ((first, second),)
    yield ((before, after),)
    if old.form(was) and new.form(now):
        yield ((old.form(was), new.form(now)),)
    if _GROUP.sub("0", before) == _GROUP.sub("0", after):  # the translation may have other marks between the digits
        groups = zip(_GROUP.findall(before), _GROUP.findall(after), strict=True)
        yield tuple((one, other) for one, other in groups if one != other)


def _edits(translation: str, rewrite: Rewrite, times: int) -> list[Edit]:
    """Empty unless the translation has each old text just as often as its source has."""
    edits = []
    for old, new in rewrite:
        # A number with an ending would need another one, and a whole number is not a part of a decimal one.
        before = rf"(?<![\d{SPACED_LETTER}])" * old[0].isalnum() + r"(?<!\d[.,:])" * (
            len(rewrite) == 1 and old[0].isdigit()
        )
        after = rf"(?![\d{SPACED_LETTER}])" * old[-1].isalnum()
        after += r"(?![.,:]\d)" * (len(rewrite) == 1 and old[-1].isdigit())
        matches = regex.finditer(before + regex.escape(old) + after, translation, regex.V1)
        found = [Edit(*match.span(), new) for match in matches]
        if len(found) != times:
            return []
        edits += found
    return edits


def _agrees(translation: str, edit: Edit, languages: LanguagePair) -> bool:
    """The word after a count must not need another form, as when one thing becomes several."""
    locale = cldr.locale(languages.target.code)
    if not (locale and regex.match(r"\s\p{L}{3}", translation, pos=edit.end)):
        return True
    marks = str.maketrans({languages.target.group_mark: "", languages.target.decimal_mark: "."})
    try:
        old, new = (Decimal(text.translate(marks)) for text in (translation[edit.start : edit.end], edit.text))
    except InvalidOperation:
        return True
    return bool(locale.plural_form(old) == locale.plural_form(new))

"""A term in a masked sentence, and recognising it in the model's output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import regex

from nmt.languages import scripts
from nmt.languages.inflection import Form, Place, Tag, Usage, cased_like
from nmt.languages.profile import Language
from nmt.safeguards.glossary.matching import Entry, forms_of
from nmt.safeguards.protected import Found, Kept
from nmt.text_model import UNKNOWN

MIN_IN_COMPOUND = 4  # letters of a term that is recognised anywhere in a word
MIN_CHANGING = 5  # letters of a word whose last one may change, in a language whose forms are not all known


@dataclass(frozen=True, kw_only=True)
class Term(Kept):
    """One occurrence of a term. `text` is the form that is put in if the model writes none."""

    entry: Entry
    usage: Usage
    source: str  # as the sentence has it
    language: Language  # the target
    in_compound: bool = False
    is_disclosed: bool = True  # if not, the model reads the source word
    proxy: str = ""  # the word that the model is expected to write in the term's place
    tags: frozenset[Tag] = frozenset()  # if there are any, only forms with one of them count

    @property
    def key(self) -> str:
        return self.entry.target

    def find(self, output: str) -> Found:
        """The model's spelling and letter case give way to the glossary's, but its choice of form stays."""
        forms = _forms(self.entry, self.language)
        for match in regex.finditer(self.pattern, output, regex.IGNORECASE):
            place = Place.of(output, *match.span())
            listed = [form for form in forms if _letters(form.text) == _letters(match[0])]
            if self._is_other_word(place, listed):
                continue
            written = listed[0].text if listed else cased_like(self.text, match[0])
            if (
                regex.match(r"[\p{L}\p{Co}]\p{Ll}", place.before[-1:] + match[0])
                and self.language.writing.closed_compounds
            ):
                written = written[0].lower() + written[1:]
            yield *match.span(), replace(self, written=written)

    def _is_other_word(self, place: Place, forms: Sequence[Form]) -> bool:
        """A model that was not told the term may also write a longer one that contains it, or the wrong number."""
        grammar = self.language.inflection
        if self.entry.is_verb:
            return {grammar.particle_end(place.after, form.particle) for form in forms} == {None}
        # Where nouns have a capital, the same letters without one are another word, unless the model lacks it.
        is_small = (
            place.text[0].islower() and place.text[0].isascii() and not regex.match(r"[\w\p{Co}]", place.before[-1:])
        )
        if is_small and self.language.spelling.capitalises_nouns and self.text.istitle():
            return True
        if self.is_disclosed or scripts.is_attaching(self.text[0]):
            return False
        if place.after[:1].isalpha() and grammar.lists_all_forms:
            return not self.usage.before_noun
        if (place.before[-1:].isalpha() or grammar.follows_modifier(place)) and not self.usage.after_noun:
            return True
        return bool(forms and self.tags) and self.tags.isdisjoint(form.tag for form in forms)

    def in_place_of_proxy(self, output: str) -> str:
        grammar = self.language.inflection
        if self.entry.is_verb:
            return grammar.with_verb(output, self.entry.target)
        singular, plural = self.proxy, grammar.plurals(self.proxy)[0]
        forms = {singular: self.entry.target, plural: grammar.plurals(self.entry.target)[0]}
        return regex.sub(r"(?i)\b\L<forms>\b", lambda word: forms[word[0].lower()], output, count=1, forms=forms)


@lru_cache(1000)
def pattern(entry: Entry, language: Language, *, is_adjective: bool) -> str:
    """Matches the target term in any of its forms, and as a part of a compound if the language writes them closed."""
    target, grammar = entry.target, language.inflection
    texts = sorted({form.text for form in _forms(entry, language)}, key=lambda text: (-len(text), text))
    forms = "|".join(map(_spelling, texts))
    if (is_adjective or not grammar.lists_all_forms) and not scripts.is_attaching(target[-1]):
        forms = " ".join(map(_with_any_ending, target.split(" "))) + f"|{forms}"
    before = "" if scripts.is_attaching(target[0]) else r"(?<!\w)"
    after = "" if scripts.is_attaching(target[-1]) else r"(?=\w{0,2}(?!\w))"  # the model may add an ending
    if entry.is_verb and grammar.lists_all_forms:
        return rf"{before}(?:{forms})(?!\w)"
    if not (language.writing.closed_compounds and target.istitle()):
        return f"{before}(?:{forms}){after}"
    if len(target) >= MIN_IN_COMPOUND:
        return rf"(?:(?<!\w)|(?<=\w\w|\p{{Co}}\w))(?:{forms})"  # another term may come before it
    return rf"(?-i:{before}(?:{forms}))|(?:{before}|(?<=\w{{4}}))(?:{forms})\b"


@lru_cache(1000)
def _forms(entry: Entry, language: Language) -> list[Form]:
    if entry.is_name:
        return [Form(entry.target, "base")]
    return forms_of(entry.target, language.inflection, is_verb=entry.is_verb)


def _letters(text: str) -> str:
    """What two spellings of a form share. The model may write its unknown token for an accented initial."""
    return regex.sub(r"^\P{ASCII}(?=\p{ASCII})|[ -]", "", text.lower())


def _with_any_ending(word: str) -> str:
    return _spelling(word[:-1]) + r"\p{L}{1,4}" if len(word) >= MIN_CHANGING and word[-1].islower() else _spelling(word)


def _spelling(form: str) -> str:
    """A pattern for the form as a model may write it."""
    parts = (form[start:end] for start, end in pairwise([0, *scripts.seams(form), None]))
    written = " ?".join(regex.escape(part, literal_spaces=True) for part in parts)
    written = regex.sub(r"(?<=\w)(?: |\\-)(?=\w)", "[ -]", written)
    return f"[{written[0]}{UNKNOWN}]{written[1:]}" if form[0].isupper() and not form[0].isascii() else written

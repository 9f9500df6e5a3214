"""Finding a glossary's terms in a sentence, in any of their forms and inside compounds."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import regex

from nmt.document.spans import Range
from nmt.languages import scripts
from nmt.languages.inflection import Form, Inflection, Place, Tag, Usage
from nmt.languages.pair import LanguagePair

MIN_INFLECTED = 3  # letters; a shorter term with an ending is likely another word
MAX_INFLECTED = 6  # words; a longer term is a fixed phrase
MAX_TRIED = 4  # terms of different lengths that begin at one word
MAX_HOMOGRAPHS = 12  # forms of any terms that are spelled alike
# Other scripts go letter by letter. A hyphen between two words counts as a space.
_TOKEN = regex.compile(rf"[\w\p{{M}}--[{scripts.ATTACHING}]]+|(?!(?<=\w)-\w)\S", regex.V1)
_LONG_WORD = regex.compile(rf"{scripts.SPACED_LETTER}{{6}}", regex.V1)
# A node's keys are the next words, and these two: for the forms that end there, and for a set phrase that does.
_FORMS, _IDIOM = "", " "


class Relayed(str):
    """A target term that an earlier model has put into the text, and that is now to be inflected."""


class Entry(NamedTuple):
    source: str
    target: str
    is_verb: bool
    is_name: bool = False  # the glossary keeps it as it is, so it gets no ending that the model does not give it


class Occurrence(NamedTuple):
    start: int
    end: int
    entry: Entry
    tags: Sequence[Tag]  # that it may have here, the likeliest first
    usage: Usage
    in_compound: bool = False
    particle: Range | None = None  # of a separable verb, with the space before it


class Glossary:
    """A trie of words, so the time to search a text does not depend on the number of terms. The longest term wins."""

    def __init__(self, terms: Mapping[str, str], languages: LanguagePair) -> None:
        self._language, self._grammar = languages.source, languages.source.inflection
        self._root: dict[str, Any] = {}
        # Forming all forms of all terms would take a second. So a term waits until a word begins as it does.
        self._waiting: defaultdict[str, list[Entry]] = defaultdict(list)
        for source, target in terms.items():
            entry = _entry(source, target, languages)
            if entry.is_verb or not _LONG_WORD.match(entry.source):
                self._add(entry)
            else:
                self._waiting[_beginning(entry.source)].append(entry)
        for idiom in self._grammar.idioms.split(",") if terms and self._grammar.idioms else ():
            self._node(idiom)[_IDIOM] = True

    def __bool__(self) -> bool:
        return bool(self._root or self._waiting)

    def find(self, text: str) -> Iterator[Occurrence]:
        tokens = list(_TOKEN.finditer(text)) if self else []
        keys, first = [_key(token[0]) for token in tokens], 0
        while first < len(tokens):
            node, ends = self._ready_for(keys[first]), []
            for last in range(first, len(keys)):
                if keys[last] not in node:
                    break
                node = node[keys[last]]
                ends += [(last, node)] * (_FORMS in node or _IDIOM in node)
            for last, node in reversed(ends[-MAX_TRIED:]):
                found = self._occurrence(text, tokens[first].start(), tokens[last].end(), node.get(_FORMS, ()))
                if found or _IDIOM in node:
                    yield from filter(None, [found])
                    first = last
                    break
            else:
                yield from self._in_compound(text, *tokens[first].span())
            first += 1

    def _ready_for(self, word: str) -> dict[str, Any]:
        """The trie's root, with all terms that may begin with the word."""
        for entry in self._waiting.pop(_beginning(word), ()):
            self._add(entry)
        return self._root

    def _add(self, entry: Entry) -> None:
        is_long = len(entry.source) >= MIN_INFLECTED
        for form in forms_of(entry.source, self._grammar, is_verb=entry.is_verb)[: None if is_long else 1]:
            if len(found := self._node(form.text).setdefault(_FORMS, [])) < MAX_HOMOGRAPHS:
                found.append((entry, form))

    def _node(self, text: str) -> dict[str, Any]:
        node = self._root
        for word in _keys(text):
            node = node.setdefault(word, {})
        return node

    def _occurrence(self, text: str, start: int, end: int, forms: Sequence[tuple[Entry, Form]]) -> Occurrence | None:
        place = Place.of(text, start, end)
        if self._is_in_name(place):
            return None
        is_verb = self._grammar.is_verb(place)
        fitting = [(entry, form) for entry, form in forms if self._fits(entry, form, place, is_verb)]
        found = self._first_possible(fitting, place, start)
        particle = next((form.particle for entry, form in fitting if found and entry == found.entry), "")
        if found and particle:
            stop = end + (self._grammar.particle_end(place.after, particle) or 0)
            return found._replace(particle=(stop - len(particle) - 1, stop))
        return found

    def _fits(self, entry: Entry, form: Form, place: Place, is_verb: bool | None) -> bool:
        if entry.source.isupper() and place.text not in (form.text, place.text.upper()):
            return False
        # Where a capital marks a noun or a name, the same word in small letters is another word.
        is_marked = self._language.spelling.capitalises_nouns or entry.source == entry.target
        if is_marked and not entry.is_verb and not entry.source.islower() and place.text.islower():
            return False
        if entry.is_verb and self._grammar.particle_end(place.after, form.particle) is None:
            return False
        return is_verb in (None, entry.is_verb) or entry.source == entry.target

    def _is_in_name(self, place: Place) -> bool:
        """Whether it is a part of a file's name, or a person's name after a title."""
        if regex.match(r"\.[a-z]{2,4}\b", place.after) or regex.match(r"[a-z]\.[a-z]", place.before[-2:] + place.text):
            return True
        title = rf"(?r)\b(?:{self._language.name_titles}) $"
        return place.text.istitle() and regex.match(title, place.before) is not None

    def _first_possible(self, forms: Sequence[tuple[Entry, Form]], place: Place, start: int) -> Occurrence | None:
        """A term as the glossary writes it wins over another term's inflected form."""
        by_entry = [(entry, [form.tag for _, form in own]) for entry, own in groupby(forms, itemgetter(0))]
        by_entry.sort(key=lambda item: (item[0].source != place.text, item[0].source.lower() != place.text.lower()))
        for entry, tags in by_entry:
            if possible := self._grammar.tags(place, entry.source, list(dict.fromkeys(tags))):
                usage = self._grammar.usage(place, possible[0] == "plural")
                return Occurrence(start, start + len(place.text), entry, possible, usage)
        return None

    def _in_compound(self, text: str, start: int, end: int) -> Iterator[Occurrence]:
        def nouns(word: str) -> list[tuple[Entry, Form]]:
            forms = self._ready_for(word).get(word, {}).get(_FORMS, ())
            return [(entry, form) for entry, form in forms if entry.source.istitle() and not entry.is_verb]

        for first, stop, word in self._grammar.in_compound(text[start:end], lambda word: bool(nouns(word))):
            whole = Place.of(text, start, end)
            if self._is_in_name(whole):
                return
            if start + stop < end or whole.after.startswith("-"):
                found: Occurrence | None = Occurrence(0, 0, nouns(word)[0][0], ["base"], Usage())
            else:  # the words before a compound agree with its last part
                found = self._first_possible(nouns(word), whole._replace(text=word.capitalize()), 0)
            if found:
                usage = found.usage._replace(after_noun=first > 0, before_noun=start + stop < end)
                yield found._replace(start=start + first, end=start + stop, usage=usage, in_compound=True)


def is_inflected(term: str) -> bool:
    return term.count(" ") < MAX_INFLECTED


def forms_of(term: str, grammar: Inflection, *, is_verb: bool) -> list[Form]:
    if not is_inflected(term):
        return [Form(term, "base")]
    return list(dict.fromkeys(grammar.verb_forms(term) if is_verb else grammar.noun_forms(term)))


def _entry(source: str, target: str, languages: LanguagePair) -> Entry:
    """A glossary does not say which terms are verbs, but the two sides together mostly show it."""
    sides = [
        (language.inflection, " ".join(unicodedata.normalize("NFC", term).split()))
        for language, term in zip(languages, (source, target), strict=True)
    ]
    if sides[0][1] == sides[1][1] and not isinstance(target, Relayed):
        return Entry(sides[0][1], sides[1][1], is_verb=False, is_name=True)
    is_short = all(is_inflected(term) and not term.isupper() for _, term in sides)
    is_verb = is_short and sum(grammar.verb_evidence(term) for grammar, term in sides) > 0
    source, target = (grammar.infinitive(term) if is_verb else term for grammar, term in sides)
    return Entry(source, target, is_verb)


def _key(word: str) -> str:
    return word.lower().replace("’", "'")


def _beginning(word: str) -> str:
    """What all forms of a long word share: its first letters, without their accents."""
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in word.lower()[:4])


def _keys(form: str) -> list[str]:
    return [form.lower()] if form.isascii() and form.isalnum() else _TOKEN.findall(_key(form))

"""Comparing the facts of a source with its translation, and repairing what a simple replacement can."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set

from nmt.document.spans import Edit, Range, edited
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language
from nmt.prefilter import Prefiltered
from nmt.results import Doubt, DoubtKind
from nmt.safeguards import protected
from nmt.safeguards.facts.amounts import read_amounts
from nmt.safeguards.facts.dates import read_dates
from nmt.safeguards.facts.fact import Fact, Finder, Reader, Reading, Value
from nmt.safeguards.facts.logic import read_logic
from nmt.safeguards.facts.names import read_names
from nmt.safeguards.facts.times import read_times
from nmt.safeguards.plain_spelling import broken_words
from nmt.text_model import Vocabulary

# An earlier reader's facts hide a later one's, so the digits of an address or a time are not also an amount.
READERS: tuple[Reader, ...] = (read_times, read_names, read_dates, read_amounts, read_logic)
_OTHER_DIGIT = Prefiltered(r"(?![0-9])\d", sign=r"[\u0660-\u1fff\u2e80-\U0010ffff]")
MAX_LISTED = 8  # facts in one message
MESSAGES: dict[DoubtKind, str] = {
    "amount": "These numbers or units are missing or changed in the translation: {}",
    "date": "These dates or times are missing or changed in the translation: {}",
    "name": "These may be names, and the translation lacks them: {}",
    "logic": "The translation may have lost or reversed the sense of: {}",
}


def fact_doubts(
    source: str, translation: str, languages: LanguagePair, vocabulary: Vocabulary | None = None
) -> list[Doubt]:
    """For anyone's translation. It needs no model, but a source vocabulary helps to tell acronyms from words."""
    return SourceFacts(source, Reading(languages, vocabulary)).doubts(translation)


class SourceFacts:
    """The facts of one source sentence, against which any number of translations can be checked."""

    def __init__(self, source: str, reading: Reading, taken: Iterable[Range] = ()) -> None:
        """`taken` holds spans that something else looks after, such as glossary terms."""
        self._source, self._languages = source, reading.languages
        self._in_source = _Statements(source, reading.languages.source)
        self.facts = _read(source, reading, taken)
        self._latest: tuple[str | None, list[Fact]] = (None, [])  # a translation is mostly asked about twice in a row

    def missing(self, translation: str) -> list[Fact]:
        if not self.facts:
            return []
        if (latest := self._latest)[0] != translation:
            stated = _Statements(translation, self._languages.target)
            latest = self._latest = translation, _absent(self.facts, self._in_source, stated)
        return list(latest[1])

    def corrected(self, translation: str) -> str:
        """Where it is clear which words the model wrote for a missing fact, the right form takes their place."""
        missing = [fact for fact in self.missing(translation) if fact.form and fact.replaceable]
        if not missing:
            return translation
        wrong = [fact for fact in self._wrong(translation, missing) if fact.replaceable]
        return _replaced(translation, {old.span: right.form for old, right in _counterparts(wrong, missing)})

    def with_units(self, translation: str) -> tuple[str, list[str]]:
        """Each lost unit is put beside its number, in place of any other. Returns the new text and those amounts."""
        lost = {fact.signature: fact for fact in self.missing(translation) if fact.sort == "unit" and fact.signature}
        written = [fact for fact in self._read(translation) if fact.signature in lost] if lost else []
        spans = set(widest(fact.span for fact in written))
        counts = Counter(fact.signature for fact in written if fact.span in spans)
        forms = {f.span: lost[f.signature].form for f in written if f.span in spans and counts[f.signature] == 1}
        return _replaced(translation, forms), list(forms.values())

    def doubts(self, translation: str) -> list[Doubt]:
        missing = self.missing(translation)
        wrong, doubts = self._wrong(translation, missing), []
        for kind, message in MESSAGES.items():
            if facts := [fact for fact in missing if fact.kind == kind]:
                spans, sorts = widest(fact.span for fact in facts), {fact.sort for fact in facts}
                listed = ", ".join([*dict.fromkeys(self._source[start:end] for start, end in spans)][:MAX_LISTED])
                instead = widest(fact.span for fact in wrong if fact.sort in sorts)
                doubts.append(Doubt(kind=kind, message=message.format(listed), source=spans, translation=instead))
        return doubts

    def _wrong(self, translation: str, missing: Sequence[Fact]) -> list[Fact]:
        """The facts of the translation that the source does not state, and unconverted copies of missing ones."""
        facts = self._read(translation) if missing else []
        invented = set(_absent(facts, _Statements(translation, self._languages.target), self._in_source))
        kept = {(fact.sort, fact.signature) for fact in set(self.facts).difference(missing)}
        copied = {(fact.sort, fact.signature) for fact in missing if fact.signature} - kept
        return [fact for fact in facts if fact in invented or (fact.sort, fact.signature) in copied]

    def _read(self, translation: str) -> list[Fact]:
        return _read(translation, Reading(LanguagePair(self._languages.target, self._languages.source)), ())


def widest(spans: Iterable[Range]) -> tuple[Range, ...]:
    """In order, and without those that overlap an earlier or a longer one."""
    kept: list[Range] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return tuple(kept)


class _Statements:
    """Everything that a text could be read to state. Each finder runs once, and only as far as is needed."""

    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = text, language
        self._finders: dict[Finder, Iterator[Hashable]] = {}
        self._found: set[tuple[Finder, Hashable]] = set()

    def has_any(self, values: Set[Value]) -> bool:
        if not self._found.isdisjoint(values):
            return True
        for finder in {value.finder for value in values}:
            if finder not in self._finders:
                self._finders[finder] = iter(finder(_ascii_digits(self._text), self._language))
            for value in self._finders[finder]:
                self._found.add(found := (finder, value))
                if found in values:
                    return True
        return False


def _ascii_digits(text: str) -> str:
    """Many scripts have digits of their own."""
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), text)


def _read(text: str, reading: Reading, taken: Iterable[Range]) -> list[Fact]:
    """A fact may contain a whole identifier, as an address does, but may not begin or end inside a protected span."""
    languages, text = reading.languages, _ascii_digits(text)
    by_reader = [own for reader in READERS if (own := list(reader(text, reading)))]
    if not by_reader:
        return []
    hidden = [(start, end) for start, end, _ in protected.find_hidden(text, languages)]
    claimed = {i for start, end in [*taken, *hidden, *broken_words(text, languages.source)] for i in range(start, end)}
    in_identifier = {i for start, end, _ in protected.find_identifiers(text, languages) for i in range(start, end)}
    facts: list[Fact] = []
    for own in by_reader:
        found = [
            fact
            for fact in own
            if claimed.isdisjoint(at := range(*fact.span)) and (fact.sort == "address" or in_identifier.isdisjoint(at))
        ]
        facts += dict.fromkeys(found)
        claimed.update(*(range(*fact.span) for fact in found))
    return facts


def _absent(facts: Sequence[Fact], original: _Statements, other: _Statements) -> list[Fact]:
    return [
        fact
        for fact in facts
        if not all(map(other.has_any, fact.needs))
        and (fact.rivals is None or any(other.has_any({v}) and not original.has_any({v}) for v in fact.rivals))
    ]


def _counterparts(wrong: Sequence[Fact], missing: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """Pairs a wrong fact with the missing one that has its signature, or with which it is alone in its sort."""
    by_signature = {(fact.sort, fact.signature): fact for fact in missing if fact.signature}
    counts = Counter(fact.sort for fact in (*wrong, *missing))
    alone = {fact.sort: fact for fact in missing if counts[fact.sort] == 2}
    for fact in wrong:
        if right := by_signature.get((fact.sort, fact.signature)) or alone.get(fact.sort):
            yield fact, right


def _replaced(text: str, forms: Mapping[Range, str]) -> str:
    """A form at the very start of the text gets a capital."""
    edits = (Edit(*span, forms[span]) for span in widest(forms))
    return edited(text, (e if e.start else e._replace(text=e.text[:1].upper() + e.text[1:]) for e in edits))

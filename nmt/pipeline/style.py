"""Editing a document's translations for sound imperatives, one register, and the spelling of the target's variant.

The edits follow the rules of the target's profile and ask no model, so they serve every model alike. They depend only
on the source and on the segments so far, which makes them the same for any sections and for a job that is resumed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import regex

from nmt.document.spans import Edit, Range
from nmt.languages.addressing import Clues, Register, whole_words
from nmt.languages.pair import LanguagePair
from nmt.languages.pairs import PIVOT
from nmt.languages.profile import profile
from nmt.pipeline.reader import Reader
from nmt.pipeline.register import QuotedSpeech, addresses_group, document_register, own_register
from nmt.pipeline.segments import with_edits
from nmt.results import Doubt, Options, Segment
from nmt.safeguards.pieces import across_seams
from nmt.safeguards.protected import find_hidden, find_identifiers

Changes = Iterable[tuple[int, int, str]]

OTHER_REGISTER = "This could not be made {}. Check how it addresses the reader."
_CHUNK = regex.compile(r"""["'„“‘‚«»]?\w+(?:[-=:/]\w+)*["'“”‘’«»]?""")  # a word, with what binds it to code
_QUOTATION_MARKS = str.maketrans(dict.fromkeys("'„“”‚‘’«»", '"'))


class Style:
    """It is given each segment of one document in turn. Only those that a model wrote are edited."""

    def __init__(self, languages: LanguagePair, sentences: Sequence[str], options: Options, variant: str = "") -> None:
        """`sentences` are the whole source, and `variant` is the target's tag with its region."""
        self._languages, self._is_auto = languages, options.formality == "auto"
        self._rewrite, self._respell = languages.target.addressing.rewrite, languages.target.variants.get(variant)
        self._glossary = options.glossary
        self._reader = Reader(languages, sentences)
        self._speech = QuotedSpeech(languages)
        self._sentences, self._formality = sentences, options.formality

    @cached_property
    def register(self) -> Register | None:
        return document_register(self._sentences, self._languages, self._formality)

    def is_informal(self) -> bool:
        return self.register == "informal"

    def styled(self, segment: Segment) -> Segment:
        segment = self._reader.settled(segment)
        if segment.origin == "model":
            segment = self._corrected(segment, self._languages.target.commands.mended, ())
        quoted = self._speech.ranges(segment.translation) if self._rewrite and self._is_auto else []
        if segment.origin != "model":
            return segment
        may_change = self._rewrite and self._languages.target.addressing.may_address(segment.translation)
        segment = self._in_register(segment, quoted) if may_change else segment
        return self._corrected(segment, self._respell, self._terms) if self._respell else segment

    @cached_property
    def _group(self) -> bool:
        return self.is_informal() and addresses_group(self._sentences, self._languages)

    @cached_property
    def _terms(self) -> set[str]:
        return {term.lower() for term in self._glossary.values()}

    def _in_register(self, segment: Segment, quoted: Sequence[Range]) -> Segment:
        """Quoted speech has its own speaker and listener, so it follows the source's own pronouns or the model."""
        register, may_differ = self.register, self._is_auto and (bool(quoted) or not self.register)
        if may_differ and (own := own_register([segment.source], self._languages.source)):
            register, quoted = own, []
        if not (self._rewrite and register):
            return segment
        # A term of one word may be a verb, which has to agree.
        text = _hidden(segment.translation, [*quoted, *self._kept(segment, (t for t in self._terms if " " in t))])
        edits, stuck = self._rewrite(text, register, self._clues(segment, register))
        if stuck:
            doubt = Doubt(kind="formality", message=OTHER_REGISTER.format(register), translation=tuple(stuck))
            return segment.with_doubts([*segment.doubts, doubt])
        return _edited(segment, edits)

    def _clues(self, segment: Segment, register: Register) -> Clues:
        """Through a third language, they come from the text that the last model read."""
        source = self._languages.source.addressing
        if segment.intermediate is None:
            clues = source.clues(segment.source)
        else:
            clues = profile(PIVOT).addressing.clues(segment.intermediate)
        is_plural = register == "informal" and self._is_auto and whole_words(source.plural).search(segment.source)
        return clues._replace(places={**clues.places, "group": [0]}) if self._group or is_plural else clues

    def _corrected(self, segment: Segment, find: Callable[[str], Changes], terms: Iterable[str]) -> Segment:
        if not any(find(segment.translation)):
            return segment
        return _edited(segment, find(_hidden(segment.translation, self._kept(segment, terms))))

    def _kept(self, segment: Segment, terms: Iterable[str]) -> Iterator[Range]:
        """Protected spans, these terms in any inflection, and what the translation has copied from its source."""
        text, languages = segment.translation, self._languages
        hidden = across_seams(lambda part: find_hidden(part, languages), languages.source)(text)
        yield from ((start, end) for start, end, _ in (*hidden, *find_identifiers(text, languages)))
        small = text.lower()
        for term in (term for term in terms if term in small):
            yield from (match.span() for match in regex.finditer(regex.escape(term), text, regex.IGNORECASE))
        yield from _copies(segment.source, text)


def _edited(segment: Segment, changes: Changes) -> Segment:
    """A doubt that quotes a word gets its new form, and one about a word that is gone loses that range."""
    if not (edits := [Edit(*change) for change in changes]):
        return segment
    result = with_edits(segment, edits)
    quoted = {f"“{segment.translation[start:end]}”": f"“{new}”" for start, end, new in edits if new}
    doubts = []
    for doubt in result.doubts:
        message = regex.sub("“[^“”]*”", lambda word: quoted.get(word[0], word[0]), doubt.message)
        ranges = tuple((start, end) for start, end in doubt.translation if start < end)
        doubts.append(doubt.model_copy(update={"message": message, "translation": ranges}))
    return result.with_doubts(doubts)


def _copies(source: str, translation: str) -> Iterator[Range]:
    """Names, quoted words, code and phrases. A single plain word may be the same in both languages by chance."""
    sources = [chunk.translate(_QUOTATION_MARKS) for chunk in _CHUNK.findall(source)]
    words, phrases = {*sources, *(chunk.strip('"') for chunk in sources)}, set(pairwise(sources))
    chunks = [(match[0].translate(_QUOTATION_MARKS), match.span()) for match in _CHUNK.finditer(translation)]
    for word, (start, end) in chunks:
        if word in words and not word.isdigit() and not (word.isalpha() and word.islower()):
            yield start + word.startswith('"'), end - word.endswith('"')
    for (first, (start, _)), (second, (_, end)) in pairwise(chunks):
        if (first, second) in phrases and first.isalpha() and second.isalpha():
            yield start, end


def _hidden(text: str, ranges: Iterable[Range]) -> str:
    """Each range becomes private-use characters, as which a protected span travels, and keeps its length."""
    letters = list(text)
    for start, end in ranges:
        letters[start:end] = "\ue000" * (end - start)
    return "".join(letters)

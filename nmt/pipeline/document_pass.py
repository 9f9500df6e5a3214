"""The pass over whole documents: their sentences become segments, a section at a time, and markup is put back."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Generic, NamedTuple, Protocol

from nmt.bilingual.index import Index
from nmt.document.assembly import Assembly
from nmt.document.corrections import still_to_translate
from nmt.document.spans import Range
from nmt.document.split import Split
from nmt.formats.document import Content
from nmt.languages.pair import LanguagePair
from nmt.pipeline.checking import Judges
from nmt.pipeline.inline_codes import with_codes, without_codes
from nmt.pipeline.known import Known, KnownDocument
from nmt.pipeline.quotations import Quotations
from nmt.pipeline.run import Given, Progress
from nmt.pipeline.style import Style
from nmt.results import Options, Segment, Translation, Usage


class SentenceRun(Protocol):
    """One request's work on one model, or on two in a row. `nmt.pipeline.run.Run` explains the methods."""

    @property
    def usage(self) -> Usage: ...

    def sections(
        self,
        documents: Sequence[Sequence[str]],
        sizes: Iterable[int] = (),
        done: Sequence[Segment] = (),
        given: Given = lambda _: None,
    ) -> Iterator[list[Segment]]: ...

    def find_stretches(self, stretches: Sequence[tuple[Segment, Range]]) -> list[Range]: ...

    def alternatives(self, segments: Sequence[Segment], count: int) -> list[list[str]]: ...

    def lead_in(self, sentences: Sequence[str]) -> None: ...

    def resume(self, usage: Usage) -> None: ...


class SentenceTranslator(Protocol):
    name: str
    languages: LanguagePair
    reads_earlier_sentences: bool

    def begin(self, options: Options, progress: Progress | None) -> SentenceRun: ...

    def judges(self) -> list[Judges]: ...


class Section(NamedTuple):
    """Some segments before markup was placed, and the usage up to them. A later pass can continue from these."""

    start: int  # the number of its first sentence
    segments: list[Segment]
    usage: Usage


class Pass(Generic[Content]):
    """Documents that share batches but no context. The result does not depend on the sizes of the sections."""

    def __init__(
        self,
        translator: SentenceTranslator,
        splits: Sequence[Split[Content]],
        options: Options,
        progress: Progress | None,
        memories: Sequence[Index] = (),
    ) -> None:
        self._translator, self._run = translator, translator.begin(options, progress)
        texts = [still_to_translate(options.corrections, split) for split in splits]
        self._written = chain.from_iterable(texts)  # those not yet assembled
        self._known = None
        if options.safeguards:
            texts = [list(map(without_codes, own)) for own in texts]
            styles = [
                Style(translator.languages, own, options, split.variant)
                for own, split in zip(texts, splits, strict=True)
            ]
            self._styles = chain.from_iterable(map(repeat, styles, map(len, texts)))  # one for each sentence
            documents = [
                KnownDocument(own, split.symbols, style.is_informal)
                for own, split, style in zip(texts, splits, styles, strict=True)
            ]
            self._known = Known(documents, translator.languages, options, memories)
            texts = self._known.for_model
        self._sentences = [part for split, own in zip(splits, texts, strict=True) for part in split.by_context(own)]
        self._quotations = [Quotations(translator.languages) for _ in splits]
        self._variants = [split.variant for split in splits]
        self.assemblies: list[Assembly[Content]] = [Assembly(split, options.corrections) for split in splits]

    def sections(self, sizes: Iterable[int] = (), earlier: Sequence[Section] = ()) -> Iterator[Section]:
        """Translates what follows the `earlier` sections, which come from an interrupted pass over these documents."""
        done = [segment for section in earlier for segment in section.segments]
        if [segment.source for segment in done] != list(islice(chain.from_iterable(self._sentences), len(done))):
            done, earlier = [], ()  # another release split the documents differently
        if earlier:
            self._run.resume(earlier[-1].usage)
        self._assemble(done)
        start = len(done)
        given: Given = self._known.segment if self._known else lambda _: None
        for segments in self._run.sections(self._sentences, sizes, done, given):
            self._assemble(segments)
            yield Section(start, segments, self._run.usage)
            start += len(segments)

    def finish(self, before: Sequence[str] = ()) -> tuple[list[Content], Translation]:
        """Translates everything. The sentences `before` serve as context for the beginning of each document."""
        self._run.lead_in(before)
        for _ in self.sections():
            pass
        return self.result()

    def alternatives(self, segments: Sequence[Segment], count: int) -> list[list[str]]:
        """Other translations for some segments of this pass's sections."""
        return self._run.alternatives(segments, count)

    def result(self) -> tuple[list[Content], Translation]:
        """Each document in its own format, and all their sentences. Every section must be done."""
        target = self._translator.languages.target.code
        wholes: list[tuple[Content, str]] = [
            assembly.whole(variant or target) for assembly, variant in zip(self.assemblies, self._variants, strict=True)
        ]
        return [content for content, _ in wholes], Translation(
            translation="\n".join(text for _, text in wholes),
            source_lang=self._translator.languages.source.code,
            target_lang=target,
            model=self._translator.name,
            segments=[segment for assembly in self.assemblies for segment in assembly.final()],
            usage=self._run.usage,
        )

    def _assemble(self, segments: list[Segment]) -> None:
        if self._known:
            segments = self._known.restored(segments)
            segments = [next(self._styles).styled(segment) for segment in segments]
            segments = with_codes(list(islice(self._written, len(segments))), segments, self._run.find_stretches)
        remaining, stretches = iter(segments), []
        for assembly, quotations in zip(self.assemblies, self._quotations, strict=True):
            own = list(islice(remaining, assembly.missing))
            stretches += assembly.receive(list(map(quotations.styled, own)) if self._known else own)
        places = iter(self._run.find_stretches(stretches))
        for assembly in self.assemblies:
            assembly.place(places)

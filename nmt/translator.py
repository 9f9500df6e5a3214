"""A document's one pass: blocks -> sentences -> context windows -> the model -> markup and layout restored."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Generic, NamedTuple

from nmt.engine import Engine
from nmt.errors import InputError
from nmt.formats.document import Block, Content
from nmt.formats.text import parse_text
from nmt.manifest import Direction
from nmt.results import Options, Segment, Translation, Usage
from nmt.run import Progress, Run
from nmt.split import Source, Split
from nmt.text.context import Context, Sentence

LOST_MARKUP = "Some inline markup found no matching words and is now empty."


class Translator:
    """One direction of one model. Several threads may use it at once, and then share batches."""

    def __init__(self, name: str, engine: Engine, direction: Direction) -> None:
        self.name, self.engine, self.direction = name, engine, direction
        self.builder = engine.manifest.builder(engine.subwords, direction)

    def translate(
        self, document: str | Sequence[str], options: Options, progress: Progress | None = None
    ) -> Translation:
        """A plain text, or its sentences already split."""
        source: Source[str] = parse_text(document) if isinstance(document, str) else document
        return self.translate_parsed(source, options, progress)[1]

    def translate_parsed(
        self, source: Source[Content], options: Options, progress: Progress | None = None
    ) -> tuple[Content, Translation]:
        """The document in its own format, and its sentences."""
        split = Split(source, self.direction.source_lang, safeguards=options.safeguards)
        return Pass(self, split, options, progress).finish()

    def translate_documents(
        self, documents: Sequence[Sequence[str]], options: Options, progress: Progress | None = None
    ) -> list[list[Segment]]:
        return self.begin(options, progress).documents(documents)

    def translate_in_context(
        self, items: Sequence[tuple[Sentence, Context]], options: Options, progress: Progress | None = None
    ) -> list[Segment]:
        """Sentences whose context the caller chose."""
        return self.begin(options, progress).segments([(s.text, context) for s, context in items])

    def begin(self, options: Options, progress: Progress | None) -> Run:
        if options.reconstruct and "reconstruct" not in self.engine.manifest.tasks:
            kind = self.engine.manifest.model.architecture
            raise InputError(f"reconstruct needs a cascade, and {self.name} is a {kind} model.")
        return Run(self.engine, self.builder, self.direction, options, progress)


class Section(NamedTuple):
    """Some sentences as they came from the model, and the usage up to them: what a later pass can go on from."""

    start: int  # the number of its first sentence
    segments: list[Segment]
    usage: Usage


class Pass(Generic[Content]):
    """It goes a section at a time. How long the sections are does not change the result."""

    def __init__(
        self,
        translator: Translator,
        split: Split[Content],
        options: Options,
        progress: Progress | None = None,
        before: Sequence[str] = (),
    ) -> None:
        """The sentences `before` the document are read as its context, and left out of the result."""
        self._translator, self._run = translator, translator.begin(options, progress)
        self._split: Split[Content] = split
        read = -translator.builder.config.reach.start if options.use_context else 0
        self._before = list(before[max(0, len(before) - read) :])
        self._starts = [0, *accumulate(len(block.sentences) for block in split.blocks)]
        self._unspelled: list[Segment] = []
        self._blocks: list[Block] = []
        self.segments: list[Segment] = []  # those that are final

    def sections(self, sizes: Iterable[int] = (), earlier: Sequence[Section] = ()) -> Iterator[Section]:
        """Translate what follows the `earlier` sections, which an interrupted pass over this document gave."""
        sentences = self._before + self._split.sentences
        done = [segment for section in earlier for segment in section.segments]
        if [segment.source for segment in done] != sentences[: len(done)]:  # another release split it otherwise
            done, earlier = [], ()
        if earlier:
            self._run.resume(earlier[-1].usage)
        self._add(done)
        for segments in self._run.sections([sentences], sizes, done):
            self._add(segments)
            yield Section(len(self._unspelled) - len(segments), segments, self._usage())

    def finish(self) -> tuple[Content, Translation]:
        for _ in self.sections():
            pass
        return self.result()

    def result(self) -> tuple[Content, Translation]:
        """Once all sections are done."""
        content, whole = self._split.joined(self._blocks, self.segments)
        direction = self._translator.direction
        return content, Translation(
            translation=whole,
            source_lang=direction.source_lang,
            target_lang=direction.target_lang,
            model=self._translator.name,
            segments=self.segments,
            usage=self._usage(),
        )

    def _usage(self) -> Usage:
        return self._run.usage.model_copy(update={"seconds": round(time.perf_counter() - self._run.started, 3)})

    def _add(self, segments: list[Segment]) -> None:
        """Placing a block's markup may add a warning, so the segments of a block that has any wait for its last."""
        self._unspelled += segments
        own: list[Segment] = self._unspelled[len(self._before) :]
        blocks = self._split.blocks
        complete = len(self._blocks)
        while complete < len(blocks) and self._starts[complete + 1] <= len(own):
            complete += 1
        lost: set[int] = self._place_markup(range(len(self._blocks), complete), own)
        final = self._starts[complete] if complete < len(blocks) and blocks[complete].has_markup else len(own)
        for number in lost:  # on a copy, as a section's own segments are stored
            own[number] = own[number].model_copy(update={"warnings": [*own[number].warnings, LOST_MARKUP]})
        self.segments += map(self._split.spelled_out, own[len(self.segments) : final])

    def _place_markup(self, numbers: range, segments: list[Segment]) -> set[int]:
        """Rebuild these blocks. Returns the sentences in which some markup found no words."""
        asked = {n: self._split.blocks[n].stretches() for n in numbers}
        wanted = chain.from_iterable(((segments[self._starts[n] + i], part) for i, part in asked[n]) for n in numbers)
        places, lost = iter(self._run.places(list(wanted))), set[int]()
        for n in numbers:
            translations = [segment.translation for segment in segments[self._starts[n] : self._starts[n + 1]]]
            rebuilt, emptied = self._split.blocks[n].rebuilt(translations, dict(zip(asked[n], places, strict=False)))
            self._blocks.append(rebuilt)
            lost |= {self._starts[n] + i for i in emptied}
        return lost

"""A document's one pass: blocks -> sentences -> context windows -> the model -> markup and layout restored."""

import time
from collections.abc import Sequence
from itertools import islice

from nmt.engine import Engine
from nmt.errors import InputError
from nmt.formats.document import Block, Content, Document, plain_text
from nmt.formats.text import parse_text
from nmt.manifest import Direction
from nmt.markup import FlatBlock, Symbols
from nmt.results import Options, Segment, Translation
from nmt.run import Progress, Run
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
        if isinstance(document, str):
            return self.translate_parsed(parse_text(document), options, progress)[1]
        run = self._begin(options, progress)
        [segments] = run.documents([document])
        return self._result("\n".join(segment.translation for segment in segments), segments, run)

    def translate_parsed(
        self, document: Document[Content], options: Options, progress: Progress | None = None
    ) -> tuple[Content, Translation]:
        """The document in its own format, and its sentences."""
        symbols = Symbols("".join(map(plain_text, document.blocks)))
        language = self.direction.source_lang
        blocks = [FlatBlock(block, symbols, language, wrapped=document.wrapped) for block in document.blocks]
        if symbols.texts and not options.safeguards:
            raise InputError("safeguards can be turned off only for documents without inline code.")
        sentences = [sentence for block in blocks for sentence in block.sentences]
        run = self._begin(options, progress)
        [segments] = run.documents([sentences])
        translated = self._with_markup(blocks, segments, run)
        for segment in segments if symbols.texts else ():
            _spell_out(segment, symbols.texts)
        content = document.render(translated)
        whole = content if isinstance(content, str) else "\n".join(map(plain_text, translated))
        return content, self._result(whole, segments, run)

    def translate_documents(
        self, documents: Sequence[Sequence[str]], options: Options, progress: Progress | None = None
    ) -> list[list[Segment]]:
        return self._begin(options, progress).documents(documents)

    def translate_in_context(
        self, items: Sequence[tuple[Sentence, Context]], options: Options, progress: Progress | None = None
    ) -> list[Segment]:
        """Sentences whose context the caller chose."""
        return self._begin(options, progress).segments([(s.text, context) for s, context in items])

    def _begin(self, options: Options, progress: Progress | None) -> Run:
        if options.reconstruct and "reconstruct" not in self.engine.manifest.tasks:
            kind = self.engine.manifest.model.architecture
            raise InputError(f"reconstruct needs a cascade, and {self.name} is a {kind} model.")
        return Run(self.engine, self.builder, self.direction, options, progress)

    def _with_markup(self, blocks: list[FlatBlock], segments: list[Segment], run: Run) -> list[Block]:
        remaining = iter(segments)
        own = [list(islice(remaining, len(block.sentences))) for block in blocks]
        asked = [block.stretches() for block in blocks]
        wanted = [
            (mine[number], part) for mine, stretches in zip(own, asked, strict=True) for number, part in stretches
        ]
        places, translated = iter(run.places(wanted)), []
        for block, mine, stretches in zip(blocks, own, asked, strict=True):
            rebuilt, emptied = block.rebuilt([s.translation for s in mine], dict(zip(stretches, places, strict=False)))
            translated.append(rebuilt)
            for number in emptied:
                mine[number].warnings.append(LOST_MARKUP)
        return translated

    def _result(self, whole: str, segments: list[Segment], run: Run) -> Translation:
        run.usage.seconds = round(time.perf_counter() - run.started, 3)
        return Translation(
            translation=whole,
            source_lang=self.direction.source_lang,
            target_lang=self.direction.target_lang,
            model=self.name,
            segments=segments,
            usage=run.usage,
        )


def _spell_out(segment: Segment, texts: dict[int, str]) -> None:
    segment.source, segment.translation = segment.source.translate(texts), segment.translation.translate(texts)
    segment.context = [sentence.translate(texts) for sentence in segment.context]
    segment.warnings = [warning.translate(texts) for warning in segment.warnings]

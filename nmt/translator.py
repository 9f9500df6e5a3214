"""A document's one pass: sentences -> context windows -> engine -> the layout restored."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import dataclass, field

from nmt.engine import Engine
from nmt.errors import InputError
from nmt.manifest import Direction
from nmt.results import Options, Segment, Translation, Usage
from nmt.search import Hypothesis, SearchOptions
from nmt.text.clauses import split_to_fit
from nmt.text.context import Context, ModelInput, Sentence, Side
from nmt.text.layout import replace_spans
from nmt.text.probes import constant_context
from nmt.text.sentences import sentence_spans

Progress = Callable[[int, int], None]  # sentences done, and in all
GREEDY = SearchOptions(beam_size=1)


@dataclass
class _Run:
    options: Options
    total: int
    progress: Progress | None
    done: int = 0
    usage: Usage = field(default_factory=Usage)


class Translator:
    """One direction of one model. Several threads may use it at once, and then share batches."""

    def __init__(self, name: str, engine: Engine, direction: Direction) -> None:
        self.name, self.engine, self.direction = name, engine, direction
        self.builder = engine.manifest.builder(engine.subwords, direction)

    def translate(
        self, document: str | Sequence[str], options: Options, progress: Progress | None = None
    ) -> Translation:
        """A text, or its sentences already split."""
        started = time.perf_counter()
        spans = sentence_spans(document, self.direction.source_lang) if isinstance(document, str) else []
        texts = [document[a:b] for a, b in spans] if isinstance(document, str) else document
        run = self._begin(options, len(texts), progress)
        [segments] = self._documents([texts], run)
        translations = [segment.translation for segment in segments]
        whole = replace_spans(document, spans, translations) if isinstance(document, str) else None
        run.usage.seconds = round(time.perf_counter() - started, 3)
        return Translation(
            translation="\n".join(translations) if whole is None else whole,
            source_lang=self.direction.source_lang,
            target_lang=self.direction.target_lang,
            model=self.name,
            segments=segments,
            usage=run.usage,
        )

    def translate_documents(
        self, documents: Sequence[Sequence[str]], options: Options, progress: Progress | None = None
    ) -> list[list[Segment]]:
        return self._documents(documents, self._begin(options, sum(map(len, documents)), progress))

    def translate_in_context(
        self, items: Sequence[tuple[Sentence, Context]], options: Options, progress: Progress | None = None
    ) -> list[Segment]:
        """Sentences whose context the caller chose."""
        return self._segments(items, self._begin(options, len(items), progress))

    def _begin(self, options: Options, total: int, progress: Progress | None) -> _Run:
        if options.reconstruct and "reconstruct" not in self.engine.manifest.tasks:
            kind = self.engine.manifest.model.architecture
            raise InputError(f"reconstruct needs a cascade, and {self.name} is a {kind} model.")
        if progress:
            progress(0, total)
        return _Run(options, total, progress)

    def _documents(self, documents: Sequence[Sequence[str]], run: _Run) -> list[list[Segment]]:
        sources = [[self.builder.sentence("source", text) for text in texts] for texts in documents]
        done: list[list[Segment]] = [[] for _ in documents]

        def item(d: int, i: int) -> tuple[Sentence, Context]:
            def look_up(side: Side, j: int) -> Sentence:
                return sources[d][j] if side == "source" else self.builder.sentence(side, done[d][j].translation)

            source = sources[d][i]
            # A model that was trained on a constant stand-in has never seen anything else.
            context = constant_context(self.builder.config.probe, self.builder, source)
            if context is None and run.options.use_context:
                context = self.builder.gather(i, range(len(sources[d])), look_up)
            return source, context or Context()

        waves = [[(d, i) for d, texts in enumerate(documents) for i in range(len(texts))]]
        if run.options.use_context and self.builder.config.reads_target:
            # A sentence waits for the translations before it, so the documents advance side by side.
            longest = max(map(len, documents), default=0)
            waves = [[(d, i) for d, texts in enumerate(documents) if i < len(texts)] for i in range(longest)]
        for wave in waves:
            for (d, _), segment in zip(wave, self._segments([item(d, i) for d, i in wave], run), strict=True):
                done[d].append(segment)
        return done

    def _segments(self, items: Sequence[tuple[Sentence, Context]], run: _Run) -> list[Segment]:
        parts = [self._parts(source) for source, _ in items]
        inputs = [self.builder.build(ids, c) for (_, c), own in zip(items, parts, strict=True) for ids in own]
        chosen = run.options.model_dump(include={"beam_size", "length_penalty"}, exclude_none=True)
        futures = self.engine.search(inputs, self.engine.manifest.search.model_copy(update=chosen))
        rebuilt: list[Future[Hypothesis]] = []
        if run.options.reconstruct:
            # The intermediate decoder of re-context writes the context, which has no prompt.
            prompt = [] if self.engine.manifest.model.variant == "re-context" else self.builder.prompt
            rebuilt = self.engine.search([i._replace(prefix=prompt) for i in inputs], GREEDY, "reconstruct")
        try:
            _wait(futures, len(items), run)
            segments, start = [], 0
            for (source, _), own in zip(items, parts, strict=True):
                mine = slice(start, start := start + len(own))
                segment = self._segment(source, inputs[mine], [f.result() for f in futures[mine]], run.usage)
                if run.options.reconstruct:
                    ids = [i for future in rebuilt[mine] for i in future.result().tokens]
                    segment.reconstruction = self.engine.subwords.source.decode(ids) if own else source.text
                segments.append(segment)
            return segments
        finally:
            for future in futures + rebuilt:
                future.cancel()

    def _parts(self, source: Sentence) -> list[list[int]]:
        """None for a sentence without letters, and several for one over the model's length."""
        limit, encode = self.engine.manifest.max_tokens - 1, self.engine.subwords.source.encode
        if not any(character.isalpha() for character in source.text):
            return []
        if len(source.ids) <= limit:
            return [source.ids]
        clauses = split_to_fit(" ".join(source.text.split()), lambda text: len(encode(text)), limit)
        return [encode(clause) for clause in clauses]

    def _segment(
        self, source: Sentence, inputs: list[ModelInput], hypotheses: list[Hypothesis], usage: Usage
    ) -> Segment:
        if not inputs:
            return Segment(source=source.text, translation=source.text)
        subwords = self.engine.subwords
        usage.source_tokens += len(source.ids)
        usage.target_tokens += sum(len(hypothesis.tokens) for hypothesis in hypotheses)
        translation = " ".join(filter(None, (subwords.target.decode(h.tokens) for h in hypotheses)))
        warnings = []
        if len(inputs) > 1:
            warnings.append(f"The sentence is over the model's length and was translated in {len(inputs)} parts.")
        if any(hypothesis.cut for hypothesis in hypotheses):
            warnings.append("The translation reached its length limit and was cut.")
        if subwords.source.unknown in source.ids:
            unread = " ".join(subwords.source.unreadable(source.text))
            warnings.append(f"The model cannot read these characters: {unread}")
        if any(subwords.target.unknown in hypothesis.tokens for hypothesis in hypotheses):
            warnings.append("The model wrote a character that its vocabulary lacks, which is left out.")
        if not translation:
            warnings.append("The model wrote nothing, so the source is kept.")
        return Segment(
            source=source.text,
            translation=translation or source.text,
            context=max([given.given for given in inputs], key=len),
            score=round(sum(hypothesis.score for hypothesis in hypotheses) / len(hypotheses), 4),
            warnings=warnings,
        )


def _wait(futures: list[Future[Hypothesis]], sentences: int, run: _Run) -> None:
    for finished, _ in enumerate(as_completed(futures), 1):
        if run.progress:
            run.progress(run.done + finished * sentences // len(futures), run.total)
    run.done += sentences

"""One request's sentences on their way through the model, each with its context, until each has its answer."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from queue import SimpleQueue
from statistics import fmean

from nmt import attempts
from nmt.alignment import Query, Range, align
from nmt.attempts import Answer, Attempts, Question
from nmt.engine import Engine
from nmt.manifest import Direction
from nmt.results import Options, Segment, Usage
from nmt.search import Hypothesis, SearchOptions
from nmt.text.context import Context, ContextBuilder, ModelInput, Sentence, Side
from nmt.text.glossary import Glossary
from nmt.text.masking import Mask, Setting
from nmt.text.probes import constant_context

Progress = Callable[[int, int], None]  # sentences done, and in all
GREEDY = SearchOptions(beam_size=1)
# Checking a translation takes time by the square of its length, so an endless sentence goes in chunks. They end
# at a clause, or else at a space, and never inside a URL or the like.
MAX_CHUNK = 1500  # characters
_CHUNK = re.compile(r"(?s).{1,N}(?:[.,;:!?]\s|\Z)|.{1,N}\s|[!-~]{N,}|.{1,N}".replace("N", str(MAX_CHUNK)))


@dataclass
class _Work:
    source: str
    context: Context
    attempts: Attempts
    asking: list[ModelInput] = field(default_factory=list)  # empty once it has its answer
    first: list[ModelInput] = field(default_factory=list)
    answer: Answer = field(default_factory=lambda: Answer(""))


class Run:
    def __init__(
        self,
        engine: Engine,
        builder: ContextBuilder,
        direction: Direction,
        options: Options,
        total: int,
        progress: Progress | None,
    ) -> None:
        self.started, self.usage = time.perf_counter(), Usage()
        self._engine, self._builder, self._options = engine, builder, options
        chosen = options.model_dump(include={"beam_size", "length_penalty"}, exclude_none=True)
        self._search = engine.manifest.search.model_copy(update=chosen)
        glossary = Glossary(options.glossary, direction.source_lang, direction.target_lang)
        self._setting = setting = Setting(engine.subwords, direction.source_lang, direction.target_lang, glossary)
        self._mask = cache(lambda sentence: Mask(sentence, setting))
        self._done, self._total, self._progress = 0, total, progress or (lambda done, total: None)
        self._progress(0, total)

    def documents(self, documents: Sequence[Sequence[str]]) -> list[list[Segment]]:
        """A blank sentence comes back as it is, and takes no place in its neighbours' windows."""
        filled = [[text for text in texts if text.strip()] for texts in documents]
        self._total -= sum(map(len, documents)) - sum(map(len, filled))
        return [
            [next(own) if text.strip() else Segment(source=text, translation=text) for text in texts]
            for texts, own in zip(documents, map(iter, self._in_context(filled)), strict=True)
        ]

    def _in_context(self, documents: Sequence[Sequence[str]]) -> list[list[Segment]]:
        builder, done = self._builder, [list[Segment]() for _ in documents]

        def context(d: int, i: int) -> Context:
            def look_up(side: Side, j: int) -> Sentence:
                return (
                    self._read(documents[d][j]) if side == "source" else builder.sentence(side, done[d][j].translation)
                )

            # A model that was trained on a constant stand-in has never seen anything else.
            constant = builder.config.probe and constant_context(builder.config.probe, builder, look_up("source", i))
            return constant or (
                builder.gather(i, range(len(documents[d])), look_up) if self._options.use_context else Context()
            )

        waves = [[(d, i) for d, texts in enumerate(documents) for i in range(len(texts))]]
        if self._options.use_context and builder.config.reads_target:
            # A sentence waits for the translations before it, so the documents advance side by side.
            longest = max(map(len, documents), default=0)
            waves = [[(d, i) for d, texts in enumerate(documents) if i < len(texts)] for i in range(longest)]
        for wave in waves:
            segments = self.segments([(documents[d][i], context(d, i)) for d, i in wave])
            for (d, _), segment in zip(wave, segments, strict=True):
                done[d].append(segment)
        return done

    def segments(self, items: Sequence[tuple[str, Context]]) -> list[Segment]:
        chunks = [_CHUNK.findall(source) if len(source) > MAX_CHUNK else [source] for source, _ in items]
        self._total += sum(map(len, chunks)) - len(items)
        works = [
            _Work(c, context, self._attempts(c)) for own, (_, context) in zip(chunks, items, strict=True) for c in own
        ]
        for work in works:
            self._advance(work, None)
            work.first = work.asking
        with ExitStack() as leaving:
            rebuilt = iter(_cancelled_on(leaving, self._reconstruct(works)))
            self._answer(works, leaving)
            segments = [self._segment(work, rebuilt) for work in works]
        if self._options.safeguards:
            self._restore_emphasis(segments)
        remaining = iter(segments)
        return [_joined(list(islice(remaining, len(own)))) for own in chunks]

    def places(self, stretches: Sequence[tuple[Segment, Range]]) -> list[Range]:
        """Where each stretch of a segment's source has gone in its translation."""
        masks = [self._mask(segment.source) for segment, _ in stretches]
        queries = [
            Query(segment.source, mask.widened(stretch), segment.translation, mask.as_shown)
            for (segment, stretch), mask in zip(stretches, masks, strict=True)
        ]
        return align(queries, self._engine, self._builder)

    def _restore_emphasis(self, segments: list[Segment]) -> None:
        stretches = [(s, stretch) for s in segments for stretch in self._mask(s.source).emphasised()]
        found = zip(stretches, self.places(stretches), strict=True)
        for (segment, _), (start, end) in sorted(found, key=lambda item: item[1], reverse=True):
            text = segment.translation
            segment.translation = text[:start] + self._mask(segment.source).in_capitals(text[start:end]) + text[end:]

    def _read(self, text: str) -> Sentence:
        return Sentence(
            text, self._engine.subwords.source.encode(self._mask(text).text if self._options.safeguards else text)
        )

    def _attempts(self, source: str) -> Attempts:
        limit = self._engine.manifest.max_tokens - 1
        if self._options.safeguards:
            return attempts.safeguarded(source, self._mask(source), self._setting, limit)
        return attempts.bare(source, self._setting, limit)

    def _answer(self, works: list[_Work], leaving: ExitStack) -> None:
        """A second attempt is queued at once, so that it shares a batch with the sentences still waiting."""
        finished: SimpleQueue[tuple[_Work, list[Future[Hypothesis]]]] = SimpleQueue()

        def ask(asking: list[_Work]) -> int:
            inputs = [given for work in asking for given in work.asking]
            futures = iter(_cancelled_on(leaving, self._engine.search(inputs, self._search, caller=self)))
            for work in asking:
                own = list(islice(futures, len(work.asking)))
                own[-1].add_done_callback(partial(lambda item, _: finished.put(item), (work, own)))
            return len(asking)

        open_questions = ask([work for work in works if work.asking])
        while open_questions:
            work, own = finished.get()
            hypotheses = [part.result() for part in own]
            self.usage.target_tokens += sum(len(hypothesis.tokens) for hypothesis in hypotheses)
            self._advance(work, hypotheses)
            open_questions += (ask([work]) if work.asking else 0) - 1

    def _advance(self, work: _Work, hypotheses: list[Hypothesis] | None) -> None:
        try:
            question: Question = next(work.attempts) if hypotheses is None else work.attempts.send(hypotheses)
        except StopIteration as end:
            work.asking, work.answer = [], end.value
            self._done += 1
            self._progress(self._done, self._total)
        else:
            context = work.context if question.with_context else Context()
            work.asking = [
                self._builder.build(ids, context)._replace(avoided=question.avoided) for ids in question.parts
            ]
            self.usage.source_tokens += sum(map(len, question.parts))

    def _reconstruct(self, works: list[_Work]) -> list[Future[Hypothesis]]:
        if not self._options.reconstruct:
            return []
        # The intermediate decoder of re-context writes the context, which has no prompt.
        prompt = [] if self._engine.manifest.model.variant == "re-context" else self._builder.prompt
        inputs = [work.first[0]._replace(prefix=prompt) for work in works if work.first]
        return self._engine.search(inputs, GREEDY, "reconstruct")

    def _segment(self, work: _Work, rebuilt: Iterator[Future[Hypothesis]]) -> Segment:
        answer = work.answer
        segment = Segment(
            source=work.source,
            translation=answer.translation,
            context=max([given.given for given in work.first], key=len) if answer.with_context else [],
            score=round(answer.score, 4),
            warnings=list(answer.warnings),
        )
        if self._options.reconstruct and work.first:
            segment.reconstruction = self._engine.subwords.source.decode(next(rebuilt).result().tokens)
        return segment


def _joined(chunks: list[Segment]) -> Segment:
    if len(chunks) == 1:
        return chunks[0]
    texts = [chunk.translation.rstrip() + chunk.source[len(chunk.source.rstrip()) :] for chunk in chunks]
    warnings = [attempts.IN_PARTS, *(warning for chunk in chunks for warning in chunk.warnings)]
    whole = {
        "source": "".join(chunk.source for chunk in chunks),
        "translation": "".join(texts),
        "score": round(fmean(chunk.score for chunk in chunks), 4),
        "warnings": list(dict.fromkeys(warnings)),
    }
    return chunks[0].model_copy(update=whole)


def _cancelled_on(leaving: ExitStack, futures: list[Future[Hypothesis]]) -> list[Future[Hypothesis]]:
    """So that an error or an interrupt frees the work that is still queued."""
    leaving.callback(lambda: [future.cancel() for future in futures])
    return futures

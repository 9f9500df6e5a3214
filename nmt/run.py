"""One request's sentences on their way through the model, each with its context, until each has its segment."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from statistics import fmean

from nmt import attempts
from nmt.alignment import Query, align
from nmt.asking import Asker, Reply, results
from nmt.engine import Engine
from nmt.manifest import Direction
from nmt.results import Options, Segment, Usage
from nmt.revision import revise
from nmt.search import SearchOptions
from nmt.text.context import Context, ContextBuilder, Sentence, Side
from nmt.text.glossary import Glossary
from nmt.text.lines import Range
from nmt.text.masking import Mask, Setting
from nmt.text.probes import constant_context

Progress = Callable[[int, int], None]  # sentences done, and in all
GREEDY = SearchOptions(beam_size=1)
# A changed word can change the next sentence, and that the next. Each round follows such a chain one step.
MAX_ROUNDS = 12
# Checking a translation takes time by the square of its length, so an endless sentence goes in chunks. They end
# at a clause, or else at a space, and never inside a URL or the like.
MAX_CHUNK = 1500  # characters
_CHUNK = re.compile(r"(?s).{1,N}(?:[.,;:!?]\s|\Z)|.{1,N}\s|[!-~]{N,}|.{1,N}".replace("N", str(MAX_CHUNK)))


@dataclass
class _Sentence:
    chunks: list[str]
    context: Context = Context()  # noqa: RUF009
    drafts: Sequence[Reply] = ()  # one for each chunk, as are the replies
    replies: Sequence[Reply] = ()

    @property
    def translation(self) -> str:
        return " ".join(reply.answer.translation for reply in self.replies)


class Run:
    def __init__(
        self,
        engine: Engine,
        builder: ContextBuilder,
        direction: Direction,
        options: Options,
        progress: Progress | None,
    ) -> None:
        self.started, self.usage = time.perf_counter(), Usage()
        self._engine, self._builder, self._options = engine, builder, options
        chosen = options.model_dump(include={"beam_size", "length_penalty"}, exclude_none=True)
        self._asker = Asker(engine, builder, engine.manifest.search.model_copy(update=chosen), self.usage)
        glossary = Glossary(options.glossary, direction.source_lang, direction.target_lang)
        self._setting = setting = Setting(engine.subwords, direction.source_lang, direction.target_lang, glossary)
        self._mask = cache(lambda sentence: Mask(sentence, setting))
        self._margin = builder.config.redo_margin if options.use_context and not builder.config.probe else 0.0
        self._done, self._total, self._progress = 0, 0, progress or (lambda done, total: None)

    def documents(self, documents: Sequence[Sequence[str]]) -> list[list[Segment]]:
        """A blank sentence comes back as it is, and takes no place in its neighbours' windows."""
        filled = [[text for text in texts if text.strip()] for texts in documents]
        segments = iter(self._segments(self._in_context(filled)))
        return [
            [next(segments) if text.strip() else Segment(source=text, translation=text) for text in texts]
            for texts in documents
        ]

    def segments(self, items: Sequence[tuple[str, Context]]) -> list[Segment]:
        if any(context.window is None for _, context in items):  # nothing to check a draft against
            self._margin = 0.0
        sentences = self._begin([source for source, _ in items])
        self._translate([(sentence, context) for sentence, (_, context) in zip(sentences, items, strict=True)])
        return self._segments(sentences)

    def places(self, stretches: Sequence[tuple[Segment, Range]]) -> list[Range]:
        """Where each stretch of a segment's source has gone in its translation."""
        masks = [self._mask(segment.source) for segment, _ in stretches]
        queries = [
            Query(segment.source, mask.widened(stretch), segment.translation, mask.as_shown)
            for (segment, stretch), mask in zip(stretches, masks, strict=True)
        ]
        return align(queries, self._engine, self._builder)

    def _in_context(self, documents: Sequence[Sequence[str]]) -> list[_Sentence]:
        builder, texts = self._builder, [text for document in documents for text in document]
        spans: list[range] = []  # of each sentence's document
        for document in documents:
            spans += [range(len(spans), len(spans) + len(document))] * len(document)
        sentences, read = self._begin(texts), cache(self._read)

        def look_up(side: Side, i: int) -> Sentence:
            return read(texts[i]) if side == "source" else builder.sentence(side, sentences[i].translation)

        def context(i: int) -> Context:
            # A model that was trained on a constant stand-in has never seen anything else.
            constant = builder.config.probe and constant_context(builder.config.probe, builder, look_up("source", i))
            return constant or (builder.gather(i, spans[i], look_up) if self._options.use_context else Context())

        places: Sequence[int] = range(len(texts))
        if not (self._options.use_context and builder.config.reads_target):
            self._translate([(sentences[i], context(i)) for i in places])
        elif not self._margin:
            # A sentence waits for the translations before it, so the documents advance side by side.
            waves: dict[int, list[int]] = {}
            for i in places:
                waves.setdefault(i - spans[i].start, []).append(i)
            for wave in waves.values():
                self._translate([(sentences[i], context(i)) for i in wave])
        else:
            for _ in range(MAX_ROUNDS):
                stale = [(i, now) for i in places if (now := context(i)) != sentences[i].context]
                self._translate([(sentences[i], now) for i, now in stale])
                places = sorted(
                    {i - offset for i, _ in stale for offset in builder.config.reach if i - offset in spans[i]}
                )
        return sentences

    def _begin(self, texts: Sequence[str]) -> list[_Sentence]:
        sentences = [_Sentence(_CHUNK.findall(text) if len(text) > MAX_CHUNK else [text]) for text in texts]
        self._total = sum(len(sentence.chunks) for sentence in sentences)
        self._progress(0, self._total)
        if self._margin:
            asked = [(self._attempts(chunk), Context()) for sentence in sentences for chunk in sentence.chunks]
            drafts = iter(self._asker.replies(asked, self._tick))
            for sentence in sentences:
                sentence.replies = sentence.drafts = list(islice(drafts, len(sentence.chunks)))
        return sentences

    def _translate(self, items: Sequence[tuple[_Sentence, Context]]) -> None:
        if not self._margin:
            asked = [(self._attempts(chunk), context) for sentence, context in items for chunk in sentence.chunks]
            replies = iter(self._asker.replies(asked, self._tick))
        else:
            drafts = [(draft, context) for s, context in items for draft in zip(s.chunks, s.drafts, strict=True)]
            replies = iter(revise(drafts, self._margin, self._asker, self._attempts))
        for sentence, context in items:
            sentence.context, sentence.replies = context, list(islice(replies, len(sentence.chunks)))

    def _tick(self) -> None:
        self._done += 1
        # The last fifth is held back until the drafts have been checked.
        self._progress(self._done * 4 // 5 if self._margin else self._done, self._total)

    def _read(self, text: str) -> Sentence:
        return Sentence(
            text, self._engine.subwords.source.encode(self._mask(text).text if self._options.safeguards else text)
        )

    def _attempts(self, source: str) -> attempts.Attempts:
        limit = self._engine.manifest.max_tokens - 1
        if self._options.safeguards:
            return attempts.safeguarded(source, self._mask(source), self._setting, limit)
        return attempts.bare(source, self._setting, limit)

    def _segments(self, sentences: Sequence[_Sentence]) -> list[Segment]:
        chunks = [(*own, s.context) for s in sentences for own in zip(s.chunks, s.replies, strict=True)]
        segments = [self._segment(*chunk) for chunk in chunks]
        if self._options.safeguards:
            self._restore_emphasis(segments)
        remaining = iter(segments)
        joined = [_joined(list(islice(remaining, len(sentence.chunks)))) for sentence in sentences]
        if self._options.reconstruct:
            for segment, text in zip(joined, self._reconstructions(sentences), strict=True):
                segment.reconstruction = text
        if self._margin:
            self._progress(self._total, self._total)
        return joined

    def _segment(self, source: str, reply: Reply, context: Context) -> Segment:
        answer = reply.answer
        given = [self._builder.build(ids, context).given for ids in reply.parts if answer.with_context]
        return Segment(
            source=source,
            translation=answer.translation,
            context=max(given, key=len, default=[]),
            score=round(answer.score, 4),
            warnings=list(answer.warnings),
        )

    def _restore_emphasis(self, segments: list[Segment]) -> None:
        stretches = [(s, stretch) for s in segments for stretch in self._mask(s.source).emphasised()]
        found = zip(stretches, self.places(stretches), strict=True)
        for (segment, _), (start, end) in sorted(found, key=lambda item: item[1], reverse=True):
            text = segment.translation
            segment.translation = text[:start] + self._mask(segment.source).in_capitals(text[start:end]) + text[end:]

    def _reconstructions(self, sentences: Sequence[_Sentence]) -> list[str | None]:
        """The intermediate decoder is shown none of the source, so a sentence in parts needs only one."""
        # That of re-context writes the context, which has no prompt.
        prompt = [] if self._engine.manifest.model.variant == "re-context" else self._builder.prompt
        firsts = [next((reply.parts[0] for reply in sentence.replies if reply.parts), None) for sentence in sentences]
        inputs = [
            self._builder.build(ids, sentence.context)._replace(prefix=prompt)
            for ids, sentence in zip(firsts, sentences, strict=True)
            if ids is not None
        ]
        written = iter(results(self._engine.search(inputs, GREEDY, "reconstruct")))
        return [None if ids is None else self._engine.subwords.source.decode(next(written).tokens) for ids in firsts]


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

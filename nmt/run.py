"""One request's sentences on their way through the model, each with its context, until each has its segment."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain, islice, repeat
from statistics import fmean

from nmt import attempts
from nmt.alignment import Query, align
from nmt.asking import Asker, Reply, Request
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
SECTION = 1000  # sentences that are worked on at once, which bounds the memory for that work
DRAFT_SHARE = 2 / 3  # of the work, where drafts are made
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
        chosen = options.model_dump(include={"beam_size", "length_penalty", "prune"}, exclude_none=True)
        search = engine.manifest.search.model_copy(update=chosen)
        self._margin = builder.config.redo_margin if options.use_context and not builder.config.probe else 0.0
        alone = self._margin or not options.use_context
        task = engine.manifest.task_alone if alone else "translate"
        self._asker = Asker(engine, builder, search, self.usage, task, self._report)
        glossary = Glossary(options.glossary, direction.source_lang, direction.target_lang)
        self._setting = setting = Setting(engine.subwords, direction.source_lang, direction.target_lang, glossary)
        self._mask = lru_cache(2 * SECTION)(lambda sentence: Mask(sentence, setting))
        self._progress = progress or (lambda done, total: None)
        self._lead: list[Segment] = []  # what stands before each document
        self._total, self._finished, self._done = 0, 0, 0.0  # sentences; the last counts those under way in part

    def documents(self, documents: Sequence[Sequence[str]]) -> list[list[Segment]]:
        segments = chain.from_iterable(self.sections(documents))
        return [list(islice(segments, len(texts))) for texts in documents]

    def sections(
        self, documents: Sequence[Sequence[str]], sizes: Iterable[int] = (), done: Sequence[Segment] = ()
    ) -> Iterator[list[Segment]]:
        """The segments after those `done`, in sections of these sizes and then of the largest.

        A blank sentence comes back as it is, and takes no place in its neighbours' windows.
        """
        texts: list[str] = []
        spans: list[range] = []  # of each sentence's document
        for document in documents:
            texts += filter(str.strip, document)
            spans += [range(len(spans), len(texts))] * (len(texts) - len(spans))
        earlier = [segment for segment in done if segment.source.strip()]
        self._total = len(texts)
        self._done = self._finished = len(earlier)
        waiting = islice(chain.from_iterable(documents), len(done), None)
        for size in chain(sizes, repeat(SECTION)):
            if not (own := list(islice(waiting, size))):
                return
            new = self._segments(self._section(texts, spans, earlier, sum(1 for text in own if text.strip())))
            earlier += new
            remaining = iter(new)
            yield [next(remaining) if text.strip() else Segment(source=text, translation=text) for text in own]

    def lead_in(self, sentences: Sequence[str]) -> None:
        """Have each document's first sentences read these as the ones before them."""
        config = self._builder.config
        read = sentences[max(0, len(sentences) + config.reach.start) :] if self._options.use_context else []
        if config.reads_target:
            [self._lead] = self.documents([read])
        else:
            self._lead = [Segment(source=text, translation="") for text in read]

    def resume(self, usage: Usage) -> None:
        """Count what an interrupted run has used."""
        self.usage.source_tokens, self.usage.target_tokens = usage.source_tokens, usage.target_tokens
        self.started -= usage.seconds

    def segments(self, items: Sequence[tuple[str, Context]]) -> list[Segment]:
        if any(context.window is None for _, context in items):  # nothing to check a draft against
            self._margin = 0.0
        self._total = len(items)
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
        return align(queries, self._asker)

    def _section(
        self, texts: Sequence[str], spans: Sequence[range], earlier: Sequence[Segment], count: int
    ) -> list[_Sentence]:
        """The `count` sentences that follow the `earlier` ones, each translated in its context."""
        builder, read = self._builder, cache(self._read)
        sentences = dict(enumerate(self._begin(texts[len(earlier) : len(earlier) + count]), len(earlier)))

        def look_up(first: int, side: Side, i: int) -> Sentence:
            """`first` is where the reader's document starts."""
            lead = self._lead[i - first] if i < first else None
            if side == "source":
                return read(lead.source if lead else texts[i])
            return builder.sentence(side, (lead or sentences.get(i) or earlier[i]).translation)

        def context(i: int) -> Context:
            # A model that was trained on a constant stand-in has never seen anything else.
            constant = builder.config.probe and constant_context(builder.config.probe, builder, read(texts[i]))
            if constant or not self._options.use_context:
                return constant or Context()
            first = spans[i].start
            return builder.gather(i, range(first - len(self._lead), spans[i].stop), partial(look_up, first))

        places = list(sentences)
        if not (self._options.use_context and builder.config.reads_target):
            self._translate([(sentences[i], context(i)) for i in places])
        elif not self._margin:
            # A sentence waits for the translations before it, so the documents advance side by side.
            waves: dict[int, list[int]] = {}
            for i in places:
                waves.setdefault(i - spans[i].start, []).append(i)
            for _, wave in sorted(waves.items()):
                self._translate([(sentences[i], context(i)) for i in wave])
        else:
            for _ in range(MAX_ROUNDS):
                stale = [(i, now) for i in places if (now := context(i)) != sentences[i].context]
                self._translate([(sentences[i], now) for i, now in stale])
                readers = {i - offset for i, _ in stale for offset in builder.config.reach if i - offset in spans[i]}
                places = sorted(readers & sentences.keys())
        return list(sentences.values())

    def _begin(self, texts: Sequence[str]) -> list[_Sentence]:
        sentences = [_Sentence(_CHUNK.findall(text) if len(text) > MAX_CHUNK else [text]) for text in texts]
        self._report()
        if self._margin:
            self._ask([(sentence, Context()) for sentence in sentences], DRAFT_SHARE)
            for sentence in sentences:
                sentence.drafts = sentence.replies
        return sentences

    def _translate(self, items: Sequence[tuple[_Sentence, Context]]) -> None:
        if self._margin:
            drafts = [(draft, context) for s, context in items for draft in zip(s.chunks, s.drafts, strict=True)]
            _hand_out(revise(drafts, self._margin, self._asker, self._attempts), items)
        else:
            self._ask(items, 1)

    def _ask(self, items: Sequence[tuple[_Sentence, Context]], share: float) -> None:
        """`share` is how much of these sentences' work that is."""
        requests = [Request(self._attempts(chunk), context) for sentence, context in items for chunk in sentence.chunks]

        def tick() -> None:
            self._done += share * len(items) / len(requests)

        _hand_out(self._asker.replies(requests, tick), items)

    def _report(self) -> None:
        self._progress(int(self._done), self._total)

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
        self._done = self._finished = self._finished + len(sentences)
        self._report()
        return joined

    def _segment(self, source: str, reply: Reply, context: Context) -> Segment:
        answer = reply.answer
        given = [self._builder.build(list(part.ids), context).given for part in reply.parts if answer.with_context]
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
        firsts = [next((list(r.parts[0].ids) for r in sentence.replies if r.parts), None) for sentence in sentences]
        inputs = [
            self._builder.build(ids, sentence.context)._replace(prefix=prompt)
            for ids, sentence in zip(firsts, sentences, strict=True)
            if ids is not None
        ]
        written = iter(self._asker.results(self._engine.search(inputs, GREEDY, "reconstruct")))
        source = self._engine.subwords.source
        return [None if ids is None else source.without_hints(source.decode(next(written).tokens)) for ids in firsts]


def _hand_out(replies: list[Reply], items: Sequence[tuple[_Sentence, Context]]) -> None:
    remaining = iter(replies)
    for sentence, context in items:
        sentence.context, sentence.replies = context, list(islice(remaining, len(sentence.chunks)))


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

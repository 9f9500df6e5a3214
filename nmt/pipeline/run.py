"""One request's sentences on their way to segments: protected, translated in context, restored and checked."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import NamedTuple

from nmt.context.joined import JoinedContext
from nmt.context.modes import Direct, Drafted, Items, TranslatedSentence
from nmt.context.neighbours import Neighbours
from nmt.context.pronouns import PronounCheck
from nmt.context.revision import Checker, Reviser
from nmt.context.token_repair import TokenRepair
from nmt.context.windows import ContextConfig
from nmt.document.spans import Range
from nmt.languages.pair import LanguagePair
from nmt.pipeline.alternatives import find_alternatives
from nmt.pipeline.reranking import Reranked
from nmt.pipeline.segments import chunk_segments, find_stretches, joined, reconstructions, restore_emphasis
from nmt.results import Options, Segment, Usage
from nmt.safeguards.dispatch import Dispatcher, Job
from nmt.safeguards.meaning.scorer import Scorer
from nmt.safeguards.setting import Setting
from nmt.text_model import Context, TextModel

Progress = Callable[[int, int], None]  # is told the sentences done, and the sentences in all
Given = Callable[[int], Segment | None]  # by a sentence's place in all the documents, its segment if that is known
SECTION = 1000  # sentences that are worked on at once, which bounds the memory for that work


class Models(NamedTuple):
    """Which model does what. They may be one model, or have nothing in common."""

    languages: LanguagePair
    context: ContextConfig  # which neighbours are read, and how
    writer: TextModel  # translates in context, or drafts for the checkers
    aligner: TextModel
    checker: TextModel | None = None  # repairs a draft token by token
    pronoun_checker: TextModel | None = None  # swaps only pronouns, and needs nothing of the writer
    reconstructor: TextModel | None = None
    reverse: TextModel | None = None  # scores a source given its translation, for the check of meaning


@dataclass
class _Tally:
    """It is apart from its run, so that no cycle keeps a finished run's masks and outputs in memory."""

    progress: Progress | None
    total: int = 0  # sentences
    finished: int = 0
    done: float = 0  # also counts those under way in part

    def advance(self, sentences: float) -> None:
        self.done += sentences

    def finish(self, sentences: int) -> None:
        self.done = self.finished = self.finished + sentences

    def report(self) -> None:
        if self.progress:
            self.progress(int(self.done), self.total)


class Run:
    def __init__(self, models: Models, options: Options, progress: Progress | None) -> None:
        self._models, self._options = models, options
        self._started, self._usage = time.perf_counter(), Usage()
        self._tally = tally = _Tally(progress)
        self._lead_in: list[Segment] = []
        setting = Setting(models.writer, models.languages, options.glossary)
        self._dispatcher = Dispatcher(setting, self._usage, tally.report, safeguards=options.safeguards)
        self._reranked = None
        if options.safeguards and options.check == "full" and models.writer.habits.meaning:
            self._reranked = Reranked(self._dispatcher, tally.advance, Scorer(models.writer, models.reverse))
        direct = self._reranked or Direct(self._dispatcher, tally.advance)
        checkers = _checkers(models, self._dispatcher)
        self._context_mode = Drafted(direct, Reviser(self._dispatcher, checkers)) if checkers else direct

    @property
    def usage(self) -> Usage:
        return self._usage.model_copy(update={"seconds": round(time.perf_counter() - self._started, 3)})

    def sections(
        self,
        documents: Sequence[Sequence[str]],
        sizes: Iterable[int] = (),
        done: Sequence[Segment] = (),
        given: Given = lambda _: None,
    ) -> Iterator[list[Segment]]:
        """The segments that follow those `done`, in sections of these sizes and then of `SECTION` sentences.

        A blank sentence comes back as it is. One whose segment is `given` serves only as context.
        """
        neighbours = Neighbours(documents, self._models.context, self._dispatcher.shown, self._lead_in)
        neighbours.translations.update(enumerate(segment.translation for segment in done if segment.source.strip()))
        self._tally.total = len(neighbours.sources)
        self._tally.done = self._tally.finished = len(neighbours.translations)
        waiting = islice(enumerate(chain.from_iterable(documents)), len(done), None)
        for size in chain(sizes, repeat(SECTION)):
            if not (texts := list(islice(waiting, size))):
                return
            remaining = iter(self._section(neighbours, [given(place) for place, text in texts if text.strip()]))
            yield [
                next(remaining) if text.strip() else Segment(source=text, translation=text, origin="source")
                for _, text in texts
            ]

    def documents(self, documents: Sequence[Sequence[str]]) -> list[list[Segment]]:
        segments = chain.from_iterable(self.sections(documents))
        return [list(islice(segments, len(texts))) for texts in documents]

    def in_context(self, items: Items) -> list[Segment]:
        """Translates sentences whose context the caller chose."""
        self._tally.total = len(items)
        return self._segments(self._context_mode.translate(items))

    def find_stretches(self, stretches: Sequence[tuple[Segment, Range]]) -> list[Range]:
        return find_stretches(stretches, self._dispatcher, self._models.aligner)

    def alternatives(self, segments: Sequence[Segment], count: int) -> list[list[str]]:
        """For each finished segment, up to `count` other translations that raise no doubt that it does not."""

        def checked(jobs: Sequence[Job]) -> list[Segment]:
            sentences = [TranslatedSentence([chunk], Context()) for chunk in self._dispatcher.translate(jobs)]
            return self._segments(self._reranked.weighed(sentences) if self._reranked else sentences)

        return find_alternatives(segments, count, self._dispatcher, checked)

    def lead_in(self, sentences: Sequence[str]) -> None:
        """Each document's first sentences will read these as the ones before them."""
        config = self._models.context
        read = sentences[max(0, len(sentences) + config.reach.start) :]
        if config.reads_target:
            [self._lead_in] = self.documents([read])
        else:
            self._lead_in = [Segment(source=text, translation="") for text in read]

    def resume(self, usage: Usage) -> None:
        """Counts what an interrupted run has used."""
        self._usage.source_tokens, self._usage.target_tokens = usage.source_tokens, usage.target_tokens
        self._started -= usage.seconds

    def _section(self, neighbours: Neighbours, given: Sequence[Segment | None]) -> list[Segment]:
        """`given` has an item for each of the next sentences that is not blank."""
        numbers = range(self._tally.finished, self._tally.finished + len(given))
        segments = {number: segment for number, segment in zip(numbers, given, strict=True) if segment}
        neighbours.translations.update((number, segment.translation) for number, segment in segments.items())
        self._tally.finish(len(segments))
        unknown = [number for number in numbers if number not in segments]
        translated = self._segments(self._context_mode.translate_section(neighbours, unknown))
        segments.update(zip(unknown, translated, strict=True))
        neighbours.translations.update((number, segments[number].translation) for number in unknown)
        return [segments[number] for number in numbers]

    def _segments(self, sentences: Sequence[TranslatedSentence]) -> list[Segment]:
        models = self._models
        chunks = [chunk_segments(sentence, self._context_mode) for sentence in sentences]
        if self._reranked:
            self._reranked.add_doubts(list(chain.from_iterable(chunks)))
        if self._options.safeguards:
            restore_emphasis(list(chain.from_iterable(chunks)), self._dispatcher, models.aligner)
        segments = list(map(joined, chunks))
        if models.reconstructor:
            for segment, text in zip(
                segments, reconstructions(sentences, models.reconstructor, self._tally.report), strict=True
            ):
                segment.reconstruction = text
        self._tally.finish(len(sentences))
        self._tally.report()
        return segments


def _checkers(models: Models, dispatcher: Dispatcher) -> list[Checker]:
    checkers: list[Checker] = []
    if models.context.joined_by is not None:
        checkers.append(JoinedContext(dispatcher, models.context.joined_by))
    if models.checker:
        checkers.append(TokenRepair(dispatcher, models.checker, models.context))
    if models.pronoun_checker:
        checkers.append(PronounCheck(models.pronoun_checker, models.languages, dispatcher.heartbeat))
    return checkers

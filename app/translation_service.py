"""Translation for all routes and jobs, with the server's limits applied and its metrics updated."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from app.capacity.budget import Reservation
from app.capacity.estimates import document_bytes, entries_bytes, file_bytes
from app.metrics import Metrics
from app.submission import CheckRequest, Submission, TranslationRequest
from docnmt import CheckResult, InputError, LimitError, ModelPool, Translation
from docnmt.plan import Plan
from nmt.document.split import Source, words
from nmt.formats.document import Content, Document
from nmt.formats.registry import Format
from nmt.formats.survey import Survey, survey_text
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.run import Progress
from nmt.pipeline.versions import with_versions

# Splitting a long document takes many seconds, so it is first refused by the places at which a sentence may end. Under
# a lowered limit on sentences, a document may have more of those, since few are split in little time.
MIN_ENDS, MAX_ENDS, ENDS_PER_SENTENCE = 10_000, 200_000, 4

T = TypeVar("T")


class TranslationService:
    """A document is admitted before it is parsed: a quick count checks its limits, and gives the memory to reserve."""

    def __init__(self, pool: ModelPool, metrics: Metrics, max_sentences: int) -> None:
        self.pool, self.metrics, self._max_sentences = pool, metrics, max_sentences
        self._max_ends = max(max_sentences, MIN_ENDS, min(MAX_ENDS, ENDS_PER_SENTENCE * max_sentences))

    def parse(self, submission: Submission, room: Reservation, *, accepted: bool = False) -> Source[Any]:
        """Admit a submission and parse it. A job that was `accepted`, perhaps under other limits, is not refused."""
        options, survey = submission.options, submission.survey()
        if not accepted and options.kind != "sentences":
            self._check_ends(survey)
        others = file_bytes(len(submission.content), options.format)
        others += entries_bytes(options.glossary, options.memory, options.corrections)
        room.reserve(others + document_bytes(survey, options.format))
        source = submission.parse()
        if isinstance(source, Document):  # only now is the text of a PDF or a catalogue known
            survey = replace(survey_text(words(source, with_repeats=options.separate_repeats)), signs=0)
            if not accepted:
                self._check_ends(survey)
            room.reserve(others + document_bytes(survey))
        return source

    def admit(self, texts: Sequence[str], format: Format, room: Reservation, *tables: Mapping[str, str]) -> None:
        """Admit texts that a route parses itself, with their glossary."""
        survey = survey_text(("<p>" if format == "html" else "\n").join(texts), format)
        self._check_ends(survey)
        room.reserve(document_bytes(survey, format) + entries_bytes(*tables))

    def _check_ends(self, survey: Survey) -> None:
        if survey.ends > self._max_ends:
            raise LimitError(
                f"The document is over the limit of {self._max_ends:,} sentences, lines and cells. Split it up."
            )

    def plan(self, source: Source[Content], request: TranslationRequest) -> Plan[Content]:
        """Validate a request and split its document. Any fault in the request is raised here, before model work."""
        if (count := len(request.memory)) > self._max_sentences:
            raise LimitError(f"memory has {count:,} entries, and the limit is {self._max_sentences:,}.")
        plan = self.pool.plan(
            source, request.target_lang, request.source_lang, request.model, request, self._max_sentences
        )
        self.metrics.count_sentences_of_key(len(plan.split.sentences))
        return plan

    def translate(self, submission: Submission, room: Reservation, progress: Progress) -> tuple[Any, Translation]:
        content, result = self.plan(self.parse(submission, room), submission.options).translate(progress)
        self.metrics.count(result)
        return content, result

    def check(self, request: CheckRequest, room: Reservation, progress: Progress) -> CheckResult:
        if len(request.pairs) > self._max_sentences:
            raise LimitError(f"There are {len(request.pairs):,} pairs, and the limit is {self._max_sentences:,}.")
        characters = sum(len(pair.source) + len(pair.translation) for pair in request.pairs)
        room.reserve(document_bytes(Survey(characters=characters, ends=len(request.pairs))))
        return self.pool.check(
            [(pair.source, pair.translation) for pair in request.pairs],
            request.target_lang,
            source_lang=request.source_lang,
            model=request.model,
            check=request.check,
            progress=progress,
        )

    def translate_each(self, plans: Sequence[Plan[str]], progress: Progress, before: Sequence[str] = ()) -> list[str]:
        """Translate several documents of one request, in one pass for each source language.

        The documents share no context with each other, but each reads the sentences in `before` as its preceding text.
        """
        return self._each(plans, progress, lambda begin: begin().finish(before), has_context=bool(before))

    def versions_of_each(self, plans: Sequence[Plan[str]], progress: Progress, count: int) -> list[list[str]]:
        """Each document's translation, followed by up to `count` alternatives."""
        return self._each(plans, progress, partial(with_versions, count=count))

    def _each(
        self,
        plans: Sequence[Plan[str]],
        progress: Progress,
        translate: Callable[[Callable[[], Pass[str]]], tuple[list[T], Translation]],
        *,
        has_context: bool = False,
    ) -> list[T]:
        if (count := sum(len(plan.split.sentences) for plan in plans)) > self._max_sentences:
            raise LimitError(f"The texts have {count:,} sentences, and the limit is {self._max_sentences:,}.")
        translations: dict[str, Iterator[T]] = {}
        for language, plan in {plan.source_lang: plan for plan in plans}.items():
            splits = [other.split for other in plans if other.source_lang == language]
            with plan.translator(progress) as translator:
                if has_context and not translator.reads_earlier_sentences:
                    name = translator.name
                    raise InputError(f"context is not supported by the model {name}, which reads no earlier sentence.")
                contents, result = translate(partial(Pass, translator, splits, plan.options, progress, plan.memories))
            self.metrics.count(result)
            translations[language] = iter(contents)
        return [next(translations[plan.source_lang]) for plan in plans]

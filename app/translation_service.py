"""Translation for all routes and jobs, with the server's limits applied and its metrics updated."""

from collections.abc import Iterator, Sequence
from typing import Any

from app.metrics import Metrics
from app.submission import CheckRequest, Submission, TranslationRequest
from docnmt import CheckResult, InputError, LimitError, ModelPool, Translation
from docnmt.plan import Plan
from nmt.document.split import Source
from nmt.formats.document import Content
from nmt.formats.registry import FORMATS
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.run import Progress

MAX_LINES = 400_000


class TranslationService:
    def __init__(self, pool: ModelPool, metrics: Metrics, max_sentences: int) -> None:
        self.pool, self.metrics, self._max_sentences = pool, metrics, max_sentences

    def parse(self, submission: Submission) -> Source[Any]:
        if submission.options.kind != "sentences" and not FORMATS[submission.options.format].binary:
            self.check_line_count(submission.content)
        return submission.parse()

    def check_line_count(self, text: bytes) -> None:
        """Refuse a text that clearly has too many sentences, without the cost of parsing and splitting it."""
        lines = text.count(b"\n") - text.count(b"\n\n") - text.count(b"\n\r\n")
        if max(lines, sum(map(text.count, (b". ", b"! ", b"? ")))) > (limit := max(MAX_LINES, 2 * self._max_sentences)):
            raise LimitError(f"The document is over the limit of {limit:,} lines or full stops. Split it up.")

    def plan(self, source: Source[Content], request: TranslationRequest) -> Plan[Content]:
        """Validate a request and split its document. Any fault in the request is raised here, before model work."""
        if (count := len(request.memory)) > self._max_sentences:
            raise LimitError(f"memory has {count:,} entries, and the limit is {self._max_sentences:,}.")
        return self.pool.plan(
            source, request.target_lang, request.source_lang, request.model, request, self._max_sentences
        )

    def translate(self, submission: Submission, progress: Progress) -> tuple[Any, Translation]:
        content, result = self.plan(self.parse(submission), submission.options).translate(progress)
        self.metrics.count(result)
        return content, result

    def check(self, request: CheckRequest, progress: Progress) -> CheckResult:
        if len(request.pairs) > self._max_sentences:
            raise LimitError(f"There are {len(request.pairs):,} pairs, and the limit is {self._max_sentences:,}.")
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
        if (count := sum(len(plan.split.sentences) for plan in plans)) > self._max_sentences:
            raise LimitError(f"The texts have {count:,} sentences, and the limit is {self._max_sentences:,}.")
        translations: dict[str, Iterator[str]] = {}
        for language, plan in {plan.source_lang: plan for plan in plans}.items():
            splits = [other.split for other in plans if other.source_lang == language]
            with plan.translator(progress) as translator:
                if before and not translator.reads_earlier_sentences:
                    name = translator.name
                    raise InputError(f"context is not supported by the model {name}, which reads no earlier sentence.")
                contents, result = Pass(translator, splits, plan.options, progress, plan.memories).finish(before)
            self.metrics.count(result)
            translations[language] = iter(contents)
        return [next(translations[plan.source_lang]) for plan in plans]

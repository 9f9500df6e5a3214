"""An engine behind the pipeline's text interface. This is where text becomes token ids, and ids become text."""

import math
import weakref
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import lru_cache, partial
from typing import NamedTuple, Self, TypeVar

from nmt import text_model
from nmt.checkpoints.lexicon import words_of
from nmt.checkpoints.manifest import Task
from nmt.checkpoints.subwords import Vocabulary
from nmt.context.windows import Side
from nmt.decoding.engine import Engine
from nmt.decoding.inputs import ContextBuilder, ModelInput, Sentence
from nmt.decoding.search import Hypothesis, Scores
from nmt.decoding.word_alignment import by_attention, by_contrast
from nmt.search_options import SearchOptions
from nmt.text_model import (
    UNKNOWN,
    Alternative,
    Context,
    Heartbeat,
    Neighbour,
    Output,
    Request,
    ScoredToken,
    Stretch,
    TokenScores,
    wait_for,
)

A = TypeVar("A")
B = TypeVar("B")
CACHED_TEXTS = 4096  # a sentence is measured, translated and read as context, but need be encoded only once
_NEVER_A_TOKEN = "\U0010fffd"  # a private-use character, which encodes as the unknown token


class Tokenized(str):
    """A text that remembers its token ids.

    A text can be cut into tokens in several ways. When a model scores or completes its own output, it must see the
    tokens that it wrote. A model with another vocabulary treats this as any other string.
    """

    vocabulary: Vocabulary
    ids: list[int]
    log_probs: Sequence[float]  # that the search gave the ids and their EOS; empty if it is no finished output

    @classmethod
    def of(cls, text: str, vocabulary: Vocabulary, ids: list[int], log_probs: Sequence[float] = ()) -> Self:
        tokenized = cls(text)
        tokenized.vocabulary, tokenized.ids, tokenized.log_probs = vocabulary, ids, log_probs
        return tokenized


class _Case(NamedTuple):
    stretch: Stretch
    ids: list[int]  # of the translation, up to the end of its last word
    word_ends: list[int]  # in tokens


class SubwordModel:
    """A `TextModel` for one of an engine's tasks. Requests that it queues later join its earlier ones' batches."""

    def __init__(
        self, engine: Engine, builder: ContextBuilder, task: Task, search: SearchOptions, terms: Iterable[str] = ()
    ) -> None:
        """`terms` are a glossary's target terms. They stand in the source, where they must get no hints."""
        self._engine, self._builder, self._task, self._search = engine, builder, task, search
        self._source, self._target = engine.subwords.source, engine.subwords.target
        settled = words_of(terms if self._source.lexicon else ())
        self._encode_plain = lru_cache(CACHED_TEXTS)(partial(Vocabulary.encode, settled=settled))
        self.source: text_model.Vocabulary = self._source
        self.target: text_model.Vocabulary = self._target
        self.habits = engine.manifest.habits
        self.max_tokens = engine.manifest.max_tokens - 1  # one is for EOS
        reads_plain_source = builder.architecture == "sentence" and not (builder.prompt or self._source.lexicon)
        self._has_alignment_head = engine.manifest.model.alignment_head and reads_plain_source
        self._searched: dict[str, Hypothesis] = {}  # the latest ones, by their source

    def count_tokens(self, source: str) -> int:
        return len(self._encode(source, self._source))

    def fitting_context(self, request: Request) -> list[str]:
        return self._input(request).fitted if request.context.window or request.context.prefix else []

    def translate(self, requests: Sequence[Request]) -> list[Future[Output]]:
        inputs = [self._input(request) for request in requests]
        futures = self._engine.search(inputs, self._search, self._task, self)
        return [_then(future, partial(self._output, r)) for future, r in zip(futures, requests, strict=True)]

    def score(self, pairs: Sequence[tuple[Request, str]], heartbeat: Heartbeat) -> list[TokenScores | None]:
        jobs = [(self._input(request), self._encode_output(translation)) for request, translation in pairs]
        return [
            scores and TokenScores(scores.log_probs, self._alternatives(ids, scores.likeliest))
            for (_, ids), scores in zip(jobs, self._forced(jobs, heartbeat), strict=True)
        ]

    def likelihoods(self, pairs: Sequence[tuple[str, str]], heartbeat: Heartbeat) -> list[list[ScoredToken] | None]:
        searched = [self._as_searched(translation) for _, translation in pairs]
        unknown = [pair for pair, tokens in zip(pairs, searched, strict=True) if not tokens]
        jobs = [(self._input(Request(source)), self._target.spell(translation)) for source, translation in unknown]
        forced = (
            scores and self._as_forced(translation, scores)
            for (_, translation), scores in zip(unknown, self._forced(jobs, heartbeat), strict=True)
        )
        return [tokens or next(forced) for tokens in searched]

    def align(self, stretches: Sequence[Stretch], heartbeat: Heartbeat) -> list[list[float] | None]:
        # A word's tokens are those that it adds to the text before it.
        encoded = [[self._target.encode(beginning) for beginning in stretch.beginnings] for stretch in stretches]
        cases = [_Case(stretch, ids[-1], list(map(len, ids))) for stretch, ids in zip(stretches, encoded, strict=True)]
        attended = self._by_attention(cases, heartbeat) if self._has_alignment_head else [None] * len(cases)
        contrasted = iter(
            self._by_contrast([c for c, found in zip(cases, attended, strict=True) if not found], heartbeat)
        )
        return [found or next(contrasted) for found in attended]

    def _by_attention(self, cases: Sequence[_Case], heartbeat: Heartbeat) -> list[list[float] | None]:
        """The search has already given the alignment of what it wrote. Only a text that has changed since is scored."""
        texts = [case.stretch.before + case.stretch.inside + case.stretch.after for case in cases]
        keys = [(" ".join(text.split()), tuple(case.ids)) for text, case in zip(texts, cases, strict=True)]
        alignments = {key: self._searched_alignment(*key) for key in keys}
        unknown = [
            key for key, known in alignments.items() if not known and self.count_tokens(key[0]) <= self.max_tokens
        ]
        scores = self._forced([(self._input(Request(source)), list(ids)) for source, ids in unknown], heartbeat)
        alignments.update((key, found.alignment) for key, found in zip(unknown, scores, strict=True) if found)

        evidence = []
        for text, key, (stretch, _, word_ends) in zip(texts, keys, cases, strict=True):
            start, end = len(stretch.before), len(stretch.before) + len(stretch.inside)
            inside = [a < end and b > start if a < b else None for a, b in self._source.spelled_ranges(text)]
            evidence.append(by_attention(alignments[key], [*inside, None], word_ends))  # the last is for EOS
        return evidence

    def _searched_alignment(self, source: str, ids: tuple[int, ...]) -> Sequence[int]:
        searched = self._searched.get(source)
        return searched.alignment if searched and tuple(searched.tokens[: len(ids)]) == ids else ()

    def _by_contrast(self, cases: Sequence[_Case], heartbeat: Heartbeat) -> list[list[float] | None]:
        jobs, fitting = [], []
        for number, (stretch, ids, _) in enumerate(cases):
            sources = stretch.inside, f"{stretch.before.rstrip()} {stretch.after.lstrip()}"
            if max(map(self.count_tokens, sources)) <= self.max_tokens:
                fitting.append(number)
                jobs += [(self._input(Request(source)), ids) for source in sources]
        evidence: list[list[float] | None] = [None] * len(cases)
        scores = iter(self._forced(jobs, heartbeat))
        for number, only, without in zip(fitting, scores, scores, strict=True):
            evidence[number] = by_contrast(only, without, cases[number].word_ends) if only and without else None
        return evidence

    def _input(self, request: Request) -> ModelInput:
        def encoded(side: Side, neighbours: Sequence[Neighbour]) -> list[Sentence]:
            vocabulary = self._source if side == "source" else self._target
            return [Sentence(text, self._encode(shown, vocabulary)) for text, shown in neighbours]

        window, prefix = request.context
        side = self._builder.config.side
        context = Context(None if window is None else encoded(side, window), encoded("target", prefix))
        model_input = self._builder.build(self._encode(request.source, self._source), context)
        if self._task == "reconstruct":
            # The decoder writes the source, which begins with the prompt. That of re-context writes the context.
            rebuilds_context = self._engine.manifest.model.variant == "re-context"
            return model_input._replace(prefix=[] if rebuilds_context else self._builder.prompt)
        if request.beginning is not None:
            forced = self._encode_output(request.beginning)[: request.fork]
            avoided = {i for text in request.avoided for i in self._encode_output(text)[len(forced) :][:1]}
            forced = model_input.prefix + forced
            return model_input._replace(prefix=forced, begun=request.fork is None, avoided=sorted(avoided))
        return model_input._replace(avoided=sorted({i for w in request.avoided for i in self._target.encode(w)[:1]}))

    def _output(self, request: Request, hypothesis: Hypothesis) -> Output:
        vocabulary = self._engine.subwords.written(self._task)
        continuation = "" if request.beginning is None else vocabulary.decode(hypothesis.tokens, UNKNOWN)
        if self._has_alignment_head and request.beginning is None:
            if len(self._searched) >= CACHED_TEXTS:
                self._searched = {}
            self._searched[request.source] = hypothesis
        if request.beginning is not None:
            beginning = self._encode_output(request.beginning)[: request.fork]
            log_probs = [*request.beginning_log_probs, *[0.0] * len(beginning)][: len(beginning)]
            total = sum(log_probs) + hypothesis.score * self._search.divisor(len(hypothesis.tokens) + 1)
            tokens, log_probs = beginning + hypothesis.tokens, [*log_probs, *hypothesis.log_probs]
            hypothesis = Hypothesis.scored(self._search, tokens, log_probs, total, cut=hypothesis.cut)
        ids = hypothesis.tokens
        of_end = min(0.0, hypothesis.confidence * (len(ids) + 1) - sum(hypothesis.log_probs))
        as_searched = [*hypothesis.log_probs, of_end]
        if request.fork is not None:  # the token is judged among those that were left, or every fork would be doubted
            left = -math.expm1(request.beginning_log_probs[request.fork])
            as_searched[request.fork] = min(0.0, as_searched[request.fork] - math.log(max(left, 1e-9)))
        return Output(
            Tokenized.of(vocabulary.decode(ids, UNKNOWN), vocabulary, ids, as_searched),
            hypothesis.score,
            hypothesis.cut,
            hypothesis.confidence,
            hypothesis.log_probs,
            source_tokens=self.count_tokens(request.source),
            target_tokens=len(ids),
            continuation=continuation,
        )

    def _forced(self, jobs: Sequence[tuple[ModelInput, list[int]]], heartbeat: Heartbeat) -> list[Scores | None]:
        """None for a job that is longer than the model has positions."""
        positions = self._engine.manifest.model.max_positions
        fits = [len(x.source) <= positions and len(y) <= self._engine.output_room(x) for x, y in jobs]
        futures = self._engine.score([job for job, fitting in zip(jobs, fits, strict=True) if fitting], self._task)
        scores = iter(wait_for(futures, heartbeat))
        return [next(scores) if fitting else None for fitting in fits]

    def _as_searched(self, text: str) -> list[ScoredToken]:
        if not (isinstance(text, Tokenized) and text.vocabulary is self._target and text.log_probs):
            return []
        ranges = [*self._target.decoded_ranges(text.ids, UNKNOWN), (len(text), len(text))]
        return [ScoredToken(*span, log_prob) for span, log_prob in zip(ranges, text.log_probs, strict=False)]

    def _as_forced(self, text: str, scores: Scores) -> list[ScoredToken]:
        ranges = [*self._target.spelled_ranges(text), (len(text), len(text))]
        tokens = zip(ranges, scores.log_probs, scores.likeliest_log_probs, strict=True)
        return [ScoredToken(*span, log_prob, best - log_prob) for span, log_prob, best in tokens]

    def _alternatives(self, ids: list[int], likeliest: Sequence[int]) -> list[Alternative]:
        return [
            Alternative(place, len(self._beginning(ids[:place])), self._beginning([*ids[:place], choice]))
            for place, (token, choice) in enumerate(zip(ids, likeliest, strict=False))
            if choice not in (token, self._target.eos)
        ]

    def _beginning(self, ids: list[int]) -> Tokenized:
        """If its last token is only the space before a word, the text ends in that space."""
        text = self._target.decode(ids, UNKNOWN)
        space = " " if text and not self._target.decode(ids[-1:], UNKNOWN) else ""
        return Tokenized.of(text + space, self._target, ids)

    def _encode(self, text: str, vocabulary: Vocabulary) -> list[int]:
        if isinstance(text, Tokenized) and text.vocabulary is vocabulary:
            return text.ids
        return self._encode_plain(vocabulary, text)

    def _encode_output(self, text: str) -> list[int]:
        """A model's output, in which `UNKNOWN` stands for the unknown token."""
        if isinstance(text, Tokenized) and text.vocabulary is self._target:
            return text.ids
        return self._target.encode(text.replace(UNKNOWN, _NEVER_A_TOKEN))


def _then(future: Future[A], convert: Callable[[A], B]) -> Future[B]:
    """A future for the converted result. Cancelling it cancels the original."""
    converted: Future[B] = Future()

    def finish(_: Future[A]) -> None:
        if not future.cancelled() and converted.set_running_or_notify_cancel():
            try:
                converted.set_result(convert(future.result()))
            except Exception as error:
                converted.set_exception(error)

    original = weakref.ref(future)  # a cycle would be left to the garbage collector
    converted.add_done_callback(lambda _: (queued := original()) and queued.cancel())
    future.add_done_callback(finish)
    return converted

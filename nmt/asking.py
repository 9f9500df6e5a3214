"""Taking sentences through their attempts together, so that they share the model's batches."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import NamedTuple, TypeVar

from nmt.attempts import Answer, Attempts
from nmt.engine import Engine
from nmt.results import Usage
from nmt.search import Hypothesis, SearchOptions
from nmt.text.context import Context, ContextBuilder, ModelInput

T = TypeVar("T")


class Reply(NamedTuple):
    answer: Answer
    parts: list[list[int]]  # the source as it was first given; empty if the model was not asked
    hypotheses: list[Hypothesis]  # what it wrote for each


@dataclass
class _Work:
    attempts: Attempts
    context: Context
    asking: list[ModelInput] = field(default_factory=list)  # empty once it has its answer
    reply: Reply = field(default_factory=lambda: Reply(Answer(""), [], []))


@dataclass(eq=False)
class Asker:
    engine: Engine
    builder: ContextBuilder
    search: SearchOptions
    usage: Usage

    def replies(self, items: Sequence[tuple[Attempts, Context]], tick: Callable[[], None]) -> list[Reply]:
        """`tick` is called for each sentence as it gets its answer.

        A second attempt is queued at once, so that it shares a batch with the sentences still waiting.
        """
        works = [_Work(*item) for item in items]
        finished: SimpleQueue[tuple[_Work, list[Future[Hypothesis]]]] = SimpleQueue()

        def ask(asking: list[_Work]) -> int:
            inputs = [given for work in asking for given in work.asking]
            futures = iter(cancelled_on(leaving, self.engine.search(inputs, self.search, caller=self)))
            for work in asking:
                own = list(islice(futures, len(work.asking)))
                own[-1].add_done_callback(partial(lambda item, _: finished.put(item), (work, own)))
            return len(asking)

        with ExitStack() as leaving:
            for work in works:
                self._advance(work, None, tick)
            open_questions = ask([work for work in works if work.asking])
            while open_questions:
                work, own = finished.get()
                self._advance(work, [part.result() for part in own], tick)
                open_questions += (ask([work]) if work.asking else 0) - 1
        return [work.reply for work in works]

    def _advance(self, work: _Work, hypotheses: list[Hypothesis] | None, tick: Callable[[], None]) -> None:
        if hypotheses:
            self.usage.target_tokens += sum(len(hypothesis.tokens) for hypothesis in hypotheses)
            work.reply = work.reply._replace(hypotheses=work.reply.hypotheses or hypotheses)
        try:
            question = next(work.attempts) if hypotheses is None else work.attempts.send(hypotheses)
        except StopIteration as end:
            work.asking, work.reply = [], work.reply._replace(answer=end.value)
            tick()
        else:
            context = work.context if question.with_context else Context()
            work.asking = [
                self.builder.build(ids, context)._replace(avoided=question.avoided) for ids in question.parts
            ]
            work.reply = work.reply._replace(parts=work.reply.parts or question.parts)
            self.usage.source_tokens += sum(map(len, question.parts))


def cancelled_on(leaving: ExitStack, futures: list[Future[T]]) -> list[Future[T]]:
    """So that an error or an interrupt frees the work that is still queued."""
    leaving.callback(lambda: [future.cancel() for future in futures])
    return futures


def results(futures: list[Future[T]]) -> list[T]:
    with ExitStack() as leaving:
        return [future.result() for future in cancelled_on(leaving, futures)]

"""Translating many sentences under the safeguards, so that their attempts share the model's batches."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, groupby
from queue import SimpleQueue
from types import MappingProxyType
from typing import NamedTuple

from nmt.results import Usage
from nmt.safeguards import attempts, fragments
from nmt.safeguards.attempts import Attempts, Part, Result
from nmt.safeguards.dropped_names import dropped_names
from nmt.safeguards.glossary.agreement import agreed
from nmt.safeguards.masking import mask_sentence
from nmt.safeguards.placing import placed
from nmt.safeguards.probing import Repair, run_repairs
from nmt.safeguards.setting import Setting
from nmt.text_model import Context, Heartbeat, Neighbour, Output, Request, cancelling, wait_for

CACHED_MASKS = 2000  # a sentence's mask is needed again for its neighbours, its emphasis and its markup
PORTION_CHARACTERS = 25_000  # that are queued at a time; on the CPU they fill more than one batch
WAITING_PER_RETRY = 8  # retries are queued once no more sentences than this wait for each of them


class Job(NamedTuple):
    source: str
    context: Context[Neighbour] = Context()
    known: Mapping[Part, Output] = MappingProxyType({})  # outputs that the model need not be asked for
    names: tuple[str, ...] = ()  # that an earlier translation dropped


class Translated(NamedTuple):
    source: str
    result: Result
    parts: Sequence[Part]  # of the first attempt; empty if the model was not needed
    outputs: Mapping[Part, Output]  # of all attempts


@dataclass
class _Pending:
    job: Job
    attempts: Attempts
    outputs: dict[Part, Output]
    first_parts: list[Part] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # of the current attempt
    futures: dict[Part, Future[Output]] = field(default_factory=dict)
    result: Result = Result("")  # noqa: RUF009

    @property
    def needed(self) -> list[Part]:
        return [part for part in dict.fromkeys(self.parts) if part not in self.outputs]

    def advance(self) -> bool:
        """Runs the policy until it needs outputs. If it needs none, it has its result."""
        while not self.needed:
            try:
                outputs = [self.outputs[part] for part in self.parts]
                self.parts = self.attempts.send(outputs) if outputs else next(self.attempts)
            except StopIteration as end:
                self.result = end.value
                return False
            self.first_parts = self.first_parts or self.parts
        return True

    def request(self, part: Part) -> Request:
        return Request(part.text, self.job.context if part.with_context else Context(), part.avoided)


def _portions(sentences: Sequence[_Pending]) -> Sequence[Sequence[_Pending]]:
    if sum(len(sentence.job.source) for sentence in sentences) <= PORTION_CHARACTERS:
        return [sentences]
    ordered = sorted(sentences, key=lambda sentence: -len(sentence.job.source))
    starts = accumulate((len(sentence.job.source) for sentence in ordered), initial=0)
    groups = groupby(zip(starts, ordered, strict=False), lambda placed: placed[0] // PORTION_CHARACTERS)
    return [[sentence for _, sentence in group] for _, group in groups]


class Dispatcher:
    """It belongs to one request, whose `usage` it counts. Without `safeguards`, the model's output is left bare."""

    def __init__(self, setting: Setting, usage: Usage, heartbeat: Heartbeat, *, safeguards: bool) -> None:
        self.setting, self.heartbeat = setting, heartbeat
        self.mask = lru_cache(CACHED_MASKS)(partial(mask_sentence, setting=setting))
        self._usage, self._safeguards = usage, safeguards

    def shown(self, sentence: str) -> str:
        """A source sentence as the model reads it."""
        if not self._safeguards:
            return sentence
        mask = self.mask(sentence)
        return sentence if mask.facts.facts and not mask.translatable else mask.text  # a cell says more than a stand-in

    def shown_translation(self, sentence: str, translation: str) -> str:
        """A sentence's translation as the model would have written it, with the same stand-ins as in `shown`."""
        if not self._safeguards:
            return translation
        return fragments.translation_as_shown(self.mask(sentence), self.setting, translation)

    def translate(self, jobs: Sequence[Job], on_result: Callable[[], None] = lambda: None) -> list[Translated]:
        """A sentence that has lost a name is translated once more, with that name among its facts."""
        done = self._translate(jobs, on_result)
        if not (self._safeguards and self.setting.model.source.lexicon):
            return done
        probes = [dropped_names(own.result.translation, self.mask(own.source), self.setting) for own in done]
        dropped = enumerate(run_repairs(probes, self.setting.model, self.heartbeat))
        again = {i: jobs[i]._replace(known=done[i].outputs, names=names) for i, names in dropped if names}
        for i, translated in zip(again, self._translate([*again.values()], lambda: None), strict=True):
            done[i] = translated
        return done

    def _translate(self, jobs: Sequence[Job], on_result: Callable[[], None]) -> list[Translated]:
        """The longest sentences are queued first, so the model works while the others are masked.

        A retry costs several times as much alone as in a batch, so retries are held until few sentences are left.
        """
        if not jobs:
            return []
        pending = [_Pending(job, self._attempts(job), dict(job.known)) for job in jobs]
        answered: SimpleQueue[_Pending] = SimpleQueue()

        def unfinished(sentence: _Pending) -> bool:
            if not (needs_model := sentence.advance()):
                on_result()
            return needs_model

        def submit(sentences: Sequence[_Pending]) -> int:
            needed = [(sentence, part) for sentence in sentences for part in sentence.needed]
            futures = self.setting.model.translate([s.request(part) for s, part in needed]) if needed else []
            for (sentence, part), future in zip(needed, futures, strict=True):
                sentence.futures[part] = future
            for sentence in sentences:
                [*sentence.futures.values()][-1].add_done_callback(partial(lambda s, _: answered.put(s), sentence))
            return len(sentences)

        with cancelling(future for sentence in pending for future in sentence.futures.values()):
            waiting = sum(submit([*filter(unfinished, portion)]) for portion in _portions(pending))
            retries: list[_Pending] = []
            while waiting:
                self._collect(sentence := answered.get())
                waiting -= 1
                retries += [sentence] * unfinished(sentence)
                if waiting <= WAITING_PER_RETRY * len(retries):
                    waiting, retries = waiting + submit(retries), []
                self.heartbeat()
        results = run_repairs(
            [self._repaired(s.job.source, s.result) for s in pending], self.setting.model, self.heartbeat
        )
        return [Translated(s.job.source, r, s.first_parts, s.outputs) for s, r in zip(pending, results, strict=True)]

    def outputs(self, requests: Sequence[Request]) -> list[Output]:
        """The model's bare outputs, for a caller that will hand those it likes to `translate`."""
        return [self._counted(output) for output in wait_for(self.setting.model.translate(requests), self.heartbeat)]

    def _attempts(self, job: Job) -> Attempts:
        if self._safeguards:
            return (yield from attempts.safeguarded(self.mask(job.source), self.setting, job.names))
        return (yield from attempts.bare(job.source, self.setting))

    def _repaired(self, source: str, result: Result) -> Repair:
        if result.guessed:
            result = yield from placed(result, self.mask(source), self.setting)
        if self.setting.glossary:
            result = yield from agreed(result, self.mask(source), self.setting)
        return result

    def _collect(self, sentence: _Pending) -> None:
        for part, future in sentence.futures.items():
            sentence.outputs[part] = self._counted(future.result())
        sentence.futures = {}

    def _counted(self, output: Output) -> Output:
        self._usage.source_tokens += output.source_tokens
        self._usage.target_tokens += output.target_tokens
        return output

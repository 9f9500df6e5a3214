"""Batches jobs by length under a token budget, across callers, and runs them on worker threads.

A submission is long if it fills more than one batch. Long submissions take turns. Short ones share batches of their
own, which may interrupt a long submission's batch between two steps. Any large batch also pauses now and then for
submissions of a sentence or two, since on a slow model it runs for half a minute.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
Runner = Callable[[list[Job]], Iterable[Mapping[int, Result]]]  # yields, after each step, the results by job index

# How often one batch may be interrupted: enough for all of a short request's passes, without starving a long one.
MAX_INTERRUPTIONS = 4
# A batch of over a quarter of the budget pauses at every fourth step, for work of up to a sixteenth of its own size.
LARGE_SHARE, PAUSE_STEPS, PAUSE_SHARE = 1 / 4, 4, 1 / 16
MAX_PADDED = 2  # the most padded tokens, in budgets; padding costs little time, but as much memory as a token
STEP_COST = 6  # a batch's steps cost as much as this many more copies of its longest job, since each reads all weights


@dataclass
class _Job:
    job: Any
    tokens: int
    future: Future[Any] = field(default_factory=Future)


@dataclass(eq=False)
class _Submission:
    runner: Runner[Any, Any]
    caller: object
    waiting: deque[_Job] = field(default_factory=deque)  # longest first
    portion: int = 0  # the tokens for each batch with which all workers end together


class _Batch(NamedTuple):
    runner: Runner[Any, Any]
    members: list[_Job]
    interruptions: int  # how many more it allows


class Load(NamedTuple):
    waiting: int  # jobs
    batch_sizes: Counter[int]  # of all batches so far


class Scheduler:
    def __init__(self, workers: int, batch_tokens: int) -> None:
        self._workers, self._batch_tokens = workers, batch_tokens
        self._threads = ThreadPoolExecutor(workers, "docnmt-worker")
        self._lock = threading.Lock()
        self._long, self._short = deque[_Submission](), deque[_Submission]()
        self._started = 0  # workers that are taking or running batches
        self._running = 0
        self._batch_sizes = Counter[int]()

    @property
    def load(self) -> Load:
        with self._lock:
            return Load(sum(len(s.waiting) for s in (*self._long, *self._short)), self._batch_sizes.copy())

    def close(self) -> None:
        """Wait for the running batches, and end the worker threads."""
        self._threads.shutdown()

    def submit(
        self, runner: Runner[Job, Result], jobs: Sequence[tuple[Job, int]], caller: object = None
    ) -> list[Future[Result]]:
        """Each job comes with its size in tokens. Cancelling a future frees its work.

        Only jobs with equal runners share a batch. A caller's later jobs join its earlier ones.
        """
        waiting = [_Job(job, tokens) for job, tokens in jobs]
        if waiting:
            with self._lock:
                queued = (*self._long, *self._short) if caller is not None else ()
                submission = next((s for s in queued if s.caller is caller and s.runner == runner), None)
                if submission is None:
                    short = sum(w.tokens for w in waiting) <= self._batch_tokens
                    (self._short if short else self._long).append(submission := _Submission(runner, caller))
                submission.waiting = deque(sorted([*submission.waiting, *waiting], key=lambda w: -w.tokens))
                total = sum(w.tokens for w in submission.waiting)
                submission.portion = total // (self._workers * -(-total // (self._workers * self._batch_tokens)) or 1)
                for _ in range(min(len(waiting), self._workers - self._started)):
                    self._started += 1
                    self._threads.submit(self._work)
        return [w.future for w in waiting]

    def _work(self) -> None:
        while True:
            with self._lock:
                if not (self._long or self._short):
                    self._started -= 1
                    return
                batch = self._take(self._long or self._short)
                self._running += 1
            self._run(batch)
            with self._lock:
                self._running -= 1

    def _take(self, queue: deque[_Submission]) -> _Batch:
        """Fill a batch from the first submission and then from compatible ones. The first moves to the back."""
        runner = queue[0].runner
        compatible = [submission for submission in queue if submission.runner == runner]
        left = sum(job.tokens for submission in compatible for job in submission.waiting)
        portion = queue[0].portion if queue is self._long and left > self._batch_tokens else self._batch_tokens
        idle = self._workers - self._running - 1  # the other workers, who get their share
        members: list[_Job] = []
        tokens = longest = 0
        for submission in compatible:
            while submission.waiting:
                size = submission.waiting[0].tokens
                padded = max(longest, size) * (len(members) + 1)
                full = tokens > portion or max(tokens + size, padded / MAX_PADDED) > self._batch_tokens
                if members and (full or (idle > 0 and tokens + STEP_COST * longest >= left / idle + STEP_COST * size)):
                    break
                left -= size
                if not (waiting := submission.waiting.popleft()).future.cancelled():
                    tokens, longest = tokens + size, max(longest, size)
                    members.append(waiting)
        self._batch_sizes[len(members)] += bool(members)
        queue.rotate(-1)
        for submission in compatible:
            if not submission.waiting:
                queue.remove(submission)
        return _Batch(runner, members, MAX_INTERRUPTIONS * (queue is self._long))

    def _take_smallest(self, tokens: float) -> _Batch | None:
        """A batch of the smallest short submissions, which are whole and have at most `tokens` together."""
        sizes = {submission: sum(job.tokens for job in submission.waiting) for submission in self._short}
        ordered = sorted(sizes, key=sizes.__getitem__)
        members: list[_Job] = []
        for submission in ordered:
            if submission.runner == ordered[0].runner and (tokens := tokens - sizes[submission]) >= 0:
                members += [job for job in submission.waiting if not job.future.cancelled()]
                self._short.remove(submission)
        self._batch_sizes[len(members)] += bool(members)
        return _Batch(ordered[0].runner, members, 0) if members else None

    def _run(self, batch: _Batch) -> None:
        """If a batch fails, for example for lack of memory, each half is tried alone. So only a faulty job fails."""
        runner, members, interruptions = batch
        if not members:
            return
        try:
            self._steps(batch)
            return
        except Exception as error:
            if len(members) == 1 and members[0].future.set_running_or_notify_cancel():
                members[0].future.set_exception(error)
        # Retry outside the handler, whose traceback holds on to the batch's memory.
        unfinished = [member for member in members if not member.future.done()]
        for half in (unfinished[: len(unfinished) // 2], unfinished[len(unfinished) // 2 :]):
            self._run(_Batch(runner, half, interruptions))

    def _steps(self, batch: _Batch) -> None:
        runner, members, interruptions = batch
        tokens = sum(member.tokens for member in members)
        pauses = tokens > LARGE_SHARE * self._batch_tokens
        for step, results in enumerate(runner([member.job for member in members]), 1):
            for place, result in results.items():
                if members[place].future.set_running_or_notify_cancel():
                    members[place].future.set_result(result)
            with self._lock:
                all_busy = self._running == self._workers
                urgent = None
                if all_busy and pauses and step % PAUSE_STEPS == 0:
                    urgent = self._take_smallest(PAUSE_SHARE * tokens)
                if all_busy and interruptions and self._short and not urgent:
                    urgent, interruptions = self._take(self._short), interruptions - 1
            if urgent:
                self._run(urgent)
            if all(member.future.done() for member in members):
                return

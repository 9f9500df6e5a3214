"""Batches jobs by length under a token budget, across callers, and runs them on worker threads."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
Runner = Callable[[list[Job]], list[Result]]


@dataclass
class _Waiting:
    job: Any
    tokens: int
    future: Future[Any] = field(default_factory=Future)


@dataclass(eq=False)
class _Submission:
    runner: Runner[Any, Any]
    caller: object
    waiting: deque[_Waiting]  # longest first


class Scheduler:
    """Submissions take turns at leading a batch. Those with equal runners fill what room it has left."""

    def __init__(self, workers: int, batch_tokens: int) -> None:
        self._workers, self._batch_tokens = workers, batch_tokens
        self._threads = ThreadPoolExecutor(workers, "docnmt-worker")
        self._lock = threading.Lock()
        self._queue: deque[_Submission] = deque()
        self._started = 0  # workers that are taking or running batches
        self._running = 0

    def submit(
        self, runner: Runner[Job, Result], jobs: Sequence[tuple[Job, int]], caller: object = None
    ) -> list[Future[Result]]:
        """Each job comes with its size in tokens. Cancelling a future frees its work.

        A caller's later jobs join its earlier ones, where they find others of their length.
        """
        waiting = [_Waiting(job, tokens) for job, tokens in jobs]
        if waiting:
            with self._lock:
                earlier = (s for s in self._queue if caller is not None and s.caller is caller and s.runner == runner)
                if (submission := next(earlier, None)) is None:
                    self._queue.append(submission := _Submission(runner, caller, deque()))
                submission.waiting = deque(sorted([*submission.waiting, *waiting], key=lambda w: -w.tokens))
                for _ in range(min(len(waiting), self._workers - self._started)):
                    self._started += 1
                    self._threads.submit(self._work)
        return [w.future for w in waiting]

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._queue:
                    self._started -= 1
                    return
                runner, batch = self._queue[0].runner, self._take()
                self._running += 1
            _run(runner, [w for w in batch if w.future.set_running_or_notify_cancel()])
            with self._lock:
                self._running -= 1

    def _take(self) -> list[_Waiting]:
        leader = self._queue[0]
        longest = leader.waiting[0].tokens
        mates = [submission for submission in self._queue if submission.runner == leader.runner]
        # Leave the idle workers their share.
        share = -(-sum(len(mate.waiting) for mate in mates) // (self._workers - self._running))
        batch: list[_Waiting] = []
        for mate in mates:
            while mate.waiting and len(batch) < share:
                padded = max(longest, mate.waiting[0].tokens)
                if batch and padded * (len(batch) + 1) > self._batch_tokens:
                    break
                longest = padded
                batch.append(mate.waiting.popleft())
        self._queue.rotate(-1)
        self._queue = deque(submission for submission in self._queue if submission.waiting)
        return batch


def _run(runner: Runner[Any, Any], batch: list[_Waiting]) -> None:
    """When a batch fails, its halves are tried apart, so that only the job at fault gets the error."""
    if not batch:
        return
    try:
        results = list(zip(batch, runner([waiting.job for waiting in batch]), strict=True))
    except Exception as error:
        if len(batch) == 1:
            batch[0].future.set_exception(error)
            return
    else:
        for waiting, result in results:
            waiting.future.set_result(result)
        return
    _run(runner, batch[: len(batch) // 2])
    _run(runner, batch[len(batch) // 2 :])

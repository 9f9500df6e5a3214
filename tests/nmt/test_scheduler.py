import threading

import pytest

from nmt.scheduler import Scheduler


class Recorder:
    """Holds its first batch until released, so that the test decides what is queued behind it."""

    def __init__(self):
        self.batches, self.entered, self.release = [], threading.Event(), threading.Event()

    def __call__(self, jobs):
        self.entered.set()
        assert self.release.wait(30)
        self.batches.append(jobs)
        return [1 / job for job in jobs]


def blocked(batch_tokens):
    scheduler, runner = Scheduler(1, batch_tokens), Recorder()
    scheduler.submit(runner, [(1, 1)])
    assert runner.entered.wait(30)
    return scheduler, runner


def sized(*sizes):
    return [(size, size) for size in sizes]


def test_batches_go_by_length_under_the_budget_and_results_keep_their_order():
    scheduler, runner = blocked(20)
    futures = scheduler.submit(runner, sized(2, 10, 50, 3, 9, 4, 2))
    runner.release.set()
    assert [round(1 / future.result()) for future in futures] == [2, 10, 50, 3, 9, 4, 2]
    assert runner.batches[1:] == [[50], [10, 9], [4, 3, 2, 2]]


def test_callers_share_a_batch_only_with_the_same_runner():
    scheduler, runner = blocked(100)
    futures = scheduler.submit(runner, sized(2)) + scheduler.submit(lambda jobs: jobs, sized(7))
    futures += scheduler.submit(runner, sized(4))
    runner.release.set()
    assert [future.result() for future in futures] == [0.5, 7, 0.25]
    assert runner.batches[1:] == [[2, 4]]


def test_a_callers_later_jobs_are_sorted_in_among_its_earlier_ones():
    scheduler, runner = blocked(20)
    futures = scheduler.submit(runner, sized(10, 9, 3), runner) + scheduler.submit(runner, sized(4, 20), runner)
    runner.release.set()
    assert all(future.result() for future in futures)
    assert runner.batches[1:] == [[20], [10, 9], [4, 3]]


def test_a_short_request_does_not_wait_for_a_long_one():
    scheduler, runner = blocked(10)
    long = scheduler.submit(runner, sized(*[10] * 30))
    scheduler.submit(runner, sized(2))
    runner.release.set()
    long[-1].result()
    assert runner.batches.index([2]) == 2


def test_only_the_faulty_job_fails_and_a_cancelled_one_never_runs():
    scheduler, runner = blocked(100)
    good, faulty, cancelled, last = scheduler.submit(runner, sized(4, 0, 5, 2))
    cancelled.cancel()
    runner.release.set()
    assert (good.result(), last.result()) == (0.25, 0.5)
    with pytest.raises(ZeroDivisionError):
        faulty.result()
    assert not any(5 in batch for batch in runner.batches)


def test_a_small_document_is_shared_among_the_workers():
    both = threading.Barrier(2, timeout=30)
    futures = Scheduler(2, 1000).submit(lambda jobs: [both.wait() * 0 + len(jobs)] * len(jobs), sized(5, 5, 5, 5))
    assert [future.result() for future in futures] == [2, 2, 2, 2]

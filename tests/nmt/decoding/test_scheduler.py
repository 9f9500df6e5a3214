import threading

import pytest

from nmt.decoding.scheduler import MAX_INTERRUPTIONS, Scheduler


class Recorder:
    """Holds its first batch until released, so that the test decides what is queued behind it."""

    def __init__(self):
        self.batches, self.entered, self.release = [], threading.Event(), threading.Event()

    def __call__(self, jobs):
        self.entered.set()
        assert self.release.wait(30)
        self.batches.append(jobs)
        return [dict(enumerate(1 / job for job in jobs))]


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
    futures = scheduler.submit(runner, sized(2)) + scheduler.submit(lambda jobs: [dict(enumerate(jobs))], sized(7))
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


def test_padding_is_bounded_too():
    scheduler, runner = blocked(30)
    futures = scheduler.submit(runner, sized(20, 1, 1, 1, 1))
    runner.release.set()
    assert all(future.result() for future in futures)
    assert runner.batches[1:] == [[20, 1, 1], [1, 1]]


def test_long_submissions_take_turns():
    scheduler, runner = blocked(10)
    futures = scheduler.submit(runner, sized(10, 10, 10)) + scheduler.submit(runner, sized(9, 9))
    runner.release.set()
    assert all(future.result() for future in futures)
    assert runner.batches[1:] == [[10], [9], [10], [9], [10]]


def test_short_requests_are_run_between_a_long_ones_steps_but_do_not_starve_it():
    scheduler, events = Scheduler(1, 10), []

    def short(jobs):
        events.append("short")
        yield {0: None}

    def long(jobs):
        for step in range(10):
            events.append(step)
            asked.extend(scheduler.submit(short, sized(10)))
            yield {}
        yield {0: None}

    asked = []
    for future in (*scheduler.submit(long, sized(11)), *asked):
        future.result()
    interrupted = [event for step in range(MAX_INTERRUPTIONS) for event in (step, "short")]
    assert events[: 10 + MAX_INTERRUPTIONS] == [*interrupted, *range(MAX_INTERRUPTIONS, 10)]


def test_a_result_is_handed_over_before_its_batch_ends_and_a_cancelled_batch_stops():
    scheduler, cancelled, steps = Scheduler(1, 10), threading.Event(), []

    def runner(jobs):
        yield {0: "early"}
        assert cancelled.wait(30)
        for step in range(5):
            steps.append(step)
            yield {}

    early, late = scheduler.submit(runner, sized(2, 1))
    assert early.result(30) == "early"
    assert late.cancel()
    cancelled.set()
    assert scheduler.submit(lambda jobs: [{0: "next"}], sized(11))[0].result() == "next"
    assert len(steps) <= 1


def test_a_batch_that_runs_out_of_memory_is_halved():
    tried = []

    def runner(jobs):
        tried.append(len(jobs))
        if len(jobs) > 2:
            raise MemoryError
        yield dict(enumerate(jobs))

    assert [future.result() for future in Scheduler(1, 100).submit(runner, sized(*range(1, 9)))] == [*range(1, 9)]
    assert tried == [8, 4, 2, 2, 4, 2, 2]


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
    futures = Scheduler(2, 1000).submit(
        lambda jobs: [dict.fromkeys(range(len(jobs)), both.wait() * 0 + len(jobs))], sized(5, 5, 5, 5)
    )
    assert [future.result() for future in futures] == [2, 2, 2, 2]


@pytest.mark.parametrize(("budget", "batches"), [(10_000, 2), (4000, 2), (2000, 4)])
def test_the_workers_get_equal_shares_of_the_tokens(budget, batches):
    both, seen = threading.Barrier(2, timeout=30), []

    def runner(jobs):
        seen.append(sum(jobs))
        return [dict.fromkeys(range(len(jobs)), both.wait())]

    for future in Scheduler(2, budget).submit(runner, sized(*range(1, 101))):
        future.result()
    assert len(seen) == batches
    assert max(seen) < 1.2 * min(seen)


def test_any_large_batch_pauses_for_a_very_small_submission():
    scheduler, events, asked = Scheduler(1, 1000), [], []

    def other(jobs):
        events.append(jobs)
        return [dict(enumerate(jobs))]

    def large(jobs):
        asked.extend(scheduler.submit(other, sized(size))[0] for size in (200, 30, 20))
        for step in range(6):
            events.append(step)
            yield {}
        yield {0: None}

    scheduler.submit(large, sized(800))[0].result()
    assert [future.result() for future in asked] == [200, 30, 20]
    assert events == [0, 1, 2, 3, [20, 30], 4, 5, [200]]

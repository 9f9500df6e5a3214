import logging
from types import SimpleNamespace

from nmt import progress


def test_without_a_terminal_the_time_left_is_logged_once_a_minute(monkeypatch, caplog):
    clock = iter(range(0, 1000, 20))
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    with caplog.at_level(logging.INFO), progress.progress_bar("Training", logged=True) as report:
        for step in range(90, 96):  # as in a run that was resumed
            report(step, 100, "loss 1.5")
    assert caplog.messages == [
        "Training: 91 of 100, about 3 min left  loss 1.5",
        "Training: 94 of 100, about 2 min left  loss 1.5",
    ]

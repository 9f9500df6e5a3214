"""GPU time is scarce, so the command that is to use it must be known to work."""

import subprocess
from pathlib import Path

import pytest

from benchmarks.gpu.__main__ import main
from nmt.decoding.static_model import StaticModel


def run(monkeypatch, capsys, part):
    monkeypatch.setattr("sys.argv", ["gpu", part, "--device=cpu", "--small"])
    status, lines = main(), capsys.readouterr().out.splitlines()
    return status, [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")][1:]


def test_the_gpu_benchmark_finds_equal_translations_and_notices_others(monkeypatch, capsys):
    _, rows = run(monkeypatch, capsys, "equality")
    assert [(row[0], row[-1]) for row in rows if row[1] == "fp32"] == [(f, "ok") for f in ("Marian", "T5", "Firefox")]
    log_probs = StaticModel.log_probs
    monkeypatch.setattr("benchmarks.gpu.equality.FAMILIES", ["T5"])
    monkeypatch.setattr(StaticModel, "log_probs", lambda self, states, mask: log_probs(self, states * 1.01, mask))
    status, rows = run(monkeypatch, capsys, "equality")
    assert (status, rows[0][-1]) == (1, "DIFFERS")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_gpu_benchmark_measures_each_engine(monkeypatch, capsys):
    status, rows = run(monkeypatch, capsys, "speed")
    engines = [row[1].split(",")[0] for row in rows if "target" not in row[1]]
    assert (status, engines) == (0, ["docnmt", "transformers"] * 2 + ["docnmt"] * 2)


def test_the_gpu_script_goes_on_after_a_part_fails(tmp_path, monkeypatch):
    python = tmp_path / "python"
    python.write_text('#!/bin/sh\n[ "$3" != equality ]\n')
    python.chmod(0o755)
    monkeypatch.setenv("PYTHON", str(python))
    done = subprocess.run([Path(__file__).parents[1] / "benchmarks" / "gpu.sh"], capture_output=True, text=True)
    outcomes = [line.split(",")[0] for line in done.stdout.splitlines()[-3:]]
    assert outcomes == ["Equal translations: FAILED with status 1", "Speed: passed", "CUDA tests: passed"]
    assert done.returncode == 1

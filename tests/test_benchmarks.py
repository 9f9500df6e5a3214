"""GPU time is scarce, so the command that is to use it must be known to work."""

import pytest

from benchmarks import gpu


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_gpu_benchmark_runs_on_a_cpu(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["gpu", "--device=cpu", "--tiny", "--batches", "2", "--rounds=1"])
    monkeypatch.setattr(gpu, "LENGTHS", (5, 9))
    gpu.main()
    engines = [line.split("|")[1].strip() for line in capsys.readouterr().out.splitlines()[-3:]]
    assert engines == ["transformers", "docnmt, sentence", "docnmt, cascade"]

"""The rule by which a run of the benchmark fails."""

import pytest
from benchmarks.verdict import failures


def run(ratio, rows=10, size=1, growth=10):
    draw = {"setting": {"rows": rows}, "ratios": {"peer": ratio}, "bytes": size, "most_bytes": 5}
    return {"jobs": [{"job": "A job", "draws": [draw]}], "growth": {"A job": growth}}


@pytest.mark.parametrize("results", [run(40), run(25), run(0.1, rows=20)])
def test_noise_and_new_inputs_pass(results):
    assert not list(failures(results, stored=run(40)))


@pytest.mark.parametrize(
    ("results", "cause"),
    [(run(15), "from 40 to 15"), (run(40, size=6), "bytes"), (run(40, growth=30), "30 times")],
)
def test_a_slower_or_larger_run_fails(results, cause):
    [failure] = failures(results, stored=run(40))
    assert cause in failure

"""A stored simulation is refused once the behaviour that it measured has changed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from simulations import harness

from fourfold import Counts, Interval, Sweep

ROOT = Path(__file__).parents[2]


def keep_studies(monkeypatch, *names):
    """Each study's slice takes time, so a test runs only those that it speaks of."""
    monkeypatch.setattr(harness, "STUDIES", {name: harness.STUDIES[name] for name in names})


def shift_intervals(monkeypatch, by):
    interval = Counts.interval

    def shifted(*args, **options):
        found = interval(*args, **options)
        return Interval(found.low + by, found.high + by, found.method)

    monkeypatch.setattr(Counts, "interval", shifted)


def test_an_interval_that_moves_a_little_is_stale(monkeypatch):
    keep_studies(monkeypatch, "two_class_coverage")
    shift_intervals(monkeypatch, 1e-6)
    with pytest.raises(harness.StaleResult, match=r"nox -s simulate -- .*two_class_coverage"):
        harness.load()


def test_rounding_is_not(monkeypatch):
    shift_intervals(monkeypatch, 1e-13)
    assert harness.load() == harness.read()


def test_a_bolder_promise_is_stale(monkeypatch):
    keep_studies(monkeypatch, "promises")
    promise = Sweep.for_recall
    monkeypatch.setattr(Sweep, "for_recall", lambda s, target: promise(s, target, confidence=0.9))
    assert "promises" in harness.stale(harness.read())


def test_a_changed_setting_or_a_new_study_is_stale(monkeypatch):
    keep_studies(monkeypatch, "promises", "worst_point", "two_class_coverage")
    results = harness.read()
    results["promises"][0]["draws"] += 1
    del results["worst_point"]
    assert set(harness.stale(results)) == {"promises", "worst_point"}


def test_one_study_is_redone_alone(tmp_path):
    shutil.copytree(ROOT / "tests/simulations", tmp_path / "tests/simulations")
    stored = tmp_path / harness.RESULTS.relative_to(ROOT)
    stored.parent.mkdir(parents=True)
    stored.write_text('{"promises": "as it was"}', "utf-8")
    command = [sys.executable, "-m", "simulations", "worst_point"]
    subprocess.run(command, cwd=tmp_path / "tests", check=True)
    results = json.loads(stored.read_bytes())
    assert results.keys() == {"promises", "worst_point"}
    assert results["promises"] == "as it was"
    assert results["worst_point"][0]["found"] == pytest.approx(
        harness.read()["worst_point"][0]["found"], abs=2e-6
    )

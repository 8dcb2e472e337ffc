"""Each safeguard is needed, since the published method goes wrong without it, and is named."""

import numpy as np
import pytest
from scipy import stats
from simulations.harness import STUDIES
from simulations.studies.safeguards import SWITCHES

from fourfold import Confusion, Sweep, compare
from fourfold.stats import guarantees

STUDY = STUDIES["safeguards"]
SETTINGS = {setting["safeguard"]: setting for setting in STUDY.settings}


@pytest.mark.parametrize("name", SWITCHES)
def test_a_simulation_needs_the_safeguard(name):
    setting = SETTINGS[name]
    found = STUDY.run(setting | {"draws": 100})
    errors = {k: 1 - v if setting["figure"] == "coverage" else v for k, v in found.items()}
    assert errors["without"] > errors["with"] + 0.4
    # Many of the classes in that setting are missing from each sample, which is a stated limit.
    assert errors["with"] < 0.07 or name == "Small classes, of random sizes"


def test_a_guarantee_with_groups_needs_the_least_design_effect(monkeypatch):
    study = STUDIES["group_promises"]
    [setting] = [setting | {"draws": 500} for setting in study.settings if "lost" in setting]
    strict = study.run(setting)["broken"]
    monkeypatch.setattr(guarantees, "UNSEEN", 1e-9)
    assert strict < 0.07  # the allowed risk, plus two standard errors
    assert study.run(setting)["broken"] > strict + 0.04


def test_a_guarantee_says_when_the_least_design_effect_decided_it():
    rng, groups = np.random.default_rng(0), np.arange(2000) % 50
    scores = rng.normal(size=2000)
    for alike, decided in [(0, True), (3, False)]:
        sweep = Sweep.from_scores(groups >= 0, scores + alike * np.sin(groups), groups=groups)
        assert ("least design effect" in sweep.for_recall(0.6).goal) == decided


def test_a_comparison_says_when_the_least_variance_decided_it():
    rows = [1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]
    for heavy, decided in [(50, True), (1, False)]:
        drawn = {"times": [300, 30, 0, 400], "weights": [1, 1, heavy, heavy]}
        found = compare(*rows, metric="recall", **drawn)
        assert ("least variance" in found.method) == decided
        assert (found.winner is None) == decided
    # Four disagreements, each of which could be a heavy one among the positives.
    same = compare(rows[0], rows[1], rows[1], metric="f1", times=[300, 0, 0, 400])
    assert same.interval.high == pytest.approx(stats.norm.ppf(0.975) * 2 / 600, rel=1e-3)


def test_the_allowance_for_small_classes_follows_its_documented_formula():
    size, classes = 6, 200
    rng = np.random.default_rng(0)
    actual = np.repeat(np.arange(classes), size)
    predicted = np.where(rng.random(len(actual)) < 0.75, actual, rng.permutation(actual))
    predicted[::size] = actual[::size]
    matrix = Confusion.from_labels(actual, predicted).matrix
    hits, flagged = np.diag(matrix), matrix.sum(0)
    p = hits / flagged
    left = flagged[predicted] - 1
    without = (hits[predicted] - (actual == predicted)) / np.maximum(left, 1)
    changes = (without - p[predicted]) / classes
    error = np.sqrt((len(actual) - 1) * np.var(changes))
    bias = max(changes.sum(), np.mean(p**2 * (1 - p) / (size - 2)))
    interval = Confusion(matrix).interval("macro.precision")
    assert interval.low == pytest.approx(p.mean() - bias - stats.norm.ppf(0.95) * error)
    assert interval.method == "jackknife, widened for small classes"

"""The permutation test, and the tests of many classes or segments at once."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from fourfold import Confusion, Counts, compare
from fourfold.counts import in_cells
from fourfold.formulas import METRICS
from fourfold.sample import Sample
from fourfold.stats.intervals import class_ends
from fourfold.stats.paired import class_tests
from fourfold.tally import Segments, Tally

BIT = st.integers(0, 1)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(BIT, BIT, BIT), min_size=3, max_size=7),
    st.sampled_from(["precision", "f1", "mcc", "balanced_accuracy"]),
    st.booleans(),
)
def test_the_permutation_test_tries_every_swap(rows, metric, grouped):
    agreed = [(1, 1, 1), (0, 0, 0), (1, 0, 0), (0, 1, 1)]
    actual, a, b = np.array(rows + agreed * 2).T
    groups = np.minimum(np.arange(len(a)), len(rows)) // (1 + grouped)
    groups[-4:] = 98, 98, 99, 99

    def gap(swapped):
        pair = np.where(swapped, [b, a], [a, b])
        first, second = (getattr(Counts.from_labels(actual, x), metric) for x in pair)
        return round(abs(first - second), 12)

    swaps = itertools.product([False, True], repeat=groups[len(rows) - 1] + 1)
    gaps = np.array([gap(np.isin(groups, np.flatnonzero(swap))) for swap in swaps])
    expected = np.mean(gaps > gaps[0]) + np.mean(gaps == gaps[0]) / 2 if gaps[0] else 1
    found = compare(actual, a, b, metric=metric, groups=groups if grouped else None)
    assert found.method == "paired permutation test, mid-p"
    assert found.p_value == pytest.approx(expected)
    assert (found.winner is not None) == (found.p_value < 0.05)
    assert found.interval.low <= found.difference <= found.interval.high


@pytest.mark.parametrize(("wins", "losses"), [(4, 0), (5, 0), (7, 1), (13, 6)])
def test_a_macro_average_of_equal_classes_has_the_mid_p_sign_test(wins, losses):
    times = [wins, losses, 100 - wins - losses, 100]
    found = compare([0, 0, 0, 1], [0, 1, 0, 1], [1, 0, 0, 1], metric="macro.recall", times=times)
    coin = stats.binom(wins + losses, 0.5)
    assert found.p_value == pytest.approx(2 * coin.sf(wins) + coin.pmf(wins))
    assert (found.winner is not None) == (found.p_value < 0.05)


def test_f1_in_a_dozen_hospitals_has_the_jackknifes_test():
    rng, hospital = np.random.default_rng(0), np.arange(3600) % 12
    actual = rng.random(3600) < 0.2
    a, b = (rng.normal(skill * actual) > 1 for skill in (2.2, 2))

    def gap(kept):
        return np.subtract(*(metrics.f1_score(actual[kept], x[kept]) for x in (a, b)))

    error = np.sqrt(11 * np.var([gap(hospital != h) for h in range(12)]))
    found = compare(actual, a, b, metric="f1", groups=hospital)
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(gap(slice(None))) / error, 11))
    assert found.method == found.interval.method == "paired cluster jackknife"
    assert pickle.loads(pickle.dumps(found)).interval.method == found.method


def test_one_stray_label_leaves_a_useful_interval():
    matrix = np.diag([3000, 3000, 3000, 0])
    matrix[[0, 1, 2, 0], [1, 2, 0, 3]] = 333, 333, 333, 1
    result = Confusion(matrix)
    low, high = interval = result.interval("macro.f1")
    assert result.macro.f1 - 0.01 < low < result.without([3]).macro.f1 < high < 0.91
    assert "small classes" in interval.method
    assert "small classes" in " ".join(str(result).split())


@pytest.mark.parametrize("metric", ["precision", "recall", "f1", "specificity", "mcc"])
@pytest.mark.parametrize("drawn", ["plain", "groups", "weights"])
def test_segments_tested_together_get_their_own_results(metric, drawn):
    rng = np.random.default_rng(1)
    segment = rng.choice(4, 1500, p=[0.03, 0.07, 0.3, 0.6])
    actual = rng.random(1500) < 0.4
    a, b = (rng.normal(2 * actual) > 1 for _ in "ab")
    groups, weights = rng.integers(15, size=1500), rng.lognormal(0, 0.5, 1500)
    options = {"groups": {"groups": groups}, "weights": {"weights": weights}}.get(drawn, {})
    sample = Sample((), np.ones(1500, int), groups=options.get("groups"), ids=range(15))
    sample = Sample((), weights, weights**2) if drawn == "weights" else sample
    tallies = [Segments.of(in_cells(sample, actual, x), segment, range(4)) for x in (a, b)]
    ends = class_ends(METRICS[metric], tallies[0], 0.95)
    for i, test in enumerate(class_tests(METRICS[metric], *tallies)):
        own = {name: column[segment == i] for name, column in options.items()}
        rows = [column[segment == i] for column in (actual, a, b)]
        alone = compare(*rows, metric=metric, **own)
        assert (test.p_value, test.method) == (pytest.approx(alone.p_value, 1e-4), alone.method)
        assert test.interval(0.95) == pytest.approx(alone.interval, abs=1e-5)
        interval = Counts.from_labels(*rows[:2], **own).interval(metric)
        assert (ends.low[i], ends.high[i]) == pytest.approx(interval)


@pytest.mark.parametrize("metric", ["precision", "recall", "f1"])
def test_classes_tested_together_get_their_own_results(metric):
    rng = np.random.default_rng(2)
    actual = rng.choice(5, 600, p=[0.02, 0.05, 0.13, 0.3, 0.5])
    a, b = (np.where(rng.random(600) < 0.8, actual, rng.permutation(actual)) for _ in "ab")
    tallies = [Tally(range(5), Sample((actual, x), np.ones(600, int))) for x in (a, b)]
    for label, test in enumerate(class_tests(METRICS[metric], *tallies)):
        alone = compare(actual, a, b, metric=metric, positive=label)
        assert (test.p_value, test.method) == (pytest.approx(alone.p_value), alone.method)
        assert test.interval(0.95) == pytest.approx(alone.interval)

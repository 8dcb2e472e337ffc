"""Likelihood ratios and the other rates, and the intervals that follow a change of prevalence."""

import itertools
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import class_likelihood_ratios
from statsmodels.stats.proportion import confint_proportions_2indep

from fourfold import Counts, Sweep, compare

SOME = st.integers(1, 400)
TRIAL = Counts(tp=76, fn=63, fp=23, tn=141)
RATIOS = ("positive_likelihood_ratio", "negative_likelihood_ratio")
ROWS = [1, 1, 0, 0], [1, 0, 1, 0]


def test_the_published_likelihood_ratios():
    assert f"{TRIAL.positive_likelihood_ratio:.2f}" == "3.90"
    assert f"{TRIAL.interval(RATIOS[0]):.2f}" == "2.59 to 5.86"
    assert f"{TRIAL.negative_likelihood_ratio:.3f}" == "0.527"
    assert f"{TRIAL.interval(RATIOS[1]):.3f}" == "0.435 to 0.639"


@given(SOME, SOME, SOME, SOME)
def test_the_rates_agree_with_other_libraries(tp, fn, fp, tn):
    c = Counts(tp=tp, fn=fn, fp=fp, tn=tn)
    expected = class_likelihood_ratios(*ROWS, sample_weight=[tp, fn, fp, tn])
    assert [getattr(c, name) for name in RATIOS] == pytest.approx(expected)
    assert c.false_negative_rate == pytest.approx(1 - c.recall)
    assert c.flag_rate == (tp + fp) / (tp + fn + fp + tn)
    for name, a, b in zip(RATIOS, (tp, fn), (fp, tn), strict=True):
        ends = confint_proportions_2indep(a, tp + fn, b, fp + tn, method="log", compare="ratio")
        assert c.interval(name) == pytest.approx(ends)


def test_a_positive_number_over_zero_is_infinite_for_scalars_and_arrays():
    sweep = Sweep.from_scores([1, 0, 1, 0], [4, 3, 2, 1])
    one_by_one = [sweep.at(t).positive_likelihood_ratio for t in sweep.thresholds]
    np.testing.assert_equal(one_by_one, [math.nan, math.inf, 1, 2, 1])
    np.testing.assert_equal(sweep.positive_likelihood_ratio, one_by_one)


@pytest.mark.parametrize(
    "drawn", [{}, {"weights": np.full(80, 2.5)}, {"groups": np.arange(80) % 20}]
)
def test_an_empty_cell_leaves_one_end_open(drawn):
    actual = np.arange(80) < 40
    perfect = Counts.from_labels(actual, actual, **drawn)
    low, high = perfect.interval(RATIOS[0])
    assert 2 < low < 40
    assert high == math.inf
    low, high = perfect.interval(RATIOS[1])
    assert low == 0
    assert 0.025 < high < 0.5


@pytest.mark.parametrize("cases", [(15, 15), (25, 70)])
def test_the_exact_coverage_of_the_log_method(cases):
    cells = itertools.product(range(cases[0] + 1), range(cases[1] + 1))
    tables = [Counts(tp=tp, fn=cases[0] - tp, fp=fp, tn=cases[1] - fp) for tp, fp in cells]
    tp, fp = np.array([(c.tp, c.fp) for c in tables]).T
    low, high = np.array([c.interval(RATIOS[0]) for c in tables]).T
    for recall, rate in itertools.product([0.3, 0.7, 0.95], [0.01, 0.1, 0.4]):
        chance = stats.binom.pmf(tp, cases[0], recall) * stats.binom.pmf(fp, cases[1], rate)
        assert 1 - chance[(low > recall / rate) | (high < recall / rate)].sum() >= 0.91


def test_copies_of_a_case_within_a_cluster_add_no_evidence():
    actual, predicted = (np.repeat(column, [76, 63, 23, 141]) for column in ROWS)
    copied = Counts.from_labels(actual, predicted, times=[10] * 303, groups=range(303))
    for name in RATIOS:
        assert copied.interval(name) == pytest.approx(TRIAL.interval(name), rel=0.05)


def test_an_interval_takes_a_format_specification():
    interval = TRIAL.interval("recall")
    assert f"{interval:.2f}" == "0.46 to 0.63"
    assert f"{interval:.1%}" == "46.4% to 62.7%"
    assert f"{interval}" == str(interval)
    assert f"{Counts(tp=0, fp=0, fn=1).interval('precision'):.2f}" == "undefined"


def test_the_published_interval_for_precision_at_another_prevalence():
    screening = TRIAL.at_prevalence(0.01)
    assert f"{screening.precision:.4f}" == "0.0379"
    assert f"{screening.interval('precision'):.4f}" == "0.0255 to 0.0559"


@given(SOME, SOME, SOME, SOME, st.floats(0.001, 0.999))
def test_the_predictive_values_have_the_logit_interval(tp, fn, fp, tn, prevalence):
    c = Counts(tp=tp, fn=fn, fp=fp, tn=tn).at_prevalence(prevalence)
    variance = tp / fn / (tp + fn) + fp / tn / (fp + tn)
    ends = logit(c.npv) + stats.norm.ppf([0.025, 0.975]) * variance**0.5
    assert c.interval("npv") == pytest.approx(expit(ends))
    assert c.swapped().interval("precision") == pytest.approx(c.interval("npv"))


@pytest.mark.parametrize(
    "drawn", [{}, {"weights": [1, 2, 3] * 101}, {"groups": np.arange(303) // 8}]
)
def test_rescaled_counts_remember_their_sample(drawn):
    sample = Counts.from_labels(*(np.repeat(x, [76, 63, 23, 141]) for x in ROWS), **drawn)
    c = sample.at_prevalence(0.05)
    for name in ("recall", "specificity", *RATIOS):
        assert c.interval(name) == sample.interval(name)
    assert c.interval("prevalence") == pytest.approx((0.05, 0.05))
    for name in ("precision", "npv", "f1", "accuracy", "mcc", "flag_rate"):
        low, high = c.interval(name)
        assert low < getattr(c, name) < high
        for same in pickle.loads(pickle.dumps(c)), c.at_prevalence(1).at_prevalence(0.05):
            assert same.interval(name) == pytest.approx((low, high))
    assert "prevalence of 5%" in str(c)
    with pytest.raises(ValueError, match="rescaled"):
        replace(c, tp=c.tp + 1).interval("f1")


def test_intervals_at_another_prevalence_cover_the_truth():
    rng, names = np.random.default_rng(0), ("precision", "f1", "accuracy", "mcc")
    truth = Counts(tp=80, fn=20, fp=10, tn=90).at_prevalence(0.02)
    studies = [
        Counts(tp=tp, fn=60 - tp, fp=fp, tn=90 - fp).at_prevalence(0.02)
        for tp, fp in zip(rng.binomial(60, 0.8, 400), rng.binomial(90, 0.1, 400), strict=True)
    ]
    for name in names:
        low, high = np.array([study.interval(name) for study in studies]).T
        assert 0.91 < np.mean((low <= getattr(truth, name)) & (getattr(truth, name) <= high)) < 0.99


@pytest.mark.parametrize("negatives", [2, 5, 29, 500])
@pytest.mark.parametrize(("tp", "fn"), list(itertools.product([1, 2, 3, 4, 60], [0, 1, 2, 60])))
def test_a_first_false_positive_lowers_the_lower_end(tp, fn, negatives):
    none, one = (
        Counts(tp=tp, fn=fn, fp=fp, tn=negatives - fp).interval(RATIOS[0]) for fp in (0, 1)
    )
    assert none.low > one.low
    assert none.method == "MOVER"


def test_an_empty_cell_has_donner_and_zous_interval():
    first, second = (
        stats.binomtest(*x).proportion_ci(method="wilson") for x in ((40, 40), (6, 50))
    )
    p, q = 1, 6 / 50
    room = second.high * (2 * q - second.high)
    low = (p * q - ((p * q) ** 2 - first.low * (2 * p - first.low) * room) ** 0.5) / room
    assert Counts(tp=40, fn=0, fp=6, tn=44).interval(RATIOS[0]).low == pytest.approx(low)


@pytest.mark.parametrize("name", RATIOS)
def test_two_tests_likelihood_ratios_are_compared_on_the_log_scale(name):
    rng = np.random.default_rng(0)
    actual, noise = rng.random(2000) < 0.3, rng.normal(size=(3, 2000))
    a, b = (
        skill * actual + noise[0] + own > 1 for skill, own in zip((2.2, 2), noise[1:], strict=True)
    )
    found = compare(actual, a, b, metric=name)
    # The variance of the log of a ratio of paired proportions, for each class (Pepe 2003).
    variance = 0
    for side in (actual, ~actual):
        x, y = (flags[side] == (name == RATIOS[0]) for flags in (a, b))
        variance += np.sum(x != y) / x.sum() / y.sum()
    expected = 2 * stats.norm.sf(abs(math.log(found.a / found.b)) / variance**0.5)
    assert found.p_value == pytest.approx(expected, rel=0.01)
    assert found.a == getattr(Counts.from_labels(actual, a), name)
    picks = rng.integers(2000, size=(400, 2000))
    ratios = [[getattr(Counts.from_labels(actual[i], x[i]), name) for x in (a, b)] for i in picks]
    width = np.ptp(np.quantile(np.subtract(*np.transpose(ratios)), [0.025, 0.975]))
    assert np.ptp(found.interval) == pytest.approx(width, rel=0.15)
    with pytest.raises(ValueError, match="for predicted_b on these cases"):
        compare(actual, a, actual, metric=name)

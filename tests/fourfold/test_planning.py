"""Sample sizes that give a study the power to show that a rate beats a floor."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from fourfold import compare, sample_size


def exact_power(cases, rate, floor, confidence=0.95):
    successes = np.arange(cases + 1)
    low, _ = proportion_confint(successes, cases, 1 - confidence, "wilson")
    return stats.binom.pmf(successes[low > floor], cases, rate).sum()


def test_the_sizes_from_which_the_power_always_holds():
    assert sample_size(0.90, above=0.85) == 378
    assert sample_size(0.95, above=0.90, power=0.8) == 254
    assert exact_power(217, 0.95, 0.9) > 0.8 > exact_power(253, 0.95, 0.9)


@given(
    st.floats(0.01, 0.97),
    st.floats(0.15, 1),
    st.sampled_from([0.2, 0.5, 0.8, 0.9, 0.999]),
    st.sampled_from([0.8, 0.95, 0.99]),
)
def test_the_size_is_one_past_the_last_that_falls_short(floor, lead, power, confidence):
    rate = min(floor + lead * (1 - floor), 1)
    cases = sample_size(rate, above=floor, power=power, confidence=confidence)
    assert cases == 1 or exact_power(cases - 1, rate, floor, confidence) < power
    for more in {*range(cases, cases + 8), *np.linspace(cases, 2 * cases, 12, dtype=int)}:
        assert exact_power(more, rate, floor, confidence) >= power


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({}, TypeError, "give margin= alone"),
        ({"margin": 0.05, "above": 0.8}, TypeError, "give margin= alone"),
        ({"margin": 0.05, "power": 0.8}, TypeError, "give margin= alone"),
        ({"above": 0.9}, ValueError, "subtract both from 1"),
        ({"above": 0.8, "power": 80}, ValueError, "for 80% write 0.8"),
        ({"above": 0.89999}, ValueError, "over 10,000,000 cases"),
        ({"above": 0.8, "power": 1 - 1e-15}, ValueError, "the limit is 0.999999"),
        ({"margin": 1e-160}, ValueError, "wider margin"),
        ({"margin": 5e-324}, ValueError, "wider margin"),
        ({"above": 0.8, "share_of_rows": 1e-300}, ValueError, "check share_of_rows"),
        ({"above": 0.8, "disagree": 0.05}, ValueError, "between 0.1 and 0.3"),
        ({"above": 0.8, "disagree": 0.5}, ValueError, "pass disagree=0.3"),
        ({"margin": 0.05, "disagree": 0.1}, TypeError, "give margin= alone"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        sample_size(0.9, **options)


def mean_power(rows, share, power_of):
    """Over the number of cases that bear on the test."""
    held = stats.binom(rows, share)
    sizes = np.arange(max(held.ppf(1e-10), 1), held.ppf(1 - 1e-10) + 1, dtype=int)
    return held.pmf(sizes) @ [power_of(size) for size in sizes]


@pytest.mark.parametrize(
    ("rate", "floor", "share"),
    [(1, 0.9, 0.05), (0.9, 0.8, 0.3), (0.95, 0.9, 0.99), (0.6, 0.2, 0.001)],
)
def test_the_power_allows_for_a_random_number_of_positives(rate, floor, share):
    rows = sample_size(rate, above=floor, share_of_rows=share)
    short, *enough = (
        mean_power(size, share, lambda cases: exact_power(cases, rate, floor))
        for size in (rows - 1, rows, rows + 7, round(1.03 * rows))
    )
    assert short < 0.8 <= min(enough)


@pytest.mark.parametrize(
    ("better", "worse", "disagree", "share"),
    [(0.85, 0.8, 0.15, 1), (0.9, 0.8, 0.1, 1), (0.9, 0.8, 0.3, 0.1), (0.6, 0.4, 1, 1)],
)
def test_a_comparison_is_planned_for_mcnemars_test(better, worse, disagree, share):
    rows = sample_size(better, above=worse, disagree=disagree, share_of_rows=share)

    def power_of(pairs):
        wins = np.arange(pairs + 1)
        significant = 2 * stats.binom.sf(wins - 1, pairs, 0.5) < 0.05
        chance = min((1 + (better - worse) / disagree) / 2, 1)
        return stats.binom.pmf(wins[significant], pairs, chance).sum()

    short, enough = (mean_power(size, share * disagree, power_of) for size in (rows - 1, rows))
    assert short < 0.8 <= enough


def test_a_planned_comparison_has_its_power_in_compare():
    rows, rng = sample_size(0.85, above=0.8, disagree=0.15), np.random.default_rng(0)
    studies = rng.multinomial(rows, [0.1, 0.05, 0.85], size=200)
    labels = [1, 1, 1], [1, 0, 1], [0, 1, 1]
    found = [compare(*labels, metric="accuracy", times=times).winner == "a" for times in studies]
    assert np.mean(found) == pytest.approx(0.8, abs=0.07)

"""The methods for small or uneven samples follow the formulas on the methods page."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from fourfold import Confusion, Counts, Sweep, compare, difference

Z = stats.norm.ppf(0.975)


def placement_changes(actual, scores, groups):
    """ROC AUC, and each group's sums of its positives' and its negatives' centred placements."""
    wins = scores[actual, None] > scores[~actual]
    sides = (wins.mean(1), groups[actual]), (wins.mean(0), groups[~actual])
    return wins.mean(), [np.bincount(ids, x - wins.mean()) / len(x) for x, ids in sides]


def test_an_area_with_uneven_groups_has_the_error_of_leaving_out_each():
    rng, sizes = np.random.default_rng(0), np.array([900, 700, 200, 150, 120, 100, 90, 80])
    groups = np.repeat(np.arange(8), sizes)
    actual = np.arange(len(groups)) % 2 == 0
    scores = rng.normal(actual * (0.8 + 0.1 * (groups % 3)))
    kept = (groups != group for group in range(8))
    areas = [Sweep.from_scores(actual[k], scores[k]).roc_auc for k in kept]
    margin = stats.t.ppf(0.975, sizes.sum() ** 2 / (sizes @ sizes) - 1) * np.sqrt(7 * np.var(areas))
    interval = Sweep.from_scores(actual, scores, groups=groups).interval("roc_auc")
    assert interval.method == "cluster jackknife"
    assert np.ptp(interval) / 2 == pytest.approx(margin, rel=0.05)


def test_the_areas_of_two_segments_are_paired_by_group():
    rng, groups, actual = np.random.default_rng(0), np.arange(1200) // 200, np.arange(1200) % 2 == 0
    a, b = (rng.normal(actual * (skill + 0.2 * groups)) for skill in (0.8, 0.5))
    (first, of_a), (second, of_b) = (placement_changes(actual, x, groups) for x in (a, b))
    error = np.sqrt(6 / 5 * np.sum((sum(of_a) - sum(of_b)) ** 2))
    sweeps = (Sweep.from_scores(actual, x, groups=groups) for x in (a, b))
    found = difference(*sweeps, metric="roc_auc")
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(first - second) / error, 5))


def test_areas_that_differ_with_no_variance_get_the_sign_test():
    actual = np.arange(30) < 7
    found = compare(actual, 1 * actual, np.zeros(30), metric="roc_auc")
    assert (found.method, found.p_value) == ("sign test", pytest.approx(2 / 2**7))


@pytest.mark.parametrize("weight", [None, 7.0])
def test_an_average_with_no_mistakes_has_kishs_effective_number(weight):
    labels, weights = np.repeat([0, 1], [10, 40]), weight and np.full(50, weight)
    result, cases = Confusion.from_labels(labels, labels, weights=weights), 4 / (1 / 10 + 1 / 40)
    expected = proportion_confint(cases, cases, method="wilson")
    assert result.interval("macro.recall") == pytest.approx(expected)
    assert result.interval("by_row.f1") == pytest.approx(
        proportion_confint(50, 50, method="wilson")
    )


def test_an_average_whose_mistakes_are_clustered_has_fewer_effective_cases():
    groups, actual = np.arange(1200) // 100, np.arange(1200) % 2
    wrong = np.arange(1200) % 100 < np.array([0, 0, 2, 2, 4, 4, 6, 10, 10, 20, 40, 60])[groups]
    share, t = 1 - wrong.mean(), stats.t.ppf(0.975, 11)
    cases = share * (1 - share) / (stats.sem(np.bincount(groups, wrong) / 100) * t / Z) ** 2
    interval = Confusion.from_labels(actual, actual ^ wrong, groups=groups).interval("macro.recall")
    assert interval.method.startswith("Wilson with a design effect")
    low, high = proportion_confint(share * cases, cases, method="wilson")
    one_sided = share + stats.t.ppf(0.95, 11) * stats.sem(np.bincount(groups, wrong) / 100)
    assert interval == pytest.approx((low, max(high, one_sided)))


def test_equal_weights_leave_a_design_effect_as_it_was():
    groups = np.arange(600) // 50
    found = np.arange(600) % 50 < 20 + 2 * groups
    plain, weighted = (
        Counts.from_labels(np.ones(600, bool), found, groups=groups, weights=weights)
        for weights in (None, np.full(600, 3.0))
    )
    assert weighted.interval("recall") == pytest.approx(plain.interval("recall"))


def test_the_least_variance_of_recall_is_that_of_four_positives():
    rows = [1, 1, 0], [1, 0, 0], [1, 0, 0]
    same = compare(*rows, metric="recall", times=[80, 20, 50], weights=[2, 2, 2])
    assert same.interval == pytest.approx((-Z * 2 / 100, Z * 2 / 100), rel=1e-4)


def test_a_guarantee_states_its_confidence_level():
    sweep = Sweep.from_scores([1] * 100, range(100))
    assert "with 90% confidence" in sweep.for_recall(0.5, confidence=0.9).goal

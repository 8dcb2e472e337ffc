"""Two results on different cases."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep

from fourfold import Confusion, Counts, PerClass, Sweep, difference

SHARE = st.tuples(st.integers(0, 300), st.integers(0, 300)).filter(any)


def recalls(*pairs):
    return [Counts(tp=tp, fn=fn, fp=3, tn=9) for tp, fn in pairs]


@pytest.mark.parametrize(
    ("a", "b", "published"),
    [
        ((56, 14), (48, 32), "0.0524 to 0.3339"),
        ((9, 1), (3, 7), "0.1705 to 0.8090"),
        ((5, 51), (0, 29), "-0.0381 to 0.1926"),
    ],
)
def test_newcombes_published_intervals(a, b, published):
    assert f"{difference(*recalls(a, b), metric='recall').interval:.4f}" == published


@given(SHARE, SHARE, st.sampled_from([0.8, 0.95, 0.999]))
def test_the_interval_is_that_of_statsmodels_and_the_p_value_matches_it(a, b, confidence):
    def theirs(alpha):
        return confint_proportions_2indep(a[0], sum(a), b[0], sum(b), "newcomb", alpha=alpha)

    found = difference(*recalls(a, b), metric="recall", confidence=confidence)
    assert (found.winner is not None) == (found.p_value < 1 - confidence)
    assert found.interval.low <= found.difference <= found.interval.high
    if found.interval.method == "Newcombe's method":
        assert found.interval == pytest.approx(theirs(1 - confidence), abs=1e-9)
    if stats.contingency.expected_freq([a, b]).min() < 5 - 1e-9:
        assert found.method == "Fisher's exact test"
        assert found.p_value == pytest.approx(stats.fisher_exact([a, b]).pvalue)
        return
    assert found.method == found.interval.method == "Newcombe's method"
    if 1e-9 < found.p_value < 1:
        assert min(map(abs, theirs(found.p_value))) < 1e-6
    assert (found.p_value == 1) == (found.a == found.b)


def sample(seed, skill, size=600):
    rng = np.random.default_rng(seed)
    actual = rng.integers(3, size=size)
    predicted = np.where(rng.random(size) < skill, actual, rng.integers(3, size=size))
    return actual, predicted, (actual == 1) * 3 * skill + rng.normal(size=size)


def sets(column):
    return [{label} for label in column]


MAKERS = {
    "f1": lambda t, p, s, **k: Counts.from_labels(t == 1, p == 1, **k),
    "precision": lambda t, p, s, **k: Counts.from_labels(t == 1, p == 1, **k).at_prevalence(0.1),
    "macro.f1": lambda t, p, s, **k: Confusion.from_labels(t, p, **k),
    "kappa": lambda t, p, s, **k: Confusion.from_labels(t, p, **k),
    "micro.recall": lambda t, p, s, **k: PerClass.from_label_sets(sets(t), sets(p), **k),
    "by_row.f1": lambda t, p, s, **k: Counts.from_items(sets(t), sets(p), **k),
    "roc_auc": lambda t, p, s, **k: Sweep.from_scores(t == 1, s, **k),
}


@pytest.mark.parametrize("drawn", [{}, {"groups": np.arange(600) % 40}, {"weights": [1, 3] * 300}])
@pytest.mark.parametrize("metric", MAKERS)
def test_any_result_with_an_interval_can_be_compared(metric, drawn):
    poor, good = (MAKERS[metric](*sample(*how), **drawn) for how in ((0, 0.3), (1, 0.8)))
    found, mirrored = difference(poor, good, metric=metric), difference(good, poor, metric=metric)
    assert (found.winner, mirrored.winner) == ("b", "a")
    assert found.p_value == pytest.approx(mirrored.p_value)
    assert found.interval.low < found.difference < found.interval.high < 0
    assert difference(good, good, metric=metric).p_value == 1
    described = "40 groups in common" if "groups" in drawn else "Newcombe's method, independent"
    assert described in " ".join(str(found).split())
    assert pickle.loads(pickle.dumps(found)) == found
    json.dumps(found.to_dict(), allow_nan=False)


def test_the_winner_is_the_better_and_the_report_says_which_way():
    a, b = recalls((90, 10), (50, 50))
    found = difference(a, b, metric="false_negative_rate")
    assert found.winner == "a"
    assert "A has the lower false negative rate" in str(found)
    assert difference(a, b, metric="cost", fp=1, fn=5).winner == "a"
    assert difference(a, b, metric="fbeta", beta=2).a == a.fbeta(2)


def test_what_cannot_be_compared_is_refused():
    a, b, nothing = recalls((9, 1), (50, 50), (0, 0))
    with pytest.raises(ValueError, match="recall is undefined for b"):
        difference(a, nothing, metric="recall")
    with pytest.raises(ValueError, match="grows with the number of cases"):
        difference(a, b, metric="cost", fp=1, fn=5)
    with pytest.raises(TypeError, match="not list; count each sample first"):
        difference([1, 0], b, metric="recall")


def test_a_tiny_segment_gets_fishers_test():
    found = difference(*recalls((9, 1), (1990, 10)), metric="recall")
    assert (round(found.p_value, 3), found.winner) == (0.054, None)
    assert found.interval.low < found.difference < 0 < found.interval.high
    assert "Fisher's exact test" in str(found)
    as_matrices = (Confusion([[right, wrong], [0, 0]]) for right, wrong in ((9, 1), (1990, 10)))
    assert difference(*as_matrices, metric="accuracy").p_value == found.p_value


@pytest.mark.parametrize("metric", ["recall", "f1", "balanced_accuracy"])
@pytest.mark.parametrize("positives", [3, 10, 30])
def test_a_tiny_segment_of_an_excellent_model_is_seldom_a_false_winner(metric, positives):
    recall = 1 - 0.13 / positives  # where one miss lies just outside Wilson's interval
    tp = round(20_000 * recall)
    large = Counts(tp=tp, fn=20_000 - tp, fp=0, tn=10**6)
    tiny = [Counts(tp=positives - k, fn=k, fp=0, tn=10**5) for k in range(4)]
    named = [difference(counts, large, metric=metric).winner is not None for counts in tiny]
    assert stats.binom.pmf(range(4), positives, 1 - recall) @ named < 0.05
    assert named[3]


def hospitals(rng, lift, ids=0):
    """Twelve hospitals that differ a great deal, and the same in each for both segments."""
    hospital = np.arange(2400) % 12
    found = rng.random(2400) < np.linspace(0.5, 0.9, 12)[hospital] + lift
    return Counts.from_labels(np.ones(2400, int), found, groups=hospital + ids), found, hospital


def test_segments_of_the_same_groups_are_paired_by_group():
    rng = np.random.default_rng(0)
    (women, a, hospital), (men, b, _) = hospitals(rng, 0.05), hospitals(rng, 0)
    found = difference(women, men, metric="recall")
    expected = stats.ttest_rel(*(np.bincount(hospital, x) / 200 for x in (a, b)))
    assert found.p_value == pytest.approx(expected.pvalue)
    assert found.interval == pytest.approx(expected.confidence_interval())
    assert (found.winner, found.sampling.groups) == ("a", 12)
    elsewhere = difference(women, hospitals(rng, 0, ids=100)[0], metric="recall")
    assert (elsewhere.winner, elsewhere.sampling.groups) == (None, 24)


def test_opposite_positive_classes_are_refused_and_the_fix_works():
    actual, predicted = ["ill"] * 50 + ["well"] * 50, ["ill"] * 30 + ["well"] * 70
    a, b = (Counts.from_labels(actual, predicted, positive=c) for c in ("ill", "well"))
    with pytest.raises(ValueError, match="count b with positive='ill'"):
        difference(a, b, metric="recall")
    fixed = Counts.from_labels(actual, predicted, positive="ill")
    assert difference(a, fixed, metric="recall").p_value == 1
    assert difference(a, b, metric="accuracy").p_value == 1
    coded = Counts.from_labels(np.equal(actual, "ill"), np.equal(predicted, "ill"))
    with pytest.raises(ValueError, match="actual == label"):
        difference(a, coded, metric="recall")
    assert difference(coded, coded, metric="recall").p_value == 1


@pytest.mark.parametrize("metric", ["macro.f1", "macro.recall", "macro.precision"])
def test_averages_over_different_classes_are_refused_and_the_fix_works(metric):
    a = Confusion([[90, 10, 0], [10, 90, 0], [0, 8, 2]])
    b = Confusion([[90, 10], [10, 90]])
    with pytest.raises(ValueError, match="only one of them has 2") as refusal:
        difference(a, b, metric=metric)
    common = eval(str(refusal.value).partition("common = ")[2], {"a": a, "b": b})
    assert difference(a.only(common), b.only(common), metric=metric).winner is None
    with pytest.raises(ValueError, match="same classes"):
        difference(a, a.only([0]), metric="micro.f1")
    assert difference(a, b, metric="micro.f1").winner is None

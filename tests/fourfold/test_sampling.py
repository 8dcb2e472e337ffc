"""Intervals and comparisons on grouped rows, weighted rows and scores."""

import math
import pickle
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats
from sklearn import metrics

from fourfold import Confusion, Counts, PerClass, Sweep, compare

Z = stats.norm.ppf(0.975)
DRAWN = [("groups",), ("weights",), ("groups", "weights")]


def rows(size, groups, classes=2, seed=0):
    """Truth, two models' labels, and how they were drawn. Some groups are harder than others."""
    rng = np.random.default_rng(seed)
    actual, group = rng.integers(classes, size=size), rng.integers(groups, size=size)
    a, b = (
        np.where(rng.random(size) < rng.beta(2, 1, groups)[group], actual, (actual + 1) % classes)
        for _ in "ab"
    )
    return actual, a, b, {"groups": group, "weights": rng.lognormal(0, 0.7, size)}


def scores_of(labels, seed=0):
    return np.round(np.random.default_rng(seed).normal(labels), 1)  # with ties


def error_of(interval):
    return (interval.high - interval.low) / 2 / Z


def placements(actual, scores):
    """DeLong's components, from every pair of a positive and a negative."""
    wins = (1 + np.sign(scores[actual == 1, None] - scores[actual == 0])) / 2
    return wins.mean(1), wins.mean(0)


def delong_error(*components):
    return math.sqrt(sum(np.var(side, ddof=1) / len(side) for side in components))


@pytest.mark.parametrize(("positives", "negatives"), [(41, 72), (2000, 2000)])
def test_roc_auc_has_delongs_interval_and_test(positives, negatives):
    actual = np.repeat([1, 0], [positives, negatives])
    a, b = scores_of(0.7 * actual), scores_of(0.5 * actual, 1)
    first, second = placements(actual, a), placements(actual, b)
    area, margin = first[0].mean(), Z * delong_error(*first)
    interval = Sweep.from_scores(actual, a).interval("roc_auc")
    assert interval == pytest.approx((area - margin, area + margin), abs=1e-12)
    gap, error = area - second[0].mean(), delong_error(first[0] - second[0], first[1] - second[1])
    result = compare(actual, a, b, metric="roc_auc")
    assert result.interval == pytest.approx((gap - Z * error, gap + Z * error), abs=1e-12)
    assert result.p_value == pytest.approx(2 * stats.norm.sf(abs(gap) / error), rel=1e-9)


def obuchowski_error(actual, groups, first, second=(0, 0)):
    """From each case's placement under one model, or from their differences under two."""
    positives, negatives = (np.subtract(a, b) for a, b in zip(first, second, strict=True))
    area, clusters = positives.mean(), groups.max() + 1
    sides = (positives, groups[actual == 1]), (negatives, groups[actual == 0])
    v10, v01 = (np.bincount(ids, x - area, clusters) for x, ids in sides)
    with_10, with_01 = (len(set(ids)) for _, ids in sides)
    m, n = len(positives), len(negatives)
    s10, s01 = with_10 / (with_10 - 1) / m * v10 @ v10, with_01 / (with_01 - 1) / n * v01 @ v01
    s11 = clusters / (clusters - 1) * v10 @ v01
    return math.sqrt(s10 / m + s01 / n + 2 * s11 / m / n)


@pytest.mark.parametrize("hospitals", [3, 12, 50])
def test_clustered_roc_auc_has_obuchowskis_interval_and_test(hospitals):
    rng, groups = np.random.default_rng(0), np.arange(3000) % hospitals
    actual = 1 * ((rng.random(3000) < 0.3) & ((groups > 0) | (hospitals == 3)))
    a, b = scores_of(1.6 * actual), scores_of(1.3 * actual, 1)
    first, second = placements(actual, a), placements(actual, b)
    student = stats.t(len(set(groups[actual == 1])) - 1)
    area, error = first[0].mean(), obuchowski_error(actual, groups, first)
    interval = Sweep.from_scores(actual, a, groups=groups).interval("roc_auc")
    assert interval == pytest.approx(area + error * student.ppf([0.025, 0.975]), abs=1e-12)
    gap, error = area - second[0].mean(), obuchowski_error(actual, groups, first, second)
    result = compare(actual, a, b, metric="roc_auc", groups=groups)
    assert result.p_value == pytest.approx(2 * student.sf(abs(gap) / error), rel=1e-9)
    assert result.method == "Obuchowski's clustered DeLong test"
    same = compare(actual, a, a, metric="roc_auc", groups=groups)
    assert (same.p_value, same.interval) == (1, (0, 0))


def test_a_high_roc_auc_has_delongs_test_and_his_interval_on_the_logit_scale():
    actual = np.repeat([1, 0], [100, 900])
    a, b = scores_of(3.3 * actual), scores_of(2.8 * actual, 1)
    first, second = placements(actual, a), placements(actual, b)
    area = first[0].mean()
    margin = Z * delong_error(*first) / area / (1 - area)
    interval = Sweep.from_scores(actual, a).interval("roc_auc")
    assert interval == pytest.approx(special.expit(special.logit(area) + margin * np.r_[-1, 1]))
    assert interval.method == "DeLong, on the logit scale"
    error = delong_error(first[0] - second[0], first[1] - second[1])
    expected = 2 * stats.norm.sf(abs(area - second[0].mean()) / error)
    assert compare(actual, a, b, metric="roc_auc").p_value == pytest.approx(expected)


@pytest.mark.parametrize("apart", [1, 9])
def test_the_roc_auc_of_few_cases_has_newcombes_score_interval(apart):
    actual = np.repeat([1, 0], [12, 40])
    sweep = Sweep.from_scores(actual, scores_of(apart * actual))
    interval = sweep.interval("roc_auc")
    assert interval.method == "Newcombe's score method"
    assert interval.low < sweep.roc_auc <= interval.high
    for end in interval:
        variance = end * (1 - end) * (1 + 25 * ((1 - end) / (2 - end) + end / (1 + end))) / 480
        assert abs(end - sweep.roc_auc) == pytest.approx(Z * variance**0.5, abs=1e-9)


def test_unscored_positives_are_never_found_in_a_comparison_or_an_interval():
    actual = np.arange(900) % 3 == 0
    a = np.where(np.arange(900) % 4, scores_of(2 * actual), -np.inf)
    sweep = Sweep.from_scores(actual, a)
    result = compare(actual, a, scores_of(2 * actual), metric="average_precision")
    assert result.a == pytest.approx(sweep.average_precision)
    picks = np.random.default_rng(0).integers(900, size=(400, 900))
    resampled = [Sweep.from_scores(actual[i], a[i]).average_precision for i in picks]
    interval = sweep.interval("average_precision")
    assert sum(interval) / 2 == pytest.approx(sweep.average_precision)
    assert error_of(interval) == pytest.approx(np.std(resampled), rel=0.1)


def test_average_precision_has_the_error_of_a_bootstrap():
    actual, a, _, _ = rows(1000, 1000)
    scores, rng = scores_of(a), np.random.default_rng(0)
    picks = rng.integers(1000, size=(500, 1000))
    resampled = [metrics.average_precision_score(actual[i], scores[i]) for i in picks]
    interval = Sweep.from_scores(actual, scores).interval("average_precision")
    assert error_of(interval) == pytest.approx(np.std(resampled), rel=0.1)


def sandwich_error(values, groups=None, weights=1.0):
    """The robust standard error of a mean, by statsmodels."""
    model = sm.WLS(1.0 * values, np.ones(len(values)), weights=weights)
    if groups is None:
        return model.fit(cov_type="HC0").bse[0]
    return model.fit(cov_type="cluster", cov_kwds={"groups": groups}).bse[0]


@pytest.mark.parametrize("names", DRAWN)
def test_errors_agree_with_statsmodels(names):
    actual, a, b, drawn = rows(40_000, 4000)
    drawn, real = {name: drawn[name] for name in names}, actual == 1
    of_positives = {name: column[real] for name, column in drawn.items()}
    counts, matrix = (kind.from_labels(actual, a, **drawn) for kind in (Counts, Confusion))
    paired = compare(actual, a, b, metric="recall", **drawn)
    for interval, expected in [
        (counts.interval("recall"), sandwich_error(a[real], **of_positives)),
        (matrix.only([1]).interval("macro.recall"), sandwich_error(a[real], **of_positives)),
        (matrix.interval("accuracy"), sandwich_error(a == actual, **drawn)),
        (paired.interval, sandwich_error((a - b)[real], **of_positives)),
    ]:
        assert error_of(interval) == pytest.approx(expected, rel=0.01)


def test_large_groups_that_fail_whole_are_not_diluted_by_small_ones():
    group = np.r_[np.arange(1000), 1000 + np.arange(400) // 20]
    counts = Counts.from_labels(np.ones(1400, int), 1 * (group < 1000), groups=group)
    expected = sandwich_error(group < 1000, group)
    assert error_of(counts.interval("recall")) == pytest.approx(expected, rel=0.05)


def test_a_group_for_each_row_changes_nothing():
    actual, a, _, _ = rows(60, 60)
    plain, alone = (Counts.from_labels(actual, a, groups=ids) for ids in (None, range(60)))
    for metric in ("precision", "recall", "f1", "mcc"):
        assert alone.interval(metric) == pytest.approx(plain.interval(metric))


def test_groups_with_no_miss_show_no_design_effect():
    counts = Counts.from_labels([1] * 200, [1] * 200, groups=np.arange(200) // 10)
    assert counts.interval("recall") == pytest.approx(Counts(tp=200, fn=0).interval("recall"))


@pytest.mark.parametrize("groups", [3, 5, 9, 12])
def test_a_few_groups_have_the_jackknifes_variance_and_students_t(groups):
    group = np.arange(400 * groups) % groups
    found = np.random.default_rng(0).random(len(group)) < np.linspace(0.65, 0.8, groups)[group]
    share, t = found.mean(), stats.t.ppf(0.975, groups - 1)
    error = stats.sem(np.bincount(group, found) / 400)
    cases = share * (1 - share) / error**2 * (Z / t) ** 2
    expected = sm.stats.proportion_confint(share * cases, cases, method="wilson")
    counts = Counts.from_labels(np.ones(len(group), int), found, groups=group)
    # The design effect compares with the variance of independent cases whose divisor is n - 1.
    assert counts.interval("recall") == pytest.approx(expected, rel=1 / len(group))


def test_two_groups_give_no_interval():
    with pytest.raises(ValueError, match="takes 3 of them"):
        Counts.from_labels([1, 1, 0], [1, 0, 0], groups=[1, 2, 2]).interval("recall")


def all_intervals(actual, a, b, **drawn):
    matrix, (real, first, second) = (
        Confusion.from_labels(actual, a, **drawn),
        (1 * (labels == 1) for labels in (actual, a, b)),
    )
    scores = scores_of(first), scores_of(second, 1)
    areas = ("average_precision", "roc_auc")
    return np.array(
        [
            *(matrix[1].interval(metric) for metric in ("recall", "f1", "mcc")),
            *(matrix.interval(m) for m in ("accuracy", "macro.f1", "kappa", "by_row.f1")),
            *(Sweep.from_scores(real, scores[0], **drawn).interval(area) for area in areas),
            *(compare(real, *scores, metric=area, **drawn).interval for area in areas),
            *(compare(actual, a, b, metric=m, **drawn).interval for m in ("accuracy", "macro.f1")),
        ]
    )


@pytest.mark.parametrize("names", DRAWN[1:])
@pytest.mark.parametrize("factor", [1e-3, 1e3])
def test_scaling_the_weights_changes_nothing(names, factor):
    *labels, drawn = rows(200, 20, classes=4)
    labels[0][:1], labels[1][:2] = 4, 4  # a class of one row
    drawn = {name: drawn[name] for name in names}
    scaled = drawn | {"weights": factor * drawn["weights"]}
    expected = all_intervals(*labels, **drawn)
    assert all_intervals(*labels, **scaled) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("names", DRAWN)
def test_an_interval_survives_adding_indexing_swapping_and_pickling(names):
    actual, a, _, drawn = rows(300, 25)
    drawn, scores = {name: drawn[name] for name in names}, scores_of(a)

    def every_way(count, column):
        whole = count(actual, column, **drawn)
        batches = [
            count(actual[part], column[part], **{k: v[part] for k, v in drawn.items()})
            for part in np.array_split(np.arange(300), 3)
        ]
        return whole, sum(batches), pickle.loads(pickle.dumps(sum(batches)))

    counts, matrices = every_way(Counts.from_labels, a), every_way(Confusion.from_labels, a)
    sweeps = every_way(Sweep.from_scores, scores)
    same = [*counts, *(m[1] for m in matrices), matrices[0][0].swapped()]
    same += [Counts.from_labels(1 - actual, 1 - a, **drawn).swapped()]
    cuts = [Counts.from_labels(actual, scores >= 0.5, **drawn), *(s.at(0.5) for s in sweeps)]
    for results, metric in [
        (same, "recall"),
        (same, "mcc"),
        (cuts, "f1"),
        (matrices, "macro.f1"),
        (sweeps, "average_precision"),
    ]:
        for result in results[1:]:
            assert result.interval(metric) == pytest.approx(results[0].interval(metric))
    assert counts[0].interval("recall") != Counts.from_labels(actual, a).interval("recall")


def test_a_heavy_band_with_no_miss_still_leaves_doubt():
    band = np.repeat([0, 1], 500)
    actual, weights = np.arange(1000) < 400, np.where(band, 9900, 100)
    assert Counts.from_labels(actual, band == 0, weights=weights).interval("recall").low < 0.6
    assert Sweep.from_scores(actual, -band, weights=weights).interval("roc_auc").low < 0.8
    # The second model loses light positives, and may be finding heavy ones.
    fewer = (band == 0) & (np.arange(1000) >= 60)
    assert compare(actual, band == 0, fewer, metric="recall").winner == "a"
    for metric in ("recall", "roc_auc"):
        assert compare(actual, band == 0, fewer, metric=metric, weights=weights).winner is None


def test_a_pooled_recall_allows_for_a_heavy_miss_as_one_class_does():
    actual, flagged = np.arange(1000) < 400, np.arange(1000) < 500
    drawn = {"weights": np.where(flagged, 1, 100)}
    sets = [[{"scam"} if row else set() for row in column] for column in (actual, flagged)]
    expected = Counts.from_labels(actual, flagged, **drawn).interval("recall")
    for interval in [
        Confusion.from_labels(actual, flagged, **drawn).without([False]).interval("micro.recall"),
        PerClass.from_label_sets(*sets, **drawn).interval("micro.recall"),
        Counts.from_items(*sets, **drawn).interval("recall"),
    ]:
        assert interval == pytest.approx(expected, abs=0.01)


def test_weights_that_follow_the_true_class_leave_recall_and_roc_auc_alone():
    actual = np.arange(1500) < 1000
    a, b, weights = scores_of(2 * actual), scores_of(1.2 * actual, 1), np.where(actual, 1, 200)

    def intervals(**drawn):
        counts = Counts.from_labels(actual, a > 0.7, **drawn)
        return [
            *counts.interval("recall"),
            *counts.interval("specificity"),
            *Sweep.from_scores(actual, a, **drawn).interval("roc_auc"),
            *compare(actual, a, b, metric="roc_auc", **drawn).interval,
        ]

    assert intervals(weights=weights) == pytest.approx(intervals())
    assert compare(actual, a > 0.7, b > 0.7, metric="recall", weights=weights).winner == "a"


def test_another_models_audit_is_not_taken_for_one_drawn_by_class():
    row = np.arange(1000)
    actual, weights = row < 400, np.where(row < 500, 1, 100)
    # This model flags a few heavy negatives, and there could still be heavy positives.
    assert Counts.from_labels(actual, row < 520, weights=weights).interval("recall").low < 0.6


def test_equal_weights_give_wilsons_interval():
    actual, a, _, _ = rows(60, 60)
    plain, weighted = (Counts.from_labels(actual, a, weights=w) for w in (None, [7.5] * 60))
    for metric in ("precision", "recall", "accuracy"):
        assert weighted.interval(metric) == pytest.approx(plain.interval(metric))


def test_groups_give_wilsons_interval_on_the_effective_sample_size():
    _, found, _, drawn = rows(4000, 200, seed=1)
    group = np.arange(4000) // 20
    found = found[drawn["groups"].argsort()] | (group % 3 == 0)
    share, t = found.mean(), stats.t.ppf(0.975, 199)
    cases = share * (1 - share) / sandwich_error(found, group) ** 2 * (Z / t) ** 2
    expected = sm.stats.proportion_confint(share * cases, cases, method="wilson")
    counts = Counts.from_labels(np.ones(4000, int), found, groups=group)
    assert counts.interval("recall") == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_kappa_mcc_and_jaccard_agree_with_scikit_learn(classes, weighted):
    actual, a, _, drawn = rows(200, 20, classes)
    weights = drawn["weights"] if weighted else None
    matrix = Confusion.from_labels(actual, a, weights=weights)
    for name, oracle in [("kappa", metrics.cohen_kappa_score), ("mcc", metrics.matthews_corrcoef)]:
        of_all, of_one = (
            oracle(*pair, sample_weight=weights) for pair in [(actual, a), (actual == 1, a == 1)]
        )
        assert (getattr(matrix, name), getattr(matrix[1], name)) == pytest.approx((of_all, of_one))
    jaccard = metrics.jaccard_score(actual, a, average=None, sample_weight=weights)
    assert [matrix[label].jaccard for label in matrix] == pytest.approx(jaccard)


def test_kappa_has_the_interval_of_statsmodels():
    matrix = Confusion.from_labels(*rows(300, 300, classes=4)[:2])
    expected = sm.stats.cohens_kappa(matrix.matrix)
    ends = expected.kappa_low, expected.kappa_upp
    assert matrix.interval("kappa") == pytest.approx(ends, abs=1e-6)


def test_a_tiny_class_that_hides_a_difference_is_named():
    actual = np.arange(2000) % 10
    a, b = (np.where(np.arange(2000) < wrong, (actual + 1) % 10, actual) for wrong in (200, 300))
    assert compare(actual, a, b, metric="macro.f1").winner == "a"
    columns = [np.append(column, [10, 10]) for column in (actual, a, b)]
    columns[1][-1] = columns[2][-2] = 0
    hidden = compare(*columns, metric="macro.f1")
    assert (hidden.winner, hidden.tiny_classes) == (None, (10,))
    assert "only=" in str(hidden)
    assert compare(*columns, metric="macro.f1", only=range(10)).winner == "a"
    assert compare(*columns[:2], columns[1], metric="macro.f1").tiny_classes == ()


def test_a_table_is_not_taken_for_one_class():
    actual, predicted = np.array([[0, 0, 1], [0, 1, 1]] * 6), np.array([[0, 1, 1], [0, 0, 1]] * 6)
    for options in [{}, {"positive": 1}]:
        with pytest.raises(ValueError, match=r"ravel.*argmax.*micro\.f1"):
            compare(actual, predicted, actual, metric="f1", **options)
    frames = [pd.DataFrame(table, columns=list("xyz")) for table in (actual, predicted, actual)]
    assert compare(*frames, metric="f1", positive="z").a == 1
    assert compare(actual, predicted, actual, metric="f1", labels=[*"xyz"], positive="y").a == 0


def test_only_picks_the_classes_of_a_mean_over_rows():
    actual, predicted = [{"a", "b"}, {"b", "c"}] * 6, [{"a"}, {"b"}] * 6
    expected = PerClass.from_label_sets(actual, predicted).only(["a", "b"]).by_row.f1
    assert compare(actual, predicted, actual, metric="by_row.f1", only=["a", "b"]).a == expected


@pytest.mark.parametrize(
    ("metric", "option"), [("f1", "label"), ("roc_auc", "label"), ("roc_auc", "labels")]
)
def test_an_option_that_would_do_nothing_is_refused(metric, option):
    value = {"label": str, "labels": [0, 1]}[option]
    with pytest.raises(TypeError, match=f"{option}="):
        compare([0, 1], [0, 1], [1, 1], metric=metric, **{option: value})


def test_rows_with_no_labels_raise_no_warning():
    assert PerClass.from_label_sets([set()], [set()]).to_dict()["micro"]["f1"] is None


@pytest.mark.parametrize("area", ["average_precision", "roc_auc"])
def test_equal_weights_leave_an_area_as_sure_as_it_was(area):
    actual, tied_scores, _, _ = rows(2000, 2000)
    plain, weighted = (
        Sweep.from_scores(actual, tied_scores, weights=w) for w in (None, [7] * 2000)
    )
    assert weighted.interval(area) == pytest.approx(plain.interval(area))


def test_a_lone_negative_does_not_void_average_precision():
    actual = np.arange(100) != 50
    assert Sweep.from_scores(actual, -np.arange(100)).interval("average_precision").low > 0.85


@pytest.mark.parametrize("metric", ["mcc", "kappa"])
def test_a_comparison_has_the_error_of_leaving_out_each_group(metric):
    actual, a, b, drawn = rows(6000, 150)
    oracle = {"mcc": metrics.matthews_corrcoef, "kappa": metrics.cohen_kappa_score}[metric]
    kept = (drawn["groups"] != group for group in range(150))
    gaps = [oracle(actual[k], a[k]) - oracle(actual[k], b[k]) for k in kept]
    margin = stats.t.ppf(0.975, 149) * np.sqrt(149 * np.var(gaps))
    low, high = compare(actual, a, b, metric=metric, groups=drawn["groups"]).interval
    assert (high - low) / 2 == pytest.approx(margin)


ROW = st.tuples(*[st.sampled_from([0, 0, 1, 2])] * 3, st.sampled_from([0.01, 1, 1, 500]))


@settings(max_examples=40)
@given(st.lists(ROW, min_size=10, max_size=25), st.sampled_from([(), *DRAWN]))
def test_every_interval_of_a_tiny_sample_holds_its_value(table, names):
    actual, a, b, weights = map(np.array, zip(*table, strict=True))
    drawn = {"groups": np.arange(len(a)) % 10, "weights": weights}
    drawn = {name: drawn[name] for name in names}
    matrix = Confusion.from_labels(actual, a, **drawn)
    for result, measured in [
        (matrix, ("accuracy", "macro.precision", "weighted.f1", "kappa", "mcc", "by_row.f1")),
        (matrix[actual[0]], ("precision", "f1", "mcc", "balanced_accuracy")),
        (Sweep.from_scores(actual == actual[0], b, **drawn), ("average_precision", "roc_auc")),
    ]:
        for metric in measured:
            value, (low, high) = attrgetter(metric)(result), result.interval(metric)
            holds = low - 1e-9 <= value <= high + 1e-9 and low < high
            assert math.isnan(low) if math.isnan(value) else holds, metric
    paired = compare(actual, a, b, metric="macro.f1", **drawn)
    assert paired.interval.low <= paired.difference <= paired.interval.high
    assert (paired.winner is not None) == (paired.p_value < 0.05)


def test_a_difference_of_areas_stays_possible():
    assert compare([1, 0], [1, 0], [0, 1], metric="roc_auc").interval.high == 1


def test_weighted_recall_of_label_sets_has_the_interval_of_micro_recall():
    tags = PerClass.from_label_sets([{"a", "b"}, {"c"}, {"a"}] * 5, [{"a"}, {"c"}, {"a", "b"}] * 5)
    assert tags.interval("weighted.recall") == tags.interval("micro.recall")


def test_a_mean_over_rows_that_are_partly_right_has_students_interval():
    hits = np.random.default_rng(0).binomial(10, 0.15, 30)
    top = Counts.from_items([set(range(k)) | {"x"} for k in hits], [set(range(10))] * 30)
    expected = stats.ttest_1samp(hits / 10, 0).confidence_interval()
    assert top.interval("by_row.precision") == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["specificity", "mcc", "npv", "positive_likelihood_ratio"])
def test_a_class_among_many_has_the_interval_of_its_own_counts(metric):
    actual, a, _, drawn = rows(600, 90, classes=12)
    matrix = Confusion.from_labels(actual, a, groups=drawn["groups"])
    for label in matrix:
        own = Counts.from_labels(actual == label, a == label, groups=drawn["groups"])
        assert matrix[label].interval(metric) == pytest.approx(own.interval(metric))

"""Confidence intervals, tests and sample sizes."""

import confidenceinterval
import numpy as np
import rapidstats
from cases import Case, grows, job
from inputs import flags, labels, scored
from sklearn import metrics
from statsmodels.stats import proportion
from statsmodels.stats.power import NormalIndPower

from fourfold import Confusion, Counts, Sweep, difference, sample_size

RESAMPLED = "The peer resamples and Fourfold uses a formula, so this compares the methods."


@job(
    "F1's interval, against 1,000 resamples",
    rows=(5_000, 50_000),
    prevalence=(0.1, 0.5),
    draws=3,
    note=RESAMPLED,
)
def f1_interval(rng, rows, prevalence):
    a, p = flags(rng, rows, prevalence)

    def resampled():
        return rapidstats.Bootstrap(iterations=1000, seed=0).confusion_matrix(a, p).fbeta[::2]

    def ours():
        return Counts.from_labels(a, p).interval("f1")

    return Case(ours, {"rapidstats": resampled}, tolerance=0.01)  # a bootstrap is random


@job(
    "F1's interval with groups, against F1 alone",
    rows=(10_000, 1_000_000),
    group_size=(2, 200),
)
def grouped(rng, rows, group_size):
    (a, p), groups = labels(rng, rows, 2), rng.integers(rows // group_size, size=rows)

    def ours():
        counts = Counts.from_labels(a, p, groups=groups)
        assert counts.interval("f1").low < counts.f1
        return counts.f1

    return Case(ours, {"scikit-learn": lambda: metrics.f1_score(a, p)})


@job(
    "Average precision's interval, against 100 resamples",
    rows=(5_000, 50_000),
    prevalence=(0.1, 0.5),
    draws=2,
    note=RESAMPLED,
)
def average_precision_interval(rng, rows, prevalence):
    actual, scores = scored(rng, rows, prevalence)

    def resampled():
        return rapidstats.Bootstrap(iterations=100, seed=0).average_precision(actual, scores)[::2]

    def ours():
        return Sweep.from_scores(actual, scores).interval("average_precision")

    return Case(ours, {"rapidstats": resampled}, tolerance=0.03)


@job("ROC AUC's interval", rows=(2_000, 200_000), prevalence=(0.1, 0.5))
def roc_auc_interval(rng, rows, prevalence):
    actual, scores = scored(rng, rows, prevalence)

    def delong():
        return confidenceinterval.roc_auc_score(actual.astype(int), scores)[1]

    def ours():
        return Sweep.from_scores(actual, scores).interval("roc_auc")

    return Case(ours, {"confidenceinterval": delong}, tolerance=0.01)


def study(rng, rows, prevalence, given):
    """Calls that give one sample's four counts: ours as `Counts`, and theirs as TN, FP, FN, TP."""
    a, p = flags(rng, rows, prevalence)
    if given == "labels":
        return lambda: Counts.from_labels(a, p), lambda: metrics.confusion_matrix(a, p).ravel()
    tn, fp, fn, tp = cells = metrics.confusion_matrix(a, p).ravel().tolist()
    return lambda: Counts(tp=tp, fp=fp, fn=fn, tn=tn), lambda: cells


STUDY = {
    "rows": (200, 1_000_000),
    "prevalence": (0.2, 0.5),
    "given": {"counts": "counts", "labels": "labels"},
    "draws": 6,
}


@job("The difference between two segments", **STUDY)
def segments(rng, **setting):
    (first, first_cells), (second, second_cells) = (study(rng, **setting) for _ in range(2))

    def theirs():
        (*_, fn_a, tp_a), (*_, fn_b, tp_b) = first_cells(), second_cells()
        recalls = tp_a, tp_a + fn_a, tp_b, tp_b + fn_b
        assert proportion.test_proportions_2indep(*recalls, return_results=False)[1] <= 1
        return proportion.confint_proportions_2indep(*recalls, method="newcomb")

    def ours():
        return difference(first(), second(), metric="recall").interval

    return Case(ours, {"statsmodels": theirs})


def likelihood_ratio_ends(tn, fp, fn, tp):
    ends = proportion.confint_proportions_2indep(tp, tp + fn, fp, fp + tn, "log", "ratio")
    return np.array(ends)


@job("A likelihood ratio's interval", **STUDY)
def likelihood_ratio(rng, **setting):
    counts, cells = study(rng, **setting)
    peers = {"statsmodels": lambda: likelihood_ratio_ends(*cells())}
    return Case(lambda: counts().interval("positive_likelihood_ratio"), peers)


@job("Precision's interval at another prevalence", **STUDY)
def another_prevalence(rng, **setting):
    counts, cells = study(rng, **setting)

    def theirs():
        odds = likelihood_ratio_ends(*cells()) * 0.01 / 0.99
        return odds / (1 + odds)

    return Case(lambda: counts().at_prevalence(0.01).interval("precision"), {"statsmodels": theirs})


@job(
    "Sample size for a given power",
    expected=(0.6, 0.95),
    gap=(0.002, 0.2),
    power=(0.8, 0.95),
    note="statsmodels uses a normal approximation, and Fourfold searches the exact binomial power.",
)
def planning(rng, expected, gap, power):
    def theirs():
        effect = proportion.proportion_effectsize(expected, expected - gap)
        return np.log(NormalIndPower().solve_power(effect, alpha=0.05, power=power, ratio=0))

    def ours():
        return np.log(sample_size(expected, above=expected - gap, power=power))

    return Case(ours, {"statsmodels": theirs}, tolerance=0.3)  # theirs is a normal approximation


grows("groups", grouped, 2 * 10**6, group_size=5)


def specificities(rng, classes):
    rows = 50 * classes
    (a, p), groups = labels(rng, rows, classes), rng.integers(rows // 10, size=rows)

    def ours():
        result = Confusion.from_labels(a, p, groups=groups)
        return [result[name].interval("specificity") for name in result.labels]

    return Case(ours, {})


grows("each class's specificity interval with groups", specificities, 100, per="classes")

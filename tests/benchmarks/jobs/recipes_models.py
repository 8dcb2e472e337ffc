"""The recipes that tune and compare models."""

import numpy as np
from cases import Case, job
from inputs import flags
from scipy import stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin

from fourfold.recipes import class_sweeps, compare_seeds, scorer


class Echo(ClassifierMixin, BaseEstimator):
    """A model that takes no time, so that only the scorer is timed."""

    classes_ = np.array([False, True])

    def predict(self, X):
        return X


@job("A scorer for F1", rows=(100, 1_000_000), prevalence=(0.1, 0.5), draws=3)
def scoring(rng, rows, prevalence):
    (actual, predicted), model = flags(rng, rows, prevalence), Echo()
    ours, theirs = scorer("f1"), metrics.get_scorer("f1")
    peers = {"scikit-learn": lambda: theirs(model, predicted, actual)}
    return Case(lambda: ours(model, predicted, actual), peers)


@job("Each class's average precision", scores=(5_000, 2_000_000), classes=(3, 100), draws=4)
def each_class(rng, scores, classes):
    actual = np.arange(scores // classes) % classes
    table = rng.normal(2 * np.eye(classes)[actual])

    def ours():
        return [x.average_precision for x in class_sweeps(actual, table, range(classes)).values()]

    peers = {"scikit-learn": lambda: metrics.average_precision_score(actual, table, average=None)}
    return Case(ours, peers)


@job(
    "Two methods over repeated splits",
    rows=(300, 300_000),
    runs=(5, 25),
    draws=3,
    note="The peer scores each run, and the test is then worked out by hand.",
)
def over_splits(rng, rows, runs):
    actual = rng.random(rows) < 0.4
    splits = [np.split(rng.permutation(rows), [4 * rows // 5]) for _ in range(runs)]
    truths = [actual[test] for _, test in splits]
    a, b = ([y ^ (rng.random(len(y)) < 0.2) for y in truths] for _ in range(2))

    def theirs():
        gaps = np.subtract(*(list(map(metrics.f1_score, truths, side)) for side in (a, b)))
        error = np.sqrt((1 / runs + len(splits[0][1]) / len(splits[0][0])) * gaps.var(ddof=1))
        return 2 * stats.t.sf(abs(gaps.mean()) / error, runs - 1)

    def ours():
        return compare_seeds(actual, a, b, splits=splits, metric="f1").p_value

    return Case(ours, {"scikit-learn": theirs})

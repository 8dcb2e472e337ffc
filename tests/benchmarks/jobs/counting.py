"""Counting labels: two classes, many classes, and several labels for each case."""

from dataclasses import astuple
from operator import attrgetter

import numpy as np
import rapidstats
from cases import Case, grows, job, types
from inputs import BITS, TEXT, flags, labels
from scipy import sparse
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from fourfold import Confusion, Counts, PerClass


@job("Two classes", rows=(10_000, 5_000_000), prevalence=(0.01, 0.5), dtype=BITS)
@job("Two classes, a small batch", rows=(32, 4_000), prevalence=(0.3, 0.5), dtype=BITS)
def two_classes(rng, rows, prevalence, dtype):
    a, p = (side.astype(dtype) for side in flags(rng, rows, prevalence))
    ours, rapid = attrgetter("precision", "recall", "f1"), attrgetter("precision", "tpr", "fbeta")
    peers = {
        "scikit-learn": lambda: metrics.precision_recall_fscore_support(a, p, average="binary")[:3],
        "rapidstats": lambda: rapid(rapidstats.metrics.confusion_matrix(a, p)),
    }
    return Case(lambda: ours(Counts.from_labels(a, p)), peers, 32e6)


def per_class(a, p, most_bytes=None):
    def ours():
        result = Confusion.from_labels(a, p)
        return astuple(result.macro), astuple(result.weighted)

    def theirs():
        *values, support = metrics.precision_recall_fscore_support(a, p, zero_division=np.nan)
        precision, recall, f1 = np.nan_to_num(values)
        macro = precision.mean(), recall[support > 0].mean(), f1.mean()
        return macro, np.average([precision, recall, f1], axis=1, weights=support)

    return Case(ours, {"scikit-learn": theirs}, most_bytes)


@job(
    "Many classes, as numbers",
    rows=(1_000, 3_000_000),
    classes=(3, 50_000),
    spacing={"consecutive": 1, "far apart": 10_000},
    dtype=types("int32", "int64", "float64"),
    draws=8,
)
def numbered_classes(rng, rows, classes, spacing, dtype):
    return per_class(*(side.astype(dtype) * spacing for side in labels(rng, rows, classes)), 100e6)


@job("Many classes, as text", rows=(1_000, 200_000), classes=(3, 50_000), held=TEXT, draws=8)
def named_classes(rng, rows, classes, held):
    names = np.array([f"class {i}" for i in range(classes)])
    return per_class(*(held(names[side]) for side in labels(rng, rows, classes)))


@job("Batches, summed", rows=(2_000, 20_000), batch=(16, 512), classes=(3, 1_000))
def batches(rng, rows, batch, classes):
    sides = (np.array_split(side, rows // batch) for side in labels(rng, rows, classes))
    pairs, listed = list(zip(*sides, strict=True)), np.arange(classes)

    def theirs():
        return sum(metrics.confusion_matrix(a, p, labels=listed) for a, p in pairs)

    def ours():
        return sum(Confusion.from_labels(a, p, labels=listed) for a, p in pairs).matrix

    return Case(ours, {"scikit-learn": theirs})


def macro_f1(a, p):
    def theirs():
        return metrics.f1_score(a, p, average="macro", zero_division=np.nan)

    return Case(lambda: PerClass.from_label_sets(a, p).macro.f1, {"scikit-learn": theirs})


@job("Indicators", cells=(10**5, 10**7), labels=(5, 2_000), density=(0.002, 0.5), dtype=BITS)
def indicators(rng, cells, labels, density, dtype):
    rows = cells // labels
    sides = flags(rng, rows * labels, density)
    return macro_f1(*(side.reshape(rows, labels).astype(dtype) for side in sides))


@job(
    "Sparse indicators",
    ones=(10_000, 2_000_000),
    labels=(200, 500_000),
    labels_per_row=(1, 100),
    dtype=BITS,
    draws=12,
)
def sparse_indicators(rng, ones, labels, labels_per_row, dtype):
    shape = ones // labels_per_row, labels
    a, p = rng.integers(shape[0] * labels, size=(2, ones))
    places = np.unique(a), np.unique(np.where(rng.random(ones) < 0.25, p, a))
    cells = ((np.ones(len(side), dtype), np.divmod(side, labels)) for side in places)
    return macro_f1(*(sparse.csr_array(side, shape) for side in cells))


@job("Sets of labels", rows=(1_000, 100_000), classes=(10, 5_000), labels_per_row=(1, 10))
def label_sets(rng, rows, classes, labels_per_row):
    names = np.array([f"tag {i}" for i in range(classes)], object)
    a, p = (
        list(map(set, names[side].reshape(rows, -1).tolist()))
        for side in labels(rng, labels_per_row * rows, classes)
    )

    def theirs():
        binarizer = MultiLabelBinarizer(classes=names, sparse_output=True)
        tables = binarizer.fit_transform(a), binarizer.transform(p)
        return metrics.f1_score(*tables, average="macro", zero_division=np.nan)

    return Case(lambda: PerClass.from_label_sets(a, p).macro.f1, {"scikit-learn": theirs})


grows("two classes", two_classes, 4 * 10**6, prevalence=0.5, dtype=np.int64)
grows("many classes", numbered_classes, 4 * 10**6, classes=1000, spacing=1, dtype=int)
grows("batches", batches, 32_000, batch=64, classes=1000)
grows("label sets", label_sets, 10**5, classes=50, labels_per_row=3)

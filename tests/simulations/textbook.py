"""The textbook's intervals, written without the package, as a yardstick for width and power.

Each is the estimate plus or minus 1.96 standard errors, from the delta method and the sandwich
variance, or Student's multiple if there are groups. For ROC AUC that is DeLong's method, and
for macro F1 it is Takahashi's.
"""

import numpy as np
from scipy.special import stdtrit

from .scoring import AREAS, of_all_cells

STEP = 1e-6


def _terms(metric, tp, fp, fn, tn):
    """What each class adds to the sums that a metric is made from."""
    kind, _, name = metric.rpartition(".")
    actual, predicted = tp + fn, tp + fp
    if kind in ("macro", "weighted"):
        weight = actual if kind == "weighted" else actual + predicted * (name != "recall") > 0.01
        return np.array([weight * np.nan_to_num(of_all_cells(name, tp, fp, fn, tn)), weight])
    return np.array([tp, actual, actual * predicted] if metric == "kappa" else [tp, fp, fn, tn])


def _combine(metric, sums):
    kind, _, name = metric.rpartition(".")
    if metric == "kappa":
        right, total, chance = sums
        return (right * total - chance) / (total**2 - chance)
    return sums[0] / sums[1] if kind in ("macro", "weighted") else of_all_cells(name, *sums)


def _slopes(metric, cells):
    """The value, and its slope in each class's TP, FP, FN and TN."""
    terms = _terms(metric, *cells)
    value = _combine(metric, terms.sum(1))
    others = terms.sum(1, keepdims=True) - terms
    moved = (_terms(metric, *(cells + STEP * cell[:, None])) for cell in np.eye(4))
    return value, np.array([(_combine(metric, others + new) - value) / STEP for new in moved])


def _of_labels(metric, actual, predicted, weights):
    right, classes = actual == predicted, max(actual.max(), predicted.max()) + 1
    columns = (actual, right), (predicted, ~right), (actual, ~right), (actual, 0)
    cells = np.array([np.bincount(label, weights * rows, classes) for label, rows in columns])
    value, (tp, fp, fn, _) = _slopes(metric, cells)
    return value, np.where(right, tp[actual], fn[actual] + fp[predicted])


def _of_flags(metric, actual, flagged, weights):
    """Of one class, or of a table with a column for each label."""
    actual, flagged = (table.reshape(len(table), -1) for table in (actual, flagged))
    cases = np.array([actual & flagged, flagged & ~actual, actual & ~flagged, ~actual & ~flagged])
    value, slopes = _slopes(metric, weights @ cases)
    return value, np.einsum("cil,cl->i", cases, slopes)


def _of_scores(metric, actual, scores, weights):
    order = np.argsort(-scores)
    real, weight, slopes = actual[order], weights[order], np.empty(len(actual))
    tp, fp = np.cumsum(weight * real), np.cumsum(weight * ~real)
    if metric == "roc_auc":
        value = (weight * real) @ (1 - fp / fp[-1]) / tp[-1]
        ranked = np.where(real, (1 - fp / fp[-1] - value) / tp[-1], (tp / tp[-1] - value) / fp[-1])
    else:
        precision, step = tp / (tp + fp), weight * real / (tp + fp)
        value = (weight * real) @ precision / tp[-1]
        lift, drag = (np.cumsum((step * x)[::-1])[::-1] for x in (1 - precision, precision))
        ranked = np.where(real, precision + lift - value, -drag) / tp[-1]
    slopes[order] = ranked
    return value, slopes


def linearised(metric, actual, output, weights=None, groups=None):
    """A model's value, and the influence of each row or group on it."""
    weights = np.ones(len(actual)) if weights is None else weights
    of_rows = _of_scores if metric in AREAS else _of_flags if actual.dtype == bool else _of_labels
    with np.errstate(divide="ignore", invalid="ignore"):
        value, slopes = of_rows(metric, actual, output, weights)
    return value, weights * slopes if groups is None else np.bincount(groups, weights * slopes)


def wald(value, influence, is_grouped):
    reach = stdtrit(max(len(influence) - 1, 1) if is_grouped else np.inf, 0.975)
    with np.errstate(invalid="ignore"):
        margin = reach * np.sqrt(len(influence) * np.var(influence, ddof=1))
        return value - margin, value + margin

"""True values, worked out without the package, and tallies of how its answers fare."""

import math
from collections import defaultdict
from contextlib import suppress
from statistics import NormalDist

import numpy as np

from fourfold import compare

OPTIONS = {"fbeta": {"beta": 2}, "cost": {"fp": 1, "fn": 10}}
AREAS = ("average_precision", "roc_auc")
Z = NormalDist().inv_cdf(0.975)
FORMULAS = {
    "precision": lambda tp, fp, fn, tn: tp / (tp + fp),
    "recall": lambda tp, fp, fn, tn: tp / (tp + fn),
    "f1": lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
    "fbeta": lambda tp, fp, fn, tn: 5 * tp / (5 * tp + 4 * fn + fp),
    "specificity": lambda tp, fp, fn, tn: tn / (tn + fp),
    "accuracy": lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn),
    "balanced_accuracy": lambda tp, fp, fn, tn: (tp / (tp + fn) + tn / (tn + fp)) / 2,
    "mcc": lambda tp, fp, fn, tn: (
        (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    ),
    # Ratios are judged on the log scale, and precision at another prevalence on the logit scale.
    "positive_likelihood_ratio": lambda tp, fp, fn, tn: np.log(tp / (tp + fn) * (fp + tn) / fp),
    "negative_likelihood_ratio": lambda tp, fp, fn, tn: np.log(fn / (tp + fn) * (fp + tn) / tn),
    "precision at 1%": lambda tp, fp, fn, tn: np.log(tp / (tp + fn) * (fp + tn) / fp / 99),
}


def of_all_cells(metric, tp, fp, fn, tn):
    return FORMULAS[metric](tp, fp, fn, tn)


def of_cells(tp, fp, fn):
    return {
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "fbeta": 5 * tp / (5 * tp + 4 * fn + fp),
        "cost": fp + 10 * fn,
    }


def of_table(recall, alarms, prevalence):
    return of_cells(prevalence * recall, (1 - prevalence) * alarms, prevalence * (1 - recall))


def of_curve(recall, alarms, prevalence):
    """The areas, from both rates on a fine grid of falling thresholds."""
    found, false = ((rate[1:] + rate[:-1]) / 2 for rate in (recall, alarms))
    return {
        "average_precision": np.diff(recall) @ of_table(found, false, prevalence)["precision"],
        "roc_auc": np.diff(alarms) @ found,
    }


def of_classes(tp, fp, fn):
    """The macro and micro averages, from arrays over the classes."""
    macro = {f"macro.{name}": values.mean() for name, values in of_cells(tp, fp, fn).items()}
    micro = of_cells(tp.sum(), fp.sum(), fn.sum())
    return macro | {f"micro.{name}": value for name, value in micro.items()}


def of_matrix(shares):
    tp, actual, predicted = np.diag(shares), shares.sum(1), shares.sum(0)
    chance = actual @ predicted
    kappa = (tp.sum() - chance) / (1 - chance)
    return of_classes(tp, predicted - tp, actual - tp) | {"kappa": kappa}


class Coverage:
    """How often intervals hold the truth, and how wide they are. Undefined ones are left out."""

    def __init__(self, note):
        self.note, self.held, self.widths = note, defaultdict(list), defaultdict(list)

    def add(self, result, truth, *metrics, prefix=""):
        for metric in metrics:
            self.record(prefix + metric, result.interval(metric), truth[metric])

    def record(self, name, interval, truth):
        low, high = self.note(interval)
        if not math.isnan(low):
            self.held[name].append(low <= truth <= high)
            self.widths[name].append(high - low)

    def shares(self):
        return {name: np.mean(held) for name, held in self.held.items()}


def winners(trials, note):
    """The share of comparisons that name a winner; refused ones are left out."""
    found = {}
    for rows, metric, options in trials:
        with suppress(ValueError):
            result = compare(*rows, metric=metric, **options, **OPTIONS.get(metric, {}))
            note([*np.arcsinh(result.interval), result.p_value])  # a cost can be in the millions
            found.setdefault(metric, []).append(result.winner is not None)
    return {metric: np.mean(named) for metric, named in found.items()}

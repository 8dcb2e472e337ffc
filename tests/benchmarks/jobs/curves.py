"""Sweeps over scores."""

from contextlib import suppress

import numpy as np
import rapidstats
import scors
from cases import Case, grows, job
from inputs import FLOATS, scored
from sklearn import metrics

from fourfold import Sweep

SCORES = {"prevalence": (0.01, 0.5), "dtype": FLOATS}


@job("Curve and average precision", rows=(100_000, 3_000_000), **SCORES)
@job("Curve and average precision, a small sample", rows=(1_000, 100_000), **SCORES, goal=1)
def curve(rng, rows, prevalence, dtype):
    actual, scores = scored(rng, rows, prevalence, dtype)

    def ours():
        sweep = Sweep.from_scores(actual, scores)
        assert len(sweep.precision) == len(sweep.recall)
        return sweep.average_precision

    peers = {
        "scikit-learn": lambda: metrics.average_precision_score(actual, scores),
        "rapidstats": lambda: rapidstats.metrics.average_precision(actual, scores),
        "scors": lambda: scors.average_precision(actual, scores),
    }
    return Case(ours, peers, 2e6 + 45 * rows, tolerance=1e-5)  # not every peer groups tied scores


@job("Weighted average precision", rows=(100_000, 3_000_000), **SCORES)
def weighted_curve(rng, rows, prevalence, dtype):
    (actual, scores), weights = scored(rng, rows, prevalence, dtype), rng.random(rows).astype(dtype)
    peers = {
        "scikit-learn": lambda: metrics.average_precision_score(
            actual, scores, sample_weight=weights
        ),
        "scors": lambda: scors.average_precision(actual, scores, weights=weights),
    }

    def ours():
        return Sweep.from_scores(actual, scores, weights=weights).average_precision

    return Case(ours, peers, tolerance=1e-5)


@job("A refused guarantee, against the curve alone", rows=(100_000, 3_000_000), **SCORES)
def refused_guarantee(rng, rows, prevalence, dtype):
    actual, scores = rng.random(rows) < prevalence, rng.random(rows).astype(dtype)

    def ours():
        sweep = Sweep.from_scores(actual, scores)
        with suppress(ValueError):
            return sweep.for_precision(0.9)  # a choice would fail the check of the answer
        return sweep.at(-np.inf).precision

    peers = {"scikit-learn": lambda: metrics.precision_recall_curve(actual, scores)[0][0]}
    return Case(ours, peers)


grows("a sweep", curve, 10**7, prevalence=0.01, dtype=float)

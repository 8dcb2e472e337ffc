"""Settings that were picked because a textbook method fails there, or a cautious one does."""

import numpy as np
from scipy.special import expit

from fourfold import Counts

from ..harness import study, study_of
from ..scoring import Coverage, winners
from .at_random import at_random
from .safeguards import of_many, of_two

SELDOM = {"power": 1, "decline": 6, "mistakes": "with hits", "density": 1.5, "rival": "level"}
AUDIT = {"weights": "by prediction", "heavy": 30, "density": 0.05, "mistakes": "next"}
HOSPITALS = {"groups": 12, "alike": 0.03, "prevalence": 0.2}
CASES = {
    "12 hospitals of 500 cases": (600, of_two("scores", "roc_auc", 6000, 1.66, **HOSPITALS)),
    "50 groups of 100 cases": (
        600,
        of_two("scores", "roc_auc", 5000, 1.66, **HOSPITALS | {"groups": 50}),
    ),
    "An excellent model, with about 100 positives": (
        1000,
        of_two("scores", "roc_auc", 1000, 3.3, prevalence=0.1),
    ),
    "12 hospitals of 300 cases": (600, of_two("counts", "f1", 3600, 2, **HOSPITALS)),
    "4 hospitals of 300 cases": (
        1000,
        of_two("counts", "recall", 1200, 2, **HOSPITALS | {"groups": 4}),
    ),
    "An excellent model, in 12 hospitals of 1,000 cases": (
        600,
        of_two("counts", "specificity", 12_000, 5, **HOSPITALS),
    ),
    "Two segments of the same 12 hospitals": (
        600,
        of_two("counts", "recall", 6000, 2, design="shared groups", **HOSPITALS),
    ),
    "A segment of about 10 positives, beside 2,000": (
        2000,
        of_two("counts", "recall", 4000, 4.6, design="tiny segment", segment=10),
    ),
    "1,000 classes of exactly 5": (
        200,
        of_many("classes", "macro.precision", 5000, 1000, 1, fixed=True),
    ),
    "1,000 classes of exactly 10": (
        200,
        of_many("classes", "macro.precision", 10_000, 1000, 1, fixed=True),
    ),
    "1,000 classes of exactly 50": (
        200,
        of_many("classes", "macro.precision", 50_000, 1000, 1, fixed=True),
    ),
    "500 labels, the rare ones seldom predicted": (
        100,
        of_many("label sets", "macro.precision", 2000, 500, 1.5, **SELDOM),
    ),
    "An audit of label sets": (600, of_many("label sets", "micro.recall", 300, 3, 2, **AUDIT)),
    "About 41 positives and 72 negatives": (
        1000,
        of_two("scores", "roc_auc", 113, 1.3, prevalence=0.36),
    ),
    "Every positive kept, and 1 negative in 50": (
        600,
        of_two("counts", "recall", 300, 2, prevalence=0.02, weights="by class", heavy=50),
    ),
}


@study_of(
    [{"draws": draws, "case": case, **setting} for case, (draws, setting) in CASES.items()],
    small={"draws": 1},
    every=2,
)
def hard_cases(rng, note, case, **setting):
    return at_random(rng, note, **{"design": "paired"} | setting)


@study("draws groups", (1000, 40), (1000, 150), small={"draws": 2})
def giant_groups(rng, note, draws, groups):
    """Sizes are lognormal, and large groups are easier for A. B is as good in every group."""

    def draw(groups):
        size = rng.normal(size=groups)
        recall = expit(0.7 * size - 0.5 + 0.2 * rng.normal(size=groups))
        return np.ceil(np.exp(2 + 1.5 * size)).astype(int), recall

    sizes, recall = draw(200_000)
    truths = {"over cases": np.average(recall, weights=sizes), "over groups": recall.mean()}
    covered, ties = Coverage(note), {mean: [] for mean in truths}
    for _ in range(draws):
        sizes, recall = draw(groups)
        group = np.repeat(np.arange(groups), sizes)
        actual, a = group >= 0, rng.random(len(group)) < recall[group]
        for (mean, truth), weights in zip(truths.items(), (None, 1 / sizes[group]), strict=True):
            drawn = {"groups": group, "weights": weights}
            covered.record(mean, Counts.from_labels(actual, a, **drawn).interval("recall"), truth)
            ties[mean].append(((actual, a, rng.random(len(group)) < truth), "recall", drawn))
    named = {f"winners {mean}": winners(ties[mean], note)["recall"] for mean in truths}
    return covered.shares() | named

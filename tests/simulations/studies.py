"""Seeded simulations of the intervals, comparisons and promises.

`nox -s simulate` runs them all and writes the file that the methods page reads. The true values
are worked out here from the cells' probabilities, without the package.
"""

import itertools
import json
import math
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy import stats

from fourfold import Confusion, Counts, Sweep, compare

RESULTS = Path(__file__).parents[2] / "docs/data/simulations.json"
OPTIONS = {"fbeta": {"beta": 2}, "cost": {"fp": 1, "fn": 10}}
AVERAGES = ["macro.precision", "macro.recall", "macro.f1", "weighted.precision", "weighted.f1"]


def true_metrics(tp, fp, fn, tn, cases):
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "accuracy": tp + tn,
        "specificity": tn / (tn + fp),
        "false_positive_rate": fp / (tn + fp),
        "npv": tn / (tn + fn),
        "prevalence": tp + fn,
        "balanced_accuracy": (tp / (tp + fn) + tn / (tn + fp)) / 2,
        "mcc": (tp * tn - fp * fn) / spread,
        "fbeta": 5 * tp / (5 * tp + 4 * fn + fp),
        "cost": cases * (fp + 10 * fn),
    }


def interval(cells, metric):
    counts = Counts(**dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True)))
    return counts.interval(metric, **OPTIONS.get(metric, {}))


def two_class_coverage(rng, draws, cases, prevalence):
    """True precision and recall are uniform; prevalence is within half of the one named."""
    covered = {}
    for _ in range(draws):
        tn = -1
        while tn <= 0:
            precision, recall = rng.uniform(size=2)
            positives = prevalence * rng.uniform(0.5, 1.5)
            tp, fn = positives * recall, positives * (1 - recall)
            fp = tp * (1 - precision) / precision
            tn = 1 - positives - fp
        cells = rng.multinomial(cases, [tp, fp, fn, tn])
        for metric, truth in true_metrics(tp, fp, fn, tn, cases).items():
            low, high = interval(cells, metric)
            if not math.isnan(low):
                covered.setdefault(metric, []).append(low <= truth <= high)
    return {metric: np.mean(hits) for metric, hits in covered.items()}


def worst_point(rng, draws, cases):
    """The lowest exact coverage on a grid of true tables, by listing every possible sample."""
    tables = [(*t, cases - sum(t)) for t in itertools.product(range(cases + 1), repeat=3)]
    tables = np.array([table for table in tables if table[-1] >= 0])
    rates = [0.005, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98, 0.99, 0.995]
    share, recall, alarm = np.array(list(itertools.product([0.05, 0.2, 0.5], rates, rates))).T
    cells = np.array(
        [share * recall, (1 - share) * alarm, share * (1 - recall), (1 - share) * (1 - alarm)]
    )
    chance = np.array([stats.multinomial.pmf(tables, cases, p) for p in cells.T])
    worst = {}
    for metric, truth in true_metrics(*cells, cases).items():
        low, high = np.array([interval(table, metric) for table in tables]).T
        inside = (low <= truth[:, None]) & (truth[:, None] <= high)
        worst[metric] = np.min((chance * inside).sum(1) / (chance * ~np.isnan(low)).sum(1))
    return worst


def class_shares(classes, rarest):
    """Shares that fall geometrically, the rarest being this fraction of the commonest."""
    shares = np.geomspace(1, rarest, classes)
    return shares / shares.sum()


def many_class_coverage(rng, draws, classes, cases, rarest):
    """Each class has its own true recall, and its mistakes fall on a few other classes."""
    covered = {metric: [] for metric in ["accuracy", *AVERAGES]}
    shares, spread = class_shares(classes, rarest), min(classes - 1, 5)
    actual = np.repeat(np.arange(classes), spread + 1)
    predicted = (actual + np.tile(np.arange(spread + 1), classes)) % classes
    for _ in range(draws):
        level = rng.uniform(0.2, 0.98)
        recall = rng.beta(10 * level, 10 * (1 - level), classes).clip(1e-6, 1 - 1e-6)
        mistakes = rng.dirichlet(np.ones(spread), classes) * (1 - recall)[:, None]
        cells = (np.column_stack([recall, mistakes]) * shares[:, None]).ravel()
        precision = recall * shares / np.bincount(predicted, cells)
        values = {"precision": precision, "recall": recall, "f1": 2 / (1 / precision + 1 / recall)}
        seen = Confusion.from_labels(actual, predicted, times=rng.multinomial(cases, cells))
        for metric, hits in covered.items():
            kind, name = metric.replace("accuracy", "weighted.recall").split(".")
            truth = np.average(values[name], weights=shares if kind == "weighted" else None)
            low, high = seen.interval(metric)
            hits.append(low <= truth <= high)
    return {metric: np.mean(hits) for metric, hits in covered.items()}


def winners(trials):
    """The share of comparisons that name a winner; refused ones are left out."""
    found = {}
    for rows, metric, options in trials:
        with suppress(ValueError):
            result = compare(*rows, metric=metric, **options)
            found.setdefault(metric, []).append(result.winner is not None)
    return {metric: np.mean(named) for metric, named in found.items()}


def two_class_ties(rng, draws, cases, prevalence, alike):
    """Models with the same true rates or, if not alike, the same F1 from opposite trade-offs."""
    metrics = ["accuracy", "precision", "recall", "f1", "mcc", "balanced_accuracy"]

    def trials():
        for _ in range(draws):
            actual, shared = rng.random(cases) < prevalence, rng.random(cases)
            overlap, rates = rng.uniform(0, 0.9), rng.uniform(0.55, 0.95, 2)
            models = []
            for precision, recall in (rates, rates if alike else rates[::-1]):
                alarms = prevalence * recall * (1 / precision - 1) / (1 - prevalence)
                luck = np.where(rng.random(cases) < overlap, shared, rng.random(cases))
                models.append(luck < np.where(actual, recall, alarms))
            for metric in metrics if alike else ["f1"]:
                yield (actual, *models), metric, {}

    return winners(trials())


def many_class_ties(rng, draws, classes, cases, rarest):
    def trials():
        for _ in range(draws):
            actual = rng.choice(classes, cases, p=class_shares(classes, rarest))
            recall, shared = rng.uniform(0.4, 0.95, classes), rng.random(cases)
            overlap, models = rng.uniform(0, 0.9), []
            for _ in "ab":
                luck = np.where(rng.random(cases) < overlap, shared, rng.random(cases))
                wrong = (actual + rng.integers(1, classes, cases)) % classes
                models.append(np.where(luck < recall[actual], actual, wrong))
            for metric in AVERAGES:
                yield (actual, *models), metric, {}

    return winners(trials())


def promises(rng, draws, metric, target, cases, prevalence, apart, ceiling=1.0, step=0.0):
    """Normal scores. A `ceiling` flips labels so that precision levels off; `step` makes ties."""

    def truth(threshold):
        cut = threshold - step / 2
        high, low = prevalence * stats.norm.sf(cut - apart), (1 - prevalence) * stats.norm.sf(cut)
        return {"precision": ceiling * high / (high + low), "recall": high / prevalence}

    grid = truth(np.arange(-6, 8, step or 0.001))
    other = "recall" if metric == "precision" else "precision"
    best = np.max(grid[other][grid[metric] >= target], initial=0)
    found, broken, naive_broken = [], 0, 0
    for _ in range(draws):
        high = rng.random(cases) < prevalence
        scores = rng.normal(apart * high)
        scores = np.round(scores / step) * step if step else scores
        sweep = Sweep.from_scores(high & (rng.random(cases) < ceiling), scores)
        reached = np.flatnonzero(getattr(sweep, metric) >= target)
        if len(reached):
            naive = sweep.thresholds[reached[-1 if metric == "precision" else 0]]
            naive_broken += truth(naive)[metric] < target
        with suppress(ValueError):
            found.append(truth(getattr(sweep, f"for_{metric}")(target).threshold))
            broken += found[-1][metric] < target
    return {
        "found": len(found) / draws,
        "broken": broken / draws,
        "naive_broken": naive_broken / draws,
        "other": np.mean([row[other] for row in found]) if found else None,
        "best_other": best,
    }


def settings(keys, *rows):
    return [dict(zip(keys.split(), row, strict=False)) for row in rows]


MANY = "draws classes cases rarest"
STUDIES = {
    two_class_coverage: settings(
        "draws cases prevalence", *itertools.product([4000], [20, 100, 1000], [0.02, 0.1, 0.5])
    ),
    worst_point: settings("draws cases", (0, 20)),
    many_class_coverage: settings(
        MANY,
        (2000, 3, 30, 1),
        (2000, 3, 100, 0.1),
        (2000, 3, 3000, 0.1),
        (2000, 10, 360, 1),
        (2000, 10, 1000, 0.02),
        (2000, 200, 3000, 1),
        (2000, 1000, 50_000, 1),
    ),
    two_class_ties: settings(
        "draws cases prevalence alike",
        *[
            (4000, cases, prevalence, alike)
            for cases, prevalence in [(30, 0.5), (200, 0.05), (200, 0.5), (5000, 0.1)]
            for alike in (True, False)
        ],
    ),
    many_class_ties: settings(
        MANY, (4000, 3, 30, 1), (4000, 3, 100, 0.1), (4000, 10, 1000, 0.02), (4000, 200, 3000, 1)
    ),
    promises: settings(
        "draws metric target cases prevalence apart ceiling step",
        (4000, "precision", 0.8, 5000, 0.1, 2.5),
        (4000, "precision", 0.9, 500, 0.3, 2.0),
        (4000, "precision", 0.8, 5000, 0.1, 2.5, 1.0, 0.25),
        (4000, "precision", 0.8, 2000, 0.5, 4.0, 0.79),
        (4000, "recall", 0.9, 5000, 0.1, 2.5),
        (4000, "recall", 0.8, 300, 0.1, 2.0),
    ),
}


def run(study, setting):
    rng = np.random.default_rng(zlib.crc32(f"{study.__name__}{setting}".encode()))
    found = study(rng, **setting)
    return {
        **setting,
        "found": {k: v if v is None else round(float(v), 6) for k, v in found.items()},
    }


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        jobs = {s.__name__: [pool.submit(run, s, row) for row in STUDIES[s]] for s in STUDIES}
        results = {name: [job.result() for job in rows] for name, rows in jobs.items()}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    print(f"wrote {RESULTS}")

"""How often the report finds a change that is not there, misses one, or warns needlessly."""

from collections import Counter

import numpy as np

from fourfold import evaluate
from fourfold.evaluation.wording.notes import CHECKS

from ..harness import study


def noted(note, report):
    note([change["p_value"] for change in report.changes])
    note([record["low"] or 0 for record in report.to_records()[:20]])
    return report


def drawn(rng, cases, sampling):
    """Each case's luck for two models, which share some of it, and how the cases were sampled."""
    shared, options = rng.random(cases), {}
    luck = [np.where(rng.random(cases) < 0.6, shared, rng.random(cases)) for _ in "ab"]
    if sampling == "groups":  # each model has whole groups on which it does well or badly
        group = options["groups"] = rng.randint(cases // 10, size=cases)
        luck = [np.where(rng.random(cases) < 0.4, rng.random(cases)[group], x) for x in luck]
    if sampling == "weights":
        options["weights"] = rng.lognormal(0, 0.7, cases)
    return luck, options


def shares_found(reports):
    """The share of reports with a change overall, with one in any part, and with one in part 0."""
    found = []
    for report in reports:
        parts = {c["label"] if c["segment"] is None else c["segment"] for c in report.changes}
        found.append([None in parts, bool(parts - {None}), 0 in parts])
    return dict(zip(("overall", "parts", "planted"), np.mean(found, axis=0), strict=True))


@study(
    "draws cases segments sampling drop",
    (400, 200, 4, "plain", 0),
    (400, 5000, 5, "plain", 0),
    (200, 20000, 200, "plain", 0),
    (400, 5000, 20, "groups", 0),
    (400, 5000, 20, "weights", 0),
    (100, 5000, 5, "plain", 0.2),
    (100, 5000, 5, "groups", 0.2),
    small={"draws": 1, "cases": 200, "segments": 3},
)
def report_by_segments(rng, note, draws, cases, segments, sampling, drop):
    """The models are equally good, except that recall may drop in the first segment."""

    def report():
        actual, by = rng.random(cases) < 0.2, rng.randint(segments, size=cases)
        (old, new), options = drawn(rng, cases, sampling)
        models = {
            "old": old < np.where(actual, 0.8, 0.08),
            "new": new < np.where(actual, 0.8 - drop * (by == 0), 0.08),
        }
        return noted(note, evaluate(actual, models, by=by, **options))

    return shares_found(report() for _ in range(draws))


@study(
    "draws cases classes sampling drop",
    (400, 300, 5, "plain", 0),
    (400, 5000, 20, "groups", 0),
    (400, 5000, 20, "weights", 0),
    (200, 50000, 1000, "plain", 0),
    (50, 50000, 1000, "plain", 0.5),
    small={"draws": 1, "cases": 200, "classes": 3},
)
def report_by_classes(rng, note, draws, cases, classes, sampling, drop):
    """The models are equally good, except that recall may drop in the first class."""

    def report():
        actual = rng.randint(classes, size=cases)
        luck, options = drawn(rng, cases, sampling)
        recalls = 0.75, 0.75 - drop * (actual == 0)
        models = {
            name: np.where(x < recall, actual, (actual + rng.randint(1, 4, cases)) % classes)
            for name, x, recall in zip(("old", "new"), luck, recalls, strict=True)
        }
        return noted(note, evaluate(actual, models, **options))

    return shares_found(report() for _ in range(draws))


def healthy(rng):
    """A useful model, tested on enough cases: at least 40 expected in each class and segment."""
    classes, segments = rng.choice([2, 2, 3, 10]), rng.randint(2, 6)
    shares = np.geomspace(1, rng.uniform(0.05, 1), classes)
    shares /= shares.sum()
    cases = int(rng.uniform(40, 200) * segments / shares[-1])
    actual, by = rng.choice(classes, cases, p=shares), rng.randint(segments, size=cases)
    evidence = rng.normal(size=(cases, classes)) + rng.uniform(1, 3) * np.eye(classes)[actual]
    if classes == 2 and rng.random() < 0.5:
        return evaluate(actual, scores=evidence[:, 1] - evidence[:, 0], by=by)
    return evaluate(actual, (evidence + np.log(shares) / 2).argmax(axis=1), by=by)


@study("draws", (1000,), small={"draws": 3})
def report_notes(rng, note, draws):
    """How often each note fires on healthy data, and how often a weak spot is claimed."""
    fired = Counter()
    for _ in range(draws):
        findings = noted(note, healthy(rng))._findings
        fired.update(check.__name__ for check in CHECKS if any(check(findings)))
        fired["weak_segment"] += any(w.breakdown.kind == "segment" for w in findings.weaknesses)
    return {name: fired[name] / draws for name in (*(c.__name__ for c in CHECKS), "weak_segment")}

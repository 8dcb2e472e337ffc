"""Each safeguard, switched on and off, in a setting that needs it."""

import math
from contextlib import nullcontext, suppress
from unittest.mock import patch

import numpy as np

from fourfold.averages import Macro
from fourfold.stats import estimates, intervals
from fourfold.stats.areas import Area
from fourfold.stats.clusters import Clusters
from fourfold.stats.estimates import Estimate, OfCounts

from ..harness import study_of
from .at_random import WORLDS, trials

BIASES, FREEDOM = Macro.biases.func, Clusters.degrees_of_freedom
UNSEEN_WEIGHTS = intervals.unseen_weights


def only_bias(kept):
    return patch.object(Macro, "biases", property(lambda self: BIASES(self) * kept))


def without_kish(clusters, sizes, influence, variance):
    return FREEDOM(clusters, sizes > 0, influence, variance)


def without_satterthwaite(clusters, sizes, influence, variance):
    return FREEDOM(clusters, sizes, 0 * influence, variance)


def as_light_as_a_hit(tally):
    return type(tally.cells)(*[UNSEEN_WEIGHTS(tally).tp] * 4)


SWITCHES = {
    "Unseen cases": patch.object(Macro, "unseen", lambda *_: (0, 0)),
    "Unseen false alarm": patch.object(Area, "unseen", Estimate.unseen),
    "Unseen weight": patch.object(intervals, "unseen_weights", as_light_as_a_hit),
    "Unseen cluster size": patch.object(Estimate, "unseen_size", 1),
    "Small classes": patch.object(estimates, "SMALL_CLASS_FACTOR", 0),
    "Bias, random class sizes": only_bias([0, 1]),
    "Bias, fixed class sizes": only_bias([1, 0]),
    "Undefined classes": patch.object(Macro, "undefined", 0),
    "Least variance, counts": patch.object(OfCounts, "least_variance", 0),
    "Least variance, areas": patch.object(Area, "least_variance", 0),
    "Least design effect": patch.object(intervals, "UNSEEN", 1e-9),
    "Uneven clusters": patch.object(Clusters, "degrees_of_freedom", without_kish),
    "Dominant clusters": patch.object(Clusters, "degrees_of_freedom", without_satterthwaite),
}


def of_two(kind, metric, rows, skill, **more):
    plain = {"prevalence": 0.5, "scatter": 1, "cut": skill / 2, "rival": "alike", "overlap": 0.5}
    return {"kind": kind, "metric": metric, "rows": rows, "skill": skill} | plain | more


def of_many(kind, metric, rows, classes, skill, **more):
    plain = {"power": 0, "fixed": False, "decline": 0, "mistakes": "even", "rival": "alike"}
    named = {"kind": kind, "metric": metric, "rows": rows, "classes": classes, "skill": skill}
    return named | plain | {"overlap": 0.5} | more


COVERAGE = {
    "Unseen cases": of_many("classes", "macro.recall", 45, 3, 3),
    "Unseen false alarm": of_two(
        "scores", "average_precision", 300, 1.5, prevalence=0.8, scatter=0.4
    ),
    "Unseen weight": of_two(
        "counts", "recall", 200, 3, prevalence=0.1, weights="by prediction", heavy=20
    ),
    "Unseen cluster size": of_two("scores", "roc_auc", 1500, 3, groups=20, alike=0.7),
    "Small classes": of_many("classes", "macro.recall", 200, 100, 0, fixed=True),
    "Bias, random class sizes": of_many(
        "classes", "macro.recall", 2000, 600, 3, power=1, decline=6
    ),
    "Bias, fixed class sizes": of_many("classes", "macro.precision", 5000, 1000, 1, fixed=True),
    "Undefined classes": of_many(
        "label sets",
        "macro.precision",
        500,
        60,
        2,
        power=1,
        decline=7,
        mistakes="with hits",
        density=2,
    ),
    "Least design effect": of_two("counts", "recall", 1200, 4, groups=20, alike=0.8),
}
TIES = {
    "Uneven clusters": of_two(
        "counts", "recall", 2000, 1.5, groups=20, skew=1.5, alike=0.4, rival="steady"
    ),
    "Least variance, counts": of_two(
        "counts",
        "recall",
        40,
        2.5,
        cut=1.5,
        weights="by prediction",
        heavy=10,
        overlap=0,
        prevalence=0.15,
    ),
    "Least variance, areas": of_two(
        "scores",
        "roc_auc",
        300,
        2.5,
        rival="scattered",
        weights="by prediction",
        heavy=20,
        prevalence=0.05,
        overlap=0,
    ),
    "Dominant clusters": of_two(
        "counts", "recall", 3000, 3.2, groups=60, alike=0.9, rival="steady"
    ),
}


@study_of(
    [
        {"draws": 1000, "safeguard": name, "figure": figure, **setting}
        for figure, settings in [("coverage", COVERAGE), ("false winners", TIES)]
        for name, setting in settings.items()
    ],
    small={"draws": 1},
)
def safeguards(rng, note, draws, safeguard, figure, kind, **setting):
    world, found = WORLDS[kind](**setting), {}
    models = [world.model()] if figure == "coverage" else [world.model(), world.tied()]
    truth, state = world.truth(models[0]), rng.get_state()
    for name, switch in [("with", nullcontext()), ("without", SWITCHES[safeguard])]:
        rng.set_state(state)  # the same test sets both times
        holds = []
        with switch:
            for _ in range(draws):
                first, *rivals = trials(rng, world, kind, True, *models)
                with suppress(ValueError):
                    low, high = note(first.difference(*rivals) if rivals else first.interval())
                    if not math.isnan(low):
                        holds.append(not low <= 0 <= high if rivals else low <= truth <= high)
        found[name] = np.mean(holds)
    return found

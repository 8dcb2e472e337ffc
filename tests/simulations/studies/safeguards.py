"""Each safeguard, switched on and off, in a setting where the published method fails."""

import math
from contextlib import nullcontext, suppress
from unittest.mock import patch

import numpy as np

from fourfold.averages import Macro
from fourfold.stats import intervals, significance

from ..harness import study_of
from .at_random import WORLDS, trials

BIASES, UNSEEN_WEIGHTS = Macro.biases.func, intervals.unseen_weights


def only_bias(kept):
    return patch.object(Macro, "biases", property(lambda self: BIASES(self) * kept))


def as_light_as_a_hit(tally):
    return type(tally.cells)(*[UNSEEN_WEIGHTS(tally).tp] * 4)


SWITCHES = {
    "Unseen case": patch.object(intervals, "unseen_weights", as_light_as_a_hit),
    "Least variance": patch.object(significance, "LEAST_DISAGREEMENTS", 0),
    "Small classes, of random sizes": only_bias([0, 1]),
    "Small classes, of fixed sizes": only_bias([1, 0]),
    "Small classes, never predicted": patch.object(Macro, "shortfall", 0),
}


def of_two(kind, metric, rows, skill, **more):
    plain = {"prevalence": 0.5, "scatter": 1, "cut": skill / 2, "rival": "alike", "overlap": 0.5}
    return {"kind": kind, "metric": metric, "rows": rows, "skill": skill} | plain | more


def of_many(kind, metric, rows, classes, skill, **more):
    plain = {"power": 0, "fixed": False, "decline": 0, "mistakes": "even", "rival": "alike"}
    named = {"kind": kind, "metric": metric, "rows": rows, "classes": classes, "skill": skill}
    return named | plain | {"overlap": 0.5} | more


SELDOM = {"power": 1, "decline": 7, "mistakes": "with hits", "density": 2}
AUDIT = {"weights": "by prediction", "heavy": 20, "prevalence": 0.1}
COVERAGE = {
    "Unseen case": of_two("counts", "recall", 200, 3, **AUDIT),
    "Small classes, of random sizes": of_many(
        "classes", "macro.recall", 2000, 600, 3, power=1, decline=6
    ),
    "Small classes, of fixed sizes": of_many(
        "classes", "macro.precision", 5000, 1000, 1, fixed=True
    ),
    "Small classes, never predicted": of_many(
        "label sets", "macro.precision", 500, 60, 2, **SELDOM
    ),
}
TIES = {"Least variance": of_two("counts", "recall", 200, 3, overlap=0, **AUDIT)}


@study_of(
    [
        {"draws": 500, "safeguard": name, "figure": figure, **setting}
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
                first, *rivals = trials(rng, world, kind, "paired", *models)
                with suppress(ValueError):
                    low, high = note(first.difference(*rivals) if rivals else first.interval())
                    if not math.isnan(low):
                        holds.append(not low <= 0 <= high if rivals else low <= truth <= high)
        found[name] = np.mean(holds)
    return found

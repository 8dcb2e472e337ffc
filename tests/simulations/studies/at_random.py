"""Settings that nobody chose: every feature of the test set is drawn at random.

The methods were settled on the settings of `DEVELOPMENT`, and the stored results are those of
`PUBLISHED`. Whoever tunes a method on the published settings should draw new ones.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import logit, stdtrit

from fourfold import Confusion, Counts, PerClass, Sweep, compare, difference

from ..harness import study_of
from ..scoring import AREAS, OPTIONS
from ..textbook import linearised, wald
from ..worlds import LabelSets, ManyClasses, TwoClasses

DEVELOPMENT, PUBLISHED = 1, 3
DRAWS = 800
WORLDS = {
    "counts": TwoClasses,
    "ratios": TwoClasses,
    "scores": TwoClasses,
    "classes": ManyClasses,
    "label sets": LabelSets,
}
COUNTERS = {
    "counts": Counts.from_labels,
    "ratios": Counts.from_labels,
    "scores": Sweep.from_scores,
    "classes": Confusion.from_labels,
    "label sets": PerClass.from_label_sets,
}
MACRO = ["macro.precision", "macro.recall", "macro.f1"]
METRICS = {
    "counts": [
        *("precision", "recall", "specificity", "f1", "fbeta"),
        *("accuracy", "balanced_accuracy", "mcc"),
    ],
    "ratios": ["positive_likelihood_ratio", "negative_likelihood_ratio", "precision at 1%"],
    "scores": AREAS,
    "classes": [*MACRO, *MACRO, "weighted.precision", "weighted.f1", "micro.f1", "kappa"],
    "label sets": [*MACRO, "micro.precision", "micro.recall", "micro.f1"],
}


class Dice:
    """Draws plain, rounded values, which the stored results can hold."""

    def __init__(self, seed):
        self.rng = np.random.RandomState(seed)

    def one_of(self, *choices):
        return choices[self.rng.randint(len(choices))]

    def between(self, low, high):
        return round(self.rng.uniform(low, high), 2)

    def on_log_scale(self, low, high):
        return round(float(np.exp(self.rng.uniform(np.log(low), np.log(high)))), 3)


def two_classes(dice):
    prevalence = dice.on_log_scale(0.02, 0.6)
    skill = dice.one_of(*[dice.between(0.8, 3.5)] * 3, dice.between(3.5, 5))  # or excellent
    return {
        "rows": min(round(dice.on_log_scale(15, 500) / prevalence), 3000),
        "prevalence": prevalence,
        "skill": skill,
        "scatter": dice.on_log_scale(0.7, 1.6),
        "cut": round(skill * dice.between(0.35, 0.75), 2),
        "rival": dice.one_of("alike", "eager", "scattered"),
        "weights": dice.one_of(*["none"] * 4, "at random", "by class", "by prediction"),
    }


def many_classes(dice, most, weights):
    classes = round(dice.on_log_scale(3, most))
    return {
        "rows": int(np.clip(classes * dice.on_log_scale(5, 100), 40, 3000)),
        "classes": classes,
        "power": dice.one_of(0, dice.between(0.3, 1.3)),
        "fixed": False,
        "skill": dice.one_of(*[dice.between(0.5, 3.5)] * 3, dice.between(3.5, 5)),
        "decline": dice.between(0, 2.5),
        "mistakes": dice.one_of("even", "common", "next"),
        "rival": dice.one_of("alike", "level", "elsewhere"),
        "weights": dice.one_of(*["none"] * 4, "at random", weights),
    }


def draw_setting(dice, kind):
    if kind == "classes":
        setting = many_classes(dice, 500, "by class")
    elif kind == "label sets":
        setting = many_classes(dice, 60, "by prediction") | {"density": dice.between(0.5, 3)}
        setting["rows"] = min(setting["rows"], 1000)
    else:
        setting = two_classes(dice)
    setting |= {"metric": dice.one_of(*METRICS[kind]), "overlap": dice.between(0, 0.9)}
    if setting["weights"] != "none":
        setting["heavy"] = dice.on_log_scale(2, 20)
    designs = ["paired"] * 6 + ["separate", "tiny segment"]
    if dice.one_of(True, True, False, False, False):
        many = round(dice.on_log_scale(15, max(15, min(200, setting["rows"] / 2))))
        setting |= {
            "groups": dice.one_of(many, round(dice.on_log_scale(3, 14))),
            "skew": dice.one_of(0, dice.between(0.3, 1.5)),
            "alike": dice.between(0, 0.6),
            "ease": dice.one_of(0, dice.between(0, 0.6)),
            "rival": dice.one_of(setting["rival"], "steady"),
        }
        if setting["groups"] < 15 and kind != "label sets" and dice.one_of(True, False):
            setting["rows"] = min(setting["groups"] * round(dice.on_log_scale(200, 1000)), 6000)
        designs.append("shared groups")
    elif kind == "classes" and setting["weights"] == "none":
        setting["fixed"] = dice.one_of(True, False)
    if setting["metric"] == "precision at 1%":  # which `compare` does not take
        designs = designs[6:]
    if setting["metric"] in MACRO and setting["rows"] < 30 * setting["classes"] ** (
        1 + setting["power"]
    ):
        designs = designs[:6]  # `difference` refuses samples that lack different classes
    if "classes" in setting:
        designs = [design for design in designs if design != "tiny segment"]
    setting["design"] = dice.one_of(*designs)
    if setting["design"] == "tiny segment":
        setting["segment"] = round(dice.on_log_scale(4, 40))  # its positives
    return {"draws": DRAWS, "kind": kind, **setting}


def draw_settings(seed, rounds=12):
    dice = Dice(seed)
    kinds = {"counts": 3, "ratios": 1, "scores": 2, "classes": 4, "label sets": 2}
    return [draw_setting(dice, kind) for kind, n in kinds.items() for _ in range(n * rounds)]


@dataclass
class Trial:
    """One model on one test set."""

    kind: str
    metric: str
    actual: np.ndarray
    output: np.ndarray
    drawn: dict
    first_id: int = 0  # of its groups
    groups: int = 0  # in the whole test set, of which this may be a segment

    @cached_property
    def ours(self):
        """The package's result, and the metric's name in it."""
        ids = {"groups": self.drawn["groups"] + self.first_id} if self.is_grouped else {}
        result = COUNTERS[self.kind](self.actual, self.output, **self.drawn | ids)
        if self.metric == "precision at 1%":
            return result.at_prevalence(0.01), "precision"
        return result, self.metric

    @cached_property
    def textbook(self):
        value, influence = linearised(self.metric, self.actual, self.output, **self.drawn)
        return value, np.pad(influence, (0, max(self.groups - len(influence), 0)))

    @property
    def is_grouped(self):
        return self.drawn["groups"] is not None

    def part(self, rows):
        drawn = {name: None if x is None else x[rows] for name, x in self.drawn.items()}
        groups = self.drawn["groups"].max() + 1
        return replace(
            self, actual=self.actual[rows], output=self.output[rows], drawn=drawn, groups=groups
        )

    def interval(self):
        result, name = self.ours
        ours = result.interval(name, **OPTIONS.get(name, {}))
        if self.kind != "ratios":
            return ours
        with np.errstate(divide="ignore"):
            return logit(ours) if name == "precision" else np.log(ours)

    def difference(self, other):
        """Our interval for the difference, which is paired if the test set is the same."""
        options = OPTIONS.get(self.metric, {})
        if other.actual is self.actual:
            rows = self.actual, self.output, other.output
            return compare(*rows, metric=self.metric, **self.drawn, **options).interval
        return difference(self.ours[0], other.ours[0], metric=self.ours[1], **options).interval

    def textbook_difference(self, other):
        (a, of_a), (b, of_b) = self.textbook, other.textbook
        with np.errstate(invalid="ignore"):
            is_paired = other.actual is self.actual or self.groups
            return a - b, of_a - of_b if is_paired else np.r_[of_a, -of_b]

    def against(self, other):
        return self.difference(other), wald(*self.textbook_difference(other), self.is_grouped)


def trials(rng, world, kind, design, *models, segment=None):
    """The models on one test set, on its two halves, or on a test set each."""
    if design == "paired":
        (actual, *outputs), drawn = world.draw(rng, *models)
        return [Trial(kind, world.metric, actual, output, drawn) for output in outputs]
    if design == "shared groups":
        first, *others = trials(rng, world, kind, "paired", *models)
        half = rng.random(len(first.actual)) < 0.5
        return [first.part(half), *(other.part(~half) for other in others)]
    worlds = [world] * len(models)
    if design == "tiny segment":
        rows = min(round(segment / world.prevalence), world.rows)
        worlds[0] = replace(world, rows=rows, groups=min(world.groups, rows))
    first, *others = (
        trials(rng, w, kind, "paired", m)[0] for w, m in zip(worlds, models, strict=True)
    )
    return [replace(first, first_id=10**6), *others]  # its groups are not the others'


def weakened(world, rival, pairs):
    """The rival, made worse by a little more than the margin of error that a few sets show."""
    variances = [np.sum(a.textbook_difference(b)[1] ** 2) for a, b in pairs]
    error = np.sqrt(np.median([v for v in variances if 0 < v < np.inf] or 1))
    aim = (
        world.truth(rival)
        - (0.5 + stdtrit(world.groups - 1 if world.groups else np.inf, 0.975)) * error
    )
    # A lower skill raises a negative likelihood ratio, so there the "weaker" model is the better.
    sign = -1 if world.metric == "negative_likelihood_ratio" else 1
    for change in np.geomspace(0.03, 4, 50):
        weaker = replace(rival, skill=rival.skill - sign * change)
        if world.metric == "specificity":  # which the skill does not affect
            weaker = replace(rival, cut=rival.cut - change)
        if world.truth(weaker) <= aim:
            break
    return weaker


@study_of(draw_settings(PUBLISHED), small={"draws": 1}, every=7)
def at_random(rng, note, draws, kind, design, segment=None, **setting):
    """A's interval, its difference from a rival that ties, and now and then from a weaker one."""
    world, found = WORLDS[kind](**setting), defaultdict(list)
    a, rival = world.model(), world.tied()
    draw = partial(trials, rng, world, kind, design, a, segment=segment)
    truth, weaker = world.truth(a), weakened(world, rival, [draw(rival) for _ in range(5)])

    def record(what, intervals, outcome):
        for who, (low, high) in zip(("ours", "textbook"), intervals, strict=True):
            found[f"{who} {what}"].append(outcome(low, high))
        note(np.arcsinh(intervals[0]))

    for number in range(draws):
        first, tied, *worse = draw(rival) if number % 4 else draw(rival, weaker)
        # The package refuses too few groups, and a difference in an undefined or infinite metric.
        with suppress(ValueError):
            intervals = first.interval(), wald(*first.textbook, first.is_grouped)
            if not np.isnan(intervals[0][0]):
                record("coverage", intervals, lambda low, high: low <= truth <= high)
            if np.isfinite(intervals[1]).all():
                record("width", intervals, lambda low, high: high - low)
            record("false winners", first.against(tied), lambda low, high: low > 0 or high < 0)
            for other in worse:
                record("power", first.against(other), lambda low, high: low > 0)
    return {key: (np.median if "width" in key else np.mean)(x) for key, x in found.items()}

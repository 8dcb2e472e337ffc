"""Rows that belong together: intervals, comparisons and promises."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from fourfold import Confusion, Counts, Sweep

from ..harness import study
from ..scoring import Coverage, of_curve, of_matrix, of_table, winners
from .intervals import class_shares

LEVELS = ndtri((np.arange(40) + 0.5) / 40)
CUTS = np.linspace(16, -16, 641)


def draw_groups(rng, groups, rows):
    """Each row's group. `rows` is a number, or "skewed" for lognormal sizes."""
    sizes = np.ceil(rng.lognormal(2, 1.2, groups)).astype(int) if rows == "skewed" else rows
    return np.repeat(np.arange(groups), sizes)


@dataclass(frozen=True)
class Model:
    """A group's recall is expit(skill + spread * normal), and likewise its specificity.

    A share of groups is `lost`: nearly all their positives are missed.
    """

    skill: float
    spread: float
    lost: float = 0
    lean: float = 0  # added to every score

    def scores(self, rng, actual, group, shared=None):
        kinds = rng.choice(LEVELS, (2, group.max() + 1))
        level = self.skill + self.spread * kinds[1 * actual, group]
        level -= 8 * actual * (rng.random(group.max() + 1) < self.lost)[group]
        noise = rng.logistic(size=len(group))
        if shared is not None:
            noise = np.where(rng.random(len(group)) < 0.5, shared, noise)
        return np.where(actual, level, -level) + noise + self.lean

    def rates(self, cuts):
        """The true recall and false positive rate at each threshold."""
        level, cuts = self.skill + self.spread * LEVELS, np.reshape(cuts, (-1, 1)) - self.lean
        found = (1 - self.lost) * expit(level - cuts) + self.lost * expit(level - 8 - cuts)
        return found.mean(1), expit(-level - cuts).mean(1)

    def truth(self, prevalence):
        recall, alarms = self.rates(0)
        table = of_table(recall[0], alarms[0], prevalence)
        return table | of_curve(*self.rates(CUTS), prevalence)


@study(
    "draws groups rows spread skill lost whole",
    (2000, 20, 20, 1.5, 1),
    (2000, 200, 5, 2, 1),
    (2000, 50, "skewed", 1.5, 1),
    (2000, 15, "skewed", 1, 1),
    (2000, 200, 5, 0, 1),
    (2000, 15, 40, 0.7, 0),
    (2000, 30, 20, 2, 4),
    (2000, 40, "skewed", 2, 4),
    (2000, 25, 20, 0, 4.5, 0.05),
    (2000, 40, 10, 1.5, 2, 0, True),
    (2000, 16, 6, 2.5, 1.5),
    (2000, 100, 30, 1, 3, 0.02),
    (2000, 25, "skewed", 1, 2, 0, True),
    small={"draws": 2},
)
def group_coverage(rng, note, draws, groups, rows, spread, skill, lost=0, whole=False):
    """Half the rows are positive: at random, or else `whole` groups at a time."""
    model, covered = Model(skill, spread, lost), Coverage(note)
    truth = model.truth(0.5)
    for _ in range(draws):
        group = draw_groups(rng, groups, rows)
        actual = rng.random(groups)[group] < 0.5 if whole else rng.random(len(group)) < 0.5
        scores = model.scores(rng, actual, group)
        counts = Counts.from_labels(actual, scores > 0, groups=group)
        covered.add(counts, truth, "precision", "recall", "f1")
        sweep = Sweep.from_scores(actual, scores, groups=group)
        covered.add(sweep, truth, "average_precision", "roc_auc")
        covered.add(Counts.from_labels(actual, scores > 0), truth, "recall", prefix="naive ")
    return covered.shares()


def draw_classes(rng, shares, skills, spread, group):
    """Half of a group's rows are of its own class, and a mistake names the next class."""
    groups, classes = group.max() + 1, len(shares)
    own, other = (rng.choice(classes, size, p=shares) for size in (groups, len(group)))
    actual = np.where(rng.random(len(group)) < 0.5 * (spread > 0), own[group], other)
    chance = expit(skills[actual] + spread * rng.choice(LEVELS, groups)[group])
    return actual, np.where(rng.random(len(group)) < chance, actual, (actual + 1) % classes)


@study(
    "draws groups rows spread classes",
    (1000, 20, 20, 1.5, 3),
    (1000, 200, 5, 2, 10),
    (1000, 50, "skewed", 1.5, 5),
    (1000, 15, "skewed", 1, 3),
    (1000, 30, 10, 2.5, 6),
    small={"draws": 2},
)
def group_averages(rng, note, draws, groups, rows, spread, classes):
    shares, skills = class_shares(classes, 0.2), np.linspace(2.5, 0.5, classes)
    covered = Coverage(note)
    recall = expit(skills[:, None] + spread * LEVELS).mean(1)
    truth = of_matrix(np.diag(shares * recall) + np.roll(np.diag(shares * (1 - recall)), 1, 1))
    for _ in range(draws):
        group = draw_groups(rng, groups, rows)
        seen = Confusion.from_labels(
            *draw_classes(rng, shares, skills, spread, group), groups=group
        )
        covered.add(seen, truth, "macro.recall", "macro.f1", "kappa")
    return covered.shares()


def tied(a, b, metric, prevalence):
    """Model `b`, with the skill at which it ties with `a`."""
    aim = a.truth(prevalence)[metric]

    def gap(skill):
        return replace(b, skill=skill).truth(prevalence)[metric] - aim

    return replace(b, skill=brentq(gap, -1, 8, xtol=1e-10))


@study(
    "draws groups rows spread unlike",
    (1000, 200, 10, 1.8, ""),
    (1000, 15, "skewed", 1.5, ""),
    (1000, 20, 20, 1.5, "steady"),
    (1000, 50, "skewed", 1.5, "steady"),
    (1000, 30, 10, 1.5, "eager"),
    (1000, 300, 1, 0, "eager"),
    (1000, 100, 1, 2, "steady"),
    (1000, 60, 20, 0, "brittle"),
    (1000, 15, 30, 2, "eager"),
    (1000, 150, 6, 1, "brittle"),
    small={"draws": 1},
)
def group_ties(rng, note, draws, groups, rows, spread, unlike):
    """The second model is like the first, or `steady` from group to group, or `eager` to flag.

    A `brittle` one is wholly lost on one group in twenty.
    """
    a = Model(1.5, spread)
    kinds = {"steady": {"spread": 0}, "eager": {"lean": 1}, "brittle": {"lost": 0.05}}
    b = replace(a, **kinds.get(unlike, {}))
    metrics = ("recall", "fbeta", "cost", "average_precision", "roc_auc")
    rivals = {metric: tied(a, b, metric, 0.3) for metric in metrics}

    def trials():
        for _ in range(draws):
            group = draw_groups(rng, groups, rows)
            actual, shared = rng.random(len(group)) < 0.3, rng.logistic(size=len(group))
            first = a.scores(rng, actual, group, shared)
            for metric, rival in rivals.items():
                pair = first, rival.scores(rng, actual, group, shared)
                pair = pair if metric in metrics[3:] else [scores > 0 for scores in pair]
                yield (actual, *pair), metric, {"groups": None if rows == 1 else group}

    return winners(trials(), note)


@study(
    "draws groups rows spread classes",
    (1000, 20, 20, 1.5, 3),
    (2000, 50, "skewed", 1.5, 10),
    small={"draws": 1},
)
def group_average_ties(rng, note, draws, groups, rows, spread, classes):
    """The models have the same recall in each class, but only one varies from group to group."""
    shares, skills = class_shares(classes, 0.2), np.linspace(2.5, 0.5, classes)
    recall = expit(skills[:, None] + spread * LEVELS).mean(1)

    def trials():
        for _ in range(draws):
            group = draw_groups(rng, groups, rows)
            actual, a = draw_classes(rng, shares, skills, spread, group)
            b = np.where(rng.random(len(a)) < recall[actual], actual, (actual + 1) % classes)
            for metric in ("accuracy", "macro.f1", "kappa"):
                yield (actual, a, b), metric, {"groups": group}

    return winners(trials(), note)


@study(
    "draws metric target groups rows spread skill lost",
    (1000, "precision", 0.8, 200, 10, 1.8, 2),
    (1000, "precision", 0.7, 30, 30, 1.5, 2),
    (1000, "precision", 0.7, 60, "skewed", 1.5, 2),
    (1000, "recall", 0.8, 200, 10, 1.8, 2),
    (1000, "recall", 0.7, 15, 40, 1.5, 2),
    (1000, "recall", 0.8, 50, "skewed", 1.5, 2),
    (1000, "recall", 0.9, 60, 20, 0, 3, 0.05),
    (1000, "recall", 0.9, 100, 6, 2.5, 3),
    (1000, "precision", 0.85, 40, 50, 1, 3),
    small={"draws": 3},
)
def group_promises(rng, note, draws, metric, target, groups, rows, spread, skill, lost=0):
    model = Model(skill, spread, lost)
    figures = dict.fromkeys(["found", "broken", "naive_found", "naive_broken"], 0)
    for _ in range(draws):
        group = draw_groups(rng, groups, rows)
        actual = rng.random(len(group)) < 0.3
        scores = model.scores(rng, actual, group)
        for prefix, ids in [("", group), ("naive_", None)]:
            with suppress(ValueError):
                choice = getattr(Sweep.from_scores(actual, scores, groups=ids), f"for_{metric}")
                [recall], [alarms] = model.rates(note(choice(target).threshold))
                figures[f"{prefix}found"] += 1 / draws
                figures[f"{prefix}broken"] += (
                    of_table(recall, alarms, 0.3)[metric] < target
                ) / draws
    return figures

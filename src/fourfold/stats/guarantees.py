"""Which thresholds can guarantee a precision or a recall, though the best will be picked."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Self

import numpy as np

from ..formulas import METRICS, Formulas, Metric, ratio
from ..read.values import Array
from ..sample import Sample
from .exact import binomial_tail, z_score

FIRST_BLOCK = 32
ROWS_AT_ONCE = 4096
UNSEEN = 3  # the rule of three: a sample can miss a kind of case that it should hold three of


@dataclass(frozen=True, eq=False)
class Share:
    """Precision or recall down the rows of a sweep."""

    hits: Array
    trials: Array
    # With groups: how many cases tell as much as one, as seen and at worst.
    seen: Array | None = None
    worst: Array | None = None

    @classmethod
    def of(cls, metric: Metric, sweep: Formulas[Array], sample: Sample | None) -> Self:
        """With groups, finds the design effect at every threshold from running sums over them."""
        hits, trials = metric.fraction(sweep)
        if sample is None or sample.groups is None:
            return cls(hits, trials)
        lines = sample.select(np.lexsort((sample.outcomes[0], sample.groups)))
        (rank, real), group = lines.outcomes, np.asarray(lines.groups)
        first = group.searchsorted(group)

        def within_group(steps: Array) -> tuple[Array, Array]:
            """A group's count before and after each of its lines."""
            after = np.cumsum(steps, dtype=float)
            after -= (after - steps)[first]
            return after - steps, after

        def over_groups(a: tuple[Array, Array], b: tuple[Array, Array]) -> Array:
            """At each threshold, the sum of the groups' products."""
            growth = np.bincount(rank, a[1] * b[1] - a[0] * b[0], len(hits) - 1)
            return np.append(0, growth.cumsum())[: len(hits)]  # unscored cases come after these

        found = within_group(lines.amounts * real)
        if metric is METRICS["precision"]:
            tried = within_group(lines.amounts)
            squares = over_groups(tried, tried)
        else:
            positives = np.bincount(group, lines.amounts * real)
            tried, squares = (positives[group],) * 2, np.full(len(hits), np.sum(positives**2))
        share, worst = ratio(hits, trials), np.fmax(ratio(squares, trials), 1)
        spread = over_groups(found, found) - 2 * share * over_groups(found, tried)
        seen = ratio(spread + share**2 * squares, share * (1 - share) * trials)
        return cls(hits, trials, np.where((hits > 0) & (hits < trials), seen, math.nan), worst)

    def least_effect(self, rows: slice) -> Array:
        """The least design effect, since the mistakes that chance has hidden may be clustered."""
        hidden = UNSEEN / (np.sqrt(self.trials[rows] - self.hits[rows]) + UNSEEN)
        return np.asarray(hidden * np.asarray(self.worst)[rows])

    def is_safeguarded(self, row: int) -> bool:
        if self.seen is None:
            return False
        return bool(self.least_effect(slice(row, row + 1))[0] > np.fmax(self.seen[row], 1))

    def rules_out(self, rows: slice, target: float, risk: float) -> Array:
        """For each row, whether an exact test shows the share to be above the target."""
        hits, trials = self.hits[rows], self.trials[rows]
        if self.seen is not None and self.worst is not None:
            least = self.least_effect(rows)
            inflation = _design_effect(self.seen[rows], least, self.worst[rows], trials, risk)
            hits, trials = hits / inflation, trials / inflation
        # The exact tail is slow, and Zubkov and Serov's (2013) bounds settle all but a few rows.
        misses, z = trials - hits, NormalDist().inv_cdf(1 - risk)
        passes = _deviate(np.floor(hits) - 1, np.ceil(misses) + 1, target) > z
        close = ~passes & ~(_deviate(np.ceil(hits), np.floor(misses), target) < z)
        passes[close] = binomial_tail(hits[close], trials[close], target) <= risk
        return passes


def _design_effect(seen: Array, least: Array, worst: Array, trials: Array, risk: float) -> Array:
    """How many cases tell as much as one (Korn and Graubard 1998), at every threshold."""
    clusters, z = trials / worst, z_score(1 - risk)
    freedom = np.fmax(clusters - 1, 1)
    student = freedom * np.expm1(z**2 / (freedom - 0.5)) / z**2  # close to (t / z) ** 2, and fast
    likely = np.maximum(np.maximum(seen, 1), least) * student
    # Where large clusters differ from small ones, what is seen can exceed the worst.
    return np.asarray(np.fmax(np.fmax(np.fmin(likely, worst), np.minimum(seen, trials)), 1))


def _deviate(hits: Array, misses: Array, chance: float) -> Array:
    """The signed root of a binomial count's deviance; `nan` unless there are hits and misses."""
    expected = (hits + misses) * chance
    with np.errstate(all="ignore"):
        half = hits * np.log(hits / expected) + misses * np.log(misses / (hits + misses - expected))
    return np.asarray(np.copysign(np.sqrt(2 * abs(half)), hits - expected))


def recall_rows(recall: Share, target: float, risk: float) -> Iterator[int]:
    """The first row of a sweep that rules out a recall below the target.

    Recall only rises down the rows, so searching them takes no extra risk.
    """
    first = int(recall.hits.searchsorted(math.floor(target * recall.trials[-1]) - 1))
    for start in range(first, len(recall.hits), ROWS_AT_ONCE):
        passes = recall.rules_out(slice(start, start + ROWS_AT_ONCE), target, risk)
        if passes.any():
            yield start + int(passes.argmax())
            return


def precision_rows(precision: Share, target: float, risk: float) -> Iterator[int]:
    """Rows that rule out a lower precision, each with more true positives than the one before.

    Precision can fall and rise, so testing every row would sooner or later pass one by chance.
    Rows are tested in order and testing stops at a failure, which costs no extra risk. So that an
    unlucky start is not the end, it begins again each time the number flagged doubles. The blocks
    share the risk, and one that passes whole hands its share on (Wiens 2003).
    """
    tp, flagged = precision.hits, precision.trials
    worst = precision.worst
    effective = flagged if worst is None else np.maximum.accumulate(flagged / worst)
    doublings = FIRST_BLOCK * 2 ** np.arange(int(flagged[-1]).bit_length())
    edges = np.unique([1, *flagged.searchsorted(doublings), len(flagged)]).tolist()
    most_found, allowed = -1, 0.0
    for start, stop in pairwise(edges):
        allowed += risk / (len(edges) - 1)
        # Skip the rows that flag too few to pass even if every alarm is right.
        start = max(start, int(effective.searchsorted(math.ceil(math.log(allowed, target)))))
        # A block's first row is tested alone, since most failures come there.
        cuts = [start, *range(start + 1, stop, ROWS_AT_ONCE), stop]
        for first, end in pairwise(cuts if start < stop else []):
            rows = slice(first, end)
            passes = precision.rules_out(rows, target, allowed)
            passed = tp[rows][: len(passes) if passes.all() else passes.argmin()]
            if len(passed) and passed[-1] > most_found:
                most_found = passed[-1]
                yield first + int(passed.argmax())
            if not passes.all():
                allowed = 0.0
                break


def highest_guarantee(rows_for: Callable[[float], Iterator[int]], refused: float) -> float:
    """The highest target below a refused one, in thousandths, that has a row; 0 if none has."""
    targets = range(1, math.ceil(refused * 1000))
    return bisect_left(targets, True, key=lambda t: next(rows_for(t / 1000), None) is None) / 1000

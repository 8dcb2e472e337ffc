"""Tests of two models on the same cases, for each class of a tally."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from ..formulas import Cells, Metric, counts_with
from ..read.values import Array
from ..tally import Marks, Tally
from . import methods
from .clusters import Contributions
from .exact import Interval, mcnemar, mcnemar_interval, t_score
from .intervals import (
    SMALL_STEP,
    counted_cells,
    denominator,
    has_fixed_total,
    slopes,
    stacked,
    unseen_weights,
)
from .methods import ENOUGH_DISAGREEMENTS
from .significance import Test, Wald, permutation


def _no_interval(confidence: float) -> Interval:
    return Interval(math.nan, math.nan)


UNDEFINED = Test(math.nan, math.nan, "", _no_interval)


@dataclass(frozen=True, eq=False)
class Pair:
    """Two models' tallies of the same rows, whose marks and contributions match one for one."""

    a: Tally
    b: Tally

    @classmethod
    def of(cls, a: Tally, b: Tally) -> Self:
        classes = len(a.labels)
        keys = [m.line.astype(np.int64) * classes + m.label for m in (a.marks, b.marks)]
        if np.array_equal(keys[0], keys[1]):
            return cls(a, b)
        both, at = np.unique(np.concatenate(keys), return_inverse=True)
        line, label = np.divmod(both, classes)

        def spread_out(tally: Tally, places: Array) -> Tally:
            cells = counts_with(lambda c: np.bincount(places, c, len(both)), tally.marks.cells)
            return replace(tally, explicit_marks=Marks(line, label, cells))

        return cls(spread_out(a, at[: len(keys[0])]), spread_out(b, at[len(keys[0]) :]))

    @cached_property
    def middle(self) -> Cells:
        """The mean of the two models' counts, which no swap of their predictions changes."""
        return counts_with(lambda a, b: (a + b) / 2, self.a.cells, self.b.cells)

    @cached_property
    def weights(self) -> Cells:
        """What an unseen case would weigh, if it were a positive and if it were a negative."""
        tp, fp, fn, tn = np.fmax(*(stacked(unseen_weights(tally)) for tally in (self.a, self.b)))
        return Cells(*[np.fmax(tp, fn), np.fmax(fp, tn)] * 2)

    @property
    def disagreements(self) -> float:
        """The number of rows on which the models differ."""
        a, b = self.a.marks, self.b.marks
        differs = (a.cells.tp != b.cells.tp) | (a.cells.fp != b.cells.fp)
        return float(self.a.sample.amounts @ (np.bincount(a.line, differs, len(self.a)) > 0))

    def by_class(self, by_mark: Array) -> Array:
        marks, amounts = self.a.marks, self.a.sample.amounts
        return np.bincount(marks.label, amounts[marks.line] * by_mark, len(self.a.labels))

    def costliest(self, by_cell: Array) -> Array:
        """From the slope in each cell, each class's effect of its costliest single disagreement."""
        tp, fp, fn, tn = np.nan_to_num(by_cell * stacked(self.weights))
        return np.asarray(np.fmax(abs(tp - fn), abs(fp - tn)))


def class_tests(metric: Metric, a: Tally, b: Tally) -> list[Test]:
    """For each class. Where the metric is undefined for either model, the p-value is `nan`."""
    assert a.marks_negatives or not metric.needs_tn
    tp, fp, fn, tn = (metric.fraction(Cells(*case))[1] for case in np.eye(4))
    has_fixed_cases = metric.is_share and (tp, fp) == (fn, tn)
    is_exact = has_fixed_cases and a.sample.is_plain and not a.of_items
    tests = (McNemar if is_exact else Jackknife)(metric, Pair.of(a, b))
    values = zip(metric.of(a.cells).tolist(), metric.of(b.cells).tolist(), strict=True)
    gaps = (first - second for first, second in values)
    return [tests.test(i, gap) if math.isfinite(gap) else UNDEFINED for i, gap in enumerate(gaps)]


class McNemar:
    """Exact for a share of independent cases, if no prediction changes which cases count."""

    def __init__(self, metric: Metric, pair: Pair) -> None:
        marks = (counts_with(np.int64, tally.marks.cells) for tally in (pair.a, pair.b))
        hit_a, hit_b = (metric.fraction(cells)[0] for cells in marks)
        self.only_a, self.only_b = pair.by_class(hit_a > hit_b), pair.by_class(hit_b > hit_a)
        self.p_values = mcnemar(self.only_a, self.only_b)
        self.cases = metric.fraction(pair.a.cells)[1]

    def test(self, i: int, gap: float) -> Test:
        only_a, only_b, cases = (int(x[i]) for x in (self.only_a, self.only_b, self.cases))
        interval = partial(mcnemar_interval, only_a, only_b, cases)
        return Test(gap, float(self.p_values[i]), methods.MCNEMAR, interval, cases)


class Jackknife:
    """Wald's test or, for a few disagreements between unweighted cases, the permutation test."""

    def __init__(self, metric: Metric, pair: Pair) -> None:
        self.metric, self.pair = metric, pair
        self.parts = first, second = Contributions.of(pair.a), Contributions.of(pair.b)
        census = first.census(denominator(metric, first.cells) + denominator(metric, second.cells))
        # Weighted rows are kept only as sums, so no single one can be left out or even counted.
        is_summed = pair.a.sample.is_weighted and not census.hold_several
        self.is_linearised = is_summed or bool(metric.ratio_of and not census.hold_several)
        is_counted = has_fixed_total(metric, pair.middle) and not is_summed
        clusters = census.clusters + (0 if is_counted else math.inf)
        changes = self._changes(first, pair.a.cells), self._changes(second, pair.b.cells)
        self.variance = first.variance(changes[0] - changes[1], clusters)
        self.freedom = census.freedom
        self.values = self._tested(pair.a.cells), self._tested(pair.b.cells)
        self.costliest = pair.costliest(slopes(self._tested, pair.middle, pair.weights))
        method = methods.DELTA if self.is_linearised else methods.JACKKNIFE
        method = methods.CLUSTER_JACKKNIFE if census.hold_several else method
        if metric.ratio_of:
            method += methods.LOG_SCALE
            self.own_variances = [first.variance(side, clusters) for side in changes]
        self.method = methods.paired(method)

        self.heeded = counted_cells(metric)
        differences = abs(stacked(pair.a.marks.cells) - stacked(pair.b.marks.cells))
        tp, fp, fn, tn = differences * self.heeded[:, None]
        in_a_row = np.fmax(tp, fn) + np.fmax(fp, tn)
        is_few = pair.by_class(in_a_row if pair.a.of_items else in_a_row > 0) < ENOUGH_DISAGREEMENTS
        self.is_permuted = is_few & (not pair.a.sample.is_weighted)

    def _tested(self, cells: Cells) -> Array:
        """A likelihood ratio is tested on the log scale, where its error is nearer to normal."""
        values = self.metric.of(cells)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(values) if self.metric.ratio_of else values)

    def _changes(self, parts: Contributions, totals: Cells) -> Array:
        with np.errstate(invalid="ignore"):
            step = SMALL_STEP if self.is_linearised else 1
            changes = parts.changes(self._tested, totals, step) / step
            if self.metric.ratio_of:  # which is infinite without its last false positive
                slope = parts.changes(self._tested, totals, SMALL_STEP) / SMALL_STEP
                changes = np.where(np.isfinite(changes), changes, slope)
        # A cluster without which there is no value at all could be wholly responsible for it.
        return np.where(np.isfinite(changes), changes, 1)

    def test(self, i: int, gap: float) -> Test:
        a, b = (float(values[i]) for values in self.values)
        if not math.isfinite(a - b):  # a likelihood ratio of 0 has no logarithm
            return UNDEFINED
        wald = Wald(a - b, float(self.variance[i]), float(self.freedom[i]), self.method)
        if self.is_permuted[i] or self.pair.a.sample.is_weighted:
            wald = wald.at_least(float(self.costliest[i]))
        found = wald.test(self.metric.high - self.metric.low)
        if self.metric.ratio_of:
            own = [float(variances[i]) for variances in self.own_variances]
            found = replace(found, gap=gap, interval_at=partial(_of_ratios, wald, (a, b), own))
        if self.is_permuted[i]:
            return found.overruled(self._permuted(i), methods.PERMUTATION)
        return found

    @cached_property
    def _swaps(self) -> list[Array]:
        """For each class, a row for each cluster: its copies, and A's cells less B's."""
        first, second = self.parts
        swaps = (stacked(first.cells) - stacked(second.cells)) * self.heeded[:, None]
        rows = np.flatnonzero(swaps.any(axis=0) & self.is_permuted[first.label])
        rows = rows[np.argsort(first.label[rows], kind="stable")]
        table = np.column_stack([first.clusters.copies[first.cluster[rows]], swaps.T[rows]])
        return np.split(table, first.label[rows].searchsorted(np.arange(1, first.classes)))

    def _permuted(self, i: int) -> float:
        def of_sums(*four: Array) -> Array:
            return self._tested(Cells(*four))

        middle = np.array([cell[i] for cell in vars(self.pair.middle).values()])
        return permutation(of_sums, middle, self._swaps[i][:, 1:], self._swaps[i][:, 0])


def _of_ratios(
    gap: Wald, logs: tuple[float, float], variances: list[float], confidence: float
) -> Interval:
    """For a difference of two ratios, from their correlated intervals (Zou and Donner 2008)."""
    errors, reach = np.sqrt(variances), t_score(confidence, gap.freedom)
    # A least variance can exceed what the two ratios' own would allow.
    errors = np.fmax(errors, math.sqrt(gap.variance) / 2)
    correlation = (errors @ errors - gap.variance) / (2 * errors.prod() or 1)
    a, b = ratios = np.exp(logs)
    with np.errstate(over="ignore", invalid="ignore"):
        falls, rises = -ratios * np.expm1(-reach * errors), ratios * np.expm1(reach * errors)
        fall, rise = (
            math.sqrt(max(x * x + y * y - 2 * correlation * x * y, 0))
            for x, y in ((falls[0], rises[1]), (rises[0], falls[1]))
        )
    method = methods.MOVER + methods.LEAST_VARIANCE * gap.method.endswith(methods.LEAST_VARIANCE)
    return Interval(float(a - b - fall), float(a - b + rise), method)

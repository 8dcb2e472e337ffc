"""Estimates with a standard error, and the intervals and tests that follow from it."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..formulas import Cells, Metric, counts_with, ratio
from ..read.values import Array
from ..sample import Sample
from ..tally import Tally
from . import methods
from .clusters import Census, Clusters, Contributions, typical_weight
from .exact import Interval, interval_of, modified_wilson, t_score, z_score
from .intervals import (
    SMALL_STEP,
    class_ends,
    counted_cells,
    denominator,
    slopes,
    stacked,
    unseen_weights,
)
from .methods import ENOUGH_DISAGREEMENTS, ENOUGH_FOR_A_CELL, ENOUGH_OUTCOMES
from .paired import Pair, class_tests
from .significance import Test, Wald, permutation


class Estimate:
    """A value, with each cluster's influence on it and its number of the cases that matter."""

    value: float
    sample: Sample
    clusters: Clusters
    influence: Array  # scaled, so that the variance is the sum of its squared deviations
    sizes: Array
    cases: float  # how many independent cases of equal weight the value would rest on
    method: str  # that gives the influence values
    low, high = 0.0, 1.0

    @cached_property
    def census(self) -> Census:
        return self.clusters.census(self.sizes)

    def wald(self) -> Wald:
        variance = self.clusters.variance(self.influence)
        return Wald(self.value, variance, float(self.census.freedom), self.method)

    @cached_property
    def own(self) -> Wald:
        return self.wald()

    @property
    def share(self) -> float:
        """The value, on a scale from 0 to 1."""
        return min(max((self.value - self.low) / (self.high - self.low), 0), 1)

    def effective_cases(self, reach: float = 1) -> float:
        """How many cases would give a proportion this variance, or `cases` if that is fewer."""
        variance = self.own.variance * (reach / (self.high - self.low)) ** 2
        seen = ratio(self.share * (1 - self.share), variance)
        return float(min(self.cases, seen) if seen > 0 else self.cases)  # `nan` with no variance

    @property
    def is_large(self) -> bool:
        """Whether there are enough successes and mistakes for a standard error to describe them."""
        cases = self.effective_cases() if self.clusters.hold_several else self.cases
        return cases * min(self.share, 1 - self.share) >= ENOUGH_OUTCOMES

    def interval(self, confidence: float) -> Interval:
        if math.isnan(self.value):
            return Interval(self.value, self.value)
        if self.is_large:
            return self.own.interval(confidence, self.low, self.high)
        return self._small_sample_interval(confidence)

    def _small_sample_interval(self, confidence: float) -> Interval:
        """Wilson's, on the effective number of cases (Korn and Graubard 1998)."""
        cases = self.effective_cases(t_score(confidence, self.own.freedom) / z_score(confidence))
        shares = modified_wilson(self.share * cases, cases, confidence)
        low, high = (self.low + (self.high - self.low) * float(share) for share in shares)
        ends = min(low, self.value), max(high, self.value)
        wald = replace(self.own, method=methods.WILSON + methods.DESIGN_EFFECT)
        return wald.widened(*ends, confidence, self.low, self.high)

    def with_biases(self, difference: Wald, other: Self) -> Wald:
        """Allow for how differently two estimates may be biased."""
        return difference

    def against(self, other: Self) -> Test:
        """On the same cases, whose shared sampling error cancels in the difference."""
        raise NotImplementedError


class OfCounts(Estimate):
    """A function of sums over the classes, so a cluster changes only its own classes' terms."""

    def __init__(self, metric: Metric, tally: Tally) -> None:
        self.metric, self.tally, self.sample = metric, tally, tally.sample
        self.low, self.high = metric.low, metric.high
        self.sums = np.sum(self.terms(tally.cells), axis=1, dtype=float)
        self.value = float(self.combine(*self.sums))

    def terms(self, cells: Cells) -> tuple[Array, ...]:
        """Several arrays, each with a value for every class."""
        return cells.tp, cells.fp, cells.fn, cells.tn

    def combine(self, *sums: Any) -> Any:
        return self.metric.of(Cells(*sums))

    @property
    def is_fixed(self) -> Array:
        """Which classes keep their terms whatever is left out."""
        return np.zeros(len(self.tally.labels), dtype=bool)

    def _stacked_terms(self, cells: Cells) -> Array:
        return np.asarray(np.nan_to_num(self.terms(cells)), float)  # items have no TN

    def leaving_out(self, step: float) -> Array:
        """The change as each cluster is left out (the jackknife); a small step gives the slope."""
        parts = Contributions.of(self.tally)
        changes = parts.changes(self._stacked_terms, self.tally.cells, step)
        changes[:, self.is_fixed[parts.label]] = 0
        rest = (total + parts.by_cluster(c) for total, c in zip(self.sums, changes, strict=True))
        change: Array = self.combine(*rest) - self.value
        # A cluster without which there is no value at all could be wholly responsible for it.
        return np.where(np.isfinite(change), change, 1) / step

    @cached_property
    def changes(self) -> Array:
        return self.leaving_out(1)

    @cached_property
    def clusters(self) -> Clusters:  # type: ignore[override]
        return Contributions.of(self.tally).clusters

    @cached_property
    def sizes(self) -> Array:  # type: ignore[override]
        parts = Contributions.of(self.tally)
        return parts.by_cluster(denominator(self.metric, parts.cells))

    @cached_property
    def cases(self) -> float:  # type: ignore[override]
        return self.clusters.total(self.sizes) / typical_weight(self.sample)

    @cached_property
    def influence(self) -> Array:  # type: ignore[override]
        if self.sample.is_weighted and self.sample.groups is None:
            return self.changes  # the rows are kept only as sums, so their number is not known
        return self.changes * math.sqrt(1 - 1 / max(self.clusters.copies.sum(), 2))

    @property
    def method(self) -> str:  # type: ignore[override]
        return methods.CLUSTER_JACKKNIFE if self.clusters.hold_several else methods.JACKKNIFE

    @property
    def has_small_classes(self) -> bool:
        return False

    def wald(self) -> Wald:
        """The delta method is too optimistic for a few clusters, or for a class of a few cases."""
        if self.clusters.hold_several or self.has_small_classes:
            return super().wald()
        variance = self.clusters.variance(self.leaving_out(SMALL_STEP))
        return Wald(self.value, variance, math.inf, methods.DELTA)

    def difference(self, other: Self) -> Wald:
        variance = self.clusters.variance(self.influence - other.influence)
        freedom = float(self.clusters.census(self.sizes + other.sizes).freedom)
        wald = Wald(self.value - other.value, variance, freedom, methods.paired(self.method))
        return self.with_biases(wald, other)

    def against(self, other: Self) -> Test:
        """Wald's test or, for a few unweighted disagreements, the permutation test."""
        wald, widest = self.difference(other), self.high - self.low
        pair = Pair.of(self.tally, other.tally)
        if pair.disagreements >= ENOUGH_DISAGREEMENTS and not self.sample.is_weighted:
            return wald.test(widest)
        terms = self._stacked_terms(pair.middle)
        middle = terms.sum(axis=1)

        def with_one_class(cells: Cells) -> Any:
            return self.combine(*(middle[:, None] - terms + self._stacked_terms(cells)))

        # A whole case, since the first one of a class has no slope.
        effects = pair.costliest(slopes(with_one_class, pair.middle, pair.weights, step=1))
        found = wald.at_least(float(effects[pair.middle.positives > 0].max(initial=0))).test(widest)
        if self.sample.is_weighted:
            return found
        p_value = permutation(self.combine, middle, *self._swaps(pair))
        return found.overruled(p_value, methods.PERMUTATION)

    def _swaps(self, pair: Pair) -> tuple[Array, Array]:
        """What each cluster's disagreements do to the sums, and the cluster's copies."""
        first, second = Contributions.of(pair.a), Contributions.of(pair.b)
        halves = counts_with(lambda a, b: (a - b) / 2, first.cells, second.cells)
        parts = replace(first, cells=halves)
        less, more = (parts.changes(self._stacked_terms, pair.middle, step) for step in (1, -1))
        swaps = np.array([parts.by_cluster(change) for change in more - less]).T
        differ = swaps.any(axis=1)
        return swaps[differ], parts.clusters.copies[differ]


class OfOneClass(OfCounts):
    @property
    def is_large(self) -> bool:
        cells, weights = stacked(self.tally.cells), stacked(unseen_weights(self.tally))
        rests_on = counted_cells(self.metric)
        return not (cells < ENOUGH_FOR_A_CELL * weights)[rests_on].any()

    def interval(self, confidence: float) -> Interval:
        if math.isnan(self.value):
            return Interval(self.value, self.value)
        return interval_of(self.value, class_ends(self.metric, self.tally, confidence))

    def against(self, other: Self) -> Test:
        [test] = class_tests(self.metric, self.tally, other.tally)
        return test

"""Estimates with a standard error, from counts or a ranking: their intervals, tests and floors."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..formulas import Cells, Metric, counts_with
from ..read.values import Array
from ..tally import Tally
from .clusters import Clusters, Contributions, typical_weight
from .exact import Interval, interval_of, mcnemar, t_score
from .intervals import UNSEEN, Ends, class_ends, denominator, unseen_weights

SMALL_CLASS_FACTOR = 3  # settled by simulation
SMALL_STEP = 1e-4  # of a case, over which a change gives the slope
# The interval, the p-value, the method, and the number of cases if it uses only some of them.
Test = tuple[Interval, float, str, int | None]


class Estimate:
    """A value, with each cluster's influence on it and its number of the cases that matter."""

    value: float
    clusters: Clusters
    influence: Array
    sizes: Array
    weight: float  # of a case that the sample did not meet
    least_variance: float  # its part of the floor under the variance of a paired difference
    low, high, test_name = 0.0, 1.0, "paired jackknife"
    biases: Array = np.zeros(2)  # if class sizes are random, and if they are fixed
    undefined = 0.0  # the share of an average's terms that are undefined, and so count as 0

    @property
    def slopes(self) -> Array:
        """The influence values of the textbook's standard error."""
        return self.influence

    @cached_property
    def unseen_size(self) -> float:
        """How many cases one unseen case stands for: between itself and its whole cluster."""
        cases, occupied = (self.clusters.total(x) for x in (self.sizes, self.sizes > 0))
        mean_size = cases / self.weight / (occupied or 1) if self.clusters.hold_several else 1
        return math.sqrt(max(mean_size, 1))

    def unseen(self, cases: float) -> Ends:
        """How far the value could fall and rise, were this many more cases all wrong or right."""
        share = cases / (cases + self.clusters.total(self.sizes) / self.weight)
        return share * (self.value - self.low) / (1 - self.low), share * (1 - self.value)

    def interval(self, confidence: float) -> Interval:
        if math.isnan(self.value):
            return Interval(self.value, self.value)
        return interval_of(self.value, self.ends(confidence))

    def ends(self, confidence: float) -> Ends:
        """Wald's interval, unless a one-sided bound that allows for more reaches further."""
        variance = self.clusters.variance(self.slopes)
        freedom = self.clusters.degrees_of_freedom(self.sizes, self.slopes, variance)
        textbook = t_score(confidence, freedom) * math.sqrt(variance)
        # The jackknife parts from the delta method only where classes are small.
        variance += SMALL_CLASS_FACTOR * self.clusters.variance(self.influence - self.slopes)
        noise = max(t_score(confidence, freedom, sides=1), 0) * math.sqrt(variance)
        fall, rise = np.hypot(noise, self.unseen(-math.log1p(-confidence) * self.unseen_size))
        fall, rise = fall + max(0, *self.biases), rise + max(0, *-self.biases) + self.undefined
        low, high = self.value - max(textbook, fall), self.value + max(textbook, rise)
        return max(low, self.low), min(high, self.high)

    def against(self, other: Self, confidence: float) -> Test:
        """Wald's test on the same cases, whose shared sampling error cancels in the difference."""
        from scipy.special import stdtr

        gap, influence = self.value - other.value, self.influence - other.influence
        least = self.least_variance + other.least_variance
        variance = max(self.clusters.variance(influence), least)
        freedom = self.clusters.degrees_of_freedom(self.sizes + other.sizes, influence, variance)
        error = math.sqrt(variance) or math.inf
        textbook, noise = (t_score(confidence, freedom, sides) * error for sides in (2, 1))
        # The difference must also pass a one-sided test once its bias has been taken off.
        biases, widest = self.biases - other.biases, self.high - self.low
        over, under = max(0, *biases) + other.undefined, max(0, *-biases) + self.undefined
        low, high = gap - max(textbook, over + noise), gap + max(textbook, under + noise)
        scores = np.array([abs(gap), max(gap - over, -gap - under)]) / error
        p_value = float(np.max([2, 1] * stdtr(freedom, -scores)))
        interval = Interval(*np.clip([low, high], -widest, widest).tolist())
        return interval, p_value, self.test_name, None


class OfCounts(Estimate):
    """A function of sums over the classes, so a cluster changes only its own classes' terms."""

    def __init__(self, metric: Metric, tally: Tally) -> None:
        self.metric, self.tally, self.low, self.high = metric, tally, metric.low, metric.high
        self.sums = np.sum(self.terms(tally.cells), axis=1, dtype=float)
        self.value, self.weight = float(self.combine(*self.sums)), typical_weight(tally.sample)

    def terms(self, cells: Cells) -> tuple[Array, ...]:
        """Several arrays, each with a value for every class."""
        return cells.tp, cells.fp, cells.fn, cells.tn

    def combine(self, *sums: Any) -> Any:
        return self.metric.of(Cells(*sums))

    def leaving_out(self, parts: Contributions, step: float = 1) -> Array:
        """The change as each cluster is left out (the jackknife); a small step gives the slope."""
        changes = parts.changes(lambda c: np.array(self.terms(c), float), self.tally.cells, step)
        rest = (total + parts.by_cluster(c) for total, c in zip(self.sums, changes, strict=True))
        change: Array = self.combine(*rest) - self.value
        # A cluster without which there is no value at all could be wholly responsible for it.
        return np.where(np.isfinite(change), change, 1) / step

    @cached_property
    def clusters(self) -> Clusters:  # type: ignore[override]
        return Contributions.of(self.tally).clusters

    @cached_property
    def sizes(self) -> Array:  # type: ignore[override]
        parts = Contributions.of(self.tally)
        return parts.by_cluster(denominator(self.metric, parts.cells))

    @cached_property
    def influence(self) -> Array:  # type: ignore[override]
        return self.leaving_out(Contributions.of(self.tally))

    @cached_property
    def slopes(self) -> Array:
        """Independent rows take the delta method, which is too optimistic for a few clusters."""
        if self.clusters.hold_several:
            return self.influence
        return self.leaving_out(Contributions.of(self.tally), SMALL_STEP)

    @cached_property
    def least_variance(self) -> float:  # type: ignore[override]
        """That of a few mistakes of the costliest kind, but no more than they could change."""
        weights, cases = unseen_weights(self.tally), UNSEEN * self.unseen_size
        one_of_each = Contributions.of_single_cases(weights, counts_with(np.square, weights))

        def costliest(step: float) -> float:
            tp, fp, fn, _ = cases * self.leaving_out(one_of_each, -step).reshape(4, -1)
            return float(np.max(np.abs([tp - fn, fp])))  # misses for hits, or false alarms

        return min(costliest(SMALL_STEP) ** 2 / UNSEEN, costliest(cases) ** 2)


class OfOneClass(OfCounts):
    def ends(self, confidence: float) -> Ends:
        return class_ends(self.metric, self.tally, confidence)

    def against(self, other: Self, confidence: float) -> Test:
        """Exact for a share of independent cases, if no prediction changes which cases count."""
        metric, sample = self.metric, self.tally.sample
        tp, fp, fn, tn = (metric.fraction(Cells(*case))[1] for case in np.eye(4))
        has_fixed_cases = metric.is_share and (tp, fp) == (fn, tn)
        if self.tally.of_items or not (sample.is_plain and has_fixed_cases):
            return super().against(other, confidence)
        marks = (counts_with(np.int64, side.tally.marks.cells) for side in (self, other))
        (hit_a, counted), (hit_b, _) = map(metric.fraction, marks)
        a, b, cases = (int(sample.amounts @ x) for x in (hit_a > hit_b, hit_b > hit_a, counted))
        return *mcnemar(a, b, cases, confidence), "exact McNemar test", cases

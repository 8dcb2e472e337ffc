"""A test of a difference, and the two general ways to make one: Wald's, and by permutation."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from ..read.values import Array
from . import methods
from .exact import Interval, t_score, z_score

LEAST_DISAGREEMENTS = 4  # a variance is taken to be at least that of so many of the costliest kind


@dataclass(frozen=True)
class Test:
    """The interval is made late, since a table of many tests shows only a few of them."""

    gap: float
    p_value: float
    method: str
    interval_at: Callable[[float], Interval]
    tested: int | None = None  # the number of cases, if it uses only some of them

    def interval(self, confidence: float) -> Interval:
        """The confidence interval, which excludes zero exactly when the test is significant."""
        found = self.interval_at(confidence)
        if (self.p_value < 1 - confidence) != (found.low <= 0 <= found.high):
            return found
        # The interval is an approximation that an exact test overrules, so the end that is nearer
        # zero is taken from the p-value (Miettinen 1976).
        score = -NormalDist().inv_cdf(max(self.p_value, 1e-300) / 2)
        near = self.gap * max(1 - z_score(confidence) / (score or 1e-300), -1)
        low, high = (near, found.high) if self.gap > 0 else (found.low, near)
        return Interval(low, high, found.method + methods.TEST_BASED)

    def overruled(self, p_value: float, method: str) -> Self:
        """With the p-value of an exact test."""
        return replace(self, p_value=p_value if abs(self.gap) > 1e-15 else 1.0, method=method)


@dataclass(frozen=True)
class Wald:
    """An estimate with its standard error, and how much it may be too high or too low by bias."""

    value: float
    variance: float
    freedom: float
    method: str
    over: float = 0
    under: float = 0

    def at_least(self, disagreement: float) -> Self:
        """With the least variance, given the effect of the costliest single disagreement."""
        least = LEAST_DISAGREEMENTS * disagreement**2
        if not least > self.variance:
            return self
        return replace(self, variance=least, method=self.method + methods.LEAST_VARIANCE)

    def interval(self, confidence: float, lowest: float, highest: float) -> Interval:
        error = math.sqrt(self.variance)
        margin = float(t_score(confidence, self.freedom)) * error
        return self.widened(self.value - margin, self.value + margin, confidence, lowest, highest)

    def widened(
        self, low: float, high: float, confidence: float, lowest: float, highest: float
    ) -> Interval:
        """Each end must also be a one-sided bound once the bias has been taken off."""
        method = self.method
        if self.over or self.under:
            noise = max(float(t_score(confidence, self.freedom, 1)), 0) * math.sqrt(self.variance)
            below, above = self.value - self.over - noise, self.value + self.under + noise
            if below < low or above > high:
                low, high, method = (
                    min(low, below),
                    max(high, above),
                    method + methods.SMALL_CLASSES,
                )
        return Interval(max(low, lowest), min(high, highest), method)

    def test(self, widest: float) -> Test:
        """Of whether the value, a difference that cannot exceed `widest`, is zero."""
        from scipy.special import stdtr

        error, method = math.sqrt(self.variance), self.method

        def tail(distance: float) -> float:
            return float(stdtr(self.freedom, -distance / error)) if error else float(distance <= 0)

        p_value = min(2 * tail(abs(self.value)), 1)
        without_bias = tail(max(self.value - self.over, -self.value - self.under))
        if (self.over or self.under) and without_bias > p_value:
            p_value, method = without_bias, method + methods.SMALL_CLASSES
        return Test(
            self.value, p_value, method, partial(self.interval, lowest=-widest, highest=widest)
        )


def permutation(of_sums: Callable[..., Any], middle: Array, swaps: Array, copies: Array) -> float:
    """The mid-p-value from every way to swap two models' predictions, cluster by cluster.

    A metric is `of_sums` of some sums, whose mean over the two models is `middle`. A row of `swaps`
    is what one cluster adds to the first model's sums, less what it adds to the second's.
    """
    kinds: Counter[tuple[float, ...]] = Counter()
    for swap, count in zip(swaps.tolist(), copies.tolist(), strict=True):
        if any(swap):  # a swap and its opposite give the same outcomes
            kinds[max(tuple(swap), tuple(-x for x in swap))] += round(count)
    shifts, chances = (copies @ swaps)[None] / 2, np.ones(1)  # the first row is what was seen
    every = np.zeros_like(shifts)
    for kind, count in kinds.items():
        heads = np.arange(count + 1)
        steps = (heads - count / 2)[:, None] * np.array(kind)
        every = (every[:, None] + steps).reshape(-1, len(middle))
        chances = np.outer(chances, [math.comb(count, k) / 2**count for k in heads]).ravel()
    shifts = np.concatenate([shifts, every])
    with np.errstate(invalid="ignore"):
        gaps = abs(of_sums(*(middle + shifts).T) - of_sums(*(middle - shifts).T))
    # An outcome in which a model has no value counts as more extreme, and a tie counts half.
    as_large, larger = (~(gaps[1:] < gaps[0] * (1 + slack)) for slack in (-1e-9, 1e-9))
    return min(1.0, float(chances[as_large].sum() + chances[larger].sum()) / 2)

"""Intervals and tests for independent cases, as plain functions of numbers."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple, Self

import numpy as np

from ..read.values import proportion
from . import methods


class _Pair(NamedTuple):
    low: float
    high: float


class Interval(_Pair):
    """A confidence interval, which unpacks as its two ends. Both are ``nan`` if it is undefined.

    Examples
    --------
    >>> from fourfold import Counts
    >>> interval = Counts(tp=45, fp=5, fn=15).interval("precision")
    >>> f"{interval:.2f}"
    '0.79 to 0.96'
    >>> interval.method
    'Wilson'
    """

    low: float
    """The lower end."""
    high: float
    """The upper end."""
    method: str = ""
    """The statistical method that gave the ends, which depends on the counts."""

    def __new__(cls, low: float, high: float, method: str = "") -> Self:
        interval = super().__new__(cls, low, high)
        interval.method = method
        return interval

    def __format__(self, spec: str) -> str:
        """With a specification such as ``.2f`` or ``.1%``, both ends in that format."""
        if not spec:
            return str(self)
        return "undefined" if math.isnan(self.low) else f"{self.low:{spec}} to {self.high:{spec}}"


class Ends(NamedTuple):
    """The intervals of one class as numbers, or of many as arrays."""

    low: Any
    high: Any
    method: Any


def interval_of(value: float, found: Ends) -> Interval:
    if math.isnan(value):
        return Interval(value, value)
    low, high, method = [x.item() if isinstance(x, np.ndarray) else x for x in found]
    return Interval(float(low), float(high), method)


def z_score(confidence: float) -> float:
    """How many standard errors a two-sided normal interval reaches."""
    return NormalDist().inv_cdf((1 + proportion("confidence", confidence)) / 2)


def t_score(confidence: float, freedom: Any, sides: int = 2) -> Any:
    """The same, where the standard error is itself an estimate: Student's t."""
    from scipy.special import stdtrit

    return stdtrit(freedom, (sides - 1 + proportion("confidence", confidence)) / sides)


def wilson(hits: Any, trials: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's (1927) interval for a proportion, of numbers or arrays. No trials give 0 to 1."""
    divisor = trials + (trials == 0)

    def lower(count: Any) -> Any:
        # The usual formula, rearranged so that no hits give exactly 0.
        spread = z * (abs(count * (1 - count / divisor)) + z * z / 4) ** 0.5
        return 1.0 * count * count / divisor / (count + z * z / 2 + spread)

    return lower(hits), 1 - lower(trials - hits)


def modified_wilson(hits: Any, trials: Any, confidence: float) -> tuple[Any, Any]:
    """Wilson's interval, with a Poisson bound beside a count of three or fewer.

    There Wilson's end stops short of 0 or 1 too soon (Brown, Cai and DasGupta 2001).
    """
    low, high = wilson(hits, trials, z_score(confidence))

    def corrected(count: Any, end: Any) -> Any:
        is_few = (count > 0) & (count <= 3)
        if not (is_few.any() if isinstance(is_few, np.ndarray) else is_few):
            return end
        from scipy.special import gammaincinv

        poisson = gammaincinv(np.where(is_few, count, 1), 1 - confidence) / (trials + (trials == 0))
        return np.where(is_few, np.minimum(end, poisson), end)

    return corrected(hits, low), 1 - corrected(trials - hits, 1 - high)


def log_ratio(a: Any, of_a: Any, b: Any, of_b: Any, confidence: float) -> tuple[Any, Any]:
    """The log method's interval for the ratio of a / of_a to b / of_b (Katz and others 1978)."""
    centre = a / of_a * of_b / b
    factor = math.e ** (z_score(confidence) * (1 / a - 1 / of_a + 1 / b - 1 / of_b) ** 0.5)
    return centre / factor, centre * factor


def score_ratio(a: Any, of_a: Any, b: Any, of_b: Any, confidence: float) -> tuple[Any, Any]:
    """The same from each rate's Wilson interval, by MOVER (Donner and Zou 2012)."""
    first, second = a / of_a, b / of_b
    # Beside a rate of 0, the modified end would lie beyond the one for a single case more.
    (low_a, high_a), (low_b, high_b) = (
        np.where(a * b > 0, modified_wilson(*rate, confidence), wilson(*rate, z_score(confidence)))
        for rate in ((a, of_a), (b, of_b))
    )

    def lower(top: Any, low_top: Any, bottom: Any, high_bottom: Any) -> Any:
        # The published root, rearranged so that it does not divide by zero at a rate of 0.
        of_top, of_bottom = low_top * (2 * top - low_top), high_bottom * (2 * bottom - high_bottom)
        root = np.sqrt(np.maximum((top * bottom) ** 2 - of_top * of_bottom, 0))
        return np.where(top > 0, of_top / (top * bottom + root), 0)

    return lower(first, low_a, second, high_b), 1 / lower(second, low_b, first, high_a)


def binomial_tail(hits: Any, trials: Any, chance: float) -> Any:
    """The probability of at least this many hits."""
    from scipy.special import betainc

    return np.where(hits > 0, betainc(np.where(hits > 0, hits, 1), trials - hits + 1, chance), 1.0)


def mcnemar(only_a: Any, only_b: Any) -> Any:
    """The exact test's p-value, from the discordant pairs."""
    return np.minimum(1.0, 2 * binomial_tail(np.maximum(only_a, only_b), only_a + only_b, 0.5))


def mcnemar_interval(only_a: int, only_b: int, cases: int, confidence: float) -> Interval:
    """The interval that matches the exact test (Fay and Lumbard 2021)."""
    tail = (1 - confidence) / 2
    low, high = _melded_low(only_a, only_b, cases, tail), -_melded_low(only_b, only_a, cases, tail)
    return Interval(low, high, methods.FAY_LUMBARD)


def _melded_low(wins: int, losses: int, cases: int, tail: float) -> float:
    """The `tail` quantile of T(2B - 1): T of the pairs are discordant, and B of those are wins.

    Each has the beta distribution of its least favourable Clopper-Pearson bound.
    """
    from scipy.optimize import brentq
    from scipy.special import betainc, betaincinv, ndtr

    discordant = wins + losses
    ahead = bool(binomial_tail(wins, discordant, 0.5) < tail)

    def share_at(quantile: Any) -> Any:
        a, b = discordant + (not ahead), cases - discordant + ahead
        return betaincinv(a, b, quantile) if b else 1.0

    if wins == 0:
        return -float(share_at(1 - tail))
    # Integrate over T at normal scores, which reach far into both tails with few points.
    scores = np.linspace(-6, 6, 241)
    shares, density = share_at(ndtr(scores)), np.exp(-(scores**2) / 2)

    def excess(difference: float) -> float:
        below = betainc(wins, losses + 1, np.clip((1 + difference / shares) / 2, 0, 1))
        return float(np.sum(below * density) / np.sum(density)) - tail

    return float(brentq(excess, 0, 1 if ahead else -1))


def fisher(a: int, not_a: int, b: int, not_b: int) -> float:
    """The two-sided p-value of Fisher's exact test, for a table with a small margin."""
    # Whichever margin is smallest, its cases fall in one of a few ways.
    tables = [
        (a, not_a, b, not_b),
        (b, not_b, a, not_a),
        (a, b, not_a, not_b),
        (not_a, not_b, a, b),
    ]
    seen, unseen, rest_of_first, rest_of_second = min(tables, key=lambda t: t[0] + t[1])
    cases, first, second = seen + unseen, seen + rest_of_first, unseen + rest_of_second
    k = np.arange(cases, dtype=float)
    steps = np.log((cases - k) / (k + 1) * (first - k) / (second - cases + k + 1))
    logs = np.append(0, steps.cumsum())
    chances = np.exp(logs - logs.max())
    return min(1.0, float(chances[logs <= logs[seen] + 1e-7].sum() / chances.sum()))

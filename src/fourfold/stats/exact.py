"""Intervals and tests for independent cases, as plain functions of numbers."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from ..read.values import proportion


class Interval(NamedTuple):
    """A confidence interval, whose ends are both ``nan`` for an undefined metric."""

    low: float
    """The lower end."""
    high: float
    """The upper end."""

    def __format__(self, spec: str) -> str:
        """With a specification such as ``.2f`` or ``.1%``, both ends in that format."""
        if not spec:
            return str(self)
        return "undefined" if math.isnan(self.low) else f"{self.low:{spec}} to {self.high:{spec}}"


def interval_of(value: float, found: tuple[Any, Any]) -> Interval:
    low, high = (value, value) if math.isnan(value) else np.array(found, float).ravel().tolist()
    return Interval(low, high)


def z_score(confidence: float) -> float:
    """How many standard errors a two-sided normal interval reaches."""
    return NormalDist().inv_cdf((1 + proportion("confidence", confidence)) / 2)


def t_score(confidence: float, freedom: float, sides: int = 2) -> float:
    """The same, where the standard error is itself an estimate: Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (sides - 1 + proportion("confidence", confidence)) / sides))


def wilson(hits: Any, trials: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's (1927) interval for a proportion, of numbers or arrays. No trials give 0 to 1."""
    divisor = trials + (trials == 0)

    def lower(count: Any) -> Any:
        # The usual formula, rearranged so that no hits give exactly 0.
        spread = z * (abs(count * (1 - count / divisor)) + z * z / 4) ** 0.5
        return 1.0 * count * count / divisor / (count + z * z / 2 + spread)

    return lower(hits), 1 - lower(trials - hits)


def log_ratio(a: float, of_a: float, b: float, of_b: float, z: float) -> tuple[float, float]:
    """The log method's interval for the ratio of a / of_a to b / of_b (Katz and others 1978).

    The method has no answer for an empty cell, which therefore counts as half a case.
    """
    a, not_a, b, not_b = (max(cell, 0.5) for cell in (a, of_a - a, b, of_b - b))
    centre = a / (a + not_a) * (b + not_b) / b
    factor = math.exp(z * math.sqrt(not_a / a / (a + not_a) + not_b / b / (b + not_b)))
    return centre / factor, centre * factor


def binomial_tail(hits: Any, trials: Any, chance: float) -> Any:
    """The probability of at least this many hits."""
    from scipy.special import betainc

    return np.where(hits > 0, betainc(np.where(hits > 0, hits, 1), trials - hits + 1, chance), 1.0)


def mcnemar(only_a: int, only_b: int, cases: int, confidence: float) -> tuple[Interval, float]:
    """The exact test's interval (Fay and Lumbard 2021) and p-value, from the discordant pairs."""
    tail = (1 - confidence) / 2
    low, high = _melded_low(only_a, only_b, cases, tail), -_melded_low(only_b, only_a, cases, tail)
    one_sided = float(binomial_tail(max(only_a, only_b), only_a + only_b, 0.5))
    return Interval(low, high), min(1.0, 2 * one_sided)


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

"""How many cases to label."""

import math
from bisect import bisect_left
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from .read.values import MOST_CASES, Array, proportion
from .stats.exact import binomial_tail, z_score

MOST_PLANNED = (
    10_000_000  # cases that bear on a test; the search for an exact power grows with them
)
MOST_POWER = 0.999_999
SPREAD = 8  # standard deviations, beyond which a count never falls


def sample_size(
    expected: float,
    *,
    margin: float | None = None,
    above: float | None = None,
    disagree: float | None = None,
    power: float | None = None,
    confidence: float = 0.95,
    share_of_rows: float = 1,
) -> int:
    """How many cases to label, to measure a proportion or to show that it is high enough.

    For recall the cases are real positives, for precision they are flagged cases, and for accuracy
    they are all cases.

    Parameters
    ----------
    expected : float
        The value that you expect the proportion to have.
    margin : float, optional
        The margin of error within which to measure it. Give either this or ``above``.
    above : float, optional
        A floor that it must be shown to beat or, with ``disagree``, the other model's value.
    disagree : float, optional
        To plan a comparison of two models on the same cases, the share of those cases on which
        just one of them is right.
    power : float, optional
        With ``above``, the probability that the study succeeds. The default is ``power=0.8``.
    confidence : float, optional
        The confidence level of the interval or the test.
    share_of_rows : float, optional
        The share of a random sample that these cases make up, such as the prevalence for recall.
        The result is then the size of that sample.

    Returns
    -------
    int
        The number of independent cases. With groups, multiply it by the design effect.

    Notes
    -----
    A margin uses the normal formula, or Wilson's interval where that is wider. Power is exact: it
    is the probability that Wilson's interval lies above the floor, or that the exact McNemar test
    of :func:`compare` finds the better model. It allows for the sample holding more or fewer of the
    cases than expected, and it holds for every larger sample too.

    Examples
    --------
    >>> from fourfold import sample_size
    >>> sample_size(0.6, margin=0.05)
    369
    >>> sample_size(0.6, margin=0.05, share_of_rows=0.01)
    36900
    >>> sample_size(0.95, above=0.90, power=0.8)
    254
    >>> sample_size(0.85, above=0.80, disagree=0.15)
    498
    """
    expected, z = proportion("expected", expected, zero=True, one=True), z_score(confidence)
    share = proportion("share_of_rows", share_of_rows, one=True)
    if margin is not None and above is power is disagree is None:
        return _for_margin(expected, proportion("margin", margin), z, share)
    if above is None or margin is not None:
        raise TypeError(
            "give margin= alone, to measure a rate within a margin of error, or give above=, to "
            "show that it beats a floor or, with disagree=, another model"
        )
    floor, power = proportion("above", above), proportion("power", 0.8 if power is None else power)
    if power > MOST_POWER:
        raise ValueError(f"power is {power!r}, and the limit is {MOST_POWER}; 0.8 or 0.9 is usual")
    if expected <= floor:
        raise ValueError(
            f"no sample can show that a rate of {expected:g} is above {floor:g}; expected must "
            "exceed above. To show that a rate is below a ceiling, subtract both from 1"
        )
    if disagree is None:
        return _for_power(expected, floor, power, z, share, _wilson_needs)
    # McNemar's test asks whether the better model wins more than half of the disagreements.
    disagree = _possible_disagreement(expected, floor, disagree)
    wins = min((1 + (expected - floor) / disagree) / 2, 1)
    return _for_power(wins, 0.5, power, z, share * disagree, _mcnemar_needs)


def _possible_disagreement(better: float, worse: float, disagree: float) -> float:
    disagree = proportion("disagree", disagree, zero=True, one=True)
    least, most = better - worse, min(better + worse, 2 - better - worse)
    if not least - 1e-12 <= disagree <= most + 1e-12:
        raise ValueError(
            f"disagree is {disagree:g}, but models that score {better:g} and {worse:g} must "
            f"disagree on between {least:g} and {most:g} of the cases; measure it on a pilot, or "
            f"pass disagree={most:g} to be safe"
        )
    return max(disagree, least)


def _require_countable(rows: float, fix: str) -> None:
    if not rows < MOST_CASES:
        raise ValueError(f"that takes over 2**53 cases, which is the limit here; {fix}")


def _for_margin(rate: float, margin: float, z: float, share: float) -> int:
    variance = rate * (1 - rate)
    # Near 0 or 1 the normal formula asks for too few: Wilson's interval would still be wider.
    wilson = variance / 2 - margin**2 + math.hypot(variance / 2, margin * abs(rate - 0.5))
    cases = z * z * (max(variance, wilson) / margin) / margin
    _require_countable(cases / share, "choose a wider margin, or check share_of_rows")
    return math.ceil(round(math.ceil(cases) / share, 6))


def _wilson_needs(sizes: Array, floor: float, z: float) -> Array:
    """The fewest successes that put Wilson's interval above the floor."""
    return np.asarray(np.floor(sizes * floor + z * np.sqrt(sizes * floor * (1 - floor))) + 1)


def _mcnemar_needs(sizes: Array, floor: float, z: float) -> Array:
    """The fewest wins that are significant. The normal formula is never two away from it."""
    needed = np.floor(sizes * floor + z * np.sqrt(sizes) / 2)
    tail = NormalDist().cdf(-z)
    unsettled = np.arange(len(sizes))
    while len(unsettled):
        wins, size = needed[unsettled], sizes[unsettled]
        unsettled = unsettled[
            (wins <= size) & ~(binomial_tail(np.fmin(wins, size), size, floor) < tail)
        ]
        needed[unsettled] += 1
    return np.asarray(needed)


def _for_power(
    rate: float,
    floor: float,
    power: float,
    z: float,
    share: float,
    needs: Callable[[Array, float, float], Array],
) -> int:
    """One more than the last size that falls short: counts are whole, so power rises unevenly."""
    first, last = _sizes_to_try(rate, floor, power, z)
    if share < 1:  # a sample may hold more or fewer of the cases than expected
        reach = 2 * SPREAD * (math.isqrt(last) + SPREAD)
        first, last = max(first - reach, 0), last + reach
    _require_countable(last / share if share else math.inf, "check share_of_rows")
    sizes = np.arange(first, last + 1)
    needed = needs(sizes, floor, z)
    powers = binomial_tail(np.minimum(needed, sizes), sizes, rate) * (needed <= sizes)
    if share == 1:
        return int(sizes[powers < power].max(initial=first)) + 1

    def reaches(rows: int, by_size: Array) -> bool:
        """Whether the mean power, over how many cases these rows may hold, is enough."""
        mean, spread = rows * share - first, SPREAD * (math.sqrt(rows * share * (1 - share)) + 1)
        near = slice(max(int(mean - spread), 0), int(min(mean + spread, rows - first)) + 1)
        at_least = binomial_tail(sizes[near], rows, share)
        return bool(at_least @ np.diff(by_size[near], prepend=0) >= power)

    # The least power of any larger number of cases only rises, so it can be searched by halving.
    least = np.minimum.accumulate(powers[::-1])[::-1]
    rows = range(int(first / share), int(last / share))
    enough = rows.start + bisect_left(rows, True, key=lambda size: reaches(size, least))
    # The true power is higher, and varies little over a fraction of a standard deviation.
    step = max(int(math.sqrt(enough * share * (1 - share)) / share / 4), 1)
    while enough > step and reaches(enough - step, powers):
        enough -= step
    rows = range(max(enough - step, 0) + 1, enough)
    return rows.start + bisect_left(rows, True, key=lambda size: reaches(size, powers))


def _sizes_to_try(rate: float, floor: float, power: float, z: float) -> tuple[int, int]:
    """The numbers of cases between which the power is reached, from the normal formula."""
    gap, z_power = rate - floor, NormalDist().inv_cdf(power)
    needed = z * math.sqrt(floor * (1 - floor)) + z_power * math.sqrt(rate * (1 - rate))

    def root_of_size(spare_successes: float) -> float:
        root = needed + math.sqrt(max(needed**2 + 4 * gap * spare_successes, 0))
        return max(root, 0) / 2 / gap

    # Rounding and skew move the answer by less than this many successes from the normal formula's.
    slack = 2 + z_power**2 / 3
    if gap <= 0 or root_of_size(slack) > math.sqrt(MOST_PLANNED):
        raise ValueError(
            f"showing so small a difference takes over {MOST_PLANNED:,} cases, which is the limit "
            "here; choose a lower value for above"
        )
    first = 0 if needed**2 < 4 * gap * slack else int(root_of_size(-slack) ** 2)
    return first, int(root_of_size(slack) ** 2) + 1

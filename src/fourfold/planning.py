"""How many cases to label."""

import math
from statistics import NormalDist

import numpy as np

from .read.values import proportion
from .stats.exact import binomial_tail, z_score

MOST_PLANNED = 10_000_000  # cases; the search for an exact power grows with them


def sample_size(
    expected: float,
    *,
    margin: float | None = None,
    above: float | None = None,
    power: float | None = None,
    confidence: float = 0.95,
    share_of_rows: float = 1,
) -> int:
    """How many cases to label, for a proportion whose true value is near ``expected``.

    Give ``margin`` to measure it within that margin of error. Give ``above`` to show that it beats
    that floor: with this many cases or more, Wilson's interval lies wholly above the floor with a
    probability of at least ``power``. The default is ``power=0.8``.

    For recall the cases are real positives, for precision flagged cases, and for accuracy all
    cases. If they are ``share_of_rows`` of a random sample, the result is that sample's size.

    >>> from fourfold import sample_size
    >>> sample_size(0.6, margin=0.05)
    369
    >>> sample_size(0.6, margin=0.05, share_of_rows=0.01)
    36900
    >>> sample_size(0.95, above=0.90, power=0.8)
    254
    """
    expected, z = proportion("expected", expected, zero=True, one=True), z_score(confidence)
    if margin is not None and above is power is None:
        cases = _for_margin(expected, proportion("margin", margin), z)
    elif above is not None and margin is None:
        power = proportion("power", 0.8 if power is None else power)
        cases = _for_power(expected, proportion("above", above), power, z)
    else:
        raise TypeError(
            "give margin= alone, to measure a rate within a margin of error, or give above=, "
            "with or without power=, to show that it beats a floor"
        )
    return math.ceil(round(cases / proportion("share_of_rows", share_of_rows, one=True), 6))


def _for_margin(rate: float, margin: float, z: float) -> int:
    variance = rate * (1 - rate)
    # Near 0 or 1 the normal formula asks for too few: Wilson's interval would still be wider.
    wilson = variance / 2 - margin**2 + math.sqrt(variance**2 / 4 + margin**2 * (1 / 4 - variance))
    return math.ceil((z / margin) ** 2 * max(variance, wilson))


def _for_power(rate: float, floor: float, power: float, z: float) -> int:
    """One more than the last size that falls short: counts are whole, so power rises unevenly."""
    if rate <= floor:
        raise ValueError(
            f"no sample can show that a rate of {rate:g} is above {floor:g}; expected must exceed "
            "above. To show that a rate is below a ceiling, subtract both from 1"
        )
    gap, z_power = rate - floor, NormalDist().inv_cdf(power)
    spread = z * math.sqrt(floor * (1 - floor))
    needed = spread + z_power * math.sqrt(rate * (1 - rate))

    def by_normal_formula(spare_successes: float) -> float:
        root = needed + math.sqrt(max(needed**2 + 4 * gap * spare_successes, 0))
        return (max(root, 0) / 2 / gap) ** 2

    if by_normal_formula(0) > MOST_PLANNED:
        raise ValueError(
            f"showing that {rate:g} is above {floor:g} takes over {MOST_PLANNED:,} cases, which "
            "is the limit here; choose a lower floor"
        )
    # Rounding and skew move the answer by less than this many successes from the normal formula's.
    slack = 2 + z_power**2 / 3
    first = 0 if needed**2 < 4 * gap * slack else int(by_normal_formula(-slack))
    sizes = np.arange(first, int(by_normal_formula(slack)) + 2)
    successes = np.floor(sizes * floor + spread * np.sqrt(sizes)) + 1
    reached = binomial_tail(np.minimum(successes, sizes), sizes, rate) >= power
    return int(sizes[~reached | (successes > sizes)].max(initial=first)) + 1

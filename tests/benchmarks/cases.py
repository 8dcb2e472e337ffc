"""A job of the benchmark, and the settings that are drawn for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.stats import qmc

GOAL = 2  # times as fast as the fastest peer
JOBS = []
GROWTH = {}


@dataclass
class Case:
    """One setting of a job. `ours` and each of `peers` are calls that give the same numbers."""

    ours: Callable
    peers: dict
    most_bytes: float | None = None
    tolerance: float = 1e-9


@dataclass
class Job:
    """A range is a pair of limits, or a dict of named choices."""

    name: str
    make: Callable
    ranges: dict
    draws: int
    goal: float
    note: str

    def settings(self, rng):
        """A Latin hypercube, so that even a few draws spread over the whole of every range."""
        for point in qmc.LatinHypercube(len(self.ranges), rng=rng).random(self.draws):
            yield dict(zip(self.ranges, map(pick, self.ranges.values(), point), strict=True))

    def case(self, rng, setting):
        chosen = {k: self.ranges[k][v] for k, v in setting.items() if isinstance(v, str)}
        return self.make(rng, **setting | chosen)


def pick(allowed, place):
    """The choice, or the number on a logarithmic scale, at a place between 0 and 1."""
    if isinstance(allowed, dict):
        return list(allowed)[int(place * len(allowed))]
    low, high = allowed
    return type(low)(float(f"{low * (high / low) ** place:.2g}"))


def job(name, draws=5, goal=GOAL, note="", **ranges):
    """Enter a function that makes a `Case` from a generator and a value from each range.

    The speed page prints the note, which says what a reader must know to judge the ratio.
    """

    def enter(make):
        JOBS.append(Job(name, make, ranges, draws, goal, note))
        return make

    return enter


def grows(name, make, size, per="rows", **setting):
    """Enter a job whose time should be in proportion to one of its arguments, from this size."""
    GROWTH[f"{name}, with ten times the {per}"] = [
        partial(make, **{per: times * size}, **setting) for times in (1, 10)
    ]


def types(*names):
    return {name: np.dtype(name) for name in names}

"""Every number in a report, before it is put into words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal

import numpy as np

from ..confusion import Confusion
from ..counts import Counts
from ..read.values import Array, Label, Labels
from ..sample import Sampling
from ..stats.exact import Interval
from ..stats.significance import Test
from ..sweep import Sweep

LOWER_IS_BETTER = ("false_positive_rate", "cost")
Key = tuple[Label, str]  # a model and a metric
Kind = Literal["overall", "segment", "class"]
Outcome = Literal["better", "worse", "unclear", "untested"]


def direction(metric: str) -> int:
    """1 if a higher value is better, and -1 if a lower one is."""
    return -1 if metric in LOWER_IS_BETTER else 1


@dataclass(frozen=True)
class Estimates:
    """One metric of one model, in each part of a breakdown. What cannot be computed is `nan`."""

    value: Array
    low: Array
    high: Array
    methods: tuple[str, ...]  # those that the core used for any of the parts


class Differences:
    """A model's values minus the first model's. Only the intervals that are shown get made."""

    def __init__(self, tests: Sequence[Test], confidence: float) -> None:
        self.tests, self.confidence = tests, confidence
        self.p_value = np.array([test.p_value for test in tests], float)  # of each test alone
        self._intervals: dict[int, Interval] = {}

    def interval(self, part: int) -> Interval:
        if part not in self._intervals:
            test = self.tests[part]
            is_made = not math.isnan(test.p_value)
            unknown = Interval(math.nan, math.nan)
            self._intervals[part] = test.interval(self.confidence) if is_made else unknown
        return self._intervals[part]


@dataclass(frozen=True)
class Breakdown:
    """The whole test set, its segments or its classes. Its tests are adjusted together."""

    kind: Kind
    column: str | None  # the name of the column that holds the segments, if it has one
    names: Labels
    sizes: Mapping[str, Array]  # the cases in each part and, with two classes, the positives
    metrics: Sequence[str]  # those that are shown and tested; `estimates` may have more
    estimates: Mapping[Key, Estimates]
    differences: Mapping[Key, Differences]
    adjusted: Mapping[Key, Array]  # Holm's p-values


@dataclass(frozen=True)
class Change:
    """One paired test: of a model against the first, on one metric in one part."""

    breakdown: Breakdown
    part: int
    model: Label
    metric: str

    @property
    def test(self) -> Test:
        return self.breakdown.differences[self.model, self.metric].tests[self.part]

    @property
    def interval(self) -> Interval:
        return self.breakdown.differences[self.model, self.metric].interval(self.part)

    @property
    def estimate(self) -> tuple[float, float, float]:
        """The difference, and the ends of its interval."""
        return float(self.test.gap), float(self.interval.low), float(self.interval.high)

    @property
    def p_value(self) -> float:
        return float(self.breakdown.adjusted[self.model, self.metric][self.part])

    @property
    def is_gain(self) -> bool:
        return direction(self.metric) * self.test.gap > 0


@dataclass(frozen=True)
class Baseline:
    """The best that can be done with no model, and how each model stands against it."""

    answer: Label  # the class that it always predicts; None if it gives every case the same score
    metric: str
    value: float
    outcomes: Mapping[Label, Outcome]
    methods: tuple[str, ...]


@dataclass(frozen=True)
class Weakness:
    """The parts in which a model does clearly worse than it does overall, worst first."""

    breakdown: Breakdown
    metric: str
    parts: Sequence[int]
    overall: float


@dataclass(frozen=True)
class Findings:
    models: Labels
    results: Mapping[Label, Counts | Confusion]  # empty if there are only scores and no threshold
    sweeps: Mapping[Label, Sweep]
    thresholds: Mapping[Label, Any]
    costs: Mapping[str, float]
    classes: Labels  # if there is a positive class: the negative one, and then that
    has_positive: bool
    rows: int
    sampling: Sampling
    confidence: float
    main_metric: str
    overall: Breakdown
    parts: Sequence[Breakdown]  # by segment, and then by class
    baseline: Baseline
    leader: Label  # the model that the verdict describes: the best of those after the first
    weaknesses: Sequence[Weakness]  # the leader's
    twins: Sequence[Label]  # the models that agree with the first on every case

    @property
    def breakdowns(self) -> list[Breakdown]:
        return [self.overall, *self.parts]

    @property
    def class_sizes(self) -> Array:
        """How many cases each of the `classes` has."""
        if not self.has_positive:
            return self.parts[-1].sizes["cases"]
        [cases], [positives] = self.overall.sizes["cases"], self.overall.sizes["positives"]
        return np.array([cases - positives, positives])

    def ranked_changes(self, breakdown: Breakdown, model: Label) -> Iterator[Change]:
        """The tests that could be made, with the strongest evidence first."""
        keys = [(model, metric) for metric in breakdown.metrics]
        adjusted = np.concatenate([breakdown.adjusted[key] for key in keys])
        alone = np.concatenate([breakdown.differences[key].p_value for key in keys])
        order = np.lexsort((alone, adjusted))
        for place in order[~np.isnan(alone[order])].tolist():
            metric, part = divmod(place, len(breakdown.names))
            yield Change(breakdown, part, model, breakdown.metrics[metric])

    def is_significant(self, change: Change) -> bool:
        return change.p_value < 1 - self.confidence

    def significant_changes(self, breakdown: Breakdown, model: Label) -> list[Change]:
        return list(takewhile(self.is_significant, self.ranked_changes(breakdown, model)))


def pick(estimates: Estimates, part: int = 0) -> tuple[float, float, float]:
    """One part's value, and the ends of its interval."""
    return float(estimates.value[part]), float(estimates.low[part]), float(estimates.high[part])

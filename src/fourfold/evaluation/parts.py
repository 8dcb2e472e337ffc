"""Asks the core for intervals and paired tests: overall, and in all segments or classes at once."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Protocol, Self

import numpy as np

from ..averages import estimate
from ..confusion import Confusion
from ..counts import in_cells
from ..formulas import Metric
from ..ranking import Ranking, descending
from ..read.values import Array, Label, Labels
from ..sample import FEWEST_GROUPS, Batches, Sample
from ..stats.areas import AREAS, Area
from ..stats.clusters import Contributions
from ..stats.estimates import Estimate
from ..stats.exact import Interval
from ..stats.intervals import class_ends
from ..stats.paired import UNDEFINED, Pair, class_tests
from ..stats.significance import Test
from ..sweep import Sweep
from ..tally import Segments, Tally
from .findings import Estimates


class Parts(Protocol):
    """A test is of a model against the first one. Both calls give an answer for each part."""

    def estimates(self, model: Label, metric: str, confidence: float) -> Estimates: ...

    def tests(self, model: Label, metric: str) -> Sequence[Test]: ...


def lines_of(sample: Sample, *outcomes: int) -> Sample:
    """The lines that counting only these columns would have given."""
    picked = sample.with_outcomes(*(sample.outcomes[place] for place in outcomes))
    return picked if len(outcomes) == len(sample.outcomes) else picked.merged()


def cells_of(has_positive: bool, lines: Sample, predicted: Array) -> Sample:
    """Each line's TP, FP, FN and TN. With no positive class, they show only whether it is right."""
    actual = lines.outcomes[0]
    if has_positive:
        return in_cells(lines, actual == 1, predicted == 1)
    return in_cells(lines, actual == predicted, np.ones(len(lines), dtype=bool))


def whole(has_positive: bool, lines: Sample, predicted: Array) -> Tally:
    """All the lines as a single part."""
    return Tally.of_one_class(cells_of(has_positive, lines, predicted), of_items=False)


@dataclass(frozen=True)
class Tallied:
    """The classes or the segments of some tallies."""

    metrics: Mapping[str, Metric]
    tallies: Mapping[Label, Tally]
    pairs: Mapping[Label, Pair]  # each later model, and then the first, on the same lines

    @classmethod
    def of(
        cls,
        metrics: Mapping[str, Metric],
        models: Labels,
        sample: Sample,
        tally: Callable[[Sample, Array], Tally],
    ) -> Self:
        """`tally` takes lines, whose last outcome is any segment, and a model's predictions."""
        first, *others = models
        segment = range(1 + len(models), len(sample.outcomes))
        pairs = {}
        for place, model in enumerate(others, 2):
            lines = lines_of(sample, 0, 1, place, *segment)
            pairs[model] = Pair.of(tally(lines, lines.outcomes[2]), tally(lines, lines.outcomes[1]))
        of_first = pairs[others[0]].b if others else tally(sample, sample.outcomes[1])
        return cls(metrics, {first: of_first} | {m: pair.a for m, pair in pairs.items()}, pairs)

    def estimates(self, model: Label, metric: str, confidence: float) -> Estimates:
        record, tally = self.metrics[metric], self.tallies[model]
        values = np.asarray(record.of(tally.cells), dtype=float)
        has_interval = ~np.isnan(values) & _has_enough_groups(tally)
        if not has_interval.any():
            return Estimates(values, values + math.nan, values + math.nan, ())
        low, high, method = np.broadcast_arrays(*class_ends(record, tally, confidence))
        low, high = np.where(has_interval, [low, high], math.nan)
        return Estimates(values, low, high, tuple(dict.fromkeys(method[has_interval].tolist())))

    def tests(self, model: Label, metric: str) -> Sequence[Test]:
        pair = self.pairs[model]
        is_enough = _has_enough_groups(pair.a)
        if not is_enough.any():
            return [UNDEFINED] * len(is_enough)
        tests = zip(class_tests(self.metrics[metric], pair.a, pair.b), is_enough, strict=True)
        return [test if can_be_made else UNDEFINED for test, can_be_made in tests]


def _has_enough_groups(tally: Tally) -> Array:
    if isinstance(tally, Segments) and tally.sample.groups is not None:
        parts = Contributions.of(tally)
        return np.bincount(parts.label, parts.cells.total > 0, len(tally.labels)) >= FEWEST_GROUPS
    return np.full(len(tally.labels), not tally.sampling.obstacle)


@dataclass(frozen=True)
class Averaged:
    """The whole test set, for more than two classes."""

    results: Mapping[Label, Confusion]
    classes: Tallied

    def estimates(self, model: Label, metric: str, confidence: float) -> Estimates:
        return _of_results([self.results[model]], metric, confidence)

    def tests(self, model: Label, metric: str) -> Sequence[Test]:
        pair = self.classes.pairs[model]
        return [_against(estimate(metric, pair.a), estimate(metric, pair.b))]


@dataclass(frozen=True)
class TwoClassAccuracy:
    """Its interval comes from the four cells, but `compare` asks only which model is right."""

    cells: Tallied
    right_or_wrong: Tallied

    def estimates(self, model: Label, metric: str, confidence: float) -> Estimates:
        return self.cells.estimates(model, metric, confidence)

    def tests(self, model: Label, metric: str) -> Sequence[Test]:
        return self.right_or_wrong.tests(model, metric)


class Ranked:
    """The areas under the curves, in one part or several."""

    def __init__(self, samples: Sequence[Sample], sweeps: Mapping[Label, Sequence[Sweep]]) -> None:
        """A line's outcomes are its truth, and then the score from each model in `sweeps`."""
        self.samples, self.sweeps = samples, sweeps
        self._ranks: dict[tuple[Label, int], Array] = {}

    @classmethod
    def by_segment(cls, lines: Sample, models: Labels) -> Self:
        segment = lines.outcomes[-1]
        rows = np.split(np.argsort(segment, kind="stable"), np.bincount(segment).cumsum()[:-1])
        samples = [lines.select(part) for part in rows]
        sweeps = {m: [_sweep(x, place) for x in samples] for place, m in enumerate(models, 1)}
        return cls(samples, sweeps)

    def estimates(self, model: Label, metric: str, confidence: float) -> Estimates:
        return _of_results(self.sweeps[model], metric, confidence)

    def tests(self, model: Label, metric: str) -> Sequence[Test]:
        first = next(iter(self.sweeps))
        return [
            _against(self._area(model, metric, part), self._area(first, metric, part))
            for part in range(len(self.samples))
        ]

    def _area(self, model: Label, metric: str, part: int) -> Area:
        sample = self.samples[part]
        scores = sample.outcomes[1 + list(self.sweeps).index(model)]
        if (model, part) not in self._ranks:  # both areas need them
            self._ranks[model, part] = ranks(scores)
        lines = sample.with_outcomes(self._ranks[model, part], sample.outcomes[0])
        return AREAS[metric](lines, bool(scores.min() == -math.inf))


def ranks(scores: Array) -> Array:
    """0 for the highest score, with the same rank for scores that tie."""
    order, found = descending(scores), np.zeros(len(scores), np.intp)
    in_order = scores[order]
    found[order[1:]] = np.cumsum(in_order[1:] != in_order[:-1])
    return found


def _sweep(sample: Sample, place: int) -> Sweep:
    lines = sample.with_outcomes(sample.outcomes[place], sample.outcomes[0])
    return Sweep(
        Batches(Ranking.of_sorted(lines.select(descending(lines.outcomes[0])))), True, False
    )


def _of_results(results: Sequence[Confusion | Sweep], metric: str, confidence: float) -> Estimates:
    unknown = Interval(math.nan, math.nan)
    found = [unknown if x.sampling.obstacle else x.interval(metric, confidence) for x in results]
    methods = dict.fromkeys(interval.method for interval in found if interval.method)
    low, high = np.array(found).T
    return Estimates(np.array(list(map(attrgetter(metric), results))), low, high, tuple(methods))


def _against(a: Estimate, b: Estimate) -> Test:
    is_possible = not (math.isnan(a.value - b.value) or a.sample.sampling.obstacle)
    return a.against(b) if is_possible else UNDEFINED

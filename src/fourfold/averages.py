"""Averages over classes or rows, and the agreement of a whole matrix, as estimates."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from .formulas import METRICS, Cells, Metric, counts_with, ratio
from .names import HasMetrics
from .read.values import Array
from .stats.clusters import Contributions, squared_weights
from .stats.estimates import OfCounts, OfOneClass
from .stats.intervals import denominator, heaviest, unseen_weights
from .stats.methods import ENOUGH_FOR_A_CELL, ENOUGH_OUTCOMES
from .stats.significance import Wald
from .tally import Tally

Maker = Callable[[Metric, Tally], OfCounts]
KINDS = ("macro", "weighted", "micro")
AVERAGED = ("precision", "recall", "f1")
AVERAGES = tuple(f"{kind}.{name}" for kind in KINDS for name in AVERAGED)
BY_ROW = tuple(f"by_row.{name}" for name in AVERAGED)
AGREEMENTS = ("kappa", "mcc")  # the metrics of two classes that extend to a whole matrix
# With one label a row and no class left out, each of these is the share of rows that are right.
SAME_AS_ACCURACY = ("accuracy", "weighted.recall", "micro.precision", "micro.recall", "micro.f1")


@dataclass(frozen=True)
class Average(HasMetrics):
    """Precision, recall and F1, each averaged over the classes or the rows.

    Attributes
    ----------
    precision, recall, f1 : float
        Each is the average of that metric, so F1 is not the harmonic mean of the other two.

    Examples
    --------
    >>> from fourfold import Confusion
    >>> macro = Confusion([[3, 1], [2, 2]]).macro
    >>> macro.recall, round(macro.f1, 3)
    (0.625, 0.619)
    """

    precision: float
    recall: float
    f1: float

    def __eq__(self, other: object) -> bool:
        """Unlike the generated method since Python 3.13, this takes ``nan`` as equal to itself."""
        return isinstance(other, Average) and np.array_equal(astuple(self), astuple(other), True)

    def __hash__(self) -> int:
        return hash(tuple(np.nan_to_num(astuple(self))))


def values_of(metric: Metric, cells: Cells) -> Array:
    """Undefined counts as 0, so that silence never raises an average."""
    return np.asarray(np.nan_to_num(metric.of(cells)))


def votes(metric: Metric, cells: Cells) -> Array:
    """Which classes or rows are in a plain mean: with nothing to find, there is no recall."""
    counted = cells.positives if metric is METRICS["recall"] else cells.positives + cells.flagged
    return np.asarray(counted > 0)


class Macro(OfCounts):
    def weights(self, cells: Cells) -> Array:
        return votes(self.metric, cells)

    def terms(self, cells: Cells) -> tuple[Array, ...]:
        weights = self.weights(cells)
        return weights * values_of(self.metric, cells), weights

    def combine(self, *sums: Any) -> Any:
        return ratio(*sums)

    @cached_property
    def shares(self) -> Array:
        return np.asarray(self.weights(self.tally.cells) / self.sums[1])

    @property
    def is_fixed(self) -> Array:
        """A class that is only ever predicted counts as 0, and does not vary."""
        return np.asarray(self.tally.cells.positives == 0)

    @cached_property
    def class_cases(self) -> Array:
        """How many cases each class's value rests on or, with weights, their effective number."""
        weight = heaviest(self.metric, unseen_weights(self.tally))
        return np.asarray(denominator(self.metric, self.tally.cells) / weight)

    @cached_property
    def is_measured(self) -> Array:
        """The classes in the average that do not count as 0 for want of a value."""
        return np.asarray((self.shares > 0) & (self.class_cases > 0) & ~self.is_fixed)

    @cached_property
    def cases(self) -> float:  # type: ignore[override]
        """Kish's effective number, since a small class's few cases carry its whole share."""
        shares, cases = self.shares[self.is_measured], self.class_cases[self.is_measured]
        return float(ratio(shares.sum() ** 2, np.sum(shares**2 / cases))) if len(cases) else 0

    @property
    def has_small_classes(self) -> bool:
        return bool((self.class_cases[self.is_measured] < ENOUGH_FOR_A_CELL).any())

    @cached_property
    def biases(self) -> Array:
        """If class sizes are random, and if they are fixed.

        Over many classes the noise averages out, and a small bias in each does not.
        """
        if_fixed = 0.0
        if self.metric is METRICS["precision"]:
            p, sizes = values_of(self.metric, self.tally.cells), class_sizes(self.tally)
            if_fixed = self.shares @ (p**2 * (1 - p) / np.maximum(sizes - 2, 2))
        return np.array([self.clusters.total(self.changes), if_fixed])

    @cached_property
    def shortfall(self) -> float:
        """How much higher the average would be, were the classes that count as 0 like the rest."""
        measured = float(self.shares @ self.is_measured)
        if not (self.shares > 0)[~self.is_measured].any():
            return 0
        return self.value / measured - self.value if measured else 1

    def wald(self) -> Wald:
        over, under = max(0, *self.biases), max(0, *-self.biases) + self.shortfall
        return replace(super().wald(), over=float(over), under=float(under))

    def with_biases(self, difference: Wald, other: Self) -> Wald:
        biases = self.biases - other.biases
        over, under = max(0, *biases) + other.shortfall, max(0, *-biases) + self.shortfall
        return replace(difference, over=float(over), under=float(under))


class Weighted(Macro):
    def weights(self, cells: Cells) -> Array:
        return np.asarray(cells.positives)


def class_sizes(tally: Tally) -> Any:
    """Each class's number of cases or, with weights, its effective number."""
    return np.fmax(ratio(tally.cells.positives**2.0, squared_weights(tally).positives), 0)


class Agreement(OfCounts):
    """Kappa or MCC of a whole matrix, through sums over its margins."""

    def terms(self, cells: Cells) -> tuple[Array, ...]:
        actual, predicted = 1.0 * cells.positives, 1.0 * cells.flagged
        return cells.tp, actual, actual * predicted, actual**2, predicted**2

    def combine(self, *sums: Any) -> Any:
        right, total, matched, actual, predicted = sums
        room = total**2 - matched
        if self.metric.name == "mcc":
            room = (np.maximum(total**2 - actual, 0) * np.maximum(total**2 - predicted, 0)) ** 0.5
        return ratio((right * total - matched) * (room > 0), room)  # with no room, it is rounding

    @cached_property
    def sizes(self) -> Array:  # type: ignore[override]
        """Agreement beyond chance is seen in the cases outside the largest class."""
        parts, largest = Contributions.of(self.tally), self.tally.cells.positives.argmax()
        return parts.by_cluster(parts.cells.positives * (parts.label != largest))

    @cached_property
    def cases(self) -> float:  # type: ignore[override]
        """The scale runs from -1 to 1, so a mistake is half as large a share of it."""
        return 2 * super().cases


class ByRow(OfCounts):
    @property
    def is_large(self) -> bool:
        """A row can be partly right, and then counts both as a success and as a mistake."""
        found, _, missed, _ = self.sample.outcomes
        parts = (self.sample.amounts @ (part > 0) for part in (found, missed))
        cases = self.cases if self.sample.groups is None else self.effective_cases()
        return bool(cases * min(parts) / self.clusters.total(self.sizes) >= ENOUGH_OUTCOMES)


def _by_row(metric: Metric, tally: Tally) -> OfCounts:
    """The recall of a tally in which each row is one positive, found as far as the row scores."""
    sample = tally.pooled()
    rows = counts_with(np.asarray, Cells(*sample.outcomes))
    values, counted = values_of(metric, rows), votes(metric, rows)
    scored = sample.with_outcomes(values * counted, 0 * values, (1 - values) * counted, 0 * values)
    return ByRow(METRICS["recall"], Tally.of_one_class(scored, of_items=True))


def pooled(metric: Metric, tally: Tally, of_items: bool = True) -> OfCounts:
    """A metric of all the classes' counts added together."""
    return OfOneClass(metric, Tally.of_one_class(tally.pooled(), of_items))


MEANS: dict[str, Maker] = {"macro": Macro, "weighted": Weighted, "micro": pooled, "by_row": _by_row}


def estimate(name: str, tally: Tally) -> OfCounts:
    """An average such as "macro.f1", or a metric of a whole matrix."""
    if name in SAME_AS_ACCURACY and tally.is_matrix:
        right = np.equal(*tally.sample.outcomes)
        never = np.zeros_like(right)
        sample = tally.sample.with_outcomes(right, ~right, never, never)
        return OfOneClass(METRICS["accuracy"], Tally.of_one_class(sample, of_items=False))
    # Weighting each class's recall by its size is the same as pooling the classes.
    kind, _, metric = name.replace("weighted.recall", "micro.recall").rpartition(".")
    return MEANS.get(kind, Agreement)(METRICS[metric], tally)


def average(kind: str, tally: Tally) -> Average:
    if kind == "micro":  # needs only the totals, where its interval needs every row
        totals = counts_with(lambda cell: cell.sum(dtype=float).item(), tally.cells)
        return Average(totals.precision, totals.recall, totals.f1)
    return Average(*(MEANS[kind](METRICS[name], tally).value for name in AVERAGED))

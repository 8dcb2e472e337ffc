"""Averages over classes or rows, and the agreement of a whole matrix, as estimates."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .formulas import METRICS, Cells, Metric, counts_with, ratio
from .names import HasMetrics
from .read.values import Array
from .stats.clusters import Contributions, squared_weights
from .stats.estimates import OfCounts, OfOneClass
from .stats.intervals import Ends, heaviest, unseen_weights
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
    """Precision, recall and F1, each averaged over the classes or the rows."""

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

    @cached_property
    def undefined(self) -> float:  # type: ignore[override]
        return float(self.shares @ np.isnan(self.metric.of(self.tally.cells)))

    @cached_property
    def biases(self) -> Array:  # type: ignore[override]
        """Over many classes the noise averages out, and a small bias in each does not."""
        if_fixed = 0.0
        if self.metric is METRICS["precision"]:  # which is too high where class sizes are fixed
            p, sizes = values_of(self.metric, self.tally.cells), class_sizes(self.tally)
            if_fixed = self.shares @ (p**2 * (1 - p) / np.maximum(sizes - 2, 2))
        return np.array([self.clusters.total(self.influence), if_fixed])

    def unseen(self, cases: float) -> Ends:
        """They all belong to the class in which they would matter most."""
        cells, more = self.tally.cells, cases * heaviest(self.metric, unseen_weights(self.tally))
        share = self.shares * more / (more + self.metric.fraction(cells)[1])
        values = values_of(self.metric, cells)
        return np.max(share * values), np.max(share * (1 - values))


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


def _by_row(metric: Metric, tally: Tally) -> OfCounts:
    """The recall of a tally in which each row is one positive, found as far as the row scores."""
    sample = tally.pooled()
    rows = counts_with(np.asarray, Cells(*sample.outcomes))
    values, counted = values_of(metric, rows), votes(metric, rows)
    scored = sample.with_outcomes(values * counted, 0 * values, (1 - values) * counted, 0 * values)
    return OfCounts(METRICS["recall"], Tally.of_one_class(scored, of_items=True))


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

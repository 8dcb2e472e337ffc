"""The independent units of a sample, and what each contributes to each class's counts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..formulas import Cells, counts_with, ratio
from ..read.values import Array
from ..sample import Sample
from ..tally import Tally
from .methods import EVEN_CLUSTERS


def typical_weight(sample: Sample) -> float:
    """The weight of the row that stands for a case picked at random from the population."""
    squares, total = sample.squares, sample.amounts.sum()
    return 1 if squares is None or not total else float(squares.sum() / total)


def row_weights(sample: Sample) -> Array:
    """For each line. Rows of unequal weight have the sum and spread of fewer rows of this one."""
    weights = np.ones(len(sample))
    if sample.squares is not None:
        np.divide(sample.squares, sample.amounts, out=weights, where=sample.squares > 0)
    return weights


def squared_weights(tally: Tally) -> Cells:
    """Their sum in each cell of each class."""
    squares = tally.sample.squares
    return tally.cells if squares is None else tally.add_up(squares, squares.sum())


@dataclass(frozen=True, eq=False)
class Clusters:
    """What was drawn independently: the groups if there are any, and otherwise the rows."""

    of_line: Array  # the cluster that each line of the sample belongs to
    amounts: Array  # what the line counts for, in one copy of its cluster
    copies: Array  # how many times each cluster was drawn
    hold_several: bool = False  # whether a cluster can hold more than one case

    @classmethod
    def of(cls, sample: Sample, several_a_row: bool = False) -> Self:
        if sample.groups is not None:
            copies = np.bincount(sample.groups, sample.amounts) > 0
            return cls(sample.groups.astype(np.intp), sample.amounts, 1.0 * copies, True)
        weight = row_weights(sample)
        return cls(np.arange(len(sample)), weight, sample.amounts / weight, several_a_row)

    def add_up(self, by_line: Array) -> Array:
        """From a value for one row of each line, the sum for one copy of each cluster."""
        return np.bincount(self.of_line, self.amounts * by_line, len(self.copies))

    def total(self, by_cluster: Array) -> float:
        return float(self.copies @ by_cluster)

    def variance(self, influence: Array) -> float:
        return self.total((influence - self.total(influence) / self.copies.sum()) ** 2)

    def census(self, sizes: Array) -> "Census":
        clusters, cases, squared = map(self.total, (sizes > 0, sizes, sizes**2))
        return Census(clusters, cases, squared, self.hold_several)


@dataclass(frozen=True, eq=False)
class Census:
    """The clusters that hold any of the cases on which a metric rests. Numbers or arrays."""

    clusters: Any
    cases: Any
    squared_sizes: Any
    hold_several: bool

    @property
    def effective(self) -> Any:
        """Kish's (1965) number of equal clusters that would tell as much."""
        return ratio(self.cases**2, self.squared_sizes)

    @property
    def is_uneven(self) -> Any:
        return self.hold_several & (self.effective < EVEN_CLUSTERS * self.clusters)

    @property
    def freedom(self) -> Any:
        """The degrees of freedom of Student's t. Independent cases take the normal distribution."""
        counted = np.where(self.is_uneven, self.effective, self.clusters)
        return np.fmax(counted - 1, 1) + (0 if self.hold_several else np.inf)


def jackknife_variance(changes: Any, squared_changes: Any, clusters: Any) -> Any:
    """From the sums of the changes, and of their squares, as each cluster is left out."""
    spread = np.fmax(squared_changes - ratio(changes**2, clusters), 0)
    return spread * np.where(clusters > 1, 1 - 1 / np.fmax(clusters, 1), 1)


@dataclass(frozen=True, eq=False)
class Contributions:
    """What each cluster adds to each class that it touches, so never clusters times classes."""

    clusters: Clusters
    cluster: Array
    label: Array
    cells: Cells
    classes: int

    @classmethod
    def of(cls, tally: Tally) -> Self:
        known: Self | None = tally.memo.get(cls)  # a report asks for each interval
        if known is not None:
            return known
        clusters, marks = Clusters.of(tally.sample, tally.of_items), tally.marks
        classes, amounts = len(tally.labels), clusters.amounts[marks.line]
        keys = clusters.of_line[marks.line] * classes + marks.label
        if classes == 1:  # one contribution for each cluster, and no need to sort
            keys, at = np.arange(len(clusters.copies)), keys
        else:
            keys, at = np.unique(keys, return_inverse=True)
        cluster, label = np.divmod(keys, classes)
        drawn = clusters.copies[cluster] > 0
        cells = counts_with(lambda c: np.bincount(at, amounts * c, len(keys))[drawn], marks.cells)
        found = tally.memo[cls] = cls(clusters, cluster[drawn], label[drawn], cells, classes)
        return found

    @classmethod
    def of_single_cases(cls, cells: Cells, squares: Cells) -> Self:
        """These counts, if every case had been drawn alone. The clusters go cell by cell."""
        totals, spreads = (np.array([c.tp, c.fp, c.fn, c.tn]) for c in (cells, squares))
        cell, label = np.nonzero((totals > 0) & (spreads > 0))
        weight, cluster = spreads[cell, label] / totals[cell, label], np.arange(len(cell))
        clusters = Clusters(cluster, weight, totals[cell, label] / weight)
        return cls(clusters, cluster, label, Cells(*(weight * np.eye(4)[:, cell])), len(cells.tp))

    def with_negatives(self) -> Self:
        """With the true negatives, for rows that are one case of every class.

        Clusters that do not touch a class differ only in size, so one of each size stands for them.
        """
        totals = self.clusters.add_up(np.ones(1))
        sizes, kind = np.unique(totals, return_inverse=True)
        untouched = np.tile(np.bincount(kind, self.clusters.copies), (self.classes, 1))
        np.subtract.at(
            untouched, (self.label, kind[self.cluster]), self.clusters.copies[self.cluster]
        )
        label, size = np.nonzero(untouched)
        tp, fp, fn = self.cells.tp, self.cells.fp, self.cells.fn
        tn = np.append(totals[self.cluster] - tp - fp - fn, sizes[size])
        tp, fp, fn = (np.append(cell, np.zeros(len(label))) for cell in (tp, fp, fn))
        return replace(
            self,
            clusters=replace(
                self.clusters, copies=np.append(self.clusters.copies, untouched[label, size])
            ),
            cluster=np.append(self.cluster, len(totals) + np.arange(len(label))),
            label=np.append(self.label, label),
            cells=Cells(tp, fp, fn, tn),
        )

    def changes(self, of_class: Callable[[Cells], Any], totals: Cells, step: float = 1) -> Array:
        """How a function of a class's counts changes as `step` of each contribution is left out."""

        def without(total: Array, part: Array) -> Array:
            rest = total[self.label] - step * part
            return np.where(rest <= 1e-12 * abs(step * part), 0, rest)  # what is left is rounding

        rest = counts_with(without, totals, self.cells)
        return np.asarray(of_class(rest) - np.asarray(of_class(totals))[..., self.label])

    def by_cluster(self, values: Array) -> Array:
        return np.bincount(self.cluster, values, len(self.clusters.copies))

    def by_class(self, values: Array) -> Array:
        """The sum over every copy of every contribution."""
        return np.bincount(self.label, self.clusters.copies[self.cluster] * values, self.classes)

    def census(self, sizes: Array) -> Census:
        """For each class."""
        clusters, cases, squared = map(self.by_class, (sizes > 0, sizes, sizes**2))
        return Census(clusters, cases, squared, self.clusters.hold_several)

    def variance(self, changes: Array, clusters: Array) -> Array:
        """The jackknife's, for each class, given how many clusters that class has."""
        sums = self.by_class(changes), self.by_class(changes**2)
        return np.asarray(jackknife_variance(*sums, clusters))

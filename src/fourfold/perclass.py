"""Four counts for each of several classes."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from .averages import AVERAGED, AVERAGES, BY_ROW, KINDS, Average, average, estimate, values_of
from .counting import count_items, count_label_sets
from .counts import Counts, Origin
from .formulas import CELLS, METRICS
from .names import known_metric
from .read.classes import Side, in_order, read_class_list
from .read.rows import read_rows
from .read.suspects import by_spelling, joined_spellings
from .read.values import Array, Label, Values, listing, plain, suggestion
from .result import Result
from .sample import Batches, Sampling
from .show import reports
from .show.layout import Blocks, jsonable
from .stats.exact import Interval
from .stats.intervals import class_ends
from .tally import Tally


class PerClass(Result):
    """One-vs-rest counts for each class, and their averages. Index it by a label for its counts.

    Make one with :meth:`from_label_sets` or :meth:`from_items`. For one label per row, use
    :class:`Confusion`.
    """

    _summaries: tuple[str, ...] = (*AVERAGES, *BY_ROW)

    def __init__(self, tally: Tally) -> None:
        self._batches = Batches(tally)

    @staticmethod
    def from_label_sets(
        actual: Values,
        predicted: Values,
        *,
        labels: Values | None = None,
        times: Values | None = None,
        weights: Values | None = None,
        groups: Values | None = None,
    ) -> "PerClass":
        """Count rows that can have any number of labels.

        Each row is a set or list of different labels. An array, sparse matrix or data frame of
        zeros and ones, with a column for each label, works too; ``labels`` names an array's
        columns. The options are those of :meth:`Confusion.from_labels`.
        """
        rows = read_rows(actual, {"predicted": predicted}, times, weights, groups, labels)
        return PerClass(*count_label_sets(rows))

    @staticmethod
    def from_items(
        actual: Values,
        predicted: Values,
        *,
        label: Callable[[Any], Label],
        labels: Values | None = None,
        times: Values | None = None,
        weights: Values | None = None,
        groups: Values | None = None,
    ) -> "PerClass":
        """As :meth:`Counts.from_items`, by class. The function ``label`` gives an item's class."""
        if not callable(label):
            raise TypeError("label must be a function of an item, such as lambda span: span[0]")
        rows = read_rows(actual, {"predicted": predicted}, times, weights, groups, labels)
        return PerClass(*count_items(rows, label))

    @property
    def _tally(self) -> Tally:
        return self._batches.join()

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The classes, in order."""
        return tuple(self._tally.labels)

    @property
    def total(self) -> float:
        """The number of rows, or the sum of their weights."""
        return self._tally.total

    @property
    def reweighted(self) -> bool:
        """Whether the counts are sums of weights, and not numbers of cases."""
        return self._tally.sample.is_weighted

    @property
    def sampling(self) -> Sampling:  # type: ignore[override]
        return self._tally.sampling

    @cached_property
    def _spellings(self) -> Mapping[str, str]:
        tally = self._tally
        return by_spelling([*tally.labels, *tally.left_out]) if tally.unlisted else {}

    def __getitem__(self, label: Label) -> Counts:
        if (i := self._tally.position.get(plain(label))) is None:
            hint = suggestion(label, self.labels)
            raise KeyError(f"there is no class {label!r} among {listing(self.labels)}{hint}")
        tally, label = self._tally, self.labels[i]
        cells = {cell: getattr(tally.cells, cell)[i].item() for cell in CELLS}
        counts = Counts(**cells, positive=label, negative=Side.REST, reweighted=self.reweighted)
        if self.sampling.weighted or self.sampling.groups is not None:
            return Origin(counts, lambda: tally.only([label]).pooled(), (tally, i)).attached()
        return counts

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __array__(self, *args: Any, **kwargs: Any) -> Array:
        # One object, or else `np.sum` of several results would add up their labels.
        holder = np.empty((), object)
        holder[()] = self
        return holder

    def only(self, labels: Values) -> "PerClass":
        """These classes alone, in this order, with all their false positives and negatives."""
        return PerClass(self._tally.only(known_classes(self._tally, labels, "only")))

    def without(self, labels: Values) -> "PerClass":
        """As :meth:`only`, for all the classes but these."""
        dropped = set(known_classes(self._tally, labels, "without"))
        return PerClass(self._tally.only([label for label in self if label not in dropped]))

    @property
    def macro(self) -> Average:
        """The plain mean over classes, so that a rare class counts as much as a common one.

        A class that occurs but is never predicted has a precision of zero here. A class that never
        occurs is left out of recall, and out of all three if it is never predicted either.
        """
        return average("macro", self._tally)

    @property
    def weighted(self) -> Average:
        """The mean over classes, each weighted by its support: how often it really occurs."""
        return average("weighted", self._tally)

    @property
    def micro(self) -> Average:
        """The metrics of all the classes' counts added together."""
        return average("micro", self._tally)

    @property
    def by_row(self) -> Average:
        """The mean over rows, which treats an empty row as :attr:`macro` does an absent class."""
        return average("by_row", self._tally_with_rows())

    def _tally_with_rows(self) -> Tally:
        if not self._tally.has_rows:
            raise ValueError("release 0.1 stored label sets without their rows; count them again")
        return self._tally

    def weakest(self, count: int = 10) -> list[Label]:
        """Of the classes that occur, those with the lowest F1, worst first."""
        cells = self._tally.cells
        order = np.argsort(values_of(METRICS["f1"], cells), kind="stable")
        return [self.labels[i] for i in order[cells.positives[order] > 0][:count]]

    def interval(self, metric: str, confidence: float = 0.95) -> Interval:
        """The confidence interval of an average, such as ``"macro.f1"``."""
        known_metric(metric, self._summaries)
        self.sampling.require_sample("an interval")
        return estimate(metric, self._tally_with_rows()).interval(confidence)

    def _interval_if_any(self, metric: str) -> Interval | None:
        return super()._interval_if_any(metric) if self._tally.has_rows else None

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON, from which ``pandas.DataFrame(result.to_dict()["classes"])`` is a table.

        Each value has its interval, and ``sample`` says how the rows were drawn.
        """
        tally = self._tally
        columns = {name: getattr(tally.cells, name) for name in (*CELLS, "positives", *AVERAGED)}
        for name in AVERAGED:
            unknown = np.isnan(columns[name]) | bool(self.sampling.obstacle)
            found = (np.nan,) * 2 if unknown.all() else class_ends(METRICS[name], tally, 0.95)
            for side, end in zip(("low", "high"), found, strict=True):
                columns[f"{name}_{side}"] = np.where(unknown, np.nan, end)
        rows = zip(self.labels, *(column.tolist() for column in columns.values()), strict=True)
        classes = [dict(zip(("label", *columns), map(jsonable, row), strict=True)) for row in rows]
        kinds = (*KINDS, "by_row") if tally.has_rows_of_several else KINDS
        averages = {kind: self._record(AVERAGED, f"{kind}.") for kind in kinds}
        return {"classes": classes, **averages, "sample": self.sampling.to_dict()}

    def _plus(self, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        total = object.__new__(type(self))
        total._batches = self._batches + other._batches
        total._spellings = joined_spellings(self._spellings, other._spellings)
        return total

    def _content(self) -> Any:
        cells = self._tally.cells
        four = [np.nan_to_num(getattr(cells, cell), nan=-1).tolist() for cell in CELLS]
        return list(self._tally.labels), four

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and bool(self._content() == other._content())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} classes, {self.total:,} cases>"

    def __getstate__(self) -> dict[str, Any]:
        return {"_batches": self._batches, "labels": self.labels}

    def _report(self) -> Blocks:
        return reports.of_classes(self, self._tally)


def known_classes(tally: Tally, labels: Values, name: str) -> list[Label]:
    """The classes that a user picked, as the tally spells them."""
    if isinstance(labels, str):
        raise TypeError(f"{name} takes a list of classes, such as [{labels!r}]")
    labels = in_order(labels) if isinstance(labels, set | frozenset) else labels
    picked = read_class_list(labels, name)
    for label in picked:
        if label not in tally.position:
            hint = suggestion(label, tally.labels) or "; if no row has it, list it in labels="
            raise ValueError(f"{name} has {label!r}, not one of {listing(tally.labels)}{hint}")
    return [tally.labels[tally.position[label]] for label in picked]


def picked_matrix(result: PerClass) -> Array | None:
    """The confusion matrix of picked classes, with a last row and column for all the others.

    It is None for label sets and items, whose rows have no single cell.
    """
    tally, others = result._tally, len(result)
    if not tally.sample.outcomes:
        return None
    marks, places = tally.marks, np.full((2, len(tally)), others)
    for side, has_class in zip(places, (marks.cells.positives, marks.cells.flagged), strict=True):
        side[marks.line[has_class > 0]] = marks.label[has_class > 0]
    table = np.zeros((others + 1, others + 1), tally.sample.amounts.dtype)
    np.add.at(table, tuple(places), tally.sample.amounts)
    return table

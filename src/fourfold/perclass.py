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
from .read.values import Array, Label, Values, listing, plain, proportion, suggestion
from .result import Result
from .sample import Batches, Sampling
from .show import reports
from .show.layout import Blocks, jsonable
from .stats.estimates import Estimate
from .stats.exact import Interval
from .stats.intervals import class_ends
from .tally import Tally


class PerClass(Result):
    """One-vs-rest counts for each class, and their averages.

    Make one with :meth:`from_label_sets` or :meth:`from_items`. Index it by a label for that
    class's :class:`Counts`, and iterate over it for the labels. Print it for a report, and add the
    results of batches with ``+`` or ``sum``.

    See Also
    --------
    Confusion : The same and more, when each case has a single label.

    Examples
    --------
    >>> from fourfold import PerClass
    >>> actual = [{"sport", "money"}, {"sport"}, {"law"}, {"money"}]
    >>> predicted = [{"sport"}, {"sport"}, {"sport"}, {"money"}]
    >>> topics = PerClass.from_label_sets(actual, predicted)
    >>> topics["sport"]
    Counts(tp=2, fp=1, fn=0, tn=1)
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

        Parameters
        ----------
        actual, predicted : sequence of sets, or a table of zeros and ones
            The true and the predicted labels of each row, as a set or a list with no repeats. An
            array, sparse matrix or data frame with a column for each label works too. The columns
            of data frames are joined by name.
        labels : array_like, optional
            Every class, in the order that you want. For an array, these name its columns.
        times : array_like of int, optional
            How many identical cases each row stands for, all of which were seen.
        weights : array_like of float, optional
            How many cases of the population each row stands for, though it was seen only once.
        groups : array_like, optional
            An ID for each row. Rows that share one are not taken as independent.

        Returns
        -------
        PerClass
            Its confidence intervals allow for the labels of a row being correlated.

        Notes
        -----
        If some true labels are unknown, score each class on the rows where it is known, with
        :meth:`Counts.from_labels`.

        Examples
        --------
        >>> from fourfold import PerClass
        >>> tags = PerClass.from_label_sets([{"sea", "sky"}], [{"sea"}])
        >>> tags["sky"]
        Counts(tp=0, fp=0, fn=1, tn=0)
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
        """Count the things that a model found, such as entities, by their class.

        Parameters
        ----------
        actual, predicted : sequence of sets
            For each row, such as a sentence, the items that are there and the items that were
            found. An item is anything hashable, and matches only an equal item in the same row.
        label : callable
            A function that gives the class of an item.
        labels : array_like, optional
            Every class, in the order that you want.
        times : array_like of int, optional
            How many identical cases each row stands for, all of which were seen.
        weights : array_like of float, optional
            How many cases of the population each row stands for, though it was seen only once.
        groups : array_like, optional
            An ID for each row. Rows that share one are not taken as independent.

        Returns
        -------
        PerClass
            Its classes have no true negatives. Confidence intervals treat each row as a cluster,
            unless ``groups`` gathers the rows into larger ones.

        Examples
        --------
        >>> from fourfold import PerClass
        >>> there = [{("PER", 0, 2), ("LOC", 4, 5)}]
        >>> found = [{("PER", 0, 2), ("PER", 4, 5)}]
        >>> spans = PerClass.from_items(there, found, label=lambda s: s[0])
        >>> spans["PER"]
        Counts(tp=1, fp=1, fn=0)
        """
        if not callable(label):
            raise TypeError("label must be a function of an item, such as lambda span: span[0]")
        rows = read_rows(actual, {"predicted": predicted}, times, weights, groups, labels)
        return PerClass(*count_items(rows, label))

    @property
    def _tally(self) -> Tally:
        return self._batches.join()

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The classes, in order.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.labels
        ('dog', 'cat', 'rabbit')
        """
        return tuple(self._tally.labels)

    @property
    def total(self) -> float:
        """The number of rows, or the sum of their weights.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.total
        100
        """
        return self._tally.total

    @property
    def reweighted(self) -> bool:
        """Whether the counts are sums of weights, and not numbers of cases.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.reweighted
        False
        """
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
            # Weighted rows of items are merged when stored, so one class always starts from that.
            among = None if tally.of_items and self.reweighted else (tally, i)
            return Origin(counts, lambda: tally.only([label]).pooled(), among).attached()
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
        """Keep some of the classes.

        Parameters
        ----------
        labels : array_like
            The classes to keep, in the order that you want.

        Returns
        -------
        PerClass
            Its averages are over the classes that remain. Each keeps all its false positives and
            false negatives, including those that involve a class that was left out.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> round(pets.only(["dog", "cat"]).macro.f1, 3)
        0.833
        """
        return PerClass(self._tally.only(known_classes(self._tally, labels, "only")))

    def without(self, labels: Values) -> "PerClass":
        """Leave out some of the classes, such as a background class.

        Parameters
        ----------
        labels : array_like
            The classes to leave out.

        Returns
        -------
        PerClass
            Its averages are over the classes that remain. Each keeps all its false positives and
            false negatives, including those that involve a class that was left out.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.without(["rabbit"]).labels
        ('dog', 'cat')
        """
        dropped = set(known_classes(self._tally, labels, "without"))
        return PerClass(self._tally.only([label for label in self if label not in dropped]))

    @property
    def macro(self) -> Average:
        """The plain mean over classes, so that a rare class counts as much as a common one.

        It is an :class:`Average`, with a ``precision``, a ``recall`` and an ``f1``. A class that
        occurs but is never predicted has a precision of zero here. A class that never occurs is
        left out of recall, and out of all three if it is never predicted either.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> round(pets.macro.recall, 3)
        0.63
        """
        return average("macro", self._tally)

    @property
    def weighted(self) -> Average:
        """The mean over classes, each weighted by its support: how often it really occurs.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> round(pets.weighted.recall, 3)
        0.81
        """
        return average("weighted", self._tally)

    @property
    def micro(self) -> Average:
        """The precision, recall and F1 of all the classes' counts added together.

        Examples
        --------
        >>> from fourfold import PerClass
        >>> actual = [{"sport", "money"}, {"sport"}, {"law"}, {"money"}]
        >>> predicted = [{"sport"}, {"sport"}, {"sport"}, {"money"}]
        >>> topics = PerClass.from_label_sets(actual, predicted)
        >>> topics.micro.precision
        0.75
        """
        return average("micro", self._tally)

    @property
    def by_row(self) -> Average:
        """The mean of each row's own precision, recall and F1.

        scikit-learn calls this the samples average. An empty row is treated as :attr:`macro` treats
        an absent class.

        Examples
        --------
        >>> from fourfold import PerClass
        >>> actual = [{"sport", "money"}, {"sport"}, {"law"}, {"money"}]
        >>> predicted = [{"sport"}, {"sport"}, {"sport"}, {"money"}]
        >>> topics = PerClass.from_label_sets(actual, predicted)
        >>> topics.by_row.recall
        0.625
        """
        return average("by_row", self._tally_with_rows())

    def _tally_with_rows(self) -> Tally:
        if not self._tally.has_rows:
            raise ValueError("release 0.1 stored label sets without their rows; count them again")
        return self._tally

    def weakest(self, count: int = 10) -> list[Label]:
        """The classes with the lowest F1.

        Parameters
        ----------
        count : int, optional
            How many to list at most.

        Returns
        -------
        list
            Their labels, worst first. Classes that never occur are left out.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.weakest(2)
        ['rabbit', 'dog']
        """
        cells = self._tally.cells
        order = np.argsort(values_of(METRICS["f1"], cells), kind="stable")
        return [self.labels[i] for i in order[cells.positives[order] > 0][:count]]

    def interval(self, metric: str, confidence: float = 0.95) -> Interval:
        """The confidence interval of an average.

        Parameters
        ----------
        metric : str
            A kind of average and a metric, such as ``"macro.f1"``, ``"micro.precision"``,
            ``"weighted.recall"`` or ``"by_row.f1"``. A :class:`Confusion` also takes
            ``"accuracy"``, ``"kappa"`` and ``"mcc"``.
        confidence : float, optional
            The confidence level, as a proportion.

        Returns
        -------
        Interval
            Its ``low`` and ``high`` ends, which are ``nan`` if the metric is undefined.

        Raises
        ------
        ValueError
            If the counts come from no sample, or from too few groups.

        See Also
        --------
        Counts.interval : The interval of a single class, from ``result[label].interval``.

        Notes
        -----
        The method depends on the average and on how the rows were drawn. A printed report names it,
        and :doc:`/reference/methods` describes it.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> print(f"{pets.interval('micro.recall'):.2f}")
        0.72 to 0.87
        """
        return self._estimate(metric).interval(proportion("confidence", confidence))

    def _estimate(self, metric: str, **options: float) -> Estimate:
        known_metric(metric, self._summaries)
        self.sampling.require_sample("an interval")
        return estimate(metric, self._tally_with_rows())

    def _interval_if_any(self, metric: str) -> Interval | None:
        return super()._interval_if_any(metric) if self._tally.has_rows else None

    def to_dict(self) -> dict[str, Any]:
        """Every class and average as a record that is strict JSON.

        Returns
        -------
        dict
            ``classes`` is a list with a flat record for each class, which ``pandas.DataFrame``
            turns into a table. ``macro``, ``weighted`` and ``micro`` hold the averages, as does
            ``by_row`` for label sets and items. Each metric has its confidence interval, under keys
            such as ``f1_low`` and ``f1_high``, and ``sample`` says how the rows were drawn.

        Examples
        --------
        >>> from fourfold import PerClass
        >>> actual = [{"sport", "money"}, {"sport"}, {"law"}, {"money"}]
        >>> predicted = [{"sport"}, {"sport"}, {"sport"}, {"money"}]
        >>> topics = PerClass.from_label_sets(actual, predicted)
        >>> first = topics.to_dict()["classes"][0]
        >>> first["label"], first["recall"]
        ('law', 0.0)
        """
        tally = self._tally
        columns = {name: getattr(tally.cells, name) for name in (*CELLS, "positives", *AVERAGED)}
        for name in AVERAGED:
            unknown = np.isnan(columns[name]) | bool(self.sampling.obstacle)
            found = (np.nan,) * 2 if unknown.all() else class_ends(METRICS[name], tally, 0.95)[:2]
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

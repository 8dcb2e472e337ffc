"""The four counts of a two-class problem."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import InitVar, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .averages import BY_ROW, Average, average, estimate
from .counting import count_bits, count_items, count_labels
from .formulas import CELLS, METRICS, Formulas, Metric, find_metric, refuse_options
from .read.classes import Side, shared_classes, two_classes
from .read.rows import read_rows
from .read.values import Array, Label, Values, non_negative, proportion
from .result import Result
from .sample import Batches, Sample, Sampling
from .show import reports
from .show.layout import Blocks, counted, jsonable
from .stats.estimates import Estimate, OfOneClass
from .stats.exact import Ends, Interval, interval_of
from .stats.intervals import at_prevalence, class_ends, ends, ends_at, moved
from .tally import Tally

Group = Side  # its name in the pickles of release 0.1


@dataclass(frozen=True, eq=False)
class Origin:
    """The rows behind counts that do not describe their own sample: weighted, grouped or items."""

    counts: Counts
    rows: Batches[Sample] | Callable[[], Sample]  # those of a class or a threshold are made late
    among: tuple[Tally, int] | None = None  # for one class of many: all of them, and its position

    def attached(self) -> Counts:
        return replace(self.counts, _origin=self)

    @cached_property
    def batches(self) -> Batches[Sample]:
        return Batches(self.rows().merged()) if callable(self.rows) else self.rows

    @cached_property
    def tally(self) -> Tally:
        return Tally.of_one_class(self.batches.join(), of_items=not self.counts.has_negatives)

    def ends(self, metric: Metric, confidence: float) -> Ends:
        # All classes at once cost little more than one. A search over levels is not worth keeping.
        is_common = metric is METRICS.get(metric.name) and confidence == round(confidence, 3)
        if metric.needs_tn and self.among:  # weights give each group a size of its own
            is_common &= self.counts.has_negatives and not self.counts.reweighted
        if self.among is None or not is_common:
            return class_ends(metric, self.tally, confidence)
        tally, position = self.among
        if (metric, confidence) not in tally.memo:
            tally.memo[metric, confidence] = np.broadcast_arrays(
                *class_ends(metric, tally, confidence)
            )
        return Ends(*(column[position].item() for column in tally.memo[metric, confidence]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (self.counts, self.batches)


@dataclass(frozen=True, kw_only=True, eq=False)
class Counts(Formulas[float], Result):
    """True and false positives and negatives, with every metric that follows from them.

    Each metric is an attribute, such as ``precision``, ``recall`` or ``f1``. Print the result for a
    report with confidence intervals, and add the results of batches with ``+`` or ``sum``.

    Parameters
    ----------
    tp, fp, fn, tn : float, optional
        The numbers of true positives, false positives, false negatives and true negatives. A count
        that is left out is unknown: it is ``nan``, and so is every metric that needs it.
    positive, negative : label, optional
        The names of the classes, for reports.
    reweighted : bool, optional
        Whether the counts are something other than numbers of cases, and so have no confidence
        intervals. Fractional counts always are.

    See Also
    --------
    Counts.from_labels : Count the actual and the predicted labels.

    Notes
    -----
    Two results are equal if their four counts are.

    Examples
    --------
    >>> from fourfold import Counts
    >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
    >>> counts.precision, counts.recall
    (0.9, 0.75)

    If only the alerts were reviewed, the misses are unknown:

    >>> alerts = Counts(tp=45, fp=5)
    >>> alerts.precision, alerts.recall
    (0.9, nan)
    """

    tp: float = math.nan
    fp: float = math.nan
    fn: float = math.nan
    tn: float = math.nan
    positive: Label = None
    negative: Label = None
    reweighted: bool = False
    _origin: InitVar[Origin | None] = None  # `replace` passes it on, and `asdict` leaves it out

    def __post_init__(self, _origin: Origin | None) -> None:
        given = {cell: getattr(self, cell) for cell in CELLS}
        known = {cell: non_negative(cell, n) for cell, n in given.items() if not _is_unknown(n)}
        if not known:
            raise TypeError("Counts needs at least one of tp=, fp=, fn= and tn=")
        reweighted = self.reweighted or any(count % 1 for count in known.values())
        # A frozen dataclass can set its own attributes only through `object`.
        for cell, count in known.items():
            object.__setattr__(self, cell, count if reweighted else int(count))
        object.__setattr__(self, "reweighted", reweighted)
        object.__setattr__(self, "_origin", _origin)
        if _origin and _origin.counts != self:
            raise ValueError(
                "these counts come from weighted or grouped rows, or from items, which new counts "
                "would not match; count the corrected rows, or make new Counts(tp=..., ...)"
            )

    @classmethod
    def from_labels(
        cls,
        actual: Values,
        predicted: Values,
        *,
        positive: Label = None,
        times: Values | None = None,
        weights: Values | None = None,
        groups: Values | None = None,
    ) -> Counts:
        """Count two columns of labels, of which one class is positive.

        Parameters
        ----------
        actual, predicted : array_like
            The true and the predicted label of each case, paired by position. Lists, arrays,
            tensors and the columns of data frames all work.
        positive : label, optional
            The class that the model looks for. It may be left out only if the labels are
            booleans, or zeros and ones.
        times : array_like of int, optional
            How many identical cases each row stands for, all of which were seen.
        weights : array_like of float, optional
            How many cases of the population each row stands for, though it was seen only once.
        groups : array_like, optional
            An ID for each row. Rows that share one, such as a patient's visits, are not taken as
            independent.

        Returns
        -------
        Counts
            Its confidence intervals allow for ``times``, ``weights`` and ``groups``.

        Raises
        ------
        ValueError
            If a label is missing or looks like a mistake, or there are more than two classes. The
            message gives the row and the fix.

        See Also
        --------
        Confusion.from_labels : The same for any number of classes.

        Examples
        --------
        >>> from fourfold import Counts
        >>> actual = ["spam", "spam", "ham", "ham"]
        >>> predicted = ["spam", "ham", "ham", "ham"]
        >>> Counts.from_labels(actual, predicted, positive="spam")
        Counts(tp=1, fp=0, fn=1, tn=2)
        """
        rows = read_rows(actual, {"predicted": predicted}, times, weights, groups)
        if times is weights is groups is None and (counted := count_bits(rows, positive)):
            return cls(**counted)
        columns, classes, sample = count_labels(rows)
        instead = "use Confusion.from_labels, and index it by a label for that class's Counts"
        positive, negative = two_classes(columns, classes, positive, instead)
        code = classes.index(positive) if positive in classes else len(classes)
        real, flagged = (codes == code for codes in sample.outcomes)
        return of_sample(sample.with_outcomes(real, flagged), positive, negative)

    @classmethod
    def from_items(
        cls,
        actual: Values,
        predicted: Values,
        *,
        times: Values | None = None,
        weights: Values | None = None,
        groups: Values | None = None,
    ) -> Counts:
        """Count the things that a model found, such as spans, documents or facts.

        Parameters
        ----------
        actual, predicted : sequence of sets
            For each row, such as a sentence or a query, the items that are there and the items that
            were found. An item is anything hashable, and matches only an equal item in the same
            row.
        times : array_like of int, optional
            How many identical cases each row stands for, all of which were seen.
        weights : array_like of float, optional
            How many cases of the population each row stands for, though it was seen only once.
        groups : array_like, optional
            An ID for each row. Rows that share one are not taken as independent.

        Returns
        -------
        Counts
            The totals over all the rows. There are no true negatives, so ``tn`` is ``nan``.

        See Also
        --------
        PerClass.from_items : The same, for each kind of item.

        Notes
        -----
        The items in one row are correlated, so confidence intervals treat each row as a cluster,
        unless ``groups`` gathers the rows into larger ones.

        Examples
        --------
        >>> from fourfold import Counts
        >>> relevant = [{"a", "b", "c"}, {"d"}]
        >>> retrieved = [{"a", "x"}, {"d"}]
        >>> Counts.from_items(relevant, retrieved)
        Counts(tp=2, fp=1, fn=2)
        """
        rows = read_rows(actual, {"predicted": predicted}, times, weights, groups)
        sample = count_items(rows)[0].pooled().merged()
        return Origin(replace(cls(**_sums(sample)), tn=math.nan), Batches(sample)).attached()

    @property
    def known(self) -> dict[str, float]:
        cells = {cell: getattr(self, cell) for cell in CELLS}
        return {cell: count for cell, count in cells.items() if not math.isnan(count)}

    @property
    def _is_of_items(self) -> bool:
        return self.origin is not None and not self.has_negatives

    @property
    def has_negatives(self) -> bool:
        return not math.isnan(self.tn)

    @property
    def origin(self) -> Origin | None:
        return self._origin  # type: ignore[attr-defined, no-any-return]

    @property
    def _items(self) -> Tally:
        if self.origin is None or self.has_negatives:
            raise ValueError("by_row needs rows of items; count them with Counts.from_items")
        return self.origin.tally

    def _batches(self) -> Batches[Sample]:
        if self.origin:
            return self.origin.batches
        amounts = np.array(list(self.known.values()), float if self.reweighted else np.int64)
        return Batches(Sample(list(np.eye(4, dtype=bool)), amounts))

    @cached_property
    def sampling(self) -> Sampling:  # type: ignore[override]
        if origin := self.origin:
            return (origin.among[0] if origin.among else origin.tally).sampling
        return Sampling(rescaled=self.reweighted)

    @property
    def by_row(self) -> Average:
        """For :meth:`from_items`, the mean of each row's own precision, recall and F1.

        A row with no actual items is left out of recall, and out of all three if it has no
        predictions either. A row with actual items and no predictions has a precision of zero.

        Examples
        --------
        >>> from fourfold import Counts
        >>> relevant = [{"a", "b", "c"}, {"d"}]
        >>> retrieved = [{"a", "x"}, {"d"}]
        >>> Counts.from_items(relevant, retrieved).by_row.precision
        0.75
        """
        return average("by_row", self._items)

    def swapped(self) -> Counts:
        """The same predictions, with the other class as positive.

        Returns
        -------
        Counts
            Its recall is this result's specificity, and its precision is this result's NPV.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.swapped()
        Counts(tp=935, fp=15, fn=5, tn=45)
        """
        if self._is_of_items or self.positive is Side.EACH:
            raise ValueError(
                "swapped needs true negatives, which items and pooled classes lack; count two "
                "columns of labels with from_labels"
            )
        unseen = self.negative is None and self.positive is not None
        other = Side.REST if unseen else self.negative
        cells: dict[str, Any] = {"tp": self.tn, "fp": self.fn, "fn": self.fp, "tn": self.tp}
        swapped = replace(self, **cells, positive=other, negative=self.positive, _origin=None)
        if self.origin is None:
            return swapped
        sample = self.origin.batches.join()
        return Origin(swapped, Batches(sample.with_outcomes(*sample.outcomes[::-1]))).attached()

    def at_prevalence(self, prevalence: float) -> Counts:
        """The counts to expect from as many cases, if another share of them were positive.

        Parameters
        ----------
        prevalence : float
            The share of positives where the model will be used, as a proportion.

        Returns
        -------
        Counts
            Its recall and specificity are unchanged, and its precision follows from them.

        Notes
        -----
        Confidence intervals carry over the uncertainty of the measured rates, and take the new
        prevalence as known.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> rarer = counts.at_prevalence(0.01)
        >>> round(counts.precision, 2), round(rarer.precision, 2)
        (0.9, 0.59)
        """
        prevalence = proportion("prevalence", prevalence, zero=True, one=True)
        if unknown := [f"{cell}=" for cell in CELLS if cell not in self.known]:
            raise ValueError(
                "at_prevalence needs the recall and the specificity, and so all four counts; "
                f"give {' and '.join(unknown)}, or use from_labels"
            )
        if not (self.positives and self.negatives):
            raise ValueError("at_prevalence needs both classes; count some cases of each")
        cells = vars(moved(self, prevalence))
        return Rescaled(**cells, positive=self.positive, negative=self.negative, measured=self)

    def interval(self, metric: str, confidence: float = 0.95, **options: float) -> Interval:
        """The confidence interval of a metric.

        Parameters
        ----------
        metric : str
            The name of any metric of these counts, such as ``"recall"``, ``"f1"`` or ``"cost"``.
            For items, it may also be a mean over rows, such as ``"by_row.f1"``.
        confidence : float, optional
            The confidence level, as a proportion.
        **options : float
            The metric's own arguments: ``beta`` for ``"fbeta"``, and ``fp`` and ``fn`` for
            ``"cost"``.

        Returns
        -------
        Interval
            Its ``low`` and ``high`` ends, which are ``nan`` if the metric is undefined.

        Raises
        ------
        ValueError
            If the counts come from no sample, or from too few groups.

        Notes
        -----
        A proportion of independent cases has Wilson's interval. Other metrics, weights and groups
        have the methods that :doc:`/reference/methods` describes.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> print(f"{counts.interval('recall'):.3f}")
        0.628 to 0.842
        >>> print(f"{counts.interval('precision', 0.9):.0%}")
        81% to 95%
        """
        self.sampling.require_sample("an interval")
        if metric in BY_ROW:
            refuse_options(metric, options)
            return self._estimate(metric).interval(confidence)
        record = find_metric(metric, options)
        return interval_of(record.of(self), self._ends(record, confidence))

    def _ends(self, metric: Metric, confidence: float) -> Ends:
        return (
            self.origin.ends(metric, confidence) if self.origin else ends(metric, self, confidence)
        )

    def _estimate(self, metric: str, **options: float) -> Estimate:
        if metric in BY_ROW:
            return estimate(metric, self._items)
        return self._estimate_of(find_metric(metric, options))

    def _estimate_of(self, metric: Metric) -> Estimate:
        origin = self.origin or Origin(self, self._batches())
        return OfOneClass(metric, origin.tally)

    def to_dict(self) -> dict[str, Any]:
        """The counts, the metrics and their confidence intervals as one flat record.

        Returns
        -------
        dict
            It has each count and metric under its name, and the ends of each interval under keys
            such as ``recall_low`` and ``recall_high``. ``weighted`` and ``groups`` say how the
            cases were drawn.

        Notes
        -----
        The record is strict JSON, so an undefined or infinite value is ``None``.
        ``pandas.DataFrame([counts.to_dict()])`` makes a row of it.

        Examples
        --------
        >>> from fourfold import Counts
        >>> record = Counts(tp=45, fp=5, fn=15, tn=935).to_dict()
        >>> record["tp"], record["recall"], round(record["recall_low"], 3)
        (45, 0.75, 0.628)
        """
        record = {name: jsonable(getattr(self, name)) for name in ("positive", *CELLS)}
        return record | self._record(METRICS) | self.sampling.to_dict()

    def _plus(self, other: object) -> Any:
        if not isinstance(other, Counts):
            return NotImplemented
        cells: dict[str, Any] = {c: getattr(self, c) + getattr(other, c) for c in CELLS}
        pools = self.positive != other.positive or self.positive is Side.EACH
        if pools and self.negative is other.negative is Side.REST:
            # Pooling classes, as a micro average does, counts each row once for each class.
            cells["tn"] = math.nan
            return Counts(**cells, positive=Side.EACH, negative=Side.REST, reweighted=True)
        if self._is_of_items != other._is_of_items:
            raise ValueError("cannot add items to other counts; count every batch alike")
        is_partial = any(c.origin is None and len(c.known) < len(CELLS) for c in (self, other))
        if is_partial and (self.origin or other.origin):
            raise ValueError(
                "cannot add counts of which some are unknown to weighted or grouped rows; count "
                "every batch alike"
            )
        if all(map(math.isnan, cells.values())):
            raise ValueError(
                "cannot add results that have no known count in common; if they describe the "
                "same cases, give all the counts to one Counts"
            )
        reweighted = self.reweighted or other.reweighted
        total = Counts(**cells, **shared_classes(self, other), reweighted=reweighted)
        if self.origin is other.origin is None:
            return total
        return Origin(total, self._batches() + other._batches()).attached()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Counts) and self.known == other.known

    def __hash__(self) -> int:
        return hash(tuple(self.known.items()))

    def __repr__(self) -> str:
        """The call that makes these counts, unless they have weights or groups that none shows."""
        cells = ", ".join(f"{cell}={count!r}" for cell, count in self.known.items())
        sampling, drawn = self.sampling, []
        if sampling.weighted:
            drawn.append("weighted")
        if sampling.groups is not None and sampling.unit == "group":
            drawn.append(f"in {counted(sampling.groups, 'group')}")
        return f"<Counts: {cells}, {', '.join(drawn)}>" if drawn else f"Counts({cells})"

    def _report(self) -> Blocks:
        blocks = reports.of_counts(self, self._items.sample if self._is_of_items else None)
        return [*blocks, *reports.if_nothing_cleared(self)]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Rescaled(Counts):
    """Counts at another prevalence, whose intervals come from the cases that were measured."""

    measured: Counts
    reweighted: bool = True

    @cached_property
    def sampling(self) -> Sampling:  # type: ignore[override]
        expected = moved(self.measured, self.prevalence)
        is_intact = all(math.isclose(getattr(self, c), getattr(expected, c)) for c in CELLS)
        return self.measured.sampling if is_intact else Sampling(rescaled=True)

    def _ends(self, metric: Metric, confidence: float) -> Ends:
        return ends_at(self.prevalence, metric, lambda m: self.measured._ends(m, confidence))

    def _estimate_of(self, metric: Metric) -> Estimate:
        return self.measured._estimate_of(at_prevalence(metric, self.prevalence))

    def at_prevalence(self, prevalence: float) -> Counts:
        return self.measured.at_prevalence(prevalence)

    def swapped(self) -> Counts:
        return self.measured.swapped().at_prevalence(self.negatives / self.total)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"weighted": True}  # the counts are not numbers of cases

    def _report(self) -> Blocks:
        return [*super()._report(), reports.of_rescaling(self.prevalence)]


def _is_unknown(count: object) -> bool:
    return isinstance(count, float) and math.isnan(count)


def of_sample(sample: Sample, positive: Label, negative: Label) -> Counts:
    """From a sample whose outcomes are whether a row is really positive, and whether flagged."""
    sample = in_cells(sample, *sample.outcomes)
    counts = Counts(**_sums(sample), positive=positive, negative=negative)
    return counts if sample.is_plain else Origin(counts, Batches(sample)).attached()


def _sums(sample: Sample) -> dict[str, Any]:
    sums = (np.sum(sample.amounts * cell).item() for cell in sample.outcomes)
    return dict(zip(CELLS, sums, strict=True), reweighted=sample.is_weighted)


def in_cells(sample: Sample, real: Array, flagged: Array) -> Sample:
    """With the outcomes that `Counts` keeps: what a row adds to TP, FP, FN and TN."""
    return sample.with_outcomes(real & flagged, flagged & ~real, real & ~flagged, ~real & ~flagged)

"""The four counts at every threshold, and the ways to choose one."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Self

import numpy as np

from .counting import read_truth
from .counts import Counts, Origin, in_cells
from .formulas import CELLS, METRICS, Formulas, Metric, price
from .names import known_metric
from .ranking import Ranking
from .read.classes import shared_classes
from .read.columns import read_scores, threshold_type
from .read.rows import read_rows
from .read.values import Array, Label, Values, non_negative, proportion, read_threshold
from .result import Result
from .sample import Batches, Sampling
from .show import reports
from .show.layout import Reported, jsonable
from .stats.areas import AREAS, Area
from .stats.exact import Interval
from .stats.guarantees import Share, highest_guarantee, precision_rows, recall_rows


@dataclass(frozen=True)
class Choice(Reported):
    """A threshold, and the counts that ``scores >= threshold`` gives.

    The methods of a :class:`Sweep` return one. The cases that chose a threshold flatter it, so
    measure it again on others.

    Examples
    --------
    >>> from fourfold import Sweep
    >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
    >>> choice = sweep.best_f1()
    >>> choice.threshold
    0.4
    >>> choice.counts
    Counts(tp=2, fp=1, fn=0, tn=1)
    """

    threshold: float
    """One of the scores, exactly; or infinity, to flag nothing."""
    counts: Counts
    """The counts on the cases that the threshold was chosen on."""
    goal: str = field(compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The threshold and its counts as one flat record that is strict JSON.

        Returns
        -------
        dict
            It has the keys of :meth:`Counts.to_dict`, and ``threshold``, which is ``None`` if
            nothing is flagged. ``optimistic`` is always true, since the threshold was chosen on
            these cases.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> record = sweep.best_f1().to_dict()
        >>> record["threshold"], record["recall"]
        (0.4, 1.0)
        """
        threshold = jsonable(float(self.threshold))
        return {"threshold": threshold, **self.counts.to_dict(), "optimistic": True}

    _report = reports.of_choice


def _frozen(array: Array) -> Array:
    array.setflags(write=False)
    return array


class Sweep(Formulas[Array], Result):
    """The counts at every distinct threshold, from flagging nothing to flagging every score.

    Make one with :meth:`from_scores`. Each count and metric of :class:`Counts` is an array here,
    row for row with ``thresholds``. Print it for a report, and add the sweeps of batches with ``+``
    or ``sum``.

    Notes
    -----
    Among equally good thresholds, a choice takes the highest, which flags the fewest cases.

    Examples
    --------
    >>> from fourfold import Sweep
    >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
    >>> sweep.recall
    array([0. , 0.5, 0.5, 1. , 1. ])
    """

    def __init__(self, batches: Batches[Ranking], positive: Label, negative: Label) -> None:
        self._batches, self.positive, self.negative = batches, positive, negative
        self._measured: dict[str, Array] = {}

    @classmethod
    def from_scores(
        cls,
        actual: Values,
        scores: Values,
        *,
        positive: Label = None,
        times: Values | None = None,
        weights: Values | None = None,
        groups: Values | None = None,
    ) -> Self:
        """Count the cases at every threshold of a model's scores.

        Parameters
        ----------
        actual : array_like
            The true label of each case, of two classes at most.
        scores : array_like of float
            Each case's score, on any scale where higher means more likely positive. Give
            ``-math.inf`` to a case that the model did not score: it is counted, and no threshold
            flags it.
        positive : label, optional
            The class that the scores are for. It may be left out only if the labels are booleans,
            or zeros and ones.
        times : array_like of int, optional
            How many identical cases each row stands for, all of which were seen.
        weights : array_like of float, optional
            How many cases of the population each row stands for, though it was seen only once.
        groups : array_like, optional
            An ID for each row. Rows that share one are not taken as independent.

        Returns
        -------
        Sweep
            Its confidence intervals allow for ``times``, ``weights`` and ``groups``.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> actual = ["spam", "ham", "spam"]
        >>> sweep = Sweep.from_scores(actual, [8, 3, 5], positive="spam")
        >>> sweep.precision.round(2)
        array([ nan, 1.  , 1.  , 0.67])
        """
        rows = read_rows(actual, {"scores": scores}, times, weights, groups)
        values = read_scores(rows.models[0])
        real, positive, negative = read_truth(rows, positive)
        ranking = Ranking.of_rows(rows, values, real)
        if rounding := threshold_type(rows.models[0]):
            ranking = replace(ranking, threshold_type=rounding)
        return cls(Batches(ranking), positive, negative)

    @cached_property
    def _ranking(self) -> Ranking:
        return self._batches.join()

    # Only TP and FP are stored, and the rest derived, since a sweep can have millions of rows.

    @property
    def thresholds(self) -> Array:
        """Infinity, which flags nothing, and then each distinct score from the highest down.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.thresholds
        array([inf, 0.9, 0.7, 0.4, 0.2])
        """
        return _frozen(self._ranking.thresholds[self._ranking.flaggable])

    @cached_property
    def tp(self) -> Array:  # type: ignore[override]
        return _frozen(self._ranking.tp[self._ranking.flaggable])

    @cached_property
    def fp(self) -> Array:  # type: ignore[override]
        return _frozen(self._ranking.fp[self._ranking.flaggable])

    @property
    def positives(self) -> Array:
        """The number of cases that are really positive, which is the same in every row.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.positives
        array([2, 2, 2, 2, 2])
        """
        return np.broadcast_to(self._ranking.tp[-1], self.tp.shape)

    @property
    def negatives(self) -> Array:
        """The number of cases that are really negative, which is the same in every row.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.negatives
        array([2, 2, 2, 2, 2])
        """
        return np.broadcast_to(self._ranking.fp[-1], self.fp.shape)

    @property
    def unscored(self) -> float:
        """The number of cases whose score is minus infinity, which no threshold flags.

        Examples
        --------
        >>> import math
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1], [0.9, 0.2, -math.inf])
        >>> sweep.unscored
        1
        >>> sweep.recall
        array([0. , 0.5, 0.5])
        """
        lowest = self._row(len(self.thresholds) - 1)
        return lowest.fn + lowest.tn

    @cached_property
    def fn(self) -> Array:  # type: ignore[override]
        return _frozen(self.positives - self.tp)

    @cached_property
    def tn(self) -> Array:  # type: ignore[override]
        return _frozen(self.negatives - self.fp)

    def _measure(self, record: Metric) -> Array:
        if record.name not in self._measured:
            self._measured[record.name] = _frozen(record.of(self))
        return self._measured[record.name]

    def cost(self, *, fp: float, fn: float) -> Array:
        """The total cost of the mistakes at each threshold.

        Parameters
        ----------
        fp, fn : float
            The price of a false positive and of a false negative.

        Returns
        -------
        ndarray
            A cost for each of ``thresholds``.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.cost(fp=1, fn=10)
        array([20, 10, 11,  1,  2])
        """
        if max(price("fp", fp), price("fn", fn)) * self._row(0).total >= 2**63:
            fp, fn = float(fp), float(fn)  # an array of integers would wrap round
        return super().cost(fp=fp, fn=fn)

    @property
    def reweighted(self) -> bool:
        return self.tp.dtype.kind == "f"

    @cached_property
    def sampling(self) -> Sampling:  # type: ignore[override]
        lines = self._ranking.lines
        return Sampling(rescaled=self.reweighted) if lines is None else lines.sampling

    @property
    def average_precision(self) -> float:
        """The mean, over the positives, of the precision where each is first flagged.

        This is the area under the stepped precision-recall curve, with no interpolation. A positive
        that has no score is never flagged, and counts as zero.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> round(sweep.average_precision, 3)
        0.833
        """
        ranking = self._ranking
        return AREAS["average_precision"].of(ranking.tp, ranking.fp, ranking.has_unscored)

    @property
    def roc_auc(self) -> float:
        """The chance that a random positive outscores a random negative; a tie counts half.

        This is the area under the ROC curve. Cases that have no score rank last, tied with each
        other.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.roc_auc
        0.75
        """
        return AREAS["roc_auc"].of(self._ranking.tp, self._ranking.fp)

    def interval(self, metric: str, confidence: float = 0.95) -> Interval:
        """The confidence interval of an area.

        Parameters
        ----------
        metric : {"average_precision", "roc_auc"}
            Which area.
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
        Counts.interval : The interval of a metric at a threshold, from ``sweep.at(threshold)``.

        Notes
        -----
        For independent cases, ROC AUC has DeLong's variance, and average precision the delta
        method's. :doc:`/reference/methods` describes them, and what changes with groups or few
        cases.

        Examples
        --------
        The validation set here is simulated.

        >>> import numpy as np
        >>> from fourfold import Sweep
        >>> rng = np.random.default_rng(0)
        >>> actual = rng.random(5000) < 0.3
        >>> sweep = Sweep.from_scores(actual, rng.normal(3 * actual).round(2))
        >>> print(f"{sweep.interval('roc_auc'):.3f}")
        0.981 to 0.987
        """
        return self._estimate(metric).interval(proportion("confidence", confidence))

    def _estimate(self, metric: str, **options: float) -> Area:
        known_metric(metric, list(AREAS))
        self.sampling.require_sample("an interval")
        sample = self._ranking.sample
        if self.sampling == Sampling(weighted=True) and len(sample) >= len(self.thresholds):
            sample = sample.merged()  # so that ties count alike, however the rows were batched
        return AREAS[metric](sample, self._ranking.has_unscored)

    def at(self, threshold: float) -> Counts:
        """The counts for ``scores >= threshold``.

        Parameters
        ----------
        threshold : float
            Any number, which need not be one of the scores.

        Returns
        -------
        Counts
            They keep the sweep's weights and groups. Cases that have no score are never flagged.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.at(0.5)
        Counts(tp=1, fp=1, fn=1, tn=1)
        """
        return self._row(self._ranking.row(read_threshold(threshold)))

    def cheapest(self, *, fp: float, fn: float) -> Choice:
        """The threshold with the lowest total cost.

        Parameters
        ----------
        fp, fn : float
            The price of a false positive and of a false negative.

        Returns
        -------
        Choice
            The threshold, and the counts that it gives on these cases.

        Notes
        -----
        For prices that differ from case to case, count the rows with
        ``weights=np.where(is_positive, cost_of_a_miss, cost_of_a_false_alarm)``, and then pass
        ``fp=1`` and ``fn=1``.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.cheapest(fp=1, fn=10)
        Choice(threshold=0.4, counts=Counts(tp=2, fp=1, fn=0, tn=1))
        """
        goal = f"the lowest cost, at {fp} a false alarm and {fn} a miss"
        return self._best(-self.cost(fp=fp, fn=fn), goal)

    def best_f1(self) -> Choice:
        """The threshold with the highest F1.

        Returns
        -------
        Choice
            The threshold, and the counts that it gives on these cases.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.best_f1()
        Choice(threshold=0.4, counts=Counts(tp=2, fp=1, fn=0, tn=1))
        """
        return self._best(np.nan_to_num(self.f1), "the highest F1")

    def within_capacity(self, capacity: float) -> Choice:
        """The threshold that finds the most positives in a limited number of alarms.

        Parameters
        ----------
        capacity : float
            The most cases that may be flagged, among as many cases as the sweep has.

        Returns
        -------
        Choice
            The threshold, and the counts that it gives on these cases.

        Notes
        -----
        It ignores the cost of false alarms, so it fills a generous capacity with them. If you know
        the costs, use :meth:`cheapest` unless that flags too many cases.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.within_capacity(2)
        Choice(threshold=0.9, counts=Counts(tp=1, fp=0, fn=1, tn=2))
        """
        fits = self.flagged <= non_negative("capacity", capacity)
        return self._best(self.tp[fits], f"the most positives in at most {capacity} alarms")

    def for_precision(self, target: float, confidence: float = 0.95) -> Choice:
        """The threshold with the highest recall whose true precision is at least ``target``.

        Parameters
        ----------
        target : float
            The least precision that is acceptable, as a proportion.
        confidence : float, optional
            The chance, over validation sets, that the guarantee is not broken.

        Returns
        -------
        Choice
            The threshold, and the counts that it gives on these cases.

        Raises
        ------
        ValueError
            If the cases support no such threshold. The message says what they do support. Weighted
            rows are refused too.

        Notes
        -----
        Thresholds are given exact binomial tests in a fixed order, so the guarantee allows for the
        search over them. It allows for groups too.

        Examples
        --------
        The validation set here is simulated.

        >>> import numpy as np
        >>> from fourfold import Sweep
        >>> rng = np.random.default_rng(0)
        >>> actual = rng.random(5000) < 0.3
        >>> sweep = Sweep.from_scores(actual, rng.normal(3 * actual).round(2))
        >>> choice = sweep.for_precision(0.9)
        >>> choice.threshold, round(choice.counts.precision, 3)
        (1.78, 0.915)
        """
        return self._guarantee(METRICS["precision"], target, confidence)

    def for_recall(self, target: float, confidence: float = 0.95) -> Choice:
        """The highest threshold whose true recall is at least ``target``.

        Parameters
        ----------
        target : float
            The least recall that is acceptable, as a proportion.
        confidence : float, optional
            The chance, over validation sets, that the guarantee is not broken.

        Returns
        -------
        Choice
            The threshold, and the counts that it gives on these cases.

        Raises
        ------
        ValueError
            If the cases support no such threshold. The message says what they do support. Weighted
            rows are refused too.

        Notes
        -----
        It is the first threshold at which an exact binomial test rules out a lower recall. The test
        allows for groups.

        Examples
        --------
        The validation set here is simulated.

        >>> import numpy as np
        >>> from fourfold import Sweep
        >>> rng = np.random.default_rng(0)
        >>> actual = rng.random(5000) < 0.3
        >>> sweep = Sweep.from_scores(actual, rng.normal(3 * actual).round(2))
        >>> choice = sweep.for_recall(0.9)
        >>> choice.threshold, round(choice.counts.recall, 3)
        (1.63, 0.913)
        """
        return self._guarantee(METRICS["recall"], target, confidence)

    def _guarantee(self, metric: Metric, target: float, confidence: float) -> Choice:
        self.sampling.require_sample("a guarantee")
        if self.sampling.weighted:
            raise ValueError(
                "a guarantee cannot be made from weighted rows, since one unseen heavy case could "
                "break it; fix a threshold, and read sweep.at(threshold).interval on a new sample"
            )
        target = proportion("target", target, one=True)
        rows = precision_rows if metric.name == "precision" else recall_rows
        tested = Share.of(metric, self, self._ranking.lines)
        search = partial(rows, tested, risk=1 - proportion("confidence", confidence))
        level = f"{100 * confidence:g}% confidence"
        goal = f"a true {metric.title} of at least {target:g}, with {level}"
        if target < 1 and (row := max(search(target), default=None)) is not None:
            if tested.is_safeguarded(row):
                goal += ", allowing for the least design effect"
            return Choice(self.thresholds[row].item(), self._row(row), goal)
        advice = f"label more {'groups' if self.sampling.groups else 'cases'}, or improve the model"
        if metric.name == "recall" and (lost := self.fn[-1]):
            advice += f". No threshold finds the unscored positives, of which there are {lost:,}"
        if most := highest_guarantee(search, target):
            hits, trials = metric.fraction(self._row(max(search(most))))
            seen = f"where the sample shows {hits:,} of {trials:,}"
            advice = f"they can guarantee {most:g}, {seen}; ask for that, {advice}"
        raise ValueError(f"these scores cannot guarantee {goal}; {advice}")

    def _best(self, merit: Array, goal: str) -> Choice:
        top = merit.max()
        # Costs such as 0.1 and 0.3 are inexact, and their rounding must not break a tie.
        slack = abs(top) * 1e-14 if merit.dtype.kind == "f" else 0
        row = int(np.argmax(merit >= top - slack))
        return Choice(self.thresholds[row].item(), self._row(row), goal)

    def _row(self, row: int) -> Counts:
        tp, fp = self.tp[row], self.fp[row]
        positives, negatives = self._ranking.tp[-1], self._ranking.fp[-1]
        cells = {"tp": tp, "fp": fp, "fn": positives - tp, "tn": negatives - fp}
        classes: dict[str, Any] = {"positive": self.positive, "negative": self.negative}
        counts = Counts(**cells, **classes, reweighted=self.reweighted)
        if (lines := self._ranking.lines) is None:
            return counts
        rank, real = lines.outcomes
        return Origin(counts, lambda: in_cells(lines, real > 0, rank < row)).attached()

    def to_dict(self) -> dict[str, Any]:
        """Every threshold and both areas as a record that is strict JSON.

        Returns
        -------
        dict
            ``thresholds``, the four counts, ``precision``, ``recall`` and ``f1`` are lists, in
            which an undefined value and the infinite threshold are ``None``. The areas, their
            confidence intervals, ``unscored``, ``weighted`` and ``groups`` are single values.
            ``pandas.DataFrame(sweep.to_dict())`` is a table of it.

        Examples
        --------
        >>> from fourfold import Sweep
        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2])
        >>> sweep.to_dict()["recall"]
        [0.0, 0.5, 0.5, 1.0, 1.0]
        """
        names = ("thresholds", *CELLS, "precision", "recall", "f1")
        record: dict[str, Any] = {
            name: list(map(jsonable, getattr(self, name).tolist())) for name in names
        }
        record["unscored"] = self.unscored
        return record | self._record(AREAS) | self.sampling.to_dict()

    def _plus(self, other: object) -> Any:
        if not isinstance(other, Sweep):
            return NotImplemented
        return Sweep(self._batches + other._batches, **shared_classes(self, other))

    def __eq__(self, other: object) -> bool:
        table = attrgetter("_ranking.thresholds", "_ranking.tp", "_ranking.fp")
        return isinstance(other, Sweep) and all(map(np.array_equal, table(self), table(other)))

    def __hash__(self) -> int:
        return hash(len(self.thresholds))

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.thresholds):,} thresholds>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Sweep, (self._batches, self.positive, self.negative)

    _report = reports.of_sweep

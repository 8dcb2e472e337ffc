"""The four counts at every threshold, and the ways to choose one."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Self

import numpy as np

from .counting import read_truth
from .counts import Counts, Origin, in_cells
from .formulas import CELLS, METRICS, Formulas, Metric, price, ratio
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
from .stats.areas import AREAS
from .stats.exact import Interval
from .stats.guarantees import Share, highest_guarantee, precision_rows, recall_rows


@dataclass(frozen=True)
class Choice(Reported):
    """A threshold, and the counts that ``scores >= threshold`` gives."""

    threshold: float
    """One of the scores, exactly; or infinity, to flag nothing."""
    counts: Counts
    """The counts on the cases that the threshold was chosen on."""
    goal: str = field(compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """As :meth:`Counts.to_dict`, with the threshold: ``None`` if nothing is flagged.

        ``optimistic`` is always true: the cases that chose a threshold flatter it.
        """
        threshold = jsonable(float(self.threshold))
        return {"threshold": threshold, **self.counts.to_dict(), "optimistic": True}

    _report = reports.of_choice


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


class Sweep(Formulas[Array], Result):
    """The counts at every distinct threshold, from flagging nothing to flagging everything.

    Each count and metric of :class:`Counts` is an array here, row for row with ``thresholds``.
    Among equally good thresholds, a choice takes the highest, which flags the fewest cases.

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
        """Sweep scores on any scale, where higher means more likely positive.

        The options are those of :meth:`Counts.from_labels`. Sweeps of batches add.
        """
        rows = read_rows(actual, {"scores": scores}, times, weights, groups)
        values = read_scores(rows.models[0])
        real, positive, negative = read_truth(rows, positive)
        ranking = Ranking.of_rows(rows, values, real)
        ranking = replace(ranking, threshold_type=threshold_type(rows.models[0]))
        return cls(Batches(ranking), positive, negative)

    @property
    def _ranking(self) -> Ranking:
        return self._batches.join()

    # Only TP and FP are stored, and the rest derived, since a sweep can have millions of rows.

    @property
    def thresholds(self) -> Array:
        """Infinity, then each distinct score from the highest down."""
        return _frozen(self._ranking.thresholds[self._ranking.flaggable])

    @property
    def tp(self) -> Array:  # type: ignore[override]
        return _frozen(self._ranking.tp[self._ranking.flaggable])

    @property
    def fp(self) -> Array:  # type: ignore[override]
        return _frozen(self._ranking.fp[self._ranking.flaggable])

    @property
    def positives(self) -> Array:
        return np.broadcast_to(self._ranking.tp[-1], self.tp.shape)

    @property
    def negatives(self) -> Array:
        return np.broadcast_to(self._ranking.fp[-1], self.fp.shape)

    @property
    def unscored(self) -> float:
        """The number of cases with no score."""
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
        """The mean, over the positives, of the precision where each is first flagged."""
        found, positives = self.tp[-1].item(), self._ranking.tp[-1].item()
        among_scored = AREAS["average_precision"].of(self.tp, self.fp) if found else 0
        return float(among_scored * ratio(found, positives))

    @property
    def roc_auc(self) -> float:
        """The chance that a random positive outscores a random negative; a tie counts half."""
        return AREAS["roc_auc"].of(self._ranking.tp, self._ranking.fp)

    def interval(self, metric: str, confidence: float = 0.95) -> Interval:
        """The confidence interval of ``"average_precision"`` or ``"roc_auc"``.

        For a metric at one threshold, use ``sweep.at(threshold).interval``.
        """
        area = AREAS[known_metric(metric, list(AREAS))]
        self.sampling.require_sample("an interval")
        sample = self._ranking.sample
        if self.sampling == Sampling(weighted=True) and len(sample) >= len(self.thresholds):
            sample = sample.merged()  # so that ties count alike, however the rows were batched
        return area(sample).interval(proportion("confidence", confidence))

    def at(self, threshold: float) -> Counts:
        """The counts for ``scores >= threshold``."""
        return self._row(self._ranking.row(read_threshold(threshold)))

    def cheapest(self, *, fp: float, fn: float) -> Choice:
        """The threshold with the lowest cost, given the cost of each kind of mistake."""
        goal = f"the lowest cost, at {fp} a false alarm and {fn} a miss"
        return self._best(-self.cost(fp=fp, fn=fn), goal)

    def best_f1(self) -> Choice:
        """The threshold with the highest F1."""
        return self._best(np.nan_to_num(self.f1), "the highest F1")

    def within_capacity(self, capacity: float) -> Choice:
        """The threshold that finds the most positives and flags at most ``capacity`` cases.

        It ignores the cost of false alarms, so it fills a generous capacity with them. If you know
        the costs, use :meth:`cheapest` unless that flags too many cases.
        """
        fits = self.flagged <= non_negative("capacity", capacity)
        return self._best(self.tp[fits], f"the most positives in at most {capacity} alarms")

    def for_precision(self, target: float, confidence: float = 0.95) -> Choice:
        """The threshold with the highest recall whose true precision is at least ``target``.

        The guarantee allows for the search over thresholds, and for groups. If the data supports
        no such threshold, a ``ValueError`` says what it does support. Weighted rows are refused.
        """
        return self._guarantee(METRICS["precision"], target, confidence)

    def for_recall(self, target: float, confidence: float = 0.95) -> Choice:
        """As :meth:`for_precision`, the highest threshold that guarantees ``target`` recall."""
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
        """Strict JSON, of which ``pandas.DataFrame(sweep.to_dict())`` is a table.

        There is a list for each column. The areas, their intervals, ``weighted`` and
        ``groups`` are single values.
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

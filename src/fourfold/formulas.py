"""Every metric, written once, for one set of four counts or for arrays of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar, cast

import numpy as np

from .names import HasMetrics, known_metric
from .read.values import Array, non_negative

Value = TypeVar("Value", float, Array)
Fraction = tuple[Any, Any]

CELLS = ("tp", "fp", "fn", "tn")
_RATIO = {"needs_tn": True, "high": math.inf}  # the facts that both likelihood ratios share


def ratio(part: Any, whole: Any) -> Any:
    """Divide with no warning: 0/0 is `nan`, and any other number over zero is infinite."""
    if isinstance(part, np.ndarray) or isinstance(whole, np.ndarray):
        with np.errstate(invalid="ignore", divide="ignore"):
            return part / whole
    if whole:
        return part / whole
    return math.copysign(math.inf, part) if abs(part) > 0 else math.nan


@dataclass(frozen=True)
class Metric:
    """All that the package knows of one metric."""

    name: str
    title: str  # as prose writes it
    fraction: Callable[[Any], Fraction]  # from the counts, to a part and a whole
    is_share: bool = False  # the part counts some of the cases that the whole counts
    # A ratio of two rates names the cell of each, the positives' first.
    ratio_of: tuple[str, str] | None = None
    needs_tn: bool = False
    higher_is_better: bool | None = True  # None if it says nothing of the model
    low: float = 0
    high: float = 1

    def of(self, counts: "Formulas[Value]") -> Value:
        if not self.is_share and isinstance(counts.tp, np.ndarray):
            # Products of large counts overflow an array of integers.
            counts = counts_with(lambda cell: np.asarray(cell, dtype=float), counts)
        return cast(Value, ratio(*self.fraction(counts)))


METRICS: dict[str, Metric] = {}


class _Property(Protocol):
    def __get__(self, counts: "Formulas[Value]", owner: Any = None) -> Value: ...


def metric(title: str, **facts: Any) -> Callable[[Callable[[Any], Fraction]], _Property]:
    """Enter a formula in `METRICS`, and make it a property of all counts."""

    def enter(fraction: Callable[[Any], Fraction]) -> _Property:
        record = METRICS[fraction.__name__] = Metric(fraction.__name__, title, fraction, **facts)
        return cast(_Property, property(lambda self: self._measure(record), doc=fraction.__doc__))

    return enter


class Formulas(HasMetrics, Generic[Value]):
    """The metrics of anything that has the four counts."""

    tp: Value
    fp: Value
    fn: Value
    tn: Value

    def _measure(self, record: Metric) -> Value:
        return record.of(self)

    @property
    def flagged(self) -> Value:
        """The number of cases predicted positive.

        It is ``tp + fp``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.flagged
        50
        """
        return self.tp + self.fp

    @property
    def positives(self) -> Value:
        """The number of cases that are really positive.

        It is ``tp + fn``. scikit-learn calls this the support.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.positives
        60
        """
        return self.tp + self.fn

    @property
    def negatives(self) -> Value:
        """The number of cases that are really negative.

        It is ``fp + tn``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.negatives
        940
        """
        return self.fp + self.tn

    @property
    def total(self) -> Value:
        """The number of cases.

        It is ``tp + fp + fn + tn``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.total
        1000
        """
        return self.positives + self.negatives

    @metric("precision", is_share=True)
    def precision(self) -> Fraction:
        """Of the cases flagged, the share that were real.

        It is ``tp / (tp + fp)``, and ``nan`` if nothing was flagged. Medicine calls it the positive
        predictive value.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.precision
        0.9
        """
        return self.tp, self.flagged

    @metric("recall", is_share=True)
    def recall(self) -> Fraction:
        """Of the real positives, the share that were flagged.

        It is ``tp / (tp + fn)``, and ``nan`` if there were no positives. Its other names are
        sensitivity and the true positive rate.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.recall
        0.75
        """
        return self.tp, self.positives

    @metric("F1")
    def f1(self) -> Fraction:
        """The harmonic mean of precision and recall.

        It is ``nan`` only if both are undefined, or if one needs an unknown count.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.f1, 3)
        0.818
        """
        return 2 * self.tp, 2 * self.tp + self.fp + self.fn

    @metric("accuracy", is_share=True, needs_tn=True)
    def accuracy(self) -> Fraction:
        """Of all cases, the share that were predicted correctly.

        It is ``(tp + tn) / total``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.accuracy
        0.98
        """
        return self.tp + self.tn, self.total

    @metric("specificity", is_share=True, needs_tn=True)
    def specificity(self) -> Fraction:
        """Of the real negatives, the share that were left alone.

        It is ``tn / (tn + fp)``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.specificity, 3)
        0.995
        """
        return self.tn, self.negatives

    @metric("false positive rate", is_share=True, needs_tn=True, higher_is_better=False)
    def false_positive_rate(self) -> Fraction:
        """Of the real negatives, the share that were flagged.

        It is ``fp / (tn + fp)``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.false_positive_rate, 3)
        0.005
        """
        return self.fp, self.negatives

    @metric("false negative rate", is_share=True, higher_is_better=False)
    def false_negative_rate(self) -> Fraction:
        """Of the real positives, the share that were missed.

        It is ``fn / (tp + fn)``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.false_negative_rate
        0.25
        """
        return self.fn, self.positives

    @metric("NPV", is_share=True, needs_tn=True)
    def npv(self) -> Fraction:
        """Negative predictive value: of the cases left alone, the share that were negative.

        It is ``tn / (tn + fn)``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.npv, 3)
        0.984
        """
        return self.tn, self.tn + self.fn

    @metric("prevalence", is_share=True, needs_tn=True, higher_is_better=None)
    def prevalence(self) -> Fraction:
        """Of all cases, the share that are really positive.

        It is ``(tp + fn) / total``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.prevalence
        0.06
        """
        return self.positives, self.total

    @metric("flag rate", is_share=True, needs_tn=True, higher_is_better=None)
    def flag_rate(self) -> Fraction:
        """Of all cases, the share that were predicted positive.

        It is ``(tp + fp) / total``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.flag_rate
        0.05
        """
        return self.flagged, self.total

    @metric("positive likelihood ratio", ratio_of=("tp", "fp"), **_RATIO)
    def positive_likelihood_ratio(self) -> Fraction:
        """The factor by which a flag multiplies the odds that a case is positive.

        It is ``recall / false_positive_rate``. With true positives and no false ones, it is
        infinite.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.positive_likelihood_ratio
        141.0
        """
        return self.recall, self.false_positive_rate

    @metric("negative likelihood ratio", ratio_of=("fn", "tn"), higher_is_better=False, **_RATIO)
    def negative_likelihood_ratio(self) -> Fraction:
        """The factor by which the absence of a flag multiplies the odds of a positive.

        It is ``false_negative_rate / specificity``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.negative_likelihood_ratio, 3)
        0.251
        """
        return self.false_negative_rate, self.specificity

    @metric("balanced accuracy", needs_tn=True)
    def balanced_accuracy(self) -> Fraction:
        """The mean of recall and specificity.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.balanced_accuracy, 3)
        0.872
        """
        return self.recall + self.specificity, 2

    @metric("MCC", needs_tn=True, low=-1)
    def mcc(self) -> Fraction:
        """The Matthews correlation of the actual and the predicted class.

        It is ``nan`` if either of them never varies.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.mcc, 3)
        0.811
        """
        margins = self.flagged * self.positives * self.negatives * (self.tn + self.fn)
        return self.tp * self.tn - self.fp * self.fn, margins**0.5

    @metric("Jaccard index", is_share=True)
    def jaccard(self) -> Fraction:
        """Of the cases flagged or really positive, the share that were both.

        It is ``tp / (tp + fp + fn)``. It is also called intersection over union (IoU).

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.jaccard, 3)
        0.692
        """
        return self.tp, self.tp + self.fp + self.fn

    @metric("kappa", needs_tn=True, low=-1)
    def kappa(self) -> Fraction:
        """Cohen's kappa: how far the accuracy goes from that of chance agreement to perfect.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.kappa, 3)
        0.808
        """
        unlike = self.flagged * self.negatives + self.positives * (self.tn + self.fn)
        return 2 * (self.tp * self.tn - self.fp * self.fn), unlike

    def fbeta(self, beta: float) -> Value:
        """The F-score in which recall matters ``beta`` times as much as precision.

        Parameters
        ----------
        beta : float
            A larger value favours recall, and ``beta=1`` gives F1.

        Returns
        -------
        float
            The weighted harmonic mean of precision and recall. A sweep gives an array.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> round(counts.fbeta(2), 3)
        0.776
        """
        return fbeta(beta=beta).of(self)

    def cost(self, *, fp: float, fn: float) -> Value:
        """The total cost of the mistakes.

        Parameters
        ----------
        fp, fn : float
            The price of a false positive and of a false negative.

        Returns
        -------
        float
            Each price times the number of such mistakes, added up.

        Notes
        -----
        For prices that differ from case to case, count the rows with
        ``weights=np.where(is_positive, cost_of_a_miss, cost_of_a_false_alarm)``, and then pass
        ``fp=1`` and ``fn=1``.

        Examples
        --------
        >>> from fourfold import Counts
        >>> counts = Counts(tp=45, fp=5, fn=15, tn=935)
        >>> counts.cost(fp=1, fn=10)
        155
        """
        return cast(Value, cost(fp=fp, fn=fn).fraction(self)[0])  # undivided, to keep whole prices


def fbeta(*, beta: float) -> Metric:
    weight = non_negative("beta", beta) ** 2

    def fraction(c: Formulas[Any]) -> Fraction:
        return (1 + weight) * c.tp, (1 + weight) * c.tp + weight * c.fn + c.fp

    return Metric("fbeta", "F-beta", fraction)


def price(name: str, value: Any) -> float:
    """What one mistake costs."""
    if np.ndim(value) > 0:
        raise TypeError(
            f"{name} must be one price. For a cost that differs from case to case, count the rows "
            "with weights=np.where(is_positive, cost_of_a_miss, cost_of_a_false_alarm), and then "
            "pass fp=1, fn=1. Weighting every row by the same column would misprice one mistake"
        )
    return non_negative(name, value)


def cost(*, fp: float, fn: float) -> Metric:
    alarm, miss = price("fp", fp), price("fn", fn)
    total = Metric("cost", "cost", lambda c: (alarm * c.fp + miss * c.fn, 1))
    return replace(total, higher_is_better=False, high=math.inf)


# The metrics that the user sets up, and so have a record for each setting.
FAMILIES: dict[str, Callable[..., Metric]] = {"fbeta": fbeta, "cost": cost}
NAMES = (*METRICS, *FAMILIES)


def refuse_options(name: str, options: dict[str, float]) -> None:
    """Only a family takes any."""
    if options and name not in FAMILIES:
        fix = "write weights=" if "sample_weight" in options else "check its name, and the metric"
        raise TypeError(f"{name} takes no {', '.join(options)}=; {fix}")


def find_metric(name: str, options: dict[str, float]) -> Metric:
    refuse_options(known_metric(name, NAMES), options)
    return FAMILIES[name](**options) if name in FAMILIES else METRICS[name]


@dataclass(frozen=True, eq=False)
class Cells(Formulas[Any]):
    """Four counts with no checks and no names: numbers, or arrays of many side by side."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any


CountArrays = Cells  # its name in the pickles of release 0.1


def counts_with(change: Callable[..., Any], *counts: Formulas[Any]) -> Cells:
    """Apply a function to the TP of each of the counts, then to the FP, and so on."""
    return Cells(*(change(*(getattr(c, cell) for c in counts)) for cell in CELLS))

"""Whether two results differ by more than chance explains, on the same cases or on others."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from .averages import AGREEMENTS, AVERAGES, BY_ROW, Macro, class_sizes, estimate, pooled
from .counting import count_items, count_label_sets, count_labels, read_truth
from .formulas import FAMILIES, METRICS, NAMES, find_metric, refuse_options
from .names import known_metric
from .perclass import known_classes
from .read.classes import two_classes
from .read.columns import read_scores
from .read.rows import Rows, read_rows
from .read.sets import holds_several, is_indicator
from .read.values import Label, Labels, Values, listing, plain, proportion, suggestion
from .sample import Sample, Sampling
from .show import reports
from .show.layout import Reported, jsonable, rounded
from .stats.areas import AREAS
from .stats.estimates import Estimate
from .stats.exact import Interval
from .stats.methods import ENOUGH_FOR_A_CELL
from .stored import Stored
from .tally import Tally

# Prevalence is the same for both models.
OF_A_CLASS = (*(name for name in METRICS if name != "prevalence"), *FAMILIES)
COMPARED = (*OF_A_CLASS, *AVERAGES, *BY_ROW, *AREAS)


@dataclass(frozen=True, kw_only=True)
class Comparison(Reported, Stored):
    """What :func:`compare` or :func:`difference` found. Print it for a report.

    Examples
    --------
    >>> from fourfold import compare
    >>> rows = [1, 1, 1], [1, 1, 0], [1, 0, 1]
    >>> result = compare(*rows, metric="recall", times=[60, 30, 10])
    >>> result.winner, result.method
    ('a', 'exact McNemar test')
    """

    metric: str
    """The metric that was compared."""
    positive: Label
    """The positive class, or ``None`` for a metric of all the classes."""
    a: float
    """The first model's value."""
    b: float
    """The second model's value."""
    interval: Interval
    """The confidence interval for the difference. It excludes zero exactly if there is a winner."""
    p_value: float
    """The probability of so large a difference between equally good models."""
    confidence: float
    """The confidence level of the interval."""
    method: str
    """The test that gave the p-value, which depends on the counts."""
    cases: int | None
    """The number of cases, or ``None`` if the values come from different ones."""
    options: tuple[tuple[str, float], ...] = field(default=(), repr=False)
    only: tuple[Label, ...] = field(default=(), repr=False)
    sampling: Sampling = field(default=Sampling(), repr=False)
    tiny_classes: tuple[Label, ...] = field(default=(), repr=False)
    """Classes with very few cases, if the difference is significant only over the others."""
    tested: int | None = field(default=None, repr=False)  # the cases, if the test uses only some
    shared_groups: int = field(default=0, repr=False)  # between results on different cases

    @property
    def difference(self) -> float:
        """The first model's value minus the second's.

        Examples
        --------
        >>> from fourfold import Counts, difference
        >>> a, b = Counts(tp=56, fn=14), Counts(tp=48, fn=32)
        >>> round(difference(a, b, metric="recall").difference, 2)
        0.2
        """
        return self.a - self.b

    @property
    def winner(self) -> str | None:
        """``"a"`` or ``"b"``, whichever is significantly better, or else ``None``.

        For the prevalence and the flag rate, of which neither end is better, it is the higher.

        Examples
        --------
        >>> from fourfold import Counts, difference
        >>> a, b = Counts(tp=56, fn=14), Counts(tp=48, fn=32)
        >>> difference(a, b, metric="recall").winner
        'a'
        """
        if self.interval.low <= 0 <= self.interval.high:
            return None
        name, options = self.metric, dict(self.options)
        lower_wins = name in NAMES and find_metric(name, options).higher_is_better is False
        return "a" if (self.interval.low < 0) == lower_wins else "b"

    def to_dict(self) -> dict[str, Any]:
        """The result as flat, strict JSON.

        Returns
        -------
        dict
            The values, the ends of the interval as ``low`` and ``high``, the methods, and how the
            cases were drawn.

        Examples
        --------
        >>> from fourfold import Counts, difference
        >>> a, b = Counts(tp=56, fn=14, fp=9), Counts(tp=48, fn=32, fp=7)
        >>> difference(a, b, metric="recall").to_dict()["method"]
        "Newcombe's method"
        """
        names = ("metric", "positive", "a", "b", "difference", "p_value", "confidence", "winner")
        values = {name: getattr(self, name) for name in names}
        values |= self.interval._asdict() | dict(self.options) | self.sampling.to_dict()
        values |= {"method": self.method, "interval_method": self.interval.method or None}
        return {name: jsonable(value) for name, value in values.items()}

    _report = reports.of_comparison


def compare(
    actual: Values,
    predicted_a: Values,
    predicted_b: Values,
    *,
    metric: str | None = None,
    positive: Label = None,
    only: Values | None = None,
    labels: Values | None = None,
    label: Callable[[Any], Label] | None = None,
    confidence: float = 0.95,
    times: Values | None = None,
    weights: Values | None = None,
    groups: Values | None = None,
    **options: float,
) -> Comparison:
    """Test whether two models differ, on the same cases.

    Parameters
    ----------
    actual : array_like
        The true label of each case. Rows may also be label sets, or items.
    predicted_a, predicted_b : array_like
        Each model's predictions or, for an area under a curve, its scores.
    metric : str
        Required. It is one of these:

        - a metric of :class:`Counts`, for the class ``positive`` against the rest, or for items;
        - ``"accuracy"`` or, with no ``positive``, ``"kappa"`` or ``"mcc"``, of the whole matrix;
        - an average such as ``"macro.f1"`` or ``"by_row.recall"``;
        - ``"average_precision"`` or ``"roc_auc"``.
    positive : label, optional
        The class that the models look for.
    only : list of labels, optional
        The classes that an average is taken over. By default, it is taken over all of them.
    labels : list of labels, optional
        Every class, as in :meth:`Confusion.from_labels`.
    label : callable, optional
        For rows of items, a function that gives an item's class.
    confidence : float, optional
        The confidence level of the interval, which also decides what is significant.
    times, weights, groups : array_like, optional
        How the cases were drawn, as in :meth:`Counts.from_labels`.
    **options
        The arguments of ``"fbeta"`` or ``"cost"``.

    Returns
    -------
    Comparison

    See Also
    --------
    difference : The same for two results on different cases.

    Notes
    -----
    The test is paired, so the luck of the test set cancels. Accuracy, recall and specificity of
    independent cases get the exact McNemar test, and ROC AUC gets DeLong's test. Other metrics get
    the jackknife or, if the models seldom disagree, an exact permutation test. The result's
    ``method`` names the test that was used.

    Examples
    --------
    >>> from fourfold import compare
    >>> rows = [1, 1, 1], [1, 1, 0], [1, 0, 1]
    >>> result = compare(*rows, metric="recall", times=[139, 16, 6])
    >>> round(result.p_value, 4), result.winner
    (0.0525, None)
    """
    if metric is None:
        raise TypeError(
            "compare needs metric=, such as 'f1', 'recall' or 'macro.f1'; with 'accuracy', a model "
            "that flags nothing can win"
        )
    options = {name: plain(value) for name, value in options.items()}
    refuse_options(known_metric(metric, COMPARED), options)
    if only is not None and metric not in (*AVERAGES, *BY_ROW):
        raise TypeError("only= picks the classes of an average; name one, as in metric='micro.f1'")
    confidence = proportion("confidence", confidence)
    models = {"predicted_a": predicted_a, "predicted_b": predicted_b}
    rows = read_rows(actual, models, times, weights, groups, labels)
    if label is not None and (metric in AREAS or not holds_several(rows.actual)):
        raise TypeError("label= gives each item its class, and these are no items; leave it out")
    if labels is not None and metric in AREAS:
        raise TypeError(f"{metric} takes no labels=; name the class of the scores as positive=")
    cases = len(rows.actual) if rows.times is None else int(rows.times.sum())
    if metric in AREAS:
        real, positive, _ = read_truth(rows, positive)
        sample = Sample.of_each_row(rows, [real, *map(read_scores, rows.models)])
        return compare_scores(metric, sample, positive=positive, confidence=confidence, cases=cases)
    if holds_several(rows.actual):
        tallies = _count_sets(metric, rows, label, positive, only)
    else:
        tallies, positive = _count_labels(metric, rows, positive)
    return compare_tallies(
        metric,
        tallies,
        positive=_scored_class(metric, tallies[0], plain(positive)),
        only=() if only is None else known_classes(tallies[0], only, "only"),
        options=options,
        confidence=confidence,
        cases=cases,
    )


def compare_scores(
    metric: str, sample: Sample, *, positive: Label, confidence: float, cases: int
) -> Comparison:
    """From a sample in which a line's outcome is its truth and its score from each model."""
    sample = sample.select(sample.amounts > 0)
    real, *scores = sample.outcomes
    areas = []
    for column in scores:
        distinct, rank = np.unique(-column, return_inverse=True)
        areas.append(AREAS[metric](sample.with_outcomes(rank, real), bool(distinct[-1] == np.inf)))
    return _compared(metric, areas, sample.sampling, positive, confidence, cases)


def compare_tallies(
    metric: str,
    tallies: Sequence[Tally],
    *,
    positive: Label,
    only: Labels,
    options: dict[str, float],
    confidence: float,
    cases: int,
) -> Comparison:
    """From each model's tally of the same lines. `positive` is None for a metric of all classes."""
    if only:
        tallies = [tally.only(only) for tally in tallies]
    a, b = estimates = [_estimate(metric, options, tally, positive) for tally in tallies]
    found = _compared(metric, estimates, tallies[0].sampling, positive, confidence, cases)
    tiny = _tiny_classes(a, b, confidence) if found.p_value >= 1 - confidence else []
    return replace(
        found, options=tuple(options.items()), only=tuple(only), tiny_classes=tuple(tiny)
    )


def _compared(
    metric: str,
    estimates: Sequence[Estimate],
    sampling: Sampling,
    positive: Label,
    confidence: float,
    cases: int,
) -> Comparison:
    sampling.require_sample("a comparison")
    is_ratio = metric in METRICS and METRICS[metric].ratio_of
    for name, side in zip("ab", estimates, strict=True):
        state = "infinite" if side.value > 0 else rounded(side.value, 0)
        if math.isnan(side.value) or (is_ratio and side.value in (0, math.inf)):
            raise ValueError(
                f"{metric} is {state} for predicted_{name} on these cases; "
                "print that model's own report for the reason, or compare another metric"
            )
    a, b = estimates
    test = a.against(b)
    return Comparison(
        metric=metric,
        positive=positive,
        a=a.value,
        b=b.value,
        interval=test.interval(confidence),
        p_value=test.p_value,
        confidence=confidence,
        method=test.method,
        cases=cases,
        sampling=sampling,
        tested=test.tested,
    )


def _count_labels(metric: str, rows: Rows, positive: Label) -> tuple[list[Tally], Label]:
    """Each model's tally on the same lines, and the positive class if the metric needs one."""
    columns, classes, sample = count_labels(rows)
    of_matrix = metric == "accuracy" or (metric in AGREEMENTS and not set(classes) <= {0, 1})
    if positive is None and metric in OF_A_CLASS and not of_matrix:
        instead = "name one of them as positive=, or use an average such as metric='macro.f1'"
        positive, _ = two_classes(columns, classes, None, instead)
    truth, *guesses = sample.outcomes
    return [Tally(classes, sample.with_outcomes(truth, guess)) for guess in guesses], positive


def _count_sets(metric: str, rows: Rows, label: Any, positive: Label, only: Any) -> list[Tally]:
    """As label sets if the rows are a table or the call speaks of classes, and else as items."""
    if label is None and is_indicator(rows.actual):
        has_names = rows.listed is not None or hasattr(rows.actual.original, "columns")
        if metric in OF_A_CLASS and (positive is None or not has_names):
            raise ValueError(
                f"{metric} is of one class, and actual is a table of zeros and ones. For masks, "
                "ravel() each; for one-hot rows, take argmax(axis=1); for label sets, use an "
                "average such as metric='micro.f1', or name the columns in labels= and one as "
                "positive="
            )
        return count_label_sets(rows)
    by_class = metric in AVERAGES or any(x is not None for x in (positive, only, rows.listed))
    return count_label_sets(rows) if by_class and label is None else count_items(rows, label)


def _scored_class(metric: str, tally: Tally, positive: Label) -> Label:
    """None for a metric of all the classes, as the accuracy of single labels is."""
    classes = list(tally.labels)
    if positive is not None and positive not in classes:
        hint = suggestion(positive, classes) or "; compare on rows that have it"
        raise ValueError(f"positive is {positive!r}, but the labels are {listing(classes)}{hint}")
    return (
        positive if metric in OF_A_CLASS and (metric != "accuracy" or not tally.is_matrix) else None
    )


def _estimate(metric: str, options: dict[str, float], tally: Tally, positive: Label) -> Estimate:
    if positive is not None:
        return pooled(find_metric(metric, options), tally.only([positive]), tally.of_items)
    if metric in OF_A_CLASS and not tally.is_matrix:
        return pooled(find_metric(metric, options), tally)
    return estimate(metric, tally)


def _tiny_classes(a: Estimate, b: Estimate, confidence: float) -> list[Label]:
    """The classes with a handful of cases, if they are all that stands in the way of a verdict."""
    if not (isinstance(a, Macro) and isinstance(b, Macro)):
        return []
    is_tiny = (class_sizes(a.tally) < ENOUGH_FOR_A_CELL) & (a.shares + b.shares > 0)
    tiny, others = (list(compress(a.tally.labels, mask)) for mask in (is_tiny, ~is_tiny))
    if not (tiny and others):
        return []
    a, b = (type(side)(side.metric, side.tally.only(others)) for side in (a, b))
    is_defined = not math.isnan(a.value - b.value)
    return tiny if is_defined and a.against(b).p_value < 1 - confidence else []

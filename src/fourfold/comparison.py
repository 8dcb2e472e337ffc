"""Whether two results differ by more than chance explains, on the same cases or on others."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from operator import attrgetter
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
from .result import Result
from .sample import Sample, Sampling
from .show import reports
from .show.layout import Reported, jsonable
from .stats.areas import AREAS
from .stats.estimates import Estimate
from .stats.exact import Interval, z_score
from .stored import Stored
from .tally import Tally

# Prevalence is the same for both models, and a likelihood ratio can be infinite.
PAIRED = [m.name for m in METRICS.values() if m.name != "prevalence" and not m.ratio_of]
OF_A_CLASS = (*PAIRED, *FAMILIES)
COMPARED = (*OF_A_CLASS, *AVERAGES, *BY_ROW, *AREAS)
TINY_CLASS = 5  # cases
# The span of normal scores at which a float can still tell a confidence level from 0 and from 1.
LEAST_Z, MOST_Z = 1e-9, 7.0


@dataclass(frozen=True)
class Comparison(Reported, Stored):
    """What :func:`compare` or :func:`difference` found.

    The interval excludes zero exactly when ``winner`` is set.
    """

    metric: str
    positive: Label
    a: float
    """The first model's value."""
    b: float
    """The second model's value."""
    interval: Interval
    """The confidence interval for the true difference."""
    p_value: float
    """The probability of so large a difference between equally good models."""
    confidence: float
    method: str
    cases: int | None  # if both values come from the same cases
    options: tuple[tuple[str, float], ...] = field(default=(), repr=False)
    only: tuple[Label, ...] = field(default=(), repr=False)
    sampling: Sampling = field(default=Sampling(), repr=False)
    tiny_classes: tuple[Label, ...] = field(default=(), repr=False)
    """Classes with very few cases, if the difference is significant only over the others."""
    tested: int | None = field(default=None, repr=False)

    @property
    def difference(self) -> float:
        """The first model's value minus the second's."""
        return self.a - self.b

    @property
    def winner(self) -> str | None:
        """``"a"`` or ``"b"``, whichever is significantly better, or else ``None``.

        For the prevalence and the flag rate, of which neither end is better, it is the higher.
        """
        if self.interval.low <= 0 <= self.interval.high:
            return None
        name, options = self.metric, dict(self.options)
        lower_wins = name in NAMES and find_metric(name, options).higher_is_better is False
        return "a" if (self.interval.low < 0) == lower_wins else "b"

    def to_dict(self) -> dict[str, Any]:
        """The result as flat, strict JSON."""
        names = ("metric", "positive", "a", "b", "difference", "p_value", "confidence", "winner")
        values = {name: getattr(self, name) for name in names}
        values |= self.interval._asdict() | dict(self.options) | self.sampling.to_dict()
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
    """Test two models on the same cases, pair by pair. ``metric`` is required, and is one of:

    - a metric of :class:`Counts`, for the class ``positive`` against the rest, or for rows of
      items. ``"fbeta"`` and ``"cost"`` take their own arguments too;
    - ``"accuracy"`` or, with no ``positive``, ``"kappa"`` or ``"mcc"``, of the whole matrix;
    - an average such as ``"macro.f1"`` or ``"by_row.recall"``, over all the classes or those in
      ``only``. Rows may be label sets, or items if ``label`` gives each its class;
    - ``"average_precision"`` or ``"roc_auc"``, for which the models' columns are scores.

    The other options are those of :meth:`Confusion.from_labels`.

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
    picked: Labels = ()
    if metric in AREAS:
        positive, sampling, (a, b) = _areas(metric, rows, positive)
    else:
        if holds_several(rows.actual):
            tallies = _count_sets(metric, rows, label, positive, only)
        else:
            tallies, positive = _count_labels(metric, rows, positive)
        positive = _scored_class(metric, tallies[0], plain(positive))
        if only is not None:
            picked = known_classes(tallies[0], only, "only")
            tallies = [tally.only(picked) for tally in tallies]
        sampling = tallies[0].sampling
        a, b = (_estimate(metric, options, tally, positive) for tally in tallies)
    sampling.require_sample("a comparison")
    if math.isnan(a.value - b.value):
        raise ValueError(
            f"{metric} is undefined for predicted_{'a' if math.isnan(a.value) else 'b'} on these "
            "cases; print that model's own report for the reason, or compare another metric"
        )
    interval, p_value, method, tested = a.against(b, confidence)
    tiny = _tiny_classes(a, b, confidence) if p_value >= 1 - confidence else []
    cases = len(rows.actual) if rows.times is None else int(rows.times.sum())
    found = metric, positive, a.value, b.value, interval, p_value, confidence, method, cases
    return Comparison(*found, tuple(options.items()), tuple(picked), sampling, tuple(tiny), tested)


def _areas(metric: str, rows: Rows, positive: Label) -> tuple[Label, Sampling, list[Estimate]]:
    """The positive class, how the rows were drawn, and each model's area."""
    real, positive, _ = read_truth(rows, positive)
    sample = Sample.of_each_row(rows, [real, *map(read_scores, rows.models)])
    sample = sample.select(sample.amounts > 0)
    real, *scores = sample.outcomes
    ranks = (np.unique(-column, return_inverse=True)[1] for column in scores)
    return positive, sample.sampling, [AREAS[metric](sample.with_outcomes(r, real)) for r in ranks]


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
    is_tiny = (class_sizes(a.tally) < TINY_CLASS) & (a.shares + b.shares > 0)
    tiny, others = (list(compress(a.tally.labels, mask)) for mask in (is_tiny, ~is_tiny))
    if not (tiny and others):
        return []
    a, b = (type(side)(side.metric, side.tally.only(others)) for side in (a, b))
    is_defined = not math.isnan(a.value - b.value)
    return tiny if is_defined and a.against(b, confidence)[1] < 1 - confidence else []


def difference(
    a: Result, b: Result, *, metric: str, confidence: float = 0.95, **options: float
) -> Comparison:
    """Compare two results on different cases, such as two segments, months or sites.

    ``metric`` is any name that their ``interval`` takes. Newcombe's method combines the two
    intervals, and so allows for each result's weights and groups. No case or group may be in both
    results: for two models on the same cases, use :func:`compare`.

    >>> from fourfold import Counts, difference
    >>> women, men = Counts(tp=56, fn=14, fp=9), Counts(tp=48, fn=32, fp=7)
    >>> gap = difference(women, men, metric="recall")
    >>> f"{gap.interval:.2f}", gap.winner
    ('0.05 to 0.33', 'a')
    """
    refuse_options(metric, options)
    first, second = (_value(*side, metric, options) for side in (("a", a), ("b", b)))
    sizes = (getattr(result, "total", math.nan) for result in (a, b))
    if metric == "cost" and not math.isclose(*sizes):
        raise ValueError(
            "a total cost grows with the number of cases, and a and b are not known to have "
            "equally many; compare 'false_positive_rate' and 'false_negative_rate' instead"
        )

    @cache
    def interval_at(level: float) -> Interval:
        (low_a, high_a), (low_b, high_b) = (x.interval(metric, level, **options) for x in (a, b))
        fall = math.hypot(first - low_a, high_b - second)
        rise = math.hypot(high_a - first, second - low_b)
        return Interval(first - second - fall, first - second + rise)

    positives = {getattr(result, "positive", None) for result in (a, b)}
    positive = positives.pop() if len(positives) == 1 else None
    groups = sum(result.sampling.groups or 0 for result in (a, b)) or None
    sampling = Sampling(a.sampling.weighted or b.sampling.weighted, groups, unit=a.sampling.unit)
    interval, p_value = interval_at(confidence), _p_value(interval_at, confidence)
    found = metric, positive, first, second, interval, p_value, confidence, "Newcombe's method"
    return Comparison(*found, cases=None, options=tuple(options.items()), sampling=sampling)


def _value(name: str, result: Result, metric: str, options: dict[str, float]) -> float:
    if not isinstance(result, Result):
        raise TypeError(
            f"{name} must be a Counts, Confusion, PerClass or Sweep, not {type(result).__name__}; "
            "count each sample first, as with Counts.from_labels"
        )
    result.interval(metric, **options)  # refuses a name or a sample that has no interval
    value = attrgetter(metric)(result)
    value = value(**options) if metric in FAMILIES else value
    if not math.isfinite(value):
        raise ValueError(
            f"{metric} is {'undefined' if math.isnan(value) else 'infinite'} for {name}; print "
            "that result to see why, and collect more cases or compare another metric"
        )
    return float(value)


def _p_value(interval_at: Callable[[float], Interval], confidence: float) -> float:
    """One minus the confidence level at which the interval just touches zero."""
    from scipy.optimize import brentq

    asked = z_score(confidence)

    def clearance(z: float) -> float:  # nearly linear in z, so the search takes few steps
        low, high = interval_at(confidence if z == asked else math.erf(z / math.sqrt(2)))
        return max(low, -high, -1e300)

    is_significant = clearance(asked) > 0
    z = max(MOST_Z, asked) if is_significant else LEAST_Z
    if (clearance(z) > 0) != is_significant:
        z = brentq(clearance, asked, z, xtol=1e-9)
    return 1.0 if z == LEAST_Z else math.erfc(z / math.sqrt(2))

"""Figures that set the metrics of several results side by side."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from operator import attrgetter
from typing import Any

from matplotlib.axes import Axes

from ..comparison import Comparison
from ..formulas import FAMILIES
from ..perclass import PerClass
from ..show.layout import amount, label_text, rounded
from ..show.reports import metric_name
from ..stats.exact import Interval
from ..sweep import Choice
from .canvas import COLORS, LITERAL, axes, note

RATES = ("precision", "recall", "f1")  # each class has its own
Named = Mapping[Any, Any] | PerClass  # results by name, or the classes of one


def _color(metric: str) -> str:
    return COLORS.get(metric.split(".")[-1], COLORS["tn"])


def _named(results: Named) -> dict[Any, Any]:
    if not isinstance(results, Mapping | PerClass):
        raise TypeError("results needs a name for each result: pass {'my model': result}")
    named = {name: results[name] for name in results}
    return {name: r.counts if isinstance(r, Choice) else r for name, r in named.items()}


def _value(result: Any, metric: str, **options: float) -> float:
    if isinstance(result, Comparison):
        raise TypeError("a comparison is drawn by plot.intervals, with no other kind of result")
    if metric in FAMILIES and not options:
        settings = "fp=1, fn=5" if metric == "cost" else "beta=2"
        raise TypeError(
            f"{metric} needs its settings, as in plot.intervals(results, {metric!r}, {settings})"
        )
    value = None if isinstance(result, PerClass) and metric in RATES else attrgetter(metric)(result)
    value = value(**options) if callable(value) else value
    if not isinstance(value, Real):
        raise TypeError(
            f"{metric} of a {type(result).__name__} is not one number; for classes, ask for "
            f"'macro.{metric}' or pass the result alone, and for a sweep pass sweep.at(threshold)"
        )
    return float(value)


def bars(
    results: Named,
    metrics: str | Sequence[str] = ("precision", "recall"),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a group of labelled bars for each result.

    Parameters
    ----------
    results : dict, Confusion or PerClass
        Results by name, or one result whose classes are to be drawn.
    metrics : str or sequence of str, optional
        The metrics of each group, such as ``"f1"``, ``"macro.recall"`` or ``"roc_auc"``.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Counts, plot
    >>> strict = Counts(tp=12, fp=2, fn=8, tn=28)
    >>> lenient = Counts(tp=18, fp=9, fn=2, tn=21)
    >>> models = {"strict": strict, "lenient": lenient}
    >>> ax = plot.bars(models)
    """
    results, metrics = _named(results), [metrics] if isinstance(metrics, str) else metrics
    ax, height = axes(ax), 0.8 / len(metrics)
    for i, result in enumerate(results.values()):
        for j, metric in enumerate(metrics):
            value, y = _value(result, metric), i + (j + 0.5) * height - 0.4
            length = value if math.isfinite(value) else 0
            ax.barh(y, length, height * 0.9, color=_color(metric))
            text = f"{metric_name(metric)} {rounded(value)}"
            note(ax, text, max(length, 0), y, (4, 0), va="center")
    ax.set_yticks(range(len(results)), map(label_text, results), **LITERAL)
    right = 1.4 * max(1, ax.dataLim.x1)  # with room for the text
    ax.set(xticks=[], ylim=(len(results) - 0.5, -0.5), xlim=(ax.get_xlim()[0], right))
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    return ax


def _differences(results: Mapping[Any, Comparison], metric: str | None) -> tuple[str, float]:
    """The metric and the confidence level that all the comparisons share."""
    kinds = {(each.metric, each.options, each.confidence) for each in results.values()}
    shared, _, confidence = next(iter(kinds))
    if len(kinds) > 1 or metric not in (None, shared):
        raise ValueError(
            "comparisons share an axis only if they have one metric and confidence level; draw "
            "each kind by itself, and leave metric out"
        )
    return shared, confidence


def intervals(
    results: Named | Comparison,
    metric: str | None = None,
    *,
    ax: Axes | None = None,
    **options: float,
) -> Axes:
    """Draw a metric of each result as a dot on its confidence interval.

    Parameters
    ----------
    results : dict, Confusion, PerClass or Comparison
        Results by name, or one result whose classes are to be drawn. A comparison, or a dict of
        them, is drawn as its difference, beside a line at zero.
    metric : str, optional
        Any name that the results' ``interval`` takes. Comparisons need none.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.
    **options : float
        The metric's own arguments: ``beta`` for ``"fbeta"``, and ``fp`` and ``fn`` for ``"cost"``.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Counts, plot
    >>> strict = Counts(tp=12, fp=2, fn=8, tn=28)
    >>> lenient = Counts(tp=18, fp=9, fn=2, tn=21)
    >>> models = {"strict": strict, "lenient": lenient}
    >>> ax = plot.intervals(models, "recall")
    """
    named = _named({"A - B": results} if isinstance(results, Comparison) else results)
    rows: list[tuple[float, Interval]]
    are_differences = bool(named) and all(isinstance(x, Comparison) for x in named.values())
    if are_differences:
        metric, confidence = _differences(named, metric)
        rows = [(each.difference, each.interval) for each in named.values()]
    elif metric is None:
        raise TypeError("intervals needs a metric, as in plot.intervals(results, 'recall')")
    else:
        confidence = 0.95
        rows = [
            (_value(each, metric, **options), each.interval(metric, confidence, **options))
            for each in named.values()
        ]
    ax = axes(ax)
    finite = [x for value, ends in rows for x in (value, *ends) if math.isfinite(x)]
    right = max(finite, default=1)
    for y, (value, (low, high)) in enumerate(rows):
        ax.plot([low, min(high, right)], [y, y], color=_color(metric), linewidth=3)
        if high == math.inf:  # as a likelihood ratio's can be
            ax.plot(right, y, ">", color=_color(metric), markersize=9)
        ax.plot(value, y, "o", color=_color(metric), markersize=9)
        text = amount(value) if metric == "cost" and math.isfinite(value) else rounded(value)
        note(ax, text, value if math.isfinite(value) else right, y, (0, 8), ha="center")
    if are_differences:
        ax.axvline(0, color=COLORS["tn"], linestyle="--", linewidth=1)
    ax.set_yticks(range(len(named)), map(label_text, named), **LITERAL)
    name = f"difference in {metric_name(metric)}" if are_differences else metric_name(metric)
    ax.set_xlabel(f"{name}, with its {100 * confidence:g}% confidence interval")
    ax.set_ylim(len(named) - 0.5, -0.7)
    return ax

"""Figures of a sweep."""

import math
from itertools import pairwise
from typing import Any
from weakref import WeakSet

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..read.values import Array
from ..show.layout import amount
from ..show.reports import class_names
from ..sweep import Sweep
from .canvas import COLORS, LITERAL, axes, note

MOST_POINTS = 2000
# What earlier calls drew, as against anything else on the same axes.
_curves: WeakSet[Artist] = WeakSet()
_names: WeakSet[Artist] = WeakSet()


def _axes_for(sweep: object, ax: Axes | None) -> Axes:
    if not isinstance(sweep, Sweep):
        raise TypeError("this figure needs every threshold; pass Sweep.from_scores(actual, scores)")
    if len(sweep.thresholds) == 1:
        raise ValueError("no case has a score, so there is no curve; draw sweep.at(0) instead")
    return axes(ax)


def _outline(values: Array) -> Array:
    """The rows to draw: all, or the ends, peak and trough of each of many stretches."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    # The first rows flag few cases and swing the most, so half the stretches crowd there.
    count, last = MOST_POINTS // 6, len(values) - 1
    edges = np.unique(np.r_[np.linspace(1, last, count), np.geomspace(1, last, count)].astype(int))
    rows = [0, last, *edges]
    for start, stop in pairwise(edges):
        rows += [start + values[start:stop].argmin(), start + values[start:stop].argmax()]
    return np.unique(rows)


def _against_threshold(ax: Axes, sweep: Sweep, values: Array, **style: Any) -> None:
    rows = _outline(values)[1:]
    # A row's value holds from its own threshold down to just above the next one.
    ax.plot(sweep.thresholds[rows], values[rows], drawstyle="steps-post", **style)
    ax.set_xlabel("threshold")


def _curve(
    ax: Axes, x: Array, y: Array, label: str | None, at: int, shift: tuple[int, int], style: str
) -> None:
    """A curve. If it is alone, its label stands beside the row `at`, and otherwise in a legend."""
    is_alone = not any(line in _curves for line in ax.lines)
    [line] = ax.plot(x, y, drawstyle=style)
    _curves.add(line)
    if label is not None:
        # A legend makes its own text, in which a pair of bare dollar signs would be math.
        escape = plt.rcParams["text.parse_math"]
        line.set_label(str(label).replace("$", r"\$") if escape else label)
        if is_alone:
            _names.add(note(ax, label, x[at], y[at], shift, color=line.get_color()))
    if not is_alone:  # curves cross and overlap, so a name beside one could land on another
        for text in [text for text in ax.texts if text in _names]:
            text.remove()
        if ax.get_legend_handles_labels()[0]:
            ax.legend(loc="best")


def tradeoff(sweep: Sweep, *, ax: Axes | None = None) -> Axes:
    """Draw precision and recall against the threshold.

    Parameters
    ----------
    sweep : Sweep
        The counts at every threshold.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Sweep, plot
    >>> sweep = Sweep.from_scores(
    ...     [1, 1, 0, 1, 0, 1, 0, 0],
    ...     [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1],
    ... )
    >>> ax = plot.tradeoff(sweep)
    """
    ax = _axes_for(sweep, ax)
    for metric, shift in (("precision", (8, -14)), ("recall", (4, 5))):
        values = getattr(sweep, metric)
        _against_threshold(ax, sweep, values, color=COLORS[metric], label=metric)
        if not math.isnan(values[-1]):
            note(ax, metric, sweep.thresholds[-1], values[-1], shift)
    ax.set_ylim(-0.1, 1.1)  # room for the names
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def precision_recall(sweep: Sweep, *, label: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw the precision-recall curve, and the dashed line that guessing would give.

    The curve is drawn as steps, whose area is the average precision. If some positives have no
    score, it stops short of full recall.

    Parameters
    ----------
    sweep : Sweep
        The counts at every threshold.
    label : str, optional
        The curve's name. It stands beside a single curve, and in a legend once several are drawn on
        the same axes.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Sweep, plot
    >>> sweep = Sweep.from_scores(
    ...     [1, 1, 0, 1, 0, 1, 0, 0],
    ...     [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1],
    ... )
    >>> ax = plot.precision_recall(sweep)
    """
    ax, rows = _axes_for(sweep, ax), _outline(sweep.precision)
    recall, precision = sweep.recall[rows], sweep.precision[rows]
    precision[0] = precision[1]  # the first step starts at no recall; no point is marked there
    _curve(ax, recall, precision, label, int(np.argmax(recall >= 0.5)), (6, 6), "steps-pre")
    # Each curve has its own line, which its colour ties to it. Naming one is enough.
    prevalence = sweep.at(math.inf).prevalence
    ax.axhline(prevalence, color=ax.lines[-1].get_color(), linestyle="--", linewidth=1)
    if not any(text.get_text() == "no skill" for text in ax.texts):
        note(ax, "no skill", 0, prevalence, (4, 4))
    ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.05))
    return ax


def roc(sweep: Sweep, *, label: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw recall against the false positive rate, and the line that guessing would give.

    The area under the curve is ROC AUC. If some cases have no score, the curve stops before them.

    Parameters
    ----------
    sweep : Sweep
        The counts at every threshold.
    label : str, optional
        The curve's name. It stands beside a single curve, and in a legend once several are drawn on
        the same axes.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Sweep, plot
    >>> sweep = Sweep.from_scores(
    ...     [1, 1, 0, 1, 0, 1, 0, 0],
    ...     [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1],
    ... )
    >>> ax = plot.roc(sweep)
    """
    ax = _axes_for(sweep, ax)
    if not (sweep.positives[0] and sweep.negatives[0]):
        raise ValueError("a ROC curve needs both classes; sweep some cases of each")
    lead = sweep.recall - sweep.false_positive_rate  # the height above the no-skill line
    rows = _outline(lead)
    x, y = sweep.false_positive_rate[rows], sweep.recall[rows]
    _curve(ax, x, y, label, int(lead[rows].argmax()), (6, -14), "default")
    ax.plot([0, 1], [0, 1], color=COLORS["tn"], linestyle="--", linewidth=1)
    if not any(text.get_text() == "no skill" for text in ax.texts):
        note(ax, "no skill", 0.5, 0.5, (4, -12))
    ax.set(xlabel="false positive rate", ylabel="recall", xlim=(-0.02, 1), ylim=(0, 1.05))
    return ax


def cost(sweep: Sweep, *, fp: float, fn: float, ax: Axes | None = None) -> Axes:
    """Draw the total cost against the threshold, and mark the cheapest point.

    Parameters
    ----------
    sweep : Sweep
        The counts at every threshold.
    fp, fn : float
        The price of a false positive and of a false negative.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Sweep, plot
    >>> sweep = Sweep.from_scores(
    ...     [1, 1, 0, 1, 0, 1, 0, 0],
    ...     [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1],
    ... )
    >>> ax = plot.cost(sweep, fp=1, fn=5)
    """
    ax, choice = _axes_for(sweep, ax), sweep.cheapest(fp=fp, fn=fn)
    costs, least = sweep.cost(fp=float(fp), fn=float(fn)), choice.counts.cost(fp=fp, fn=fn)
    _against_threshold(ax, sweep, costs, color=COLORS["fn"])
    ax.axhline(costs[0], color=COLORS["tn"], linestyle="--", linewidth=1)
    note(ax, "flag nothing", float(np.mean(ax.get_xlim())), costs[0], (0, 4), ha="center")
    if math.isfinite(choice.threshold):
        ax.plot(choice.threshold, least, "o", color=plt.rcParams["text.color"])
        note(ax, f"cheapest: {amount(least)}", choice.threshold, least, (4, -15))
    ax.set(ylabel="total cost", ylim=(0, None))
    return ax


def scores(sweep: Sweep, threshold: float, *, ax: Axes | None = None) -> Axes:
    """Draw the positives' scores above a line and the negatives' below it.

    Each class is scaled to its own tallest bar, so that a rare one can be seen.

    Parameters
    ----------
    sweep : Sweep
        The counts at every threshold.
    threshold : float
        Where to cut the scores. Each bar has the colour of the cell that its cases fall in.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from fourfold import Sweep, plot
    >>> sweep = Sweep.from_scores(
    ...     [1, 1, 0, 1, 0, 1, 0, 0],
    ...     [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1],
    ... )
    >>> ax = plot.scores(sweep, 0.5)
    """
    ax, counts = _axes_for(sweep, ax), sweep.at(threshold)
    low, high = float(sweep.thresholds[-1]), float(sweep.thresholds[1])
    width = (high - low) / 40 or 1
    # The cut is an edge, so no bar mixes flagged and unflagged cases.
    cut = float(np.clip(threshold, low - width, high + width))
    steps = np.arange(math.floor((low - cut) / width) - 1, math.floor((high - cut) / width) + 3)
    edges = cut + width * steps
    above = [sweep.at(threshold if step == 0 else e) for step, e in zip(steps, edges, strict=True)]
    for side, found, missed in ((1, "tp", "fn"), (-1, "fp", "tn")):
        cases = -np.diff([getattr(row, found) for row in above])
        heights = side * cases / (cases.max() or 1)
        colors = [COLORS[found if step >= 0 else missed] for step in steps[:-1]]
        ax.bar(edges[:-1], heights, width, align="edge", color=colors)
        for cell, shift, align in ((found, 6, "left"), (missed, -6, "right")):
            text = f"{cell.upper()} {amount(getattr(counts, cell))}"
            place = {"xycoords": ("data", "axes fraction"), "va": "center", "ha": align}
            note(ax, text, cut, 0.5 + side * 0.46, (shift, 0), **place)
    ax.axvline(cut, color=plt.rcParams["text.color"], linewidth=1.2)
    ax.set_yticks([0.5, -0.5], [f"actual\n{n}" for n in class_names(sweep)], **LITERAL)
    ax.set(xlabel="score", ylim=(-1.3, 1.3))
    return ax

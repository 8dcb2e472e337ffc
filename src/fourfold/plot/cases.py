"""Figures of the cases of one result."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.patches import Rectangle, Wedge

from ..counts import Counts
from ..formulas import CELLS, METRICS, Cells
from ..perclass import PerClass, picked_matrix
from ..read.values import Array
from ..show.layout import amount, label_text, rounded
from ..show.reports import MOST_IN_MATRIX, class_names, metric_name, unknown_cells
from ..sweep import Choice
from .canvas import COLORS, LITERAL, axes

MOST_CLASSES = 40
MOST_DOTS = 80
TABLE = (("tp", "fn"), ("fp", "tn"))


def _counts_of(result: object) -> Counts:
    counts = result.counts if isinstance(result, Choice) else result
    if not isinstance(counts, Counts):
        raise TypeError(
            f"this figure cannot draw a {type(result).__name__}; pass the Counts of one class, "
            "result[label], or of one threshold, sweep.at(threshold). For several classes, use "
            "plot.matrix or plot.bars"
        )
    return counts


def _count(counts: Counts, cell: str) -> str:
    return amount(counts.known[cell]) if cell in counts.known else "unknown"


def _margins(ax: Axes, names: Sequence[str], x: Sequence[float], y: Sequence[float]) -> None:
    ax.set_xticks(x, names, rotation=90 if len("".join(names)) > 40 else 0, **LITERAL)
    ax.set_yticks(y, names, **LITERAL)
    ax.set(xlabel="predicted", ylabel="actual")
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _class_table(result: PerClass) -> tuple[list[str], Array]:
    """The names and the counts of a matrix. Classes that were left out share a row and a column."""
    if len(result) > MOST_CLASSES:
        raise ValueError(
            f"a matrix of {len(result):,} classes would be unreadable, and the limit is "
            f"{MOST_CLASSES}; draw some of them, such as result.only(result.weakest())"
        )
    names, table = [label_text(label) for label in result], picked_matrix(result)
    if table is None:
        raise TypeError(
            "label sets and items have no matrix of classes; pass the Counts of one class, "
            "result[label], or draw them all with plot.bars"
        )
    if table[-1].any() or table[:, -1].any():
        return [*names, "(others)"], table
    return names, table[:-1, :-1]


def matrix(result: Counts | Choice | PerClass, *, ax: Axes | None = None) -> Axes:
    """Draw the confusion matrix: rows are actual, columns are predicted.

    Parameters
    ----------
    result : Counts, Choice or Confusion
        The result to draw. After ``only`` or ``without``, the classes that were left out share a
        last row and column.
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
    >>> ax = plot.matrix(strict)
    """
    if isinstance(result, PerClass):
        names, table = _class_table(result)
        zero = "0" if len(names) <= MOST_IN_MATRIX else ""  # zeros would crowd a large one
        texts = [[amount(count) if count else zero for count in row] for row in table.tolist()]
        colors = to_rgba_array([COLORS["fn"], COLORS["tp"]])[np.eye(len(names), dtype=int)]
        largest = table.max()
        if len(names) > len(result):  # among the others, some cases are right and some wrong
            colors[-1, -1], largest = to_rgba(COLORS["tn"]), table.ravel()[:-1].max()
        colors[..., 3] = 0.6 * np.sqrt(np.fmin(table / (largest or 1), 1)) + 0.03  # opacity
    else:
        result = _counts_of(result)
        names = list(class_names(result))
        texts = [[f"{c.upper()}\n{_count(result, c)}" for c in row] for row in TABLE]
        colors = np.array([[to_rgba(COLORS[c], 0.3) for c in row] for row in TABLE])
    ax = axes(ax)
    ax.pcolormesh(colors, edgecolor="none")
    size = "large" if len(names) < 5 else "small" if len(names) < 13 else "xx-small"
    for (i, j), text in np.ndenumerate(np.array(texts)):
        opacity = 0.55 if text == "0" else 1  # so that the mistakes stand out
        ax.text(j + 0.5, i + 0.5, text, ha="center", va="center", size=size, alpha=opacity)
    middles = [i + 0.5 for i in range(len(names))]
    _margins(ax, names, middles, middles)
    ax.set_ylim(len(names), 0)
    return ax


def _round_unit(cases: float, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that shows the cases in at most so many dots."""
    units: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(unit for unit in units if cases <= most * unit)


def dots_to_draw(counts: Counts) -> tuple[int, dict[str, float]]:
    """The cases that a dot stands for, and each cell's dots. A cell that dwarfs the rest is cut."""
    cases = {cell: float(counts.known.get(cell, 0)) for cell in CELLS}
    *_, second, largest = sorted(cases.values())
    unit = _round_unit(largest, MOST_DOTS)
    if unit > 1 and 0 < second < 3 * unit:
        unit = _round_unit(second, MOST_DOTS // 2)
    sizes = {cell: n / unit for cell, n in cases.items()}
    return unit, {cell: n if n <= MOST_DOTS else MOST_DOTS // 2 for cell, n in sizes.items()}


def _draw_dots(ax: Axes, cell: str, size: float, places: Sequence[tuple[float, float]]) -> None:
    """Whole dots, filled if really positive, and then a slice of one for what is left over."""
    color, whole = COLORS[cell], int(size)
    face, width = (color, 0.5) if cell in TABLE[0] else ("none", 1.5)
    if whole:
        where = {"offsets": places[:whole], "offset_transform": ax.transData}
        discs = EllipseCollection(0.7, 0.7, 0, units="xy", **where)
        discs.set(facecolor=face, edgecolor=color, linewidth=width)
        ax.add_collection(discs)
    if size > whole:
        end = 360 * (size - whole) - 90
        ax.add_patch(Wedge(places[whole], 0.35, -90, end, fc=face, ec=color, lw=width))


def _key(unit: int) -> str:
    return "each dot is one case" if unit == 1 else f"each dot is {unit:,} cases"


def dots(counts: Counts | Choice, *, ax: Axes | None = None) -> Axes:
    """Draw the confusion matrix with its cases as dots, filled if really positive.

    With many cases a dot stands for several, and a slice of a dot for the rest. A cell that would
    leave the others too small to see is cut short. The figure says when it does either.

    Parameters
    ----------
    counts : Counts or Choice
        The result to draw.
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
    >>> ax = plot.dots(strict)
    """
    counts = _counts_of(counts)
    ax, (unit, sizes) = axes(ax), dots_to_draw(counts)
    top, middles = 0.0, []
    for row in TABLE:
        bottom = top + 2 + max(1, *(math.ceil(sizes[cell] / 10) for cell in row))
        for left, cell in zip((0, 11.3), row, strict=True):
            cases, size = getattr(counts, cell), sizes[cell]
            ax.text(left + 0.6, top + 0.9, f"{cell.upper()} {_count(counts, cell)}", va="center")
            places = [(left + 1 + i % 10, top + 2.1 + i // 10) for i in range(math.ceil(size))]
            _draw_dots(ax, cell, size, places)
            if size < cases / unit:
                rest = f"and {amount(cases - size * unit)} more"
                ax.text(left + 0.6, bottom + 0.3, rest, va="center", size="small")
                bottom += 1.2
        for left, cell in zip((0, 11.3), row, strict=True):
            ax.add_patch(Rectangle((left, top), 11, bottom - top, fc=COLORS[cell], alpha=0.09))
        middles.append((top + bottom) / 2)
        top = bottom + 0.3
    ax.text(22.3, top + 0.1, _key(unit), ha="right", va="top", size="small")
    _margins(ax, class_names(counts), (5.5, 16.8), middles)
    ax.set(xlim=(0, 22.3), ylim=(top + 1, 0), aspect="equal")
    return ax


def _times_counted(metric: str) -> list[list[str]]:
    """The cells above a metric's fraction bar, and those below, as often as each counts."""
    drawn = [name for name, record in METRICS.items() if record.is_share or name == "f1"]
    if metric not in drawn:
        raise ValueError(f"{metric!r} is not a proportion; draw one of {', '.join(drawn)}")
    # Each cell is a vector of its own, so a sum of cells tells which went into it.
    sides = METRICS[metric].fraction(Cells(*np.eye(4, dtype=int)))
    reading_order = [cell for row in TABLE for cell in row]
    return [sorted(np.repeat(CELLS, side).tolist(), key=reading_order.index) for side in sides]


def fraction(counts: Counts | Choice, metric: str, *, ax: Axes | None = None) -> Axes:
    """Draw a metric as dots: the cases in its numerator, over those in its denominator.

    Parameters
    ----------
    counts : Counts or Choice
        The result to draw.
    metric : str
        A metric that is a proportion, such as ``"precision"`` or ``"recall"``, or else ``"f1"``.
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
    >>> ax = plot.fraction(strict, "recall")
    """
    counts = _counts_of(counts)
    above, below = _times_counted(metric)
    if unknown := unknown_cells(METRICS[metric], counts):
        raise ValueError(
            f"{metric} needs {' and '.join(unknown)}, which these counts lack; draw a metric of "
            "the counts that are known"
        )
    looked_at = sum(getattr(counts, cell) for cell in below)
    unit, coarse = _round_unit(looked_at, 40), _round_unit(looked_at, 20)
    if unit > 1 and not any(getattr(counts, cell) % coarse for cell in below):
        unit = coarse  # whole dots on one line
    ax, reach = axes(ax), []
    slots_below = sum(math.ceil(getattr(counts, cell) / unit) for cell in below)
    across = min(max(slots_below, 10), 20)
    for side, terms in ((-1, above), (1, below)):
        groups = [(cell, getattr(counts, cell) / unit) for cell in terms]
        slots = sum(math.ceil(size) for _, size in groups)
        rows = math.ceil(slots / across)
        first = 0.9 if side > 0 else 0.1 - rows
        places = [(0.5 + i % across, first + i // across) for i in range(slots)]
        for cell, size in groups:
            _draw_dots(ax, cell, size, places)
            places = places[math.ceil(size) :]
        words = " + ".join(f"{amount(getattr(counts, cell))} {cell.upper()}" for cell in terms)
        reach.append(side * (rows + 1.3))
        ax.text(0, reach[-1], words, va="center")
    ax.hlines(0, 0, across, color=plt.rcParams["text.color"], linewidth=1.5)
    ax.text(-0.5, 0, f"{fill(metric_name(metric), 11)} =", ha="right", va="center")
    value = getattr(counts, metric)
    shown = rounded(value, 3 if round(value, 2) != round(value, 3) == value else 2)  # 5/8 is 0.625
    ax.text(across + 0.5, 0, f"= {shown}", va="center", size="large")
    ax.text(0, reach[1] + 1.4, _key(unit), va="center", size="small")
    ax.set(xlim=(-5, across + 5), ylim=(reach[1] + 2, reach[0] - 0.7), aspect="equal")
    ax.set_axis_off()
    return ax

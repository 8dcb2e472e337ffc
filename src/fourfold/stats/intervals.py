"""The confidence interval of a metric for each class, however the cases were drawn."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..formulas import METRICS, Cells, Formulas, Metric, counts_with, ratio
from ..read.values import Array
from ..tally import Tally
from . import methods
from .clusters import Census, Contributions, squared_weights, typical_weight
from .exact import (
    Ends,
    interval_of,
    log_ratio,
    modified_wilson,
    score_ratio,
    t_score,
    wilson,
    z_score,
)
from .methods import ENOUGH_OUTCOMES

Range = tuple[Any, Any]
Four = Formulas[Any]  # four counts, as numbers or as arrays
SAME_WEIGHT = 1e-9  # weights that differ by less than this share differ only by rounding
NO_VARIANCE = 1e-24  # anything less is rounding
SMALL_STEP = 1e-4  # of a case, over which a change gives the slope
# The metrics that prevalence does not affect, besides the likelihood ratios.
WITHIN_A_CLASS = ("recall", "false_negative_rate", "specificity", "false_positive_rate")


def class_ends(metric: Metric, tally: Tally, confidence: float) -> Ends:
    """The one road from a sample to intervals. Clustered or weighted cases count as fewer cases."""
    cells, effect = tally.cells, None
    if tally.sample.groups is not None or tally.of_items:
        effect = _effect_of_clusters(metric, tally, confidence)
    if tally.sample.squares is None:
        return ends(metric, cells, confidence, effect)
    weights, squares = unseen_weights(tally), squared_weights(tally)
    weight, is_known = _effect_of_weights(_finite(metric), cells, squares, weights)
    by_effect = ends(metric, cells, confidence, weight * (1 if effect is None else effect))
    if is_known.all():
        return by_effect
    low, high = _by_cells(_finite(metric), cells, squares, weights, confidence, effect)
    low, high = _bounded(_finite(metric), cells, low, high)
    if metric.ratio_of:
        low, high = ratio(low, 1 - low), ratio(high, 1 - high)
    by_cells = Ends(low, high, methods.GAMMA)
    return Ends(*(np.where(is_known, *pair) for pair in zip(by_effect, by_cells, strict=True)))


def _finite(metric: Metric) -> Metric:
    """A likelihood ratio r as r / (1 + r), which stays finite when a cluster is left out."""

    def fraction(cells: Four) -> tuple[Any, Any]:
        top, bottom = metric.fraction(cells)
        return top, top + bottom

    return replace(metric, fraction=fraction, ratio_of=None, high=1) if metric.ratio_of else metric


def ends(metric: Metric, cells: Four, confidence: float, effect: Any = None) -> Ends:
    """For independent cases, or for those of which `effect` tell as much as one."""
    method: Any
    is_plain = effect is None
    drawn = "" if is_plain else methods.DESIGN_EFFECT
    if metric.ratio_of:
        low, high, method = _of_ratio(metric.ratio_of, cells, confidence, effect)
    elif not has_fixed_total(metric, cells):
        low, high = _by_cells(metric, cells, cells, Cells(1, 1, 1, 1), confidence, effect)
        method = methods.GAMMA
    elif (share := share_behind(metric)) is None:
        low, high = _by_rates(metric, cells, confidence, effect)
        method = methods.MOVER + drawn
    else:
        low, high = _of_share(*share.fraction(cells), confidence, effect)
        if share is not metric:
            low, high = (metric.of(Cells(end, 1 - end, 0, 0)) for end in (low, high))
        method = methods.WILSON + drawn
    return Ends(*_bounded(metric, cells, low, high), method)


def _of_share(hits: Any, trials: Any, confidence: float, effect: Any) -> Range:
    if effect is None:
        return wilson(hits, trials, z_score(confidence))
    return modified_wilson(hits / effect, trials / effect, confidence)


def share_behind(metric: Metric) -> Metric | None:
    """The proportion that decides a metric, if one does. F1 rises with the Jaccard index."""
    if metric.is_share:
        return metric
    return METRICS["jaccard"] if metric is METRICS["f1"] else None


def _of_ratio(of: tuple[str, str], cells: Four, confidence: float, effect: Any) -> Ends:
    """By the log method, unless a cell is empty."""
    counts = [getattr(cells, of[0]), cells.positives, getattr(cells, of[1]), cells.negatives]
    drawn = "" if effect is None else methods.DESIGN_EFFECT
    a, of_a, b, of_b = counts if effect is None else (count / effect for count in counts)
    is_full = (a > 0) & (of_a > a) & (b > 0) & (of_b > b)
    if is_full is True:  # plain numbers, for which arrays would take most of the time
        return Ends(*log_ratio(a, of_a, b, of_b, confidence), methods.LOG + drawn)
    a, of_a, b, of_b = np.array([a, of_a, b, of_b], float)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        full, empty = (way(a, of_a, b, of_b, confidence) for way in (log_ratio, score_ratio))
    low, high = np.where(is_full, full, empty)
    return Ends(low, high, np.where(is_full, methods.LOG + drawn, methods.MOVER + drawn))


def _bounded(metric: Metric, cells: Four, low: Any, high: Any) -> Range:
    # fmin and fmax pass over an undefined value, whose ends then say what it could have been.
    value = metric.of(cells)
    least, most = (min, max) if type(low) is float else (np.fmin, np.fmax)  # NumPy's are slower
    return most(least(value, low), metric.low), least(most(value, high), metric.high)


def has_fixed_total(metric: Metric, cells: Four) -> bool:
    """False for a sum over things found, of which another sample would hold more or fewer."""
    return metric.high < math.inf or not np.isnan(cells.tn).any()


def _square_and_add(value_at: Callable[..., Any], centres: Any, ranges: Sequence[Range]) -> Range:
    """Move each independent input to its ends, and add the changes in squares (Newcombe 1998)."""
    value, falls, rises = value_at(*centres), 0, 0
    for i, pair in enumerate(ranges):
        a, b = (value_at(*centres[:i], end, *centres[i + 1 :]) - value for end in pair)
        falls += np.fmin(np.fmin(a, b), 0) ** 2
        rises += np.fmax(np.fmax(a, b), 0) ** 2
    # If no input moves the value alone, several together still could.
    fall, rise = np.where(np.maximum(falls, rises) == 0, math.inf, np.sqrt([falls, rises]))
    return value - fall, value + rise


def from_rates(total: Any, prevalence: Any, recall: Any, false_positive_rate: Any) -> Cells:
    positives, negatives = total * prevalence, total * (1 - prevalence)
    fp, tn = negatives * false_positive_rate, negatives * (1 - false_positive_rate)
    return Cells(positives * recall, fp, positives * (1 - recall), tn)


def _by_rates(metric: Metric, c: Four, confidence: float, effect: Any) -> Range:
    """Split the table into shares that are measured independently, each with Wilson's interval."""

    def with_tn(*rates: Any) -> Any:
        return metric.of(from_rates(c.total, *rates))

    def without_tn(right: Any, missed: Any) -> Any:
        return metric.of(Cells(right, (1 - right) * (1 - missed), (1 - right) * missed, 0))

    if metric.needs_tn or metric.high == math.inf:
        names = ("prevalence", "recall", "false_positive_rate")
        value_at: Callable[..., Any] = with_tn
        shares = [METRICS[name].fraction(c) for name in names]
    else:
        value_at, shares = without_tn, [(c.tp, c.tp + c.fp + c.fn), (c.fn, c.fp + c.fn)]
    centres = [(hits + (trials == 0) / 2) / (trials + (trials == 0)) for hits, trials in shares]
    ranges = [_of_share(*share, confidence, effect) for share in shares]
    return _square_and_add(value_at, centres, ranges)


def _by_cells(
    metric: Metric, cells: Four, squares: Four, weights: Four, confidence: float, effect: Any
) -> Range:
    """Give each cell's total a gamma distribution (after Fay and Feuer 1997).

    Each first gains half an unseen case, or a whole one for its upper end.
    """
    from scipy.special import expit, gammaincinv, logit

    effect = 1 if effect is None else effect

    def quantiles(total: Any, square: Any, weight: Any) -> Any:
        for level, cases in ((0.5, 0.5), ((1 - confidence) / 2, 0.5), ((1 + confidence) / 2, 1)):
            mean = np.fmax(total, 0) + cases * weight * effect
            scale = effect * (np.fmax(square, 0) + cases * weight**2 * effect) / mean
            yield gammaincinv(mean / scale, level) * scale

    found = vars(counts_with(quantiles, cells, squares, weights)).values()
    medians, lows, highs = zip(*found, strict=True)
    ranges = list(zip(lows, highs, strict=True))
    if (metric.low, metric.high) != (0, 1):
        return _square_and_add(lambda *four: metric.of(Cells(*four)), medians, ranges)
    # On the logit scale the cells' errors add, even where one cell could be many times as large.
    low, high = _square_and_add(lambda *four: logit(metric.of(Cells(*four))), medians, ranges)
    return expit(low), expit(high)


def unseen_weights(tally: Tally) -> Cells:
    """What a case that the sample did not meet would weigh, in each cell of each class."""
    cells, squares = tally.cells, squared_weights(tally)
    overall = np.where(
        cells.total > 0, ratio(squares.total, cells.total), typical_weight(tally.sample)
    )

    def typical(*names: str) -> Array:
        square, total = (sum(getattr(c, n) for n in names) for c in (squares, cells))
        # Without true negatives to go by, a miss could lie in any row.
        return np.where(total > 0, ratio(square, total), overall)

    flagged, cleared = typical("tp", "fp"), typical("fn", "tn")
    # If flagged negatives weigh just what the others do, the rows were drawn by their true class.
    by_class = (cells.fp > 0) & np.isclose(typical("fp"), typical("tn"), SAME_WEIGHT, 0)
    of_class = [typical("tp", "fn"), typical("fp", "tn")] * 2
    return Cells(*np.where(by_class, of_class, [flagged, flagged, cleared, cleared]))


def denominator(metric: Metric, cells: Cells) -> Array:
    """How many of these cases a metric rests on."""
    if metric.is_share:
        return np.asarray(metric.fraction(cells)[1])
    rests_on_all = metric.needs_tn or metric.high == math.inf
    return np.asarray(cells.flagged + cells.fn + (np.nan_to_num(cells.tn) if rests_on_all else 0))


def counted_cells(metric: Metric) -> Array:
    """Which of TP, FP, FN and TN a metric rests on. Recall, for one, ignores the negatives."""
    return denominator(metric, Cells(*np.eye(4))) > 0


def heaviest(metric: Metric, weights: Cells) -> Any:
    """For each class, the greatest weight among the cells that a metric rests on."""
    return stacked(weights)[counted_cells(metric)].max(axis=0)


def stacked(cells: Cells) -> Array:
    """With a row for each of the four counts."""
    return np.array([cells.tp, cells.fp, cells.fn, cells.tn], float)


def slopes(
    of: Callable[[Cells], Any], cells: Cells, weights: Cells, step: float = SMALL_STEP
) -> Array:
    """How a function of the counts changes per unit of each cell, as a row for each cell."""
    counts, steps = stacked(cells), step * stacked(weights)
    moved = [of(Cells(*(counts + steps * cell[:, None]))) for cell in np.eye(4)]
    with np.errstate(invalid="ignore"):
        return np.asarray((np.array(moved) - of(Cells(*counts))) / steps)


def _effect_of_weights(metric: Metric, cells: Cells, squares: Cells, unseen: Cells) -> Range:
    """The weight that tells as much as one case, and whether the sample can show it."""
    totals, spreads, weights = (np.nan_to_num(stacked(c)) for c in (cells, squares, unseen))
    rests_on = counted_cells(metric)
    is_large = (totals >= ENOUGH_OUTCOMES * weights)[rests_on].all(axis=0)
    is_large &= metric.high < math.inf  # a total's weights are not known to add up to a fixed sum
    squared_slopes = slopes(metric.of, cells, unseen) ** 2
    effect = ratio(np.nansum(squared_slopes * spreads, 0), np.nansum(squared_slopes * totals, 0))
    # Where all the cases weigh the same, the weights cancel, however few the cases are.
    weight = heaviest(metric, unseen)
    cancel = np.isclose(weight * totals[rests_on].sum(0), spreads[rests_on].sum(0), SAME_WEIGHT, 0)
    cancel &= metric.high < math.inf
    is_large &= effect > 0
    return np.where(is_large & ~cancel, effect, weight), is_large | cancel


def _effect_of_clusters(metric: Metric, tally: Tally, confidence: float) -> Array:
    """How many clustered cases tell as much as one independent case (Korn and Graubard 1998)."""
    if metric is not METRICS.get(metric.name):
        effect, worst, census = _design_effect(_finite(metric), tally)
    else:  # `difference` asks at many levels
        if metric not in tally.memo:
            tally.memo[metric] = _design_effect(_finite(metric), tally)
        effect, worst, census = tally.memo[metric]
    student = (t_score(confidence, census.freedom) / z_score(confidence)) ** 2
    # Where large clusters differ from small ones, what is seen can exceed the worst.
    effect = np.fmax(np.fmin(effect * student, worst), np.fmin(effect, worst * census.effective))
    return np.asarray(np.fmax(np.where(census.clusters < 2, worst, effect), 1))


def _design_effect(metric: Metric, tally: Tally) -> tuple[Array, Array, Census]:
    """As seen, and as it would be if each cluster's cases were all alike; and the clusters."""
    cells, together = tally.cells, Contributions.of(tally)
    if metric.needs_tn and not tally.marks_negatives:
        together = together.with_negatives()
    apart = Contributions.of_single_cases(cells, squared_weights(tally))
    clusters, cases = (p.census(denominator(metric, p.cells)) for p in (together, apart))
    # A sum over things found has no mean to be centred on.
    unbounded = 0 if has_fixed_total(metric, cells) else math.inf
    seen = together.variance(together.changes(metric.of, cells), clusters.clusters + unbounded)
    alone = apart.variance(apart.changes(metric.of, cells), cases.clusters + unbounded)
    # With no mistakes there is no variance to compare, and the cases are taken as independent.
    effect = np.where(alone > NO_VARIANCE, ratio(seen, alone), 0)
    return effect, ratio(clusters.squared_sizes, cases.squared_sizes), clusters


def moved(counts: Formulas[Any], prevalence: float) -> Cells:
    return from_rates(counts.total, prevalence, counts.recall, counts.false_positive_rate)


def at_prevalence(metric: Metric, prevalence: float) -> Metric:
    """What a metric would be at this prevalence, as a metric of the measured counts."""
    if metric.name in WITHIN_A_CLASS or metric.ratio_of:
        return metric

    def fraction(cells: Four) -> tuple[Any, Any]:
        return metric.fraction(moved(cells, prevalence))

    return replace(metric, fraction=fraction, is_share=False, needs_tn=True)


def ends_at(prevalence: float, metric: Metric, measured: Callable[[Metric], Ends]) -> Ends:
    """A metric's interval at this prevalence, given a way to find any interval in the sample."""
    if metric.name == "prevalence":
        return Ends(prevalence, prevalence, methods.KNOWN)
    if metric.name not in ("precision", "npv") or prevalence in (0, 1):
        return measured(at_prevalence(metric, prevalence))
    # Bayes' theorem on the ends of the log method is the logit interval (Mercaldo 2007).
    side = "positive" if metric.name == "precision" else "negative"
    ratio_ends = interval_of(0, measured(METRICS[f"{side}_likelihood_ratio"]))
    high, low = (1 / (1 + r * prevalence / (1 - prevalence)) for r in ratio_ends)  # P(negative)
    method = ratio_ends.method.replace(methods.LOG, methods.LOGIT)
    return Ends(low, high, method) if side == "negative" else Ends(1 - high, 1 - low, method)

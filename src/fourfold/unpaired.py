"""Whether two results on different cases differ by more than chance explains."""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import compress
from operator import attrgetter

import numpy as np

from .averages import Macro
from .comparison import Comparison
from .counts import Counts, Rescaled
from .formulas import FAMILIES, METRICS, find_metric, refuse_options
from .perclass import PerClass
from .read.values import Array, Label, listing, proportion
from .result import Result, estimate_of
from .sample import FEWEST_GROUPS, Sampling, recoded
from .stats import methods
from .stats.clusters import Clusters
from .stats.estimates import Estimate, OfCounts
from .stats.exact import Interval, fisher, z_score
from .stats.intervals import ends, share_behind
from .stats.methods import ENOUGH_FOR_A_CELL
from .stats.significance import Test, Wald

# These do not change when the two classes swap names.
SYMMETRIC = ("accuracy", "balanced_accuracy", "mcc", "kappa")
# The span of normal scores at which a float can still tell a confidence level from 0 and from 1.
LEAST_Z, MOST_Z = 1e-9, 7.0


def difference(
    a: Result, b: Result, *, metric: str, confidence: float = 0.95, **options: float
) -> Comparison:
    """Compare two results on different cases, such as two segments, months or sites.

    Parameters
    ----------
    a, b : Counts, Confusion, PerClass or Sweep
        The results. No case may be in both: for two models on the same cases, use
        :func:`compare`. They may share groups, as the women and the men of the same hospitals do.
        A group with the same ID in both is taken to be the same group.
    metric : str
        Any name that their ``interval`` takes.
    confidence : float, optional
        The confidence level of the interval, which also decides what is significant.
    **options
        The arguments of ``"fbeta"`` or ``"cost"``.

    Returns
    -------
    Comparison

    Raises
    ------
    ValueError
        If the results do not measure the same thing, because they have different positive classes
        or average over different classes.

    Notes
    -----
    Newcombe's method combines the two results' own intervals, and so allows for their weights and
    groups. A proportion with a small expected count gets Fisher's exact test. Results that share
    groups are paired by group, with the cluster jackknife.

    Examples
    --------
    >>> from fourfold import Counts, difference
    >>> women = Counts(tp=56, fn=14, fp=9)
    >>> men = Counts(tp=48, fn=32, fp=7)
    >>> gap = difference(women, men, metric="recall")
    >>> f"{gap.interval:.2f}", gap.winner
    ('0.05 to 0.33', 'a')
    """
    refuse_options(metric, options)
    confidence = proportion("confidence", confidence)
    for name, result in (("a", a), ("b", b)):
        if not isinstance(result, Result):
            raise TypeError(
                f"{name} must be a Counts, Confusion, PerClass or Sweep, not "
                f"{type(result).__name__}; count each sample first, as with Counts.from_labels"
            )

    sides = [_intervals_of(result, metric, options) for result in (a, b)]

    @cache
    def intervals(level: float) -> list[Interval]:
        return [interval_at(level) for interval_at in sides]

    own = intervals(confidence)
    first, second = (_value(*side, metric, options) for side in (("a", a), ("b", b)))
    positive = _require_one_measure(a, b, metric)
    groups = sum(result.sampling.groups or 0 for result in (a, b)) or None
    test, shared = None, 0
    if all(result.sampling.groups and result.sampling.unit == "group" for result in (a, b)):
        estimates = [estimate_of(result, metric, **options) for result in (a, b)]
        test, shared = _paired_by_group(*estimates)
        groups = groups and groups - shared
    if test is None:
        test = _newcombe(first, second, intervals, confidence)
        if all(interval.method == methods.WILSON for interval in own):
            test = _fisher_if_small(test, _table(a, metric), _table(b, metric))
    return Comparison(
        metric=metric,
        positive=positive,
        a=first,
        b=second,
        interval=test.interval(confidence),
        p_value=test.p_value,
        confidence=confidence,
        method=test.method,
        cases=None,
        options=tuple(options.items()),
        sampling=Sampling(a.sampling.weighted or b.sampling.weighted, groups, unit=a.sampling.unit),
        shared_groups=shared,
    )


def _intervals_of(
    result: Result, metric: str, options: dict[str, float]
) -> Callable[[float], Interval]:
    """By confidence level. A standard error is worked out once, however many levels are tried."""
    if not isinstance(result, Counts):
        return estimate_of(result, metric).interval
    own = partial(result.interval, metric, **options)
    if type(result) is not Counts or own().method != methods.MOVER:
        return own
    # Beside a large sample, Wilson's end for a single mistake would name a false winner. A design
    # effect of one brings in the modified interval, and changes nothing else.
    record = find_metric(metric, options)

    def modified(confidence: float) -> Interval:
        low, high, _ = ends(record, result, confidence, effect=1)
        return Interval(float(low), float(high), methods.MOVER)

    return modified


def _value(name: str, result: Result, metric: str, options: dict[str, float]) -> float:
    value = attrgetter(metric)(result)
    value = value(**options) if metric in FAMILIES else value
    if not math.isfinite(value):
        raise ValueError(
            f"{metric} is {'undefined' if math.isnan(value) else 'infinite'} for {name}; print "
            "that result to see why, and collect more cases or compare another metric"
        )
    return float(value)


def _require_one_measure(a: Result, b: Result, metric: str) -> Label:
    """Refuse results that do not measure the same thing, and give their positive class."""
    sizes = (getattr(result, "total", math.nan) for result in (a, b))
    if metric == "cost" and not math.isclose(*sizes):
        raise ValueError(
            "a total cost grows with the number of cases, and a and b are not known to have "
            "equally many; compare 'false_positive_rate' and 'false_negative_rate' instead"
        )
    if isinstance(a, PerClass) and isinstance(b, PerClass):
        _require_same_classes(a, b, metric)
    first, second = (getattr(result, "positive", None) for result in (a, b))
    if first is None or second is None or first == second:
        return first if first == second else None
    is_opposite = first == getattr(b, "negative", None) or second == getattr(a, "negative", None)
    if is_opposite and metric in SYMMETRIC:
        return None
    fix = (
        f"count b with positive={first!r}"
        if is_opposite
        else "if those are two names of one class, count each result from actual == label and "
        "predicted == label. To compare two classes, make new Counts(tp=..., ...) of each"
    )
    raise ValueError(
        f"the positive class of a is {first!r} and that of b is {second!r}, so their {metric} does "
        f"not measure the same thing; {fix}"
    )


def _require_same_classes(a: PerClass, b: PerClass, metric: str) -> None:
    """A macro average changes with its list of classes, even if the model is the same."""
    if "." not in metric:
        return
    is_macro = metric.startswith("macro.")
    first, second = (estimate_of(x, metric if is_macro else "macro.f1") for x in (a, b))
    assert isinstance(first, Macro)
    assert isinstance(second, Macro)
    if is_macro:
        averaged = [set(compress(x.tally.labels, x.shares > 0)) for x in (first, second)]
        occurring = [{label for label in x if x[label].positives} for x in (a, b)]
        odd = (averaged[0] ^ averaged[1]) | (occurring[0] ^ occurring[1])
    else:
        odd = set(a) & set(second.tally.left_out) | set(b) & set(first.tally.left_out)
    if odd:
        raise ValueError(
            f"a and b do not average over the same classes: only one of them has "
            f"{listing(sorted(odd, key=repr))}. Compare a.only(common) with b.only(common), where "
            "common = [c for c in a if c in b and a[c].positives and b[c].positives]"
        )


def _newcombe(
    first: float, second: float, intervals: Callable[[float], list[Interval]], confidence: float
) -> Test:
    """Add the two results' own margins in squares."""
    used = list(dict.fromkeys(interval.method for interval in intervals(confidence)))
    method = methods.NEWCOMBE
    if used != [methods.WILSON]:
        method += f", from each result's own interval ({'; '.join(used)})"

    def interval_at(level: float) -> Interval:
        (low_a, high_a), (low_b, high_b) = intervals(level)
        fall = math.hypot(first - low_a, high_b - second)
        rise = math.hypot(high_a - first, second - low_b)
        return Interval(first - second - fall, first - second + rise, method)

    return Test(first - second, _p_value(interval_at, confidence), methods.NEWCOMBE, interval_at)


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


def _table(result: Result, metric: str) -> tuple[int, int]:
    """The successes and the failures behind a result that has Wilson's interval."""
    if isinstance(result, Counts):
        share = share_behind(METRICS[metric])
        cells = result.measured if isinstance(result, Rescaled) else result
        hits, trials = share.fraction(cells) if share else (0, 0)
    else:
        estimate = estimate_of(result, metric)
        assert isinstance(estimate, OfCounts)
        hits, trials = (x.item() for x in estimate.metric.fraction(estimate.tally.cells))
    return int(hits), int(trials - hits)


def _fisher_if_small(test: Test, a: tuple[int, int], b: tuple[int, int]) -> Test:
    """Cochran's rule: a test needs an expected count of five in each cell."""
    least_expected = min(sum(a), sum(b)) * min(a[0] + b[0], a[1] + b[1]) / sum(a + b)
    if least_expected >= ENOUGH_FOR_A_CELL:
        return test
    return test.overruled(fisher(*a, *b), methods.FISHER)


def _paired_by_group(a: Estimate, b: Estimate) -> tuple[Test | None, int]:
    """The test, if the results share groups and have the cases for it, and how many they share."""
    ids = list(dict.fromkeys([*a.sample.ids, *b.sample.ids]))
    places = recoded([a.sample.ids, b.sample.ids], ids)

    def by_group(of: Callable[[Estimate], Array]) -> list[Array]:
        sides = zip(map(of, (a, b)), places, strict=True)
        return [np.bincount(at[: len(values)], values, len(ids)) for values, at in sides]

    in_a, in_b = (copies > 0 for copies in by_group(lambda side: side.clusters.copies))
    shared = int(np.count_nonzero(in_a & in_b))
    is_large = all(side.is_large and side.census.clusters >= FEWEST_GROUPS for side in (a, b))
    if not (shared and is_large):
        return None, shared
    everyone = Clusters(np.arange(len(ids)), np.ones(len(ids)), 1.0 * (in_a | in_b), True)
    first, second = by_group(lambda side: side.influence * side.clusters.copies)
    # Where few groups are shared, the side with fewer of them limits what is known.
    freedom = float(min(a.census.freedom, b.census.freedom))
    method = methods.paired(a.method if a.method == b.method else methods.CLUSTER_JACKKNIFE)
    wald = Wald(a.value - b.value, everyone.variance(first - second), freedom, method)
    return a.with_biases(wald, b).test(a.high - a.low), shared

"""Whether one way of training a model is better than another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from .. import Comparison, Interval, compare

FEWEST_RUNS = 3
OVER_SPLITS = "Nadeau and Bengio's corrected t-test over {} splits"
OVER_SEEDS = "Welch's t-test over {} seeds and the test cases, for this training set only"


def compare_seeds(
    actual: Any,
    runs_a: Iterable[Any],
    runs_b: Iterable[Any],
    groups: Any = None,
    *,
    splits: Iterable[tuple[Any, Any]] | None = None,
    fixed_training_set: bool = False,
    weights: Any = None,
    **options: Any,
) -> Comparison:
    """Compare two training methods, from several runs of each.

    A run's score depends on its seed, on the cases that it was trained on and on those that it
    was tested on. To allow for all of these, give each run its own split and its own seed.

    Parameters
    ----------
    actual : column
        The labels of all the cases that were split or, with a fixed training set, of the test set.
    runs_a, runs_b : list of columns
        For each method, each run's predictions for its test cases, in their order.
    groups : column, optional
        The cluster of each case in `actual`. A split must keep each cluster on one side.
    splits : list of (train, test)
        Each run's training and test cases, as positions in `actual`. scikit-learn's splitters
        give these. Both methods use the same splits.
    fixed_training_set : bool, default False
        In place of `splits`, says that the runs share a training set and a test set, and that the
        question is which method does better when it is trained on that very set.
    weights : column, optional
        The sampling weight of each case in `actual`.
    **options
        ``metric``, and any of ``positive``, ``confidence`` and the rest, as for `compare`.

    Returns
    -------
    Comparison
        Its ``a`` and ``b`` are the methods' mean scores over their runs.

    Notes
    -----
    Over splits, this is the corrected resampled t-test of Nadeau and Bengio (2003). The splits
    overlap, so the variance of the mean difference is taken as
    ``variance / runs + variance * test_size / training_size``, where ``variance`` is that of the
    runs' differences.

    With a fixed training set, the variance is the sum of that between seeds, as in Welch's t-test,
    and that between test cases, found by treating each case's predictions as a cluster.

    Examples
    --------
    >>> import numpy as np
    >>> from fourfold.recipes import compare_seeds
    >>> rng = np.random.default_rng(0)
    >>> y = rng.random(500) < 0.5
    >>> splits = [np.split(rng.permutation(500), [400]) for _ in range(15)]
    >>> def runs(error_rate):
    ...     return [y[t] ^ (rng.random(100) < error_rate) for _, t in splits]
    >>> compare_seeds(y, runs(0.1), runs(0.2), splits=splits, metric="f1").winner
    'a'
    """
    if (splits is not None) == fixed_training_set:
        raise TypeError(
            "compare_seeds needs either splits= or fixed_training_set=True. Runs on one training "
            "set cannot show how much a method owes to that sample, so train each run on a split "
            "of its own, and pass the list of (train, test) positions as splits=. To ask only "
            "which method does better on this training set, pass fixed_training_set=True"
        )
    runs_a, runs_b = list(runs_a), list(runs_b)
    if not FEWEST_RUNS <= len(runs_a) == len(runs_b):
        raise ValueError(
            f"runs_a has {len(runs_a)} runs and runs_b has {len(runs_b)}; give each method a list "
            f"with the same number of runs, {FEWEST_RUNS} or more"
        )
    for name, column in {"groups": groups, "weights": weights}.items():
        if column is not None and len(column) != len(actual):
            raise ValueError(f"{name} has {len(column)} rows; give it one for each row of actual")
    if splits is None:
        result = _over_seeds(actual, runs_a, runs_b, groups, weights, options)
    else:
        checked = _checked(list(splits), len(actual), len(runs_a), groups)
        result = _over_splits(actual, runs_a, runs_b, checked, weights, options)
    clusters = None if groups is None else len(set(np.asarray(groups).tolist()))
    return replace(result, cases=len(actual), sampling=replace(result.sampling, groups=clusters))


def _over_splits(
    actual: Any,
    runs_a: Sequence[Any],
    runs_b: Sequence[Any],
    splits: Sequence[tuple[Any, Any]],
    weights: Any,
    options: dict[str, Any],
) -> Comparison:
    pairs = [
        _of_run(run, _rows(actual, test), a, b, _rows(weights, test), options)
        for run, (a, b, (_, test)) in enumerate(zip(runs_a, runs_b, splits, strict=True))
    ]
    runs = len(pairs)
    trained, tested = (sum(map(len, side)) for side in zip(*splits, strict=True))
    variance = (1 / runs + tested / trained) * np.var([x.difference for x in pairs], ddof=1)
    return _t_test(pairs, float(variance), runs - 1, OVER_SPLITS.format(runs))


def _over_seeds(
    actual: Any,
    runs_a: Sequence[Any],
    runs_b: Sequence[Any],
    groups: Any,
    weights: Any,
    options: dict[str, Any],
) -> Comparison:
    from scipy.special import ndtri

    pairs = [
        _of_run(run, actual, a, b, weights, options)
        for run, (a, b) in enumerate(zip(runs_a, runs_b, strict=True))
    ]
    runs = len(pairs)
    stacked = compare(
        _stacked([actual] * runs),
        _stacked(runs_a),
        _stacked(runs_b),
        groups=_stacked([np.arange(len(actual)) if groups is None else groups] * runs),
        weights=None if weights is None else _stacked([weights] * runs),
        **options,
    )
    low, high = stacked.interval
    error = (high - low) / 2 / float(ndtri((1 + stacked.confidence) / 2))
    if stacked.metric == "cost":  # a total, which stacking multiplies
        error /= runs
    from_seeds = np.var([(pair.a, pair.b) for pair in pairs], axis=0, ddof=1) / runs
    variance = error**2 + float(from_seeds.sum())
    # The degrees of freedom of Welch and Satterthwaite, which are infinite if the runs are alike.
    spread = float((from_seeds**2).sum()) / (runs - 1)
    freedom = variance**2 / spread if spread else math.inf
    return _t_test(pairs, variance, freedom, OVER_SEEDS.format(runs))


def _t_test(
    pairs: Sequence[Comparison], variance: float, freedom: float, method: str
) -> Comparison:
    from scipy.special import stdtr, stdtrit

    a, b = np.mean([(pair.a, pair.b) for pair in pairs], axis=0).tolist()
    gap, error = a - b, math.sqrt(variance)
    margin = float(stdtrit(freedom, (1 + pairs[0].confidence) / 2)) * error
    p_value = 2 * float(stdtr(freedom, -abs(gap) / error)) if error else float(gap == 0)
    interval = Interval(gap - margin, gap + margin, method)
    return replace(
        pairs[0],
        a=a,
        b=b,
        interval=interval,
        p_value=p_value,
        method=method,
        tiny_classes=(),
        tested=None,
    )


def _of_run(
    run: int, actual: Any, a: Any, b: Any, weights: Any, options: dict[str, Any]
) -> Comparison:
    try:
        return compare(actual, a, b, weights=weights, **options)
    except ValueError as error:
        raise ValueError(f"in run {run}, {error}") from None


def _checked(splits: Sequence[Any], cases: int, runs: int, groups: Any) -> list[tuple[Any, Any]]:
    """The splits as positions, unless one leaks its test cases or two are the same."""
    if len(splits) != runs:
        raise ValueError(
            f"there are {len(splits)} splits for {runs} runs; keep them in a list, as in "
            "splits = list(splitter.split(X, y)), and train each method once on each"
        )
    positions = np.arange(cases)
    units = positions if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
    found = [(positions[train], positions[test]) for train, test in splits]
    for run, (train, test) in enumerate(found):
        if not len(train) or np.isin(units[test], units[train]).any():
            kind = "cases" if groups is None else "groups"
            raise ValueError(
                f"split {run} does not keep its training and test {kind} apart; make the splits "
                "with ShuffleSplit or, for groups, GroupShuffleSplit"
            )
    if len({np.sort(test).tobytes() for _, test in found}) < runs:
        raise ValueError(
            "two splits have the same test cases, and so cannot show the variation between "
            "samples; draw a new split for each run, or pass fixed_training_set=True instead"
        )
    return found


def _rows(column: Any, positions: Any) -> Any:
    if column is None:
        return None
    if isinstance(column, Sequence):
        return [column[i] for i in positions]
    return (column.iloc if hasattr(column, "iloc") else np.asarray(column))[positions]


def _stacked(columns: Sequence[Any]) -> Any:
    if isinstance(columns[0], Sequence):  # its rows may be sets, or lists of any length
        return list(chain.from_iterable(columns))
    return np.concatenate(columns)

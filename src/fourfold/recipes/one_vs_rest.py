"""A sweep over thresholds for each of many classes."""

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from .. import Sweep
from .libraries import require


def class_sweeps(
    actual: Any, scores: Any, classes: Iterable[Hashable], **options: Any
) -> dict[Hashable, Sweep]:
    """Make a `Sweep` for each class, taking that class as positive and the rest as negative.

    Parameters
    ----------
    actual : column or table
        Each case's class, or its set of classes, or a row of zeros and ones with a column for
        each class.
    scores : table
        A row for each case and a column for each class. A data frame's columns are found by name.
    classes : list
        The classes, in the order of the columns. For scikit-learn, this is ``model.classes_``.
    **options
        ``times``, ``weights`` or ``groups``, as for `Sweep.from_scores`.

    Returns
    -------
    dict
        Each class's `Sweep`.

    Examples
    --------
    >>> from fourfold.recipes import class_sweeps
    >>> actual = ["cat", "dog", "dog"]
    >>> scores = [[0.7, 0.3], [0.8, 0.2], [0.1, 0.9]]
    >>> sweeps = class_sweeps(actual, scores, ["cat", "dog"])
    >>> sweeps["cat"].roc_auc
    0.5
    """
    names = _as_list(classes)
    if isinstance(classes, Set) and not hasattr(scores, "columns"):
        raise TypeError("classes must be in the order of the columns, and a set has no order")
    if len(set(names)) < len(names):
        raise ValueError(f"classes is {names}; list each class once")
    columns = zip(names, _truths(actual, names), _columns("scores", scores, names), strict=True)
    return {name: Sweep.from_scores(truth, column, **options) for name, truth, column in columns}


def _as_list(values: Any) -> list[Any]:
    """As Python's own values, from NumPy, pandas, Polars or Arrow."""
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _columns(argument: str, table: Any, classes: Sequence[Hashable]) -> list[Any]:
    if hasattr(table, "columns"):
        present = list(getattr(table, "column_names", table.columns))
        if absent := [name for name in classes if name not in present]:
            raise ValueError(
                f"no column of {argument} is named {absent[0]!r}; name its columns after the "
                "classes, or pass an array whose columns are in the order of classes"
            )
        return [table[name] for name in classes]
    table = table.toarray() if hasattr(table, "toarray") else table
    table = table if hasattr(table, "shape") else np.asarray(table)
    if tuple(table.shape[1:]) != (len(classes),):
        raise ValueError(
            f"{argument} has the shape {tuple(table.shape)}, but needs a row for each case and a "
            f"column for each of the {len(classes)} classes; for one column, use Sweep.from_scores"
        )
    return [table[:, place] for place in range(len(classes))]


def _truths(actual: Any, classes: Sequence[Hashable]) -> Iterator[Any]:
    """For each class, whether each case belongs to it."""
    is_table = len(getattr(actual, "shape", ())) == 2 and actual.shape[1] == len(classes)
    if is_table or hasattr(actual, "columns"):
        yield from _columns("actual", actual, classes)
        return
    rows = _as_list(actual)
    has_several = any(
        issubclass(kind, Set | list | tuple | np.ndarray) for kind in {*map(type, rows)}
    )
    if has_several:
        rows = [row if isinstance(row, Set) or np.ndim(row) else [row] for row in rows]
    if has_several and all(_is_indicator(row, classes) for row in rows):
        truths = iter(_columns("actual", rows, classes))
    else:
        truths = _memberships(rows, classes, has_several)
    for truth in truths:
        # With its index, a pandas column can be checked against that of the scores.
        yield require("pandas").Series(truth, actual.index) if hasattr(actual, "iloc") else truth


def _is_indicator(row: Any, classes: Sequence[Hashable]) -> bool:
    return not isinstance(row, Set) and len(row) == len(classes) > 1 and set(row) <= {0, 1}


def _memberships(rows: list[Any], classes: Sequence[Hashable], has_several: bool) -> Iterator[Any]:
    labels = list(chain.from_iterable(rows)) if has_several else rows
    case = np.repeat(np.arange(len(rows)), list(map(len, rows)) if has_several else 1)
    place = {name: i for i, name in enumerate(classes)}
    try:
        codes = np.fromiter(map(place.__getitem__, labels), np.int32, len(labels))
    except KeyError as error:
        [label] = error.args
        raise ValueError(
            f"actual has {label!r} in row {case[[x is label for x in labels].index(True)]}, which "
            f"is not among the classes {str(classes)[:200]}; spell the classes as actual does, and "
            "give a case of some other class an empty set"
        ) from None
    for code in range(len(classes)):
        truth = np.zeros(len(rows), bool)
        truth[case[codes == code]] = True
        yield truth

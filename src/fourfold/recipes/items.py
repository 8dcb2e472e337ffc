"""Pairs up rows that hold several items, such as sentences and images, and counts the items."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import Counts, PerClass

Array: TypeAlias = NDArray[Any]
Rows: TypeAlias = Iterable[Any] | Mapping[Any, Any]


@dataclass(frozen=True)
class Paired:
    """The actual and the predicted rows, and their groups, all in one order."""

    actual: list[Any]
    predicted: list[Any]
    groups: Any
    names: Sequence[Any]  # each row's key or position, for messages

    def place(self, side: str, row: int) -> str:
        return f"{side}[{self.names[row]!r}]"


def pair_rows(actual: Rows, predicted: Rows, groups: Any, unit: str) -> Paired:
    """Join two dicts by their keys, or two lists by position. `unit` says what a row is."""
    if isinstance(actual, Mapping) and isinstance(predicted, Mapping):
        return _pair_by_key(actual, predicted, groups, unit)
    if isinstance(actual, Mapping) or isinstance(predicted, Mapping):
        raise TypeError(
            "only one of actual and predicted is a dict; pass two dicts with the same keys, or "
            f"two lists with an entry for each {unit}"
        )
    if hasattr(actual, "columns") or hasattr(predicted, "columns"):
        raise TypeError(
            f"actual and predicted cannot be tables; give each an entry for every {unit}"
        )
    truth, found = as_list(actual), as_list(predicted)
    if len(truth) != len(found):
        raise ValueError(
            f"actual has {len(truth):,} rows and predicted has {len(found):,}; both need one row "
            f"for each {unit}, even if it holds nothing"
        )
    if truth and (hasattr(actual, "iloc") or hasattr(predicted, "iloc")):
        # The core refuses pandas indexes that pair the rows differently, so show it the indexes.
        sides: Any = actual, predicted
        blank = [s.isna() if hasattr(s, "iloc") else np.zeros(len(truth), bool) for s in sides]
        Counts.from_labels(blank[0], blank[1], groups=groups)
    return Paired(truth, found, groups, range(len(truth)))


def _pair_by_key(
    actual: Mapping[Any, Any], predicted: Mapping[Any, Any], groups: Any, unit: str
) -> Paired:
    for key in [*actual, *predicted]:
        if key not in actual or key not in predicted:
            raise ValueError(
                f"{'predicted' if key in actual else 'actual'} lacks the key {key!r}; if it spells "
                f"that key differently, rename it. Otherwise, add that {unit} with nothing in it"
            )
    keys = list(actual)
    if isinstance(groups, Mapping) or hasattr(groups, "iloc"):
        try:
            groups = [groups[key] for key in keys]
        except KeyError as missing:
            raise ValueError(f"groups lacks the key {missing}; give every {unit} a group") from None
    return Paired(list(actual.values()), [predicted[key] for key in keys], groups, keys)


def as_list(values: Any) -> list[Any]:
    """The values as Python's own objects, whichever library holds them."""
    if type(values) is list:
        return values
    # A stack of masks is too large to convert, and NumPy would turn its finest times into integers.
    is_time = isinstance(values, np.ndarray) and values.dtype.kind in "mM"
    if is_time or getattr(values, "ndim", 1) > 2:
        return list(values)
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def as_array(values: Any) -> Array:
    """A NumPy array, even from a tensor that has gradients or is on another device."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.float() if str(values.dtype) == "torch.bfloat16" else values
    return np.asarray(values)


def named_classes(classes: Iterable[Any] | Mapping[Any, Any]) -> tuple[list[Any], list[Any]]:
    """The labels in the data, and their names in reports. A dict gives each label a name."""
    if isinstance(classes, Mapping):
        return list(classes), list(classes.values())
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise TypeError(f"classes must list every class, but got {classes!r}")
    labels = sorted(classes) if isinstance(classes, set | frozenset) else as_list(classes)
    return labels, labels


class Items(NamedTuple):
    """The items of one side, in the order of their rows.

    An actual and a predicted item match if they agree in all three fields.
    """

    row: Array
    number: Array
    label: Array  # a position in the list of classes


def count_by_class(
    actual: Items, predicted: Items, rows: int, classes: Sequence[Any], **options: Any
) -> PerClass:
    """Count the items of each class. The options are those of `PerClass.from_items`."""
    size = max(len(classes), 1)
    truth, found = (_in_rows(items, rows, size) for items in (actual, predicted))
    return PerClass.from_items(truth, found, label=lambda item: classes[item % size], **options)


def _in_rows(items: Items, rows: int, classes: int) -> list[Collection[int]]:
    """The items of each row, each as a single integer, since those are the quickest to count."""
    codes = tuple((items.number * classes + items.label).tolist())
    bounds = items.row.searchsorted(np.arange(rows + 1)).tolist()
    # Many lists or sets would keep the garbage collector busy, but it ignores tuples of integers.
    each = [codes[start:end] for start, end in pairwise(bounds)]
    # Rows of one length could pass for a table, and a set among them shows that they are not.
    return [*map(set, each[:1]), *each[1:]]


def count_sizes(
    actual: Iterable[int], predicted: Iterable[int], matched: Iterable[int], groups: Any = None
) -> Counts:
    """Count items of one class, from how many each row has on each side and on both."""
    rows, times = list(zip(actual, predicted, matched, strict=True)), None
    if groups is None and rows:  # rows with the same sizes need to be counted only once
        alike = Counter(rows)
        rows, times = list(alike), list(alike.values())
    # Made-up items stand for the real ones: two runs of numbers, which overlap in the matches.
    truth = [set(range(there)) for there, _, _ in rows]
    found = [set(range(there - hits, there - hits + flagged)) for there, flagged, hits in rows]
    return Counts.from_items(truth, found, times=times, groups=groups)


def row_of_each(sizes: Sequence[int] | Array) -> Array:
    """The row of each item, from the number of items in each row."""
    return np.repeat(np.arange(len(sizes)), sizes)

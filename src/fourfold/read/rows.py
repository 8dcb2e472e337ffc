"""The arguments of one call, paired up row for row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from .classes import read_class_list, require_one_type
from .columns import UNANSWERED, Given, is_fresh, read_given, read_numbers
from .labels import Column, read_codes
from .suspects import BLANKS
from .values import MOST_CASES, Array, Label

LIGHTEST = 1e-100  # squares of weights must not vanish
OWN_ID = "give each such row an ID of its own, or the ID of the group that it belongs to"


@dataclass(slots=True)
class Rows:
    """The actual column, each model's column, and how the rows were sampled."""

    actual: Given
    models: list[Given]
    times: Array | None = None
    weights: Array | None = None
    groups: Column | None = None
    listed: list[Label] | None = None  # the classes, if the user gave `labels=`

    @property
    def sides(self) -> list[Given]:
        return [self.actual, *self.models]

    def amounts(self) -> tuple[Array | None, Array | None]:
        """What each row counts for, and its squared weights. None is 1, or no weights."""
        if self.weights is None:
            return self.times, None
        amounts = self.weights if self.times is None else self.times * self.weights
        return amounts, amounts * self.weights

    def reordered(self, order: Array) -> Self:
        """With the times, weights and groups in another order."""
        times, weights = (None if x is None else x.take(order) for x in (self.times, self.weights))
        groups = self.groups
        if groups is not None:
            groups = replace(groups, codes=groups.codes(slice(None)).take(order).__getitem__)
        return replace(self, times=times, weights=weights, groups=groups)


def read_rows(
    actual: Any, models: dict[str, Any], times: Any, weights: Any, groups: Any, labels: Any = None
) -> Rows:
    """`models` has each model's column under the name by which messages should call it."""
    sides = [read_given("actual", actual), *(read_given(*m, UNANSWERED) for m in models.items())]
    options = {"times": times, "weights": weights, "groups": groups}
    given = {name: read_given(name, x) for name, x in options.items() if x is not None}
    _require_paired([*sides, *given.values()])
    rows = Rows(sides[0], sides[1:], listed=None if labels is None else read_class_list(labels))
    if times is not None:
        rows.times = _amounts(given["times"])
        given["times"].refuse(rows.times % 1 != 0, "is not whole", "pass it as weights=")
        rows.times = rows.times.astype(np.int64)
    if weights is not None:
        rows.weights = _amounts(given["weights"]).astype(float, copy=False)
    if groups is not None:
        rows.groups = _groups(given["groups"])
    factors = [x > 0 for x in (rows.times, rows.weights) if x is not None]
    if labels is None and not (np.all(factors, axis=0).any() if factors else len(rows.actual)):
        raise ValueError(
            f"actual has no rows{' whose times and weights are above 0' * bool(factors)}; check "
            "the data. For one batch of many, skip it, or pass labels= to Confusion or PerClass"
        )
    return rows


def _amounts(given: Given) -> Array:
    amounts = read_numbers(given)
    if amounts.min(initial=0) < 0:
        given.refuse(amounts < 0, "is negative", "pass numbers of 0 or more")
    total = amounts.sum(dtype=float)
    if total and not LIGHTEST < total < MOST_CASES:
        raise ValueError(
            f"{given.name} adds up to {total:g}, and the limits are {LIGHTEST:g} and 2**53; "
            "divide it by its mean, and pass it as weights="
        )
    return amounts


def _groups(given: Given) -> Column:
    fix = "to group by several columns, pass list(zip(first, second))"
    given = replace(given, if_missing=OWN_ID).flat(fix)
    column = read_codes(given, fix)
    require_one_type(column.labels, [column])
    if column.labels and isinstance(column.labels[0], str):
        for blank in sorted(BLANKS.intersection(column.labels)):
            fix = f"{OWN_ID}. If it is a real ID, pass [f'id {{group}}' for group in groups]"
            given.refuse([True], "looks missing", fix, start=column.rows_of(blank)[0])
    return column


def _require_paired(columns: Sequence[Given]) -> None:
    first, *others = columns
    for other in others:
        if len(other) != len(first):
            raise ValueError(
                f"{first.name} has {len(first):,} rows and {other.name} has {len(other):,}; "
                "both need one row for each case"
            )
    for pair in combinations([c for c in columns if hasattr(c.values, "iloc")], 2):
        _require_one_index(*pair)


def _require_one_index(first: Given, second: Given) -> None:
    """Rows pair by position, so refuse pandas indexes that pair them in another way."""
    if first.values.index.equals(second.values.index):
        return
    base, moved = sorted([first, second], key=lambda given: given.values.index.nlevels)
    index, other = base.values.index, moved.values.index
    # `groupby` puts its keys in front of the original index, and `stack` puts them behind it.
    levels, extra = list(range(other.nlevels)), other.nlevels - index.nlevels
    same_order = f"if the rows are in the same order already, pass {second.name}.to_numpy()"
    for keys in (levels[:i] + levels[i + index.nlevels :] for i in range(extra, -1, -1)):
        inner = other.droplevel(keys)
        if inner.equals(index):
            return
        if index.isin(inner).all() and inner.isin(index).all():
            fix = f"pass {moved.name}.droplevel({keys}).loc[{base.name}.index]"
            if not index.is_unique:
                fix = "call reset_index(drop=True) on the table before making either column from it"
            elif not keys:
                fix = f"if the index identifies the cases, pass {moved.name}.loc[{base.name}.index]"
                fix += f"; {same_order}"
            break
    else:
        fix = f"take both from the same rows, or {same_order}"
        if is_fresh(index) or is_fresh(other):
            numbered = moved if is_fresh(index) else base
            # Beside the index of other rows, as after a split, a default index identifies nothing.
            if not _is_shuffled_whole(numbered.values.index):
                return
            ordered = f"{numbered.name}.sort_index(key=lambda ids: ids.astype(int)).to_numpy()"
            fix = f"if the index of {numbered.name} numbers the cases, pass {ordered}; {same_order}"
    row = next((i for i, (a, b) in enumerate(zip(index, inner, strict=True)) if a != b), 0)
    raise ValueError(f"{first.name} and {second.name} have different indexes from row {row}; {fix}")


def _is_shuffled_whole(index: Any) -> bool:
    """Whether an index has every number of a range, as numbers or as text, but out of order."""
    if index.nlevels > 1 or index.dtype.kind in "mM" or index.hasnans or not index.is_unique:
        return False
    try:
        numbers = np.asarray(index).astype(np.int64)
    except (TypeError, ValueError, OverflowError):  # IDs that are not numbers
        return False
    return bool(np.ptp(numbers) == len(numbers) - 1 and (np.diff(numbers) != 1).any())

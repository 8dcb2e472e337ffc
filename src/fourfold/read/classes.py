"""Which classes there are, in which order, and which is positive."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from datetime import datetime, timedelta
from enum import Enum
from itertools import chain, repeat
from numbers import Number
from typing import Any

import numpy as np

from .columns import read_given
from .labels import Columns, where
from .suspects import refuse_suspects, refuse_unlisted, two_spellings
from .values import Array, Label, Labels, Values, is_missing, listing, plain, suggestion

CONVERT = "convert them to one type, so that the same ones are equal"
MAP_THEM = (
    "the classes must be of one type. Map each spelling to its class with a dict, as in "
    "[to_class[x] for x in column], since str() would make a class of every stray one. Count "
    "a prediction that is no class as wrong. With Confusion or PerClass, also give labels=, so "
    "that any stray is refused"
)


class Side(Enum):
    """Stands for several classes. It is no string, since a real class may be called "others"."""

    REST = "others"
    EACH = "each class in turn"

    def __repr__(self) -> str:
        return self.value

    __str__ = __repr__


def kind(label: Label) -> type:
    """Labels of one kind can equal one another."""
    return next(k for k in (str, Number, datetime, timedelta, type(label)) if isinstance(label, k))


def in_order(labels: Collection[Any]) -> list[Label]:
    """Sorted, so that the order of the rows never matters."""
    try:
        return sorted(labels)
    except TypeError:  # enumerations, for instance
        return sorted(labels, key=repr)


def positions(labels: Labels, classes: Labels) -> Array:
    """Where each label stands among the classes, or one past the end."""
    end = len(classes)
    index = dict(zip(classes, range(end), strict=True))
    return np.fromiter(map(index.get, labels, repeat(end)), np.min_scalar_type(end), len(labels))


def require_one_type(
    labels: Labels, columns: Columns = (), otherwise: str = "labels", fix: str = CONVERT
) -> None:
    by_type = dict(zip(map(type, reversed(labels)), reversed(labels), strict=True))
    by_kind = {kind(label): label for label in by_type.values()}
    if len(by_kind) > 1:
        a, b, *_ = sorted(where(label, columns, otherwise) for label in by_kind.values())
        raise TypeError(f"{a}, but {b}; {fix}")


def read_class_list(labels: Values, name: str = "labels") -> list[Label]:
    given = read_given(name, labels, "name the class").flat("list each class once")
    if not len(given):
        raise ValueError(f"{name} is empty; list at least one class")
    values = given.values
    is_plain = isinstance(values, np.ndarray) and values.dtype.kind in "biuU"
    classes = values.tolist() if is_plain else list(values)
    if not set(map(type, classes)) <= {int, str}:
        classes = [plain(label) for label in classes]
        given.refuse_missing([is_missing(label) for label in classes])
        require_one_type(classes, otherwise=name)
    if len(set(classes)) < len(classes):
        [(repeated, _)] = Counter(classes).most_common(1)
        raise ValueError(f"{name} lists {repeated!r} more than once; list each class once")
    return classes


def class_order(columns: Columns, seen: Sequence[Labels], listed: Labels | None) -> Labels:
    """The classes, as listed or else sorted. `seen` has those of each column, actual first."""
    found = list(dict.fromkeys(chain.from_iterable(seen)))
    require_one_type([*found, *(listed or ())], columns, fix=MAP_THEM)
    if listed is None:
        classes = in_order(found)
        refuse_suspects(columns, seen, classes)
        return classes
    known = set(listed)
    for label in found:
        if label not in known:
            refuse_unlisted(label, listed, columns, seen[0])
    return listed


def merged_classes(batches: Sequence[Labels]) -> list[Label]:
    """The classes of several batches: sorted if those of each were, else in the order given."""
    classes = list(dict.fromkeys(chain.from_iterable(batches)))
    ordered = in_order(classes)
    is_sorted = ordered == classes or all(list(batch) == in_order(batch) for batch in batches)
    return ordered if is_sorted else classes


def two_classes(columns: Columns, classes: Labels, positive: Any, fix: str) -> tuple[Label, Label]:
    """The positive class, and the negative one or None if no row shows it."""
    names = " and ".join(column.name for column in columns)
    have = f"{names} {'has' if len(columns) == 1 else 'have'} the labels {listing(classes)}"
    positive = plain(positive)
    if len(classes) > 2:
        raise ValueError(f"{have}, more than two; {_if_codes(columns, positive)}{fix}")
    if positive is None:
        if not set(classes) <= {0, 1}:
            choices = " or ".join(f"positive={label!r}" for label in reversed(classes))
            choices += ", or the class that these rows lack" * (len(classes) == 1)
            raise ValueError(f"{have}; say which one counts as positive: {choices}")
        positive = True if isinstance(classes[0], bool) else 1
    if is_missing(positive) or not isinstance(positive, Hashable):
        raise TypeError(f"positive must be one label, not {positive!r}")
    others = [label for label in classes if label != positive]
    # A batch may hold negatives alone, but then the positive class must be able to occur.
    if len(others) == len(classes):
        is_unlike = kind(positive) is not kind(others[0])
        if len(others) == 2 or is_unlike or any(two_spellings([positive, *others])):
            raise ValueError(f"positive is {positive!r}, but {have}{suggestion(positive, classes)}")
    return positive, others[0] if others else None


def _if_codes(columns: Columns, positive: Label) -> str:
    """Advice for columns that each have two labels at most, such as 0 and 255 beside 0 and 1."""
    used = [in_order([c.labels[i] for i in np.unique(c.codes(slice(None)))]) for c in columns]
    if max(map(len, used)) > 2:
        return ""
    # Only a pair such as 0 and 255 shows which code is positive.
    codes = (x[-1] if x[0] == 0 != positive else "<its positive label>" for x in used)
    tests = " and ".join(f"{c.name} == {code}" for c, code in zip(columns, codes, strict=True))
    return (
        "the columns seem to use different codes, so compare each with its own code for the "
        f"positive class, as in {tests}, and leave positive= out. If these are all classes, "
    )


def shared_classes(first: Any, second: Any) -> dict[str, Any]:
    """The `positive` and `negative` of a sum of two results. Either may not have seen a class."""
    classes = {}
    for side, opposite in (("positive", "negative"), ("negative", "positive")):
        mine, theirs = getattr(first, side), getattr(second, side)
        named = {mine, theirs} - {None}
        crossed = mine is not None and mine == getattr(second, opposite)
        if crossed or len(named - {Side.REST}) > 1:
            raise ValueError(
                f"cannot add results whose {side} classes differ, {mine!r} and {theirs!r}; give "
                "every batch the same positive=, or use Confusion for more than two classes"
            )
        classes[side] = Side.REST if Side.REST in named else next(iter(named), None)
    return classes

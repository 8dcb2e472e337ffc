"""Rows that each hold several labels or items, as one column of entries for each side."""

from collections.abc import Collection, Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from .classes import class_order, in_order, kind, read_class_list
from .columns import Given, read_numbers
from .labels import Column, Columns, read_codes, read_labels
from .values import Labels, listing

INDICATORS = "pass 0 and 1 with a column for each label (from scores, apply a threshold), or sets"
REPEATS = (
    "for sequences of tags, pass spans to from_items, or join the rows for from_labels; for zeros "
    "and ones, pass a NumPy array to from_label_sets; if repeats mean nothing, pass sets; if each "
    "counts, number them, as in (item, 1) and (item, 2)"
)


def holds_several(given: Given) -> bool:
    if len(given.shape) > 1:
        return given.shape[1] > 1
    return len(given) > 0 and _is_collection(type(next(iter(given.values))))


def is_indicator(given: Given) -> bool:
    if hasattr(given.values, "tocsr") or len(given.shape) != 2:
        return len(given.shape) == 2
    return bool(np.isin(np.asarray(given.values), (0, 1)).all())


def _is_collection(row: type) -> bool:
    yields_names = issubclass(row, Mapping) or hasattr(row, "columns")
    return issubclass(row, Collection) and not (yields_names or issubclass(row, str | bytes))


def read_label_sets(sides: Sequence[Given], listed: Labels | None) -> tuple[Labels, Columns]:
    """The classes, and a column of the labels in all the rows of each side."""
    readers = [_indicators if len(given.shape) == 2 else _label_lists for given in sides]
    columns = [read(given, listed) for read, given in zip(readers, sides, strict=True)]
    if _label_lists not in readers:
        _require_same_columns(sides, columns)
        if not any(given.column_names for given in sides):
            return columns[0].labels, columns
        listed = listed or in_order(columns[0].labels)  # a column is a class, whatever its name
    return class_order(columns, [column.labels for column in columns], listed), columns


def read_items(sides: Sequence[Given]) -> tuple[list[Given], list[Column]]:
    """The items in all the rows of each side, as they are and as codes."""
    entries = list(map(_flattened, sides))
    columns = [read_codes(side, "make each item a string or a tuple") for side in entries]
    _require_items(sides, columns)
    return entries, columns


def _flattened(given: Given) -> Given:
    """The items of all the rows, in one column."""
    rows = given.values
    if hasattr(rows, "tocsr") or given.column_names:
        raise TypeError(
            f"{given.name} is a table; pass its column of sets or, for zeros and ones, use "
            "PerClass.from_label_sets"
        )
    rows = rows if isinstance(rows, list) else np.asarray(rows).tolist()
    if not all(map(_is_collection, types := set(map(type, rows)))):
        fix = (
            "give each row a set, which may be empty (from a dict, only the keys that count); if "
            f"this is all one row, pass [{given.name}]"
        )
        given.refuse([not _is_collection(type(row)) for row in rows], "is not a collection", fix)
    if any(hasattr(row, "tolist") for row in types):
        rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    starts = np.r_[0, np.fromiter(map(len, rows), np.intp, len(rows)).cumsum()]
    fix = "fill it in, or take it out of the row; if the rows are zeros and ones, pass an array"
    return Given(given.name, list(chain.from_iterable(rows)), None, fix, (given, starts))


def _width(given: Given, column: Column) -> int:
    """The length of the rows if they are sequences of one length, as in a table; or else 0."""
    sizes = np.unique(np.diff(np.asarray(column.starts)))
    is_table = len(sizes) == 1 and not any(isinstance(row, Set) for row in given.values)
    return int(sizes[0]) if is_table else 0


def _are_bits(column: Column) -> bool:
    return set(column.labels) <= {-1, 0, 1, "-1", "0", "1"}


def _require_items(sides: Sequence[Given], columns: Columns) -> None:
    """Refuse rows that may be something else, and items that could never match."""
    widths = list(map(_width, sides, columns))
    if all(widths) and all(map(_are_bits, columns)):
        raise ValueError(
            "actual could be items, or zeros and ones; pass a set for each row of items, or count "
            "zeros and ones as a NumPy array with from_labels or from_label_sets"
        )
    actual, *models = columns
    if min(widths) > 1 and not any(isinstance(item, tuple) for item in actual.labels):
        is_mixed = len(set(map(kind, actual.labels))) > 1
        fix = "pass a set for each row; if this is all one row, pass [actual]"
        single = [is_mixed or isinstance(row, tuple) for row in sides[0].values]
        sides[0].refuse(single, "has what looks like a single item", fix)

    def form(item: Any) -> Any:
        return tuple(map(form, item)) if isinstance(item, tuple) else kind(item)

    for model in models:
        real, found = actual.labels, model.labels
        is_apart = real and found and set(real).isdisjoint(found)
        if is_apart and set(map(form, real)).isdisjoint(map(form, found)):
            raise TypeError(
                f"actual has items like {actual.labels[0]!r}, but {model.name} has "
                f"{model.labels[0]!r}; give them one form, so that the same ones are equal"
            )


def _label_lists(given: Given, listed: Labels | None) -> Column:
    column = read_labels(_flattened(given), listed is not None)
    width = _width(given, column) if _are_bits(column) else 0
    if width > 1 and width == len(listed or range(width)):
        raise ValueError(
            f"{given.name} could be lists of labels or an indicator matrix; pass a set for each "
            "row, or a NumPy array of 0 and 1"
        )
    return column


def _require_same_columns(sides: Sequence[Given], columns: Columns) -> None:
    """Two frames pair their columns by name. An array has only their order."""
    actual = columns[0].labels
    for given, column in zip(sides[1:], columns[1:], strict=True):
        named = all(hasattr(side.original, "columns") for side in (sides[0], given))
        same = set if named else list
        if column.labels != actual and same(column.labels) != same(actual):
            raise ValueError(
                f"actual has the columns {listing(actual)}, but {column.name} has "
                f"{listing(column.labels)}; give both the same columns, in the same order, and "
                "name an array's in labels="
            )


def _indicators(given: Given, listed: Labels | None) -> Column:
    width = given.shape[1]
    if hasattr(given.values, "tocsr"):
        table = given.values.tocsr()
        if not (table.has_canonical_format and table.data.all()):
            table = table.copy()
            table.sum_duplicates()
            table.eliminate_zeros()
        starts, codes, cells = table.indptr, table.indices, table.data
    else:
        table = np.asarray(given.values)
        if table.dtype.kind not in "biuf":
            fix = _if_unknown(given)
            parts = [Given(f"{given.name}[:, {j}]", table[:, j], None, fix) for j in range(width)]
            table = np.column_stack([read_numbers(part) for part in parts])
        places = np.flatnonzero(table != 0)
        starts = places.searchsorted(width * np.arange(len(table) + 1))
        codes, cells = places - places // max(width, 1) * width, table.ravel()[places]
    if (wrong := cells != cells.dtype.type(1)).any():
        at = wrong.argmax()
        row = starts.searchsorted(at, "right") - 1
        fix = _if_unknown(given) if np.isnan(cells[at]) else INDICATORS
        if given.name == "actual" and cells[at] < 0:  # as -1 and -100 often do
            fix += f". If that marks an unknown label, make it nan and {_if_unknown(given)}"
        raise ValueError(
            f"{given.name}[:, {codes[at]}] is not 0 or 1 in row {row} ({cells[at]}); {fix}"
        )
    return Column(given.name, len(codes), _column_labels(given, listed), codes.__getitem__, starts)


def _if_unknown(given: Given) -> str:
    """Advice for a table of zeros and ones that has an empty cell."""
    if given.name != "actual":
        return "count it as wrong, by filling in the opposite of the actual value"
    form, known, cells = "arrays of floats", "~np.isnan(actual[:, j])", "[known, j]"
    if hasattr(given.values, "iloc"):
        form, known, cells = "data frames", "actual[j].notna()", "[j][known]"
    return (
        "leave out the unknown cells class by class, since neither a 0 nor dropping the row would "
        f"be right. With both as {form}, for each column j: known = {known}; "
        f"Counts.from_labels(actual{cells}, predicted{cells})"
    )


def _column_labels(given: Given, listed: Labels | None) -> Labels:
    """A frame names its columns, and `labels=` names those of an array."""
    numbers = range(given.shape[1])
    if names := given.column_names:
        return read_class_list(names)
    if listed and set(listed) == set(numbers) and list(listed) != list(numbers):
        raise ValueError(
            f"labels could name the columns of {given.name} or only put them in order; to name "
            "them, pass data frames with those names; to order them, leave labels= out and call "
            "only() on the result"
        )
    if listed and len(listed) != len(numbers):
        raise ValueError(
            f"{given.name} has {len(numbers)} columns and labels names {len(listed)}; name every "
            "column, and to average over some of them, call only() on the result"
        )
    return listed or numbers

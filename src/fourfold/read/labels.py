"""A column of labels or IDs as codes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, count
from numbers import Real
from typing import Any

import numpy as np

from .columns import Given, is_tensor
from .values import CHUNK, MOST_CASES, Array, Label, chunks, is_missing, plain

MOST_CLASSES = 1_000_000
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplier, which spreads numbers evenly

OR_ONE_CLASS = "(for Counts and Sweep, pass column == label)"
LIST_THEM = f"list every class in labels= {OR_ONE_CLASS}"
SCORE = (
    "looks like a score, not a label,",
    f"apply a threshold, or use Sweep.from_scores. If it is a class, {LIST_THEM}",
)
SEVERAL = (
    "for batches, or to count the tokens of sentences, join the rows into one column; to count "
    "entities, pass spans to from_items; for a set of labels per row, use PerClass.from_label_sets"
)
TABLE = (
    "for masks or rows of tags, use ravel(); for one-hot rows or a score for each class, use "
    "argmax(axis=1); for several labels per row, use PerClass.from_label_sets, after a threshold"
)


@dataclass(slots=True)
class Column:
    """Codes into `labels`, made on demand so that large input is never copied whole."""

    name: str
    rows: int
    labels: Sequence[Any]  # by code; a run of numbers may include some that never occur
    codes: Callable[[slice], Array]
    starts: Array | None = None  # where a row has several entries: each row's first, then the end

    def rows_of(self, label: Label) -> Array:
        code = self.labels.index(label) if label in self.labels else -1
        found = np.flatnonzero(self.codes(slice(None)) == code)
        return found if self.starts is None else self.starts.searchsorted(found, "right") - 1


Columns = Sequence[Column]


def where(label: Label, columns: Columns, otherwise: str = "labels") -> str:
    """A label and where it first stands, for a message."""
    shown = f"{label!r} ({type(label).__name__})"
    for column in columns:
        for row in column.rows_of(label)[:1]:
            return f"{column.name} has {shown} in row {row}"
        if column.starts is not None and label in column.labels:
            return f"{column.name} has a column {shown}"
    return f"{otherwise} has {shown}"


def read_labels(given: Given, listed: bool = False) -> Column:
    """One class per row. Fractions count as classes only if the user has `listed` the classes."""
    given = given.flat(TABLE)
    if not listed and given.number_kind == "f" and not _all_whole(x := np.asarray(given.values)):
        given.refuse(np.isinf(x) | ((x != np.floor(x)) & (x == x)), *SCORE)
    column = read_codes(given, SEVERAL, MOST_CLASSES)
    if not given.number_kind and not _all_plain(column.labels):
        several = [isinstance(label, tuple | frozenset) for label in column.labels]
        _refuse_labels(given, column, several, "is a collection", SEVERAL)
        fractions = [isinstance(x, Real | Decimal) and x % 1 != 0 for x in column.labels]
        _refuse_labels(given, column, [] if listed else fractions, *SCORE)
    return column


def read_codes(given: Given, if_collection: str, most: int = MOST_CASES) -> Column:
    """Any hashable values, none missing, and at most so many different ones."""
    if given.number_kind and len(given):
        return _numeric_codes(given, most)
    try:
        if hasattr(given.values, "factorize"):
            codes, distinct = given.values.factorize()
            given.refuse_missing(codes < 0)
            distinct = distinct.tolist()
        else:
            codes, distinct = factorize(given.values)
    except TypeError:
        for row, value in enumerate(given.values):
            try:
                hash(value)
            except TypeError:
                given.refuse([True], "is a collection", if_collection, start=row)
        raise
    starts = given.within[1] if given.within else None
    column = Column(given.name, len(codes), list(distinct), codes.__getitem__, starts)
    _require_few(given, len(column.labels), most)
    if not _all_plain(column.labels, in_tuples=True):
        labels = column.labels = [plain(label) for label in column.labels]
        _refuse_labels(given, column, map(is_tensor, labels), "is a collection", if_collection)
        _refuse_labels(given, column, map(is_missing, labels), "is missing", given.if_missing)
        fix = "fill in any nan, and call tolist() on tensors before making tuples"
        _refuse_labels(given, column, map(_has_odd_part, labels), "cannot be compared", fix)
        if len(set(labels)) < len(labels):  # equal tensors hash apart until they are unwrapped
            unwrapped = replace(given, values=[labels[code] for code in codes])
            return read_codes(unwrapped, if_collection, most)
    return column


def _all_whole(values: Array) -> bool:
    parts = (values[part] for part in chunks(len(values)))
    return all((part == np.floor(part)).all() and np.isfinite(part).all() for part in parts)


def _has_odd_part(value: Any) -> bool:
    parts = [part for part in value if part is not None] if isinstance(value, tuple) else []
    return any(is_tensor(part) or _has_odd_part(part) or is_missing(part) for part in parts)


def _all_plain(labels: Iterable[Any], in_tuples: bool = False) -> bool:
    """Whether their types alone show that they need no further check."""
    types = set(map(type, labels))
    if in_tuples and types == {tuple}:
        return _all_plain(chain.from_iterable(labels))
    return types <= {int, bool, str}


def _refuse_labels(given: Given, column: Column, bad: Iterable[bool], what: str, fix: str) -> None:
    if (by_code := np.fromiter(bad, bool)).any():
        given.refuse(by_code[column.codes(slice(None))], what, fix)


def _require_few(given: Given, found: int, most: int) -> None:
    if found > most:
        raise ValueError(
            f"{given.name} has more than {most:,} different labels, which is the limit; "
            "check that it is not a column of IDs or scores"
        )


def factorize(values: Any) -> tuple[Array, Iterable[Any]]:
    """A code for each row, and the values in the order of their codes."""
    code_of: dict[Any, int] = defaultdict(count().__next__)
    if isinstance(values, list) or values.dtype.kind != "U":
        with suppress(ValueError):  # bytes are the quickest to fill, until the codes outgrow them
            return np.frombuffer(bytearray(map(code_of.__getitem__, values)), np.uint8), code_of
        return np.fromiter(map(code_of.__getitem__, values), np.int32, len(values)), code_of
    # Making a Python string of every row is slow, so search a sample's strings first.
    known = np.unique(values[:: len(values) // 4096 + 1])
    if len(known) > 256:  # too many for the search to pay
        return factorize(values.tolist())
    for label in known.tolist():
        code_of[label]  # looking a label up gives it the next code
    codes = np.empty(len(values), np.int32)
    for part in chunks(len(values)):
        codes[part] = known[:-1].searchsorted(values[part])
        new = known[codes[part]] != values[part]
        codes[part][new] = [code_of[label] for label in values[part][new].tolist()]
    return codes, code_of


def _numeric_codes(given: Given, most: int) -> Column:
    values = np.asarray(given.values)
    name, rows, low, high = given.name, len(values), values.min().item(), values.max().item()
    if low != low:
        given.refuse_missing(np.isnan(values))
    is_spread_out = high - low >= min(most, 1024 + 8 * rows) or max(-low, high) >= MOST_CASES
    if is_spread_out or (values.dtype.kind == "f" and not _all_whole(values)):
        return _sparse_codes(given, values, most)
    low, span = int(low), int(high - low) + 1

    def offsets(part: slice) -> Array:
        widened = values[part].astype(np.intp, copy=False)
        return widened - low if low else widened

    if span <= min(1024, max(rows, 2)) and values.dtype.kind != "f":  # give every number a code
        return Column(name, rows, np.arange(low, low + span).astype(values.dtype).tolist(), offsets)
    occurs = np.zeros(span, dtype=bool)
    for part in chunks(rows):
        occurs[offsets(part)] = True
    found = np.flatnonzero(occurs)
    code_of = np.zeros(span, np.min_scalar_type(len(found)))
    code_of[found] = np.arange(len(found))
    labels = (found + low).astype(values.dtype).tolist()
    return Column(name, rows, labels, lambda part: code_of[offsets(part)])


def _sparse_codes(given: Given, values: Array, most: int) -> Column:
    """Numbers too far apart to index a table by."""
    distinct = values[:0]
    for part in chunks(len(values), 8 * CHUNK):
        found = np.sort(np.concatenate([distinct, values[part]]))  # much faster than `union1d`
        distinct = found[np.append(True, found[1:] != found[:-1])]
        _require_few(given, len(distinct), most)
    bits = len(distinct).bit_length() + 4

    def slots(numbers: Array) -> Array:
        hashes = numbers.view(f"u{numbers.itemsize}") * GOLDEN
        return np.asarray(hashes >> np.uint64(64 - bits)).view(np.int64)

    code_at = np.zeros(1 << bits, np.min_scalar_type(len(distinct)))
    code_at[slots(distinct.astype(values.dtype))] = np.arange(len(distinct))

    def codes(part: slice) -> Array:
        # Searching is slow, so keep it for the numbers whose slot in a hash table is taken.
        found: Array = code_at[slots(values[part])]
        wrong = np.flatnonzero(distinct[found] != values[part])
        found[wrong] = distinct.searchsorted(values[part][wrong])
        return found

    return Column(given.name, len(values), distinct.tolist(), codes)

"""From the rows of one call to a tally for each model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any

import numpy as np

from .formulas import CELLS, Cells
from .read.classes import class_order, positions, two_classes
from .read.columns import Given
from .read.labels import Column, Columns, read_labels
from .read.rows import Rows
from .read.sets import REPEATS, read_items, read_label_sets
from .read.values import CHUNK, Array, Label, Labels, chunks, plain
from .sample import Sample, recoded, tabulate
from .tally import Marks, Tally

ACTUAL, PREDICTED, BOTH = 1, 2, 3  # bits for the sides that hold an entry


def count_labels(rows: Rows) -> tuple[Columns, Labels, Sample]:
    """The columns, the classes, and a sample whose outcomes are the class in each column."""
    columns = [read_labels(given, rows.listed is not None) for given in rows.sides]
    sample, seen = tabulate(columns, *rows.amounts(), rows.groups), []
    for column, codes in zip(columns, sample.outcomes, strict=True):
        occurs = np.zeros(len(column.labels), dtype=bool)
        occurs[codes] = True
        seen.append([column.labels[i] for i in np.flatnonzero(occurs).tolist()])
    classes = class_order(columns, seen, rows.listed)
    places = recoded([column.labels for column in columns], classes)
    outcomes = (place[codes] for place, codes in zip(places, sample.outcomes, strict=True))
    return columns, classes, sample.with_outcomes(*outcomes)


def count_label_sets(rows: Rows) -> list[Tally]:
    classes, columns = read_label_sets(rows.sides, rows.listed)
    return _tallies(rows, classes, _match(rows, columns, classes), of_items=False)


def count_items(rows: Rows, label: Callable[[Any], Label] | None = None) -> list[Tally]:
    """As `count_label_sets`, for any hashable items. With no `label`, all are of one class."""
    entries, columns = read_items(rows.sides)
    items = list(dict.fromkeys(chain.from_iterable(column.labels for column in columns)))
    matched = _match(rows, columns, items)
    classes: Labels = rows.listed or [None]
    class_of = np.zeros(len(items), np.uint8)
    if label is not None:
        labelled = (replace(side, values=list(map(label, side.values))) for side in entries)
        columns = [read_labels(side, rows.listed is not None) for side in labelled]
        classes = class_order(columns, [column.labels for column in columns], rows.listed)
        class_of = positions([plain(label(item)) for item in items], classes)
    marks = [replace(found, label=class_of[found.label]) for found in matched]
    return _tallies(rows, classes, marks, of_items=True)


def _tallies(rows: Rows, classes: Sequence[Any], marks: list[Marks], of_items: bool) -> list[Tally]:
    sample = Sample.of_each_row(rows)
    groups = None if sample.groups is None else sample.groups.copy()
    sample = replace(sample, amounts=sample.amounts.copy(), groups=groups)  # the user's may change
    unlisted = rows.listed is None and (of_items or len(rows.actual.shape) == 1)
    return [Tally(classes, sample, found, of_items, unlisted=unlisted) for found in marks]


def _match(rows: Rows, columns: Columns, names: Labels) -> list[Marks]:
    """Pair the entries of the actual column with those of each model, by row and by name."""
    # A key's bits are the row, the name and the side, so that sorting puts a pair side by side.
    shift, size = len(names).bit_length() + 2, len(rows.actual)
    block = 1 + size * CHUNK // (1 + sum(column.rows for column in columns))  # rows at a time
    dtype = np.int32 if min(block, size) << shift < 2**31 else np.int64

    def sorted_keys(given: Given, column: Column, side: int) -> Iterator[Array]:
        places = None if column.labels == names else positions(column.labels, names)
        for part in chunks(size or 1, block):
            starts = np.asarray(column.starts)[part.start : part.stop + 1]
            codes = column.codes(slice(starts[0], starts[-1]))
            steps = np.zeros(len(codes) + 1, dtype)  # on short rows, `repeat` is five times slower
            steps[0] = side
            np.add.at(steps, np.subtract(starts[1:], starts[0], dtype=np.intp), dtype(1 << shift))
            keys: Array = steps[:-1].cumsum(dtype=dtype, out=steps[:-1])
            keys |= np.left_shift(codes if places is None else places.take(codes), 2, dtype=dtype)
            if (keys[1:] <= keys[:-1]).any():  # those of an indicator matrix are in order already
                keys.sort()
                for row in keys[1:][keys[1:] == keys[:-1]][:1] >> shift:
                    given.refuse([True], "has a repeat", REPEATS, start=part.start + int(row))
            yield keys

    def paired(first_row: int, actual: Array, predicted: Array) -> tuple[Array, Array, Array]:
        keys = np.concatenate([actual, predicted])
        keys.sort(kind="stable")  # which merges two sorted runs in linear time
        kept = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[:-1] + (PREDICTED - ACTUAL), keys[1:], out=kept[:-1])
        keys[1:] |= ~kept[:-1]  # of a pair, the model's key stays and gains the bit ACTUAL
        keys = keys.compress(kept)
        sides = keys.astype(np.uint8) & BOTH
        line = np.right_shift(keys, shift, dtype=np.int64 if size >= 2**31 else dtype)
        line += first_row
        keys &= (1 << shift) - 1
        keys >>= 2
        return line, keys.astype(np.min_scalar_type(len(names))), sides

    found = []
    for given, column in zip(rows.models, columns[1:], strict=True):
        both = sorted_keys(rows.actual, columns[0], ACTUAL), sorted_keys(given, column, PREDICTED)
        blocks = map(paired, count(0, block), *both)
        line, label, sides = map(np.concatenate, zip(*blocks, strict=True))
        tp, fp, fn = (sides == each for each in (BOTH, PREDICTED, ACTUAL))
        found.append(Marks(line, label, Cells(tp, fp, fn, np.zeros(len(line), dtype=bool))))
    return found


def count_bits(rows: Rows, positive: Label) -> dict[str, Any] | None:
    """The arguments of `Counts`, if both columns are arrays of 0 and 1, and 1 is positive.

    This is the fast path for two classes: it validates and counts in one pass through memory.
    """
    actual, predicted = (_numbers(given, positive) for given in rows.sides)
    if actual is None or predicted is None:
        return None
    tp = positives = flagged = 0
    for part in chunks(len(actual), 4 * CHUNK // max(actual.itemsize, predicted.itemsize)):
        real, alarm = _bits(actual[part]), _bits(predicted[part])
        if real is None or alarm is None:
            return None
        tp += int(np.count_nonzero(real & alarm))
        positives += int(np.count_nonzero(real))
        flagged += int(np.count_nonzero(alarm))
    no, yes = (False, True) if actual.dtype == bool else (0, 1)
    cells = tp, flagged - tp, positives - tp, len(actual) - positives - flagged + tp
    return dict(zip(CELLS, cells, strict=True), positive=yes, negative=no)


def read_truth(rows: Rows, positive: Label) -> tuple[Array, Label, Label]:
    """Which rows are positive, and the positive and the negative class."""
    values = _numbers(rows.actual, positive)
    if values is not None and (real := _bits(values)) is not None:
        return (real, True, False) if values.dtype == bool else (real, 1, 0)
    [column], classes, _ = count_labels(Rows(rows.actual, [], rows.times))
    instead = "pass actual == label for one class, or actual == predicted for a confidence"
    positive, negative = two_classes([column], classes, positive, instead)
    is_positive = np.array([label == positive for label in column.labels])
    real = np.concatenate([is_positive[column.codes(part)] for part in chunks(column.rows)])
    return real, positive, negative


def _numbers(given: Given, positive: Label) -> Array | None:
    """The column as an array, if the fast path might apply to it."""
    is_plain = given.number_kind and given.values.dtype.isnative
    means_one = positive is None or (type(positive) in (bool, int) and positive == 1)
    is_column = len(given.shape) == 1 and not hasattr(given.values, "tocsr")
    return np.asarray(given.values) if is_plain and means_one and is_column else None


def _bits(chunk: Array) -> Array | None:
    if chunk.dtype.kind == "b":
        return chunk
    if chunk.dtype.kind == "f":
        ones: Array = chunk == 1
        return ones if (ones | (chunk == 0)).all() else None
    if chunk.view(f"u{chunk.itemsize}").max() > 1:  # unsigned, so a negative is large too
        return None
    return chunk.view(bool) if chunk.itemsize == 1 else chunk.astype(bool)

"""Matches regions one to one by their overlap: boxes in an image, or periods in time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .items import Array, row_of_each

MOST_PAIRS = 1 << 18  # that are held in memory before their overlap is known
ROUNDING = 1e-10  # so that an IoU of exactly min_iou passes, however its arithmetic was rounded


class Regions(NamedTuple):
    """The regions of one side, in the order of their rows."""

    row: Array
    label: Array  # a position in the list of classes
    low: Array  # where each region starts, with a row for each axis
    high: Array

    def select(self, chosen: Array) -> "Regions":
        return Regions(*(field.take(chosen, axis=-1) for field in self))


class Overlaps(NamedTuple):
    """Pairs of an actual and a predicted region, as their positions, and how far they overlap."""

    actual: Array
    predicted: Array
    iou: Array


def find_overlaps(
    actual: Regions, predicted: Regions, min_iou: float, *, of_predicted: bool = False
) -> Overlaps:
    """The pairs of one row and class whose intersection over union is at least `min_iou`.

    With `of_predicted`, the predicted region takes the place of the union.
    """
    true_sizes, sizes = ((side.high - side.low).prod(axis=0) for side in (actual, predicted))
    found = []
    for i, j in _meeting_on_first_axis(actual, predicted):
        low = np.maximum(actual.low.take(i, axis=1), predicted.low.take(j, axis=1))
        high = np.minimum(actual.high.take(i, axis=1), predicted.high.take(j, axis=1))
        shared = np.maximum(high - low, 0).prod(axis=0)
        whole = sizes[j] if of_predicted else true_sizes[i] + sizes[j] - shared
        fits = np.flatnonzero((shared > 0) & (shared >= (1 - ROUNDING) * min_iou * whole))
        found.append((i[fits], j[fits], shared[fits] / whole[fits]))
    return Overlaps(*map(np.concatenate, zip(*found, strict=True)))


def _meeting_on_first_axis(actual: Regions, predicted: Regions) -> Iterator[tuple[Array, Array]]:
    """Blocks of pairs that might overlap, found without trying every pair in a row.

    Two intervals overlap only if one starts inside the other. Once they are sorted by their
    starts, those that start inside a given interval are consecutive.
    """
    classes = 1 + max(side.label.max(initial=0) for side in (actual, predicted))

    def in_order(side: Regions) -> tuple[Array, Array, Array]:
        # NumPy orders complex numbers by their real part first, which keeps rows and classes apart.
        key = side.row * classes + side.label
        starts, ends = key + 1j * side.low[0], key + 1j * side.high[0]
        order = starts.argsort(kind="stable")
        return order, starts[order], ends[order]

    true_order, true_starts, true_ends = in_order(actual)
    order, starts, ends = in_order(predicted)
    for j, i in _ranges(true_starts.searchsorted(starts), true_starts.searchsorted(ends)):
        yield true_order[i], order[j]
    for i, j in _ranges(starts.searchsorted(true_starts, "right"), starts.searchsorted(true_ends)):
        yield true_order[i], order[j]


def _ranges(first: Array, stop: Array) -> Iterator[tuple[Array, Array]]:
    """Blocks of the pairs (k, n) for which n is in range(first[k], stop[k])."""
    sizes = np.maximum(stop - first, 0)
    cuts = sizes.cumsum().searchsorted(np.arange(MOST_PAIRS, sizes.sum(), MOST_PAIRS))
    for start, end in pairwise([0, *cuts, len(sizes)]):
        block = sizes[start:end]
        k = row_of_each(block)
        yield k + start, np.arange(len(k)) + (first[start:end] - block.cumsum() + block)[k]


def match(overlaps: Overlaps, priorities: Sequence[Array], predictions: int) -> Array:
    """For each prediction, the position of the actual region that it matches, or else -1.

    Pairs are sorted by the first of their priorities, lowest first, and ties by the next. Each
    pair in turn is accepted if both its regions are still free.
    """
    i, j = overlaps.actual, overlaps.predicted
    partner = np.full(predictions, -1)
    # Most pairs have no rival for either region, and so need not wait their turn.
    has_rival = (np.bincount(i)[i] > 1) | (np.bincount(j)[j] > 1)
    partner[j[~has_rival]] = i[~has_rival]
    rivals = np.flatnonzero(has_rival)
    rivals = rivals[np.lexsort([priority[rivals] for priority in reversed(priorities)])]
    won: dict[int, int] = {}
    taken = set()
    for actual, predicted in zip(i[rivals].tolist(), j[rivals].tolist(), strict=True):
        if predicted not in won and actual not in taken:
            won[predicted] = actual
            taken.add(actual)
    partner[list(won)] = list(won.values())
    return partner

"""Scores in order, with the running counts of the rows that each one flags."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .read.rows import Rows
from .read.values import Array, chunks
from .sample import Sample


@dataclass(frozen=True, eq=False)
class Ranking:
    """The last row holds every case. Unscored cases, if any, are a row at minus infinity."""

    thresholds: Array  # infinity, then each distinct score from the highest down
    tp: Array
    fp: Array
    # Only for weighted or grouped rows. A line's outcome is its score's rank, and its truth.
    lines: Sample | None = None
    threshold_type: str | None = None  # if the scores' own library rounds every threshold

    @classmethod
    def of_plain_rows(cls, scores: Array, real: Array) -> Self:
        """Sorting the scores, and the positives' apart, is many times faster than `argsort`."""
        thresholds, edges = _runs(np.sort(scores)[::-1])
        flagged, ascending = np.flatnonzero(edges), thresholds[::-1].copy()
        del edges
        found = np.sort(scores.compress(real))
        tp = np.zeros(len(thresholds), dtype=np.int64)
        for part in chunks(len(found), 4096):
            # Searching only the stretch that a sorted chunk spans keeps the search in the cache.
            low, high = ascending.searchsorted(found[part][[0, -1]])
            np.add.at(tp, len(tp) - 1 - low - ascending[low:high].searchsorted(found[part]), 1)
        np.cumsum(tp, out=tp)
        flagged -= tp
        return cls(thresholds, tp, flagged)

    @classmethod
    def of_rows(cls, rows: Rows, scores: Array, real: Array) -> Self:
        if rows.times is None and rows.weights is None and rows.groups is None:
            return cls.of_plain_rows(scores, real)
        order = descending(scores)  # before the sample is made, so that fewer arrays are moved
        outcomes = scores.take(order), real.take(order)
        return cls.of_sorted(Sample.of_each_row(rows.reordered(order), outcomes))

    @classmethod
    def of_sorted(cls, lines: Sample) -> Self:
        """From a sample in which a line's outcome is its score and its truth, highest first."""
        if not lines.amounts.all():  # a row that counts for nothing makes no threshold
            lines = lines.select(lines.amounts > 0)
        scores, real = lines.outcomes
        thresholds, edges = _runs(scores)
        running = np.zeros((len(edges), 2), lines.amounts.dtype)
        tp, fp = running.T
        np.multiply(lines.amounts, real, out=tp[1:])
        np.subtract(lines.amounts, tp[1:], out=fp[1:])
        # Complex numbers add both columns of weights in the time of one.
        both = running.view(complex) if lines.is_weighted else running
        np.cumsum(both, axis=0, out=both)
        if len(thresholds) < len(
            edges
        ):  # a mask is quickest on one column, so make a pair one item
            running = running.view(complex)[:, 0][edges].view(running.dtype).reshape(-1, 2)
        ranking = cls(thresholds, *running.T)
        if lines.is_plain:
            return ranking
        rank: Array = np.cumsum(edges[:-1], dtype=np.int32 if len(lines) < 2**31 else np.int64)
        rank -= 1
        lines = lines.with_outcomes(rank, real)
        return replace(ranking, lines=lines.merged() if 4 * len(thresholds) < len(lines) else lines)

    @property
    def sample(self) -> Sample:
        if self.lines is not None:
            return self.lines
        amounts = np.diff([self.fp, self.tp])
        real, rank = np.nonzero(amounts)
        return Sample((rank, real.astype(bool)), amounts[real, rank])

    @property
    def has_unscored(self) -> bool:
        return bool(self.thresholds[-1] == -np.inf)

    @property
    def flaggable(self) -> slice:
        """The rows that a threshold can reach: none flags an unscored case."""
        return slice(-1 if self.has_unscored else None)

    def row(self, cut: Any) -> int:
        """The row for `scores >= cut`, compared as the scores' own library would."""
        with np.errstate(over="ignore"):  # too large for the scores' type is infinite
            if self.threshold_type == "bfloat16":  # NumPy lacks it: a float32 with 8 good bits
                fraction, exponent = np.frexp(np.float32(cut))
                cut = np.ldexp(np.round(fraction * 256), exponent - 8)
            elif self.threshold_type:
                cut = np.dtype(self.threshold_type).type(cut)
            reachable = self.thresholds[self.flaggable]
            return bisect_left(reachable, True, key=lambda score: score < cut) - 1

    def __len__(self) -> int:
        return len(self.thresholds if self.lines is None else self.lines)

    @classmethod
    def require_addable(cls, parts: Sequence[Self]) -> None:
        plain = Sample((), parts[0].tp)
        Sample.require_addable([part.lines or plain for part in parts])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        scored = []
        for part in parts:
            rank, real = (sample := part.sample).outcomes
            scored.append(sample.with_outcomes(part.thresholds[1:][rank], real > 0))
        stacked = Sample.stacked(scored)
        whole = cls.of_sorted(stacked.select(descending(stacked.outcomes[0])))
        types = {part.threshold_type for part in parts}
        return replace(whole, threshold_type=types.pop() if len(types) == 1 else None)


def _runs(scores: Array) -> tuple[Array, Array]:
    """From descending scores, the thresholds, and a mask of the edges between runs of ties."""
    edges = np.ones(len(scores) + 1, dtype=bool)
    np.not_equal(scores[1:], scores[:-1], out=edges[1:-1])
    distinct = scores if edges.all() else scores[edges[1:]]
    return np.concatenate([[np.inf], distinct], dtype=scores.dtype), edges


def descending(scores: Array) -> Array:
    """As a reversed `argsort`, which is slow. Plain integers sort fast, and can carry their row."""
    row_bits = (1 << len(scores).bit_length()) - 1
    keys = np.negative(scores, dtype=float).view(np.int64)
    for part in chunks(len(keys)):
        key = keys[part]
        key ^= (key >> 63) & (2**63 - 1)  # so that the integers are in the floats' order
        key &= ~row_bits
        key |= np.arange(part.start, part.start + len(key))
    keys.sort()
    if scores.itemsize <= 4 and row_bits < 2**29:  # the row took only bits that these scores lack
        return np.bitwise_and(keys, row_bits, out=keys)
    # Only scores so close that their keys differ in nothing but the row can be out of order.
    same = np.zeros(len(keys) + 1, dtype=bool)
    for part in chunks(len(keys) - 1):
        same[1:-1][part] = (keys[1:][part] ^ keys[:-1][part]).view(np.uint64) <= row_bits
    close = np.flatnonzero(same[1:] | same[:-1])
    order = np.bitwise_and(keys, row_bits, out=keys)
    order[close] = order[close][np.argsort(-scores[order[close]], kind="stable")]
    return order

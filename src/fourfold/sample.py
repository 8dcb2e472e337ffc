"""What a result keeps of its rows: each distinct outcome, its frequency, weights and group."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Generic, Self, TypeVar

import numpy as np

from .read.classes import positions, require_one_type
from .read.labels import Column, Columns
from .read.rows import Rows
from .read.values import Array, Labels, chunks

FEWEST_GROUPS = 3
MOST_DENSE_CELLS = 1 << 20
MOST_WAITING = 64

Part = TypeVar("Part", bound=Any)  # a Sample, Tally or Ranking


@dataclass(frozen=True)
class Sampling:
    """How the rows behind a result were drawn."""

    weighted: bool = False
    groups: int | None = None
    rescaled: bool = False  # the counts come from no sample, or have lost it
    unit: str = "group"  # or "row", where the groups are rows of items

    @property
    def obstacle(self) -> str | None:
        """Why there can be no interval, and what to do."""
        if self.rescaled:
            return (
                "these counts are rescaled, pooled or summed from weights, so they do not show "
                "how many cases were sampled; count the rows themselves, with any weights="
            )
        if self.groups is not None and self.groups < FEWEST_GROUPS:
            return (
                f"estimating the variation between {self.unit}s takes {FEWEST_GROUPS} of them, and "
                f"there are {self.groups}; collect more {self.unit}s, not larger ones"
            )
        return None

    def require_sample(self, wanted: str) -> None:
        if self.obstacle:
            raise ValueError(f"{wanted} cannot be made: {self.obstacle}")

    def to_dict(self) -> dict[str, Any]:
        return {"weighted": self.weighted or self.rescaled, "groups": self.groups}


@dataclass(frozen=True, eq=False)
class Sample:
    """A frequency table, with a line for each outcome in each group. Its owner defines outcomes."""

    outcomes: Sequence[Array]
    amounts: Array  # how many rows or, as floats, the sum of their weights
    squares: Array | None = None  # the sum of their squared weights, where that is known
    groups: Array | None = None  # codes into `ids`
    ids: Labels = ()
    weighted_rows: int = 0  # how many there were, which their sums no longer show

    @classmethod
    def of_each_row(cls, rows: Rows, outcomes: Sequence[Array] = ()) -> Self:
        amounts, squares = rows.amounts()
        amounts = np.ones(len(rows.actual), np.int64) if amounts is None else amounts
        if rows.groups is not None:
            groups = rows.groups.codes(slice(None))
            return cls(outcomes, amounts, squares, groups, rows.groups.labels)
        seen = np.count_nonzero(amounts) if rows.times is None else rows.times[amounts > 0].sum()
        return cls(outcomes, amounts, squares, weighted_rows=int(seen))

    def __len__(self) -> int:
        return len(self.amounts)

    @property
    def is_weighted(self) -> bool:
        return self.amounts.dtype.kind == "f"

    @property
    def rows(self) -> int:
        """How many rows there were. This is known only for ungrouped rows of items."""
        return self.weighted_rows if self.is_weighted else int(self.amounts.sum())

    @property
    def is_plain(self) -> bool:
        return not self.is_weighted and self.groups is None

    @property
    def sampling(self) -> Sampling:
        groups = None
        if self.groups is not None:
            groups = int(np.count_nonzero(np.bincount(self.groups, self.amounts)))
        known = self.squares is not None
        return Sampling(known, groups, rescaled=self.is_weighted and not known)

    def with_outcomes(self, *outcomes: Array) -> Self:
        return replace(self, outcomes=outcomes)

    def select(self, lines: Array) -> Self:
        squares, groups = (None if x is None else x[lines] for x in (self.squares, self.groups))
        outcomes = [outcome[lines] for outcome in self.outcomes]
        return type(self)(outcomes, self.amounts[lines], squares, groups, self.ids)

    def merged(self) -> "Sample":
        """With equal lines made one, and empty ones dropped. Outcomes must be whole numbers."""

        def column(codes: Array, labels: Labels) -> Column:
            return Column("", len(self), labels, codes.__getitem__)

        columns = [column(codes, range(int(codes.max(initial=0)) + 1)) for codes in self.outcomes]
        groups = None if self.groups is None else column(self.groups, self.ids)
        merged = tabulate(columns, self.amounts, self.squares, groups)
        return replace(merged, weighted_rows=self.weighted_rows)

    @classmethod
    def require_addable(cls, parts: Sequence[Self]) -> None:
        if len({part.groups is None for part in parts}) > 1:
            raise ValueError(
                "cannot add rows that have groups to rows that have none; give every batch "
                "groups=, with an ID of its own for each row that stands alone"
            )
        require_one_type([p.ids[0] for p in parts if p.ids], otherwise="one batch's groups")

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        """The lines of all the parts, in order. A group may span parts."""
        outcomes = [np.concatenate(side) for side in zip(*(p.outcomes for p in parts), strict=True)]
        amounts = np.concatenate([part.amounts for part in parts])
        squares = groups = None
        is_known = all(p.squares is not None for p in parts if p.is_weighted)
        if amounts.dtype.kind == "f" and is_known:
            # Beside weighted rows, a plain one has a weight of 1.
            squares = np.concatenate([p.amounts if p.squares is None else p.squares for p in parts])
        ids = list(dict.fromkeys(chain.from_iterable(part.ids for part in parts)))
        if parts[0].groups is not None:
            codes = recoded([part.ids for part in parts], ids)
            groups = np.concatenate([code[p.groups] for code, p in zip(codes, parts, strict=True)])
        rows = 0 if squares is None else sum(part.rows for part in parts)
        return cls(outcomes, amounts, squares, groups, ids, rows)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> "Sample":
        return cls.stacked(parts).merged()


def recoded(parts: Sequence[Labels], whole: Labels) -> list[Array]:
    """For each part's labels, where they stand in the whole."""
    codes = positions(list(chain.from_iterable(parts)), whole)
    return np.split(codes, np.cumsum([len(part) for part in parts[:-1]], dtype=np.intp))


def tabulate(
    outcomes: Columns, amounts: Array | None, squares: Array | None, groups: Column | None
) -> Sample:
    """Count how often each combination of the columns' codes occurs."""
    addends = [amounts] if squares is None else [amounts, squares]
    columns = [*outcomes, groups] if groups else list(outcomes)
    sizes, rows = [len(column.labels) for column in columns], columns[0].rows
    if math.prod(sizes) >= 2**63:  # too many combinations to number
        table = np.column_stack([column.codes(slice(None)) for column in columns])
        distinct, place = np.unique(table, axis=0, return_inverse=True)
        found, sums = _add_up(place.__getitem__, rows, len(distinct), addends)
        codes = list(distinct[found].T)
    else:

        def keys_of(part: slice) -> Array:
            keys = columns[0].codes(part).astype(np.int64, copy=False)
            for column, size in zip(columns[1:], sizes[1:], strict=True):
                keys = keys * size
                keys += column.codes(part)
            return keys

        keys, sums = _add_up(keys_of, rows, math.prod(sizes), addends)
        codes = []
        for size in reversed(sizes):  # in place and narrow: there can be a million cells
            codes.insert(0, np.empty(len(keys), np.min_scalar_type(size)))
            np.divmod(keys, size, out=(keys, codes[0]), casting="unsafe")
    sample = Sample(codes[: len(outcomes)], sums[0], None if squares is None else sums[1])
    return replace(sample, groups=codes[-1], ids=groups.labels) if groups else sample


def _add_up(
    keys_of: Callable[[slice], Array], rows: int, size: int, addends: Sequence[Array | None]
) -> tuple[Array, list[Array]]:
    """The keys below `size` that occur, and each addend's sum for them. None adds 1 per row."""
    if size > min(MOST_DENSE_CELLS, 1024 + 16 * rows):
        if (amounts := addends[0]) is None:
            keys, counts = np.unique(keys_of(slice(None)), return_counts=True)
            return keys, [counts]
        keys, place = np.unique(keys_of(slice(None)), return_inverse=True)
        sums = [np.bincount(place, addend).astype(amounts.dtype) for addend in addends]
        return keys[sums[0] > 0], [total[sums[0] > 0] for total in sums]
    sums = [np.zeros(size, np.int64 if addend is None else addend.dtype) for addend in addends]
    for part in chunks(rows):
        keys = keys_of(part)
        for total, addend in zip(sums, addends, strict=True):
            np.add.at(total, keys, 1 if addend is None else addend[part])
    keys = np.flatnonzero(sums[0])
    return keys, [total[keys] for total in sums]


class Batches(Generic[Part]):
    """A sum that is worked out late, so that adding a batch does not recount the running total."""

    def __init__(self, *parts: Part) -> None:
        self.parts = parts

    def join(self) -> Part:
        """The whole sum, which then takes the place of its parts."""
        if len(self.parts) > 1:
            self.parts = (self.parts[0].joined(self.parts),)
        return self.parts[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Batches, (replace(self.join()),)  # a copy has no caches

    def __add__(self, other: Self) -> "Batches[Part]":
        parts = self.parts + other.parts
        parts[0].require_addable(parts)  # now, so that joining them later cannot fail
        if len(parts) <= MOST_WAITING:
            return Batches(*parts)
        # A part is joined again only once the later ones are as large as it is.
        sizes = np.array([len(part) for part in parts])
        kept = int(np.argmax(sizes <= sizes.sum() - sizes.cumsum()))
        return Batches(*parts[:kept], parts[0].joined(parts[kept:]))

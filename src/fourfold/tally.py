"""A sample whose outcomes are hits, false alarms and misses in named classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from .formulas import CELLS, Cells, counts_with
from .read.classes import merged_classes, positions, require_one_type
from .read.values import Array, Label, Labels, chunks, listing, plain
from .sample import Sample, Sampling, recoded
from .stored import Stored


@dataclass(frozen=True, eq=False)
class Marks:
    """What one row of a sample's line adds to one class. Mostly, true negatives are left out."""

    line: Array
    label: Array
    cells: Cells

    def add_to(self, sums: Array, amounts: Array) -> None:
        """Add to each class's TP, FP and FN, if the lines count for these amounts."""
        tp, fp, fn = self.cells.tp, self.cells.fp, self.cells.fn
        if tp.dtype == bool and (amounts == 1).all():  # one pass counts all three
            counted = np.zeros((sums.shape[1], 4), np.int64)
            for part in chunks(len(tp)):
                hit, alarm, miss = (cell[part].view(np.uint8) for cell in (tp, fp, fn))
                keys = np.multiply(self.label[part], 4, dtype=np.intp)
                keys += hit + 2 * alarm + 3 * miss
                np.add.at(counted.ravel(), keys, 1)
            sums += counted.T[1:]
        else:
            by_mark, label = amounts.take(self.line), self.label.astype(np.intp)
            for into, cell in zip(sums, (tp, fp, fn), strict=True):
                np.add.at(into, label, by_mark * cell)


@dataclass(frozen=True, eq=False)
class Tally(Stored):
    """A sample with named classes.

    In a confusion matrix, a line's outcomes are an actual and a predicted class, from which its
    marks follow. Label sets, items and picked classes have `explicit_marks` instead.
    """

    labels: Labels
    sample: Sample
    explicit_marks: Marks | None = None
    of_items: bool = False  # a row may hold many cases of a class, and there are no negatives
    left_out: Labels = ()
    has_rows: bool = True  # if not, only the sums are right, and the lines mean nothing
    unlisted: bool = False  # the user named no classes, so these may include mistakes

    @classmethod
    def of_one_class(cls, sample: Sample, of_items: bool) -> Self:
        """From a sample whose outcomes are a row's TP, FP, FN and TN."""
        lines = np.arange(len(sample))
        return cls([None], sample, Marks(lines, 0 * lines, Cells(*sample.outcomes)), of_items)

    def __len__(self) -> int:
        return len(self.sample)

    @property
    def is_matrix(self) -> bool:
        """Whether each row has one actual and one predicted class, and no class is left out."""
        return self.explicit_marks is None

    @property
    def marks(self) -> Marks:
        if self.explicit_marks:
            return self.explicit_marks
        actual, predicted = self.sample.outcomes
        lines, right = np.arange(len(self)), actual == predicted
        # Each line marks its actual class, and a wrong one marks its predicted class too.
        line = np.r_[lines, lines[~right]]
        real = np.arange(len(line)) < len(lines)
        cells = Cells(right[line], ~real, real & ~right[line], np.zeros_like(real))
        return Marks(line, np.r_[actual, predicted[~right]], cells)

    @property
    def has_rows_of_several(self) -> bool:
        """Whether these are label sets or items, whose rows are still known."""
        return not self.sample.outcomes and self.has_rows

    @property
    def total(self) -> float:
        """The number of rows, or the sum of their weights."""
        total: float = self.sample.amounts.sum().item()
        return total

    @cached_property
    def cells(self) -> Cells:
        """The four counts of each class."""
        return self.add_up(self.sample.amounts, self.total)

    def add_up(self, amounts: Array, total: float) -> Cells:
        """Each class's cells, if the lines count for these amounts."""
        dtype = np.result_type(
            amounts, self.explicit_marks.cells.tp if self.explicit_marks else bool
        )
        tp, fp, fn = sums = np.zeros((3, len(self.labels)), dtype)
        if self.explicit_marks:
            self.explicit_marks.add_to(sums, amounts)
        else:
            for part in chunks(len(self)):  # spares the memory that the marks would take
                actual, predicted = (codes[part] for codes in self.sample.outcomes)
                right = amounts[part] * (actual == predicted)
                np.add.at(tp, actual, right)
                np.add.at(fp, predicted, amounts[part] - right)
                np.add.at(fn, actual, amounts[part] - right)
        tn = (np.nan if self.of_items else total) - tp - fp - fn
        if tn.dtype.kind == "f":
            tn[tn < total * 1e-14] = 0  # all that is left is rounding
        return Cells(tp, fp, fn, tn)

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """What has been worked out from this tally, which never changes, and may be asked again."""
        return {}

    @cached_property
    def sampling(self) -> Sampling:
        found = self.sample.sampling
        if found.weighted and not self.has_rows:
            return Sampling(rescaled=True)
        if self.of_items and found.groups is None and not found.rescaled:
            return replace(found, groups=self.sample.rows, unit="row")
        return found

    @cached_property
    def position(self) -> dict[Label, int]:
        return {plain(label): i for i, label in enumerate(self.labels)}

    def only(self, labels: Labels) -> Self:
        """The same rows, with the marks of these classes alone."""
        marks = self.marks
        label = positions(self.labels, labels)[marks.label]
        kept, chosen = label < len(labels), set(labels)
        marks = Marks(marks.line[kept], label[kept], counts_with(lambda c: c[kept], marks.cells))
        left_out = [*self.left_out, *(other for other in self.labels if other not in chosen)]
        return replace(self, labels=labels, explicit_marks=marks, left_out=left_out)

    @property
    def marks_negatives(self) -> bool:
        """Whether the marks include the true negatives, as those of one class or of segments do."""
        return len(self.sample.outcomes) == len(CELLS)

    def pooled(self) -> Sample:
        """With a row's TP, FP and FN over all the classes as its outcome, and any TN of one."""
        marks = self.marks
        line, size = marks.line, len(self)
        cells = counts_with(lambda cell: np.bincount(line, cell, size).astype(int), marks.cells)
        tn = cells.tn if self.of_items or len(self.labels) != 1 else 1 - cells.flagged - cells.fn
        return self.sample.with_outcomes(cells.tp, cells.fp, cells.fn, tn)

    @classmethod
    def require_addable(cls, parts: Sequence[Self]) -> None:
        Sample.require_addable([part.sample for part in parts])
        require_one_type([part.labels[0] for part in parts if part.labels], otherwise="one batch")
        if len({(part.of_items, len(part.sample.outcomes)) for part in parts}) > 1:
            raise ValueError("cannot add labels, label sets and items; count every batch alike")
        left_out = set().union(*(part.left_out for part in parts))
        for part in parts if left_out else ():
            if clash := left_out.intersection(part.labels):
                raise ValueError(
                    f"one batch counts {listing(list(clash))} and another leaves that out; add "
                    "the batches first, and then call only() or without()"
                )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        labels = merged_classes([part.labels for part in parts])
        codes = recoded([part.labels for part in parts], labels)
        unlisted = all(part.unlisted for part in parts)
        if parts[0].is_matrix:
            samples = [
                part.sample.with_outcomes(*(code[side] for side in part.sample.outcomes))
                for part, code in zip(parts, codes, strict=True)
            ]
            return cls(labels, Sample.joined(samples), unlisted=unlisted)
        left_out = list(dict.fromkeys(chain.from_iterable(part.left_out for part in parts)))
        marks = [part.marks for part in parts]
        starts = np.cumsum([0, *map(len, parts[:-1])])
        joined = Marks(
            np.concatenate([m.line + start for m, start in zip(marks, starts, strict=True)]),
            np.concatenate([code[m.label] for m, code in zip(marks, codes, strict=True)]),
            counts_with(lambda *cells: np.concatenate(cells), *(m.cells for m in marks)),
        )
        return cls(
            labels,
            Sample.stacked([part.sample for part in parts]),
            explicit_marks=joined,
            of_items=parts[0].of_items,
            left_out=left_out,
            has_rows=all(part.has_rows for part in parts),
            unlisted=unlisted,
        )


class Segments(Tally):
    """One class's counts in each segment of the rows. The segments stand where classes would."""

    @classmethod
    def of(cls, sample: Sample, segment: Array, names: Labels) -> Self:
        """From a sample whose outcomes are a row's TP, FP, FN and TN, and each line's segment."""
        return cls(names, sample, Marks(np.arange(len(sample)), segment, Cells(*sample.outcomes)))

    def add_up(self, amounts: Array, total: float) -> Cells:
        """Another segment's rows are no true negatives of this one."""
        label, segments = self.marks.label, len(self.labels)
        return counts_with(
            lambda cell: np.bincount(label, amounts * cell, segments).astype(amounts.dtype),
            self.marks.cells,
        )

"""The areas under curves: average precision and ROC AUC."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..formulas import ratio
from ..read.values import Array, chunks
from ..sample import Sample
from .clusters import Clusters, row_weights, typical_weight
from .estimates import Estimate
from .intervals import SAME_WEIGHT, Ends


class Area(Estimate):
    """The area of a sample in which a line's outcome is its score's rank and its truth."""

    title: str
    needs_negatives: bool
    # Both functions take TP and FP at each threshold, from flagging nothing to flagging all.
    of: Callable[[Array, Array], float]
    gradient: Callable[[Array, Array], tuple[Array, Array]]  # in each score's positives, negatives

    def __init__(self, sample: Sample) -> None:
        self.clusters = Clusters.of(sample)
        self.rank, self.real = sample.outcomes[0], sample.outcomes[1] > 0
        self.sides = self.real, ~self.real
        by_rank = (np.bincount(self.rank, sample.amounts * side) for side in self.sides)
        self.tp, self.fp = (np.r_[0, amounts.cumsum()] for amounts in by_rank)
        self.value = self.of(self.tp, self.fp)
        # The weights of an unseen positive and negative, and of a false alarm at the very top.
        weights = row_weights(sample)
        positive = negative = typical_weight(sample)
        self.alarm = weights.min(initial=math.inf)
        if sample.squares is not None and self._is_drawn_by_class(weights):
            positive, negative = weights[self.real][0], weights[~self.real][0]
            self.alarm = negative
        # The scarcer class limits how well an area is known.
        few_negatives = self.needs_negatives and self.fp[-1] / negative < self.tp[-1] / positive
        self.sizes = self.clusters.add_up(self.real != few_negatives)
        self.weight = negative if few_negatives else positive

    def _is_drawn_by_class(self, weights: Array) -> bool:
        """Whether weights follow the true class, even where the scores get the class wrong."""
        overlap = np.any((self.fp > 0) & np.r_[False, np.diff(self.tp) > 0])
        sides = weights[self.real], weights[~self.real]
        return bool(overlap) and all(np.ptp(side) < SAME_WEIGHT * side[0] for side in sides)

    @cached_property
    def influence(self) -> Array:  # type: ignore[override]
        influence, slopes = np.zeros(len(self.sizes)), self.gradient(self.tp, self.fp)
        for side, total, slope in zip(self.sides, (self.tp, self.fp), slopes, strict=True):
            # The leverage gives groups the jackknife's variance, and rows DeLong's divisor n - 1.
            leverage = self.clusters.add_up(side) / (total[-1] or 1)
            rest = np.where(leverage < 0.999, 1 - leverage, 1)
            rest = rest if self.clusters.hold_several else np.sqrt(rest)
            influence += self.clusters.add_up(side * slope[self.rank]) / rest
        return influence

    @cached_property
    def least_variance(self) -> float:  # type: ignore[override]
        """Half that of one more case, which one model ranks first and the other last."""
        return self.unseen_size**3 * (self.weight / self.clusters.total(self.sizes)) ** 2 / 2

    def unseen(self, cases: float) -> Ends:
        fall, rise = super().unseen(cases)
        return math.hypot(fall, self.value - self.of(self.tp, self.fp + self.alarm)), rise


class AveragePrecision(Area):
    title, test_name, needs_negatives = "average precision", "paired delta method", False

    @staticmethod
    def of(tp: Array, fp: Array) -> float:
        before, after, false = tp[:-1], tp[1:], fp[1:]
        parts = chunks(len(after))
        steps = ((after[p] - before[p]) * (after[p] / (after[p] + false[p])) for p in parts)
        return float(ratio(sum(float(step.sum()) for step in steps), float(tp[-1])))

    def gradient(self, tp: Array, fp: Array) -> tuple[Array, Array]:
        flagged = 1.0 * (tp + fp)[1:]
        precision, steps = tp[1:] / flagged, np.diff(tp) / flagged
        # A case changes the precision at its own score and at every lower one.
        lifts, drags = (np.cumsum((steps * x)[::-1])[::-1] for x in (1 - precision, precision))
        return (precision + lifts - self.value) / tp[-1], -drags / tp[-1]


class RocAuc(Area):
    title, test_name, needs_negatives = "ROC AUC", "DeLong's test", True

    @staticmethod
    def of(tp: Array, fp: Array) -> float:
        pairs_won = np.sum(np.diff(fp) * ((tp[1:] + tp[:-1]) / 2))
        return float(ratio(float(pairs_won), float(tp[-1]) * float(fp[-1])))

    def gradient(self, tp: Array, fp: Array) -> tuple[Array, Array]:
        """DeLong's (1988) placements: the share of the other class that a case outranks."""
        above_tp, above_fp = ((count[1:] + count[:-1]) / 2 / count[-1] for count in (tp, fp))
        return (1 - above_fp - self.value) / tp[-1], (above_tp - self.value) / fp[-1]


AREAS: dict[str, type[Area]] = {"average_precision": AveragePrecision, "roc_auc": RocAuc}

"""The areas under curves, average precision and ROC AUC, with their intervals and tests."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from ..formulas import ratio
from ..read.values import Array, chunks
from ..sample import Sample
from . import methods
from .clusters import Clusters, row_weights, typical_weight
from .estimates import Estimate
from .exact import Interval, t_score, z_score
from .intervals import NO_VARIANCE, SAME_WEIGHT
from .methods import ENOUGH_FOR_A_CELL, ENOUGH_FOR_AN_AREA, ENOUGH_FOR_AN_EXTREME_AREA
from .significance import Test, Wald


class Area(Estimate):
    """The area of a sample in which a line's outcome is its score's rank and its truth.

    With `has_unscored`, the last rank holds the cases that have no score.
    """

    title: str
    needs_negatives: bool
    names: tuple[str, str]  # of its method, for independent cases and for even clusters

    def __init__(self, sample: Sample, has_unscored: bool = False) -> None:
        self.sample, self.clusters, self.has_unscored = sample, Clusters.of(sample), has_unscored
        self.rank, self.real = sample.outcomes[0], sample.outcomes[1] > 0
        self.sides = self.real, ~self.real
        by_rank = (np.bincount(self.rank, sample.amounts * side) for side in self.sides)
        self.tp, self.fp = (np.r_[0, amounts.cumsum()] for amounts in by_rank)
        self.value = self.of(self.tp, self.fp, has_unscored)
        positive, negative = self._unseen_weights()
        self.positives, self.negatives = self.tp[-1] / positive, self.fp[-1] / negative
        # The smaller class limits how well an area is known.
        few_negatives = self.needs_negatives and self.negatives < self.positives
        self.cases = float(self.negatives if few_negatives else self.positives)
        self.sizes = self.clusters.add_up(self.real != few_negatives)

    @staticmethod
    def of(tp: Array, fp: Array, has_unscored: bool = False) -> float:
        """From TP and FP at each threshold, from flagging nothing to flagging all."""
        raise NotImplementedError

    def gradient(self) -> tuple[Array, Array]:
        """The area's slope in the number of positives, and of negatives, at each score."""
        raise NotImplementedError

    def _unseen_weights(self) -> tuple[float, float]:
        """What a positive and a negative that the sample did not meet would weigh."""
        if self.sample.squares is not None:
            weights = row_weights(self.sample)
            sides = weights[self.real], weights[~self.real]
            # Weights follow the true class if they do so even where the scores get it wrong.
            overlap = np.any((self.fp > 0) & np.r_[False, np.diff(self.tp) > 0])
            if overlap and all(np.ptp(side) < SAME_WEIGHT * side[0] for side in sides):
                return sides[0][0], sides[1][0]
        return (typical_weight(self.sample),) * 2

    @cached_property
    def parts(self) -> Array:
        """The influence of each cluster's positives, and of its negatives."""
        parts = []
        for side, total, slope in zip(self.sides, (self.tp, self.fp), self.gradient(), strict=True):
            part = self.clusters.add_up(side * slope[self.rank])
            if self.census.is_uneven:  # a large cluster pulls the area towards itself
                leverage = self.clusters.add_up(side) / (total[-1] or 1)
                part /= np.where(leverage < 0.999, 1 - leverage, 1)
            parts.append(part)
        return np.array(parts)

    @cached_property
    def influence(self) -> Array:  # type: ignore[override]
        return np.asarray(self.parts.sum(axis=0) * math.sqrt(self._correction(True)))

    @property
    def method(self) -> str:  # type: ignore[override]
        if self.census.is_uneven:
            return methods.CLUSTER_JACKKNIFE
        return self.names[self.clusters.hold_several]

    def _correction(self, lines: Array | bool) -> float:
        """n / (n - 1), for the clusters that hold these lines. The jackknife's is its inverse."""
        clusters = max(self.clusters.total(self.clusters.add_up(np.asarray(lines)) > 0), 2)
        return (clusters / (clusters - 1)) ** (-1 if self.census.is_uneven else 1)

    def _variance(self, parts: Array) -> float:
        """Obuchowski's (1997), which for clusters of one case is DeLong's."""
        positives, negatives = parts
        terms = (positives**2, negatives**2, 2 * positives * negatives)
        corrections = [*map(self._correction, self.sides), self._correction(True)]
        total = sum(c * self.clusters.total(x) for c, x in zip(corrections, terms, strict=True))
        return max(total, 0)

    def wald(self) -> Wald:
        return Wald(self.value, self._variance(self.parts), float(self.census.freedom), self.method)

    @property
    def is_large(self) -> bool:
        cases = self.effective_cases() if self.clusters.hold_several else self.cases
        misranked = cases * min(self.share, 1 - self.share)
        is_enough = self.cases >= ENOUGH_FOR_AN_AREA and misranked >= ENOUGH_FOR_A_CELL
        return is_enough and self.own.variance > NO_VARIANCE

    def _small_sample_interval(self, confidence: float) -> Interval:
        from scipy.special import expit, logit

        if self.cases < ENOUGH_FOR_AN_EXTREME_AREA or self.own.variance <= NO_VARIANCE:
            return self._interval_of_few(confidence)
        margin = t_score(confidence, self.own.freedom) * math.sqrt(self.own.variance)
        margin /= self.value * (1 - self.value)
        low, high = expit(logit(self.value) + np.array([-margin, margin])).tolist()
        return Interval(low, high, self.method + methods.LOGIT_SCALE)

    def _interval_of_few(self, confidence: float) -> Interval:
        """For average precision, the binomial interval of Boyd and others (2013), as Wilson's."""
        found = super()._small_sample_interval(confidence)
        return (
            Interval(found.low, found.high, methods.BINOMIAL_AP) if self.sample.is_plain else found
        )

    def against(self, other: Self) -> Test:
        gap, variance = self.value - other.value, self._variance(self.parts - other.parts)
        wald = Wald(gap, variance, float(self.census.freedom), methods.paired(self.method))
        cases = min(self.cases, other.cases)
        if cases >= ENOUGH_FOR_AN_AREA:
            return wald.test(1)
        if not self.clusters.hold_several:
            freedom = max(self.clusters.total(self.sizes > 0) - 1, 1)
            wald = replace(wald, freedom=freedom, method=wald.method + methods.STUDENT)
        # An unseen case could be ranked differently by half the list.
        widened = wald.at_least(0.5 / cases)
        if self.sample.is_weighted:
            return widened.test(1)
        if variance < NO_VARIANCE or cases < 2:  # every case moved alike, which shows no variance
            return widened.test(1).overruled(2 ** (1 - cases), methods.SIGN_TEST)
        return wald.test(1)


class AveragePrecision(Area):
    title, needs_negatives = "average precision", False
    names = methods.DELTA, methods.CLUSTERED_DELTA

    @staticmethod
    def of(tp: Array, fp: Array, has_unscored: bool = False) -> float:
        last = len(tp) - has_unscored  # a positive with no score is never found, and adds nothing
        before, after, false = tp[: last - 1], tp[1:last], fp[1:last]
        parts = chunks(len(after))
        steps = ((after[p] - before[p]) * (after[p] / (after[p] + false[p])) for p in parts)
        return float(ratio(sum(float(step.sum()) for step in steps), float(tp[-1])))

    def gradient(self) -> tuple[Array, Array]:
        tp, flagged = self.tp, 1.0 * (self.tp + self.fp)[1:]
        precision, steps = tp[1:] / flagged, np.diff(tp) / flagged
        if self.has_unscored:
            precision[-1] = steps[-1] = 0
        # A case changes the precision at its own score and at every lower one.
        lifts, drags = (np.cumsum((steps * x)[::-1])[::-1] for x in (1 - precision, precision))
        return (precision + lifts - self.value) / tp[-1], -drags / tp[-1]


class RocAuc(Area):
    title, needs_negatives = "ROC AUC", True
    names = methods.DELONG, methods.OBUCHOWSKI

    @staticmethod
    def of(tp: Array, fp: Array, has_unscored: bool = False) -> float:
        """Cases with no score tie with one another, below all the rest."""
        pairs_won = np.sum(np.diff(fp) * ((tp[1:] + tp[:-1]) / 2))
        return float(ratio(float(pairs_won), float(tp[-1]) * float(fp[-1])))

    def gradient(self) -> tuple[Array, Array]:
        """DeLong's (1988) placements: the share of the other class that a case outranks."""
        tp, fp = self.tp, self.fp
        above_tp, above_fp = ((count[1:] + count[:-1]) / 2 / count[-1] for count in (tp, fp))
        return (1 - above_fp - self.value) / tp[-1], (above_tp - self.value) / fp[-1]

    def _interval_of_few(self, confidence: float) -> Interval:
        """Newcombe's (2006) score interval, whose variance comes from a model."""
        reach = z_score(confidence)
        if self.sample.is_plain:
            return Interval(*self._score_ends(reach), methods.NEWCOMBE_AUC)
        if self.own.variance > NO_VARIANCE:
            effect = self.own.variance / self._model_variance(self.value)
            reach = max(float(t_score(confidence, self.own.freedom)) * math.sqrt(effect), reach)
        return Interval(*self._score_ends(reach), methods.NEWCOMBE_AUC + methods.DESIGN_EFFECT)

    def _model_variance(self, area: float) -> float:
        """Hanley and McNeil's, with the two classes' mean size as in Newcombe's (2006) method 5."""
        others = max((self.positives + self.negatives) / 2 - 1, 0)
        shape = (1 - area) / (2 - area) + area / (1 + area)
        return float(area * (1 - area) * (1 + others * shape) / self.positives / self.negatives)

    def _score_ends(self, reach: float) -> tuple[float, float]:
        """The areas from which the one that was seen lies this many standard errors away."""
        from scipy.optimize import brentq

        def lower(seen: float) -> float:
            def excess(area: float) -> float:
                return (seen - area) ** 2 - reach**2 * self._model_variance(area)

            below = min(seen, 1 - 1e-12)  # at 1 itself, the variance is 0
            return float(brentq(excess, 0, below, xtol=1e-14)) if excess(below) < 0 else seen

        value = min(max(self.value, 0), 1)
        return lower(value), 1 - lower(1 - value)


AREAS: dict[str, type[Area]] = {"average_precision": AveragePrecision, "roc_auc": RocAuc}

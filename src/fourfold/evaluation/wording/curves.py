"""The precision-recall and ROC curves, with each model's operating point."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ...formulas import Cells
from ...read.values import Label
from ...show.layout import label_text
from ...sweep import Sweep
from ..document import Curve, Figure, Points
from ..findings import Findings

RECALL_LEVELS = 240  # one for each unit of the figure's width


def curves(findings: Findings) -> Iterator[Figure]:
    if not (findings.sweeps and findings.class_sizes.all()):
        return
    outlines = {model: _outline(sweep) for model, sweep in findings.sweeps.items()}

    def drawn(x: str, y: str, points: Mapping[Label, Points]) -> list[Curve]:
        found = []
        for model in findings.models:
            counts = findings.results.get(model)
            point = None if counts is None else (getattr(counts, x), getattr(counts, y))
            point = None if point is None or math.isnan(sum(point)) else point
            found.append(Curve(label_text(model), points.get(model, ()), point))
        return found

    dots = " The dots are the operating points." * bool(findings.results)
    prevalence = float(findings.class_sizes[1] / findings.class_sizes.sum())
    yield Figure(
        f"Precision-recall curves.{dots}",
        "recall",
        "precision",
        drawn("recall", "precision", {model: _steps(x) for model, x in outlines.items()}),
        no_skill=[(0, prevalence), (1, prevalence)],
    )
    roc = {model: np.c_[x.false_positive_rate, x.recall].tolist() for model, x in outlines.items()}
    yield Figure(
        f"ROC curves.{dots}",
        "false positive rate",
        "recall",
        drawn("false_positive_rate", "recall", roc),
        no_skill=[(0, 0), (1, 1)],
    )


def _outline(sweep: Sweep) -> Cells:
    """The counts on each side of every rise in recall that the figure is large enough to show."""
    tp, fp = sweep.tp, sweep.fp
    rises = tp.searchsorted(np.linspace(0, tp[-1], RECALL_LEVELS + 1)[1:])
    rows = np.unique(np.r_[0, rises - 1, rises, len(tp) - 1].clip(0, len(tp) - 1))
    return Cells(tp[rows], fp[rows], sweep.positives[0] - tp[rows], sweep.negatives[0] - fp[rows])


def _steps(cells: Cells) -> Points:
    """Each precision holds back to the previous recall, so the area is the average precision."""
    recall, precision = np.repeat(cells.recall, 2)[1:-1], np.repeat(cells.precision[1:], 2)
    points: Points = np.c_[recall, precision].tolist()
    return points

"""Reads the rows once, and counts them into the tables from which every figure is made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from ..counting import count_labels
from ..ranking import Ranking
from ..read.classes import two_classes
from ..read.columns import Given, read_scores, threshold_type
from ..read.labels import Column, Columns
from ..read.rows import Rows, read_rows
from ..read.values import Array, Label, Labels
from ..sample import Batches, Sample, recoded, tabulate
from ..sweep import Sweep
from .models import Models
from .segments import named_columns, read_segments


@dataclass(frozen=True)
class Segmented:
    """Lines as in `Cases.decisions` or, with no decisions, `Cases.scored`, split by segment."""

    column: str | None
    names: Labels
    sample: Sample  # with the segment as a last outcome


@dataclass(frozen=True)
class Cases:
    classes: Labels  # if there is a positive class: the negative one, and then that
    has_positive: bool
    is_listed: bool  # whether the user gave the classes
    rows: int
    # A line's outcomes are its actual class and each model's. None if there are only scores.
    decisions: Sample | None
    # A line is a row, whose outcomes are whether it is positive, and each model's score.
    scored: Sample | None
    sweeps: Mapping[Label, Sweep]
    segmented: Sequence[Segmented]
    lines: Sample  # the decisions if there are any, and otherwise the scored rows


def read_cases(actual: Any, models: Models, positive: Label, by: Any, **options: Any) -> Cases:
    """`options` are those that every call shares: times, weights, groups and labels."""
    by = named_columns(by)
    arguments = (
        {models.argument("predicted", name): x for name, x in models.predicted.items()}
        | {models.argument("scores", name): x for name, x in models.scores.items()}
        | {"by" if len(by) == 1 else f"by[{name!r}]": x for name, x in by.items()}
    )
    rows = read_rows(actual, arguments, **options)  # which checks that they all pair up
    givens = iter(rows.models)
    rows = replace(rows, models=[next(givens) for _ in models.predicted])
    of_scores = {name: next(givens) for name in models.scores}
    scores = {name: read_scores(given) for name, given in of_scores.items()}
    segments = {name: read_segments(next(givens)) for name in by}

    columns, classes, counted = count_labels(rows)
    if not len(counted):  # with labels=, the core accepts this as one batch of many
        raise ValueError("actual has no rows that count for anything; check the data")
    has_positive = positive is not None or bool(scores) or len(classes) <= 2
    if has_positive:
        found, classes = classes, _negative_and_positive(columns, classes, positive, bool(scores))
        [place] = recoded([found], classes)
        counted = counted.with_outcomes(*(place[codes] for codes in counted.outcomes))

    sweeps, scored = {}, None
    if scores:
        [place] = recoded([columns[0].labels], classes)
        real = (place == 1)[columns[0].codes(slice(None))]
        scored = Sample.of_each_row(rows, [real, *scores.values()])
        for name, values in scores.items():
            ranking = _ranking(rows, of_scores[name], values, real)
            sweeps[name] = Sweep(Batches(ranking), classes[1], classes[0])
            if name in models.thresholds:
                flagged = values >= ranking.thresholds[ranking.row(models.thresholds[name])]
                codes = flagged.view(np.uint8).__getitem__
                columns = [*columns, Column(of_scores[name].name, len(real), classes, codes)]

    decisions = _count(rows, columns, classes) if models.thresholds else counted
    if scored is not None and len(columns) == 1:
        each_row = (column.codes(slice(None)) for column in segments.values())
        by_segment = [_seen(scored.with_outcomes(*scored.outcomes, codes)) for codes in each_row]
    else:
        by_segment = [_count(rows, columns, classes, column) for column in segments.values()]
    scored = None if scored is None else _seen(scored)
    has_decisions = len(columns) > 1
    return Cases(
        classes=classes,
        has_positive=has_positive,
        is_listed=rows.listed is not None,
        rows=len(rows.actual) if rows.times is None else int(rows.times.sum()),
        decisions=decisions if has_decisions else None,
        scored=scored,
        sweeps=sweeps,
        segmented=list(map(_segmented, segments, segments.values(), by_segment)),
        lines=decisions if has_decisions or scored is None else scored,
    )


def _negative_and_positive(
    columns: Columns, classes: Labels, positive: Label, has_scores: bool
) -> Labels:
    if has_scores:
        instead = (
            "scores are for one class against the rest, so pass actual == label; for a report on "
            "every class, pass the predicted labels alone"
        )
    else:
        instead = (
            "for a report on every class, leave positive= out; for one class against the rest, "
            "pass column == label for actual and for each model"
        )
    return two_classes(columns, classes, positive, instead)[::-1]


def _ranking(rows: Rows, given: Given, scores: Array, real: Array) -> Ranking:
    return replace(Ranking.of_rows(rows, scores, real), threshold_type=threshold_type(given))


def _count(rows: Rows, columns: Columns, classes: Labels, *segments: Column) -> Sample:
    """The outcomes are each column's class, and then any segment."""
    sample = tabulate([*columns, *segments], *rows.amounts(), rows.groups)
    places = recoded([column.labels for column in columns], classes)
    of_classes = (place[codes] for place, codes in zip(places, sample.outcomes, strict=False))
    return sample.with_outcomes(*of_classes, *sample.outcomes[len(columns) :])


def _seen(lines: Sample) -> Sample:
    """Without the rows that count for nothing."""
    return lines if lines.amounts.all() else lines.select(lines.amounts > 0)


def _segmented(name: str | None, column: Column, lines: Sample) -> Segmented:
    """From lines whose last outcome is their segment. Segments with no cases are left out."""
    *outcomes, codes = lines.outcomes
    occurs = np.bincount(codes, minlength=len(column.labels)) > 0
    names = list(compress(column.labels, occurs))
    return Segmented(name, names, lines.with_outcomes(*outcomes, (np.cumsum(occurs) - 1)[codes]))

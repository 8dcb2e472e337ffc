"""The tables of differences from the first model, each with a figure of its intervals."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ...read.values import Label
from ...show.layout import counted, label_text
from ...show.reports import metric_name
from ..document import Bar, Block, Cell, Paragraph, Table
from ..findings import Breakdown, Change, Findings, direction
from . import phrases
from .phrases import quoted

FEWEST_SHOWN = 5  # of many tests, even if none of them is significant


def changes(findings: Findings, max_rows: int) -> Iterator[Block]:
    if len(findings.models) == 1:
        return
    if findings.sampling.obstacle:
        yield Paragraph(f"The models cannot be compared: {findings.sampling.obstacle}.")
        return
    yield Paragraph(
        f"Each difference is a model's value minus that of {quoted(findings.models[0])} on the "
        f"same cases, with its {phrases.level(findings)} confidence interval. The p-values allow "
        "for the number of tests, and the intervals do not, so a change can be unclear even though "
        "its interval excludes zero."
    )
    for breakdown in findings.breakdowns:
        for model in findings.models[1:]:
            yield _of_model(findings, breakdown, model, max_rows)


def _of_model(findings: Findings, breakdown: Breakdown, model: Label, max_rows: int) -> Block:
    first, is_overall = findings.models[0], breakdown.kind == "overall"
    heading = breakdown.kind if breakdown.column is None else label_text(breakdown.column)
    caption = (
        f"{quoted(model)} against {quoted(first)}, {'overall' if is_overall else f'by {heading}'}."
    )
    planned = len(breakdown.metrics) * len(breakdown.names)
    made = int(np.isfinite([breakdown.adjusted[model, m] for m in breakdown.metrics]).sum())
    if made < planned:
        missing = "is undefined or needs scores" if is_overall else "is undefined"
        missing += ", or there are too few groups" * (findings.sampling.groups is not None)
        caption += f" There is no test where a metric {missing}."
    if not made:
        return Paragraph(caption)

    shown = shown_changes(findings, breakdown, model, max_rows)
    if len(shown) < made:
        significant = len(findings.significant_changes(breakdown, model))
        found = f"{significant:,}" if significant else "none"
        caption += f" Of {counted(made, 'test')}, {found} found a clear change."
        if significant > len(shown):
            caption += f" These are the clearest {len(shown):,}, with the losses first."
        elif significant < len(shown):
            caption += f" These are the {len(shown):,} with the strongest evidence."
        else:
            caption += " The others are left out."

    digits = {metric: phrases.metric_digits(breakdown, metric) for metric in breakdown.metrics}
    stubs = ["metric"] if is_overall else [heading, "metric"]
    header = [*stubs, label_text(first), label_text(model), "difference", "adjusted p", "change"]
    rows = [_row(findings, change, digits[change.metric]) for change in shown]
    return Table("changes", caption, header, rows, len(stubs), _bars(findings, shown))


def shown_changes(
    findings: Findings, breakdown: Breakdown, model: Label, max_rows: int
) -> list[Change]:
    """Every test in the order of the parts or, if there are too many, those that matter most."""
    most = len(breakdown.metrics) if breakdown.kind == "overall" else max_rows
    shown = list(islice(findings.ranked_changes(breakdown, model), min(most + 1, sys.maxsize)))
    parts = sorted(change.part for change in shown)
    if len(shown) > most:
        significant = findings.significant_changes(breakdown, model)
        significant.sort(key=lambda change: change.is_gain)  # gains must not crowd out a loss
        shown = [*significant, *shown[len(significant) : FEWEST_SHOWN]][:most]
        parts = [change.part for change in shown]
    place = {part: place for place, part in enumerate(dict.fromkeys(parts))}
    return sorted(shown, key=lambda x: (place[x.part], breakdown.metrics.index(x.metric)))


def _outcome(findings: Findings, change: Change) -> str:
    if not findings.is_significant(change):
        return "unclear"
    return "better" if change.is_gain else "worse"


def _row(findings: Findings, change: Change, digits: int) -> list[Cell]:
    breakdown, outcome = change.breakdown, _outcome(findings, change)
    names = [] if breakdown.kind == "overall" else [label_text(breakdown.names[change.part])]
    sides = (breakdown.estimates[m, change.metric] for m in (findings.models[0], change.model))
    return [
        *map(Cell, [*names, metric_name(change.metric)]),
        *(Cell(phrases.number(side.value[change.part], digits)) for side in sides),
        phrases.cell(change.estimate, digits, signed=True),
        Cell(phrases.p_text(findings, change.p_value)),
        Cell(outcome, mark=outcome),
    ]


def _bars(findings: Findings, shown: Sequence[Change]) -> list[Bar]:
    """A gain points to the right. The proportions share a scale, and the costs have another."""
    reach: dict[bool, float] = defaultdict(float)
    for change in shown:
        is_cost = change.metric == "cost"
        reach[is_cost] = max(reach[is_cost], *map(abs, change.estimate))
    bars = []
    for change in shown:
        scale = direction(change.metric) / (reach[change.metric == "cost"] or 1)
        value, low, high = (scale * x for x in change.estimate)
        bars.append(Bar(value, low, high, _outcome(findings, change)))
    return bars

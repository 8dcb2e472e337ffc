"""The tables of each model's metrics: overall, by segment and by class, and its matrix."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...confusion import Confusion
from ...counts import Counts
from ...read.values import Label
from ...show.layout import amount, label_text
from ...show.reports import MOST_IN_MATRIX, class_names, metric_name
from ..document import Block, Cell, Paragraph, Table
from ..findings import Breakdown, Findings, pick
from . import phrases
from .phrases import model_name

WHY_UNDEFINED = {
    "precision": "nothing was flagged",
    "recall": "there are no positives",
    "f1": "there are no positives and nothing was flagged",
    "false_positive_rate": "there are no negatives",
    "average_precision": "there are no positives",
    "roc_auc": "a class is absent",
}
WHY_UNDEFINED_FOR_A_CLASS = {
    "precision": "a class is never predicted",
    "recall": "a class never occurs",
    "f1": "a class neither occurs nor is predicted",
}


def brackets(findings: Findings) -> str:
    if findings.sampling.obstacle:
        return ""
    return f" Brackets hold {phrases.level(findings)} confidence intervals (CI)."


def _summed(findings: Findings) -> str:
    return " The counts are sums of weights." * findings.sampling.weighted


def overall_metrics(findings: Findings) -> Iterator[Block]:
    overall, rows = findings.overall, []
    if findings.thresholds:
        shown = (findings.thresholds.get(model, "") for model in findings.models)
        rows.append([Cell("threshold"), *(Cell(str(threshold)) for threshold in shown)])
    for metric in overall.metrics:
        digits = phrases.metric_digits(overall, metric)
        found = (overall.estimates.get((model, metric)) for model in findings.models)
        cells = (
            phrases.cell(pick(x), digits) if x else Cell("no scores", mark="empty") for x in found
        )
        rows.append([Cell(metric_name(metric)), *cells])
    caption = f"Metrics on all {phrases.cases_text(findings)}.{brackets(findings)}"
    if findings.costs:
        caption += f" The cost is a total, at {phrases.prices(findings)}."
    caption += _why_blank(findings, overall, findings.models, [0])
    yield Table("metrics", caption, ["metric", *map(label_text, findings.models)], rows)
    if not findings.results:
        yield Paragraph(
            "Precision, recall and F1 need a threshold. One chosen on these cases would flatter "
            "the results, so choose it on other cases, and pass it as threshold=."
        )


def matrices(findings: Findings) -> Iterator[Table]:
    for model, result in findings.results.items():
        name = model_name(findings, model)
        caption = f"Confusion matrix of {name}.{_summed(findings)}"
        if isinstance(result, Counts):
            yield _two_by_two(caption, result)
        elif len(result) <= MOST_IN_MATRIX:
            yield _matrix(caption, result)
        elif mistakes := result.confusions():
            rows = [
                [Cell(label_text(a)), Cell(label_text(p)), Cell(amount(n))] for a, p, n in mistakes
            ]
            caption = f"The most common confusions of {name}.{_summed(findings)}"
            yield Table("confusions", caption, ["actual", "predicted", "cases"], rows, stubs=2)


def _two_by_two(caption: str, counts: Counts) -> Table:
    classes = class_names(counts)
    rows = [
        [Cell(label), *(Cell(f"{amount(getattr(counts, c))} {c.upper()}", mark=c) for c in cells)]
        for label, cells in zip(classes, (("tp", "fn"), ("fp", "tn")), strict=True)
    ]
    return Table("matrix", caption, ["actual \\ predicted", *classes], rows)


def _matrix(caption: str, result: Confusion) -> Table:
    classes, rows = list(map(label_text, result)), []
    for actual, counts in enumerate(result.matrix.tolist()):
        row = [Cell(classes[actual])]
        for predicted, count in enumerate(counts):
            mark = "hit" if predicted == actual else "mistake"
            shaded = count and Cell(amount(count), mark=mark, shade=count / sum(counts))
            row.append(shaded or Cell("0", mark="empty"))
        rows.append(row)
    return Table("matrix", caption, ["actual \\ predicted", *classes], rows)


def by_part(findings: Findings, breakdown: Breakdown, max_rows: int) -> Iterator[Table]:
    """A table for each model. If there are too many parts, it has that model's weakest."""
    kind, total = breakdown.kind, len(breakdown.names)
    heading = kind if breakdown.column is None else label_text(breakdown.column)
    header = [heading, *breakdown.sizes, *map(metric_name, breakdown.metrics)]
    digits = {metric: phrases.metric_digits(breakdown, metric) for metric in breakdown.metrics}

    def row(source: Breakdown, model: Label, part: int, name: str) -> list[Cell]:
        sizes = (Cell(amount(source.sizes[size][part])) for size in breakdown.sizes)
        found = ((pick(source.estimates[model, m], part), digits[m]) for m in breakdown.metrics)
        return [Cell(name), *sizes, *(phrases.cell(*estimate) for estimate in found)]

    for model in findings.models:
        parts: Sequence[int] = range(total)
        caption = f"Metrics of {model_name(findings, model)} by {heading}."
        if total > max_rows:
            metric = "f1" if "f1" in breakdown.metrics else breakdown.metrics[0]
            parts = _weakest(breakdown, model, metric)[: (max_rows + 1) // 2]
            caption = (
                f"The {phrases.how_many(breakdown, len(parts))} in which the {metric_name(metric)} "
                f"of {model_name(findings, model)} is most clearly low. The records hold the rest."
            )
        rows = [row(breakdown, model, part, label_text(breakdown.names[part])) for part in parts]
        if kind == "segment":
            rows.append(row(findings.overall, model, 0, "(all)"))
        caption += (
            brackets(findings) + _summed(findings) + _why_blank(findings, breakdown, [model], parts)
        )
        yield Table("segments" if kind == "segment" else "classes", caption, header, rows)


def _weakest(breakdown: Breakdown, model: Label, metric: str) -> list[int]:
    """By the top of the interval, or else the parts with one or two cases would fill the table."""
    found = breakdown.estimates[model, metric]
    order: list[int] = np.lexsort((found.value, found.high)).tolist()
    return order


def _why_blank(
    findings: Findings, breakdown: Breakdown, models: Sequence[Label], parts: Sequence[int]
) -> str:
    """The reason for each kind of gap in these rows."""
    whys = WHY_UNDEFINED_FOR_A_CLASS if breakdown.kind == "class" else WHY_UNDEFINED
    reasons, lacks_interval = {}, False
    for (model, metric), found in breakdown.estimates.items():
        if model in models and metric in breakdown.metrics:
            is_undefined = np.isnan(found.value[parts])
            lacks_interval |= bool((np.isnan(found.low[parts]) & ~is_undefined).any())
            if is_undefined.any():
                title = phrases.capital(metric_name(metric))
                reasons[metric] = f" {title} is undefined where {whys[metric]}."
    if lacks_interval:
        reasons["interval"] = " A figure has no interval where there are too few groups."
    return "".join(reasons.values())

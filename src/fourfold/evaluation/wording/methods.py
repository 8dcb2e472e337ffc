"""The methods, in a paragraph for a paper. Each method's name comes from the core's own result."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ... import __version__
from ...show.layout import amount, counted
from ...show.reports import metric_name
from ..document import Paragraph
from ..findings import Findings
from ..measure import MAIN_SHARE
from . import phrases
from .changes import shown_changes
from .phrases import joined, model_name, quoted


def methods(findings: Findings, max_rows: int) -> Paragraph:
    sentences = [*_data(findings), *_statistics(findings, max_rows)]
    return Paragraph(" ".join([*sentences, f"The analysis used Fourfold {__version__}."]))


def _data(findings: Findings) -> Iterator[str]:
    models, sampling = findings.models, findings.sampling
    who = model_name(findings, models[0]) if len(models) == 1 else f"{len(models)} models"
    cases = f"{'the same ' * (len(models) > 1)}{counted(findings.rows, 'case')}"
    if findings.has_positive:
        total, found = findings.class_sizes.sum(), findings.class_sizes[1]
        share = phrases.percent(found / total)
        count = f"a weighted {share}" if sampling.weighted else f"{amount(found)} ({share})"
        positives = f"{count} were in the positive class, {quoted(findings.classes[1])}"
        yield f"We evaluated {who} on {cases}, of which {positives}."
    else:
        yield f"We evaluated {who} on {cases} in {len(findings.classes):,} classes."
        yield "Macro averages give each class the same weight."
    if findings.thresholds:
        cuts = [f"{cut} for {model_name(findings, m)}" for m, cut in findings.thresholds.items()]
        shared = set(findings.thresholds.values())
        if len(shared) == 1 and len(cuts) == len(models):
            cuts = [str(*shared)]
        yield f"A case was flagged if its score was at least {joined(cuts)}."
    if findings.costs:
        yield f"The costs were {phrases.prices(findings)}."
    if sampling.weighted:
        yield "All estimates use the sampling weights."
    if sampling.groups is None:
        yield "The cases were treated as independent."
    else:
        yield f"The cases were treated as clustered within {counted(sampling.groups, 'group')}."


def _statistics(findings: Findings, max_rows: int) -> Iterator[str]:
    if findings.sampling.obstacle:
        yield "There were too few groups for confidence intervals or tests."
        return
    breakdowns = findings.breakdowns
    intervals = _used(
        (method, metric)
        for breakdown in breakdowns
        for (_, metric), found in breakdown.estimates.items()
        for method in found.methods
    )
    yield f"The methods for the {phrases.level(findings)} confidence intervals were: {intervals}."
    significance = f"{100 * (1 - findings.confidence):.10g}%"
    tests = _used(
        (method, metric)
        for breakdown in breakdowns
        for (_, metric), found in breakdown.differences.items()
        for method in dict.fromkeys(test.method for test in found.tests)
    )
    if tests:
        yield (
            f"Differences from {quoted(findings.models[0])} were tested on the paired cases, "
            f"two-sided, at the {significance} level. The tests were: {tests}."
        )
        of_differences = _used(
            (change.interval.method, change.metric)
            for breakdown in breakdowns
            for model in findings.models[1:]
            for change in shown_changes(findings, breakdown, model, max_rows)
            if change.interval.method != change.test.method
        )
        exceptions = of_differences and f", except for these: {of_differences}"
        yield f"The intervals for the differences come from the same methods{exceptions}."
        within = ", and separately within each table by segment or class" * bool(findings.parts)
        yield (
            f"P-values were adjusted by Holm's method across the overall metrics, where the main "
            f"metric, {metric_name(findings.main_metric)}, had {MAIN_SHARE:.0%} of the weight"
            f"{within}. Confidence intervals were not adjusted."
        )
    if findings.baseline.methods:
        used = joined(findings.baseline.methods)
        yield f"The comparison with the trivial baseline ({used}) was not adjusted."
    if findings.parts:
        yield (
            "A weak spot was reported only if its interval, widened by Bonferroni's correction, "
            "excluded the overall value."
        )


def _used(uses: Iterable[tuple[str, str]]) -> str:
    """Each method, with the metrics for which it was used anywhere in the report."""
    metrics: dict[str, dict[str, None]] = defaultdict(dict)
    for method, metric in uses:
        if method:
            metrics[method][metric_name(metric)] = None
    return "; ".join(f"{method} ({', '.join(titles)})" for method, titles in metrics.items())

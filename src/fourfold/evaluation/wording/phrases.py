"""Names and numbers, as every section of the report writes them."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from ...read.values import Label
from ...show.layout import counted, label_text, rounded
from ...show.reports import digits_for, p_digits
from ...stats.exact import Interval
from ..document import MINUS, Cell
from ..findings import Breakdown, Findings
from ..models import UNNAMED

MOST_NAMED = 3
Estimate = tuple[float, float, float]  # a value, and the ends of its interval


def quoted(name: Label) -> str:
    return f"“{label_text(name)}”"


def model_name(findings: Findings, model: Label) -> str:
    return "the model" if list(findings.models) == [UNNAMED] else quoted(model)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(phrases: Iterable[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def some(names: Sequence[Label]) -> str:
    """The first few names, and how many more there are."""
    shown = names if len(names) <= MOST_NAMED + 1 else names[:MOST_NAMED]
    more = [f"{len(names) - len(shown):,} more"] if len(shown) < len(names) else []
    return joined([*map(quoted, shown), *more])


def plural(breakdown: Breakdown) -> str:
    """Such as "classes", or "segments by country"."""
    if breakdown.kind == "class":
        return "classes"
    return "segments" if breakdown.column is None else f"segments by {label_text(breakdown.column)}"


def how_many(breakdown: Breakdown, count: int) -> str:
    return f"{count:,} of the {len(breakdown.names):,} {plural(breakdown)}"


def level(findings: Findings) -> str:
    return f"{100 * findings.confidence:g}%"


def percent(share: float) -> str:
    """In whole points, with more digits near either end, where a point is a large part."""
    shown = Decimal(rounded(share, 2 if 0.1 <= share <= 0.9 else 3))
    return f"{(100 * shown).normalize():f}%"


def metric_digits(breakdown: Breakdown, metric: str) -> int:
    """The decimal places for a metric's figures in a breakdown, from its typical interval."""
    columns = [found for (_, name), found in breakdown.estimates.items() if name == metric]
    if metric == "cost" and all((found.value % 1 == 0).all() for found in columns):
        return 0
    widths = np.sort(np.concatenate([found.high - found.low for found in columns]))
    widths = widths[widths > 0]
    intervals = [Interval(0, float(widths[len(widths) // 2]))] if len(widths) else []
    if breakdown.kind == "overall":  # similar models have a difference that is known more closely
        intervals += [
            x.interval(0) for (_, name), x in breakdown.differences.items() if name == metric
        ]
    return max(map(digits_for, intervals), default=2)


def number(value: float, digits: int) -> str:
    whole = round(value) if digits == 0 and math.isfinite(value) else 0
    return rounded(whole or value, digits).replace("-", MINUS)  # `rounded` keeps digits near 1


def cell(estimate: Estimate, digits: int, signed: bool = False) -> Cell:
    value, low, high = estimate
    text = "+" * (signed and value > 0) + number(value, digits)
    if math.isnan(value + low + high):
        return Cell(text, mark="empty" * math.isnan(value))
    return Cell(text, f"{number(low, digits)} to {number(high, digits)}")


def in_prose(findings: Findings, estimate: Estimate, digits: int, signed: bool = False) -> str:
    shown = cell(estimate, digits, signed)
    return f"{shown.text} ({level(findings)} CI {shown.interval})" if shown.interval else shown.text


def p_text(findings: Findings, p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else p_digits(p_value, findings.confidence)


def cases_text(findings: Findings) -> str:
    sampling = findings.sampling
    cases = counted(findings.rows, "weighted case" if sampling.weighted else "case")
    return cases if sampling.groups is None else f"{cases} in {counted(sampling.groups, 'group')}"


def prices(findings: Findings) -> str:
    return (
        f"{findings.costs['fp']:,} for each false alarm and {findings.costs['fn']:,} for each miss"
    )

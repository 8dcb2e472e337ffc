"""What each result says when it is printed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING

from ..averages import AVERAGED, BY_ROW, KINDS
from ..formulas import CELLS, METRICS, Cells, Metric, fbeta
from ..read.classes import Side
from ..read.values import Array, listing
from ..result import Result, interval_if_any
from ..sample import FEWEST_GROUPS, Sample, Sampling
from ..stats.areas import AREAS, Area, RocAuc
from ..stats.exact import Interval
from ..tally import Tally
from .layout import Blocks, Table, amount, counted, label_text, rounded

if TYPE_CHECKING:
    from .. import Choice, Comparison, Confusion, Counts, PerClass, Sweep

Methods = dict[str, list[str]]  # what each method gave an interval for

MOST_IN_MATRIX = 12
MOST_LISTED = 25
# What a report on two classes shows: the meaning of a value, and why there might be none.
EXPLAINED = {
    "precision": ("{} of {} alarms were real", "nothing was flagged"),
    "recall": ("{} of {} positives were found", "there are no positives"),
    "f1": ("harmonic mean of the two above", "no positives, and nothing flagged"),
    "accuracy": ("{} of {} cases were correct", "there are no cases"),
}


def metric_name(metric: str) -> str:
    """A metric as prose writes it: "macro.f1" is "macro F1"."""
    records: dict[str, Metric | type[Area]] = {**METRICS, **AREAS, "fbeta": fbeta(beta=1)}
    words = (records[word].title if word in records else word for word in metric.split("."))
    return " ".join(words).replace("_", "-")


def class_names(result: Counts | Sweep) -> tuple[str, str]:
    """The positive and the negative class, for a table's margins."""
    positive = "positive" if result.positive is None else label_text(result.positive)
    if result.negative is not None:
        return positive, label_text(result.negative)
    return positive, "negative" if result.positive is None else str(Side.REST)


def _positive_line(result: Counts | Sweep | Comparison) -> str:
    name = "not named" if result.positive is None else label_text(result.positive)
    return f"Positive class: {name}"


def digits_for(interval: Interval) -> int:
    """Two digits, or enough to tell the interval's ends apart; none for a large cost."""
    width = interval[1] - interval[0]
    if width > 20:
        return 0
    return max(2, math.ceil(-math.log10(width / 2))) if width > 0 else 2


def _estimate(value: float, interval: Interval | None) -> tuple[str, str]:
    if interval is None or math.isnan(value):
        return rounded(value), ""
    low, middle, high = (
        rounded(x, digits_for(interval)) for x in (interval[0], value, interval[1])
    )
    return middle, f"{low} to {high}"


def _metrics(result: Counts | Sweep, notes: dict[str, str], used: Methods) -> Table:
    """A row for each metric that has a note, with its value and any interval."""
    rows = [["", "value", "" if result.sampling.obstacle else "95% CI", ""]]
    for metric, note in notes.items():
        rows.append([metric_name(metric), *_measured(result, metric, used), note])
    return Table("metrics", rows, "<<<<")


def _measured(result: Result, metric: str, used: Methods, name: str = "") -> tuple[str, str]:
    """A value and any interval as text. The interval's method is entered in `used`."""
    interval = interval_if_any(result, metric)
    if interval is not None and interval.method:
        used.setdefault(interval.method, []).append(name or metric_name(metric))
    return _estimate(attrgetter(metric)(result), interval)


def _drawn(sampling: Sampling, method: str = "") -> str:
    """How the cases were drawn, and so what the intervals assume and how they were made."""
    if sampling.rescaled:
        return (
            "These counts were rescaled, pooled or weighted elsewhere, so they have no confidence "
            "intervals."
        )
    weighted = "The cases are weighted. " * sampling.weighted
    each = f"{weighted}Each confidence interval (CI)"
    method = method and f" Method: {method}."
    if sampling.groups is None:
        return f"{each} assumes independent cases.{method}"
    groups = counted(sampling.groups, sampling.unit)
    if sampling.obstacle:
        return (
            f"{weighted}There are no confidence intervals, which need at least {FEWEST_GROUPS} "
            f"{sampling.unit}s: this sample has {groups}."
        )
    return f"{each} allows for clustering within {groups}.{method}"


def _methods(used: Methods) -> str:
    """Each method with the intervals that it gave. The commonest needs no list."""
    if len(used) < 2:
        return "".join(used)
    commonest = max(used, key=lambda method: len(used[method]))
    clauses = []
    for method, names in used.items():
        if method != commonest:
            for kind in map(metric_name, (*KINDS, "by_row")):
                whole = [f"{kind} {metric_name(name)}" for name in AVERAGED]
                if set(whole) <= set(names):
                    names = [f"{kind} averages" if name in whole else name for name in names]
            *others, last = dict.fromkeys(names)
            clauses.append(f"for {', '.join(others)}{' and ' * bool(others)}{last}, {method}")
    return "; ".join([commonest, *clauses])


def unknown_cells(metric: Metric, counts: Counts) -> list[str]:
    """The names of the counts that a metric needs and that were left out."""
    ones = dict.fromkeys(CELLS, 1.0)
    unknown = (cell for cell in CELLS if cell not in counts.known)
    return [c.upper() for c in unknown if math.isnan(metric.of(Cells(**ones | {c: math.nan})))]


def of_counts(counts: Counts, items: Sample | None = None) -> Blocks:
    notes, (yes, no) = {}, class_names(counts)
    lacks_only_tn = counts.known.keys() == {"tp", "fp", "fn"}  # as is usual for things found
    for name, (meaning, why_undefined) in EXPLAINED.items():
        metric = METRICS[name]
        if lacks_only_tn and metric.needs_tn:
            continue
        if unknown := unknown_cells(metric, counts):
            notes[name] = f"needs the unknown {' and '.join(unknown)}"
        elif math.isnan(metric.of(counts)):
            notes[name] = why_undefined
        else:
            notes[name] = meaning.format(*map(amount, metric.fraction(counts)))
    if items is not None:
        notes |= dict.fromkeys(BY_ROW, "the mean over rows")

    shown = {cell: f"{amount(count)} {cell.upper()}" for cell, count in counts.known.items()}
    tp, fp, fn, tn = (shown.get(cell, "" if lacks_only_tn else "unknown") for cell in CELLS)
    matrix = [
        ["", f"predicted {yes}", f"predicted {no}"],
        [f"actual {yes}", tp, fn],
        [f"actual {no}", fp, tn],
    ]
    marks = {(1, 1): "tp", (1, 2): "fn", (2, 1): "fp", (2, 2): "tn"}
    heading = _positive_line(counts)
    if lacks_only_tn and counts.positive is None:
        heading = "Positive class: the things to find. There are no true negatives."
    used: Methods = {}
    tables = Table("matrix", matrix, "<>>", marks), _metrics(counts, notes, used)
    drawn = _drawn(counts.sampling, _methods(used))
    return [heading, *tables, *([] if items is None else _row_notes(items)), drawn]


def if_nothing_cleared(counts: Counts) -> Iterator[str]:
    if counts.flagged and counts.fn == counts.tn == 0:
        alerts = f": use Counts(tp={counts.tp}, fp={counts.fp})" if counts.origin is None else ""
        yield (
            "Every case was flagged, so none could be missed. If these are only the alerts that "
            f"were reviewed, the recall is unknown, and only the precision holds{alerts}."
        )


def of_rescaling(prevalence: float) -> str:
    known = f"a prevalence of {100 * prevalence:.4g}%, taken as known"
    return f"The counts are rescaled to {known}."


def _cell(result: Counts | PerClass, metric: str, used: Methods, name: str = "") -> str:
    middle, ends = _measured(result, metric, used, name)
    return f"{middle} ({ends.replace(' to ', '-')})" if ends else middle


def of_classes(result: PerClass, tally: Tally, matrix: Confusion | None = None) -> Blocks:
    sampling, many = result.sampling, len(result) > MOST_LISTED
    blocks: Blocks = [
        f"{counted(result.total, 'row' if matrix is None else 'case')} in "
        f"{counted(len(result), 'class', 'classes')}, each taken as positive in turn."
        + ("" if sampling.obstacle else " Brackets hold 95% CIs.")
    ]
    if matrix is not None and len(result) <= MOST_IN_MATRIX:
        names = [label_text(label) for label in result]
        table = [["actual \\ predicted", *names]]
        for name, row in zip(names, matrix.matrix.tolist(), strict=True):
            table.append([name, *map(amount, row)])
        diagonal = {(i, i): "tp" for i in range(1, len(table))}
        blocks.append(Table("matrix", table, "<" + ">" * len(names), diagonal))

    used: Methods = {}
    header = list(map(metric_name, AVERAGED))
    rows = [["weakest" if many else "class", *header, "cases"]]
    for label in result.weakest() if many else result:
        counts = result[label]
        cells = [_cell(counts, m, used, f"the {metric_name(m)} of {label!r}") for m in AVERAGED]
        rows.append([label_text(label), *cells, amount(counts.positives)])
    # With one label a row, the mean over rows is only the accuracy again.
    kinds = (*KINDS, "by_row") if tally.has_rows_of_several else KINDS
    means = [
        [metric_name(k), *(_cell(result, f"{k}.{name}", used) for name in AVERAGED)] for k in kinds
    ]
    blocks.append(Table("classes", rows, "<<<<>"))
    blocks.append(Table("averages", [["average", *header], *means], "<<<<"))

    if matrix is not None:
        blocks.append(f"Accuracy: {_cell(result, 'accuracy', used)}")
        if len(result) > MOST_IN_MATRIX and (mistakes := matrix.confusions()):
            body = [[label_text(a), label_text(p), amount(n)] for a, p, n in mistakes]
            table = [["actual", "predicted", "cases"], *body]
            blocks += ["The most common confusions:", Table("confusions", table, "<<>")]
    blocks += _class_notes(tally)
    if tally.has_rows_of_several:
        blocks += _row_notes(tally.pooled())
    if many:
        blocks.append(
            'For one class, print result[label]. For all, see result.to_dict()["classes"].'
        )
    return [*blocks, _drawn(sampling, _methods(used))]


def _absences(cells: Cells) -> tuple[Array, Array, Array]:
    """The classes or rows that an average treats specially: unpredicted, absent, and both."""
    occurs, flagged = cells.positives > 0, cells.flagged > 0
    return occurs & ~flagged, flagged & ~occurs, ~occurs & ~flagged


def _class_notes(tally: Tally) -> Iterator[str]:
    notes = (
        "Never predicted: {}. Precision is undefined, and counts as 0 in averages.",
        "Never occurs: {}. Recall is undefined, and is left out of averages. Precision and F1 "
        "count as 0; to leave the class out, use only() or without().",
        "Neither occurs nor is predicted: {}. Left out of every average.",
    )
    for note, applies in zip(notes, _absences(tally.cells), strict=True):
        if applies.any():
            yield note.format(listing(list(compress(tally.labels, applies))))
    if tally.left_out:
        yield (
            f"Left out: {listing(tally.left_out)}. Every miss and false alarm of the other "
            "classes still counts."
        )


def _row_notes(rows: Sample) -> list[str]:
    notes = (
        "precision counts as 0 for {} where nothing was predicted",
        "recall leaves out {} with only false alarms",
        "all three leave out {} with nothing there and nothing predicted",
    )
    counts = (rows.amounts[applies].sum().item() for applies in _absences(Cells(*rows.outcomes)))
    found = [note.format(counted(n, "row")) for note, n in zip(notes, counts, strict=True) if n]
    return [f"By row, {'; '.join(found)}."] if found else []


def of_sweep(sweep: Sweep) -> Blocks:
    everything, notes = sweep.at(-math.inf), {}
    for name, guess in zip(AREAS, (everything.prevalence, 0.5), strict=True):
        notes[name] = f"guessing gives about {rounded(guess)}"
        if math.isnan(getattr(sweep, name)):
            notes[name] = f"there are no {'negatives' if everything.positives else 'positives'}"
    scores = counted(len(sweep.thresholds) - 1, "different score")
    size = f"{counted(everything.total, 'case')}, {amount(everything.positives)} of them positive"
    used: Methods = {}
    table = _metrics(sweep, notes, used)
    blocks: Blocks = [_positive_line(sweep), f"{size}, with {scores}.", table]
    return [*blocks, *_score_notes(sweep), _drawn(sweep.sampling, _methods(used))]


def _score_notes(sweep: Sweep) -> Iterator[str]:
    if sweep.unscored:
        yield (
            f"No score: {counted(sweep.unscored, 'case')}, {amount(sweep.fn[-1])} of them "
            "positive. No threshold flags a case that has no score."
        )
    # Unscored positives lower the area too, and reversing the scores would not help with that.
    if RocAuc.of(sweep.tp, sweep.fp) < 0.5:
        interval = interval_if_any(sweep, "roc_auc")
        if interval is not None and interval.high < 0.5:
            keep = ", with minus infinity still for no score" if sweep.unscored else ""
            yield (
                "The scores look reversed, since ROC AUC is clearly below that of guessing. If a "
                f"low score means positive, pass -scores{keep}. If the scores are for the other "
                "class, change positive=."
            )


def of_choice(choice: Choice) -> Blocks:
    # Never rounded: a shorter threshold could flag other rows.
    rule = "Flag nothing" if choice.threshold == math.inf else f"Flag scores >= {choice.threshold}"
    caution = (
        "The threshold was chosen on these cases, so the figures are optimistic. Measure it again "
        "on a separate test set."
    )
    return [f"{rule} for {choice.goal}.", *of_counts(choice.counts), caution]


def of_comparison(result: Comparison) -> Blocks:
    name, digits = metric_name(result.metric), digits_for(result.interval)
    difference, ends = _estimate(result.difference, result.interval)
    rows = [
        ["", name, f"{100 * result.confidence:g}% CI"],
        ["A", rounded(result.a, digits), ""],
        ["B", rounded(result.b, digits), ""],
        ["A - B", difference, ends and f"({ends})"],
    ]
    if result.winner:
        way = "higher" if (result.winner == "a") == (result.difference > 0) else "lower"
        finding = f"{result.winner.upper()} has the {way} {name}"
        verdict = f"{finding}, and the difference is statistically significant."
    else:
        finding = f"The difference in {name} is not statistically significant"
        verdict = f"{finding}: the true difference could go either way."
    if result.tiny_classes:
        verdict += (
            f" Very few cases are labelled {listing(result.tiny_classes)}, and over the other "
            "classes the difference is significant. Label more of them or, if they do not matter, "
            "list the others in only=."
        )
    blocks: Blocks = [] if result.positive is None else [_positive_line(result)]
    if result.only:
        blocks.append(f"Classes: {listing(result.only)}")
    if result.options:
        blocks.append(f"With {', '.join(f'{key}={value}' for key, value in result.options)}")
    among = "" if result.tested in (None, result.cases) else f"{result.tested:,} of "
    cases = "independent samples" if result.cases is None else f"{among}{result.cases:,} cases"
    if result.shared_groups:
        cases = f"different cases, with {counted(result.shared_groups, 'group')} in common"
    p_value = (
        "p < 0.001"
        if result.p_value < 0.001
        else f"p = {p_digits(result.p_value, result.confidence)}"
    )
    test = f"{p_value} ({result.method}, {cases})"
    of_interval = "" if result.interval.method == result.method else result.interval.method
    table = Table("comparison", rows, "<><", signed=True)
    return [*blocks, table, test, verdict, _drawn(result.sampling, of_interval)]


def p_digits(p_value: float, confidence: float) -> str:
    """The p-value, with enough digits to show which side of the limit it is on."""
    limit = round(1 - confidence, 12)
    texts = (rounded(p_value, digits) for digits in range(3, 16))
    return next((text for text in texts if float(text) != limit), str(limit))

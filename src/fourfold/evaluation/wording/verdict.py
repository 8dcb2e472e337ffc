"""The few sentences that a reader can act on: which model is better, and where it is weak."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...confusion import Confusion
from ...counts import Counts
from ...read.values import Label
from ...show.layout import counted
from ...show.reports import metric_name
from ..document import Paragraph
from ..findings import Breakdown, Change, Findings, Weakness, direction, pick
from . import phrases
from .notes import Note, is_too_small
from .phrases import capital, joined, model_name, percent, quoted, some


def verdict(findings: Findings, notes: Sequence[Note]) -> list[Paragraph]:
    paragraphs = [_comparison(findings, model) for model in findings.models[1:]]
    paragraphs += [_baseline(findings), *_weak_spots(findings)]
    if serious := [note.finding for note in notes if note.is_serious]:
        lead = "Check the data before you act on this."
        paragraphs.insert(0, Paragraph(f"{' '.join(serious)} The notes say more.", lead))
    return paragraphs


def _value(breakdown: Breakdown, model: Label, metric: str, part: int = 0) -> str:
    value = breakdown.estimates[model, metric].value[part]
    return phrases.number(value, phrases.metric_digits(breakdown, metric))


def _comparison(findings: Findings, model: Label) -> Paragraph:
    overall, first, metric = findings.overall, findings.models[0], findings.main_metric
    name, rival, title = quoted(model), quoted(first), metric_name(metric)
    if model in findings.twins:
        return Paragraph("", f"{name} gives the same answers as {rival}.")
    main = Change(overall, 0, model, metric)
    _, low, high = main.estimate
    ours, theirs = (_value(overall, side, metric) for side in (model, first))
    values = f"Its {title} is {ours}, against {theirs}"
    if math.isnan(main.p_value):
        text = f"{capital(title)} is undefined for at least one of them on these cases."
        if findings.sampling.obstacle:
            text = f"{values}, but there are too few groups to tell whether that is chance."
        return Paragraph(text, f"{name} cannot be tested against {rival}.")

    shown = phrases.in_prose(findings, main.estimate, phrases.metric_digits(overall, metric), True)
    sentences = [f"{values}, a difference of {shown}."]
    if findings.is_significant(main):
        lead = f"{name} is {'better' if main.is_gain else 'worse'} than {rival} overall"
    else:
        lead = f"{name} is not clearly better or worse than {rival} overall"
        if low <= 0 <= high:
            sentences.append("These cases cannot show which is ahead, or that they are equal.")
        else:
            sentences.append("With so many comparisons in the report, that could be chance.")
    others = [c for c in findings.significant_changes(overall, model) if c.metric != metric]
    for word, is_gain in (("better", True), ("worse", False)):
        found = {change.metric for change in others if change.is_gain == is_gain}
        if titles := [metric_name(other) for other in overall.metrics if other in found]:
            also = "also " * (findings.is_significant(main) and main.is_gain == is_gain)
            sentences.append(f"Its {joined(titles)} {'are' if titles[1:] else 'is'} {also}{word}.")
    sentences += _changed_parts(findings, model)
    if not (findings.is_significant(main) and not main.is_gain):
        lead += _but_worse_in(findings, model)
    return Paragraph(" ".join(filter(None, sentences)), f"{lead}.")


def _but_worse_in(findings: Findings, model: Label) -> str:
    worse: dict[str, set[tuple[str | None, int]]] = defaultdict(set)
    for breakdown in findings.parts:
        for change in findings.significant_changes(breakdown, model):
            if not change.is_gain:
                worse[breakdown.kind].add((breakdown.column, change.part))
    plurals = {"segment": "segments", "class": "classes"}
    counts = [counted(len(parts), kind, plurals[kind]) for kind, parts in worse.items()]
    return f", but it is worse in {joined(counts)}" if counts else ""


def _changed_parts(findings: Findings, model: Label) -> list[str]:
    """Where the model got worse, and then in how many other parts it got better."""
    sentences, gains, kinds = [], [], []
    for breakdown in findings.parts:
        changes = findings.significant_changes(breakdown, model)
        if losses := [change for change in changes if not change.is_gain]:
            sentences.append(_losses(findings, losses))
        if better := {change.part for change in changes} - {loss.part for loss in losses}:
            gains.append(phrases.how_many(breakdown, len(better)))
        if any(findings.ranked_changes(breakdown, model)):
            kinds.append(breakdown.kind)
    if kinds and not sentences:
        sentences.append(f"No {' or '.join(dict.fromkeys(kinds))} is clearly worse.")
    return [*sentences, f"It is better in {joined(gains)}."] if gains else sentences


def _losses(findings: Findings, losses: Sequence[Change]) -> str:
    """The parts that got worse, with the clearest loss as an example."""
    loss, breakdown = losses[0], losses[0].breakdown
    sides = findings.models[0], loss.model
    before, after = (_value(breakdown, side, loss.metric, loss.part) for side in sides)
    moves = "falls" if direction(loss.metric) > 0 else "rises"
    example = f"its {metric_name(loss.metric)} {moves} from {before} to {after}"
    names = [breakdown.names[part] for part in dict.fromkeys(change.part for change in losses)]
    if len(names) == 1:
        return f"In the {breakdown.kind} {quoted(names[0])}, {example}."
    count = phrases.how_many(breakdown, len(names))
    return f"It is worse in {count}: {some(names)}. In {quoted(names[0])}, {example}."


def _baseline(findings: Findings) -> Paragraph:
    baseline, overall, models = findings.baseline, findings.overall, findings.models
    wordings = {
        "better": ("beats", "beat"),
        "worse": ("does worse than", "do worse than"),
        "unclear": ("does not clearly beat", "do not clearly beat"),
        "untested": ("cannot be tested against", "cannot be tested against"),
    }
    leads: list[str] = []
    for outcome, verbs in wordings.items():
        if found := [model for model in models if baseline.outcomes[model] == outcome]:
            subject = joined(model_name(findings, model) for model in found)
            if len(found) == len(models) > 1 and outcome == "better":
                subject = "both models" if len(found) == 2 else "all the models"
            target = "it" if leads else "the trivial baseline"
            leads.append(capital(f"{subject} {verbs[len(found) > 1]} {target}."))

    if not findings.results:
        rule = "Guessing"
    elif findings.has_positive:
        rule = (
            "Flagging every case" if baseline.answer == findings.classes[1] else "Flagging nothing"
        )
    else:
        rule = f"Always answering {quoted(baseline.answer)}, the most common class,"
    digits = phrases.metric_digits(overall, baseline.metric)
    estimate = pick(overall.estimates[findings.leader, baseline.metric])
    title = metric_name(baseline.metric)
    if math.isnan(estimate[0]):
        return Paragraph(f"{capital(title)} is undefined on these cases.", " ".join(leads))
    article = "an" if title[0] in "aF" else "a"
    shown = phrases.in_prose(findings, estimate, digits)
    text = (
        f"{rule} would give {article} {title} of {phrases.number(baseline.value, digits)}, and "
        f"{model_name(findings, findings.leader)} has {shown}."
    )
    if len(models) == 1 and findings.sampling.obstacle:
        text += " There are too few groups to tell whether that is chance."
    return Paragraph(f"{text} {_in_plain_words(findings)}".strip(), " ".join(leads))


def _in_plain_words(findings: Findings) -> str:
    result = findings.results.get(findings.leader)
    if not (isinstance(result, Counts) and result.positives and result.flagged):
        return ""
    cases = "positives" if result.positive in (0, 1) else f"{quoted(result.positive)} cases"
    finds, real = percent(result.recall), percent(result.precision)
    return f"It finds {finds} of the {cases}, and {real} of its alarms are real."


def _weak_spots(findings: Findings) -> Iterator[Paragraph]:
    name = model_name(findings, findings.leader)
    if findings.weaknesses:
        sentences = (_weakness(findings, weakness) for weakness in findings.weaknesses)
        count = len({(id(w.breakdown), part) for w in findings.weaknesses for part in w.parts})
        lead = f"{capital(name)} has {'a weak spot' if count == 1 else 'weak spots'}."
        yield Paragraph(" ".join(sentences), lead)
    elif findings.parts and not findings.sampling.obstacle:
        kinds = " or ".join(dict.fromkeys(breakdown.kind for breakdown in findings.parts))
        text = f"In no {kinds} does {name} do clearly worse than it does overall"
        if small := sum(int(is_too_small(findings, x).sum()) for x in findings.parts):
            text += f", but {small:,} {'is' if small == 1 else 'are'} too small to judge"
        yield Paragraph(f"{text}.", "No weak spot stands out.")


def _weakness(findings: Findings, weakness: Weakness) -> str:
    breakdown, metric, worst = weakness.breakdown, weakness.metric, weakness.parts[0]
    digits = phrases.metric_digits(breakdown, metric)
    estimate = pick(breakdown.estimates[findings.leader, metric], worst)
    value, name = phrases.in_prose(findings, estimate, digits), breakdown.names[worst]
    sentence = (
        f"Its {metric_name(metric)} is {phrases.number(weakness.overall, digits)} overall, but "
        f"{value} in the {breakdown.kind} {quoted(name)}"
    )
    result = findings.results.get(findings.leader)
    if breakdown.kind == "class" and isinstance(result, Confusion):
        answer = next(answer for actual, answer, _ in result.confusions(None) if actual == name)
        sentence += f", which it most often mistakes for {quoted(answer)}"
    if others := [breakdown.names[part] for part in weakness.parts[1:]]:
        also = (
            f"{capital(metric_name(metric))} is also {'low' if direction(metric) > 0 else 'high'}"
        )
        sentence += f". {also} in {some(others)}"
    return f"{sentence}."

"""The guide's common mistakes, as far as they show in the data.

A note belongs here only if it seldom fires on healthy data, which a simulation measures.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ...confusion import Confusion
from ...counts import Counts
from ...read.values import Array, Label
from ..document import Paragraph
from ..findings import Breakdown, Findings, pick
from . import phrases
from .phrases import capital, joined, model_name, percent, quoted, some

WIDEST_INTERVAL = 0.4  # a margin of 20 points either way, which about 20 cases give
NOTICEABLE = (
    0.02  # the share of the classes that, as zeros, moves a macro average by a point or two
)


@dataclass(frozen=True)
class Note:
    finding: str
    advice: str
    chapter: str
    is_serious: bool = False  # if the data is as it seems, the verdict may be wrong

    @property
    def paragraph(self) -> Paragraph:
        return Paragraph(
            f"{self.advice} See {quoted(self.chapter)} in the Fourfold guide.", self.finding
        )


def _names(findings: Findings, models: Sequence[Label]) -> str:
    return joined(model_name(findings, model) for model in models)


def reversed_scores(findings: Findings) -> Iterator[Note]:
    estimates = findings.overall.estimates
    if models := [model for model in findings.sweeps if estimates[model, "roc_auc"].high[0] < 0.5]:
        yield Note(
            f"The scores of {_names(findings, models)} look reversed.",
            "The ROC AUC is clearly below 0.5, so negatives tend to outscore positives. Check "
            "which class is positive, and that these are that class's scores.",
            "Evaluating real models with scikit-learn",
            is_serious=True,
        )


def swapped_labels(findings: Findings) -> Iterator[Note]:
    def is_backwards(model: Label) -> bool:
        recall, alarms = (
            findings.overall.estimates[model, m] for m in ("recall", "false_positive_rate")
        )
        return bool(recall.high[0] < alarms.low[0])

    labelled = [model for model in findings.results if model not in findings.thresholds]
    if findings.has_positive and (models := list(filter(is_backwards, labelled))):
        yield Note(
            f"The labels from {_names(findings, models)} look swapped.",
            "Negatives are flagged clearly more often than positives are. Check that the "
            "predictions and the true labels use the same code for the positive class.",
            "Evaluating real models with scikit-learn",
            is_serious=True,
        )


def absent_class(findings: Findings) -> Iterator[Note]:
    if findings.has_positive and not findings.class_sizes.all():
        has_positives = findings.class_sizes[1] > 0
        unknown = "false alarms a model raises" if has_positives else "positives a model misses"
        yield Note(
            f"The test set has no {'negative' if has_positives else 'positive'} cases.",
            f"It cannot show how many {unknown}. Check which class is positive, and test on cases "
            "of both classes.",
            "Common mistakes",
            is_serious=True,
        )


def labels_as_scores(findings: Findings) -> Iterator[Note]:
    sweeps = findings.sweeps
    if models := [model for model in sweeps if len(sweeps[model].thresholds) == 3]:
        yield Note(
            f"The scores of {_names(findings, models)} take only two values.",
            "They look like predicted labels, which give a curve of one point and understate the "
            "areas. Pass the scores from before the threshold, or pass these as predicted labels.",
            "Precision-recall and ROC curves, and AUC",
        )


def one_answer(findings: Findings) -> Iterator[Note]:
    if not (findings.has_positive and findings.class_sizes.all()):
        return
    for model, counts in findings.results.items():
        if isinstance(counts, Counts) and not (counts.flagged and counts.fn + counts.tn):
            flags = "every case" if counts.flagged else "nothing"
            advice = "Check the threshold that made these labels."
            if model in findings.thresholds:
                advice = "Check that the threshold is on the same scale as the scores."
            finding = capital(f"{model_name(findings, model)} flags {flags}.")
            yield Note(finding, advice, "Choosing a threshold", is_serious=True)


def low_accuracy(findings: Findings) -> Iterator[Note]:
    sizes = findings.class_sizes
    majority = sizes.max() / sizes.sum()
    # With weights, an accuracy that equals the majority's share may differ from it by rounding.
    models = [m for m, result in findings.results.items() if result.accuracy <= majority + 1e-12]
    if findings.costs:  # a model that saves money has been judged already, and not by accuracy
        models = [model for model in models if findings.baseline.outcomes[model] != "better"]
    if models and majority < 1:
        answer = findings.classes[int(sizes.argmax())]
        rule = "flagging nothing" if answer is None else f"always answering {quoted(answer)}"
        yield Note(
            f"The accuracy of {_names(findings, models)} is no better than the majority class's.",
            f"{capital(rule)} is right for {percent(majority)} of the cases. A model can still be "
            "useful if it finds the rarer cases, so judge it by precision and recall, or by cost, "
            "and do not quote its accuracy.",
            "Why accuracy misleads",
        )


def unpredicted_classes(findings: Findings) -> Iterator[Note]:
    chapter = "Multiclass metrics: macro, micro and weighted averages"
    for model, result in findings.results.items():
        if not isinstance(result, Confusion):
            return
        name, by_class = capital(model_name(findings, model)), findings.parts[-1]
        occurs = by_class.sizes["cases"] > 0
        is_predicted = ~np.isnan(by_class.estimates[model, "precision"].value)
        if missed := list(compress(by_class.names, occurs & ~is_predicted)):
            yield Note(
                f"{name} never predicts {some(missed)}.",
                "Every case of such a class is missed, and its precision counts as 0 in the macro "
                "average. Check that the class was in the training data under the same name.",
                chapter,
            )
        if invented := list(compress(by_class.names, is_predicted & ~occurs)):
            yield Note(
                f"{name} predicts {some(invented)}, which no case has as its true class.",
                "Such a class counts as 0 in macro precision and macro F1. If it stands for no "
                "answer, go by the accuracy and the table of classes, or call without() on this "
                "model's own result.",
                chapter,
                is_serious=len(invented) >= NOTICEABLE * len(occurs),
            )


def no_mistakes(findings: Findings) -> Iterator[Note]:
    def is_perfect(model: Label) -> bool:
        # The interval leaves out test sets so small that a merely good model could manage it.
        metric = "average_precision"
        if findings.results:
            metric = "f1" if findings.has_positive else "accuracy"
        value, low, _ = pick(findings.overall.estimates[model, metric])
        return value > 1 - 1e-12 and low > 0.95 and int(np.count_nonzero(findings.class_sizes)) > 1

    if models := list(filter(is_perfect, findings.models)):
        judged = "classified" if findings.results else "ranked"
        yield Note(
            f"Every case is {judged} correctly by {_names(findings, models)}.",
            "Few real models manage that. Check that these cases were kept out of training, and "
            "that no input gives the answer away.",
            "Cross-validation, baselines and data leakage",
            is_serious=True,
        )


def is_too_small(findings: Findings, breakdown: Breakdown) -> Array:
    """For each part, whether the interval for its share of cases found or right is of no use."""
    metric = next(m for m in ("recall", "accuracy", "roc_auc") if m in breakdown.metrics)
    found = breakdown.estimates[findings.leader, metric]
    is_narrow = found.high - found.low <= WIDEST_INTERVAL
    return np.asarray(~is_narrow & (breakdown.sizes["cases"] > 0))


def too_few_cases(findings: Findings) -> Iterator[Note]:
    sampling, chapter = findings.sampling, "Confidence intervals and sample size"
    if sampling.obstacle:
        advice = f"{capital(sampling.obstacle)}."
        yield Note("There are no confidence intervals or tests.", advice, "Clustered data")
        return
    needed = "positives" if findings.has_positive else "cases"
    needed += " or negatives" * (not findings.results)
    needed += " or groups" * (sampling.groups is not None)
    margin = f"a margin of error within {50 * WIDEST_INTERVAL:g} points"
    if is_too_small(findings, findings.overall)[0]:
        advice = f"It has too few {needed} for {margin}. Label more cases."
        yield Note("The test set is too small to judge.", advice, chapter)
        return
    for breakdown in findings.parts:
        if names := list(compress(breakdown.names, is_too_small(findings, breakdown))):
            count = phrases.how_many(breakdown, len(names))
            yield Note(
                f"{count} {'is' if len(names) == 1 else 'are'} too small to judge.",
                f"In {some(names)}, there are too few {needed} for {margin}. A real weakness or "
                "change could go unnoticed there.",
                chapter,
            )


CHECKS: Sequence[Callable[[Findings], Iterator[Note]]] = (
    absent_class,
    reversed_scores,
    swapped_labels,
    one_answer,
    no_mistakes,
    labels_as_scores,
    low_accuracy,
    unpredicted_classes,
    too_few_cases,
)


def find_notes(findings: Findings) -> list[Note]:
    return [note for check in CHECKS for note in check(findings)]

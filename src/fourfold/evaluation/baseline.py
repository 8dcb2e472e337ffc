"""Whether each model does better than a rule that needs no model at all."""

import math
from functools import partial

import numpy as np

from ..formulas import Metric
from ..read.values import Label, Labels
from ..sample import Sample
from ..stats.paired import UNDEFINED, class_tests
from .cases import Cases
from .findings import Baseline, Breakdown, Outcome, direction, pick
from .parts import lines_of, whole

CHANCE = 0.5  # the ROC AUC of guessing


def against_one_answer(
    cases: Cases, decisions: Sample, models: Labels, metric: Metric, confidence: float
) -> Baseline:
    """The baseline always gives the same answer, and it is the best one for this metric."""
    tally = partial(whole, cases.has_positive)
    sizes = np.bincount(decisions.outcomes[0], decisions.amounts, len(cases.classes))
    classes = Sample([np.arange(len(sizes))], sizes)
    sign, answers = direction(metric.name), [0, 1] if cases.has_positive else [int(sizes.argmax())]
    values = {x: metric.of(tally(classes, np.full(len(sizes), x)).cells).item() for x in answers}
    answer = max(answers, key=lambda x: np.nan_to_num(sign * values[x], nan=-1))

    outcomes: dict[Label, Outcome] = {}
    methods = []
    for place, model in enumerate(models, 1):
        lines, test = lines_of(decisions, 0, place), UNDEFINED
        if not lines.sampling.obstacle:
            rivals = lines.outcomes[1], np.full(len(lines), answer)
            [test] = class_tests(metric, *(tally(lines, predicted) for predicted in rivals))
        outcomes[model] = _outcome(sign * test.gap, test.p_value < 1 - confidence)
        methods.append(test.method)
    used = tuple(filter(None, dict.fromkeys(methods)))
    return Baseline(cases.classes[answer], metric.name, values[answer], outcomes, used)


def against_guessing(overall: Breakdown, models: Labels) -> Baseline:
    outcomes = {}
    for model in models:
        _, low, high = pick(overall.estimates[model, "roc_auc"])
        outcomes[model] = _outcome(low - CHANCE, low > CHANCE or high < CHANCE)
    return Baseline(None, "roc_auc", CHANCE, outcomes, ())


def _outcome(lead: float, is_clear: bool) -> Outcome:
    if math.isnan(lead):
        return "untested"
    return ("better" if lead > 0 else "worse") if is_clear else "unclear"

"""The verdict, the notes and the methods say what the numbers show."""

import re
from pathlib import Path

import numpy as np
import pytest

import fourfold
from fourfold import compare, evaluate

GUIDE = Path(__file__).parents[2] / "docs/guide"
ACTUAL = np.arange(1000) < 200
HALF = np.where(np.arange(1000) % 2, "odd", "even")


def model(found, false_alarms):
    rows = np.arange(1000)
    return np.where(ACTUAL, rows < found, rows >= 1000 - false_alarms)


GOOD, FAIR = model(180, 20), model(140, 20)
SCORES = np.random.default_rng(0).normal(2.0 * ACTUAL)
THREE = np.arange(900) % 3
NOISY = np.where(np.arange(900) % 10, THREE, (THREE + 1) % 3)


def said(section, *arguments, **options):
    return " ".join(evaluate(*arguments, **options).to_text(section).split())


@pytest.mark.parametrize(
    ("models", "options", "sentence"),
    [
        ((FAIR, GOOD), {}, "“new” is better than “old” overall. Its F1 is 0.90, against 0.78,"),
        ((GOOD, FAIR), {}, "“new” is worse than “old” overall. Its F1 is 0.78, against 0.90,"),
        ((GOOD, model(181, 21)), {}, "“new” is not clearly better or worse than “old” overall."),
        ((GOOD, GOOD), {}, "“new” gives the same answers as “old”."),
        ((GOOD, model(200, 120)), {}, "“new” is worse than “old” overall."),
        ((GOOD, model(200, 120)), {}, "Its recall is better."),
        (
            (GOOD, model(200, 120)),
            {"costs": {"fp": 1, "fn": 20}},
            "better than “old” overall. Its cost is 120, against 420, a difference of -300",
        ),
        ((FAIR, GOOD), {"groups": HALF}, "“new” cannot be tested against “old”."),
        (
            (FAIR, GOOD),
            {},
            "Both models beat the trivial baseline. Flagging every case would give an F1 of 0.33,",
        ),
        ((FAIR, GOOD), {}, "It finds 90% of the positives, and 90% of its alarms are real."),
        ((model(10, 0), GOOD), {}, "“new” beats the trivial baseline. “old” does worse than it."),
        ((FAIR, GOOD), {"costs": {"fp": 1, "fn": 2}}, "Flagging nothing would give a cost of 400,"),
        (
            (FAIR, GOOD),
            {"by": HALF},
            "No segment is clearly worse. It is better in 2 of the 2 segments.",
        ),
        ((FAIR, GOOD), {"by": HALF}, "No weak spot stands out."),
    ],
)
def test_the_verdict(models, options, sentence):
    assert sentence in said(
        "verdict", ACTUAL, dict(zip(("old", "new"), models, strict=True)), **options
    )


def test_an_overall_gain_does_not_hide_a_loss_in_one_segment():
    by = np.where(np.arange(1000) % 8, "web", "phone")
    new = np.where(by == "phone", model(0, 20), model(200, 5))
    verdict = said("verdict", ACTUAL, {"old": FAIR, "new": new}, by=by)
    assert verdict.startswith("“new” is better than “old” overall, but it is worse in 1 segment.")
    assert "In the segment “phone”," in verdict
    assert "has a weak spot. Its recall is 0.88 overall, but 0.00" in verdict


def test_gains_do_not_crowd_a_loss_out_of_a_long_table():
    by, actual = np.arange(6000) % 30, np.arange(6000) < 3000
    old, new = actual & (np.arange(6000) < 1500), actual & ((by > 0) | (np.arange(6000) < 750))
    table = evaluate(actual, {"old": old, "new": new}, by=by).to_markdown("changes", max_rows=3)
    assert re.search(r"\| 0 +\| recall .* worse", table)


def test_a_weak_class_is_named_with_what_it_is_taken_for():
    predicted = np.where((THREE == 2) & (np.arange(900) % 2 == 0), 1, NOISY)
    assert "in the class “2”, which it most often mistakes for “1”" in said(
        "verdict", THREE, predicted
    )


def test_the_main_metric_keeps_most_of_the_power_of_a_single_test():
    # Adjusting all the metrics alike would need a p-value below 0.01.
    candidates = (np.roll(model(found, 20)[:200], 30) for found in range(140, 170))
    models = (np.r_[positives, FAIR[200:]] for positives in candidates)
    new = next(x for x in models if compare(ACTUAL, x, FAIR, metric="f1").p_value < 0.035)
    assert compare(ACTUAL, new, FAIR, metric="f1").p_value > 0.015
    assert "is better than" in said("verdict", ACTUAL, {"old": FAIR, "new": new})


@pytest.mark.parametrize(
    ("arguments", "options", "note", "is_in_verdict"),
    [
        ((ACTUAL,), {"scores": -SCORES}, "scores of the model look reversed", True),
        ((ACTUAL, ~GOOD), {}, "labels from the model look swapped", True),
        ((ACTUAL,), {"scores": SCORES, "threshold": 50}, "The model flags nothing", True),
        ((ACTUAL, ACTUAL), {}, "Every case is classified correctly", True),
        ((ACTUAL & False, GOOD), {}, "no positive cases", True),
        ((ACTUAL,), {"scores": GOOD}, "take only two values", False),
        (
            (ACTUAL, model(180, 200)),
            {},
            "accuracy of the model is no better than the majority",
            False,
        ),
        ((THREE, NOISY % 2), {}, "never predicts “2”", False),
        ((THREE, np.r_[7, NOISY[1:]]), {}, "predicts “7”, which no case has", True),
        (
            (ACTUAL, GOOD),
            {"by": np.arange(1000) % 100 == 0},
            "1 of the 2 segments is too small",
            False,
        ),
        ((ACTUAL[::40], FAIR[::40]), {}, "test set is too small", False),
        ((ACTUAL, GOOD), {"groups": HALF}, "no confidence intervals or tests", False),
    ],
)
def test_each_mistake_is_noted_with_a_chapter_that_exists(arguments, options, note, is_in_verdict):
    notes = said("notes", *arguments, **options)
    assert note in notes
    assert (note in said("verdict", *arguments, **options)) == is_in_verdict
    titles = {path.read_text("utf-8").splitlines()[0][2:] for path in GUIDE.glob("*.md")}
    assert set() < set(re.findall(r"See “(.*?)” in the Fourfold guide", notes)) <= titles


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((ACTUAL, GOOD), {"by": HALF}),
        ((ACTUAL,), {"scores": SCORES, "by": HALF}),
        ((THREE, NOISY), {}),
        ((ACTUAL, model(180, 200)), {"costs": {"fp": 1, "fn": 20}}),
    ],
)
def test_healthy_data_gets_no_note(arguments, options):
    assert said("notes", *arguments, **options).startswith("None of the common mistakes")


def test_a_part_that_cannot_be_computed_gives_its_reason_and_the_rest_stands():
    by = np.select([np.arange(1000) < 20, np.arange(1000) > 950], ["few", "negatives"], "rest")
    table = said("segments", ACTUAL, GOOD, by=by, groups=np.arange(1000) // 10)
    assert "Recall is undefined where there are no positives." in table
    assert "no interval where there are too few groups" in table
    assert re.search(r"rest 931 180 1.00 0.89 .*\(", table)


@pytest.mark.parametrize(
    "options", [{}, {"groups": np.arange(1000) // 4}, {"weights": 1 + SCORES**2}]
)
def test_the_methods_are_those_that_the_core_used(options):
    report = evaluate(ACTUAL, {"old": FAIR, "new": GOOD}, **options)
    methods = " ".join(report.to_text("methods").split())
    for metric in "precision", "recall":
        test = compare(ACTUAL, GOOD, FAIR, metric=metric, **options)
        for method in test.method, report["new"].interval(metric).method:
            assert re.search(rf"{re.escape(method)} \([^)]*{metric}", methods)
    assert ("McNemar" in methods) == (not options)
    assert methods.endswith(f"Fourfold {fourfold.__version__}.")

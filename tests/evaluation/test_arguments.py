"""What `evaluate` accepts, what it refuses, and that each fix works."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from fourfold import Confusion, Counts, Sweep, evaluate

ACTUAL, PREDICTED = [1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0]
SCORES = [0.9, 0.7, 0.3, 0.6, 0.2, 0.1]
PETS = ["cat", "dog", "rabbit"] * 2


def recalls(report):
    found = (r for r in report.to_records() if r["metric"] == "recall" and r["segment"] is not None)
    return {record["segment"]: record["value"] for record in found}


def test_importing_the_package_loads_nothing_of_the_report():
    code = (
        "import sys, fourfold\n"
        "assert not [m for m in sys.modules if 'evaluation' in m or 'jinja' in m]\n"
        "assert 'evaluate' in dir(fourfold)\n"
        "str(fourfold.evaluate([1, 0], [1, 1]))\n"
        "assert not {'jinja2', 'matplotlib', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("hold", [list, pd.Series, pl.Series, pa.array, pd.Categorical])
@pytest.mark.parametrize("name", ["NA", 7])
def test_cases_with_no_segment_get_a_row_of_their_own(hold, name):
    report = evaluate(ACTUAL, PREDICTED, by=hold([name, name, None, name, None, None]))
    assert list(recalls(report).items()) == [(name, 1), ("(missing)", 0)]
    assert type(next(iter(recalls(report)))) is type(name)


def test_blanks_are_missing_too_and_no_real_segment_is_merged_with_them():
    report = evaluate(ACTUAL, PREDICTED, by=["(missing)", "", np.nan, " ", None, pd.NA])
    assert recalls(report) == {"(missing)": 1, "((missing))": 0.5}


def test_categories_keep_their_order_and_empty_segments_are_left_out():
    sizes = pd.Categorical(["small", "large", "odd"] * 2, ["tiny", "small", "odd", "large"])
    report = evaluate(ACTUAL, PREDICTED, by=sizes, weights=[1, 1, 0] * 2)
    assert list(recalls(report)) == ["small", "large"]


@pytest.mark.parametrize("hold", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_several_columns_of_segments_are_told_apart(hold):
    by = hold({"new": ["yes", "no", "no"] * 2, "rich": ["no", "no", "yes"] * 2})
    expected = {"new: no": 0.5, "new: yes": 1, "rich: no": 1, "rich: yes": 0}
    assert recalls(evaluate(ACTUAL, PREDICTED, by=by)) == expected


def test_thresholds_are_joined_to_models_by_name():
    scores = {"a": SCORES, "b": SCORES}
    report = evaluate(ACTUAL, scores=scores, threshold={"b": 0.25, "a": 0.8})
    found = {r["model"]: r["value"] for r in report.to_records() if r["metric"] == "recall"}
    assert found == {"a": 1 / 3, "b": 1}


@pytest.mark.parametrize("hold", [np.asarray, pl.Series, pa.array])
def test_a_threshold_flags_what_the_scores_own_library_flags(hold):
    scores = hold(np.float32(SCORES))
    [recall] = [
        r
        for r in evaluate(ACTUAL, scores=scores, threshold=0.7).to_records()
        if r["metric"] == "recall"
    ]
    assert recall["value"] == Sweep.from_scores(ACTUAL, scores).at(0.7).recall


def test_no_threshold_is_ever_chosen():
    report = evaluate(ACTUAL, scores=SCORES)
    assert {record["metric"] for record in report.to_records()} == {"average_precision", "roc_auc"}
    assert "need a threshold" in str(report)


def test_a_rule_with_labels_is_compared_with_a_model_with_scores():
    actual, rule = (np.where(x, "ill", "well") for x in (ACTUAL, PREDICTED))
    options = {"scores": {"new": SCORES}, "threshold": 0.25, "positive": "ill", "times": [30] * 6}
    report = evaluate(actual, {"rule": rule}, **options)
    assert (type(report["rule"]), type(report["new"])) == (Counts, Sweep)
    assert {c["metric"]: c["difference"] for c in report.changes}["recall"] == pytest.approx(1 / 3)


def test_a_model_may_have_both_labels_and_scores():
    found = {
        r["metric"]: r["value"] for r in evaluate(ACTUAL, PREDICTED, scores=SCORES).to_records()
    }
    assert (found["recall"], found["roc_auc"]) == pytest.approx((2 / 3, 8 / 9))


def test_listed_classes_keep_their_order_and_may_be_absent():
    labels = ["rabbit", "dog", "cat", "fish"]
    assert evaluate(PETS, PETS, labels=labels)["model"] == Confusion.from_labels(
        PETS, PETS, labels=labels
    )


TABLE = pd.DataFrame({"old": PREDICTED, "new": ACTUAL})
SHUFFLED = pd.Series(list("abcabc"))[::-1]
WORDS = ["yes", "no"] * 3


@pytest.mark.parametrize(
    ("given", "message", "fix"),
    [
        ({}, "needs a model", {"predicted": PREDICTED}),
        ({"predicted": SCORES}, "looks like a score", {"predicted": None, "scores": SCORES}),
        (
            {"predicted": SCORES, "threshold": 0.5},
            "pass them as scores=",
            {"predicted": None, "scores": SCORES},
        ),
        (
            {"predicted": TABLE},
            "If each is a model",
            {"predicted": {name: TABLE[name] for name in TABLE.columns}},
        ),
        (
            {"predicted": {"a": PREDICTED[1:]}},
            r"predicted\['a'\] has 5",
            {"predicted": {"a": PREDICTED}},
        ),
        (
            {"predicted": {"a": PREDICTED}, "scores": {"b": SCORES}},
            "pass threshold=",
            {"threshold": 0.5},
        ),
        (
            {"scores": {"a": SCORES}, "threshold": {"A": 0.5}},
            "need one are 'a'",
            {"threshold": {"a": 0.5}},
        ),
        (
            {"scores": SCORES, "costs": {"fp": 1, "fn": 5}},
            "until it has a threshold",
            {"threshold": 0.5},
        ),
        (
            {"predicted": PREDICTED, "costs": {"fn": 5}},
            "costs needs",
            {"costs": {"fp": 1, "fn": 5}},
        ),
        (
            {"actual": WORDS, "predicted": WORDS},
            "which one counts as positive",
            {"positive": "yes"},
        ),
        (
            {"actual": PETS, "predicted": PETS, "positive": "cat"},
            "leave positive= out",
            {"positive": None},
        ),
        (
            {"actual": PETS, "scores": SCORES},
            "pass actual == label",
            {"actual": np.array(PETS) == "cat"},
        ),
        (
            {"actual": PETS, "predicted": PETS, "costs": {"fp": 1, "fn": 5}},
            "leave costs= out",
            {"costs": None},
        ),
        ({"predicted": PREDICTED, "by": "channel"}, "pass the column", {"by": PETS}),
        (
            {"predicted": PREDICTED, "by": [["a", "b"]] * 6},
            "as a dict",
            {"by": {"x": ["a"] * 6, "y": ["b"] * 6}},
        ),
        ({"predicted": PREDICTED, "by": [1, "1"] * 3}, "one type", {"by": ["1"] * 6}),
        (
            {"predicted": TABLE["old"], "by": SHUFFLED},
            "different indexes",
            {"by": SHUFFLED.loc[TABLE.index]},
        ),
        ({"predicted": PREDICTED, "confidence": 95}, "write 0.95", {"confidence": 0.95}),
    ],
)
def test_a_refusal_names_a_fix_that_works(given, message, fix):
    given = {"actual": ACTUAL} | given
    with pytest.raises((TypeError, ValueError), match=message):
        evaluate(**given)
    assert evaluate(**given | fix).to_records()


def test_a_column_of_ids_is_no_column_of_segments():
    rows = np.arange(100_001)
    with pytest.raises(ValueError, match="more than 100,000 segments"):
        evaluate(rows % 2, rows % 2, by=rows)


def test_an_unknown_model_or_section_is_named():
    report = evaluate(ACTUAL, {"current": PREDICTED})
    with pytest.raises(KeyError, match="did you mean 'current'"):
        report["curent"]
    with pytest.raises(ValueError, match="did you mean 'verdict'"):
        report.to_text("Verdicts")
    with pytest.raises(ValueError, match="write the text that this returns to a file"):
        report.to_html("report.html")
    with pytest.raises(ValueError, match="needs by="):
        report.to_markdown("segments")


def test_scores_are_joined_to_labels_by_name_in_any_order():
    predicted, scores = {"old": PREDICTED, "new": PREDICTED}, {"new": ACTUAL, "old": SCORES}
    report = evaluate(ACTUAL, predicted, scores=scores, times=[50] * 6)
    assert {c["metric"]: c["difference"] for c in report.changes}["roc_auc"] == pytest.approx(1 / 9)

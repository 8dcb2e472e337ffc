import math
import re

import numpy as np
import pytest

from fourfold import Confusion, Counts, PerClass, Sweep, compare
from fourfold.show.layout import rounded

NASTY = ["<script>alert(1)</script>", r"$\nope{$", "a\nb"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (5 / 8, "0.63"),
        (29 / 200, "0.15"),
        (-5 / 8, "-0.63"),
        (0.9994, "0.999"),
        (0.00004, "0.00004"),
        (1, "1.00"),
        (-0.0, "0.00"),
        (math.nan, "undefined"),
    ],
)
def test_rounding_is_half_up_and_never_claims_all_or_nothing(value, text):
    assert rounded(value) == text


def test_a_report_word_for_word():
    assert str(Counts.from_labels(["ill", "well", "well"], ["well"] * 3, positive="ill")) == (
        "Positive class: ill\n\n"
        "             predicted ill  predicted well\n"
        "actual ill            0 TP            1 FN\n"
        "actual well           0 FP            2 TN\n\n"
        "           value      95% CI\n"
        "precision  undefined                nothing was flagged\n"
        "recall     0.00       0.00 to 0.79  0 of 1 positives were found\n"
        "F1         0.00       0.00 to 0.88  harmonic mean of the two above\n"
        "accuracy   0.67       0.21 to 0.94  2 of 3 cases were correct\n\n"
        "Each confidence interval (CI) assumes independent cases. Method: Wilson."
    )


def words(result):
    """A report's blocks, each on one line, with ~ for an interval, which other tests check."""
    text = re.sub(r"\([\d.]+-[\d.]+\)|[\d.]+ to [\d.]+", "~", str(result))
    return [" ".join(block.split()) for block in text.split("\n\n")]


def test_a_report_on_items():
    actual, predicted = [{"a", "b"}, {"c"}, set(), set()], [{"a", "x"}, set(), {"y"}, set()]
    assert words(Counts.from_items(actual, predicted, times=[6, 3, 2, 1])) == [
        "Positive class: the things to find. There are no true negatives.",
        "predicted positive predicted negative actual positive 6 TP 9 FN actual negative 8 FP",
        "value 95% CI precision 0.43 ~ 6 of 14 alarms were real "
        "recall 0.40 ~ 6 of 15 positives were found F1 0.41 ~ harmonic mean of the two above "
        "by-row precision 0.27 ~ the mean over rows by-row recall 0.33 ~ the mean over rows "
        "by-row F1 0.27 ~ the mean over rows",
        "By row, precision counts as 0 for 3 rows where nothing was predicted; recall leaves out "
        "2 rows with only false alarms; all three leave out 1 row with nothing there and nothing "
        "predicted.",
        "Each confidence interval (CI) allows for clustering within 12 rows. "
        "Method: Wilson with a design effect.",
    ]


def test_a_report_on_some_classes_of_grouped_rows():
    actual, predicted = list("OOOPPL") * 4, list("OOPPXO") * 4
    result = Confusion.from_labels(actual, predicted, groups=np.arange(24) // 2)
    assert words(result.without(["O"])) == [
        "24 rows in 3 classes, each taken as positive in turn. Brackets hold 95% CIs.",
        "class precision recall F1 cases L undefined 0.00 ~ 0.00 ~ 4 P 0.50 ~ 0.50 ~ 0.50 ~ 8 "
        "X 0.00 ~ undefined 0.00 ~ 0",
        "average precision recall F1 macro 0.17 ~ 0.25 ~ 0.17 ~ weighted 0.33 ~ 0.33 ~ 0.33 ~ "
        "micro 0.33 ~ 0.33 ~ 0.33 ~",
        "Never predicted: 'L'. Precision is undefined, and counts as 0 in averages.",
        "Never occurs: 'X'. Recall is undefined, and is left out of averages. Precision and F1 "
        "count as 0; to leave the class out, use only() or without().",
        "Left out: 'O'. Every miss and false alarm of the other classes still counts.",
        "Each confidence interval (CI) allows for clustering within 12 groups. "
        "Method: Wilson with a design effect; for weighted F1, Wilson with a design effect, "
        "widened for small classes.",
    ]


def test_a_report_on_weighted_rows():
    assert words(Counts.from_labels([1, 1, 0, 0], [1, 0, 1, 0], weights=[1, 2.5, 1, 10])) == [
        "Positive class: 1",
        "predicted 1 predicted 0 actual 1 1 TP 2.50 FN actual 0 1 FP 10 TN",
        "value 95% CI precision 0.50 ~ 1 of 2 alarms were real "
        "recall 0.29 ~ 1 of 3.50 positives were found F1 0.36 ~ harmonic mean of the two above "
        "accuracy 0.76 ~ 11 of 14.50 cases were correct",
        "The cases are weighted. Each confidence interval (CI) assumes independent cases. "
        "Method: gamma intervals, allowing for an unseen case; for precision, Wilson with a "
        "design effect.",
    ]


def test_a_report_on_too_few_groups():
    assert words(Sweep.from_scores([1, 0, 1], [3, 2, 2], groups=[7, 7, 7])) == [
        "Positive class: 1",
        "3 cases, 2 of them positive, with 2 different scores.",
        "value average precision 0.83 guessing gives about 0.67 "
        "ROC AUC 0.75 guessing gives about 0.50",
        "There are no confidence intervals, which need at least 3 groups: this sample has 1 group.",
    ]


def test_a_large_cost_has_no_decimals():
    rows = [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0]
    result = compare(*rows, metric="cost", fp=1, fn=10, times=[50, 20, 30, 100])
    assert "cost 95% CI A 230 B 0 A - B 230 (~)" in words(result)


def test_a_difference_has_true_minus_signs_in_html_and_prints_in_any_encoding():
    rows = [-1, -1, 1, 1], [-1, 1, 1, 1], [-1, -1, 1, 1]
    result = compare(*rows, metric="recall", positive=-1, times=[9, 3, 5, 5])
    assert re.search(r"A - B +-0\.25  \(-0\.\d+ to 0\.\d+\)", str(result))
    assert str(result).isascii()
    assert re.search(r">A − B<.*>−0\.25<.*>\(−0\.\d+ to 0\.\d+\)<", result._repr_html_())
    assert "Positive class: -1" in result._repr_html_()


def test_reports_of_empty_and_weighted_results():
    assert "there are no cases" in str(Counts(tp=0, fp=0, fn=0, tn=0))
    assert "undefined" in str(Confusion([[0, 0], [0, 0]]))
    assert "undefined" in str(PerClass.from_label_sets([set()], [set()]))
    assert "there are no positives" in str(Sweep.from_scores([0, 0], [1, 2]))
    for kind in (Counts, Confusion):
        report = " ".join(str(kind.from_labels([1, 0], [1, 1], weights=[0.5, 2])).split())
        assert "The cases are weighted." in report
    rescaled = " ".join(str(Counts(tp=0.5, fp=1, fn=1, tn=1)).split())
    assert "no confidence intervals" in rescaled
    assert "95%" not in rescaled


def test_a_report_on_a_thousand_classes_is_short_and_finds_the_trouble():
    actual = np.repeat(np.arange(1000), 20)
    report = str(Confusion.from_labels(actual, np.where(actual == 777, 123, actual)))
    assert len(report.splitlines()) < 45
    assert max(map(len, report.splitlines())) <= 80
    assert ["777", "123", "20"] in [line.split() for line in report.splitlines()]
    assert "to_dict" in report


def test_labels_stay_text_in_notebooks():
    two = NASTY[:2]
    counts = Counts.from_labels(two, two, positive=two[0])
    sweep = Sweep.from_scores(two, [1, 0], positive=two[1])
    matrix = Confusion.from_labels(NASTY, NASTY)
    paired = compare(two, two, two, metric="f1", positive=two[0])
    for result in (counts, sweep, sweep.best_f1(), matrix, paired):
        html = result._repr_html_()
        assert "<table " in html
        assert "<script" not in html
        assert html.count("$") == html.count("<span>$</span>")
    assert "'a\\nb'" in str(matrix)


def test_a_comparison_says_how_many_cases_its_test_used():
    rows = [1, 1, 0], [1, 0, 0], [1, 1, 1]
    assert "7 of 12 cases" in str(compare(*rows, metric="recall", times=[3, 4, 5]))
    assert "test, 12 cases" in str(compare(*rows, metric="accuracy", times=[3, 4, 5]))


def test_each_report_names_its_method():
    actual, scores = np.arange(200) % 2, np.arange(200) % 7
    few = words(Sweep.from_scores(actual[:40], scores[:40]))[-1]
    assert "for ROC AUC, Newcombe's score method" in few
    assert "for ROC AUC, DeLong" in words(Sweep.from_scores(actual, scores))[-1]
    assert (
        "for macro averages, weighted precision and weighted F1, delta method"
        in words(Confusion.from_labels(actual, scores % 2))[-1]
    )
    assert "DeLong's test" in str(compare(actual, scores, -scores, metric="roc_auc"))
    assert "logit interval" in words(Counts(tp=9, fp=2, fn=3, tn=40).at_prevalence(0.01))[-2]


def test_a_chosen_threshold_is_optimistic_in_its_report_and_its_record():
    choice = Sweep.from_scores([1, 0, 1, 0], [4, 3, 2, 1]).best_f1()
    assert "optimistic" in str(choice)
    assert choice.to_dict()["optimistic"] is True
    assert "optimistic" not in choice.counts.to_dict()

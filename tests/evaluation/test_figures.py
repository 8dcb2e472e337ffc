"""Every figure in a report is the one that the package's own calls give."""

import json
import math
import pickle
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

from fourfold import Confusion, Counts, Sweep, compare, evaluate
from fourfold.evaluation.holm import holm

AREAS = ("average_precision", "roc_auc")
COSTS = {"fp": 1, "fn": 4.5}


class Data:
    """Seeded columns, and the public calls on any of their rows."""

    def __init__(self, seed, rows, kind, models, sampling, confidence):
        rng, self.kind, self.confidence = np.random.default_rng(seed), kind, confidence
        self.classes = 4 if kind == "many" else 2
        self.actual = rng.permutation(np.arange(rows) % 5 % self.classes)
        self.by = rng.choice(3, rows, p=[0.7, 0.25, 0.05])
        self.scores, self.predicted = {}, {}
        for skill, name in enumerate("abc"[:models]):
            scores = rng.normal(skill * 1.5 * self.actual).round(rng.integers(1, 4))
            scores[rng.random(rows) < 0.03] = -np.inf
            self.scores[name], self.predicted[name] = scores, (scores >= 0.6).astype(int)
            if kind == "many":  # the last model predicts a class that the others do not
                guess = rng.integers(4 + (name == "c"), size=rows)
                self.predicted[name] = np.where(
                    rng.random(rows) < 0.3 * skill + 0.3, self.actual, guess
                )
        drawn = {
            "times": rng.integers(1, 4, rows),
            "weights": rng.lognormal(size=rows),
            "groups": rng.integers(rows // 3, size=rows),
        }
        self.sampling = {name: drawn[name] for name in sampling}

    def report(self):
        options = {
            "many": {"predicted": self.predicted},
            "labels": {"predicted": self.predicted, "costs": COSTS},
            "threshold": {"scores": self.scores, "threshold": 0.6},
            "scores": {"scores": self.scores},
        }[self.kind]
        return evaluate(
            self.actual, **options, by=self.by, confidence=self.confidence, **self.sampling
        )

    def on(self, segment, metric, *models):
        rows = slice(None) if segment is None else self.by == segment
        columns = self.scores if metric in AREAS else self.predicted
        sides = [self.actual[rows], *(columns[model][rows] for model in models)]
        return sides, {name: column[rows] for name, column in self.sampling.items()}

    def estimate(self, model, segment, label, metric):
        sides, sampling = self.on(segment, metric, model)
        options = COSTS if metric == "cost" else {}
        if metric in AREAS:
            result = Sweep.from_scores(*sides, **sampling)
        elif self.kind != "many":
            result = Counts.from_labels(*sides, **sampling)
        else:
            result = Confusion.from_labels(*sides, labels=range(5), **sampling)
            result = result if label is None else result[label]
        value = result.cost(**options) if options else attrgetter(metric)(result)
        if result.sampling.obstacle:
            return value, math.nan, math.nan
        return value, *result.interval(metric, self.confidence, **options)

    def comparison(self, model, segment, label, metric):
        sides, options = self.on(segment, metric, model, "a")
        options |= COSTS if metric == "cost" else {}
        if label is not None or self.kind != "many":
            options["positive"] = 1 if label is None else label
        if metric not in AREAS:
            options["labels"] = range(5 if self.kind == "many" else 2)
        try:
            found = compare(*sides, metric=metric, confidence=self.confidence, **options)
        except ValueError as error:
            assert "undefined" in str(error) or "groups" in str(error)  # noqa: PT017
            return None
        return found


datasets = st.builds(
    Data,
    seed=st.integers(0, 10**6),
    rows=st.sampled_from([15, 60, 400]),
    kind=st.sampled_from(["labels", "many", "threshold", "scores"]),
    models=st.sampled_from([2, 3, 1]),
    sampling=st.sets(st.sampled_from(["times", "weights", "groups"])),
    confidence=st.sampled_from([0.95, 0.8]),
)


def close(expected):
    return pytest.approx(expected, rel=1e-7, abs=1e-9, nan_ok=True)


def where(record):
    return [record[key] for key in ("model", "segment", "label", "metric")]


@given(datasets)
def test_each_record_is_what_the_results_own_calls_give(data):
    records = data.report().to_records()
    assert json.loads(json.dumps(records, allow_nan=False)) == records
    assert {record["segment"] for record in records} == {None, *data.by.tolist()}
    for record in records:
        found = [
            math.nan if record[key] is None else record[key] for key in ("value", "low", "high")
        ]
        assert found == close(list(data.estimate(*where(record)))), record


@settings(max_examples=40)
@given(datasets)
def test_each_test_is_what_compare_gives(data):
    report = data.report()
    for breakdown in report._findings.breakdowns:
        for (model, metric), differences in breakdown.differences.items():
            for part, name in enumerate(breakdown.names):
                place = (None, name) if breakdown.kind == "class" else (name, None)
                expected, test = data.comparison(model, *place, metric), differences.tests[part]
                if expected is None:
                    assert math.isnan(test.p_value), (place, metric)
                    continue
                found = [test.gap, test.p_value, *differences.interval(part)]
                figures = [expected.difference, expected.p_value, *expected.interval]
                assert found == close(figures), (place, metric)
                assert test.method == expected.method
    for change in report.changes:
        expected = data.comparison(*where(change))
        found = [change[key] for key in ("difference", "low", "high")]
        assert found == close([expected.difference, *expected.interval])
        assert expected.p_value * (1 - 1e-6) <= change["p_value"] < 1 - data.confidence


@settings(max_examples=25)
@given(datasets)
def test_each_model_keeps_its_own_result_and_every_format_can_be_made(data):
    report = pickle.loads(pickle.dumps(data.report()))
    make = {"many": Confusion.from_labels, "labels": Counts.from_labels}.get(data.kind)
    for model in report:
        if make:
            expected = make(data.actual, data.predicted[model], **data.sampling)
        else:
            expected = Sweep.from_scores(data.actual, data.scores[model], **data.sampling)
        assert str(report[model]) == str(expected)
    for text in str(report), report.to_html(), report.to_markdown(), report.to_latex():
        assert "nan" not in text.replace("-nan", "nan").split()
        assert "Fourfold 0." in " ".join(text.split())


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
@settings(max_examples=10)
def test_holm_is_that_of_statsmodels_and_skips_tests_that_were_not_made(p_values):
    found = holm(np.array([np.nan, *p_values]), np.ones(len(p_values) + 1))
    assert found == close([np.nan, *multipletests(p_values, method="holm")[1]])


def test_weighted_holm_by_hand():
    # In order of p / weight: 0.03 / 0.8 with all the weight, 0.02 / 0.1 with 0.2, then 0.3 alone.
    found = holm(np.array([0.3, 0.03, 0.02]), np.array([0.1, 0.8, 0.1]))
    assert found == close([0.3, 0.0375, 0.04])


def test_a_table_is_adjusted_over_all_its_segments_metrics_and_models():
    data = Data(0, 600, "labels", 3, [], 0.95)
    metrics = ("precision", "recall", "f1", "false_positive_rate", "cost")
    places = [
        (m, segment, None, metric) for m in "bc" for segment in range(3) for metric in metrics
    ]
    found, adjusted, *_ = multipletests(
        [data.comparison(*x).p_value for x in places], method="holm"
    )
    expected = {x: p for x, p, is_found in zip(places, adjusted, found, strict=True) if is_found}
    changes = [change for change in data.report().changes if change["segment"] is not None]
    assert 0 < len(expected) < len(places)
    assert {tuple(where(change)): change["p_value"] for change in changes} == close(expected)


def test_the_records_and_changes_have_the_promised_keys():
    report, place = (
        Data(0, 600, "many", 2, [], 0.95).report(),
        ["model", "segment", "label", "metric"],
    )
    assert list(pd.DataFrame(report.to_records())) == [*place, "value", "low", "high"]
    assert list(pd.DataFrame(report.changes)) == [*place, "difference", "low", "high", "p_value"]


def test_one_class_of_a_thousand_that_got_worse_is_found_alone():
    rng = np.random.default_rng(0)
    actual = np.arange(50_000) % 1000
    old, new = (
        np.where(rng.random(50_000) < recall, actual, rng.integers(1000, size=50_000))
        for recall in (0.8, np.where(actual == 417, 0.15, 0.8))
    )
    report = evaluate(actual, {"old": old, "new": new})
    assert {change["label"] for change in report.changes} == {417}
    assert "In the class “417”" in " ".join(str(report).split())
    assert len({record["label"] for record in report.to_records()}) == 1001
    assert len(report.to_html()) < 100_000

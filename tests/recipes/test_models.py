"""The recipes that score, tune and gate a model, against scikit-learn."""

import math
import pickle
from itertools import compress

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupShuffleSplit,
    ShuffleSplit,
    TunedThresholdClassifierCV,
    cross_val_predict,
)

from fourfold import Confusion, Counts, compare
from fourfold.recipes import class_sweeps, compare_seeds, scorer

X, y = make_classification(n_samples=300, n_features=5, weights=[0.8], random_state=1)
WORDS = np.where(y == 1, "fraud", "honest")  # the positive class sorts first


@pytest.fixture(scope="module")
def best_for_mcc():
    tuner = TunedThresholdClassifierCV(LogisticRegression(), scoring="matthews_corrcoef")
    return tuner.fit(X, y).best_threshold_


@pytest.mark.parametrize("weights", [None, np.arange(len(y)) % 3 + 0.5])
@pytest.mark.parametrize(
    "model",
    [LogisticRegression(), DummyClassifier(), DummyClassifier(strategy="constant", constant=1)],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scorers_are_scikit_learns_even_where_undefined(model, weights):
    model.fit(X, y)
    for ours, name in [
        (lambda c: c.precision, "precision"),
        ("mcc", "matthews_corrcoef"),
        ("f1", "f1"),
        ("macro.f1", "f1_macro"),
    ]:
        expected = metrics.get_scorer(name)(model, X, y, sample_weight=weights)
        assert scorer(ours)(model, X, y, sample_weight=weights) == pytest.approx(expected)


@pytest.mark.parametrize(("labels", "positive"), [(y, 1), (y == 1, 1), (WORDS, "fraud")])
def test_a_scorer_tunes_for_the_class_that_it_names(best_for_mcc, labels, positive):
    scoring = scorer("mcc", positive)
    tuned = TunedThresholdClassifierCV(LogisticRegression(), scoring=scoring).fit(X, labels)
    assert tuned.best_threshold_ == pytest.approx(best_for_mcc)


def test_a_search_that_used_a_scorer_can_be_saved():
    scoring = {"f2": scorer("fbeta", "fraud", beta=2), "macro": scorer("macro.recall")}
    search = GridSearchCV(LogisticRegression(), {"tol": [1e-4]}, scoring=scoring, refit="f2", cv=2)
    saved = pickle.loads(pickle.dumps(search.fit(X, WORDS)))
    expected = metrics.fbeta_score(WORDS, search.predict(X), beta=2, pos_label="fraud")
    assert saved.score(X, WORDS) == pytest.approx(expected)


def test_a_scorer_negates_what_should_be_low_and_never_rewards_the_undefined():
    flags_all = DummyClassifier(strategy="constant", constant=1).fit(X, y)
    assert scorer("cost", fp=2, fn=9)(flags_all, X, y) == -2 * (y == 0).sum()
    assert scorer("false_negative_rate")(flags_all, X, y) == 0
    assert scorer("false_negative_rate")(flags_all, X, 0 * y) == -1


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("precison", {}, "precision"),
        ("prevalence", {}, "another metric"),
        ("roc_auc", {}, "scoring='roc_auc'"),
        ("fbeta", {}, "beta"),
        ("f1", {"beta": 2}, "leave out beta"),
        ("macro.f1", {"positive": 1}, "leave positive= out"),
    ],
)
def test_a_scorers_mistake_is_found_before_any_search(name, options, cause):
    with pytest.raises((AttributeError, TypeError, ValueError), match=cause):
        scorer(name, **options)


def test_a_scorer_never_guesses_the_positive_class():
    with pytest.raises(ValueError, match="positive="):
        scorer("f1")(DummyClassifier().fit(X, y + 1), X, y + 1)


def test_folds_pool_by_position_whatever_the_index(paste):
    labels, model = pd.Series(y, index=np.arange(len(y))[::-1]), LogisticRegression()
    ran = paste("folds#Pool the counts across folds", model=model, X=X, y=labels)
    expected = metrics.f1_score(y, cross_val_predict(model, X, y, cv=ran.splitter))
    assert ran.pooled.f1 == pytest.approx(expected)


@given(st.lists(st.lists(st.tuples(*[st.integers(0, 3)] * 2), min_size=1), min_size=1, max_size=5))
def test_batches_add_up_to_the_whole(paste, batches):
    loader = [(np.eye(4)[[p for _, p in batch]], [a for a, _ in batch]) for batch in batches]
    total = paste("batches", model=np.tanh, loader=loader).total
    actual, predicted = np.concatenate(batches).T
    assert total == Confusion.from_labels(actual, predicted, labels=range(4))
    assert total.macro.f1 == pytest.approx(metrics.f1_score(actual, predicted, average="macro"))


@pytest.mark.parametrize(
    ("actual", "outputs", "cause"),
    [
        ([0], [[0.9]], "shape"),
        ([[0, 1]], [np.eye(4)[:2]], "shape"),
        ([0], [[math.nan, 0.9, 0, 0]], "NaN"),
        ([-100], [[0.1, 0.9, 0, 0]], "-100"),
    ],
)
def test_a_batch_that_would_be_misread_is_refused(paste, actual, outputs, cause):
    with pytest.raises((AssertionError, ValueError), match=cause):
        paste("batches", model=np.array, loader=[(outputs, actual)])


def test_a_batch_of_padding_alone_adds_nothing(paste):
    loader = [(np.eye(4), np.arange(4)), (np.zeros((0, 4)), np.zeros(0, int))]
    assert paste("batches", model=np.tanh, loader=loader).total.total == 4


@given(st.integers(0, 999), st.sampled_from([np.float32, np.float64]), st.booleans())
def test_each_class_has_scikit_learns_curve_and_best_f1(paste, seed, dtype, multilabel):
    rng, classes = np.random.default_rng(seed), ["c", "a", "b"]
    scores = rng.random((30, 3)).round(1).astype(dtype)
    if multilabel:
        truth = np.r_[np.eye(3), rng.random((27, 3)) < 0.4] > 0
        labels, table = [set(compress(classes, row)) for row in truth], scores.tolist()
    else:
        labels = np.r_[classes, rng.choice(classes, 27)]
        truth = labels[:, None] == classes
        table = pd.DataFrame(scores, columns=classes)[sorted(classes)]
    data = {"tune_labels": labels, "test_labels": labels, "tune_scores": table}
    ran = paste("each-class#A threshold for each class", classes=classes, test_scores=table, **data)
    for name, real, column in zip(classes, truth.T, scores.T, strict=True):
        area = metrics.average_precision_score(real, column)
        assert ran.sweeps[name].average_precision == pytest.approx(area)
        precision, recall, _ = metrics.precision_recall_curve(real, column)
        best = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-9))
        assert ran.tests[name].at(ran.thresholds[name]).f1 == pytest.approx(best)


@pytest.mark.parametrize("column", [list, pd.Series, pl.Series])
@pytest.mark.parametrize("classes", [["a", "b"], [0, 1], [False, True]])
def test_each_class_takes_lists_of_labels_and_nullable_scores(column, classes):
    actual = column([classes[:1], classes, [], classes[1:]])
    scores = pd.DataFrame([[0.9, 0.1], [0.8, 0.7], [0.1, 0.2], [0.3, 0.6]], columns=classes)
    sweeps = class_sweeps(actual, scores.convert_dtypes(), classes)
    assert [sweep.roc_auc for sweep in sweeps.values()] == [1, 1]


def test_a_class_with_no_cases_flags_nothing():
    sweeps = class_sweeps([0, 0], [[0.9, 0.1], [0.6, 0.4]], [0, 1])
    assert sweeps[1].best_f1().threshold == math.inf


@pytest.mark.parametrize(
    ("actual", "scores", "cause"),
    [
        (["0", "1"], np.eye(2), "'0' in row 0, which is not among"),
        ([0, None], np.eye(2), "None in row 1"),
        ([0, 1], pl.DataFrame({"1": [0.1, 0.9], "0": [0.9, 0.1]}), "no column of scores"),
        (pd.Series([0, 1]), pd.DataFrame(np.eye(2)).iloc[::-1], "index"),
        ([0, 1], [0.2, 0.9], "a column for each"),
        ([0, 1], [[0.2, math.nan], [0.1, 0.9]], "missing"),
    ],
)
def test_each_class_refuses_what_it_would_misread(actual, scores, cause):
    with pytest.raises(ValueError, match=cause):
        class_sweeps(actual, scores, [0, 1])


@pytest.mark.parametrize("table", [np.array, list, lambda x: pd.DataFrame(x)[[2, 0, 1]]])
def test_each_class_takes_indicators_and_weights(table):
    truth, weights = (X[:, :3] + X[:, 2:] > 0) * 1, np.arange(len(y)) % 3 + 1
    sweeps = class_sweeps(table(truth.tolist()), X[:, :3], range(3), weights=weights)
    expected = metrics.roc_auc_score(truth, X[:, :3], average=None, sample_weight=weights)
    assert [sweep.roc_auc for sweep in sweeps.values()] == pytest.approx(expected)


def test_top_k_accuracy_and_macro_auc_are_scikit_learns_in_any_order_of_classes(paste):
    rng, classes = np.random.default_rng(0), np.array(list("abcd"))
    actual, scores = rng.choice(classes, 200), rng.dirichlet(np.ones(4), 200)
    data = {"actual": pd.Series(actual), "classes": classes[::-1], "scores": scores[:, ::-1]}
    top = paste("multiclass-scores#Top-k accuracy", **data).top
    assert top.recall == metrics.top_k_accuracy_score(actual, scores, k=2)
    macro = paste("multiclass-scores#ROC AUC over many classes", **data).macro
    assert macro == pytest.approx(metrics.roc_auc_score(actual, scores, multi_class="ovr"))
    data["scores"] = np.zeros((200, 4))
    assert paste("multiclass-scores#Top-k accuracy", **data).top.recall == 0


def test_the_threshold_for_a_cost_for_each_case_is_the_cheapest(paste):
    rng = np.random.default_rng(0)
    scores, amounts = rng.random(300).round(2), rng.lognormal(2, 1.5, 300)
    is_fraud = rng.random(300) < scores
    ran = paste("costs", is_fraud=is_fraud, scores=scores, amounts=amounts)
    costs = [
        amounts[is_fraud & (scores < cut)].sum() + 5 * (~is_fraud & (scores >= cut)).sum()
        for cut in [*scores, math.inf]
    ]
    assert ran.cost == pytest.approx(min(costs))
    assert ran.by_case.cost(fp=1, fn=1) < ran.cost


ABSTAINING = "each-class#Abstain when the model is not confident"


@pytest.mark.parametrize("column", [list, np.array, pd.Series])
def test_abstaining_takes_any_kind_of_column(paste, column):
    actual, predicted = ["a", "b"] * 500, ["b", "a"] * 50 + ["a", "b"] * 450
    data = {"actual": actual, "predicted": predicted, "confidence": [0.5] * 100 + [0.9] * 900}
    answered = paste(ABSTAINING, **{name: column(values) for name, values in data.items()}).answered
    assert answered == Counts(tp=900, fp=0, fn=0, tn=100)


def test_abstaining_refuses_labels_that_could_never_match(paste):
    with pytest.raises((TypeError, ValueError), match="actual"):
        paste(ABSTAINING, actual=[0, 1], predicted=["0", "1"], confidence=[0.9, 0.8])


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "f1"},
        {"metric": "f1", "weights": np.arange(2_000) % 5 + 1},
        {"metric": "f1", "groups": np.arange(2_000) // 4},
        {"metric": "cost", "fp": 1, "fn": 3},
    ],
)
def test_seeds_that_change_nothing_leave_the_interval_of_one_run(options):
    rng = np.random.default_rng(0)
    actual = rng.random(2_000) < 0.3
    a, b = actual ^ (rng.random((2, 2_000)) < 0.1)
    result = compare_seeds(list(actual), [a] * 3, [b] * 3, fixed_training_set=True, **options)
    low, high = (single := compare(actual, a, b, **options)).interval
    assert result.difference == pytest.approx(single.difference)
    assert result.interval == pytest.approx((low, high), abs=(high - low) / 20)
    assert "this training set only" in result.method


SPLITS = list(ShuffleSplit(6, test_size=0.25, random_state=0).split(X))


def runs(column, splits=SPLITS):
    return [(X[test, column] > 0) * 1 for _, test in splits]


@pytest.mark.parametrize("column", [list, pl.Series, lambda x: pd.Series(x, np.arange(300)[::-1])])
def test_over_splits_the_paired_t_statistic_is_scaled_as_nadeau_and_bengio_say(column):
    weights = np.arange(len(y)) % 3 + 1.0
    options = {"splits": iter(SPLITS), "weights": column(weights), "confidence": 0.9}
    result = compare_seeds(column(y), runs(0), runs(1), metric="f1", **options)
    a, b = (
        [
            metrics.f1_score(y[test], run, sample_weight=weights[test])
            for run, (_, test) in zip(runs(k), SPLITS, strict=True)
        ]
        for k in (0, 1)
    )
    plain, widening = stats.ttest_rel(a, b), math.sqrt(1 + 6 * 75 / 225)
    assert (result.a, result.b) == pytest.approx((np.mean(a), np.mean(b)))
    assert result.p_value == pytest.approx(2 * stats.t.sf(abs(plain.statistic) / widening, 5))
    assert np.ptp(result.interval) == pytest.approx(
        widening * np.ptp(plain.confidence_interval(0.9))
    )
    assert "Nadeau and Bengio" in str(result)


def test_a_method_is_no_different_from_itself():
    result = compare_seeds(y, runs(0), runs(0), splits=SPLITS, metric="f1")
    assert (result.winner, result.p_value) == (None, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "either splits= or fixed_training_set=True"),
        ({"splits": SPLITS[:5]}, "5 splits for 6 runs"),
        ({"splits": SPLITS[:1] * 6}, "same test cases"),
        ({"splits": [(np.arange(300), test) for _, test in SPLITS]}, "cases apart"),
        ({"splits": SPLITS, "groups": np.arange(300) // 5}, "GroupShuffleSplit"),
    ],
)
def test_runs_that_cannot_show_the_variation_are_refused(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        compare_seeds(y, runs(0), runs(1), metric="f1", **options)


def test_splits_by_group_are_accepted():
    groups = np.arange(300) // 5
    splits = list(GroupShuffleSplit(4, random_state=0).split(X, groups=groups))
    result = compare_seeds(y, runs(0, splits), runs(1, splits), groups, splits=splits, metric="f1")
    assert result.to_dict()["groups"] == 60


@pytest.mark.parametrize(
    ("actual", "predicted", "stopped_by"),
    [
        ([1] * 100 + [0] * 900, [0] * 1000, "precision"),
        ([1] * 100 + [0] * 900, [1] * 1000, "precision"),
        ([1] * 100 + [0] * 900, [1] * 50 + [0] * 950, "recall"),
        ([1, 1, 0], [1, 1, 0], "precision"),
        ([0] * 1000, [0] * 1000, "precision"),
    ],
)
def test_the_gate_stops_a_model_that_is_not_shown_good(paste, actual, predicted, stopped_by):
    with pytest.raises(SystemExit, match=f"good enough: {stopped_by}$"):
        paste("release-gate", actual=actual, predicted=predicted)


@pytest.mark.parametrize(("actual", "predicted"), [([], []), ([1, 0], [None, 0])])
def test_the_gate_stops_an_empty_or_incomplete_test_set(paste, actual, predicted):
    with pytest.raises(ValueError, match=r"no rows|is missing"):
        paste("release-gate", actual=actual, predicted=predicted)


@pytest.mark.parametrize("counts", [Counts(tp=0, fp=0, fn=0, tn=0), Counts(tp=0, fp=0, fn=9, tn=9)])
def test_no_floor_is_low_enough_for_an_undefined_result(recipe, counts):
    with pytest.raises(SystemExit):
        recipe("release-gate").gate(counts, precision=0, recall=0)

"""Each procedure that a recipe recommends, carried out on simulated data whose truth is known."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from fourfold import Counts, compare, sample_size
from fourfold.recipes import compare_seeds, scorer


def share_passed(gate, samples, floor):
    def passes(counts):
        try:
            gate(counts, precision=0.5, recall=floor)
        except SystemExit:
            return False
        return True

    return np.mean(list(map(passes, samples)))


def samples_with_recall(recall, positives):
    found = np.random.default_rng(0).binomial(positives, recall, 1_000)
    return (Counts(tp=tp, fp=5, fn=positives - tp, tn=5_000) for tp in found)


@pytest.mark.parametrize(("floor", "positives"), [(0.75, 200), (0.9, 100), (0.6, 30)])
def test_a_model_at_the_floor_seldom_passes_the_gate(recipe, floor, positives):
    gate = recipe("release-gate").gate
    assert share_passed(gate, samples_with_recall(floor, positives), floor) < 0.05


def test_a_test_set_sized_for_power_lets_a_good_model_pass(recipe):
    samples = samples_with_recall(0.85, sample_size(0.85, above=0.75, power=0.9))
    assert 0.88 < share_passed(recipe("release-gate").gate, samples, 0.75) < 0.96


def test_the_gate_needs_the_groups_of_clustered_data(recipe):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(40), 10)
    found = rng.random((300, 400)) < rng.beta(1.5, 0.5, (300, 40))[:, patient]

    def passed(groups):
        samples = (Counts.from_labels(np.ones(400, bool), row, groups=groups) for row in found)
        return share_passed(recipe("release-gate").gate, samples, floor=0.75)

    assert passed(patient) < 0.06
    assert passed(None) > 0.12


def test_a_threshold_tuned_by_cost_is_nearly_the_cheapest(paste):
    """The chance of fraud is known, so each threshold's expected cost is too."""
    population = stats.norm.ppf(np.linspace(0.0001, 0.9999, 5_000))[:, None]
    chance = expit(2 * population[:, 0] - 3)

    def true_cost(flagged):
        return np.where(flagged, 1 - chance, 10 * chance).mean()

    costs = {"fp": 1, "fn": 10}
    scoring = {"minus_cost": scorer("cost", "fraud", **costs)}
    settings = {"scoring": scoring, "costs": costs, "positive": "fraud"}
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(2_000, 1))
        y = np.where(rng.random(2_000) < expit(2 * X[:, 0] - 3), "fraud", "honest")
        data = {"X_train": X, "y_train": y, "X_test": X, "y_test": y, "model": LogisticRegression()}
        ran = paste("scorers#Tune a threshold by cost", **settings, **data)
        tuned, default = (
            true_cost(m.predict(population) == "fraud") for m in (ran.tuned, ran.model)
        )
        assert tuned < 1.1 * true_cost(chance >= 1 / 11) < default


class FixedRule(ClassifierMixin, BaseEstimator):
    """A model that learns nothing, so that its true F1 is known."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0]


def test_pooling_folds_avoids_the_bias_of_their_mean(paste):
    rng, y = np.random.default_rng(0), np.repeat([1, 0], [12, 588])
    recall, false_positive_rate = 0.5, 0.005
    true_f1 = 2 * 12 * recall / (12 + 12 * recall + 588 * false_positive_rate)
    pooled, means = [], []
    for _ in range(100):
        X = (rng.random(600) < np.where(y, recall, false_positive_rate)).astype(int)[:, None]
        ran = paste("folds#Pool the counts across folds", model=FixedRule(), X=X, y=y)
        pooled.append(ran.pooled.f1)
        folds = (test for _, test in ran.splitter.split(X, y))
        means.append(np.mean([Counts.from_labels(y[i], ran.predicted[i]).f1 for i in folds]))
    assert np.mean(pooled) == pytest.approx(true_f1, abs=0.03)
    assert np.mean(means) < true_f1 - 0.07


def test_abstaining_meets_its_target_and_a_threshold_with_no_margin_often_does_not(paste):
    """Confidence is uniform, and an answer's chance of being wrong is a fifth of the doubt."""
    rng, with_margin, without = np.random.default_rng(0), [], []
    for _ in range(150):
        confidence, actual = rng.random(3_000), rng.integers(3, size=3_000)
        predicted = (actual + (rng.random(3_000) < (1 - confidence) / 5)) % 3
        data = {"actual": actual, "predicted": predicted, "confidence": confidence}
        ran = paste("each-class#Abstain when the model is not confident", {"0.99": "0.94"}, **data)
        sweep = ran.by_confidence
        with_margin.append(ran.choice.threshold)
        without.append(sweep.thresholds[sweep.precision >= 0.94][-1])
    accuracy, unguarded = 1 - (1 - np.array([with_margin, without])) / 10
    assert np.mean(accuracy < 0.94) < 0.08
    assert np.mean(unguarded < 0.94) > 0.35


def training_runs(rng, error_rates, seeds, seed_spread, cases=1_000):
    """Each method has hard cases of its own, which all of its runs tend to get wrong."""
    actual = rng.random(cases) < 0.3
    methods = []
    for rate in error_rates:
        difficulty = rng.random(cases)
        draws = np.where(rng.random((seeds, cases)) < 0.7, difficulty, rng.random((seeds, cases)))
        methods.append(actual ^ (draws < rng.normal(rate, seed_spread, (seeds, 1))))
    return actual, *methods


def share_of_winners(test, trials, *settings):
    rng = np.random.default_rng(0)
    results = (test(*training_runs(rng, *settings), metric="f1") for _ in range(trials))
    return np.mean([result.winner is not None for result in results])


over_seeds = partial(compare_seeds, fixed_training_set=True)


@pytest.mark.parametrize("seed_spread", [0, 0.04])
def test_equal_methods_seldom_get_a_winner_over_seeds(seed_spread):
    assert share_of_winners(over_seeds, 200, (0.15, 0.15), 3, seed_spread) < 0.08


def test_stacking_the_runs_without_the_seeds_variance_names_false_winners():
    def stacked(actual, runs_a, runs_b, metric):
        groups = np.tile(np.arange(len(actual)), 3)
        columns = np.tile(actual, 3), runs_a.ravel(), runs_b.ravel()
        return compare(*columns, metric=metric, groups=groups)

    assert share_of_winners(stacked, 100, (0.15, 0.15), 3, 0.04) > 0.25


def test_a_better_method_is_found_over_seeds():
    assert share_of_winners(over_seeds, 30, (0.1, 0.18), 5, 0.015) > 0.85


def trained_over_splits(rng, signals):
    """Each method fits least squares to features of its own, on 240 training cases."""
    y = rng.random(300) < 0.4
    splits = [np.split(rng.permutation(300), [240]) for _ in range(15)]
    methods = []
    for signal in signals:
        X = np.c_[rng.normal(signal * y[:, None], size=(300, 5)), np.ones(300)]
        fits = (np.linalg.lstsq(X[train], y[train])[0] for train, _ in splits)
        methods.append([X[test] @ fit > 0.5 for fit, (_, test) in zip(fits, splits, strict=True)])
    return y, methods, splits


def test_over_splits_equal_methods_seldom_get_a_winner_as_they_would_from_a_plain_t_test():
    rng, corrected, plain = np.random.default_rng(0), [], []
    for _ in range(150):
        y, methods, splits = trained_over_splits(rng, (0.7, 0.7))
        corrected.append(compare_seeds(y, *methods, splits=splits, metric="f1").p_value)
        truths = np.array([y[test] for _, test in splits])
        f1 = 2 * (truths & methods).sum(-1) / (truths.sum(-1) + np.sum(methods, -1))
        plain.append(stats.ttest_rel(*f1).pvalue)
    assert np.mean(np.less(corrected, 0.05)) < 0.08
    assert np.mean(np.less(plain, 0.05)) > 0.2


def test_over_splits_a_better_method_is_found():
    rng = np.random.default_rng(0)
    trials = (trained_over_splits(rng, (0.7, 1.15)) for _ in range(30))
    results = [compare_seeds(y, *runs, splits=splits, metric="f1") for y, runs, splits in trials]
    assert np.mean([result.winner == "b" for result in results]) > 0.8

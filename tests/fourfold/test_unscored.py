"""A case whose score is minus infinity was never scored, and no threshold flags it."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from fourfold import Counts, Sweep, plot

NONE = -math.inf
HALF_SCORED = Sweep.from_scores([1, 1, 0, 1, 1], [0.9, 0.9, 0.2, NONE, NONE])
CASES = st.lists(
    st.tuples(st.booleans(), st.sampled_from([NONE, -1.0, 0.0, 0.5, 2.0]), st.integers(1, 3)),
    min_size=2,
    max_size=12,
)


def test_unscored_positives_are_never_found():
    assert HALF_SCORED.average_precision == 0.5
    assert HALF_SCORED.recall.tolist() == [0, 0.5, 0.5]
    assert HALF_SCORED.unscored == 2
    found = Counts(tp=2, fp=0, fn=2, tn=1)
    assert HALF_SCORED.best_f1().counts == found
    assert HALF_SCORED.cheapest(fp=1, fn=1000).counts == found
    assert HALF_SCORED.within_capacity(5).counts == found
    assert "No score: 2 cases, 2 of them positive." in str(HALF_SCORED)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(CASES, st.sampled_from(["times", "weights", "groups"]))
def test_every_row_and_area_is_that_of_the_scored_cases_among_all(cases, option):
    actual, scores, extra = map(np.array, zip(*cases, strict=True))
    weights = np.ones(len(cases)) if option == "groups" else extra
    halves = (slice(1), slice(1, None))
    sweep = sum(Sweep.from_scores(actual[h], scores[h], **{option: extra[h]}) for h in halves)
    scored = scores > NONE
    assert sweep.thresholds.tolist() == [math.inf, *sorted(set(scores[scored]), reverse=True)]
    assert sweep.unscored == weights[~scored].sum()
    for cut in (*sweep.thresholds, -1e300, NONE):
        assert sweep.at(cut) == Counts.from_labels(
            actual, scored & (scores >= cut), weights=weights
        )
    if actual[scored].any():
        among_scored = metrics.average_precision_score(
            actual[scored], scores[scored], sample_weight=weights[scored]
        )
        share = weights[actual & scored].sum() / weights[actual].sum()
        assert sweep.average_precision == pytest.approx(among_scored * share)
    elif actual.any():
        assert sweep.average_precision == 0
    if len(set(actual)) == 2:
        last = metrics.roc_auc_score(actual, np.fmax(scores, -9), sample_weight=weights)
        assert sweep.roc_auc == pytest.approx(last)


@pytest.mark.parametrize("groups", [None, np.arange(4000) // 10])
def test_no_recall_is_guaranteed_that_needs_an_unscored_case(groups):
    rng = np.random.default_rng(0)
    actual = rng.random(4000) < 0.5
    scores = np.where(rng.random(4000) < 0.3, NONE, rng.normal(4 * actual))
    sweep = Sweep.from_scores(actual, scores, groups=groups)
    with pytest.raises(ValueError, match=r"can guarantee 0\.6.*finds the unscored positives"):
        sweep.for_recall(0.8)
    for choice in (sweep.for_recall(0.6), sweep.for_precision(0.3)):
        assert choice.counts == Counts.from_labels(actual, scores >= choice.threshold)
        assert 0.6 < choice.counts.recall < 0.73


def test_a_sweep_with_no_score_at_all_flags_nothing():
    sweep = Sweep.from_scores([1, 0], [NONE, NONE])
    assert sweep.best_f1().counts == sweep.at(NONE) == Counts(tp=0, fp=0, fn=1, tn=1)
    for guarantee in (sweep.for_recall, sweep.for_precision):
        with pytest.raises(ValueError, match="cannot guarantee"):
            guarantee(0.5)
    with pytest.raises(ValueError, match="no case has a score"):
        plot.roc(sweep)
    plot.matrix(sweep.at(0))
    plt.close("all")


def test_curves_stop_at_the_lowest_score():
    curve, no_skill = plot.precision_recall(HALF_SCORED).lines
    assert max(curve.get_xdata()) == 0.5
    assert no_skill.get_ydata()[0] == 4 / 5
    assert max(plot.roc(HALF_SCORED).lines[0].get_ydata()) == 0.5
    assert min(plot.cost(HALF_SCORED, fp=1, fn=10).lines[0].get_ydata()) == 20
    plt.close("all")

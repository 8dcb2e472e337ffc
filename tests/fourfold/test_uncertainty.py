import math
from operator import attrgetter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from simulations.harness import STUDIES

from fourfold import Average, Confusion, Counts, compare, sample_size
from fourfold.averages import AVERAGES
from fourfold.comparison import OF_A_CLASS
from fourfold.formulas import METRICS
from fourfold.stats.exact import wilson

ONE_CLASS = [name for name in OF_A_CLASS if name in METRICS and name != "accuracy"]
COUNT = st.one_of(st.integers(0, 4), st.integers(0, 10**6))


def recall_interval(hits, trials, confidence=0.95):
    return Counts(tp=hits, fp=0, fn=trials - hits, tn=0).interval("recall", confidence)


def discordant_pairs(only_a, only_b, rows, **options):
    times = [only_a, only_b, rows - only_a - only_b]
    options = {"metric": "accuracy"} | options
    return compare([1, 1, 1], [1, 0, 1], [0, 1, 1], times=times, **options)


@pytest.mark.parametrize(
    ("hits", "trials", "expected"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
        (20, 20, (0.8389, 1)),
        (1, 5, (0.0362, 0.6245)),
    ],
)
def test_published_wilson_intervals(hits, trials, expected):
    assert recall_interval(hits, trials) == pytest.approx(expected, abs=5e-5)


@given(COUNT, COUNT, st.sampled_from([0.5, 0.9, 0.999]))
def test_wilson_agrees_with_scipy(hits, misses, confidence):
    expected = stats.binomtest(hits, hits + misses + 1).proportion_ci(confidence, "wilson")
    assert recall_interval(hits, hits + misses + 1, confidence) == pytest.approx(
        expected, abs=1e-12
    )


def test_published_f1_interval():
    fraud = Counts(tp=600, fp=200, fn=400, tn=998_800)
    assert fraud.interval("f1") == pytest.approx((0.641, 0.691), abs=5e-4)
    assert fraud.interval("fbeta", beta=1) == pytest.approx(fraud.interval("f1"))


def test_published_macro_f1_interval():
    m = Confusion(np.transpose([[2, 2, 2], [5, 70, 2], [0, 2, 15]]))
    low, high = m.interval("macro.f1")
    assert (m.macro.f1, low, high) == pytest.approx((0.689, 0.562, 0.817), abs=5e-4)
    assert (high - low) / 2 / stats.norm.ppf(0.975) == pytest.approx(0.0650, abs=5e-5)


def test_published_mcnemar():
    result = discordant_pairs(16, 6, 161)
    assert result.p_value == pytest.approx(0.052479, abs=5e-7)
    assert result.interval == pytest.approx((-0.0006, 0.127), abs=3e-4)
    assert discordant_pairs(2846, 3174, 50_000).p_value == pytest.approx(2.49e-5, abs=5e-8)


def test_published_sample_size():
    assert sample_size(0.6, margin=0.05) == 369


@pytest.mark.parametrize("expected", [0, 0.5, 0.9, 0.99, 1])
def test_the_sample_size_delivers_its_margin(expected):
    cases = sample_size(expected, margin=0.05)
    low, high = wilson(expected * cases, cases, stats.norm.ppf(0.975))
    assert 0.095 < high - low <= 0.1


@given(COUNT, COUNT, COUNT, COUNT)
def test_every_interval_holds_its_value_and_has_width(tp, fp, fn, tn):
    c = Counts(tp=tp, fp=fp, fn=fn, tn=tn)
    for metric in (*METRICS, "fbeta"):
        options = {"beta": 2} if metric == "fbeta" else {}
        value = c.fbeta(2) if options else getattr(c, metric)
        low, high = c.interval(metric, **options)
        assert math.isnan(low) if math.isnan(value) else low <= value <= high and low < high


@given(st.lists(st.sampled_from([0, 0, 1, 2, 30]), min_size=9, max_size=9).filter(any))
def test_every_average_has_an_interval(cells):
    m = Confusion(np.reshape(cells, (3, 3)))
    for metric in ("accuracy", *AVERAGES):
        low, high = m.interval(metric)
        assert 0 <= low <= attrgetter(metric)(m) <= high <= 1
        assert low < high


def test_counts_from_no_sample_have_no_interval():
    plain = Counts(tp=1, fp=0, fn=1, tn=1)
    for rescaled in [
        (plain + plain.at_prevalence(0.5)).swapped(),
        Counts(tp=0.5, fp=1, fn=1, tn=1),
        Counts(tp=1, fp=1, fn=1, tn=1, reweighted=True),
        (Confusion([[0.5, 1], [1, 1]]) + Confusion([[1]]))[1],
    ]:
        with pytest.raises(ValueError, match="how many cases were sampled"):
            rescaled.interval("f1")


def test_times_are_cases_and_weights_are_not():
    rows, thousands = ([1, 1, 0], [1, 0, 0]), [1000] * 3
    many = Counts.from_labels(*rows, times=thousands).interval("recall")
    assert many == recall_interval(1000, 2000)
    low, high = Counts.from_labels(*rows, weights=thousands).interval("recall")
    assert high - low > 0.6


@given(
    st.integers(0, 40), st.integers(0, 40), st.integers(0, 200), st.sampled_from([0.8, 0.95, 0.99])
)
def test_exact_comparison_agrees_with_scipy_and_itself(only_a, only_b, rest, confidence):
    result = discordant_pairs(only_a, only_b, max(only_a + only_b + rest, 1), confidence=confidence)
    if only_a + only_b:
        assert result.p_value == pytest.approx(stats.binomtest(only_a, only_a + only_b).pvalue)
    assert (result.winner is not None) == (result.p_value < 1 - confidence)
    assert result.interval[0] <= result.difference <= result.interval[1]


def test_the_higher_flag_rate_wins_by_mcnemars_test():
    result = compare([1, 0, 0], [1, 1, 0], [0, 0, 1], metric="flag_rate", times=[10, 10, 6])
    assert result.p_value == pytest.approx(stats.binomtest(20, 26).pvalue)
    assert result.winner == "a"


# These models differ in skill, and flag equally often.
@pytest.mark.parametrize("metric", sorted({"accuracy", *ONE_CLASS, *AVERAGES} - {"flag_rate"}))
def test_verdict_interval_and_p_value_agree(metric):
    verdicts = set()
    for seed in range(30):
        rng = np.random.default_rng(seed)
        actual = rng.integers(3, size=150)
        a, b = (
            np.where(rng.random(150) < s, actual, rng.integers(3, size=150))
            for s in (0.9, 0.9 - seed / 40)
        )
        actual[:2], a[:2], b[:2] = (
            (0, 1),
            (1, 0),
            (1, 0),
        )  # so that no likelihood ratio is 0 or infinite
        result, mirror = (compare(actual, *p, metric=metric, positive=1) for p in [(a, b), (b, a)])
        pick = (lambda m: m[1]) if metric in ONE_CLASS else (lambda m: m)
        values = [attrgetter(metric)(pick(Confusion.from_labels(actual, p))) for p in (a, b)]
        assert result.difference == pytest.approx(values[0] - values[1])
        assert result.interval[0] < result.difference < result.interval[1]
        assert mirror.interval == pytest.approx((-result.interval[1], -result.interval[0]))
        assert (result.winner is not None) == (result.p_value < 0.05)
        assert ("not statistically" in " ".join(str(result).split())) == (result.winner is None)
        verdicts.add(result.winner)
    assert {"a", None} <= verdicts


def test_identical_models_are_not_called_equal():
    result = compare([1, 0, 1], [1, 0, 1], [1, 0, 1], metric="f1")
    assert result.p_value == 1
    assert result.interval[0] < 0 < result.interval[1]
    assert "equal" not in str(result)


@pytest.mark.parametrize("metric", ["f1", "macro.recall", "macro.f1", "balanced_accuracy"])
@pytest.mark.parametrize("discordant", [1, 2, 3, 4])
def test_a_handful_of_discordant_pairs_names_no_winner(metric, discordant):
    assert compare([1, 0], [1, 0], [0, 0], metric=metric, times=[discordant, 997]).winner is None


def test_comparisons_that_cannot_be_made():
    with pytest.raises(TypeError, match="needs metric="):
        compare([1, 0], [1, 0], [0, 0], positive=1)
    with pytest.raises(ValueError, match="did you mean 'a'"):
        compare(*[list("abc")] * 3, metric="f1", positive="A")
    with pytest.raises(ValueError, match="undefined for predicted_b"):
        compare([1, 0], [1, 0], [0, 0], metric="precision")
    with pytest.raises(ValueError, match=r"macro\.f1"):
        compare([0, 1, 2], [0, 1, 2], [0, 1, 1], metric="f1")
    with pytest.raises(ValueError, match=r"did you mean 'macro\.f1'"):
        compare([0], [0], [0], metric="macro_f1")


def test_guarantees_are_kept_and_useful():
    setting = STUDIES["promises"].settings[0] | {"draws": 400}
    found = STUDIES["promises"].run(setting)
    assert found["broken"] <= 0.05 < found["naive_broken"]
    assert found["found"] >= 0.9


def test_an_undefined_average_equals_its_copy():
    first, second = (Average(float("nan"), 0.0, 0.0) for _ in "ab")
    assert first == second != Average(0.0, 0.0, 0.0)
    assert hash(first) == hash(second)

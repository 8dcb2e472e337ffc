"""What must never change a result, over every metric of every kind of result."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from fourfold import Confusion, Counts, PerClass, Sweep, compare
from fourfold.averages import AVERAGES
from fourfold.formulas import METRICS


def of_counts(c):
    return [*(getattr(c, m) for m in METRICS), c.fbeta(2), c.cost(fp=1, fn=3)]


def of_classes(result, names):
    averages = [getattr(getattr(result, k), m) for k, m in (a.split(".") for a in AVERAGES)]
    return averages + [
        value for name in names if name in result for value in of_counts(result[name])
    ]


def counts(a, p, names, **options):
    return Counts.from_labels(names[a % 2], names[p % 2], positive=names[1], **options)


def confusion(a, p, names, **options):
    return Confusion.from_labels(names[a], names[p], **options)


def label_sets(a, p, names, **options):
    sides = ([{names[j] for j in range(3) if code >> j & 1} for code in side] for side in (a, p))
    return PerClass.from_label_sets(*sides, **options)


def sweep(a, p, names, **options):
    return Sweep.from_scores(names[a % 2], p, positive=names[1], **options)


NAMES = np.array(list("abcdef"))


def values(result, names=NAMES):
    if isinstance(result, Sweep):
        return [*np.ravel(of_counts(result)), result.average_precision, result.roc_auc]
    return of_counts(result) if isinstance(result, Counts) else of_classes(result, names)


def assert_same(a, b):
    np.testing.assert_allclose(a, b, atol=1e-12)


@pytest.fixture(params=range(12))
def data(request):
    rng = np.random.default_rng(request.param)
    return rng.integers(6, size=(2, rng.integers(4, 40)))


ALL = pytest.mark.parametrize("make", [counts, confusion, label_sets, sweep])


@ALL
def test_shuffling_rows(make, data):
    shuffled = np.random.default_rng(0).permutation(data, axis=1)
    assert_same(values(make(*data, NAMES)), values(make(*shuffled, NAMES)))


@ALL
def test_renaming_classes(make, data):
    others = np.array([70, -1, 5000, 3, 2, 9])
    assert_same(values(make(*data, NAMES)), values(make(*data, others), others))


@ALL
@pytest.mark.parametrize("option", ["times", "weights"])
def test_times_is_a_repeated_row(make, data, option):
    times = np.arange(data.shape[1]) % 3 + (make is label_sets)
    repeated = make(*data.repeat(times, axis=1), NAMES)
    assert_same(values(make(*data, NAMES, **{option: times})), values(repeated))


@pytest.mark.parametrize("make", [counts, confusion, label_sets])
def test_batches_with_different_classes_add_up(make, data):
    batches = np.array_split(data[:, data[0].argsort()], 4, axis=1)
    total, once = sum(make(*batch, NAMES) for batch in batches), make(*data, NAMES)
    assert total == once
    assert str(total) == str(once)


@ALL
def test_results_pickle_and_are_strict_json(make, data):
    result = make(*data, NAMES)
    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert_same(values(twin), values(result))
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert plain == result.to_dict()
    table = plain.get("classes", plain if make is sweep else [plain])
    assert "precision" in pd.DataFrame(table)


def test_choices_and_comparisons_pickle_and_are_strict_json():
    nothing = Sweep.from_scores([0, 1], [0.9, 0.1]).cheapest(fp=9, fn=1)
    for result in (nothing, compare([1, 0], [1, 1], [1, 0], metric="f1")):
        assert pickle.loads(pickle.dumps(result)) == result
        assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()


def test_swapping_twice_changes_nothing(data):
    c = counts(*data, NAMES)
    assert str(c.swapped().swapped()) == str(c)
    assert_same([c.swapped().precision, c.swapped().mcc], [c.npv, c.mcc])


def test_sums_refuse_to_mix_meanings():
    spam = Counts.from_labels(["spam", "ham"], ["spam", "spam"], positive="spam")
    with pytest.raises(ValueError, match="positive classes differ"):
        spam + spam.swapped()
    with pytest.raises(ValueError, match="negative classes differ"):
        spam + Counts.from_labels(["eggs"], ["eggs"], positive="spam")
    with pytest.raises(TypeError, match="one type"):
        Confusion.from_labels([1], [1]) + Confusion.from_labels(["1"], ["1"])
    with pytest.raises(TypeError):
        Confusion.from_labels([1], [1]) + PerClass.from_label_sets([{1}], [{1}])
    with pytest.raises(TypeError):
        PerClass.from_label_sets([{1}], [{1}]) + Confusion.from_labels([1], [1])


def test_pooled_classes_give_the_micro_average(data):
    m = confusion(*data, NAMES)
    assert sum(m[label] for label in m).f1 == pytest.approx(m.micro.f1)

"""A matrix that was counted elsewhere is refused if it holds no counts, and otherwise accepted."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from fourfold import Confusion

WITH_TOTALS = np.array([[79, 1, 80], [14, 6, 20], [93, 7, 100]])
COUNTS = np.array([[850, 120, 31], [9, 47, 3], [2, 5, 14]])
FORMS = [np.ndarray.tolist, np.array, pd.DataFrame, sparse.csr_array]


def refusal(matrix, **options):
    with pytest.raises(ValueError, match="matrix") as caught:
        Confusion(matrix, **options)
    return str(caught.value)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("table", [WITH_TOTALS, WITH_TOTALS[::-1, ::-1], WITH_TOTALS / 7])
@pytest.mark.parametrize("labels", [None, ["no", "yes"]])
def test_totals_are_refused_and_the_fix_takes_them_off(form, table, labels):
    fix = re.search("pass (.*), or leave", refusal(form(table), labels=labels))[1]
    fixed = eval(fix, {"np": np, "matrix": form(table)})
    assert Confusion(fixed).accuracy == pytest.approx(0.85)


def test_a_class_that_happens_to_equal_the_totals_can_be_vouched_for():
    table = [[1, 0, 1], [0, 1, 1], [1, 1, 2]]
    assert "name every class in labels=" in refusal(table)
    assert Confusion(table, labels=list("abc")).accuracy == 1 / 2
    assert "rename it" in refusal(table, labels=["a", "b", "Total"])
    assert Confusion([[5, 5], [5, 5]]).accuracy == 1 / 2


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("has_empty_class", [False, True])
@pytest.mark.parametrize(
    ("whole", "digits"), [(1, 15), (1, 2), (1, 1), (100, 15), (100, 1), (100, 0)]
)
def test_shares_are_refused_however_they_are_written(form, axis, has_empty_class, whole, digits):
    sizes = COUNTS.sum(axis, keepdims=True)
    shares = (whole * COUNTS / sizes).round(digits)
    message = refusal(form(np.pad(shares, (0, int(has_empty_class)))))
    assert f"multiply each {['column', 'row'][axis]} by its number of cases" in message
    right = np.trace(COUNTS) / COUNTS.sum()
    assert Confusion(shares * sizes).accuracy == pytest.approx(
        right, abs=10**-digits / whole + 1e-9
    )


def test_counts_and_weights_that_look_like_shares_have_a_way_in():
    balanced = np.array([[90.0, 10], [20, 80]])
    assert "pass them as integers" in refusal(balanced)
    assert Confusion(balanced.astype(int)).accuracy == 0.85
    weights = np.array([[89.5, 10.5], [20, 80]])
    assert "divide them by their grand total" in refusal(weights)
    assert Confusion(weights / weights.sum()).accuracy == pytest.approx(169.5 / 200)


def test_ordinary_matrices_pass():
    rng = np.random.default_rng(0)
    for size in rng.integers(2, 8, 200):
        table = rng.poisson(rng.choice([3, 300]) * (1 + 5 * np.eye(size))) + np.eye(size, dtype=int)
        for same in (table, table * 1.0, table * 1.37, table / table.sum()):
            assert Confusion(same).accuracy == pytest.approx(np.trace(table) / table.sum())


def crosstab(side, top):
    return pd.crosstab(pd.Series([1, 1, 1, 0], name=side), pd.Series([1, 0, 0, 0], name=top))


@pytest.mark.parametrize("side", ["output", "prediabetes", "predator", "chat", "y_true", None])
@pytest.mark.parametrize("top", [None, "prediction", "structure", "labelled_by_gpt"])
def test_part_of_a_word_says_nothing_of_an_axis(side, top):
    assert Confusion(crosstab(side, top))[1].recall == 1 / 3


@pytest.mark.parametrize("side", ["y_pred", "ypred", "yHat", "Predicted label", "model_output"])
def test_a_name_that_suggests_predictions_gets_the_way_to_tell(side):
    table = crosstab(side, "other")
    assert f"If {side!r} holds the predictions, pass matrix.T" in refusal(table)
    assert Confusion(table.T)[1].precision == 1 / 3
    assert Confusion(table.rename_axis(index="actual", columns="predicted"))[1].recall == 1 / 3

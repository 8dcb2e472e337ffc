"""Input from which a believable wrong number is one slip away, and its relatives."""

import math
import re
import tracemalloc
from datetime import UTC, datetime
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from scipy import sparse

from fourfold import Confusion, Counts, PerClass, Sweep, compare

counts, confusion, sweep = Counts.from_labels, Confusion.from_labels, Sweep.from_scores
label_sets, items = PerClass.from_label_sets, Counts.from_items


def compared(actual, predicted, metric="macro.f1", **options):
    return compare(actual, predicted, predicted, metric=metric, **options)


def in_sets(count):
    def call(*sides, **options):
        return count(*(pd.Series(side).map(lambda x: {x}) for side in sides), **options)

    return call


typed_items = partial(PerClass.from_items, label=lambda item: item)
OF_MANY_CLASSES = [confusion, compared, in_sets(label_sets), in_sets(typed_items)]
ALL = [*OF_MANY_CLASSES, counts, sweep, in_sets(items), partial(compared, metric="roc_auc")]


@pytest.mark.parametrize("count", ALL)
@pytest.mark.parametrize("moved", ["actual", "predicted", "times", "weights", "groups"])
def test_a_column_in_another_order_is_refused(count, moved):
    columns = {"actual": [1, 0] * 6, "predicted": [1, 0] * 6, "groups": range(12)}
    table = pd.DataFrame(columns).assign(times=2, weights=3)
    given = dict(table) | {moved: table[moved][::-1]}
    with pytest.raises(ValueError, match="different indexes"):
        count(given.pop("actual"), given.pop("predicted"), **given)


@pytest.mark.parametrize("index", [range(2), ["x", "y"], [[1, 1], [3, 4]]])
def test_a_frame_in_another_order_is_refused(index):
    table = pd.DataFrame({"a": [1, 0], "b": [0, 1]}).set_axis(index)
    with pytest.raises(ValueError, match="different indexes"):
        label_sets(table, table.sort_values("a"))


@pytest.mark.parametrize("index", [[7, 0, 4], ["x", "y", "z"], [[1, 1, 2], [3, 4, 3]]])
def test_a_shuffled_subset_pairs_with_a_fresh_index_by_position(index):
    subset, fresh = pd.Series([1, 0, 0], index), pd.Series([1, 0, 0])
    assert counts(subset, fresh).accuracy == counts(fresh, subset).accuracy == 1


TABLE = pd.DataFrame([[5, 1], [2, 7]])
CROSSTAB = pd.crosstab(pd.Series([0, 0, 1]), pd.Series([0, 1, 1]))


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        (TABLE.loc[[1, 0]], None),
        (TABLE[::-1], ["a", "b"]),
        (TABLE[[1, 0]], None),
        (TABLE.set_axis([0, 2], axis=1).set_axis([0, 1]), None),
        (CROSSTAB, [1, 0]),
    ],
)
def test_a_table_whose_edges_disagree_is_refused(table, labels):
    with pytest.raises(ValueError, match="same classes, in one order"):
        Confusion(table, labels)


def test_a_table_whose_edges_agree_keeps_their_names():
    assert Confusion(TABLE.loc[[1, 0], [1, 0]])[0] == Confusion(TABLE)[0]
    assert Confusion(CROSSTAB, ["no", "yes"])["no"].fn == 1
    with pytest.raises(ValueError, match="totals"):
        Confusion(pd.crosstab(*[pd.Series(["a", "a"])] * 2, margins=True))


@pytest.mark.parametrize("frame", [pa.table, pa.record_batch])
def test_a_null_in_an_arrow_table_is_refused_with_its_row(frame):
    broken = frame({"a": pa.array([1, None]).dictionary_encode(), "b": [1, 0]})
    for call in (
        lambda: label_sets(broken, broken),
        lambda: Confusion(broken),
        lambda: counts([1, 0], broken.select(["a"])),
        lambda: counts([1, 0], [1, 0], groups=broken.select(["a"])),
    ):
        with pytest.raises(ValueError, match=r"(\[1\] is missing|is missing in row 1)"):
            call()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_of_one_indicator_is_one_label(frame):
    assert label_sets(frame({"x": [1, 0]}), frame({"x": [1, 1]}))["x"].precision == 0.5


MISREAD = [
    (["yes", "no"], ["Yes", "No"]),
    (["yes", "no"], ["yes ", "no"]),
    (["yes", "no"], ["Yes.", "no"]),
    (["1", "0"], ["TRUE", "FALSE"]),
    (["1", "0"], ["1.0", "0.0"]),
    (["1", "0"], ["0.93", "0,2"]),
    (["1", "0"], ["1e-05", "1"]),
    (["01", "12"], ["1", "12"]),
    (["new york", "rome"], ["new_york", "rome"]),
    (["caf\u00e9", "tea"], ["cafe\u0301", "tea"]),
    (["cat", "dog"], ["cat", "NA"]),
    (["cat", "dog"], ["cat", "?"]),
    (["cat", ""], ["cat", "cat"]),
    (["cat", "#N/A"], ["cat", "#N/A"]),
    (["cat", "dog", "NA"] * 7, ["cat", "dog", "NA"] * 7),
    (["1", "0", "null"] * 7, ["1", "0", "0"] * 7),
    (["-", "cat", "dog"], ["-", "cat", "cat"]),
    (["None", "mild", "severe"], ["None", "mild", "mild"]),
    ([0, 1, -100], [0, 1, 1]),
]


@pytest.mark.parametrize("count", OF_MANY_CLASSES)
@pytest.mark.parametrize(("actual", "predicted"), MISREAD)
def test_labels_that_look_misread_are_refused_unless_listed(count, actual, predicted):
    with pytest.raises(ValueError, match="labels="):
        count(actual, predicted)
    classes = sorted({*actual, *predicted})
    result = count(actual, predicted, labels=classes)
    assert count is compared or list(result) == classes


def test_two_spellings_are_refused_in_every_column(wrap):
    for count in (confusion, partial(counts, positive="yes")):
        with pytest.raises(ValueError, match="look like one label"):
            count(wrap(["yes", "no"]), wrap(["Yes", "No"]))


@pytest.mark.parametrize(
    "labels",
    [
        ["NA", "EU"] * 20,
        ["None", "Mild"] * 20,
        ["+", "-"] * 20,
        ["C", "C++", "C#"],
        [".", "...", "_"],
        ["-1", "1", "10", "1.5"],
        ["date", "total"] * 20,
        ["(none)", "sum", "Total loss"],
    ],
)
def test_real_classes_that_resemble_mistakes_pass(labels):
    assert set(confusion(labels, labels[::-1])) == set(labels)


@pytest.mark.parametrize("count", [label_sets, items, typed_items, compared])
@pytest.mark.parametrize("rows", [list, pd.Series, pl.Series, pa.array])
def test_sequences_are_not_sets(count, rows):
    with pytest.raises(ValueError, match="actual has a repeat in row 1"):
        count(rows([["O"], ["B-PER", "O", "O"]]), rows([["O"], ["O", "B-PER"]]))


@pytest.mark.parametrize("count", [items, typed_items, partial(compared, metric="f1")])
@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ([[1, 0], [0, 1]] * 6, [[0, 1], [1, 0]] * 6),
        ([[1], [0]] * 6, [[1], [1]] * 6),
        ([("PER", 0, 2), ("LOC", 4, 5)] * 6, [("PER", 0, 3), ("LOC", 4, 5)] * 6),
        ([(0, 2), (4, 5)] * 6, [(0, 3), (4, 5)] * 6),
        ([{"d1": 0, "d2": 1}] * 12, [{"d1": 0.9}] * 12),
        ([pd.DataFrame({"start": [1]})] * 12, [pd.DataFrame({"start": [7]})] * 12),
        ([{("a", math.nan)}] * 12, [{("a", float("nan"))}] * 12),
        ([{1, 2}] * 12, [{"1", "2"}] * 12),
    ],
)
def test_what_is_not_rows_of_items_is_refused(count, actual, predicted):
    with pytest.raises((ValueError, TypeError), match=r"^actual "):
        count(actual, predicted)


def test_labels_names_the_columns_of_an_array_or_is_refused():
    actual, predicted = np.eye(3), np.tri(3)
    assert label_sets(actual, predicted, labels=[2, 3, 1])[2].fp == 2
    frame = pd.DataFrame(actual, columns=list("abc"))
    assert label_sets(frame, predicted, labels=list("abc"))["a"].fp == 2
    for sides, labels in [
        ((actual, predicted), [2, 0, 1]),
        ((sparse.csr_array(actual), predicted), [2, 0, 1]),
        ((frame, predicted), list("cab")),
        ((pd.DataFrame(actual)[[2, 0, 1]], predicted), None),
    ]:
        for count in (label_sets, compared):
            with pytest.raises(ValueError, match="columns"):
                count(*sides, labels=labels)


M = confusion(["a", "a", "b", "b", "others"], ["a", "b", "b", "others", "others"])


@pytest.mark.parametrize("result", [M, M.only(["a"]), M["a"], M["others"], sweep([1, 0], [2, 1])])
@pytest.mark.parametrize("add", [sum, np.sum, lambda both: pd.Series(both).sum()])
def test_every_way_to_add_gives_the_sum(result, add):
    total = add([result, result])
    assert total == result + result
    assert np.all(total.total == 2 * result.total)


def test_sums_that_mean_nothing():
    for label in M:
        with pytest.raises(ValueError, match="classes differ"):
            M[label] + M[label].swapped()
    pooled = sum(M[label] for label in M)
    assert pooled.f1 == M.accuracy == 0.6
    assert math.isnan(pooled.accuracy)
    assert math.isnan((pooled + pooled).specificity)
    with pytest.raises(ValueError, match="classes differ"):
        sweep([1, 0], [2, 1]) + sweep([1, 0], [2, 1], positive=0)
    with pytest.raises(ValueError, match="items"):
        items([{1}], [{2}]) + counts([1], [0])
    with pytest.raises(ValueError, match="items"):
        typed_items([{1}], [{2}]) + label_sets([{1}], [{2}])


SCORES = [0.9, 0.7, 0.4, 0.2, 0.1]
COLUMNS = {
    **{dtype: np.array(SCORES, dtype) for dtype in ("f2", "f4")},
    **{
        f"pandas {dtype}": pd.Series(
            np.array(SCORES, "f2") if "half" in dtype else SCORES, None, dtype
        )
        for dtype in ("float32", "Float32", "float32[pyarrow]", "halffloat[pyarrow]")
    },
    "pandas array": pd.array(SCORES, "float32[pyarrow]"),
    "pandas column": pd.DataFrame({"x": SCORES}, dtype="float32[pyarrow]"),
    "pandas objects": pd.Series(list(np.float32(SCORES)), dtype=object),
    **{f"polars {dtype}": pl.Series(SCORES).cast(dtype) for dtype in (pl.Float32, pl.Float16)},
    "arrow": pa.array(SCORES, pa.float32()),
}


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("kind", [float, np.float32, np.float64])
def test_a_threshold_flags_what_the_columns_own_library_flags(name, kind):
    scores = COLUMNS[name]
    result = sweep([1, 0, 1, 0, 1], scores)
    for cut in map(kind, [*SCORES, 0.70000001, *result.thresholds[1:].tolist()]):
        flagged = np.sum(
            np.array(pc.greater_equal(scores, cut) if name == "arrow" else scores >= cut)
        )
        assert result.at(cut).flagged == (result + result).at(cut).flagged / 2 == flagged
    assert (result.at(1e300).flagged, result.at(-1e300).flagged) == (0, 5)


def test_large_counts_do_not_wrap_round():
    result = sweep([1, 0, 1, 0], [4, 3, 2, 1], times=[10**10] * 4)
    assert result.cost(fp=1, fn=10**9)[0] == result.at(5).cost(fp=1, fn=10**9) == 2e19
    assert result.cheapest(fp=1, fn=10**9).threshold == 2
    assert (result.mcc[1], result.kappa[1]) == pytest.approx((3**-0.5, 0.5))
    matrix = Confusion(np.array([[3, 1], [1, 3]]) * 10**14)
    assert (matrix.kappa, matrix.mcc, matrix[0].mcc) == pytest.approx((0.5,) * 3)
    assert counts([1] * 2, [1] * 2, times=np.array([200, 200], np.uint8)).tp == 400


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
def test_sparse_is_the_same_as_dense(layout, kind):
    actual, predicted = np.eye(3), np.tri(3)
    thin = [kind(side).asformat(layout) for side in (actual, predicted)]
    assert label_sets(*thin) == label_sets(thin[0], predicted) == label_sets(actual, predicted)
    assert Confusion(thin[1]) == Confusion(predicted)
    assert counts(kind(actual[:, :1]).asformat(layout), sparse.coo_array([1, 1, 0])).fp == 1


def test_a_sparse_confusion_matrix_takes_memory_for_its_stored_cells_alone():
    diagonal = sparse.eye_array(30_000, dtype=int) + sparse.eye_array(30_000, k=1, dtype=int)
    tracemalloc.start()
    result = Confusion(diagonal)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result[7] == Counts(tp=1, fp=1, fn=1, tn=59_996)
    assert peak < 20e6


@pytest.mark.parametrize("table", [[[1, 0], [0, -1]], [[1, 0], [math.nan, 1]], [[1, 0, 0]]])
def test_a_sparse_confusion_matrix_is_refused_as_a_dense_one_is(table):
    with pytest.raises(ValueError, match="matrix") as dense:
        Confusion(np.array(table, float))
    with pytest.raises(ValueError, match=re.escape(str(dense.value))):
        Confusion(sparse.csr_array(table))


def test_a_sparse_matrix_is_read_as_it_would_be_made_dense():
    stored_zero = sparse.csr_array(([1, 0], [0, 1], [0, 2]), shape=(1, 2))
    assert label_sets(stored_zero, np.array([[1, 0]])).micro.f1 == 1
    assert stored_zero.nnz == 2
    twice = sparse.csr_array(([1, 1], [0, 0], [0, 2]), shape=(1, 2))
    with pytest.raises(ValueError, match="not 0 or 1"):
        label_sets(twice, twice)


@pytest.mark.parametrize("options", [{}, {"weights": [1, 1, 1, 1]}, {"groups": [1, 2, 3, 4]}])
def test_minus_infinity_ranks_last(wrap, options):
    result = sweep([1, 0, 1, 0], wrap([-0.1, -math.inf, -math.inf, -1e300]), **options)
    assert result.roc_auc == sweep([1, 0, 1, 0], [3, 1, 1, 2]).roc_auc
    assert (result.at(-1e308).flagged, result.at(-math.inf).flagged) == (2, 2)
    assert result.cheapest(fp=1, fn=9).to_dict()["threshold"] == -0.1


def test_fractions_are_classes_once_listed(wrap):
    result = confusion(wrap([0.5, 1.0, 1.5]), wrap([0.5, 1.5, 1.5]), labels=[0.5, 1, 1.5])
    assert (result[1.5].precision, result.only([0.5]).macro.f1) == (0.5, 1)


NOON = [datetime(2024, 1, day, 12) for day in (1, 2, 1)]


@pytest.mark.parametrize(
    "values",
    [
        NOON,
        [moment.replace(tzinfo=UTC) for moment in NOON],
        [moment.date() for moment in NOON],
        [moment - NOON[1] for moment in NOON],
    ],
)
@pytest.mark.parametrize("column", [pd.Series, pd.Index, pl.Series, pa.array])
def test_dates_are_classes_that_the_users_own_values_index(values, column):
    dates = column(values)
    result = confusion(dates, values[:2] + values[1:2], labels=dates.unique())
    assert result[values[0]].recall == result.only([values[0]]).macro.recall == 0.5
    assert [result[label].tp for label in pd.Series(values).to_numpy()] == [1, 1, 1]
    assert counts(dates, dates, positive=values[0]).tp == 2


def test_sweeps_of_the_same_rows_are_equal():
    first, second = sweep([1, 0, 1], [3, 2, 1]), sweep([1, 1, 0], np.array([1.0, 3, 2]))
    assert len({first, second}) == 1
    assert first != sweep([1, 1, 0], [3, 2, 1])

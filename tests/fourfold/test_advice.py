"""Each refusal says what to do, and doing that gives the right value."""

import math
import re
from ast import literal_eval
from dataclasses import astuple
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from fourfold import Confusion, Counts, PerClass, Sweep, compare

counts, confusion, sweep = Counts.from_labels, Confusion.from_labels, Sweep.from_scores
label_sets, items = PerClass.from_label_sets, Counts.from_items


def refused(call, *args, **options):
    """The message, which is short enough to read."""
    with pytest.raises((ValueError, TypeError, KeyError)) as caught:
        call(*args, **options)
    message = caught.value.args[0]
    assert len(message) <= 500
    assert "\n" not in message
    return message


def says(message, *advice):
    assert [piece for piece in advice if piece not in message] == [], message


TAGS = [["B-PER", "I-PER", "O", "O"], ["B-LOC"]], [["B-PER", "O", "O", "O"], ["B-LOC"]]


@pytest.mark.parametrize("count", [counts, confusion, label_sets, items])
def test_tags_for_each_sentence(count):
    says(refused(count, *TAGS), "in row 0", "join the rows", "pass spans to from_items")
    tokens = ([tag for row in side for tag in row] for side in TAGS)
    assert confusion(*tokens).accuracy == 4 / 5
    spans = [{("PER", 0, 2)}, {("LOC", 0, 1)}], [{("PER", 0, 1)}, {("LOC", 0, 1)}]
    assert items(*spans).f1 == 1 / 2


def test_repeats():
    words = [["a", "a", "b"]], [["a", "b", "c"]]
    says(refused(items, *words), "pass sets", "(item, 1) and (item, 2)")
    assert items(*([set(row) for row in side] for side in words)).recall == 1
    assert items([[("a", 1), ("a", 2), ("b", 1)]], [[("a", 1), ("b", 1), ("c", 1)]]).recall == 2 / 3


MASKS = np.array([[[0, 0, 1], [0, 1, 1]], [[0, 1, 1], [0, 0, 1]]])


def test_tables_where_a_column_is_wanted():
    says(refused(counts, *MASKS), "ravel()", "argmax(axis=1)", "from_label_sets, after a threshold")
    assert counts(*(mask.ravel() for mask in MASKS)).f1 == 2 / 3
    one_hot, scores = np.eye(2), np.array([[0.7, 0.3], [0.6, 0.55]])
    assert confusion(one_hot.argmax(axis=1), scores.argmax(axis=1)).accuracy == 1 / 2
    says(refused(label_sets, one_hot, scores), "predicted[:, 0]", "in row 0", "apply a threshold")
    says(refused(label_sets, one_hot, scores.tolist()), "predicted", "row 0", "apply a threshold")
    assert label_sets(one_hot, scores >= 0.5).micro.precision == 2 / 3
    says(refused(sweep, [0, 1], scores), "scores[:, 1]", "a sweep for each column", "ravel()")
    assert [sweep(one_hot[:, j], scores[:, j]).roc_auc for j in (0, 1)] == [1, 1]
    assert sweep(one_hot.ravel(), scores.ravel()).roc_auc == 3 / 4


@pytest.mark.parametrize("count", [label_sets, items])
def test_zeros_and_ones_as_lists(count):
    says(refused(count, *MASKS.tolist()), "a set for each row", "NumPy array")
    assert label_sets(*MASKS).micro.f1 == 2 / 3
    assert items([{0, 1}], [{1}]).recall == 1 / 2


def test_one_row_of_items_passed_as_all_the_rows():
    documents = ["d1", "d2"], ["d2", "d3"]
    spans = [("PER", 0, 2), ("LOC", 4, 5)], [("PER", 0, 3), ("LOC", 4, 5)]
    for actual, predicted in (documents, spans, map(set, documents)):
        says(refused(items, actual, predicted), "pass [actual]")
        assert items([actual], [predicted]).f1 == 1 / 2


def test_rows_kept_under_keys():
    actual, predicted = {"q1": {"a"}, "q2": {"b"}}, {"q2": {"b"}, "q1": {"a"}}
    says(refused(items, actual, predicted), "[actual[key] for key in keys]", "the same keys")
    assert items(*([side[key] for key in actual] for side in (actual, predicted))).f1 == 1
    judged = [{"a": 1, "b": 0}]
    says(refused(items, judged, [{"a"}]), "only the keys that count")
    assert items([{key for key in row if row[key]} for row in judged], [{"a"}]).recall == 1


def test_rows_and_items_of_the_wrong_form():
    says(refused(items, [{1}, {2}], [{1}, None]), "predicted", "row 1", "may be empty")
    says(refused(items, [{1}, {2}], [{1}, {None}]), "predicted", "row 1", "take it out of the row")
    says(refused(items, [{1}, {2}], [{"1"}, set()]), "one form")
    says(refused(items, pd.DataFrame({"x": [{1}]}), [{1}]), "pass its column")
    assert items([{1}, {2}], [{1}, set()]).recall == 1 / 2
    says(refused(items, [[], [["a", 1]]], [[], []]), "actual", "row 1", "a string or a tuple")
    says(refused(label_sets, [{("a", 1)}], [{("a", 1)}]), "pass spans to from_items")
    says(refused(PerClass.from_items, [[]], [[]], label="type"), "lambda span: span[0]")
    assert PerClass.from_items([[("a", 1)]], [[("a", 1)]], label=lambda s: s[0])["a"].tp == 1


def test_a_blank_in_a_set_is_taken_out_and_its_row_kept():
    message = refused(label_sets, [["a"], [""]], [["a"], ["a"]])
    says(message, "actual has '' (str) in row 1", "take it out of the rows that hold it")
    assert label_sets([["a"], []], [["a"], ["a"]]).micro.precision == 1 / 2


def test_a_class_that_labels_leaves_out():
    actual, predicted = list("OOOOPL"), list("OOOPPO")
    says(refused(confusion, actual, predicted, labels=["P", "L"]), "row 0", "list it", "only()")
    assert confusion(actual, predicted, labels=list("PLO")).only(["P", "L"]).micro.f1 == 1 / 2
    sets = [{"a"}, {"a"}], [{"a"}, {"b"}]
    for count, options in [(label_sets, {}), (PerClass.from_items, {"label": str})]:
        says(refused(count, *sets, labels=["a"], **options), "predicted has 'b' (str) in row 1")
        assert count(*sets, labels=["a", "b"], **options).only(["a"]).micro.recall == 1 / 2
    frame = pd.DataFrame({"a": [1], "b": [0]})
    says(refused(label_sets, frame, frame, labels=["a"]), "actual has a column 'b'")


def test_an_unlisted_label_that_is_no_new_class():
    listed = ["caf\u00e9", "tea"]
    message = refused(confusion, listed, ["cafe\u0301", "tea"], labels=listed)
    says(message, r"'caf\xe9' and 'cafe\u0301'", "spell it one way")
    says(refused(confusion, listed, ["", "tea"], labels=listed), "count it as wrong")
    assert confusion(listed, ["tea", "tea"], labels=listed).accuracy == 1 / 2


@pytest.mark.parametrize("labels", [None, [0, 1]])
def test_padding(labels):
    actual, predicted = np.array([[0, 1, 1, -100, -100], [0, 1, 0, 0, 1]])
    says(refused(confusion, actual, predicted, labels=labels), "row 3", "where actual has it")
    kept = actual != -100
    assert confusion(actual[kept], predicted[kept], labels=labels).macro.f1 == 2 / 3


def test_what_a_model_did_not_answer():
    for missing in (None, math.nan):
        says(refused(counts, [1, 1, 0, 0], [1, missing, 0, 0]), "row 1", "flatter", "opposite")
    assert counts([1, 1, 0, 0], [1, 0, 0, 0]).recall == 1 / 2
    says(refused(confusion, list("abc"), ["a", "", "c"]), "row 1", "flatter", "a new label")
    assert confusion(list("abc"), ["a", "no answer", "c"]).accuracy == 2 / 3
    verdicts = pd.Series([1, None])
    says(refused(confusion, [1, 2], verdicts), "of the same type, such as -1")
    assert confusion([1, 2], verdicts.fillna(-1)).accuracy == 1 / 2
    says(refused(sweep, [1, 1, 0], [0.9, None, 0.2]), "row 1", "flatter", "-math.inf")
    assert sweep([1, 1, 0], [0.9, -math.inf, 0.2]).roc_auc == 1 / 2
    says(refused(counts, [1, None], [1, 1]), "actual", "drop that row from every argument")


def assert_every_metric(result, actual, predicted, labels):
    """Each class and each average has the values that scikit-learn gives for these classes."""
    values = partial(metrics.precision_recall_fscore_support, actual, predicted, labels=labels)
    assert list(result) == labels
    for label, *expected, _ in zip(labels, *values(), strict=True):
        found = result[label]
        assert [found.precision, found.recall, found.f1] == pytest.approx(expected)
    for kind in ("macro", "weighted", "micro"):
        assert astuple(getattr(result, kind)) == pytest.approx(values(average=kind)[:3])


@pytest.mark.parametrize(("classes", "new"), [([0, 1, 2], -1), (["a", "b", "c"], "no answer")])
def test_an_unanswered_row_among_many_classes(classes, new):
    actual = pd.Series(classes * 333 + classes[:1])
    predicted = actual.mask(actual.index == 5)
    says(refused(confusion, actual, predicted), "row 5", repr(new), "result.without([-1])")
    predicted = predicted.fillna(new)
    result = confusion(actual, predicted)
    assert result.accuracy == 0.999
    assert result.without([new]).macro.f1 == pytest.approx(0.9995, abs=1e-5)
    assert_every_metric(result.without([new]), actual, predicted, classes)


def test_a_blank_in_both_columns_is_dropped_only_where_the_truth_is_unknown():
    actual, predicted = np.array([["a", "b", "", "a"], ["a", "b", "a", ""]], object)
    says(refused(confusion, actual, predicted), "drop the rows where actual has it")
    actual, predicted = actual[actual != ""], predicted[actual != ""]
    says(refused(confusion, actual, predicted), "the opposite of the actual class")
    assert confusion(actual, np.where(predicted == "", "b", predicted)).accuracy == 2 / 3


def test_an_unanswered_row_among_two_classes_is_never_right():
    actual, predicted = pd.Series([1, 1, 0, 0]), pd.Series([1, None, None, 0])
    says(refused(counts, actual, predicted), "With two classes, fill in the opposite of the actual")
    assert counts(actual, predicted.fillna(1 - actual)) == Counts(tp=1, fp=1, fn=1, tn=1)


@pytest.mark.parametrize(
    ("codes", "model_codes", "positive"),
    [
        ((0, 255), (0, 1), None),
        ((0, 255), (False, True), 255),
        ((-1, 1), (0, 1), None),
        ((1, 2), (0, 1), None),
        (("ok", "fraud"), ("LABEL_0", "LABEL_1"), "fraud"),
    ],
)
def test_columns_in_different_codes(codes, model_codes, positive):
    real, flagged = [0] * 6 + [1] * 4, [0] * 5 + [1] * 3 + [0] * 2
    columns = {"actual": np.take(codes, real), "predicted": np.take(model_codes, flagged)}
    message = refused(counts, **columns, positive=positive)
    says(message, "different codes")
    advised = re.search(r"as in (actual == .+) and (predicted == .+?),", message).groups()
    known = codes[1], model_codes[1]  # by the user, where the codes themselves do not show it
    advised = (
        x.replace("<its positive label>", repr(y)) for x, y in zip(advised, known, strict=True)
    )
    assert counts(*(eval(code, columns) for code in advised)) == Counts(tp=2, fp=1, fn=2, tn=5)


@pytest.mark.parametrize(
    "classes", [["A", "a"], ["None", "mild", "severe"], ["", "x"], ["01", "1"], [-100, 0, 100]]
)
def test_real_classes_that_look_like_mistakes(classes):
    actual, predicted = classes * 3, classes * 2 + classes[::-1]
    pasted = literal_eval(re.search(r"labels=(\[.*?\])", refused(confusion, actual, predicted))[1])
    assert_every_metric(confusion(actual, predicted, labels=pasted), actual, predicted, classes)


def test_a_list_too_long_to_paste():
    classes = ["A", "a", *(f"class {i}" for i in range(100))]
    says(refused(confusion, classes, classes), "list every class in labels=")


def test_scores_where_labels_are_wanted():
    says(refused(counts, [1, 0], [0.8, 0.6]), "apply a threshold", "Sweep.from_scores", "== label")
    says(refused(confusion, ["1", "0"], ["0.8", "0.6"]), "convert it to a number", "threshold")
    assert counts([1, 0], np.array([0.8, 0.6]) >= 0.7).f1 == sweep([1, 0], [0.8, 0.6]).roc_auc == 1
    stars = np.array([[0.5, 1], [0.5, 0.5]])
    assert confusion(*stars, labels=[0.5, 1])[0.5] == counts(*(stars == 0.5))


def test_scores_that_cannot_be_ranked_as_they_are():
    says(refused(sweep, [1, 0], ["10", "9"]), "convert the column to numbers")
    says(refused(sweep, [1, 0], [math.inf, 9]), "a value above all the others")
    says(refused(sweep, [1, 0], [2**60 + 1, 2**60]), "ranks")
    says(refused(sweep, [1, 0], [[0.3], [0.2, 0.1]]), "join them into one column")
    result = sweep([1, 0], [10, 9])
    assert result.roc_auc == 1
    says(refused(result.at, result.best_f1()), "choice.threshold")
    says(refused(result.at, math.nan), "math.inf")
    assert (result.at(result.best_f1().threshold).f1, result.at(math.inf).flagged) == (1, 0)


def test_spellings_and_types():
    actual, predicted = np.array([["a", "b"], ["A", "b"]])
    says(refused(confusion, actual, predicted), "spell it one way", "labels=", "column == label")
    assert confusion(actual, np.strings.lower(predicted)).accuracy == 1
    assert confusion(actual, predicted, labels=["a", "A", "b"]).accuracy == 1 / 2
    assert counts(actual == "a", predicted == "a").recall == 0
    says(refused(confusion, [0, 1], ["0", "1"]), "Map each spelling to its class")


def test_which_class_is_positive():
    actual, predicted = np.array([["ham", "spam", "spam"], ["ham", "spam", "ham"]])
    says(refused(counts, actual, predicted), "positive='spam' or positive='ham'")
    says(refused(counts, actual, predicted, positive="span"), "did you mean 'spam'?")
    says(refused(counts, actual, predicted, positive=["spam"]), "one label")
    assert counts(actual, predicted, positive="spam").recall == 1 / 2
    says(refused(counts, ["ham"], ["ham"]), "or the class that these rows lack")
    assert counts(["ham"], ["ham"], positive="spam").tn == 1
    actual, predicted = np.array([[0, 1, 2], [0, 1, 1]])
    says(refused(counts, actual, predicted), "Confusion.from_labels, and index it")
    assert confusion(actual, predicted)[1].precision == 1 / 2
    says(refused(sweep, actual, [3, 2, 1]), "actual == label", "actual == predicted")
    assert sweep(actual == 1, [3, 2, 1]).roc_auc == 1 / 2
    assert sweep(actual == predicted, [3, 2, 1]).roc_auc == 1


def test_rows_out_of_step():
    table = pd.DataFrame({"y": [1, 0, 1], "s": [0.9, 0.1, 0.8]})
    actual, scores = table.y, table.s.sort_values()
    says(refused(sweep, actual, scores), "scores.loc[actual.index]", "scores.to_numpy()")
    assert sweep(actual, scores.loc[actual.index]).roc_auc == 1
    actual, scores = actual[scores.index], scores.reset_index(drop=True)
    says(refused(sweep, actual, scores), "in the same order already")
    assert sweep(actual, scores.to_numpy()).roc_auc == 1
    assert ".loc" not in refused(sweep, actual, scores.set_axis([7, 8, 9]))


SITES = pd.DataFrame(
    {"y": [1, 0, 1, 0, 0, 1], "s": [0.9, 0.1, 0.4, 0.2, 0.7, 0.8], "site": list("bababa")}
).assign(shift=list("xyyxxy"))


@pytest.mark.parametrize("index", [None, [9, 4, 7, 1, 3, 8], [list("ppqqrr"), [1, 2] * 3]])
@pytest.mark.parametrize("keys", ["site", ["site", "shift"]])
@pytest.mark.parametrize("moved", ["actual", "predicted"])
def test_a_column_made_by_groupby(index, keys, moved):
    table = SITES if index is None else SITES.set_axis(index)
    columns = {"actual": table.y, "predicted": table.s > 0.5}
    columns[moved] = table.assign(x=columns[moved]).groupby(keys).x.apply(lambda column: column)
    message = refused(counts, **columns)
    assert "to_numpy" not in message
    columns[moved] = eval(message.rpartition("; pass ")[2], dict(columns))
    assert counts(**columns) == Counts(tp=2, fp=1, fn=1, tn=2)


def test_a_column_made_by_groupby_from_a_table_whose_index_repeats():
    def columns(table):
        return table.y, table.groupby("site").s.apply(lambda scores: scores > 0.5)

    table = pd.concat([SITES, SITES])
    says(refused(counts, *columns(table)), "reset_index(drop=True) on the table")
    actual, predicted = columns(table.reset_index(drop=True))
    says(refused(counts, actual, predicted), "predicted.droplevel([0]).loc[actual.index]")
    assert counts(actual, predicted.droplevel([0]).loc[actual.index]).f1 == 2 / 3


@pytest.mark.parametrize(
    "names",
    [
        ("actual", "predicted"),
        ("y_true", "y_pred"),
        ("Reference", "Prediction"),
        ("label", "predicted_label"),
        ("species", "y_hat"),
        ("gold", "judge"),
    ],
)
def test_a_crosstab_the_wrong_way_round(names):
    actual, predicted = map(pd.Series, ([1, 1, 1, 0], [1, 0, 0, 0]))
    table = pd.crosstab(predicted.rename(names[1]), actual.rename(names[0]))
    says(refused(Confusion, table), "pass matrix.T", "rename_axis(index='actual', columns=")
    assert_every_metric(Confusion(table.T), actual, predicted, [0, 1])
    vouched = table.rename_axis(index="actual", columns="predicted")
    assert Confusion(vouched) == confusion(predicted, actual)


def test_a_word_where_a_column_is_wanted():
    says(refused(confusion, [1], [1], weights="quadratic"), "weighted kappa", "cohen_kappa_score")
    says(refused(counts, SITES.y, SITES.y, groups="site"), "table['site']")
    assert counts(SITES.y, SITES.y, groups=SITES["site"]).to_dict()["groups"] == 2


def test_tables_of_counts():
    actual, predicted = pd.Series(list("aabc")), pd.Series(list("aabb"))
    right, classes = confusion(actual, predicted), list("abc")
    table = pd.crosstab(actual, predicted)
    says(refused(Confusion, table), "reindex(index=classes, columns=classes, fill_value=0)")
    table = table.reindex(index=classes, columns=classes, fill_value=0)
    assert Confusion(table) == right
    says(refused(Confusion, table.add_prefix("said ")), "matrix.to_numpy() with labels=")
    assert Confusion(table.add_prefix("said ").to_numpy(), labels=classes) == right
    says(refused(Confusion, table.where(table > 0)), "write 0")
    assert Confusion(table.where(table > 0).fillna(0)) == right
    says(refused(Confusion, actual, predicted), "Confusion.from_labels")
    says(refused(Confusion, pd.crosstab(actual, actual, margins=True)), "leave out margins=True")
    says(refused(Confusion, table * 1e16), "scale it down")


def test_naming_and_ordering_columns():
    actual, predicted, order = np.eye(3), np.tri(3), [2, 0, 1]
    says(refused(label_sets, actual, predicted, labels=order), "data frames", "only()")
    named = label_sets(*(pd.DataFrame(side, columns=order) for side in (actual, predicted)))
    ordered = label_sets(actual, predicted).only(order)
    assert (named[2].fp, ordered[2].fp, list(ordered)) == (2, 0, order)
    says(refused(label_sets, actual, predicted, labels=[0, 1]), "name every column", "only()")
    frame = pd.DataFrame(actual, columns=list("cab"))
    says(refused(label_sets, frame, predicted), "name an array's in labels=")
    assert label_sets(frame, predicted, labels=frame.columns)["c"].fp == 2


def test_amounts():
    says(refused(counts, [1, 1], [1, 0], times=[1.5, 0.5]), "pass it as weights=")
    assert counts([1, 1], [1, 0], weights=[1.5, 0.5]).recall == 3 / 4
    for scale in (1e-200, 1e200):
        weights = np.array([3, 1]) * scale
        says(refused(counts, [1, 1], [1, 0], weights=weights), "divide it by its mean")
        assert counts([1, 1], [1, 0], weights=weights / weights.mean()).recall == pytest.approx(
            0.75
        )
    rows = [1, 1], [1, 0], [1, 1]
    says(refused(compare, *rows, metric="recall", sample_weight=[3, 1]), "write weights=")
    assert compare(*rows, metric="recall", weights=[3, 1]).a == 3 / 4


def test_the_interval_of_weighted_counts_rests_on_the_rows_and_not_their_weights():
    says(refused(Counts(tp=7500.5, fp=0, fn=2500.5, tn=0).interval, "recall"), "with any weights=")
    rows = [1] * 4, [1, 1, 1, 0]
    found = counts(*rows, weights=[2500.25] * 4).interval("recall")
    assert found == pytest.approx(counts(*rows).interval("recall"), abs=0.1)


def test_groups():
    first, second = [1, 1, 2], ["a", "a", "a"]
    for groups in (pd.DataFrame({"x": first, "y": second}), [[1, "a"], [1, "a"], [2, "a"]]):
        says(refused(counts, [1] * 3, [1] * 3, groups=groups), "list(zip(first, second))")
    result = counts([1] * 3, [1] * 3, groups=list(zip(first, second, strict=True)))
    assert result.to_dict()["groups"] == 2
    says(refused(result.interval, "recall"), "there are 2; collect more groups")
    says(refused(items([{1}], [{1}]).interval, "recall"), "collect more rows")
    for blank in (None, "", "nan"):
        says(refused(counts, [1, 1], [1, 1], groups=["a", blank]), "row 1", "an ID of its own")
    groups = ["nan", "bob", "nan"]
    says(refused(counts, first, first, groups=groups), "[f'id {group}' for group in groups]")
    named = confusion(first, first, groups=[f"id {group}" for group in groups])
    assert named.to_dict()["sample"]["groups"] == 2
    says(refused(sum, [result, counts([1], [1])]), "give every batch groups=")
    assert (result + counts([1], [1], groups=[(3, "a")])).to_dict()["groups"] == 3


def test_sums():
    says(refused(sum, [counts([1], [0]), counts([1], [0], positive=0)]), "the same positive=")
    says(refused(sum, [confusion(["a"], ["a"]), confusion(["A"], ["A"])]), "every batch's labels=")
    assert len(sum(confusion([x], [x], labels=["a", "A"]) for x in "aA")) == 2
    batch = confusion(list("abc"), list("abb"))
    says(refused(sum, [batch.only(["a"]), batch.only(["b"])]), "add the batches first")
    assert (batch + batch).only(["a", "b"]).micro.precision == 2 / 3


def test_picking_classes():
    result = confusion(["cat", "dog"], ["cat", "cat"])
    says(refused(result.only, "cat"), "['cat']")
    says(refused(result.only, ["Cat"]), "did you mean 'cat'?")
    says(refused(result.__getitem__, "Cat"), "did you mean 'cat'?")
    assert result.only(["cat"]).micro.precision == result["cat"].precision == 1 / 2
    says(refused(result.without, ["O"]), "list it in labels=")
    listed = confusion(["cat", "dog"], ["cat", "cat"], labels=["cat", "dog", "O"])
    assert listed.without(["O"]).macro == result.macro


def test_what_needs_more_than_the_counts():
    found = Counts(tp=3, fp=1, fn=1)
    says(refused(found.at_prevalence, 0.5), "give tn=")
    says(refused(found.at_prevalence, 0.5), "give tn=")
    assert Counts(tp=3, fp=1, fn=1, tn=1).at_prevalence(0.5).precision == 0.6
    says(refused(found.interval, "by_row.f1"), "Counts.from_items")
    says(refused(found.interval, "recall", 90), "write 0.9")
    says(refused(found.interval, "F1"), "did you mean 'f1'?")
    says(refused(found.interval, "f1", beta=2), "takes no beta=")


def test_a_matrix_too_large_to_hold():
    result = confusion(np.arange(20_000), np.arange(20_000) | 1)
    says(refused(getattr, result, "matrix"), "confusions()")
    assert result.confusions(1) == [(0, 1, 1)]


def test_a_promise_from_weighted_rows():
    result = sweep([1, 0, 1], [3, 2, 1], weights=[1, 2, 3])
    says(refused(result.for_recall, 0.5), "sweep.at(threshold).interval")
    assert result.at(3).interval("recall").low < 1 / 4 < result.at(3).interval("recall").high


def test_what_compare_cannot_tell_from_the_rows():
    masks = MASKS[0], MASKS[1], MASKS[0]
    says(refused(compare, *masks, metric="f1", positive=1), "ravel()", "'micro.f1'", "labels=")
    assert compare(*(mask.ravel() for mask in masks), metric="f1").a == 2 / 3
    assert compare(*masks, metric="micro.f1").a == 2 / 3
    assert compare(*masks, metric="f1", labels=list("xyz"), positive="z").a == 1
    rows = list("abc"), list("abb"), list("abc")
    says(refused(compare, *rows, metric="f1"), "positive=", "metric='macro.f1'")
    assert compare(*rows, metric="f1", positive="b").a == 2 / 3
    assert compare(*rows, metric="macro.f1").a == pytest.approx(5 / 9)
    says(refused(compare, *rows, metric="f1", only=["b"]), "metric='micro.f1'")
    assert compare(*rows, metric="micro.f1", only=["b"]).a == 2 / 3
    says(refused(compare, *rows, metric="precision", positive="c"), "predicted_a", "own report")
    assert "nothing was flagged" in str(confusion(*rows[:2])["c"])


def test_compare_has_no_default_under_which_an_idle_model_wins():
    rows = [1, 1, 0, 0], [0, 0, 0, 0], [1, 0, 1, 0]
    times = [80, 20, 200, 9700]
    says(refused(compare, *rows, times=times), "metric=", "'recall'", "flags nothing")
    assert compare(*rows, times=times, metric="accuracy").winner == "a"
    assert compare(*rows, times=times, metric="recall").winner == "b"


@pytest.mark.parametrize("codes", [(0, -1), (1, -1), (1, 2)])
def test_the_advice_does_not_guess_which_of_two_codes_is_positive(codes):
    message = refused(counts, [0, 1, 1, 0], [codes[0], codes[1], codes[1], codes[0]])
    says(message, "actual == 1 and predicted == <its positive label>")


@pytest.mark.parametrize("odd", ["N/A ", "Null", "NAN", "\ufeffa b", "a b\u200b", "a  b"])
def test_a_label_that_only_looks_like_a_class_is_refused_in_any_batch(odd):
    says(refused(confusion, ["a b", "c", "d"], ["a b", "c", odd]), "look")
    with pytest.raises(ValueError, match="look"):
        confusion(["a b", "c"], ["a b", "c"]) + confusion(["d"], [odd])


@pytest.mark.parametrize("normalize", ["index", "columns"])
def test_a_normalised_matrix_is_refused(normalize):
    actual, predicted = pd.Series(list("aaaabbc")), pd.Series(list("aabcbac"))
    shares = pd.crosstab(actual, predicted, normalize=normalize)
    for table in (shares, shares.round(2).to_numpy()):
        says(refused(Confusion, table), "pass the counts")
    assert Confusion(pd.crosstab(actual, predicted, normalize="all")).accuracy == pytest.approx(
        4 / 7
    )


def test_an_index_in_the_middle_of_several_levels_still_pairs_the_rows():
    actual = pd.Series([1, 1, 0, 0])
    index = pd.MultiIndex.from_arrays([list("wwxx"), [3, 2, 1, 0], list("yyzz")])
    columns = {"actual": actual, "predicted": pd.Series([0, 0, 1, 1], index)}
    advised = re.search(r"pass (predicted.*index\])", refused(counts, **columns))[1]
    assert counts(actual, eval(advised, columns)).f1 == 1


@pytest.mark.parametrize("first", [0, 1, 1001])
@pytest.mark.parametrize("as_text", [False, True])
def test_a_default_index_beside_the_cases_numbers_in_another_order(first, as_text):
    rng = np.random.default_rng(0)
    actual = pd.Series(rng.integers(0, 2, 200))
    ids = (actual.index + first).astype(str if as_text else int)
    perfect = actual.set_axis(ids)
    assert counts(actual, perfect).accuracy == 1
    for predicted in (perfect.sample(frac=1, random_state=0), perfect[::-1]):
        fix = re.search("pass (.*?);", refused(counts, actual, predicted))[1]
        assert counts(actual, eval(fix, {"actual": actual, "predicted": predicted})).accuracy == 1
    held_out = perfect.sample(50, random_state=0)  # a split's index identifies nothing here
    assert counts(held_out, pd.Series(held_out.to_numpy())).accuracy == 1


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, partial(pd.DataFrame, dtype="Int64")])
def test_unknown_cells_of_multilabel_truth_are_left_out_class_by_class(form):
    actual = form([[1, math.nan], [math.nan, 1], [0, 0], [1, 1]])
    predicted = form([[1, 1], [1, 0], [1, 0], [1, 1]])
    message = refused(label_sets, actual, predicted)
    assert "threshold" not in message
    mask, call = message.partition("for each column j: known = ")[2].split("; ")
    found = []
    for j in (0, 1):
        names = {"np": np, "Counts": Counts, "actual": actual, "predicted": predicted, "j": j}
        found.append(eval(call, names | {"known": eval(mask, names)}))
    assert found == [Counts(tp=2, fp=1, fn=0, tn=0), Counts(tp=1, fp=0, fn=1, tn=1)]
    says(refused(label_sets, predicted, actual), "predicted", "the opposite of the actual value")
    says(refused(label_sets, [[1, math.nan]], [[1, 0]]), "zeros and ones, pass an array")
    marked = np.array([[1, -1], [0, 1]])
    says(refused(label_sets, marked, np.eye(2)), "make it nan", "class by class")


def test_a_price_for_each_case():
    rng = np.random.default_rng(0)
    is_positive, amounts = rng.random(300) < 0.2, rng.lognormal(3, 1, 300)
    scores = rng.normal(2 * is_positive)
    message = refused(sweep(is_positive, scores).cheapest, fp=5, fn=amounts)
    assert message == refused(counts(is_positive, scores > 0).cost, fp=5, fn=pd.Series(amounts))
    says(message, "fp=1, fn=1")
    names = {"is_positive": is_positive, "cost_of_a_miss": amounts, "cost_of_a_false_alarm": 5}
    weights = eval(re.search(r"weights=(.*?\))", message)[1], {"np": np} | names)
    choice = sweep(is_positive, scores, weights=weights).cheapest(fp=1, fn=1)

    def paid(cut):
        return amounts[is_positive & (scores < cut)].sum() + 5 * sum(~is_positive & (scores >= cut))

    assert paid(choice.threshold) == min(map(paid, scores))
    assert choice.counts.cost(fp=1, fn=1) == pytest.approx(paid(choice.threshold))


def test_verdicts_of_mixed_types():
    actual, verdicts = [1, 1, 2, 2, 0, 0], [1, "1", "2", "garbage", "Tie", 0]
    says(
        refused(confusion, actual, verdicts), "[to_class[x] for x in column]", "as wrong", "labels="
    )
    to_class = {1: 1, "1": 1, "2": 2, "Tie": 0, 0: 0, "garbage": -1}
    mapped = [to_class[x] for x in verdicts]
    result = confusion(actual, mapped, labels=[0, 1, 2, -1]).without([-1])
    right = metrics.f1_score(actual, mapped, labels=[0, 1, 2], average="macro")
    assert result.macro.f1 == pytest.approx(right)


def test_reversed_scores():
    rng = np.random.default_rng(0)
    actual = rng.random(500) < 0.2
    scores = rng.normal(-1.6 * actual)
    report = " ".join(str(sweep(actual, scores)).split())
    says(report, "The scores look reversed", "pass -scores", "change positive=")
    for right in (sweep(actual, -scores), sweep(actual, scores, positive=False)):
        assert right.roc_auc == pytest.approx(metrics.roc_auc_score(actual, -scores))
        assert "reversed" not in str(right)
    assert "reversed" not in str(sweep([1, 0, 1, 0], [1, 2, 3, 4]))  # chance can explain it
    mostly_unscored = np.where(actual & (rng.random(500) < 0.8), -math.inf, -scores)
    assert "reversed" not in str(sweep(actual, mostly_unscored))


def test_an_abbreviation_beside_its_word():
    for labels in (["Y", "Yes", "No"], ["neg", "Negative", "positive"], ["T", "True", "False"]):
        says(refused(confusion, labels, labels), "look like one label")
        batches = (confusion([label], [label]) for label in labels)
        says(refused(sum, batches), "look like one label")
    for labels in (list("NSVFQ"), list("01TYFN")):  # kinds of heartbeat, and characters
        assert confusion(labels, labels).accuracy == 1


def test_the_repr_of_counts_shows_weights_and_groups():
    rows = [1, 0], [1, 1]
    assert repr(counts(*rows, groups=["a", "b"])) == "<Counts: tp=1, fp=1, fn=0, tn=0, in 2 groups>"
    assert (
        repr(counts(*rows, weights=[2, 1])) == "<Counts: tp=2.0, fp=1.0, fn=0.0, tn=0.0, weighted>"
    )

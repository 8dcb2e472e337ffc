"""Whether labels are accepted depends only on which of them occur, and `labels=` settles it."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourfold import Confusion, Counts, PerClass
from fourfold.read.suspects import spellings, two_spellings

confusion, label_sets = Confusion.from_labels, PerClass.from_label_sets
TEXT = ["cat", "dog", "Cat", "a", "NA", "None", "-", "", "Total", "1", "01", "yes", "0.5", "2.5"]
NUMBERS = [0, 1, 2, 7, 255, -1, -50, -100]


@st.composite
def rows(draw):
    vocabulary = st.sampled_from(draw(st.sampled_from([TEXT, NUMBERS])))
    label = st.sampled_from(draw(st.lists(vocabulary, min_size=1, max_size=4)))
    return draw(st.lists(st.tuples(label, label), min_size=1, max_size=8))


def of_labels(pairs, **options):
    return confusion([a for a, _ in pairs], [p for _, p in pairs], **options)


def of_sets(pairs, **options):
    return label_sets([{a} for a, _ in pairs], [{p} for _, p in pairs], **options)


def of_items(pairs, **options):
    sides = ([{(pair[side], 0)} for pair in pairs] for side in (0, 1))
    return PerClass.from_items(*sides, label=lambda item: item[0], **options)


def verdict(count, *batches, **options):
    """The sum, or None if it is refused. Whatever is accepted must then be usable."""
    try:
        total = sum(count(batch, **options) for batch in batches)
    except ValueError:
        return None
    return pickle.loads(pickle.dumps(total))


ALL = pytest.mark.parametrize("count", [of_labels, of_sets, of_items])


@ALL
@settings(max_examples=120, deadline=None, derandomize=True)
@given(pairs=rows(), random=st.randoms())
def test_shuffling_repeating_and_batching_never_change_the_verdict(count, pairs, random):
    whole, shuffled = verdict(count, pairs), random.sample(pairs, len(pairs))
    cut = random.randrange(len(pairs))
    assert verdict(count, shuffled) == whole
    assert verdict(count, *filter(None, [shuffled[:cut], shuffled[cut:]])) == whole
    assert verdict(count, *([pair] for pair in shuffled)) == whole
    repeated = verdict(count, pairs * 30)
    assert repeated == verdict(count, pairs, times=[30] * len(pairs))
    assert (repeated is None) == (whole is None)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(rows())
def test_batching_never_changes_the_verdict_on_two_classes(pairs):
    def count(batch):
        return Counts.from_labels(*zip(*batch, strict=True), positive=pairs[0][0])

    assert verdict(count, *([pair] for pair in pairs)) == verdict(count, pairs)


@ALL
@settings(max_examples=40, deadline=None, derandomize=True)
@given(pairs=rows())
def test_listed_labels_are_never_refused(count, pairs):
    classes = sorted({label for pair in pairs for label in pair})
    total = sum(count([pair], labels=classes) for pair in pairs)
    assert total.micro.recall == np.mean([a == p for a, p in pairs])


@ALL
@pytest.mark.parametrize("footer", ["Total", "TOTAL", "Totals:", " Grand Total", "Subtotal"])
def test_a_footer_is_refused_wherever_it_is_unless_it_is_listed(count, footer):
    pairs = [("cat", "cat"), ("cat", "dog"), ("dog", "dog")]
    for extra in [(footer, footer), (footer, ""), ("", footer)]:
        for row in range(len(pairs) + 1):
            with pytest.raises(ValueError, match=f"row {row}, and .* footer.* drop such rows"):
                count([*pairs[:row], extra, *pairs[row:]])
    listed = count([*pairs, (footer, footer)], labels=["cat", "dog", footer])
    assert listed[footer].recall == 1


def test_a_footer_does_not_pass_for_the_negative_class():
    with pytest.raises(ValueError, match="footer"):
        Counts.from_labels(["spam", "Grand total"], ["spam", "Grand total"], positive="spam")


def test_a_model_that_is_always_wrong_scores_zero():
    assert confusion([0] * 50 + [1] * 50, [7, 8] * 50).accuracy == 0


def test_a_sum_is_refused_at_once_however_many_batches_came_between():
    def after_others(first, other):
        return sum([other] * 100, first)

    a, b = (confusion([label], [label]) for label in "ab")
    for total in (after_others(a, b), pickle.loads(pickle.dumps(after_others(b, a)))):
        with pytest.raises(ValueError, match="look like one label"):
            total + confusion(["A"], ["A"])
    nothing = label_sets([set()], [set()])
    with pytest.raises(TypeError, match="one type"):
        nothing + label_sets([{1}], [{1}]) + nothing + label_sets([{"1"}], [{"1"}])
    with pytest.raises(ValueError, match="add the batches first"):
        a.only(["a"]) + b.only(["b"]) + (a + b).only(["a"])


def test_batches_of_many_listed_words_add():
    words = [form(f"word {i}") for i in range(25_000) for form in (str.lower, str.upper)]
    first, second = (confusion([word], [word], labels=words) for word in words[:2])
    assert (first + second).labels == tuple(words)


@ALL
@pytest.mark.parametrize("option", [None, "times", "weights", "groups"])
@pytest.mark.parametrize("column", [list, np.array])
def test_an_empty_batch_adds_nothing(count, option, column):
    def batch(pairs):
        options = {option: column(range(1, len(pairs) + 1))} if option else {}
        return count(pairs, labels=list("abc"), **options)

    empty, full = batch([]), batch([("a", "a"), ("a", "b"), ("b", "b")] * 4)
    assert math.isnan(empty.macro.f1)
    assert "undefined" in str(empty + empty)
    assert empty.to_dict()["macro"]["f1"] is None
    for total in (empty + full, full + empty, pickle.loads(pickle.dumps(empty + empty)) + full):
        assert total.to_dict() == full.to_dict()


@ALL
@pytest.mark.parametrize("option", ["times", "weights"])
def test_a_batch_whose_rows_count_for_nothing_adds_nothing(count, option):
    pairs = [("a", "a"), ("a", "b"), ("b", "b")] * 4
    empty, full = (count(pairs, labels=["a", "b"], **{option: [n] * 12}) for n in (0, 2))
    assert "undefined" in str(empty)
    assert empty + full == full
    assert (empty + full).sampling == full.sampling
    for metric in ("macro.f1", "by_row.recall"):
        assert (empty + full).interval(metric) == pytest.approx(full.interval(metric))
    with pytest.raises(ValueError, match="labels="):
        count(pairs, **{option: [0] * 12})


def test_empty_arrays_add_nothing():
    none, table = np.zeros(0, int), np.eye(3)
    assert confusion(none, none, labels=[0, 1]).matrix.tolist() == [[0, 0], [0, 0]]
    full = label_sets(table, table)
    assert label_sets(table[:0], table[:0], labels=range(3)) + full == full


def test_listed_labels_can_rule_out_an_indicator_matrix():
    assert label_sets([[0, 1]], [[1, 0]], labels=[0, 1, 2]).micro.f1 == 1
    with pytest.raises(ValueError, match="indicator matrix"):
        label_sets([[0, 1]], [[1, 0]], labels=[0, 1])


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("a\nb", "A b", True),
        ("a\r\n_b ", "a b.", True),
        ("007", "7.0", True),
        ("000", "0.00", True),
        ("v1.2.", "V1.2", True),
        ("\u0301e", "\u0301E", True),
        ("07a", "7a", False),
        (".0", "x", False),
        ("70", "7", False),
        ("a\nb", "a", False),
    ],
)
def test_the_spelling_of_one_label_never_spills_into_the_next(first, second, are_one):
    labels = ["e", first, "other\n", second]
    assert list(two_spellings(labels)) == [(first, second)] * are_one
    assert (spellings(first) == spellings(second)) == are_one

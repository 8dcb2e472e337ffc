"""The recipe for search, against trec_eval and the definitions."""

import gzip
import math
from statistics import fmean

import ir_measures
import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from hypothesis import assume, given
from hypothesis import strategies as st
from ir_measures import AP, RR, Judged, P, R, nDCG

from fourfold import Counts
from fourfold.recipes import count_top, prepare_ranking, read_trec


def score(measure, *data, **options):
    return measure.calc_aggregate(*prepare_ranking(*data, **options))


def table(values):
    documents = st.dictionaries(st.sampled_from([f"d{n}" for n in range(12)]), values, min_size=1)
    return st.dictionaries(st.sampled_from("abcd"), documents, min_size=1)


def lines(table, form):
    return "".join(form.format(q, doc, x) for q in table for doc, x in table[q].items())


def read(folder, qrels, run):
    (folder / "qrels").write_bytes(qrels.encode())
    (folder / "run").write_bytes(run.encode())
    return read_trec(folder / "qrels"), read_trec(folder / "run")


@given(table(st.integers(0, 3)), table(st.integers(-2, 2)), st.integers(1, 15), st.integers(1, 2))
def test_scores_from_files_are_trec_evals(tmp_path_factory, qrels, run, k, rel):
    assume(qrels.keys() & run)
    files = lines(qrels, "{} 0 {} {}\n"), lines(run, "{}\tQ0\t{}\t1\t{}\tmine\n")
    data = prepare_ranking(*read(tmp_path_factory.mktemp("trec"), *files), distances=False)
    measures = {
        "map": AP(rel=rel),
        "recip_rank": RR(rel=rel),
        f"P_{k}": P(rel=rel) @ k,
        f"recall_{k}": R(rel=rel) @ k,
        f"ndcg_cut_{k}": nDCG @ k,
    }
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(measures), rel).evaluate(run)

    def mean(name, queries=qrels):
        each = [theirs[query][name] if query in run else 0 for query in queries]
        return pytest.approx(fmean(each) if each else math.nan, nan_ok=True)

    ours = ir_measures.calc_aggregate(measures.values(), *data)
    for name, measure in measures.items():
        assert ours[measure] == mean(name)
    top = count_top(*data, k, rel).by_row
    assert top.precision == mean(f"P_{k}")
    best_first = {q: dict(sorted(run[q].items(), key=lambda pair: -pair[1])) for q in run}
    assert count_top(qrels, best_first, k, rel).by_row.precision == top.precision
    assert top.recall == mean(f"recall_{k}", [q for q in qrels if max(qrels[q].values()) >= rel])


@given(st.sets(st.integers(0, 9), min_size=1), st.lists(st.integers(0, 12), unique=True))
def test_every_shape_gives_the_average_precision_of_the_definition(relevant, ranked):
    ranks = [rank for rank, doc in enumerate(ranked, 1) if doc in relevant]
    expected = pytest.approx(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(relevant))
    grades = {str(doc): np.int64(doc in relevant) for doc in range(11)}
    distances = {doc: np.float32(rank) for rank, doc in enumerate(ranked)}
    scores = {doc: -distance for doc, distance in distances.items()}
    floats = {doc: float(grade) for doc, grade in grades.items()}
    for judged in relevant, frozenset(relevant), sorted(relevant), grades, floats:
        for found in ranked, np.array(ranked), list(map(str, ranked * 2)), scores:
            assert score(AP, {1: judged}, {"1": found}) == expected
        assert score(AP, {1: judged}, {1: distances}, distances=True) == expected


@pytest.mark.parametrize(
    ("measure", "qrels", "run", "expected"),
    [
        (AP, {"q1": {"a"}, "q2": {"b"}}, {"q1": [], "q2": {}}, 0),
        (AP, {"q": {"a"}, "left out": {"b"}}, {"q": ["a"]}, 1 / 2),
        (AP, {"q": {"a"}}, {"q": {"a": 1e-60, "b": 1e-70}}, 1),
        (AP, {"q": {"a"}}, {"q": {"a": 1 + 1e-10, "b": 1}}, 1),
        (AP, {"q": {"a"}, "none": set()}, {"q": ["a"], "none": ["a"]}, 1 / 2),
        (AP, {"q": {"a": 1, "b": 0, "c": 0}}, {"q": {"a": 0.1, "b": 0.9, "c": 0.5}}, 1 / 3),
        (AP(rel=2), {"q": {"a": 1, "b": 3, "c": 0}}, {"q": ["a", "c", "b"]}, 1 / 3),
        (R @ 2, {"q": {7, 2}}, {"q": [7, 7, 2, 5, 1]}, 1),
        (Judged @ 2, {"q": {"a"}, "empty": {"b"}}, {"q": ["a"], "empty": []}, 1 / 2),
        (Judged @ 2, {"q": {"a"}}, {"q": []}, 0),
        (AP, {"q": {"a"}}, {"q": {"a": np.uint8(200), "b": np.uint8(100)}}, 1),
        (AP, {"q": {"a"}}, {"q": {"a": math.inf, "b": -math.inf}}, 1),
        (P @ 4, {"q": {"a"}}, {"q": ["a"]}, 1 / 4),
        (nDCG @ 2, {"q": {"a": 1, "b": 3}}, {"q": ["x", "b"]}, 3 / (3 * math.log2(3) + 1)),
    ],
)
def test_known_values(measure, qrels, run, expected):
    assert score(measure, qrels, run) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("judged", "found", "cause"),
    [
        ("doc7", ["doc7"], "not a set of IDs"),
        (7, [7], "not a set of IDs"),
        (pd.Series({7: 1}), [7], "not a set of IDs"),
        ({"doc7"}, "doc7", "not a list of IDs"),
        ({7}, {7, 2}, "not a list of IDs"),
        ({7}, [7.0], "text or an integer"),
        ({7}, [(7, 0.9)], "text or an integer"),
        ({7: 0.5}, [7], "grade must be an integer"),
        ({7: math.nan}, [7], "grade must be an integer"),
        ({7: "1"}, [7], "grade must be an integer"),
        ([0, 1, 0, 0, 1], [1, 4, 0], "a dict from ID to grade"),
        ([False, True], [1, 0], "text or an integer"),
        ({7}, {7: "0.9", 2: "10"}, "not a number"),
        ({7}, {2: math.inf, 7: math.nan}, "score is missing"),
        ({7}, {7: math.nan}, "score is missing"),
        ({7}, {7: 0.1, 2: 0.5, 3: 0.9}, "distances=True"),
    ],
)
def test_data_that_would_be_misread_is_refused(judged, found, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        prepare_ranking({"q": judged}, {"q": found})


def test_comments_and_a_byte_order_mark_are_not_queries(tmp_path):
    qrels = "\ufeffq 0 d 1\r\n# judged in 2024\r\n\r\n"
    assert score(AP, *read(tmp_path, qrels, "# a run\nq Q0 d 1 2.5 mine")) == 1


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("", "no judgments or results"),
        ("q Q0 d 1 2\n", "line 1 .* has 5 columns"),
        ("q Q0 d 1 2 mine\n\nq Q0 e 2 1\n", "line 3 .* has 5 columns"),
        ("q Q0 d 1 2,5 mine\n", "'2,5', that is not a number"),
        ("q d 1 2.5\n", "not a whole number"),
        ("Q Q0 d 1 2 mine\n", "no query is in both"),
        ("q Q0 d 1 nan mine\n", "'nan', that is not a number"),
        ("q Q0 d 1 2 mine\nq Q0 d 2 1 mine\n", "line 2 .* repeats the document 'd'"),
        ("q Q0 d 1 0.1 mine\nq Q0 e 2 0.7 mine\n", "distances=True"),
    ],
)
def test_a_faulty_run_is_refused(tmp_path, run, cause):
    with pytest.raises(ValueError, match=cause):
        prepare_ranking(*read(tmp_path, "q 0 d 1\n", run))


@pytest.mark.parametrize("column", [list, pd.Series])
def test_inputs_that_are_not_keyed_by_query_are_refused(column):
    with pytest.raises(TypeError, match="keyed by query"):
        prepare_ranking(column([{"a"}]), column([["a"]]))


def test_the_top_results_are_those_with_the_highest_scores():
    assert count_top({"q": {7: 1}}, {"q": {2: 0.1, 7: 0.9, 3: 0.5}}, k=1).precision == 1


def test_the_interval_is_that_of_a_row_for_each_query():
    rng = np.random.default_rng(0)
    qrels = {q: set(rng.choice(8, 2).tolist()) for q in range(40)}
    run = {q: rng.permutation(8).tolist() for q in qrels}
    direct = Counts.from_items(list(qrels.values()), [set(run[q][:3]) for q in qrels])
    for metric in "by_row.precision", "by_row.recall", "recall":
        assert count_top(qrels, run, 3).interval(metric) == pytest.approx(direct.interval(metric))


@pytest.mark.parametrize("k", [0, -1, 2.5, 10**9])
def test_k_is_a_number_of_places(k):
    with pytest.raises(ValueError, match="k must be"):
        count_top({"q": {"a"}}, {"q": ["a"]}, k)


@pytest.mark.parametrize(
    ("qrels", "run", "line"),
    [
        ({"q": {"doc7"}}, {"q": [7]}, "have a judgment: 0 of 1"),
        ({"q": {"doc7"}}, {"q": [7]}, "the judged IDs are like ['doc7']"),
        ({"q": [3, 0, 1]}, {"q": [0, 1, 2]}, "[3, 0, 1] were read as IDs"),
        ({"q": {"a": 2}}, {"q": ["a"]}, "rel="),
        ({"q": {"a": 0}}, {"q": ["a"]}, "no relevant document: 1"),
        ({"q": {"a"}}, {"q": ["q", "a"]}, "ignore_identical_ids=True"),
    ],
)
def test_the_summary_mentions_a_case_only_when_it_occurs(capsys, qrels, run, line):
    prepare_ranking(qrels, run)
    assert line in capsys.readouterr().out
    prepare_ranking({"q": {"a"}}, {"q": ["a"]})
    assert len(capsys.readouterr().out.splitlines()) == 2


def test_a_query_that_retrieves_itself_is_dropped_as_in_beir():
    qrels, run = {"q": {"d": 1}}, {"q": {"q": 1.0, "d": 0.8}}
    assert score(nDCG @ 10, qrels, run) == pytest.approx(1 / math.log2(3))
    assert score(nDCG @ 10, qrels, run, ignore_identical_ids=True) == 1
    assert run == {"q": {"q": 1.0, "d": 0.8}}


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\n007\ta#1\t2\n8\tNA\t0\n007\tb\t1\n",
        "007 \t a#1\t2\t\n \n8\tNA\t0\n007\tb\t1",
        '"corpus-id"\t"score"\t"query-id"\n"a#1"\t2\t007\nNA\t0\t8\nb\t1\t007\n',
        "007 a#1 2\n8 NA 0\n007 b 1\n",
        "qid iter docno rel\n007 Q0 a#1 2.0\n8 Q0 NA 0\n007  Q0  b  1\n007 Q0 b 1\n",
    ],
    ids=["BEIR", "padded", "reordered", "spaces", "TREC"],
)
def test_each_layout_of_judgments_is_read(tmp_path, text):
    (tmp_path / "qrels").write_text(text, "utf-8")
    (tmp_path / "qrels.gz").write_bytes(gzip.compress(text.encode()))
    expected = {"007": {"a#1": 2, "b": 1}, "8": {"NA": 0}}
    assert read_trec(tmp_path / "qrels") == read_trec(tmp_path / "qrels.gz") == expected


def test_judgments_that_disagree_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"line 2 .* the right grade"):
        read(tmp_path, "q 0 d 1\nq 0 d 0\n", "")


def test_a_run_of_ranks_is_read_as_advised(tmp_path):
    data = read(tmp_path, "q\ta b\t1\n", "q\ta b\t1\nq\tc\t2\n")
    with pytest.raises(ValueError, match="distances=True"):
        count_top(*data, k=1)
    assert count_top(*prepare_ranking(*data, distances=True), k=1).precision == 1


@pytest.mark.parametrize("size", [1, 2, 4])
def test_the_page_gives_values_for_a_few_queries(paste, capsys, size):
    qrels, run = {q: {0, 1, 9} for q in range(size)}, {q: [0, 1, 9, q] for q in range(size)}
    paste("ranking#Confidence intervals for precision and recall at k", qrels=qrels, run=run)
    printed = " ".join(capsys.readouterr().out.split())
    assert "by-row precision 0.30" in printed
    assert "confidence interval" in printed  # how it was made, or why there is none


def test_four_queries_have_an_interval():
    top = count_top({q: {0, 1} for q in range(4)}, {q: [q, 1] for q in range(4)}, k=2)
    interval = top.interval("by_row.precision")
    assert interval.low < top.by_row.precision == 5 / 8 < interval.high

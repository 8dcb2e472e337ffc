"""The recipes for search."""

import io
from contextlib import redirect_stdout
from statistics import fmean

import ir_measures
import pytrec_eval
from cases import Case, grows, job
from inputs import saved

from fourfold.recipes import count_top, prepare_ranking, read_trec

SIZES = {"queries": (50, 2_000), "depth": (20, 1_000), "draws": 3}


def searched(rng, queries, depth):
    """Judgments, and a run whose results are listed best first."""
    qrels, run = {}, {}
    for query in map(str, range(queries)):
        documents = [f"doc{n}" for n in rng.choice(10**7, depth + 5, replace=False)]
        scores = (rng.random(depth) + 0.01).cumsum()[::-1].round(3).tolist()
        run[query] = dict(zip(documents, scores, strict=False))
        judged = rng.choice(documents, 10, replace=False).tolist()
        qrels[query] = dict(zip(judged, rng.integers(3, size=10).tolist(), strict=True))
    return qrels, run


def saved_search(rng, queries, depth):
    forms = "{} 0 {} {}\n", "{} Q0 {} 1 {} mine\n"
    return [
        saved("".join(form.format(q, *pair) for q in table for pair in table[q].items()))
        for form, table in zip(forms, searched(rng, queries, depth), strict=True)
    ]


def by_pytrec_eval(qrels, run, measure="P_10"):
    scores = pytrec_eval.RelevanceEvaluator(qrels, {measure}).evaluate(run)
    return fmean(query[measure] for query in scores.values())


def parsed(paths):
    with paths[0].open(encoding="utf-8") as qrels, paths[1].open(encoding="utf-8") as run:
        return pytrec_eval.parse_qrel(qrels), pytrec_eval.parse_run(run)


@job("Precision at 10, from dicts", **SIZES)
def top(rng, queries, depth):
    data = searched(rng, queries, depth)
    peers = {"pytrec-eval-terrier": lambda: by_pytrec_eval(*data)}
    return Case(lambda: count_top(*data, k=10).by_row.precision, peers)


@job("Precision at 10, from TREC files", **SIZES)
def top_from_files(rng, queries, depth):
    paths = saved_search(rng, queries, depth)
    peers = {"pytrec-eval-terrier": lambda: by_pytrec_eval(*parsed(paths))}
    return Case(lambda: count_top(*map(read_trec, paths), k=10).by_row.precision, peers)


grows("Precision at 10, from TREC files", top_from_files, 200, per="queries", depth=100)


@job(
    "MAP, from TREC files",
    **SIZES,
    note="Both sides end in trec_eval's code. Fourfold reads and checks the files first.",
)
def mean_average_precision(rng, queries, depth):
    paths = saved_search(rng, queries, depth)

    def ours():
        with redirect_stdout(io.StringIO()):
            return ir_measures.AP.calc_aggregate(*prepare_ranking(*map(read_trec, paths)))

    def by_ir_measures():
        qrels, run = map(str, paths)
        data = ir_measures.read_trec_qrels(qrels), ir_measures.read_trec_run(run)
        return ir_measures.AP.calc_aggregate(*data)

    peers = {
        "pytrec-eval-terrier": lambda: by_pytrec_eval(*parsed(paths), "map"),
        "ir-measures": by_ir_measures,
    }
    return Case(ours, peers)

"""Search results and their relevance judgments."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .. import Counts
from .items import as_list, count_sizes

Qrels: TypeAlias = dict[str, dict[str, int]]
Run: TypeAlias = dict[str, dict[str, float]]
Read = TypeVar("Read")

DEEPEST = 100_000  # every place is counted, even an empty one


def prepare_ranking(
    qrels: Mapping[Any, Any],
    run: Mapping[Any, Any],
    distances: bool | None = None,
    *,
    ignore_identical_ids: bool = False,
) -> tuple[Qrels, Run]:
    """Check judgments and search results, and put them in the form that ir-measures expects.

    It prints a summary of how well the two fit together, and of any convention that matters for
    this data.

    Parameters
    ----------
    qrels : dict
        For each query, either a set of the relevant documents, or a dict from each judged
        document to its grade, which is a whole number. IDs are text or integers.
    run : dict
        For each query, either a list of documents with the best first, or a dict from each
        document to its score.
    distances : bool, optional
        Whether the lowest score is the best. If this is left out, the highest is the best, but a
        run whose scores rise down every list is refused.
    ignore_identical_ids : bool, optional
        Whether to drop a result that has the same ID as its query, as BEIR does.

    Returns
    -------
    qrels, run : dict
        Dicts of dicts, with IDs as text, for ir-measures, pytrec_eval or :func:`count_top`. The
        scores are replaced by ones that give the same order and never tie.

    Notes
    -----
    As in trec_eval, a tie in score goes to the document whose ID sorts last. A document that a
    list repeats keeps its first place. A query with no results is left out of the run, and
    ir-measures and :func:`count_top` then give it a score of zero.

    Examples
    --------
    >>> from fourfold.recipes import prepare_ranking
    >>> qrels, run = prepare_ranking({"login": {7}}, {"login": [2, 7]})
    queries: 1 judged, 1 run, 1 in both
    results that have a judgment: 1 of 2
    >>> qrels
    {'login': {'7': 1}}
    """
    grades, ranked = _read_inputs(qrels, run, distances)
    identical = [query for query, documents in ranked.items() if query in documents]
    if ignore_identical_ids:
        for query in identical:
            ranked[query].remove(query)
    falling = np.arange(0.0, -max(map(len, ranked.values())), -1).tolist()
    scores = {
        query: dict(zip(documents, falling, strict=False))
        for query, documents in ranked.items()
        if documents  # the measure Judged would divide by the length of an empty list
    }
    print("queries:", _sizes(grades, ranked))
    for line in _findings(qrels, grades, scores):
        print(line)
    if identical:
        done = "(dropped)" if ignore_identical_ids else "(kept)"
        advice = "\n  to drop them, as BEIR does, pass ignore_identical_ids=True"
        print(
            f"results with the ID of their own query: {len(identical):,} {done}"
            + ("" if ignore_identical_ids else advice)
        )
    return grades, scores


def count_top(qrels: Mapping[Any, Any], run: Mapping[Any, Any], k: int, rel: int = 1) -> Counts:
    """Count the first ``k`` results of each query, for precision and recall at k.

    Parameters
    ----------
    qrels, run : dict
        The judgments and the results, in any form that :func:`prepare_ranking` takes or returns.
        The highest score is the best.
    k : int
        The number of places to count. Empty places count as false positives.
    rel : int, optional
        The lowest grade that counts as relevant.

    Returns
    -------
    Counts
        Counts with a row for each judged query. ``by_row.precision`` and ``by_row.recall`` are
        the means over the queries, and ``interval("by_row.precision")`` is a confidence interval.

    Notes
    -----
    A query with no relevant document is left out of the mean recall, because its recall is
    undefined. trec_eval gives it a recall of zero.

    Examples
    --------
    >>> from fourfold.recipes import count_top
    >>> qrels = {"refund": {"a", "b"}, "login": {"d"}}
    >>> run = {"refund": ["a", "c", "b"], "login": ["e", "d"]}
    >>> top = count_top(qrels, run, k=2)
    >>> top.by_row.precision, top.by_row.recall
    (0.5, 0.75)
    """
    if not isinstance(k, Integral) or not 1 <= k <= DEEPEST:
        raise ValueError(f"k must be a whole number from 1 to {DEEPEST:,}, not {k!r}")
    grades, ranked = _read_inputs(qrels, run, None, depth=k)
    relevant, hits = [], []
    for query, judged in grades.items():
        documents = {document for document, grade in judged.items() if grade >= rel}
        relevant.append(len(documents))
        hits.append(len(documents.intersection(ranked.get(query, ()))))
    return count_sizes(relevant, [k] * len(hits), hits)


def _read_inputs(
    qrels: Any, run: Any, distances: bool | None, depth: int | None = None
) -> tuple[Qrels, dict[str, list[str]]]:
    """Each query's grades, and its results in order, down to the given depth."""
    grades = _by_query("qrels", qrels, _as_grades)
    ranked = _by_query("run", run, lambda found: _in_order(found, bool(distances), depth))
    if grades.keys().isdisjoint(ranked):
        raise ValueError(
            f"no query is in both inputs ({_sizes(grades, ranked)}): qrels starts with "
            f"{list(grades)[:3]} and run with {list(ranked)[:3]}; spell their IDs in the same way"
        )
    if distances is None and _always_rises(run):
        raise ValueError(
            "the scores rise down every list, as distances and ranks do; call prepare_ranking with "
            "distances=True if the lowest is the best, or with distances=False if the highest is"
        )
    return grades, ranked


def _by_query(name: str, table: Any, read: Callable[[Any], Read]) -> dict[str, Read]:
    if not isinstance(table, Mapping):
        raise TypeError(
            f"{name} must be a dict keyed by query; from a list, make dict(enumerate({name})), "
            f"from a Series, make {name}.to_dict(), and from a file, use read_trec"
        )
    result = {}
    for query, entry in zip(_as_ids(table), table.values(), strict=True):
        if query in result:
            raise ValueError(f"{name} has the query {query} as both text and a number; keep one")
        try:
            result[query] = read(entry)
        except (TypeError, ValueError) as error:
            raise type(error)(f"in {name}[{query!r}], {error}") from None
    return result


def _as_ids(values: Collection[Any]) -> Collection[str]:
    """The IDs as text. If they are text already, this is the same object."""
    try:
        "".join(values)  # the quickest way to check that they are all text
    except TypeError:
        for kind in set(map(type, values)):
            if kind is bool or not issubclass(kind, str | Integral):
                odd = next(value for value in values if type(value) is kind)
                raise TypeError(f"an ID must be text or an integer, not {odd!r}") from None
        return list(map(str, values))
    return values


def _is_list(values: Any) -> bool:
    is_array = hasattr(values, "tolist") and getattr(values, "ndim", 0) == 1
    return isinstance(values, list | tuple) or (is_array and not hasattr(values, "iloc"))


def _as_grades(judged: Any) -> dict[str, int]:
    if isinstance(judged, Mapping):
        ids, grades = _as_ids(judged), judged.values()
        if set(map(type, grades)) <= {int}:
            return dict(judged) if ids is judged else dict(zip(ids, grades, strict=True))
        for grade in grades:
            if not isinstance(grade, Real | np.bool_) or not float(grade).is_integer():
                raise ValueError(
                    f"a grade must be an integer, not {grade!r}; pass the judgments first, and the "
                    "results second"
                )
        return dict(zip(ids, map(int, grades), strict=True))
    if not (isinstance(judged, Set) or _is_list(judged)):
        raise TypeError(
            f"the type {type(judged).__name__} is not a set of IDs or a dict from ID to grade"
        )
    relevant = dict.fromkeys(_as_ids(as_list(judged)), 1)
    if len(relevant) < len(judged):
        raise ValueError(
            f"{judged!r:.80} has repeats; pass a set if these are IDs, or a dict from ID to grade "
            "if they are grades"
        )
    return relevant


def _in_order(found: Any, distances: bool, depth: int | None) -> list[str]:
    """The documents, with the best first."""
    if not isinstance(found, Mapping):
        if not _is_list(found):
            raise TypeError(
                f"the type {type(found).__name__} is not a list of IDs or a dict from ID to score"
            )
        return list(dict.fromkeys(_as_ids(as_list(found))))[:depth]
    if (ids := _as_ids(found)) is not found:
        found = dict(zip(ids, found.values(), strict=True))
    try:
        # The norm is a quick way to see that all the scores are finite, whatever their type.
        are_finite = math.isfinite(math.hypot(*found.values()))
    except TypeError:
        raise TypeError("a score is not a number; convert the scores with float()") from None
    if not are_finite and any(map(math.isnan, found.values())):
        raise ValueError("a score is missing; drop that result, or score it -math.inf to rank last")
    documents = sorted(found, key=found.__getitem__, reverse=not distances)
    end = min(depth or len(documents), len(documents))
    while end < len(documents) and found[documents[end]] == found[documents[end - 1]]:
        end += 1  # a tie with the last place may yet take it
    documents = documents[:end]
    if len(set(map(found.__getitem__, documents))) < end:
        documents.sort(reverse=True)  # the next sort is stable, so this order settles the ties
        documents.sort(key=found.__getitem__, reverse=not distances)
    return documents[:depth]


def _always_rises(run: Mapping[Any, Any]) -> bool:
    """Whether the scores rise down every list in which they vary, and there is such a list."""
    rises = False
    for found in run.values():
        if isinstance(found, Mapping) and len(set(scores := list(found.values()))) > 1:
            if scores != sorted(scores):
                return False
            rises = True
    return rises


def _sizes(grades: Qrels, ranked: Mapping[str, Any]) -> str:
    both = len(grades.keys() & ranked.keys())
    return f"{len(grades):,} judged, {len(ranked):,} run, {both:,} in both"


def _findings(given: Mapping[Any, Any], qrels: Qrels, run: Run) -> Iterator[str]:
    """Lines that show a mismatch between the inputs, or a convention that matters for them."""
    both = [query for query in qrels if query in run]
    judged = sum(len(run[query].keys() & qrels[query].keys()) for query in both)
    yield f"results that have a judgment: {judged:,} of {sum(len(run[q]) for q in both):,}"
    if both and not judged:
        yield f"  the judged IDs are like {list(qrels[both[0]])[:3]}"
        yield f"  but the results are like {list(run[both[0]])[:3]}"
    lists = (as_list(entry) for entry in given.values() if _is_list(entry) and len(entry))
    if numbers := next((entry for entry in lists if isinstance(entry[0], Integral)), None):
        yield f"judgments such as {numbers[:5]} were read as IDs of relevant documents"
        yield "  if they are grades, pass a dict from each ID to its grade"
    best = [max(grades.values(), default=0) for grades in qrels.values()]
    if max(best) > 1:
        yield f"grades go up to {max(best)}; any above 0 is relevant unless you set rel="
    if barren := sum(grade < 1 for grade in best):
        yield f"queries with no relevant document: {barren:,}"

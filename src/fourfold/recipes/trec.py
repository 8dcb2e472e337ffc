"""Files of relevance judgments and of search results, in TREC's and BEIR's layouts."""

import gzip
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from .items import Array

# By the number of columns. Only the query, the document and the value are kept.
LAYOUTS = {
    3: ("query", "document", "value"),
    4: ("query", "iteration", "document", "value"),
    6: ("query", "Q0", "document", "rank", "value", "name"),
}
KEPT = {"query": object, "document": object, "value": float}
EXPECTED = (
    "a line of judgments is 'query iteration document grade' or 'query document grade', and a "
    "line of a run is 'query Q0 document rank score name', with spaces or tabs between the columns"
)


def read_trec(path: str | PathLike[str]) -> dict[str, dict[str, Any]]:
    """Read relevance judgments (qrels) or a run, in TREC's or BEIR's layout.

    Parameters
    ----------
    path : str or path
        A text file, which is decompressed if its name ends in ``.gz``. Its lines are one of
        ``query iteration document grade`` (TREC's judgments), ``query document grade`` (BEIR's
        judgments) and ``query Q0 document rank score name`` (a run). Empty lines, lines that
        start with ``#``, and a header that starts with ``query-id``, ``query_id``, ``query`` or
        ``qid`` are skipped.

    Returns
    -------
    dict
        For each query, a dict from each document to its grade or score, ready for
        :func:`prepare_ranking`. IDs are always text. As in trec_eval, a run's ranks are ignored.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from fourfold.recipes import read_trec
    >>> path = Path(tempfile.mkdtemp()) / "qrels.txt"
    >>> _ = path.write_text("refund 0 policy.html 1")
    >>> read_trec(path)
    {'refund': {'policy.html': 1}}
    """
    lines = _read_lines(path)
    first = next(filter(str.strip, lines), None)
    if first is None:
        raise ValueError(f"{path} has no judgments or results; {EXPECTED}")
    separator = "\t" if first.strip().count("\t") == 2 else None  # BEIR's IDs may hold spaces
    if separator:
        lines = ["\t".join(map(str.strip, line.strip().split("\t"))) for line in lines]
    layout = LAYOUTS.get(len(first.strip().split(separator)), LAYOUTS[6])
    dtype = np.dtype([(name, KEPT.get(name, "U1")) for name in layout])
    try:
        table = np.loadtxt(lines, dtype, comments=None, delimiter=separator, ndmin=1)
    except ValueError:
        _refuse_faulty_line(path, lines, separator, layout)
    values = table["value"]
    is_whole = np.isfinite(values).all() and (values == values.round()).all()
    is_run = "rank" in layout
    if np.isnan(values).any() or ("iteration" in layout and not is_whole):
        _refuse_faulty_line(path, lines, separator, layout)
    if is_whole and not is_run:
        values = values.astype(int)
    by_query = _by_query(table["query"], table["document"].tolist(), values.tolist())
    if sum(map(len, by_query.values())) < len(table):
        _require_no_repeats(path, lines, table, is_run)
    return by_query


def _read_lines(path: str | PathLike[str]) -> list[str]:
    """The lines, with those to skip left empty, so that messages can number the others."""
    opener: Any = gzip.open if Path(path).suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text = file.read()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not plain text in UTF-8; save it in that encoding") from None
    lines: list[str] = text.split("\n")
    if "#" in text:  # NumPy would also cut short an ID that has this sign inside it
        lines = ["" if line.lstrip().startswith("#") else line for line in lines]
    top = next((n for n, line in enumerate(lines) if line.strip()), 0)
    name, *others = lines[top].lower().split() or [""]
    if name in ("query-id", "query_id", "query", "qid") and not any(map(_is_number, others[1:])):
        lines[top] = ""
    return lines


def _is_number(text: str) -> bool:
    try:
        return not np.isnan(float(text))
    except ValueError:
        return False


def _by_query(queries: Array, documents: list[str], values: list[Any]) -> dict[str, dict[str, Any]]:
    by_query: dict[str, dict[str, Any]] = {}
    changes = np.flatnonzero(queries[1:] != queries[:-1]) + 1
    for start, end in pairwise([0, *changes.tolist(), len(queries)]):
        pairs = zip(documents[start:end], values[start:end], strict=True)
        by_query.setdefault(queries[start], {}).update(pairs)
    return by_query


def _refuse_faulty_line(
    path: Any, lines: list[str], separator: str | None, layout: tuple[str, ...]
) -> NoReturn:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields, where = line.split(separator), f"line {number} of {path} is {line!r:.100}"
        if len(fields) != len(layout):
            raise ValueError(f"{where}, which has {len(fields)} columns; {EXPECTED}")
        value = fields[layout.index("value")]
        if not _is_number(value):
            raise ValueError(f"{where}, whose grade or score {value!r} is not a number; {EXPECTED}")
        if "iteration" in layout and not float(value).is_integer():
            raise ValueError(f"{where}, whose grade is not a whole number; {EXPECTED}")
    raise ValueError(f"{path} cannot be read; {EXPECTED}")


def _require_no_repeats(path: Any, lines: list[str], table: Array, is_run: bool) -> None:
    """A judgment may be given again, as long as its grade is the same."""
    numbers = (number for number, line in enumerate(lines, 1) if line.strip())
    seen: dict[tuple[str, str], float] = {}
    for number, (query, document, value) in zip(numbers, table[list(KEPT)].tolist(), strict=True):
        if (query, document) in seen and (is_run or seen[query, document] != value):
            keep = "its best score" if is_run else "the right grade"
            raise ValueError(
                f"line {number} of {path} repeats the document {document!r} for the query "
                f"{query!r}; keep only the line that has {keep}"
            )
        seen[query, document] = value

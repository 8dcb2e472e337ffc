"""Files of relevance judgments and of search results, in TREC's and BEIR's layouts."""

import csv
import gzip
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

BEIR_HEADER = ("query-id", "corpus-id", "score")
QUERY_HEADINGS = ("query-id", "query_id", "query", "qid")
EXPECTED = (
    "a line of judgments is 'query iteration document grade' or 'query document grade', and a "
    "line of a run is 'query Q0 document rank score name', with spaces or tabs between the columns"
)


class Layout(NamedTuple):
    """The number of columns, the positions of those that matter, and how to read the value."""

    width: int
    query: int
    document: int
    value: int
    convert: Callable[[str], float]


def _as_number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


RUN = Layout(6, 0, 2, 4, float)
JUDGMENTS = Layout(4, 0, 2, 3, _as_number)
TRIPLES = Layout(3, 0, 1, 2, _as_number)


def read_trec(path: str | PathLike[str]) -> dict[str, dict[str, Any]]:
    """Read relevance judgments (qrels) or a run, in TREC's or BEIR's layout.

    Parameters
    ----------
    path : str or path
        A text file, which is decompressed if its name ends in ``.gz``. Its lines are one of
        ``query iteration document grade`` (TREC's judgments), ``query document grade`` (BEIR's
        judgments) and ``query Q0 document rank score name`` (a run). Empty lines, lines that
        start with ``#``, and a header such as BEIR's are skipped.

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
    opener: Any = gzip.open if Path(path).suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            table = _read_table(path, file)
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not plain text in UTF-8; save it in that encoding") from None
    if not table:
        raise ValueError(f"{path} has no judgments or results; {EXPECTED}")
    return table


def _read_table(path: Any, file: Iterator[str]) -> dict[str, dict[str, Any]]:
    """The first line that is not skipped shows the layout of the others."""
    for number, line in enumerate(file, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        is_tsv = line.strip().count("\t") == 2 or BEIR_HEADER[1] in line.split("\t")
        rows = _split_tsv(chain([line], file)) if is_tsv else map(str.split, chain([line], file))
        first = next(rows)
        names = [field.lower() for field in first]
        if set(BEIR_HEADER) <= set(names):
            query, document, value = map(names.index, BEIR_HEADER)
            layout = Layout(len(names), query, document, value, _as_number)
            return _read_rows(path, rows, number + 1, layout)
        layout = {3: TRIPLES, 4: JUDGMENTS}.get(len(first), RUN)
        if names[0] in QUERY_HEADINGS and not any(map(str.isdigit, "".join(names[2:]))):
            return _read_rows(path, rows, number + 1, layout)
        return _read_rows(path, chain([first], rows), number, layout)
    return {}


def _split_tsv(lines: Iterable[str]) -> Iterator[list[str]]:
    """As BEIR reads its files, in which an ID may hold spaces or be quoted."""
    for fields in csv.reader(lines, delimiter="\t"):
        yield list(filter(None, map(str.strip, fields)))


def _read_rows(
    path: Any, rows: Iterable[list[str]], first_line: int, layout: Layout
) -> dict[str, dict[str, Any]]:
    def faulty(problem: str, fix: str = EXPECTED) -> ValueError:
        return ValueError(f"line {number} of {path}, {' '.join(fields)!r:.100}, {problem}; {fix}")

    width, query_at, document_at, value_at, convert = layout
    table: dict[str, dict[str, Any]] = {}
    values: dict[str, Any] = {}
    query, needs_grades = None, layout is JUDGMENTS
    for number, fields in enumerate(rows, first_line):  # noqa: B007, since `faulty` reads it
        # Most lines go on with the query of the line above, and need none of these checks.
        if len(fields) != width or fields[query_at] != query:
            if not fields or fields[0].startswith("#"):
                continue
            if len(fields) != width:
                raise faulty(f"has {len(fields)} columns")
            query = fields[query_at]
            values = table.setdefault(query, {})
        try:
            document, value = fields[document_at], convert(fields[value_at])
        except ValueError:
            value = float("nan")
        if value != value:
            raise faulty(f"has a grade or score, {fields[value_at]!r}, that is not a number")
        if needs_grades and type(value) is not int:
            raise faulty("has a grade that is not a whole number")
        if document in values and (layout is RUN or values[document] != value):
            fix = "keep only " + ("its best score" if layout is RUN else "the right grade")
            raise faulty(f"repeats the document {document!r} for its query", fix)
        values[document] = value
    return table

"""Reads the named columns of a CSV or TSV file, a piece at a time."""

import csv
import gzip
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..libraries import require
from .grids import (
    MOST_TITLE_ROWS,
    Block,
    Header,
    Names,
    Numbers,
    Options,
    Row,
    blocks_of,
    find_header,
    is_blank,
    no_header,
)
from .regular import named_columns, row_ends

Source = str | PathLike[str] | IO[str]

SEPARATORS = "\t;|,"  # the comma is last, since it is the likeliest to stand inside a cell
PIECE = 2**20  # characters
LONGEST_CELL = 10**8  # a cell may hold a whole document


@contextmanager
def opened(source: Source, encoding: str | None) -> Iterator[IO[str]]:
    """Bytes that cannot be decoded are replaced, and matter only if a named column has them."""
    if not isinstance(source, str | PathLike):
        if isinstance(source.read(0), bytes):
            raise TypeError("the file is open for bytes; pass its path, or open it as text")
        yield source
        return
    path = Path(source).expanduser()
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding=encoding or "utf-8-sig", errors="replace") as file:
        yield file


@contextmanager
def read_delimited(
    source: Source, names: Names, options: Options
) -> Iterator[tuple[Header, Iterator[Block]]]:
    limit = csv.field_size_limit(LONGEST_CELL)
    try:
        with opened(source, options.encoding) as file:
            head = list(islice(file, options.skiprows + MOST_TITLE_ROWS))
            sep, header = _layout(head, names, options)
            pieces = _pieces("".join(head[header.number :]), file, options.skipfooter or 0)
            yield header, _blocks(pieces, header, sep, options)
    finally:
        csv.field_size_limit(limit)


def _reader(lines: Iterable[str], sep: str, options: Options, strict: bool = False) -> Any:
    quoting: Any = options.quoting or csv.QUOTE_MINIMAL
    return csv.reader(
        lines,
        delimiter=sep,
        quoting=quoting,
        escapechar=options.escapechar,
        skipinitialspace=True,
        strict=strict,
    )


def _layout(head: Sequence[str], names: Names, options: Options) -> tuple[str, Header]:
    """The separator is the one that splits a row into the names that the user gave."""
    lines = head[options.skiprows :]
    separators = [options.sep] if options.sep else [x for x in SEPARATORS if x in "".join(lines)]

    def unevenness(sep: str) -> int:
        return len({len(cells) for cells in _reader(lines, sep, options) if not is_blank(cells)})

    if not options.header or len(names) == 1:  # the names cannot tell the separators apart
        separators.sort(key=unevenness)
    for sep in separators or [","]:
        reader = _reader(lines, sep, options)
        if header := find_header(_numbered(reader, options.skiprows), names, options):
            if options.header:  # a heading may run over several lines
                header = replace(header, number=options.skiprows + reader.line_num)
            return sep, header
    if "\0" in "".join(lines):
        raise ValueError(
            "the file is not UTF-8 text. If it was saved as UTF-16, which Excel calls Unicode "
            "Text, pass encoding='utf-16'. If it is a workbook or a Parquet file, end its name "
            "in .xlsx or .parquet"
        )
    fix = "If it has another separator, pass sep=, and if it looks garbled, pass its encoding="
    raise no_header(names, (line.rstrip("\r\n") for line in lines), options, fix)


def _numbered(reader: Any, before: int) -> Iterator[Row]:
    """Each row, with the number of its first line."""
    number = before + 1
    for cells in reader:
        yield number, cells
        number = before + reader.line_num + 1


def _pieces(start: str, file: IO[str], skipfooter: int) -> Iterator[str]:
    """The text in pieces that end with a whole line."""
    piece = start
    while len(following := file.read(PIECE)) == PIECE:
        yield piece
        piece = following + file.readline()
    piece += following
    for _ in range(skipfooter):
        piece = piece.rstrip(f'{SEPARATORS} "\r\n').rpartition("\n")[0]
    yield piece.removesuffix("\n") + "\n"


def _blocks(pieces: Iterator[str], header: Header, sep: str, options: Options) -> Iterator[Block]:
    """Arrow reads for as long as the file is regular, and Python's reader takes all the rest."""
    before, data = header.number, b""
    while sep.isascii() and not options.escapechar and (piece := next(pieces, None)) is not None:
        data += piece.encode()
        if not (found := row_ends(data, header, sep, options)):
            break
        breaks, last_lines = found
        ends = breaks[last_lines] + 1
        columns = named_columns(data[: ends[-1]], header, sep, options)
        if columns is None or len(columns[0]) != len(ends):
            break
        numbers = before + 1 + np.append(0, last_lines[:-1] + 1)
        yield from _without_blank_rows(columns, numbers, data, np.append(0, ends), sep, options)
        # A quoted cell may run on into the next piece.
        before, data = before + int(last_lines[-1]) + 1, data[ends[-1] :]
    texts = (io.StringIO(text, newline=None) for text in chain([data.decode()], pieces))
    yield from blocks_of(_rows(chain.from_iterable(texts), before, header, sep, options), header)


def _without_blank_rows(
    columns: list[Any], numbers: Numbers, data: bytes, starts: Numbers, sep: str, options: Options
) -> Iterator[Block]:
    compute = require("pyarrow.compute")

    def cells(row: int) -> Sequence[str]:
        found: list[str] = next(
            _reader([data[starts[row] : starts[row + 1]].decode()], sep, options)
        )
        return found

    last = len(numbers) - 1
    first = np.frombuffer(data, np.uint8)[starts[:-1]]
    if ((first <= ord('"')) | (first == ord(sep))).any():  # a row may be blank, by its first byte
        unfilled = compute.indices_nonzero(
            compute.equal(compute.utf8_trim_whitespace(columns[0]), "")
        )
        blank = [row for row in unfilled.to_pylist() if is_blank(cells(row))]
        kept = np.delete(np.arange(len(numbers)), blank)
        if not len(kept):
            return
        columns, numbers, last = [x.take(kept) for x in columns], numbers[kept], kept[-1]
    yield Block(columns, numbers, cells(last))


def _rows(
    lines: Iterable[str], before: int, header: Header, sep: str, options: Options
) -> Iterator[Row]:
    """Each row, unless a stray quote seems to have joined several into one."""
    of_row: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            of_row.append(line)
            yield line

    def are_rows(*lines: str) -> bool:
        return all(line.count(sep) + 1 >= len(header.cells) for line in lines)

    number = before + 1
    as_text = "If quotation marks are ordinary text in this file, pass quoting=csv.QUOTE_NONE"
    try:
        for cells in _reader(noted(), sep, options, strict=True):
            if len(of_row) > 1 and not options.multiline and are_rows(of_row[0], of_row[-1]):
                raise ValueError(
                    f"quotes join rows {number} to {number + len(of_row) - 1} into one. If a "
                    f"cell there really holds several lines, pass multiline=True. {as_text}"
                )
            yield number, cells
            number += len(of_row)
            of_row.clear()
    except csv.Error as error:
        raise ValueError(
            f"a quote in row {number} is never closed, or is closed inside a cell ({error}). "
            f"{as_text}. If it writes them as \\\", pass escapechar='\\\\'. Otherwise, correct it"
        ) from None

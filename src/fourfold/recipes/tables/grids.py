"""Finds the cases in a grid of cells, which may have titles above them and totals below."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..libraries import require
from .spellings import NUMBER, find_column, tidy

Row = tuple[int, Sequence[str]]  # a row's number, as an editor or a spreadsheet shows it, and cells
Names = Sequence[str | int]
Numbers = NDArray[np.int_]

MOST_TITLE_ROWS = 100
BLOCK_ROWS = 20_000
TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|sum|count|average|mean|overall)( cases| rows| \(.*\))? ?:?", re.I
)


@dataclass(frozen=True)
class Options:
    """How a file is laid out. `count_csv` describes each option."""

    header: bool = True
    sep: str | None = None
    encoding: str | None = None
    skiprows: int = 0
    skipfooter: int | None = None
    quoting: int | None = None
    escapechar: str | None = None
    multiline: bool = False
    sheet: str | None = None


@dataclass(frozen=True)
class Header:
    """Where the named columns are."""

    places: Sequence[int]
    cells: Sequence[str]
    number: int  # of the last row before the cases
    above: Sequence[Row] = ()


@dataclass(frozen=True)
class Block:
    """Some consecutive cases."""

    columns: Sequence[Any]  # the named ones, as Arrow arrays of text
    numbers: Numbers
    last: Sequence[str]  # every cell of the last row


def is_blank(cells: Iterable[str]) -> bool:
    return not "".join(cells).strip()


def find_header(rows: Iterable[Row], names: Names, options: Options) -> Header | None:
    """The first row that has every name or, in a file with no header, enough cells."""
    above: list[Row] = []
    for number, cells in islice(rows, MOST_TITLE_ROWS):
        if is_blank(cells):
            continue
        if not options.header:
            places = [int(name) for name in names]
            return Header(places, cells, number - 1) if max(places) < len(cells) else None
        found = [place for name in names if (place := find_column(name, cells)) is not None]
        if len(found) == len(names):
            if len(set(found)) < len(found):
                raise ValueError(f"{list(names)} name the same column twice; name different ones")
            return Header(found, cells, number, above)
        above.append((number, cells))
    return None


def no_header(names: Names, first_rows: Iterable[str], options: Options, fix: str) -> ValueError:
    shown = [text[:200] for text in islice(filter(str.strip, first_rows), 3)]
    if not shown:
        return ValueError("the file has no rows; export it again")
    if not options.header:
        return ValueError(
            f"the first row, {shown[0]!r}, has too few cells for the columns {list(names)}, which "
            f"count from 0. If it is a title, pass skiprows=1. {fix}"
        )
    return ValueError(
        f"none of the first {MOST_TITLE_ROWS} rows names all of the columns {list(names)}; the "
        f"file begins {shown}. Pass the names of your columns as columns=. If the file has no "
        f"header, pass header=False and their places, as in columns=(0, 1). {fix}"
    )


def blocks_of(rows: Iterable[Row], header: Header) -> Iterator[Block]:
    """The rows that are not blank. Each must have a cell under every heading, and no more."""
    arrow = require("pyarrow")
    width = len(header.cells)
    least = max([*header.places, *(i for i, x in enumerate(header.cells) if x.strip())]) + 1
    cases = (row for row in rows if not is_blank(row[1]))
    while batch := list(islice(cases, BLOCK_ROWS)):
        for number, cells in batch:
            if len(cells) != width and (len(cells) < least or not is_blank(cells[width:])):
                raise ValueError(
                    f"row {number} has {len(cells)} cell(s) where {width} are expected: "
                    f"{str(list(cells))[:200]}. Correct it, with quotes around any cell that holds "
                    "the separator. If it is a note below the table, pass skipfooter= the number "
                    "of such rows"
                )
        columns = [[cells[place] for _, cells in batch] for place in header.places]
        arrays = [arrow.array(column, arrow.string()) for column in columns]
        yield Block(arrays, np.array([number for number, _ in batch]), batch[-1][1])


def checked(
    header: Header, blocks: Iterator[Block], options: Options, is_class: Callable[[str], bool]
) -> Iterator[Block]:
    """The same blocks, unless a case stands above the header or a total among the cases."""
    block = next(blocks, None)
    if block is None:
        raise ValueError("the file has no rows below its header; export it again")
    _refuse_cases_above(header, block, is_class)
    for following in blocks:
        yield block
        block = following
    if options.skipfooter != 0 and _is_total(header, block.last, is_class):
        raise total_error(block.numbers[-1], options)
    yield block


def total_error(number: int, options: Options) -> ValueError:
    return ValueError(
        f"row {number} looks like a row of totals. To leave it out, pass "
        f"skipfooter={(options.skipfooter or 0) + 1}. If it is a case, pass skipfooter=0"
    )


def _is_total(header: Header, cells: Sequence[str], is_class: Callable[[str], bool]) -> bool:
    word = next(filter(None, map(tidy, cells)), "")
    others = [tidy(cells[place]).rstrip("% ") for place in header.places]
    if others.count(word) == 1:
        others.remove(word)
    only_figures = all(not cell or NUMBER.fullmatch(cell) for cell in others)
    return bool(TOTAL.fullmatch(word)) and only_figures and not is_class(word)


def _refuse_cases_above(header: Header, block: Block, is_class: Callable[[str], bool]) -> None:
    """Sorting a sheet can move its header down among the cases."""
    above = [row for row in header.above if len(row[1]) > max(header.places)]
    below = [set(column.unique().to_pylist()) for column in block.columns] if above else []
    for number, cells in above:
        fitting = [
            cell.strip() and (cell in column or is_class(cell) or NUMBER.fullmatch(cell.strip()))
            for cell, column in zip((cells[i] for i in header.places), below, strict=True)
        ]
        if sum(map(bool, fitting)) > len(fitting) / 2:
            raise ValueError(
                f"row {number} looks like a case, but the header is below it, in row "
                f"{header.number}. If it is a case, move the header to the top. If it is a title, "
                f"pass skiprows={header.number - 1}"
            )

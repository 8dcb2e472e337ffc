"""Reads the named columns of a spreadsheet's workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..libraries import require
from .grids import Block, Header, Names, Options, Row, blocks_of, find_header, is_blank, no_header

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}


def read_workbook(path: Path, names: Names, options: Options) -> tuple[Header, Iterator[Block]]:
    """The table is on the one sheet that has the named columns."""
    calamine = require("python_calamine", install="python-calamine")
    try:
        with path.open("rb") as file, calamine.load_workbook(file) as book:
            titles = book.sheet_names
            sheets = {
                title: _cells(book, title) for title in titles if options.sheet in (None, title)
            }
    except calamine.CalamineError as error:
        raise ValueError(f"{path} cannot be read as a workbook ({error}); save it again") from None
    if not sheets:
        raise ValueError(f"sheet is {options.sheet!r}, but the workbook's sheets are {titles}")

    headers = {
        title: header
        for title, cells in sheets.items()
        if (header := find_header(_rows(cells, options.skiprows), names, options))
    }
    if not headers:
        rows = (row for cells in sheets.values() for _, row in _rows(cells, options.skiprows))
        fix = f"The workbook's sheets are {titles}"
        raise no_header(names, (", ".join(row) for row in rows if not is_blank(row)), options, fix)
    if len(headers) > 1:
        raise ValueError(
            f"the sheets {list(headers)} all have these columns; name one, as in "
            f"sheet={next(iter(headers))!r}"
        )
    [(title, header)] = headers.items()
    rows_below = _rows(sheets[title], header.number)
    if options.skipfooter:
        rows_below = iter([x for x in rows_below if not is_blank(x[1])][: -options.skipfooter])
    return header, blocks_of(rows_below, header)


def _cells(book: Any, title: str) -> Any:
    sheet = book.get_sheet_by_name(title, load_merged_cells=False)
    return sheet.to_python(skip_empty_area=False, preserve_errors=True)


def _rows(cells: list[list[Any]], skipped: int) -> Iterator[Row]:
    for number, row in enumerate(cells[skipped:], skipped + 1):
        yield number, [cell if type(cell) is str else _text(cell) for cell in row]


def _text(cell: Any) -> str:
    """A workbook stores every number as a float, and an error such as #N/A as an object."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))

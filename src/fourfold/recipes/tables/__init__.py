"""Labels from a table in a file: CSV, TSV, a workbook, JSON Lines or Parquet."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import fields
from itertools import islice
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import Confusion
from ..libraries import require
from .delimited import Source, read_delimited
from .grids import Block, Names, Numbers, Options, checked
from .records import JSON_LINES, PARQUET, read_records
from .spellings import NO_CLASS, UNLISTED, Classes, Spellings
from .values import as_text, refuse_second_header, refuse_sums, typed
from .workbooks import WORKBOOKS, read_workbook

MERGED_AT_ONCE = 8  # blocks; merging each alone would be slow when there are many classes


def count_csv(
    path: Source,
    columns: Names = ("actual", "predicted"),
    *,
    labels: Classes,
    **options: Any,
) -> Confusion:
    """Count the actual and predicted labels in a CSV file, which may be larger than memory.

    Blank rows and titles above the header are left out. Every other row is either counted or
    refused with its number. This needs PyArrow.

    Parameters
    ----------
    path : str, path or open text file
        A file whose cells are separated by commas, semicolons, tabs or bars. Its name may end
        in ``.gz``. The other formats of `read_table` work too, but are read into memory.
    columns : pair of str, or pair of int
        The names of the actual and the predicted column, in that order and in any letter case.
        With ``header=False``, their places, counted from zero.
    labels : list or dict
        The classes, or a dict from each spelling in the file to its class. A cell may differ from
        its label in letter case and surrounding spaces, and a number may have a decimal point.
        With two classes, map the mark of a missing prediction to ``None``, and it counts as wrong.

    Returns
    -------
    Confusion
        Index it by a class, as in ``result["spam"]``, for that class's `Counts`.

    Other Parameters
    ----------------
    header : bool, default True
        Whether a row names the columns.
    sep : str, optional
        The character between cells, if it is none of the usual ones.
    encoding : str, optional
        Such as ``"cp1252"`` or ``"utf-16"``. The default is UTF-8.
    skiprows, skipfooter : int, optional
        How many lines to leave out at the start, and how many rows at the end.
        ``skipfooter=0`` says that the last row is a case, even if it looks like a total.
    quoting : int, optional
        ``csv.QUOTE_NONE`` if quotation marks are ordinary text.
    escapechar : str, optional
        The character that the file puts before a quotation mark inside a cell.
    multiline : bool, default False
        Accept a quoted cell whose lines look like rows of the table.
    sheet : str, optional
        The name of a workbook's sheet, if several have the columns.

    Examples
    --------
    >>> from io import StringIO
    >>> from fourfold.recipes import count_csv
    >>> file = StringIO("Truth;Model\\nyes;Yes\\nyes;no\\nno;no\\n")
    >>> count_csv(file, ("truth", "model"), labels=["no", "yes"])["yes"]
    Counts(tp=1, fp=0, fn=1, tn=1)
    """
    layout, spellings = _options(options), Spellings(labels)
    names = _names(columns, layout)
    if len(names) != 2:
        raise ValueError(
            f"columns is {names}, but must name the actual column and then the predicted one; "
            "to read more columns, use read_table"
        )
    size = len(spellings.classes)

    def pairs_in(block: Block) -> Any:
        actual, predicted = (
            _codes(name, column, block.numbers, spellings)
            for name, column in zip(names, block.columns, strict=True)
        )
        if min(actual.min(), predicted.min()) == NO_CLASS:
            predicted = _answered_wrongly(actual, predicted, block, spellings)
        return actual * size + predicted

    pairs, times = _tally(map(pairs_in, _blocks(path, names, layout, spellings)))
    actual, predicted = np.array(spellings.classes, object)[[pairs // size, pairs % size]]
    return Confusion.from_labels(actual, predicted, times=times, labels=spellings.classes)


def read_table(
    path: Source,
    columns: Names,
    *,
    labels: Classes | None = None,
    label_columns: Names | None = None,
    decimal: str | None = None,
    **options: Any,
) -> Any:
    """Read some columns of a file as a pandas data frame, without damaging labels or losing a row.

    This needs pandas and PyArrow and, for a workbook, python-calamine.

    Parameters
    ----------
    path : str, path or open text file
        The end of its name gives its format: a workbook (``.xlsx``, ``.xlsm``, ``.xls`` or
        ``.ods``), JSON Lines (``.jsonl`` or ``.ndjson``) or Parquet (``.parquet`` or ``.pq``).
        Any other file is read as CSV or TSV.
    columns : list of str, or list of int
        The names of the columns, in any letter case. With ``header=False``, their places.
    labels : list or dict, optional
        The classes, or a dict from each spelling to its class, as for `count_csv`. Each label
        is then replaced by its class, or by a missing value if it is mapped to ``None``. A label
        that is not listed is refused.
    label_columns : list, optional
        The columns to which `labels` applies, if the others hold scores, IDs or segments.
    decimal : {".", ","}, optional
        The decimal mark. Give it if numbers are written with a comma.
    **options
        As for `count_csv`.

    Returns
    -------
    pandas.DataFrame
        The columns, in the order and under the names that you gave.

    Notes
    -----
    JSON Lines and Parquet store each value's type, which is kept. In the other formats, a column
    becomes numbers if all of its cells are numbers with no leading zeros, and booleans if they are
    all ``TRUE`` or ``FALSE``. An empty cell is missing. ``NA`` and ``NULL`` are missing among
    numbers and booleans, and are ordinary labels in a column of text.

    Examples
    --------
    >>> from io import StringIO
    >>> from fourfold.recipes import read_table
    >>> file = StringIO("region,code,score\\nNA,007,0.9\\nEU,7,0.25\\n")
    >>> read_table(file, ["region", "code", "score"])
      region code  score
    0     NA  007   0.90
    1     EU    7   0.25
    """
    pandas, arrow = require("pandas", install="pandas pyarrow"), require("pyarrow")
    layout, spellings = _options(options), Spellings(() if labels is None else labels)
    names = _names(columns, layout)
    labelled = _label_columns(names, labels, label_columns)
    if _suffix(path) in JSON_LINES | PARQUET:
        table = read_records(path, _suffix(path), names, layout)
        texts = {name: as_text(table[name]) for name in labelled}
        numbers = np.arange(len(table)) + 1
    else:
        blocks = list(_blocks(path, names, layout, spellings))
        numbers = np.concatenate([block.numbers for block in blocks])
        texts = {
            name: arrow.concat_arrays([block.columns[place] for block in blocks])
            for place, name in enumerate(names)
        }
        others = [name for name in names if name not in labelled]
        table = {name: typed(name, texts[name], numbers, layout, decimal) for name in others}
        if not labelled:  # or the labels show up any row that is no case
            refuse_second_header(table, numbers)
            refuse_sums(list(table.values()), numbers, layout)
    for name in labelled:
        fix = ". If the column holds no labels, name those that do as label_columns="
        codes = _codes(name, texts[name], numbers, spellings, fix)
        table[name] = pandas.Series(spellings.classes).array.take(codes, allow_fill=True)
    return pandas.DataFrame({name: table[name] for name in names}, copy=False)


def _options(given: dict[str, Any]) -> Options:
    known = [field.name for field in fields(Options)]
    if unknown := [name for name in given if name not in known]:
        raise TypeError(f"there is no option {unknown[0]}=; the options are {', '.join(known)}")
    return Options(**given)


def _suffix(path: Source) -> str:
    name = str(path) if isinstance(path, str | PathLike) else ""
    return Path(name.lower().removesuffix(".gz")).suffix


def _names(columns: Names, options: Options) -> list[str | int]:
    names: list[str | int] = [columns] if isinstance(columns, str) else list(columns)
    if not names or len(set(names)) < len(names):
        raise ValueError(f"columns is {names}; name each column that you need once")
    places = [name for name in names if isinstance(name, Integral) and int(name) >= 0]
    if options.header and places:
        raise ValueError(
            f"columns is {names}; if the file has a header, give the columns' names as text, and "
            "if it has none, pass header=False"
        )
    if not options.header and places != names:
        raise ValueError(
            "with header=False, give each column's place, counted from 0, as in columns=(0, 1)"
        )
    return names


def _label_columns(names: Names, labels: Classes | None, chosen: Names | None) -> Names:
    if chosen is None:
        return [] if labels is None else names
    if labels is None or not set(chosen) <= set(names):
        raise ValueError("label_columns needs labels=, and must list some of the names in columns")
    return chosen


def _blocks(path: Source, names: Names, options: Options, spellings: Spellings) -> Iterator[Block]:
    """The named columns of a file in any format, as text."""
    if _suffix(path) in JSON_LINES | PARQUET:
        table = read_records(path, _suffix(path), names, options)
        yield Block([as_text(table[name]) for name in names], np.arange(len(table)) + 1, ())
        return
    with (
        nullcontext(read_workbook(Path(str(path)).expanduser(), names, options))
        if _suffix(path) in WORKBOOKS
        else read_delimited(path, names, options)
    ) as (header, blocks):
        yield from checked(header, blocks, options, lambda cell: spellings.code(cell) > NO_CLASS)


def _codes(
    name: str | int, text: Any, numbers: Numbers, spellings: Spellings, fix: str = ""
) -> NDArray[Any]:
    """The place of each cell's class. Only the distinct cells are looked up."""
    encoded = text.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    known = np.fromiter(map(spellings.code, distinct), np.int64, len(distinct))
    codes: NDArray[Any] = known[encoded.indices.to_numpy()]
    if known.min() == UNLISTED:
        row = int(codes.argmin())
        cell = text[row].as_py()
        found = f"has {cell[:80]!r}" if cell.strip() else "is empty"
        raise ValueError(
            f"the column {name!r} {found} in row {numbers[row]}, which labels= does not list. "
            + spellings.advice(cell)
            + fix
        )
    return codes


def _answered_wrongly(
    actual: NDArray[Any], predicted: NDArray[Any], block: Block, spellings: Spellings
) -> NDArray[Any]:
    """With two classes, a missing prediction counts as the opposite of the actual class."""
    if actual.min() == NO_CLASS:
        raise ValueError(
            f"the actual class is missing in row {block.numbers[actual.argmin()]}; "
            "fill it in, or delete the row"
        )
    if len(spellings.classes) != 2:
        cell = block.columns[1][int(predicted.argmin())].as_py()
        raise ValueError(
            f"labels maps {cell!r} to None, which needs exactly two classes; "
            + spellings.if_unanswered(cell)
        )
    return np.where(predicted == NO_CLASS, 1 - actual, predicted)


def _tally(blocks: Iterator[NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct numbers, and how often each occurs."""
    distinct, times = np.zeros((2, 0), np.int64)
    while several := list(islice(blocks, MERGED_AT_ONCE)):
        new, new_times = np.unique(np.concatenate(several), return_counts=True)
        distinct, places = np.unique(np.concatenate([distinct, new]), return_inverse=True)
        times = np.bincount(places, np.concatenate([times, new_times])).astype(np.int64)
    return distinct, times

"""Gives a column of text its type, without changing any label."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..libraries import require
from .grids import Numbers, Options, total_error
from .spellings import GARBLED, NUMBER, OTHER_ENCODING, tidy

MISSING = ["", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "n/a"]
MISSING += ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"]  # a formula that failed
LEAST_SUMMED = 10  # rows; in fewer, a label can easily equal the sum of the others


def typed(name: object, text: Any, numbers: Numbers, options: Options, decimal: str | None) -> Any:
    """A pandas column of integers, floats, booleans or text, whichever holds every cell."""
    arrow, compute = require("pyarrow"), require("pyarrow.compute")
    if (values := _as_numbers(text, decimal)) is not None:  # a clean column needs no more
        return values.to_pandas()
    encoded = text.dictionary_encode()
    cells = compute.utf8_trim_whitespace(encoded.dictionary)
    present = compute.if_else(compute.is_in(cells, arrow.array(MISSING)), None, cells)
    if (values := _as_numbers(present, decimal)) is None:
        if decimal is None and _as_numbers(present, ",") is not None:
            raise ValueError(
                f"the column {name!r} has {_first(text, ',', numbers)}. If the comma is a decimal "
                "mark, pass decimal=','. If it is not, pass decimal='.' to read the column as text"
            )
        if not options.encoding and compute.any(compute.match_substring(cells, GARBLED)).as_py():
            found = _first(text, GARBLED, numbers)
            raise ValueError(f"the column {name!r} has {found}. {OTHER_ENCODING}")
        words = compute.ascii_lower(present.drop_null())
        if compute.all(compute.is_in(words, arrow.array(["true", "false"]))).as_py():
            values = present.cast("bool")
        else:
            values = compute.if_else(compute.equal(cells, ""), None, cells)
            values = compute.utf8_normalize(values, "NFC")
    return (text if values.equals(encoded.dictionary) else values.take(encoded.indices)).to_pandas()


def _as_numbers(cells: Any, decimal: str | None) -> Any:
    """None unless every cell is a number. Digits with a leading zero are a code, and no number."""
    arrow, compute = require("pyarrow"), require("pyarrow.compute")
    first = next((cell.as_py() for cell in cells if cell.is_valid), "")
    if not NUMBER.fullmatch(first) and first.lower().lstrip("-") != "inf":
        return None
    if decimal == ",":  # a point may then separate thousands, and must not be read
        cells = compute.replace_substring(compute.replace_substring(cells, ".", "_"), ",", ".")
    is_code = compute.and_(compute.greater_equal(cells, "00"), compute.less(cells, "0:"))
    if compute.any(is_code).as_py():
        return None
    is_whole = compute.all(compute.ascii_is_decimal(compute.ascii_ltrim(cells, "-"))).as_py()
    try:
        return cells.cast("int64" if is_whole else "float64")
    except arrow.ArrowInvalid:  # also for IDs too long for an integer, which a float would round
        return None


def _first(text: Any, part: str, numbers: Numbers) -> str:
    row = require("pyarrow.compute").match_substring(text, part).index(True).as_py()
    return f"{text[row].as_py()[:80]!r} in row {numbers[row]}"


def as_text(column: Any) -> Any:
    """A pandas column as Arrow text, in which a missing value is an empty cell."""
    arrow = require("pyarrow")
    return arrow.chunked_array(column.astype("string[pyarrow]").fillna("")).combine_chunks()


def refuse_second_header(columns: Mapping[Any, Any], numbers: Numbers) -> None:
    """Joining several files leaves their headers among the cases."""
    # A single column may well be named after one of its classes.
    if len(columns) > 1 and all(column.dtype == "str" for column in columns.values()):
        matches = [
            x.str.lower().str.lstrip("\ufeff") == tidy(k).lower() for k, x in columns.items()
        ]
        if (found := np.logical_and.reduce(matches)).any():
            raise ValueError(f"row {numbers[found.argmax()]} repeats the header; delete it")


def refuse_sums(columns: Sequence[Any], numbers: Numbers, options: Options) -> None:
    """A row of totals need not say that it is one."""
    if options.skipfooter == 0 or len(numbers) <= LEAST_SUMMED:
        return
    filled = [column for column in columns if column.iloc[-1:].notna().all()]
    if filled and all(map(_ends_with_its_sum, filled)):
        raise total_error(numbers[-1], options)


def _ends_with_its_sum(column: Any) -> bool:
    if column.dtype.kind not in "if":
        return False
    last, others = column.iloc[-1], column.to_numpy()[:-1]
    with np.errstate(invalid="ignore"):
        return bool(
            np.count_nonzero(others) > 1 and abs(last - np.nansum(others)) < abs(last) / 1000
        )

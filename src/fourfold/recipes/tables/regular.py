"""The quick way through a piece of a CSV file that keeps strictly to RFC 4180.

Arrow's reader is several times as fast as Python's, but it forgives a stray quote by silently
joining rows, and it cannot say which line a row came from. So the quotes are checked first.
"""

import csv
from typing import Any

import numpy as np

from ..libraries import require
from .grids import Header, Numbers, Options

NEWLINE, QUOTE = b'\n"'


def row_ends(
    data: bytes, header: Header, sep: str, options: Options
) -> tuple[Numbers, Numbers] | None:
    """Where each line ends, and which of the lines end a row. None if a quote may be a stray."""
    text = np.frombuffer(data, np.uint8)
    breaks = np.flatnonzero(text == NEWLINE)
    if options.quoting == csv.QUOTE_NONE or QUOTE not in data:
        return (breaks, np.arange(len(breaks))) if len(breaks) else None
    quotes = np.flatnonzero(text == QUOTE)
    # A quote opens a cell, closes one, or is doubled. Before the first byte comes the last break.
    outside = np.concatenate([text[quotes[::2] - 1], text[quotes[1::2] + 1]])
    if not ((outside == ord(sep)) | (outside == NEWLINE) | (outside == QUOTE)).all():
        return None
    last = np.flatnonzero(quotes.searchsorted(breaks) % 2 == 0)
    if 0 < len(last) < len(breaks) and not options.multiline:
        first = np.append(0, last[:-1] + 1)
        separators = np.diff(np.flatnonzero(text == ord(sep)).searchsorted(breaks), prepend=0)
        like_a_row = separators + 1 >= len(header.cells)
        if (like_a_row[first] & like_a_row[last] & (first < last)).any():
            return None
    return (breaks, last) if len(last) else None


def named_columns(data: bytes, header: Header, sep: str, options: Options) -> list[Any] | None:
    """None if a row does not have the header's width. A blank line gives a row of empty cells."""
    arrow, arrow_csv = require("pyarrow"), require("pyarrow.csv")
    names = [str(place) for place in range(len(header.cells))]
    named = [names[place] for place in header.places]
    try:  # in a single block, so that Arrow never cuts the data at a line break inside a cell
        table = arrow_csv.read_csv(
            arrow.py_buffer(data),
            arrow_csv.ReadOptions(column_names=names, block_size=len(data), use_threads=False),
            arrow_csv.ParseOptions(
                delimiter=sep,
                quote_char=options.quoting != csv.QUOTE_NONE and '"',
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                include_columns=named,
                column_types=dict.fromkeys(named, arrow.string()),
                check_utf8=False,
            ),
        )
    except arrow.ArrowInvalid:
        return None
    return [x.chunk(0) if x.num_chunks == 1 else x.combine_chunks() for x in table.columns]

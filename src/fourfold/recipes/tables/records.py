"""Reads the formats that name each value's column and store its type."""

from pathlib import Path
from typing import Any

from ..libraries import require
from .delimited import Source
from .grids import Names, Options
from .spellings import find_column

JSON_LINES = {".jsonl", ".ndjson"}
PARQUET = {".parquet", ".pq"}


def read_records(source: Source, suffix: str, names: Names, options: Options) -> Any:
    """The named columns, as a data frame."""
    pandas = require("pandas", install="pandas pyarrow")
    if options != Options(encoding=options.encoding):
        raise TypeError("of the options, only encoding= applies to JSON Lines and Parquet")
    path = Path(str(source)).expanduser()
    if suffix in PARQUET:
        data = require("pyarrow.parquet").ParquetDataset(path)
        table = data.read(_stored(names, data.schema.names)).to_pandas(ignore_metadata=True)
    else:
        # By default, pandas would turn the text "007" into a number.
        as_written = {"dtype": False, "convert_axes": False, "precise_float": True}
        encoding = options.encoding or "utf-8-sig"
        try:
            table = pandas.read_json(path, lines=True, encoding=encoding, **as_written)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{path} is not JSON Lines in {encoding} ({error}). Each line must be one whole "
                "object. If the file is in another encoding, pass it, as in encoding='utf-16'"
            ) from None
        table = table if table.empty else table[_stored(names, list(table.columns))]
    if table.empty:
        raise ValueError("the file has no rows; export it again")
    return table.set_axis(names, axis="columns")


def _stored(names: Names, columns: list[Any]) -> list[Any]:
    """The names as the file spells them."""
    places = [find_column(name, columns) for name in names]
    found = [columns[place] for place in places if place is not None]
    if len(set(found)) < len(names):
        raise ValueError(
            f"columns is {list(names)}, but the file has {str(columns)[:400]}; name some of those"
        )
    return found

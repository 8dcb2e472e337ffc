"""The columns in `by=`, as segments in the order in which a report lists them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..read.classes import in_order, positions, require_one_type
from ..read.columns import Given
from ..read.labels import Column, factorize, read_codes
from ..read.values import Array, Label, Labels, is_missing, plain

MOST_SEGMENTS = 100_000
SEVERAL = "pass several columns as a dict, such as by={'region': region, 'channel': channel}"


def named_columns(by: Any) -> dict[str | None, Any]:
    """Each column under its name. A single column may have none."""
    if by is None:
        return {}
    if isinstance(by, Mapping):
        return {str(name): column for name, column in by.items()}
    if (names := getattr(by, "column_names", getattr(by, "columns", None))) is not None:
        return {str(name): by[name] for name in names}
    name = getattr(by, "name", None)
    return {name if isinstance(name, str) and name else None: by}


def read_segments(given: Given) -> Column:
    """The cases that have no segment, or a blank one, make up a last segment of their own."""
    given = given.flat(SEVERAL)
    codes, found = _factorized(given)
    if len(found) > MOST_SEGMENTS:
        raise ValueError(
            f"{given.name} has more than {MOST_SEGMENTS:,} segments, which is the limit; sort a "
            "measurement into bands, as with pandas.cut, and pass IDs as groups="
        )
    found = [None if _is_blank(value) else value for value in map(plain, found)]
    names = _in_order(given, [value for value in found if value is not None])
    require_one_type(names, otherwise=given.name)
    place = positions(found, names)  # one past the end, for those that are missing
    missing = "(missing)"
    while missing in names:
        missing = f"({missing})"
    if all(isinstance(name, float) and name.is_integer() for name in names):
        names = [int(name) for name in names]  # a gap turns a column of integers into floats
    return Column(given.name, len(codes), [*names, missing], lambda part: place[codes[part]])


def _factorized(given: Given) -> tuple[Array, Labels]:
    """A code for each row, and the value of each code. Unlike a label, a segment may be missing."""
    values = given.values
    if given.number_kind == "f":
        distinct, codes = np.unique(np.asarray(values), return_inverse=True)
        return codes, distinct.tolist()
    if given.number_kind:
        column = read_codes(given, SEVERAL)
        return column.codes(slice(None)), column.labels
    try:
        if hasattr(values, "factorize"):
            codes, distinct = values.factorize()
            return codes, [*distinct.tolist(), None]  # the code of a missing value is -1
        codes, found = factorize(values)
    except TypeError:
        raise TypeError(f"{given.name} needs one segment in each row; {SEVERAL}") from None
    return codes, list(found)


def _is_blank(value: Label) -> bool:
    return is_missing(value) or (isinstance(value, str) and not value.strip())


def _in_order(given: Given, names: Labels) -> list[Any]:
    """Sorted, unless the column has categories in an order of their own, as age bands do."""
    categories = getattr(getattr(given.original, "dtype", None), "categories", None)
    found = set(names)
    return in_order(found) if categories is None else [x for x in categories.tolist() if x in found]

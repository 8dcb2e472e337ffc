"""A confusion matrix that was counted elsewhere."""

import re
from typing import Any

import numpy as np

from .classes import read_class_list
from .columns import Given, is_fresh, read_given, read_numbers
from .values import MOST_CASES, Array, Label, Values

NO_CASES = "write 0 where there were no cases"
# The words by which the name of a table's axis shows what is on it.
PREDICTED = re.compile(r"y?(preds?|hat)|predict(ed|ions?)?|guess(es)?|model")
ACTUAL = re.compile(r"y?true|truth|actuals?|gold|labels?|targets?|reference|observed|expected")
TOTAL = re.compile(r"all|sum|(grand )?totals?", re.IGNORECASE)

Places = tuple[Array, ...]  # the row and the column of each filled cell


def read_matrix(matrix: Any, labels: Values | None) -> tuple[Places, Array, list[Label]]:
    """From a square table: the row and column of each filled cell, its count, and the classes."""
    given = read_given("matrix", matrix)
    rows = [] if len(given.shape) > 1 else given.values
    if not len(given) or any(isinstance(row, str) or not np.iterable(row) for row in rows):
        raise TypeError("matrix must be rows of counts; to count labels, use Confusion.from_labels")
    _require_actual_rows(matrix)
    names = _names(given, None if labels is None else read_class_list(labels))
    places, counts = _sparse_cells(given) if hasattr(matrix, "tocsr") else _dense_cells(given)
    is_vouched = labels is not None and len(names) == len(given)
    _refuse_totals(given, places, counts, names, is_vouched)
    _refuse_normalised(given, places, counts)
    if len(names) != len(given):
        raise ValueError(f"matrix has {len(given)} rows but {len(names)} labels; give one for each")
    if counts.sum() >= MOST_CASES:
        raise ValueError("matrix adds up to 2**53 or more; scale it down")
    return places, (counts if (counts % 1).any() else counts.astype(np.int64)), names


def _require_actual_rows(matrix: Any) -> None:
    side, top = (str(getattr(getattr(matrix, a, 0), "name", "")) for a in ("index", "columns"))
    if _leaning(side) > _leaning(top):
        raise ValueError(
            f"matrix has {side!r} down its side and {top!r} along its top, and its rows must be "
            f"the actual classes. If {side!r} holds the predictions, pass matrix.T. If it holds "
            "the actual classes, pass matrix.rename_axis(index='actual', columns='predicted')"
        )


def _leaning(name: str) -> int:
    """1 if an axis's name suggests predictions, -1 if it suggests the truth, and otherwise 0."""
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    if any(map(PREDICTED.fullmatch, words)):
        return 1
    return -1 if words == ["y"] or any(map(ACTUAL.fullmatch, words)) else 0


def _refuse_totals(
    given: Given, places: Places, counts: Array, names: list[Label], is_vouched: bool
) -> None:
    """A row and a column of totals make each row, and each column, add up to twice its total."""
    size, (rows, columns) = len(given), places
    for edge, which, rest in ((size - 1, "last", ":-1"), (0, "first", "1:")):
        is_named = len(names) == size and TOTAL.fullmatch(str(names[edge]).strip())
        if not (len(counts) and (is_named or (size > 2 and not is_vouched))):
            continue
        are_totals = all(
            np.allclose(np.bincount(a, counts), 2 * np.bincount(a, counts * (b == edge)), atol=0)
            for a, b in ((rows, columns), (columns, rows))
        )
        if are_totals:
            table = "np.asarray(matrix)" if len(given.shape) == 1 else "matrix"
            table += ".iloc" if hasattr(given.original, "iloc") else ""
            otherwise = "rename it" if is_named else "name every class in labels="
            raise ValueError(
                f"the {which} row and column of matrix are the totals of the others; pass "
                f"{table}[{rest}, {rest}], or leave out margins=True. If they are really a class, "
                f"{otherwise}"
            )


def _refuse_normalised(given: Given, places: Places, counts: Array) -> None:
    """Refuse rows or columns that each add up to 1 or to 100, as nearly as rounding allows."""
    digits = next((d for d in range(6) if np.allclose(counts, counts.round(d), 1e-6, 0)), 6)
    # Classes of 100 cases are common, so only its type tells a whole percentage from a count.
    if digits == 0 and not _holds_floats(given):
        return
    for lines, codes in zip(("row", "column"), places, strict=True):
        sums = np.bincount(codes, counts)
        sums = sums[sums > 0]  # a class that is absent has no shares
        for whole in (1, 100) if digits else (100,):
            slack = min(len(given) * 10**-digits / 2 + whole / 200, whole / 5)
            if len(sums) > 1 and np.all(abs(sums - whole) <= slack):
                otherwise = (
                    "sums of weights, divide them by their grand total"
                    if digits
                    else "counts of cases, pass them as integers"
                )
                raise ValueError(
                    f"matrix looks normalised, since each {lines} adds up to about {whole}, so "
                    f"the classes' sizes are lost; pass the counts, or multiply each {lines} by "
                    f"its number of cases. If these are already {otherwise}"
                )


def _holds_floats(given: Given) -> bool:
    table = given.values if hasattr(given.values, "tocsr") else np.asarray(given.values)
    return bool(table.dtype.kind == "f")


def _dense_cells(given: Given) -> tuple[Places, Array]:
    rows = list(given.values if isinstance(given.values, list) else np.asarray(given.values))
    each = (read_given(f"matrix[{i}]", row, NO_CASES) for i, row in enumerate(rows))
    table = np.array([_row(row, len(rows)) for row in each])
    return np.nonzero(table), table[table != 0]


def _sparse_cells(given: Given) -> tuple[Places, Array]:
    cells = given.values.astype(float).tocsr().tocoo()
    cells.sum_duplicates()
    cells.eliminate_zeros()
    wrong = ~((cells.data > 0) & np.isfinite(cells.data))
    for i in (0, *cells.row[wrong][:1]):  # the checks of a dense row word the refusal
        _row(Given(f"matrix[{i}]", cells.tocsr()[[i]].toarray()[0], None, NO_CASES), len(given))
    return (cells.row, cells.col), cells.data


def _names(given: Given, listed: list[Label] | None) -> list[Label]:
    """The classes, on which the table's top, its side and `labels=` must agree."""
    numbers: list[Label] = list(range(len(given)))
    top, index = given.column_names, getattr(given.original, "index", None)
    side = list(index) if hasattr(given.original, "iloc") and not is_fresh(index) else None  # type: ignore[arg-type]
    if hasattr(given.original, "iloc") and set(top or side or ()) == set(numbers):
        # pandas' own numbers are names too, once the other edge has them in another order.
        top, side = top or numbers, side or numbers
        if top == side == numbers and set(listed or ()) != set(numbers):  # labels= renames them
            top = side = None
    first, *others = [names for names in (listed, top, side) if names] or [numbers]
    if any(names != first for names in others):
        raise ValueError(
            "matrix must list the same classes, in one order, down its side, along its top and "
            "in labels=; use matrix.reindex(index=classes, columns=classes, fill_value=0) or, if "
            "only the names differ, pass matrix.to_numpy() with labels=, actual classes as rows"
        )
    return read_class_list(first)


def _row(given: Given, size: int) -> Array:
    if len(given) != size:
        raise ValueError(
            f"matrix has {size} rows, but {given.name} has {len(given)} entries; "
            "give every class one row and one column, and leave out any totals"
        )
    counts = read_numbers(given)
    given.refuse(counts < 0, "is negative", "pass counts of 0 or more")
    return counts.astype(float)

"""One argument as a column, whichever library holds it.

pandas, Polars, PyArrow, SciPy and PyTorch are recognised by their methods, so none is imported.
"""

from collections.abc import Iterable, KeysView, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np

from .values import MOST_CASES, Array, Label, is_missing, plain

MISSING = "fill it in, or drop that row from every argument"
UNANSWERED = (
    "count it as wrong, since dropping the row would flatter the model. With two classes, fill in "
    "the opposite of the actual class. With more, fill in a new label of the same type, such as "
    "-1 or 'no answer', and leave that label out of the averages, as in result.without([-1])"
)
UNSCORED = (
    "fill in -math.inf, which no threshold flags, since dropping the row would flatter the model"
)
INFINITE = "replace it by a value above all the others or, for a case with no score, by -math.inf"
BATCHES = "if these are batches, join them into one column"


@dataclass(slots=True)
class Given:
    """An argument's rows, as a list, an array, a sparse matrix or a pandas object."""

    name: str
    values: Any
    original: Any  # what the user passed, which knows its index, column names and precision
    if_missing: str = MISSING
    within: "tuple[Given, Array] | None" = None  # for items: their argument, and its `starts`

    def __len__(self) -> int:
        return self.values.shape[0] if hasattr(self.values, "shape") else len(self.values)

    @property
    def shape(self) -> tuple[int, ...]:
        return getattr(self.values, "shape", None) or (len(self),)

    @property
    def number_kind(self) -> str:
        """NumPy's letter for a column of plain numbers; empty for any other."""
        dtype = getattr(self.values, "dtype", None)
        return dtype.kind if isinstance(dtype, np.dtype) and dtype.kind in "biuf" else ""

    def refuse(self, bad: Any, problem: str, fix: str, start: int = 0) -> None:
        """Raise for the first row that a mask marks. The mask may begin at a later row."""
        if np.any(bad):
            row = start + int(np.nonzero(bad)[0][0])
            if self.within:
                whole, starts = self.within
                row = int(starts.searchsorted(row, "right")) - 1
                whole.refuse([True], f"has a value that {problem}", fix, start=row)
            shown = repr(plain(getattr(self.values, "iloc", self.values)[row])).replace("\n", "")
            shown = shown if len(shown) < 80 else f"{shown[:75]} ..."
            raise ValueError(f"{self.name} {problem} in row {row} ({shown}); {fix}")

    def refuse_missing(self, bad: Any) -> None:
        self.refuse(bad, "is missing", self.if_missing)

    def flat(self, fix: str) -> Self:
        """With one value per row. A table of one column is read as that column."""
        if self.shape[1:] not in ((), (1,)):
            raise ValueError(f"{self.name} has shape {self.shape}, not one value per row; {fix}")
        if hasattr(self.values, "tocsr"):
            return replace(self, values=self.values.toarray().ravel())
        if len(self.shape) == 1:
            return self
        return replace(self, values=getattr(self.values, "iloc", self.values)[:, 0])

    @property
    def column_names(self) -> list[Label] | None:
        """A data frame's names for its columns, unless pandas made them up."""
        names = getattr(self.original, "column_names", getattr(self.original, "columns", None))
        return None if names is None or is_fresh(names) else list(names)


def is_fresh(index: Any) -> bool:
    """Whether an index is the one that pandas makes up."""
    return (getattr(index, "start", None), getattr(index, "step", None)) == (0, 1)


def read_given(name: str, original: Any, if_missing: str = MISSING) -> Given:
    if type(original) is np.ndarray and original.ndim:
        return Given(name, original, original, if_missing)  # the checks would slow a small batch
    given = Given(name, _container(name, original), original, if_missing)
    if np.ma.isMaskedArray(original):
        given.refuse(np.ma.getmaskarray(original), "is masked", if_missing)
    if isinstance(given.values, list) and len(given) and is_tensor(first := given.values[0]):
        return Given(name, [_from_tensor(x)[()] for x in given.values], first, if_missing)
    return given


def _container(name: str, values: Any) -> Any:
    if isinstance(values, list) or hasattr(values, "iloc") or hasattr(values, "tocsr"):
        return values
    # On the way to NumPy, Arrow can turn a null of a dictionary array into a real label.
    if hasattr(values, "num_columns") and any(column.null_count for column in values.columns):
        return np.array([np.fromiter(column.to_pylist(), object) for column in values.columns]).T
    if hasattr(values, "to_pylist") and getattr(values, "null_count", False):
        return values.to_pylist()
    if hasattr(values, "__array__") and (array := _from_tensor(values)).ndim:
        if array.dtype.kind == "M" and array.ndim == 1:  # NumPy has dropped any time zone
            return values.to_pylist() if hasattr(values, "to_pylist") else list(values)
        return array
    unordered = isinstance(values, Mapping | Set) and not isinstance(values, KeysView)
    single = isinstance(plain(values), str | bytes) or not isinstance(plain(values), Iterable)
    if unordered or single:
        fix = "pass a list or an array"
        if isinstance(values, str) and name == "weights":
            fix = (
                "pass each row's weight as a column. For linear or quadratic weighted kappa, "
                "which Fourfold lacks, use scikit-learn's cohen_kappa_score"
            )
        elif isinstance(values, str):
            fix += f"; if that is a column's name, pass the column, as in table[{values!r}]"
        elif isinstance(values, Mapping):
            fix = f"pass [{name}[key] for key in keys], with the same keys for every argument"
        elif unordered:
            fix += f"; if it is a single row of items, pass [{name}]"
        raise TypeError(
            f"{name} needs one entry for each row, in order, but got {type(values).__name__}; {fix}"
        )
    return list(values)


def is_tensor(value: Any) -> bool:
    return hasattr(value, "detach")


def _from_tensor(values: Any) -> Array:
    if is_tensor(values):
        values = values.detach().cpu()
        values = values.float() if str(values.dtype) == "torch.bfloat16" else values
    return np.asarray(values)


def read_numbers(given: Given, table_fix: str = "pass one column") -> Array:
    """Finite numbers or minus infinity, in the precision that they came in."""
    whole = given
    if isinstance(given.values, list):
        with suppress(ValueError):  # rows of unequal length are found below
            whole = replace(given, values=np.asarray(given.values))
    column = whole.flat(table_fix).values
    array = np.fromiter(column, object) if isinstance(column, list) else np.asarray(column)
    if array.dtype.kind not in "biuf":
        given = given.flat(table_fix)
        items = list(given.values)
        given.refuse([np.ndim(item) > 0 for item in items], "is a collection", BATCHES)
        given.refuse_missing([is_missing(item) for item in items])
        wrong = [not isinstance(item, Real | Decimal | np.bool_) for item in items]
        given.refuse(wrong, "is not a number", "convert the column to numbers")
        array = np.array(items)
        array = array.astype(float) if array.dtype == object else array
    if array.dtype.kind == "f" and not array.max(initial=0) < np.inf:
        given.refuse_missing(np.isnan(array))
        given.refuse(array == np.inf, "is infinite", INFINITE)
    return array


def read_scores(given: Given) -> Array:
    """Scores as floats of the precision in which their own library compares them."""
    table_fix = (
        f"from predict_proba, take the positive class's column, such as {given.name}[:, 1]; with "
        "many classes or labels, make a sweep for each column; for masks or batches, use ravel()"
    )
    scores = read_numbers(Given(given.name, given.values, given.original, UNSCORED), table_fix)
    if scores.dtype.kind != "f":
        scores = scores.astype(float)
        problem = "is too large to compare exactly with a threshold"
        given.refuse(abs(scores) >= MOST_CASES, problem, "pass the scores' ranks")
    if scores.dtype != np.float32:
        return scores
    # Arrow widens the scores to meet a threshold, where NumPy narrows the threshold.
    dtypes = (getattr(x, "dtype", None) for x in (given.original, given.flat(table_fix).values))
    is_backed = any(hasattr(dtype, "pyarrow_dtype") for dtype in dtypes)  # pandas, on Arrow
    is_arrow = is_backed or hasattr(given.original, "to_pylist")
    return scores.astype(float) if is_arrow else scores


def threshold_type(scores: Given) -> str | None:
    """The type to which tensors and Polars round any threshold. NumPy keeps that of its scalars."""
    if not (is_tensor(scores.original) or hasattr(scores.original, "to_arrow")):
        return None
    name = str(getattr(scores.original, "dtype", "")).lower().removeprefix("torch.")
    return name if name in ("bfloat16", "float16", "float32") else None

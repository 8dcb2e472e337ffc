"""The confusion matrix, for any number of classes and one label per row."""

from typing import Any, Self

import numpy as np

from .averages import AGREEMENTS, AVERAGES, BY_ROW, estimate
from .counting import count_labels
from .perclass import PerClass
from .read.rows import read_rows
from .read.tables import read_matrix
from .read.values import Array, Label, Values
from .sample import Sample
from .show import reports
from .show.layout import Blocks, jsonable
from .tally import Tally

MOST_MATRIX_CLASSES = 10_000  # 800 MB
OF_THE_MATRIX = ("accuracy", *AGREEMENTS)


class Confusion(PerClass):
    """How often each actual class (a row) got each prediction (a column).

    Index it by a label for that class's :class:`Counts`. It has the averages and methods of
    :class:`PerClass`, and its ``interval`` also takes ``"accuracy"``, ``"kappa"`` and ``"mcc"``.

    Parameters
    ----------
    matrix : array_like
        A square table of counts, with the actual classes as its rows: nested lists, an array, a
        sparse matrix or a data frame. A table of shares, or one that includes its totals, is
        refused.
    labels : array_like, optional
        The name of each class, in the table's order. By default they are a data frame's own names,
        or else the positions.

    See Also
    --------
    Confusion.from_labels : Count the actual and the predicted labels.

    Notes
    -----
    Only the cells that occur are stored, so there can be very many classes.

    Examples
    --------
    >>> from fourfold import Confusion
    >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
    >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
    >>> pets["rabbit"].recall
    0.2
    >>> round(pets.macro.f1, 3)
    0.639
    """

    _summaries = (*OF_THE_MATRIX, *AVERAGES, *BY_ROW)

    def __init__(self, matrix: Values | Tally, labels: Values | None = None) -> None:
        if not isinstance(matrix, Tally):
            places, counts, classes = read_matrix(matrix, labels)
            matrix = Tally(classes, Sample(places, counts))
        super().__init__(matrix)

    @classmethod
    def from_labels(
        cls,
        actual: Values,
        predicted: Values,
        *,
        labels: Values | None = None,
        times: Values | None = None,
        weights: Values | None = None,
        groups: Values | None = None,
    ) -> Self:
        """Count two columns of labels, of any number of classes.

        Parameters
        ----------
        actual, predicted : array_like
            The true and the predicted label of each case, paired by position.
        labels : array_like, optional
            Every class, in the order that you want. By default they are those that occur, sorted.
            The list may add absent classes, and confirms any that look like mistakes, such as two
            spellings of a word. With it, a batch may be empty.
        times : array_like of int, optional
            How many identical cases each row stands for, all of which were seen.
        weights : array_like of float, optional
            How many cases of the population each row stands for, though it was seen only once.
        groups : array_like, optional
            An ID for each row. Rows that share one are not taken as independent.

        Returns
        -------
        Confusion
            Its confidence intervals allow for ``times``, ``weights`` and ``groups``.

        Raises
        ------
        ValueError
            If a label is missing, looks like a mistake, or is not in ``labels``. The message gives
            the row and the fix.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> actual = ["dog", "dog", "cat"]
        >>> predicted = ["dog", "cat", "cat"]
        >>> Confusion.from_labels(actual, predicted)["cat"]
        Counts(tp=1, fp=1, fn=0, tn=1)
        """
        rows = read_rows(actual, {"predicted": predicted}, times, weights, groups, labels)
        _, classes, sample = count_labels(rows)
        return cls(Tally(classes, sample, unlisted=labels is None))

    def _cells(self) -> Sample:
        """A line for each cell of the matrix that occurs, whatever the groups."""
        sample = self._tally.sample
        return sample if sample.groups is None else Sample(sample.outcomes, sample.amounts).merged()

    @property
    def matrix(self) -> Array:
        """The whole table as a new array: rows are actual, columns are predicted.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.matrix
        array([[40,  8,  2],
               [ 5, 40,  0],
               [ 1,  3,  1]])
        """
        size = len(self.labels)
        if size > MOST_MATRIX_CLASSES:
            raise ValueError(
                f"a matrix of {size:,} classes would take {8 * size**2 / 1e9:.1f} GB, and the "
                f"limit is {MOST_MATRIX_CLASSES:,} classes; confusions() gives the cells that occur"
            )
        cells = self._cells()
        table = np.zeros((size, size), dtype=cells.amounts.dtype)
        table[tuple(cells.outcomes)] = cells.amounts
        return table

    @property
    def accuracy(self) -> float:
        """Of all cases, the proportion that were predicted correctly.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.accuracy
        0.81
        """
        return self.micro.recall

    @property
    def kappa(self) -> float:
        """Cohen's kappa: the agreement beyond chance, where 0 is chance and 1 is perfect.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> round(pets.kappa, 3)
        0.647
        """
        return estimate("kappa", self._tally).value

    @property
    def mcc(self) -> float:
        """The Matthews correlation for many classes; ``nan`` if either side never varies.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> round(pets.mcc, 3)
        0.651
        """
        return estimate("mcc", self._tally).value

    def confusions(self, count: int | None = 10) -> list[tuple[Label, Label, float]]:
        """The most common mistakes.

        Parameters
        ----------
        count : int or None, optional
            How many to list at most. ``None`` gives them all.

        Returns
        -------
        list of tuple
            The actual class, the predicted class and the number of cases, commonest first.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.confusions(2)
        [('dog', 'cat', 8), ('cat', 'dog', 5)]
        """
        cells, labels = self._cells(), self.labels
        actual, predicted = cells.outcomes
        order = np.lexsort((predicted, actual, -cells.amounts))
        mistakes = order[(actual != predicted)[order]][:count]
        columns = (column[mistakes].tolist() for column in (actual, predicted, cells.amounts))
        return [(labels[a], labels[p], cases) for a, p, cases in zip(*columns, strict=True)]

    def to_dict(self) -> dict[str, Any]:
        """Every class, average and mistake as a record that is strict JSON.

        Returns
        -------
        dict
            It has the keys of :meth:`PerClass.to_dict`. It adds ``accuracy``, ``kappa`` and
            ``mcc``, with their confidence intervals, and ``confusions``, a list of the mistakes.

        Examples
        --------
        >>> from fourfold import Confusion
        >>> table = [[40, 8, 2], [5, 40, 0], [1, 3, 1]]
        >>> pets = Confusion(table, labels=["dog", "cat", "rabbit"])
        >>> pets.to_dict()["confusions"][0]
        {'actual': 'dog', 'predicted': 'cat', 'cases': 8}
        """
        record = super().to_dict() | self._record(OF_THE_MATRIX)
        keys = ("actual", "predicted", "cases")
        cells = [dict(zip(keys, map(jsonable, c), strict=True)) for c in self.confusions(None)]
        return record | {"confusions": cells}

    def _content(self) -> Any:
        return super()._content(), self.confusions(None)

    def _report(self) -> Blocks:
        return reports.of_classes(self, self._tally, matrix=self)

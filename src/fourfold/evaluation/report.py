"""`evaluate`, and the report that it returns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..confusion import Confusion
from ..counts import Counts
from ..read.values import Label, Values, listing, proportion, suggestion
from ..show.layout import counted
from ..sweep import Sweep
from . import records
from .cases import read_cases
from .document import Section
from .findings import Findings
from .formats.html import as_fragment, as_page
from .formats.latex import as_latex
from .formats.markdown import as_markdown
from .formats.text import as_text
from .measure import measure
from .models import Models, read_costs
from .wording.outline import outline, subtitle

MAX_ROWS = 20


def evaluate(
    actual: Values,
    predicted: Values | Mapping[Any, Values] | None = None,
    *,
    scores: Values | Mapping[Any, Values] | None = None,
    threshold: float | Mapping[Any, float] | None = None,
    positive: Label = None,
    labels: Values | None = None,
    by: Values | Mapping[str, Values] | None = None,
    costs: Mapping[str, float] | None = None,
    times: Values | None = None,
    weights: Values | None = None,
    groups: Values | None = None,
    confidence: float = 0.95,
) -> "Evaluation":
    """Evaluate one model or several on the same cases, in a report that you can send.

    The report opens with a verdict. It then gives the metrics with their confidence intervals,
    what changed from the first model, any common mistakes that it finds, and the methods.

    Parameters
    ----------
    actual : array_like
        The true class of each case.
    predicted : array_like or dict, optional
        A model's predicted class for each case, or a dict of these by the models' names. Put the
        current model first, since the others are compared with it.
    scores : array_like or dict, optional
        For two classes, scores that are higher for the likelier positives, in the same form. A
        model may have both labels and scores. Models with labels come before those without.
    threshold : float or dict, optional
        Flags the cases with ``scores >= threshold``. A dict gives each model its own. Choose it on
        other cases, since the report never does. Without it, only the rankings are evaluated.
    positive : label, optional
        For two classes, the one to find. Booleans, and zeros and ones, do not need it.
    labels : array_like, optional
        Every class, in order, as for :meth:`Confusion.from_labels`.
    by : array_like, dict or data frame, optional
        Each case's segment, such as its country. Several columns give a table each. The cases with
        no segment get a row of their own.
    costs : dict, optional
        The cost of a false alarm under the key ``"fp"``, and that of a miss under ``"fn"``.
    times, weights, groups : array_like, optional
        How the rows were drawn, as for :meth:`Counts.from_labels`. Every interval and test allows
        for them.
    confidence : float, optional
        The level of the intervals. The tests have the significance level that goes with it.

    Returns
    -------
    Evaluation
        Print it, show it in a notebook, or export it.

    Notes
    -----
    The verdict rests on one main metric: the cost if you give ``costs``, and otherwise F1, macro F1
    for many classes, or average precision for scores with no threshold.

    Each figure is the one that :class:`Counts`, :class:`Confusion`, :class:`Sweep` or
    :func:`compare` gives for the same cases. Holm's method then adjusts the p-values of each table,
    but not the intervals. In the table for the whole test set, the main metric has most of the
    significance level, so that showing more metrics does not hide a difference in that one.

    Examples
    --------
    >>> from fourfold import evaluate
    >>> actual = [1] * 40 + [0] * 160
    >>> old = [1] * 20 + [0] * 170 + [1] * 10
    >>> new = [1] * 34 + [0] * 156 + [1] * 10
    >>> report = evaluate(actual, {"old": old, "new": new})
    >>> report["new"].recall
    0.85
    >>> sorted(change["metric"] for change in report.changes)
    ['accuracy', 'f1', 'precision', 'recall']
    """
    confidence, prices = proportion("confidence", confidence), read_costs(costs)
    models = Models.of(predicted, scores, threshold)
    options = {"times": times, "weights": weights, "groups": groups, "labels": labels}
    cases = read_cases(actual, models, positive, by, **options)
    if prices and not cases.has_positive:
        raise ValueError(
            f"costs are for two classes, and there are {len(cases.classes):,}; leave costs= out, "
            "or pass column == label for actual and each model, to price one class's mistakes"
        )
    if prices and cases.decisions is None:
        raise ValueError(
            "a model has no cost until it has a threshold; choose one on other cases, as with "
            "Sweep.cheapest, and pass it as threshold="
        )
    return Evaluation(measure(cases, models, prices, confidence))


class Evaluation:
    """The report that :func:`evaluate` returns. It prints as text, and shows in a notebook.

    Index it by a model's name for that model's :class:`Sweep` if it has scores, and otherwise for
    its :class:`Counts` or :class:`Confusion`. A model that was given no name is ``"model"``.

    Its sections, which the exports can pick from, are ``"verdict"``, ``"metrics"``, ``"changes"``,
    ``"segments"``, ``"classes"``, ``"notes"`` and ``"methods"``.

    Examples
    --------
    >>> from fourfold import evaluate
    >>> report = evaluate([1, 1, 0, 0], {"old": [1, 0, 0, 0]})
    >>> report["old"]
    Counts(tp=1, fp=0, fn=1, tn=2)
    """

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    def __getitem__(self, model: Label) -> Counts | Confusion | Sweep:
        found = self._findings
        if model not in found.models:
            hint = suggestion(model, found.models)
            raise KeyError(f"there is no model {model!r} among {listing(found.models)}{hint}")
        return found.sweeps[model] if model in found.sweeps else found.results[model]

    def __iter__(self) -> Iterator[Label]:
        return iter(self._findings.models)

    @property
    def changes(self) -> list[dict[str, Any]]:
        """The significant differences from the first model, with the strongest first in each table.

        Each is a dict of ``model``, ``segment``, ``label``, ``metric``, ``difference``, ``low``,
        ``high`` and ``p_value``. The difference is that model's value minus the first model's, and
        the p-value has been adjusted by Holm's method.

        Examples
        --------
        >>> from fourfold import evaluate
        >>> actual = [1] * 50 + [0] * 50
        >>> old = [1] * 25 + [0] * 75
        >>> report = evaluate(actual, {"old": old, "new": actual})
        >>> [c["difference"] for c in report.changes if c["metric"] == "recall"]
        [0.5]
        """
        return records.of_changes(self._findings)

    def to_records(self) -> list[dict[str, Any]]:
        """Every metric of every model, segment and class, as flat, strict JSON.

        Returns
        -------
        list of dict
            Each has ``model``, ``segment``, ``label``, ``metric``, ``value``, ``low`` and ``high``,
            with ``None`` where a key does not apply or a figure cannot be computed. If ``by`` has
            several columns, a segment begins with its column's name, as in ``"channel: web"``.

        Examples
        --------
        >>> from fourfold import evaluate
        >>> records = evaluate([1, 1, 0, 0], [1, 0, 0, 0]).to_records()
        >>> [r["value"] for r in records if r["metric"] == "recall"]
        [0.5]
        """
        return records.of_estimates(self._findings)

    def to_html(
        self, *sections: str, title: str = "Model evaluation", max_rows: int | None = MAX_ROWS
    ) -> str:
        """One page with figures, which has no scripts and loads nothing from outside.

        Parameters
        ----------
        *sections : str
            The names of the sections to include. By default, it has all those that apply.
        title : str, optional
            The page's heading.
        max_rows : int or None, optional
            A longer table shows only the rows that matter most. ``None`` shows every row.

        Returns
        -------
        str

        Examples
        --------
        >>> from fourfold import evaluate
        >>> report = evaluate([1, 1, 0, 0], [1, 0, 0, 0])
        >>> page = report.to_html(title="Spam filter")
        >>> "<h1>Spam filter</h1>" in page
        True
        """
        return as_page(self._sections(sections, max_rows), title, subtitle(self._findings))

    def to_markdown(self, *sections: str, max_rows: int | None = MAX_ROWS) -> str:
        """The text and the tables in GitHub's Markdown, as for a model card.

        Parameters
        ----------
        *sections : str
            The names of the sections to include. By default, it has all those that apply.
        max_rows : int or None, optional
            A longer table shows only the rows that matter most. ``None`` shows every row.

        Returns
        -------
        str

        Examples
        --------
        >>> from fourfold import evaluate
        >>> report = evaluate([1, 1, 0, 0], [1, 0, 0, 0])
        >>> report.to_markdown("verdict", "metrics").splitlines()[0]
        '## Verdict'
        """
        return as_markdown(self._sections(sections, max_rows))

    def to_latex(self, *sections: str, max_rows: int | None = MAX_ROWS) -> str:
        """The text and the tables for the body of a LaTeX document that uses ``booktabs``.

        Parameters
        ----------
        *sections : str
            The names of the sections to include. By default, it has all those that apply.
        max_rows : int or None, optional
            A longer table shows only the rows that matter most. ``None`` shows every row.

        Returns
        -------
        str

        Examples
        --------
        >>> from fourfold import evaluate
        >>> report = evaluate([1, 1, 0, 0], [1, 0, 0, 0])
        >>> "toprule" in report.to_latex("metrics")
        True
        """
        return as_latex(self._sections(sections, max_rows))

    def to_text(self, *sections: str, max_rows: int | None = MAX_ROWS) -> str:
        """The plain text that ``print`` shows.

        Parameters
        ----------
        *sections : str
            The names of the sections to include. By default, it has all those that apply.
        max_rows : int or None, optional
            A longer table shows only the rows that matter most. ``None`` shows every row.

        Returns
        -------
        str

        Examples
        --------
        >>> from fourfold import evaluate
        >>> report = evaluate([1, 1, 0, 0], [1, 0, 0, 0])
        >>> report.to_text("verdict").partition(".")[0]
        'The model does not clearly beat the trivial baseline'
        """
        return as_text(self._sections(sections, max_rows))

    def _sections(self, names: Sequence[str], max_rows: int | None) -> list[Section]:
        return outline(self._findings, names, max_rows)

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return as_fragment(self._sections((), MAX_ROWS))

    def __repr__(self) -> str:
        found = self._findings
        return f"<Evaluation: {counted(len(found.models), 'model')}, {counted(found.rows, 'case')}>"

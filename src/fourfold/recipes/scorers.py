"""Any metric as a scorer for scikit-learn's searches."""

import math
from collections.abc import Callable, Hashable
from functools import partial
from operator import attrgetter
from typing import Any

from .. import Confusion, Counts
from .libraries import require

GOOD, BAD = Counts(tp=9, fp=1, fn=1, tn=9), Counts(tp=1, fp=9, fn=9, tn=1)
AVERAGES = ("macro.", "weighted.", "micro.")


def scorer(
    measure: str | Callable[[Counts], float], positive: Hashable = None, **options: float
) -> Any:
    """Make a scorer for ``cross_validate``, ``GridSearchCV`` or ``TunedThresholdClassifierCV``.

    This needs scikit-learn.

    Parameters
    ----------
    measure : str or function
        The name of a metric of `Counts`, such as ``"f1"`` or ``"cost"``, or of an average over
        many classes, such as ``"macro.f1"``. Or a function of `Counts`, for which higher is better.
    positive : label, optional
        The positive class. Booleans, and zeros and ones, need none.
    **options
        The named metric's own arguments: ``beta`` for ``"fbeta"``, and the prices for ``"cost"``.

    Returns
    -------
    scorer
        Pass it as ``scoring``. It can be pickled, unless `measure` is a lambda or a nested
        function.

    Notes
    -----
    scikit-learn looks for the highest score, so a named cost or error rate is negated. A fold on
    which the metric is undefined gets no credit: it scores zero, or minus one for an error rate.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from fourfold.recipes import scorer
    >>> X, y = [[0]] * 4, ["ham", "ham", "ham", "spam"]
    >>> flags_nothing = DummyClassifier().fit(X, y)
    >>> scorer("precision", positive="spam")(flags_nothing, X, y)
    0.0
    >>> scorer("cost", "spam", fp=1, fn=10)(flags_nothing, X, y)
    -10.0
    """
    make_scorer = require("sklearn.metrics", install="scikit-learn").make_scorer
    if not isinstance(measure, str):
        if options or not callable(measure):
            raise TypeError("give scorer a metric's name and its options, or a function of Counts")
        return make_scorer(_score, measure=measure, if_undefined=0.0, pos_label=positive)

    named = partial(_value, measure, options)
    # A mistake is found here, since scikit-learn would turn it into a score of nan on each fold.
    if measure.startswith(AVERAGES):
        named(Confusion([[9, 1], [1, 9]]))
        if positive is not None:
            raise TypeError(f"{measure} takes each class as positive in turn; leave positive= out")
        return make_scorer(_score_of_classes, measure=named)
    if measure in ("average_precision", "roc_auc"):
        raise ValueError(f"{measure} needs scores; use scikit-learn's own scoring={measure!r}")
    if named(GOOD) == named(BAD):
        raise ValueError(
            f"{measure} does not tell a good model from a bad one; name another metric"
        )
    higher_is_better = named(GOOD) > named(BAD)
    return make_scorer(
        _score,
        greater_is_better=higher_is_better,
        measure=named,
        if_undefined=0.0 if higher_is_better else 1.0,
        pos_label=positive,  # the threshold tuner learns the positive class from this name
    )


# A saved search names the functions below, so they must keep their names and their arguments.


def _value(name: str, options: dict[str, float], result: Counts | Confusion) -> float:
    value = attrgetter(name)(result)
    if options and not callable(value):
        raise TypeError(f"{name} takes no options; leave out {', '.join(options)}")
    return float(value(**options) if callable(value) else value)


def _score(
    actual: Any,
    predicted: Any,
    measure: Callable[[Counts], float],
    if_undefined: float,
    pos_label: Hashable,
    sample_weight: Any = None,
) -> float:
    counts = Counts.from_labels(actual, predicted, positive=pos_label, weights=sample_weight)
    return if_undefined if math.isnan(value := measure(counts)) else float(value)


def _score_of_classes(
    actual: Any, predicted: Any, measure: Callable[[Confusion], float], sample_weight: Any = None
) -> float:
    return measure(Confusion.from_labels(actual, predicted, weights=sample_weight))

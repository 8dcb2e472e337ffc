"""The arguments that say which models there are, and how each one decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..read.values import Label, Labels, listing, non_negative, read_threshold

UNNAMED = "model"


@dataclass(frozen=True)
class Models:
    """Each model's labels, scores and threshold, by its name. It may lack any of them.

    The labels and the scores are both in the order of `names`.
    """

    predicted: Mapping[Label, Any]
    scores: Mapping[Label, Any]
    thresholds: Mapping[Label, Any]

    @classmethod
    def of(cls, predicted: Any, scores: Any, threshold: Any) -> Self:
        predicted, scores = _by_name("predicted", predicted), _by_name("scores", scores)
        if not (predicted or scores):
            raise TypeError(
                "evaluate needs a model: pass its labels as predicted, or its scores as scores="
            )
        undecided = [name for name in scores if name not in predicted]
        scores = {name: scores[name] for name in (*predicted, *undecided) if name in scores}
        if threshold is None:
            if predicted and undecided:
                raise ValueError(
                    f"there are scores but no predicted labels for {listing(undecided)}; pass "
                    "threshold= too or, if the labels come from these scores, give both one name"
                )
            return cls(predicted, scores, {})
        if not undecided:
            raise TypeError(
                "threshold= turns scores into labels, and every model has labels already; if "
                "predicted holds scores, pass them as scores=, and otherwise leave threshold= out"
            )
        by_model = (
            threshold if isinstance(threshold, Mapping) else dict.fromkeys(undecided, threshold)
        )
        if set(by_model) != set(undecided):
            raise ValueError(
                f"threshold names {listing(list(by_model)) or 'no model'}, but the models that "
                f"need one are {listing(undecided)}; give one threshold for each of those"
            )
        return cls(predicted, scores, {name: read_threshold(by_model[name]) for name in undecided})

    @property
    def names(self) -> Labels:
        """In the order given, with the models that have labels first."""
        return list(dict.fromkeys([*self.predicted, *self.scores]))

    def argument(self, kind: str, name: Label) -> str:
        """What a message should call one of the columns."""
        return kind if self.names == [UNNAMED] else f"{kind}[{name!r}]"


def _by_name(argument: str, columns: Any) -> dict[Label, Any]:
    if columns is None:
        return {}
    if isinstance(columns, Mapping):
        return dict(columns)
    names = getattr(columns, "columns", ())
    if len(names) > 1 and all(isinstance(name, str) for name in names):
        raise ValueError(
            f"{argument} is a table, with the columns {listing(list(names))}. If each is a model, "
            "pass {name: table[name] for name in table.columns}. If each is a class, pass the "
            "positive class's column as scores=, or each row's likeliest class as predicted"
        )
    return {UNNAMED: columns}


def read_costs(costs: Any) -> dict[str, float]:
    if costs is None:
        return {}
    if not isinstance(costs, Mapping) or set(costs) != {"fp", "fn"}:
        raise TypeError(
            "costs needs the cost of a false alarm and of a miss, as in "
            f"costs={{'fp': 1, 'fn': 5}}, but got {costs!r}"
        )
    return {cell: non_negative(f"costs[{cell!r}]", costs[cell]) for cell in ("fp", "fn")}

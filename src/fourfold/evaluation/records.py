"""The findings as flat dicts, for a data frame or a JSON log."""

from typing import Any

from ..read.values import Label
from ..show.layout import jsonable
from .findings import Breakdown, Findings

Record = dict[str, Any]


def of_estimates(findings: Findings) -> list[Record]:
    records = []
    for breakdown in findings.breakdowns:
        places = [_place(findings, breakdown, name) for name in breakdown.names]
        for (model, metric), found in breakdown.estimates.items():
            name = jsonable(model)
            columns = (map(jsonable, x.tolist()) for x in (found.value, found.low, found.high))
            records += [
                {"model": name, **place, "metric": metric, "value": value, "low": low, "high": high}
                for place, value, low, high in zip(places, *columns, strict=True)
            ]
    return records


def of_changes(findings: Findings) -> list[Record]:
    return [
        {
            "model": jsonable(model),
            **_place(findings, breakdown, breakdown.names[change.part]),
            "metric": change.metric,
            **dict(zip(("difference", "low", "high"), change.estimate, strict=True)),
            "p_value": change.p_value,
        }
        for breakdown in findings.breakdowns
        for model in findings.models[1:]
        for change in findings.significant_changes(breakdown, model)
    ]


def _place(findings: Findings, breakdown: Breakdown, name: Label) -> Record:
    if breakdown.kind == "class":
        return {"segment": None, "label": jsonable(name)}
    has_several_columns = sum(other.kind == "segment" for other in findings.parts) > 1
    if breakdown.kind == "segment" and has_several_columns:
        name = f"{breakdown.column}: {name}"
    return {"segment": jsonable(name), "label": None}

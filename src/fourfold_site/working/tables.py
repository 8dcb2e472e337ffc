"""Gives the metrics and intervals in a report's tables their workings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes

from fourfold import Choice
from fourfold.averages import AVERAGED, KINDS
from fourfold.formulas import METRICS
from fourfold.show.layout import label_text, rounded
from fourfold.show.reports import metric_name
from fourfold.stats.areas import AREAS
from fourfold_site.working.arithmetic import explain
from numcheck.numbers import CheckError

NUMBER = re.compile(r"(?<![\d.])−?\d[\d,]*(?:\.\d+)?|undefined")
ONLY_NUMBERS = re.compile(rf"(?:{NUMBER.pattern}|[-–() ]|to)+")


class worked(nodes.inline):
    """A report's number, or interval, which opens if it has a working."""


def _estimate(owner: str, metric: str) -> list[str]:
    return [f"{owner}.{metric}", *(f"{owner}.interval({metric!r})[{end}]" for end in (0, 1))]


def _expressions(
    result: Any, part: str, texts: list[list[str]], row: int, column: int
) -> list[str]:
    """The code for the numbers in a cell, in their order."""
    names = [*METRICS, *AREAS, *KINDS, "by_row", *(f"by_row.{name}" for name in AVERAGED)]
    named = {metric_name(name): name for name in names}
    heading, side = texts[0][column], texts[row][0]
    labels = [*map(label_text, getattr(result, "labels", ()))]
    match part:
        case "metrics":
            return _estimate("result", named[side])[column - 1 :]
        case "classes":
            owner = f"result[result.labels[{labels.index(side)}]]"
            return _estimate(owner, named[heading]) if heading in named else [f"{owner}.positives"]
        case "averages":
            return _estimate("result", f"{named[side]}.{named[heading]}")
        case "comparison" if column == 1:
            return [f"result.{('a', 'b', 'difference')[row - 1]}"]
        case "comparison":
            return ["result.interval[0]", "result.interval[1]"]
    return []


def open_numbers(result: Any, part: str, table: nodes.table) -> None:
    """Make each number of a report's table, and each interval, a node that holds its working."""
    result = result.counts if isinstance(result, Choice) else result
    rows = [list(row.findall(nodes.paragraph)) for row in table.findall(nodes.row)]
    texts = [[cell.astext() for cell in row] for row in rows]
    for i, row in enumerate(rows[1:], 1):
        for j, cell in enumerate(row[1:], 1):
            text = texts[i][j]
            if ONLY_NUMBERS.fullmatch(text) and (code := _expressions(result, part, texts, i, j)):
                cell[:] = list(_pieces(text, code, {"result": result}))


def _pieces(text: str, expressions: list[str], names: dict[str, Any]) -> Iterator[nodes.Node]:
    """A cell holds a value, an interval, or a value and then its interval in brackets."""
    value, bracket, ends = text.partition(" (")
    left = iter(expressions)
    for piece in filter(None, [value, bracket.strip() + ends]):
        lines: list[str] = []
        for shown, expression in zip(NUMBER.findall(piece), left, strict=False):
            digits = len(shown.partition(".")[2])
            if rounded(eval(expression, names), digits) != shown.replace("−", "-"):
                raise CheckError(f"the report shows {shown} where {expression} was expected")
            lines += explain(expression, names)
        if len(lines) > 1 and piece.count(" to "):  # the ends share their method
            lines[0] = lines[0].partition("<small>")[0]
        node = worked("", piece)
        if lines:
            node["working"] = "".join(f"<p>{line}" for line in lines)
        if piece != value:
            node["classes"].append("range")
            yield nodes.Text(" ")
        yield node

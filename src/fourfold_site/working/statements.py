"""What a page states: the numbers that readers see, and how its code defines each name."""

from __future__ import annotations

import ast
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import takewhile

from docutils import nodes

from numcheck.numbers import CheckError, Written, exact, read_number

# Calls that draw no random numbers, fit no model and change nothing, and so can be made again.
REPEATABLE = """
    abs ceil exp float floor int len log log2 max mean min round sqrt sum trace
    at at_prevalence cost fbeta interval swapped
"""
DIGITS = re.compile(r"(?<![\w.])\d+(?:[,_]\d{3})*(?:\.\d+)?%?")

Definitions = dict[str, list[ast.expr]]


def called(call: ast.Call) -> str:
    """The name of the function or the method."""
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def definitions(sources: Iterable[str]) -> Definitions:
    """What a page's code assigns to each name. `c = Counts(tp=x)` also defines `c.tp`."""
    found: Definitions = defaultdict(list)
    for source in sources:
        with suppress(SyntaxError, ValueError):  # output, or another language
            for statement in ast.parse(source).body:
                if isinstance(statement, ast.Assign):
                    for name, value in _assigned(statement.targets[0], statement.value):
                        calls = (x for x in ast.walk(value) if isinstance(x, ast.Call))
                        if all(called(call) in REPEATABLE.split() for call in calls):
                            found[name].append(value)
    return found


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    match target, value:
        case ast.Tuple(targets), ast.Tuple(values):
            for pair in zip(targets, values, strict=False):
                yield from _assigned(*pair)
        case ast.Tuple(targets), ast.Call() | ast.Attribute() | ast.Name():
            for place, part in enumerate(targets):
                yield ast.unparse(part), ast.Subscript(value, ast.Constant(place), ast.Load())
        case ast.Name(name), ast.Call(ast.Name("Counts"), _, keywords):
            yield from ((f"{name}.{key.arg}", key.value) for key in keywords)
        case ast.Name(name), _:
            yield name, value


class Stated:
    """The numbers in some of a page's text, math, code and tables."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.numbers = {number for text in texts for number in _numbers(text)}

    @classmethod
    def on_page(cls, document: nodes.document, before: nodes.Node | None = None) -> Stated:
        parts = takewhile(lambda node: node is not before, document.findall())
        texts = (node for node in parts if isinstance(node, nodes.Text))
        return cls(str(text) for text in texts if not isinstance(text.parent, nodes.comment))

    def __contains__(self, value: float) -> bool:
        """A rounded number states a value only if it is close, or "1" would state nearly any."""
        with suppress(CheckError):
            size = exact(abs(value))
            close = (x for x in self.numbers if math.isclose(x.value or 0, size or 0, rel_tol=0.01))
            return any(number.shows(size) for number in close)
        return False


@cache
def _numbers(text: str) -> list[Written]:
    found = []
    for part in (text.lstrip("−-"), *DIGITS.findall(text.replace("{,}", ",").replace("\\%", "%"))):
        with suppress(CheckError):
            found.append(read_number(part))
    return found

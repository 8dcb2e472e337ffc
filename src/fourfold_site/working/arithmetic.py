"""Works out a number that is a traced formula, or plain arithmetic on what the page has stated."""

from __future__ import annotations

import ast
import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from fourfold_site.working.quantities import LONGEST_LIST, Quantities, added
from fourfold_site.working.statements import Definitions, Stated, called
from fourfold_site.working.steps import applied, figure, has_arithmetic, line
from fourfold_site.working.tracing import Leaf, Term, combine

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
RELATIONS = {ast.Eq: "=", ast.Lt: "&lt;", ast.LtE: "≤", ast.Gt: "&gt;", ast.GtE: "≥"}
FUNCTIONS = {
    "abs": "|{}|",
    "max": "(the maximum of {})",
    "min": "(the minimum of {})",
    "round": "({}, rounded)",
    "ceil": "({}, rounded up)",
    "floor": "({}, rounded down)",
    "int": "({}, rounded down)",
    "float": "{}",
    "log": "ln({})",
    "log2": "log<sub>2</sub>({})",
    "exp": "e<sup>{}</sup>",
}
NOISE = 1e-8  # a bound below this only allows for floating point
MOST_LINES = 7  # more would be a calculation to follow in the text, and not in a card


class NoArithmetic(Exception):
    """The number comes from code, such as a simulation, that a reader cannot redo by hand."""


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def explain(
    expression: str,
    names: dict[str, Any],
    definitions: Definitions | None = None,
    stated: Stated | None = None,
) -> list[str]:
    """The lines of HTML that work an expression out, or none if it has no arithmetic to show."""
    working = Working(names, definitions or {}, stated or Stated([]))
    with suppress(NoArithmetic):
        working.solve(ast.parse(expression.strip(), mode="eval").body)
        return working.lines if len(working.lines) <= MOST_LINES else []
    return []


@dataclass
class Working:
    names: dict[str, Any]
    definitions: Definitions
    stated: Stated
    lines: list[str] = field(default_factory=list)

    def value(self, node: ast.expr) -> Any:
        try:
            return eval(ast.unparse(node), self.names)
        except Exception as error:  # a definition may name what the page has since changed
            raise NoArithmetic from error

    def step(self, name: str, term: Term, note: str = "") -> Leaf:
        """Add a line. Later lines use its result."""
        if (text := line(name, term, note)) not in self.lines:
            self.lines.append(text)
        return Leaf(term.value, words=name)

    def solve(self, node: ast.expr) -> None:
        match node:
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self.solve(part)
            case ast.Compare(left, [sign], [right]) if type(sign) in RELATIONS:
                values = [self.result(side).value for side in (left, right)]
                if 0 < values[1] < NOISE:
                    raise NoArithmetic
                if self.lines:
                    sides = map(figure, values)
                    self.lines.append(f"<b>{f' {RELATIONS[type(sign)]} '.join(sides)}</b>")
            case ast.BinOp(ast.Constant(100), ast.Mult(), ast.Name() | ast.Attribute() as share):
                self.result(share)  # turning a share into points is no arithmetic worth showing
            case _:
                self.result(node)

    def result(self, node: ast.expr) -> Term:
        """Add all the steps of a number, which must come to what Python gets."""
        if not is_number(wanted := self.value(node)):
            raise NoArithmetic
        term = self.worked(node) or Leaf(float(wanted))
        if not np.isclose(term.value, float(wanted), 1e-9, 1e-12, equal_nan=True):
            raise NoArithmetic
        return self.step("", term) if has_arithmetic(term) else term

    def operand(self, node: ast.expr) -> Term:
        """A part of some arithmetic. It needs steps of its own unless the page states it."""
        if not is_number(value := self.value(node)):
            raise NoArithmetic
        if isinstance(node, ast.Constant):
            return Leaf(value)
        steps = replace(self, lines=[*self.lines])
        term = None
        with suppress(NoArithmetic):
            term = steps.worked(node)
        if term is not None and has_arithmetic(term):
            self.lines[:] = steps.lines
            return term
        if value in self.stated:
            return term or Leaf(float(value))
        if term is None:
            raise NoArithmetic
        self.lines[:] = steps.lines
        return term

    def worked(self, node: ast.expr) -> Term | None:
        match node:
            case ast.UnaryOp(ast.USub(), inner):
                term = self.operand(inner)
                is_plain = not has_arithmetic(term)
                return Leaf(-term.value) if is_plain else applied("−({})", -term.value, term)
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return combine(SIGNS[type(sign)], self.operand(left), self.operand(right))
            case ast.Call(_, [_, *_]) if called(node) in (*FUNCTIONS, "sqrt", "sum"):
                return self.function(node)
        return self.defined(node) or Quantities(self).term(node)

    def defined(self, node: ast.expr) -> Term | None:
        """The steps of the latest definition that still gives a name's value."""
        name = ast.unparse(node)
        others = {key: found for key, found in self.definitions.items() if key != name}
        for definition in reversed(self.definitions.get(name, [])):
            steps = replace(self, definitions=others, lines=[])
            with suppress(NoArithmetic):
                term = steps.result(definition)
                if steps.lines and math.isclose(term.value, self.value(node), rel_tol=1e-9):
                    self.lines += [text for text in steps.lines if text not in self.lines]
                    return term
        return None

    def function(self, call: ast.Call) -> Term | None:
        name, value = called(call), float(self.value(call))
        if name == "sum":
            items = self.value(call.args[0])
            is_short = isinstance(items, list | tuple | np.ndarray) and len(items) <= LONGEST_LIST
            if not (is_short and all(is_number(x) and x in self.stated for x in items)):
                return None
            return added([Leaf(item) for item in items])
        terms = [self.operand(part) for part in (call.args[:1] if name == "round" else call.args)]
        if name == "sqrt":
            return terms[0] ** 0.5
        if len(terms) == 1 and math.isclose(terms[0].value, value, rel_tol=1e-12):
            return terms[0]
        if len(terms) > 1 and name not in ("max", "min"):
            return None
        return applied(FUNCTIONS[name], value, *terms)

"""Says in words what a piece of a page's code stands for, where there is no arithmetic to show."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np

from fourfold import Choice, Comparison, Counts, PerClass, Sweep
from fourfold.formulas import METRICS
from fourfold.show.reports import metric_name
from fourfold.stats.areas import AREAS
from fourfold_site.working.program import Program, called
from fourfold_site.working.steps import figure, listed
from fourfold_site.working.vocabulary import CELL_WORDS, Unreadable, Vocabulary

RESULTS = Counts, PerClass, Sweep, Choice, Comparison
TOTALS = {
    "flagged": "predicted positives",
    "positives": "actual positives",
    "negatives": "actual negatives",
    "total": "all cases",
}
ATTRIBUTES = CELL_WORDS | TOTALS | {"labels": "classes", "thresholds": "thresholds"}
RELATIONS: dict[type[ast.cmpop], str] = {
    ast.Eq: "equals",
    ast.NotEq: "differs from",
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "is greater than",
    ast.GtE: "is at least",
    ast.In: "is in",
    ast.NotIn: "is not in",
}
JOINS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "−",
    ast.Mult: "×",
    ast.Div: "/",
    ast.Pow: "to the power of",
    ast.BitAnd: "and",
    ast.And: "and",
    ast.BitOr: "or",
    ast.Or: "or",
}
# The methods that make one result from another, each with a place for its first argument.
VARIANTS = {
    "at": "at a threshold of {}",
    "at_prevalence": "at a prevalence of {}",
    "swapped": "with the classes swapped",
    "only": "only {}",
    "without": "without {}",
}
FUNCTIONS = {
    "len": "number of {}",
    "set": "different {}",
    "unique": "different {}",
    "nunique": "number of different values of {}",
    "sorted": "{} in order",
    "abs": "size of ({})",
    "sum": "sum of {}",
    "mean": "mean of {}",
    "median": "median of {}",
    "std": "standard deviation of {}",
    "var": "variance of {}",
    "max": "largest of {}",
    "min": "smallest of {}",
    "diff": "changes in {}",
    "trace": "sum of the diagonal of {}",
    "sqrt": "√({})",
    "log": "ln({})",
}
CONVERSIONS = "list tuple array asarray float int values keys item tolist to_numpy astype ravel"
MODULES = "np", "numpy", "math", "statistics"


def ordinal(index: int) -> str:
    if index < 0:
        return "last" if index == -1 else f"{ordinal(-index - 1)} from last"
    place = index + 1
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{'th' if 10 < place % 100 < 14 else ending}"


def qualified(words: str, qualifiers: list[str]) -> str:
    return f"{words} ({', '.join(qualifiers)})" if qualifiers else words


def operands(call: ast.Call) -> list[ast.expr]:
    """What a call works on, so that `np.mean(x)`, `mean(x)` and `x.mean()` are alike."""
    match call.func:
        case ast.Attribute(owner) if ast.unparse(owner) not in MODULES:
            return [owner, *call.args]
    return call.args


@dataclass
class Phrases:
    """The words, as HTML, for expressions among one set of names.

    A result such as `spam_a` is named only if `names_results`, since one alone needs no name.
    """

    names: dict[str, Any]
    vocabulary: Vocabulary
    program: Program
    names_results: bool = False
    loop_names: frozenset[str] = frozenset()
    results_met: set[str] = field(default_factory=set)
    values: dict[str, Any] = field(default_factory=dict)

    def value(self, node: ast.expr) -> Any:
        if (code := ast.unparse(node)) not in self.values:
            self.values[code] = eval(code, self.names)
        return self.values[code]

    def name(self, name: str) -> str:
        return escape(self.program.captions.get(name) or self.vocabulary.words(name), quote=False)

    def readable(self, name: str) -> str:
        """A name's words, or none if it has none."""
        with suppress(Unreadable):
            return self.name(name)
        return ""

    def definitions(self, name: str) -> Iterator[ast.expr]:
        """The page's expressions for a name that still give its value."""
        for node in self.program.definitions.get(name, [])[::-1]:
            circular = any(getattr(part, "id", "") == name for part in ast.walk(node))
            if name in self.loop_names or circular or not self.program.is_repeatable(node):
                continue
            try:
                np.testing.assert_equal(self.value(node), self.names[name])
            except Exception:  # the names that it uses have changed since, or do not exist yet
                continue
            yield node

    def rounds(self, loop: ast.GeneratorExp | ast.ListComp | ast.DictComp) -> Iterator[Phrases]:
        """The names as they stand in each round of a comprehension."""
        targets = (part for clause in loop.generators for part in ast.walk(clause.target))
        own = [part.id for part in targets if isinstance(part, ast.Name)]
        bound = ast.Tuple([ast.Name(name) for name in own])
        for found in self.value(ast.ListComp(bound, loop.generators)):
            names = self.names | dict(zip(own, found, strict=True))
            yield Phrases(names, self.vocabulary, self.program, False, self.loop_names | {*own})

    def of(self, node: ast.expr) -> str:
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return self.literal(self.value(node))
            case ast.Name(name):
                return self.variable(name)
            case ast.List(items) | ast.Tuple(items) if items:
                return listed([self.of(item) for item in items])
            case ast.UnaryOp(ast.Invert() | ast.Not(), inner):
                return f"not {self.of(inner)}"
            case ast.Compare(left, [sign], [right]) if type(sign) in RELATIONS:
                return f"{self.of(left)} {RELATIONS[type(sign)]} {self.of(right)}"
            case ast.Compare(low, [ast.Lt() | ast.LtE(), ast.Lt() | ast.LtE()], [middle, high]):
                return f"{self.of(middle)} is between {self.of(low)} and {self.of(high)}"
            case ast.BinOp(left, ast.Sub(), right) if isinstance(self.value(left), set):
                return f"{self.of(left)} that are not among {self.of(right)}"
            case ast.BinOp(left, sign, right) if type(sign) in JOINS:
                sides = [
                    f"({self.of(side)})" if isinstance(side, ast.BinOp) else self.of(side)
                    for side in (left, right)
                ]
                return f" {JOINS[type(sign)]} ".join(sides)
            case ast.BoolOp(sign, parts):
                return f" {JOINS[type(sign)]} ".join(map(self.of, parts))
            case ast.GeneratorExp() | ast.ListComp():
                return self.comprehension(node)
            case ast.Subscript(ast.Attribute(table, "shape"), ast.Constant(0 | 1 as axis)):
                return f"number of {'columns' if axis else 'rows'} in {self.of(table)}"
            case ast.Subscript(inner, index):
                return qualified(self.of(inner), [self.key(inner, index)])
            case ast.Attribute(owner, name):
                return self.attribute(owner, name)
            case ast.Call():
                return self.call(node)
        raise Unreadable(ast.unparse(node))

    def literal(self, value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, Real):
            return figure(float(value))
        if isinstance(value, str):
            return f"“{escape(value, quote=False)}”"
        if isinstance(value, list | tuple) and value:
            return listed([self.literal(item) for item in value])
        raise Unreadable(repr(value))

    def variable(self, name: str) -> str:
        try:
            return self.name(name)
        except Unreadable:
            for definition in self.definitions(name):
                if not isinstance(definition, ast.Constant | ast.List | ast.Tuple):
                    with suppress(Unreadable):
                        return self.of(definition)
            raise

    def comprehension(self, loop: ast.GeneratorExp | ast.ListComp) -> str:
        for first in self.rounds(loop):
            tests = [first.of(test) for clause in loop.generators for test in clause.ifs]
            plain = isinstance(loop.elt, ast.Name | ast.Constant)
            items = self.of(loop.generators[-1].iter) if plain else first.of(loop.elt)
            return f"{items} where {listed(tests)}" if tests else items
        raise Unreadable(ast.unparse(loop))

    def key(self, container: ast.expr, index: ast.expr) -> str:
        """Which of a container's items an index picks."""
        holder = self.value(container)
        match index:
            case ast.Slice(None, ast.expr() as stop, None) if self.value(stop) > 0:
                return f"first {self.value(stop)}"
            case ast.Slice(ast.expr() as start, None, None):
                return f"from the {ordinal(self.value(start))} on"
            case ast.Slice():
                raise Unreadable(ast.unparse(ast.Subscript(container, index)))
            case ast.Tuple([row, column]) if isinstance(holder, np.ndarray):
                sides = {"row": row, "column": column}.items()
                picked = [(side, i) for side, i in sides if ast.unparse(i) != ":"]
                return ", ".join(f"{self.key(container, i)} {side}" for side, i in picked)
        key = self.value(index)
        if isinstance(key, str):
            text = key if isinstance(holder, PerClass) else key.replace("_", " ")
            return escape(metric_name(key) if key in METRICS else text, quote=False)
        if isinstance(holder, PerClass):
            return f"class {escape(str(key))}"
        if isinstance(holder, Mapping):
            return self.literal(key)
        if isinstance(key, Integral):
            return ordinal(int(key))
        return f"where {self.of(index)}" if isinstance(index, ast.Compare) else self.of(index)

    def attribute(self, owner: ast.expr, name: str) -> str:
        if name in ATTRIBUTES or name in METRICS or name in AREAS:
            return qualified(ATTRIBUTES.get(name) or metric_name(name), self.whose(owner))
        if name == "size":
            return f"number of {self.of(owner)}"
        return qualified(escape(self.vocabulary.words(name)), self.whose(owner))

    def call(self, call: ast.Call) -> str:
        name, given = called(call), operands(call)
        if not self.program.defines(call) and given:
            if name in CONVERSIONS.split():
                return self.of(given[0])
            if name == "len" and isinstance(self.value(given[0]), PerClass):
                return qualified("number of classes", self.whose(given[0]))
            if name == "len" and hasattr(self.value(given[0]), "columns"):
                return f"number of rows in {self.of(given[0])}"
            if name in FUNCTIONS:
                return FUNCTIONS[name].format(listed([self.of(part) for part in given]))
            if name in ("quantile", "percentile") and np.ndim(self.value(given[1])) == 0:
                percent = self.value(given[1]) * (100 if name == "quantile" else 1)
                return f"value with {figure(percent)}% of {self.of(given[0])} below it"
            if name == "map":
                return self.of(given[0])
        plumbing = name in (*dir(builtins), "Counts", "Confusion") or name.startswith("from_")
        if not name or (plumbing and not self.program.defines(call)):
            raise Unreadable(ast.unparse(call))
        return qualified(self.name(name), self.arguments(call))

    def arguments(self, call: ast.Call) -> list[str]:
        """A call's settings and data. One that has no words is left out, as the name says most."""
        parameters: list[str] = []
        with suppress(TypeError, ValueError):  # some built-in functions have no signature
            parameters = list(inspect.signature(self.value(call.func)).parameters)
        pairs = [*zip(parameters, call.args, strict=False)]
        pairs += [(keyword.arg, keyword.value) for keyword in call.keywords if keyword.arg]
        found = []
        for parameter, node in pairs:
            if isinstance(node, ast.Starred) or not self.program.is_repeatable(node):
                continue
            with suppress(Unreadable):
                if isinstance(value := self.value(node), RESULTS):
                    found += self.whose(node)
                elif isinstance(value, Real):
                    found.append(f"{self.vocabulary.words(parameter)}: {self.literal(value)}")
                else:
                    found.append(self.of(node))
        return found

    def whose(self, node: ast.expr) -> list[str]:
        """What tells a result from the others, such as its model, class or threshold."""
        match node:
            case ast.Name(name) if name in self.loop_names:
                return []
            case ast.Name(name) if self.names_results and not self.readable(name):
                for definition in self.definitions(name):
                    with suppress(Unreadable):
                        return self.whose(definition)
            case ast.Subscript(inner, ast.Name(name)) if name in self.loop_names:
                return self.whose(inner)
            case ast.Subscript(inner, index):
                return [*self.whose(inner), self.key(inner, index)]
            case ast.Attribute(inner, "counts"):
                return self.whose(inner)
            case ast.Attribute(inner, "macro" | "weighted" | "micro" | "by_row" as kind):
                return [*self.whose(inner), metric_name(kind)]
            case ast.Call(ast.Attribute(inner, method), given) if method in VARIANTS:
                setting = [
                    self.literal(self.value(x)) for x in [*given, *(k.value for k in node.keywords)]
                ]
                return [*self.whose(inner), VARIANTS[method].format(*setting)]
            case ast.Call(ast.Attribute(inner)) if isinstance(self.value(node), Choice):
                return [*self.whose(inner), f"at the threshold for {escape(self.value(node).goal)}"]
            case ast.BinOp(left, ast.Add(), right):
                both = [*self.whose(left), *self.whose(right)]
                return [f"{listed(both)} together" if both else "pooled"]
        self.results_met.add(ast.unparse(node))
        return [self.of(node)] if self.names_results else []

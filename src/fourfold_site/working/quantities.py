"""The working of each number that the package's results give."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from fourfold import Comparison, Confusion, Counts, Interval, PerClass, Sweep
from fourfold.averages import KINDS
from fourfold.formulas import CELLS, METRICS, Formulas, Metric, counts_with
from fourfold.show.reports import metric_name
from fourfold_site.working.methods import method_note
from fourfold_site.working.steps import figure, in_numbers
from fourfold_site.working.tracing import Leaf, Symbols, Term

if TYPE_CHECKING:
    from fourfold_site.working.arithmetic import Working

LONGEST_LIST = 10
MOST_PAIRS = 1_000  # nobody could count more of them
ENDS = {0: "lower", 1: "upper", "low": "lower", "high": "upper"}
TOTALS = {
    "flagged": "predicted positives",
    "positives": "actual positives",
    "negatives": "actual negatives",
    "total": "all cases",
}


class Spoken(Symbols):
    """Symbols for formulas in words, in which the four counts together are "all cases".

    Each metric that is read goes through `step`, so a formula made of others uses their names.
    """

    def __init__(self, counts: Formulas[Any], step: Callable[[str, Term], Term]) -> None:
        super().__init__(counts)
        self.step = step

    def _measure(self, record: Metric) -> Term:
        return self.step(record.title, super()._measure(record))

    @property
    def total(self) -> Leaf:
        return Leaf(super().total.value, words=TOTALS["total"])


def added(terms: list[Term], words: str = "") -> Term:
    """A sum. If it has a name in words, it shows its terms in numbers only if they are few."""
    whole: Term = reduce(operator.add, terms)
    few = 1 < len(terms) <= LONGEST_LIST
    return Leaf(whole.value, words=words, sum=f"({in_numbers(whole)})" * few) if words else whole


def by_class(title: str, values: Mapping[Any, float]) -> str:
    if len(values) > LONGEST_LIST:
        return ""
    names = (escape(x if isinstance(x, str) else f"class {x}") for x in values)
    items = (f"{figure(value)} for {x}" for x, value in zip(names, values.values(), strict=True))
    return f"{title[0].upper()}{title[1:]}: {', '.join(items)}."


class Quantities:
    """Adds the steps of a result's number to a working. Each method gives None if it knows none."""

    def __init__(self, working: Working) -> None:
        self.step, self.value = working.step, working.value

    def term(self, node: ast.expr) -> Term | None:
        match node:
            case ast.Subscript(inner, ast.Constant(end)) | ast.Attribute(inner, end) if (
                end in ENDS and isinstance(interval := self.value(inner), Interval)
            ):
                name = f"{ENDS[end]} end of the confidence interval"
                return self.step(name, Leaf(self.value(node)), method_note(interval))
            case ast.Subscript(ast.Attribute(owner, name), row) if isinstance(
                sweep := self.value(owner), Sweep
            ):
                counts = counts_with(lambda cell: cell[self.value(row)], sweep)
                return self.of_counts(counts, name)
            case ast.Attribute(ast.Attribute(owner, kind), name) if kind in KINDS:
                return self.average(self.value(owner), kind, name)
            case ast.Attribute(owner, name):
                return self.attribute(self.value(owner), name)
            case ast.Call(ast.Attribute(owner, "cost" | "fbeta" as name), arguments, keywords):
                given = {key.arg: self.value(key.value) for key in keywords}
                given |= given.pop(None, {}) | dict(
                    zip(["beta"], map(self.value, arguments), strict=False)
                )
                return self.family(self.value(owner), name, given)
            case ast.Call(ast.Attribute(ast.Attribute(owner, "matrix"), "trace")) if isinstance(
                result := self.value(owner), Confusion
            ):
                return added([Leaf(result[label].tp) for label in result])
        return None

    def attribute(self, result: object, name: str) -> Term | None:
        match result:
            case Counts():
                return self.of_counts(result, name)
            case PerClass() if name in ("accuracy", "kappa"):
                return self.of_classes(result, name)
            case Sweep() if name == "roc_auc":
                return self.roc_auc(result)
            case Comparison():
                return self.of_comparison(result, name)
        return None

    def of_counts(self, counts: Formulas[Any], name: str) -> Term | None:
        symbols = Spoken(counts, self.step)
        if name in CELLS:
            return Leaf(getattr(counts, name), name)
        if name in TOTALS:
            return self.step(TOTALS[name], getattr(Symbols(counts), name))
        if name == "kappa":
            matched = symbols.positives * symbols.flagged
            matched += symbols.negatives * (symbols.tn + symbols.fn)
            return self.kappa(symbols.accuracy, matched / symbols.total**2)
        return getattr(symbols, name) if name in METRICS else None

    def kappa(self, accuracy: Term, chance: Term) -> Term:
        chance = self.step("chance agreement", chance)
        return self.step("kappa", (accuracy - chance) / (1 - chance))

    def family(self, counts: object, name: str, given: dict[Any, Any]) -> Term | None:
        if not isinstance(counts, Counts):
            return None
        c = Symbols(counts)
        if name == "cost":
            alarm = Leaf(given["fp"], words="cost of a false positive")
            miss = Leaf(given["fn"], words="cost of a false negative")
            return self.step("cost", alarm * c.fp + miss * c.fn)
        weight = Leaf(given["beta"], words="β") ** 2
        term = (1 + weight) * c.tp / ((1 + weight) * c.tp + weight * c.fn + c.fp)
        return self.step(metric_name(name), term)

    def of_classes(self, result: PerClass, name: str) -> Term:
        total = Leaf(result.total, words=TOTALS["total"])
        right = {label: result[label].tp for label in result}
        correct = added([Leaf(count, "tp") for count in right.values()], "correct predictions")
        accuracy = self.step("accuracy", correct / total, by_class("correct", right))
        if name == "accuracy":
            return accuracy
        products = [Leaf(result[label].positives) * result[label].flagged for label in result]
        matched = added(products, "sum over the classes of (actual × predicted cases)")
        return self.kappa(accuracy, matched / total**2)

    def average(self, result: object, kind: str, name: str) -> Term | None:
        if not isinstance(result, PerClass) or name not in METRICS:
            return None
        title, words = metric_name(name), metric_name(f"{kind}.{name}")
        if kind == "micro":
            pooled = counts_with(lambda *cells: sum(cells), *(result[label] for label in result))
            note = "Each count is the sum over all the classes."
            return self.step(words, getattr(Symbols(pooled), name), note)
        # A working is dropped if its value is not the package's, so this cannot drift from it.
        values = {
            label: float(np.nan_to_num(getattr(c, name)))
            for label in result
            if (c := result[label]).positives
            or (c.flagged and kind == "macro" and name != "recall")
        }
        if not values:
            return None
        if kind == "macro":
            part = added([*map(Leaf, values.values())], f"sum of each class’s {title}")
            whole = Leaf(len(values), words="number of classes")
        else:
            sizes = [result[label].positives for label in values]
            products = [size * Leaf(x) for size, x in zip(sizes, values.values(), strict=True)]
            part = added(products, f"sum over the classes of (actual cases × {title})")
            whole = Leaf(sum(sizes), words=TOTALS["total"])
        return self.step(words, part / whole, by_class(title, values))

    def roc_auc(self, sweep: Sweep) -> Term | None:
        positives = Leaf(sweep.positives[0], words=TOTALS["positives"])
        pairs = positives * Leaf(sweep.negatives[0], words=TOTALS["negatives"])
        if pairs.value > MOST_PAIRS:
            return None
        ordered = Leaf(sweep.roc_auc * pairs.value, words="pairs in the right order")
        note = "A pair is in the right order if its positive outscores its negative. A tie is half."
        return self.step(metric_name("roc_auc"), ordered / pairs, note)

    def of_comparison(self, result: Comparison, name: str) -> Term | None:
        if name == "p_value":
            return self.step("p-value", Leaf(result.p_value), method_note(result))
        if name != "difference":
            return None
        title = metric_name(result.metric)
        a, b = (Leaf(getattr(result, side), words=f"{title} of {side.upper()}") for side in "ab")
        return self.step(f"difference in {title}", a - b)

"""The working of each number that the package's results give."""

from __future__ import annotations

import ast
import inspect
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from fourfold import Choice, Comparison, Confusion, Counts, Interval, PerClass, Sweep
from fourfold.averages import KINDS
from fourfold.formulas import CELLS, FAMILIES, METRICS, Formulas, Metric, counts_with
from fourfold.show.reports import metric_name
from fourfold_site.working.phrases import TOTALS, qualified
from fourfold_site.working.steps import figure, in_numbers
from fourfold_site.working.tracing import Leaf, Symbols, Term
from fourfold_site.working.vocabulary import CELL_WORDS

if TYPE_CHECKING:
    from fourfold_site.working.arithmetic import Working

LONGEST_LIST = 10
ENDS = {0: "lower", 1: "upper", "low": "lower", "high": "upper"}
# The numbers that take too many steps to show.
MEANINGS = {
    "average_precision": "The precision at each actual positive, going down from the highest "
    "score, averaged over the positives.",
    "mcc": "The correlation between the actual and the predicted classes.",
    "by_row": "Worked out for each case alone, and then averaged over the cases.",
    "p_value": "The probability of a difference at least this large, if there were really none.",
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


def added(terms: list[Term], words: str) -> Leaf:
    """A sum that has one name in words, and shows its terms in numbers if they are few."""
    whole = reduce(operator.add, terms)
    few = 1 < len(terms) <= LONGEST_LIST
    return Leaf(whole.value, words=words, sum=f"({in_numbers(whole)})" if few else "")


def class_name(label: object) -> str:
    return escape(label if isinstance(label, str) else f"class {label}")


def by_class(title: str, values: Mapping[Any, float]) -> str:
    if len(values) > LONGEST_LIST:
        return ""
    items = (f"{figure(value)} for {class_name(label)}" for label, value in values.items())
    return f"{title[0].upper()}{title[1:]}: {', '.join(items)}."


class Quantities:
    """Adds the steps of a result's number to a working. Each method gives None if it knows none."""

    def __init__(self, working: Working) -> None:
        self.working, self.step = working, working.step
        self.value, self.whose = working.phrases.value, working.phrases.whose

    def term(self, node: ast.expr) -> Term | None:
        match node:
            case ast.Subscript(inner, ast.Constant(end)) | ast.Attribute(inner, end) if (
                end in ENDS and isinstance(self.value(inner), Interval)
            ):
                return self.interval_end(inner, ENDS[end], self.value(node))
            case ast.Subscript(ast.Attribute(owner, name), index) if isinstance(
                self.value(owner), Sweep | Confusion
            ):
                return self.entry(owner, name, index, self.value(node))
            case ast.Attribute(ast.Attribute(owner, kind), name) if kind in (*KINDS, "by_row"):
                return self.average(owner, kind, name)
            case ast.Attribute(owner, name):
                return self.attribute(owner, name)
            case ast.Call(ast.Attribute(owner, name)) if name in FAMILIES:
                return self.family(owner, name, node)
            case ast.Call(ast.Attribute(ast.Attribute(owner, "matrix"), "trace")):
                return self.correct(owner)
        return None

    def attribute(self, owner: ast.expr, name: str) -> Term | None:
        match result := self.value(owner):
            case Counts():
                return self.of_counts(result, name, self.whose(owner))
            case PerClass():
                return self.of_classes(owner, name)
            case Sweep():
                return self.area(result, name, self.whose(owner))
            case Comparison():
                return self.of_comparison(result, name, self.whose(owner))
            case Choice() if name == "threshold":
                words = qualified("threshold", self.whose(owner))
                return self.step(words, Leaf(result.threshold), f"For {escape(result.goal)}.")
        return None

    def of_counts(self, counts: Formulas[Any], name: str, whose: list[str]) -> Term | None:
        symbols = self.spoken(counts, whose)
        if name in CELLS:
            return Leaf(getattr(counts, name), name, qualified(CELL_WORDS[name], whose))
        if name in TOTALS:
            return self.step(qualified(TOTALS[name], whose), getattr(Symbols(counts), name))
        if name == "kappa":
            matched = symbols.positives * symbols.flagged
            matched += symbols.negatives * (symbols.tn + symbols.fn)
            return self.kappa(symbols.accuracy, matched / symbols.total**2, whose)
        return getattr(symbols, name) if name in METRICS else None

    def spoken(self, counts: Formulas[Any], whose: list[str]) -> Spoken:
        return Spoken(counts, lambda title, term: self.step(qualified(title, whose), term))

    def kappa(self, accuracy: Term, chance: Term, whose: list[str]) -> Term:
        chance = self.step(qualified("chance agreement", whose), chance)
        return self.step(qualified("kappa", whose), (accuracy - chance) / (1 - chance))

    def family(self, owner: ast.expr, name: str, call: ast.Call) -> Term | None:
        if not isinstance(counts := self.value(owner), Counts):
            return None
        given = self.arguments(call)
        c = Symbols(counts)
        if name == "cost":
            alarm = Leaf(given["fp"], words="cost of a false positive")
            miss = Leaf(given["fn"], words="cost of a false negative")
            return self.step(qualified("cost", self.whose(owner)), alarm * c.fp + miss * c.fn)
        weight = Leaf(given["beta"], words="β") ** 2
        term = (1 + weight) * c.tp / ((1 + weight) * c.tp + weight * c.fn + c.fp)
        return self.step(qualified(metric_name(name), self.whose(owner)), term)

    def arguments(self, call: ast.Call) -> dict[str, Any]:
        keywords = {key.arg: self.value(key.value) for key in call.keywords if key.arg}
        for spread in (key.value for key in call.keywords if not key.arg):
            keywords |= self.value(spread)
        bound = inspect.signature(self.value(call.func)).bind(
            *map(self.value, call.args), **keywords
        )
        bound.apply_defaults()
        return bound.arguments

    def correct(self, owner: ast.expr) -> Term:
        result = self.value(owner)
        right = {label: result[label].tp for label in result}
        term = added([Leaf(count, "tp") for count in right.values()], "sum of the diagonal")
        words = qualified("correct predictions", self.whose(owner))
        return self.step(words, term, by_class("correct", right))

    def of_classes(self, owner: ast.expr, name: str) -> Term | None:
        result, whose = self.value(owner), self.whose(owner)
        total = Leaf(result.total, words=qualified(TOTALS["total"], whose))
        if name == "total":
            return total
        if name == "mcc":
            return self.step(qualified("MCC", whose), Leaf(result.mcc), MEANINGS[name])
        if name not in ("accuracy", "kappa"):
            return None
        right = {label: result[label].tp for label in result}
        correct = added([Leaf(count, "tp") for count in right.values()], "correct predictions")
        words = qualified("accuracy", whose)
        accuracy = self.step(words, correct / total, by_class("correct", right))
        if name == "accuracy":
            return accuracy
        products = [Leaf(result[label].positives) * result[label].flagged for label in result]
        matched = added(products, "sum over the classes of (actual × predicted cases)")
        return self.kappa(accuracy, matched / total**2, whose)

    def average(self, owner: ast.expr, kind: str, name: str) -> Term | None:
        if not isinstance(result := self.value(owner), PerClass | Counts):
            return None
        title = metric_name(name)
        words = qualified(metric_name(f"{kind}.{name}"), self.whose(owner))
        if kind == "by_row" or isinstance(result, Counts):
            return self.step(words, Leaf(getattr(result.by_row, name)), MEANINGS["by_row"])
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

    def area(self, sweep: Sweep, name: str, whose: list[str]) -> Term | None:
        words = qualified(metric_name(name), whose)
        if name == "average_precision":
            return self.step(words, Leaf(sweep.average_precision), MEANINGS[name])
        if name != "roc_auc":
            return None
        positives = Leaf(sweep.positives[0], words=TOTALS["positives"])
        pairs = positives * Leaf(sweep.negatives[0], words=TOTALS["negatives"])
        ordered = Leaf(sweep.roc_auc * pairs.value, words="pairs in the right order")
        note = "A pair is in the right order if its positive outscores its negative. A tie is half."
        return self.step(words, ordered / pairs, note)

    def entry(self, owner: ast.expr, name: str, index: ast.expr, value: Any) -> Term | None:
        """A cell of a confusion matrix, or a sweep's value at one of its thresholds."""
        result, whose = self.value(owner), self.whose(owner)
        if isinstance(result, Confusion):
            if name != "matrix" or not isinstance(index, ast.Tuple):
                return None
            actual, predicted = (class_name(result.labels[i]) for i in self.value(index))
            words = f"cases that are actually {actual} and were predicted as {predicted}"
            return Leaf(value, words=qualified(words, whose))
        sizes = {"positives": result.positives[0], "negatives": result.negatives[0]}
        sizes["total"] = sum(sizes.values())
        fixed = {
            key: Leaf(size, words=qualified(TOTALS[key], whose)) for key, size in sizes.items()
        }
        if name == "prevalence":
            return self.step(qualified(name, whose), fixed["positives"] / fixed["total"])
        if name in fixed:
            return fixed[name]
        row = self.value(index)
        where = f"at a threshold of {figure(result.thresholds[row])}"
        return self.of_counts(counts_with(lambda cell: cell[row], result), name, [*whose, where])

    def of_comparison(self, result: Comparison, name: str, whose: list[str]) -> Term | None:
        title = metric_name(result.metric)
        sides = {
            side: Leaf(getattr(result, side), words=qualified(f"{title} of {side.upper()}", whose))
            for side in "ab"
        }
        if name == "difference":
            return self.step(qualified(f"difference in {title}", whose), sides["a"] - sides["b"])
        if name == "p_value":
            note = f"{MEANINGS[name]} Method: {escape(result.method)}."
            return self.step(qualified("p-value", whose), Leaf(result.p_value), note)
        if name == "confidence":
            return Leaf(result.confidence, words="confidence level")
        return sides.get(name)

    def interval_end(self, node: ast.expr, end: str, value: float) -> Term | None:
        if found := self.estimate(node):
            confidence, subject = found
            name = f"{end} end of the {100 * confidence:g}% confidence interval for {subject}"
            return self.step(name, Leaf(value), short=f"{end} end for {subject}")
        return Leaf(value, words=f"{end} end of {self.working.phrases.of(node)}")

    def estimate(self, node: ast.expr) -> tuple[float, str] | None:
        """Add the steps of the number that an interval is for. Give its confidence and name."""
        match node:
            case ast.Name(name):
                return next(
                    filter(None, map(self.estimate, self.working.phrases.definitions(name))), None
                )
            case ast.Attribute(owner, "interval") if isinstance(self.value(owner), Comparison):
                confidence, middle = (
                    self.value(owner).confidence,
                    self.attribute(owner, "difference"),
                )
            case ast.Call(ast.Attribute(owner, "interval")):
                given = self.arguments(node)
                confidence, metric = given["confidence"], given["metric"]
                if metric in FAMILIES:
                    middle = Leaf(0, words=qualified(metric_name(metric), self.whose(owner)))
                else:
                    middle = self.term(reduce(ast.Attribute, metric.split("."), owner))
            case _:
                return None
        return (confidence, middle.words) if isinstance(middle, Leaf) else None

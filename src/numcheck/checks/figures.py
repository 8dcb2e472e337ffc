"""Draws charts and fills computed tables."""

from __future__ import annotations

import ast
import json

from .. import charts, typed
from ..markup import chart, claim, computed, results
from ..namespace import Example, free_names
from ..numbers import find_numbers
from ..page import Page
from ..source import Place
from . import terms

COMPUTE = "compute it from the page's objects"


def fill(page: Page, node: computed, place: Place) -> None:
    if isinstance(node, results):
        for line, number in typed.cells(node["expression"]):
            page.fail(place + line, f"nothing checks the number {number} in a cell; {COMPUTE}")
        terms.check_rows(page, node["expression"], place)
    before = len(find_numbers(node.astext()))
    node.fill(page.evaluate_for_readers)
    page.result.numbers += max(len(find_numbers(node.astext())) - before, 0)


def visit_chart(page: Page, node: chart, place: Place) -> None:
    bound = [role["expression"] for role in node.findall(claim) if role["expression"]]
    code, alt = node["code"], " ".join(node.pop(0).astext().split())
    page.result.totals["figures"] += 1

    def draw() -> None:
        if node["widget"]:
            values = page.namespace.evaluate(node["data"])
            node["data-widget"] = node["widget"]
            node["data-values"] = json.dumps(values, allow_nan=False, separators=(",", ":"))
        node[:0] = charts.draw(page.env, page.namespace, code, alt)
        page.program[node] = [Example(0, code + "\n")]

    def scan() -> None:
        page.refuse_in_code(place, typed.labels(code), "a label", "use an f-string")
        page.refuse_in_code(place, typed.data(code), "a chart's data", COMPUTE)
        trees = [ast.parse(expression) for expression in bound]
        checked = set().union(*(free_names(tree, ast.Load) for tree in trees))
        for name in sorted(checked & free_names(ast.parse(code), ast.Store)):
            problem = f"the chart sets its own {name}, but its text is checked against the page's"
            page.fail(place, f"{problem}; rename the chart's")
        page.attempt(place, draw)

    page.attempt(place, scan)

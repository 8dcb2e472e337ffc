"""Numbers that the text declares as inputs: premises, and figures from a source."""

from __future__ import annotations

import keyword
from contextlib import suppress

from ..markup import claim
from ..numbers import CheckError, read_number
from ..page import Page
from ..source import Place


def declare_all(page: Page) -> None:
    """Define the names before any code runs, so that set-up may stand anywhere on the page."""
    for node in page.document.findall(claim):
        name = node["expression"]
        if node["role"] != "given" or not name:
            continue
        node["repeats"] = name in page.namespace.given
        page.namespace.broken.add(name)
        with suppress(CheckError):  # `check` reports it, at its line
            page.namespace.declare(name, page.namespace.given.get(name, _value(node)))
            page.namespace.broken.remove(name)


def check(page: Page, node: claim, place: Place) -> None:
    name = node["expression"]
    page.result.inputs.append((place, node.rawsource))
    if node["cited"]:
        node["title"] = f"Source: {node['cited']}"
    _value(node)
    if name and (keyword.iskeyword(name) or not name.isidentifier()):
        raise CheckError(f"{{given}} defines a plain name, and {name} is not one; use {{num}}")
    if node.get("repeats"):
        raise CheckError(f"{name} is already given on this page; repeat it with {{num}}")


def _value(node: claim) -> int | float:
    """A whole number is an int, so that code can count with it, unless it is written as a share."""
    written = read_number(node.with_neighbours())
    if written.value is None:
        raise CheckError("an input needs a value")
    is_count = written.value.denominator == 1 and written.scale >= 1
    return int(written.value) if is_count else float(written.value)

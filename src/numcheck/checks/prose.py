"""Checks what roles bind in prose."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from docutils import nodes

from .. import backing
from ..fix import Edit
from ..markup import claim
from ..numbers import CheckError, describe, exact, read_number
from ..page import Page
from ..source import Place
from . import claims, inputs


def visit_claim(page: Page, node: claim, place: Place) -> None:
    role, expression = node["role"], node["expression"]
    if role == "lit":
        page.result.literals.append((place, node.astext()))
        return
    if role == "given":
        page.attempt(place, partial(inputs.check, page, node, place))
        return
    if not expression:
        page.fail(place, f"write {{{role}}}`text = expression`, with a space on each side of =")
        return
    node["title"] = expression
    page.result.numbers += role == "num"
    page.result.totals["prose numbers" if role == "num" else "comparisons"] += 1
    if role == "num":
        page.attempt(place, partial(check_number, page, node, place))
    else:
        page.attempt(place, partial(claims.check, page, node))


def check_number(page: Page, node: claim, place: Place) -> None:
    text, expression = node.with_neighbours(), node["expression"]
    written, found = read_number(text), page.namespace.evaluate(expression)
    try:
        value = exact(found)
    except CheckError as error:
        raise CheckError(f"the text says {text} of {expression}, but {error}") from error
    backing.check(page.namespace, expression, found)
    if written.shows(value):
        page.passed(node, expression)
        return
    right = written.corrected(value)
    advice = f"write {right}"
    if not written.decimals and replace(written, hedge="about ").shows(value) and not written.hedge:
        advice += f', or "about {text.lower()}" inside the role'
    if written.decimals is not None and value is not None:
        _offer_edit(page, node, place, text, right)
    raise CheckError(f"the text says {text}, but {expression} is {describe(value)}; {advice}")


def _offer_edit(page: Page, node: claim, place: Place, text: str, right: str) -> None:
    old = node.astext()
    sign, _, scale = text.partition(old)  # these stand outside the role, and stay
    if not (right.startswith(sign) and right.endswith(scale)):
        return
    new = right.removeprefix(sign).removesuffix(scale)
    block: nodes.Element = node
    while isinstance(block, nodes.Inline):
        block = block.parent
    sentences = re.split(r"(?<=[.?!]) ", " ".join(block.astext().split()))
    reread = f"{old} is now {new}: " + " ".join(line for line in sentences if old in line)
    for before, after in ("`", f" = {node['expression']}`"), ("", f"<!-- = {node['expression']} "):
        page.result.edits.append(Edit(place, before, old, after, new, reread))

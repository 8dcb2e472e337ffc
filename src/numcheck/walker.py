"""Walks one page from top to bottom, and hands each piece to its kind of check."""

from __future__ import annotations

import html
import re
from functools import partial
from pathlib import Path
from typing import cast

from docutils import nodes
from sphinx import addnodes

from .checks import code, figures, inputs, maths, prose, terms, unbound, wording
from .isolation import isolated
from .markup import adopt_comments, chart, claim, computed, hidden_code
from .namespace import PROMPT
from .numbers import find_numbers
from .page import Page, Result
from .paragraph import Paragraph, Piece
from .source import Place

# What readers never see, and numbering that the build itself makes.
NOT_THE_AUTHORS = (
    nodes.comment,
    nodes.system_message,
    nodes.substitution_definition,
    nodes.label,
    nodes.footnote_reference,
    nodes.citation_reference,
    addnodes.desc_signature,
)
TEXT_ATTRIBUTES = ("alt", "reftitle", "caption", "content", "explanation")


def check(page: Page) -> Result:
    adopt_comments(page.document)
    if not (page.is_strict or any(page.document.findall(_is_marked))):
        return page.result  # its code may never have been meant to run
    inputs.declare_all(page)
    paragraphs = page.document.findall(nodes.paragraph)
    page.namespace.text = " ".join(word for part in paragraphs for word in part.astext().split())
    page.namespace.expect(code.sources(page.document))
    with isolated(Path(page.document["source"]).parent):
        visit(page, page.document)
        for last_check in page.afterwards:
            last_check()
    for name, checks in page.waiting.items():
        if checks and name not in page.namespace.broken:
            fix = "define it in code on this page, or correct the name"
            page.fail(min(place for place, _ in checks), f"the page never defines {name}; {fix}")
    return page.result


def _is_marked(node: nodes.Node) -> bool:
    is_equation = isinstance(node, nodes.math_block) and "subject" in node
    return is_equation or isinstance(node, claim | chart | computed | hidden_code)


def visit(page: Page, node: nodes.Node) -> None:
    if isinstance(node, nodes.Text):
        for line in node.astext().splitlines(keepends=True):
            where = page.locator.find(node, line.rstrip("\n"))
            page.pieces.append(Piece(where, re.sub(r"\s", " ", line)))
    elif isinstance(node, nodes.Inline):
        _visit_element(page, node)
    else:
        outer, page.pieces = page.pieces, []
        _visit_element(page, node)
        if page.pieces:
            paragraph = Paragraph(cast(nodes.Element, node), page.pieces)
            unmarked = unbound.find(page, paragraph) if page.is_strict else ()
            for index, message in (*unmarked, *wording.find(page, paragraph)):
                page.fail(paragraph.at(index).place, message)
        if isinstance(node, nodes.table):
            terms.check_table(page, node)
        page.pieces = outer


def _visit_element(page: Page, node: nodes.Node) -> None:
    assert isinstance(node, nodes.Element)

    def place(text: str) -> Place:
        found = page.locator.find(node, text)
        if isinstance(node, claim | nodes.math | nodes.literal):
            page.pieces.append(Piece(found, node))
            page.places[node] = found
        return found

    if node.get("malformed"):
        page.fail(place(""), node["malformed"])
    elif isinstance(node, nodes.system_message) and node["level"] >= 3:
        page.fail(place(""), "this markup could not be parsed, so nothing in it was checked")
    elif isinstance(node, hidden_code):
        code.visit_setup(page, node, place(node.astext()))
    elif isinstance(node, NOT_THE_AUTHORS) or node.get("generated") or _names_a_target(node):
        pass
    elif isinstance(node, claim):
        prose.visit_claim(page, node, place(node.rawsource))
    elif isinstance(node, chart):
        where = place(node["code"])
        for child in node.children:
            visit(page, child)
        figures.visit_chart(page, node, where)
    elif isinstance(node, computed):
        where = place(node.get("expression", ""))
        for child in list(node.children):
            visit(page, child)
        page.attempt(where, partial(figures.fill, page, node, where))
    elif isinstance(node, nodes.math | nodes.math_block):
        where = place(node.astext())
        if page.is_strict or _is_marked(node):
            maths.visit_math(page, node, where)
    elif isinstance(node, nodes.literal_block | nodes.doctest_block) and (
        PROMPT.search(node.astext()) or not node.next_node(claim)
    ):
        code.visit_block(page, node, place(node.astext()))
    elif isinstance(node, nodes.literal):
        where = place(node.astext())
        if find_numbers(node.astext()):
            page.afterwards.append(partial(code.check_quotation, page, where, node.astext()))
    elif isinstance(node, nodes.raw):
        page.refuse(place(node.astext()), _visible_html(node.astext()))
    else:
        titles = [e[0] for e in node["entries"]] if isinstance(node, addnodes.toctree) else []
        for text in [*map(node.get, TEXT_ATTRIBUTES), *titles]:
            if isinstance(text, str) and find_numbers(text):
                page.refuse(place(text), text, "only a {chart}'s alt text can bind numbers")
        for child in list(node.children):
            visit(page, child)


def _names_a_target(node: nodes.Element) -> bool:
    """A link such as {ref}`step-2`, whose text Sphinx will replace with the target's title."""
    replaced = node.get("reftype") in ("ref", "doc", "numref") or node.get("refdomain") == "cite"
    return isinstance(node, addnodes.pending_xref) and replaced and not node.get("refexplicit")


def _visible_html(markup: str) -> str:
    """The text that raw HTML shows, on the lines where it stands."""

    def visible(tag: re.Match[str]) -> str:
        labels = re.findall(r"""\b(?:alt|title|aria-label)=("[^"]*"|'[^']*')""", tag[0])
        return " ".join(labels) + " " + "\n" * tag[0].count("\n")

    tags = r"<!--.*?-->|<(script|style)\b.*?</\1>|<[/!]?[A-Za-z][^<>]*>"
    return html.unescape(re.sub(tags, visible, markup, flags=re.DOTALL))

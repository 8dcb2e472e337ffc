"""Lets a reader open a checked number, and see in words and numbers how it was worked out."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

from fourfold_site.look.colours import ancestors
from fourfold_site.working.arithmetic import explain
from fourfold_site.working.phrases import Phrases
from fourfold_site.working.program import Program
from fourfold_site.working.tables import worked
from fourfold_site.working.vocabulary import Unreadable, Vocabulary, prose
from numcheck.checks.code import sources
from numcheck.markup import claim, details, summary

HOW_TO_OPEN = (
    " Tap or click a number in the text or a table to see its working. By keyboard, tab to the"
    " first one in a section, move with the arrow keys, and press Enter."
)


@lru_cache(maxsize=1)
def read_page(document: nodes.document) -> tuple[Vocabulary, Program]:
    return Vocabulary("\n".join(prose(document))), Program(sources(document))


def work_out(app: Sphinx, node: nodes.Element, expression: str, names: dict[str, Any]) -> None:
    if not (isinstance(node, claim) and can_open(node)):
        return
    assert node.document
    try:
        working = explain(expression, Phrases(names, *read_page(node.document)))
    except Unreadable:
        return
    if working.lines:
        node["working"] = "".join(f"<p>{line}" for line in working.lines)
    if working.cell and any(isinstance(x, nodes.table) for x in ancestors(node)):
        node["classes"].append(working.cell)


def can_open(node: nodes.Element) -> bool:
    around = ancestors(node)
    on_the_site = node.document and hasattr(node.document.settings, "env")
    # A link or a card has its own use for a click, and alt text takes none.
    taken = any(key in x for x in around for key in ("reftarget", "refuri", "is_alt"))
    return bool(on_the_site) and not taken and not gives_a_hint(node)


def gives_a_hint(node: nodes.Element) -> bool:
    """Whether a number is part of an exercise that the reader has yet to answer."""
    for part in [node, *ancestors(node)]:
        if isinstance(part, details) and {"choice", "answer"} & set(part["classes"]):
            return False
        if isinstance(part, summary) or "question" in part["classes"]:
            return True
        if isinstance(part.parent, nodes.section):
            later = part.parent.children[part.parent.index(part) + 1 :]
            return any(isinstance(x, details) and "answer" in x["classes"] for x in later)
    return False


def offer(app: Sphinx, tree: nodes.document) -> None:
    for node in tree.findall(worked):
        if not can_open(node):
            del node["working"]
    if any("working" in node for node in tree.findall(nodes.inline)):
        for note in tree.findall(nodes.paragraph):
            if "numcheck-note" in note["classes"]:
                note += nodes.inline("", HOW_TO_OPEN, classes=["how-to-open"])


def visit(writer: HTML5Translator, node: nodes.inline) -> None:
    working = {"data-working": node["working"]} if "working" in node else {}
    writer.body.append(writer.starttag(node, "span", "", **working))


def depart(writer: HTML5Translator, node: nodes.inline) -> None:
    writer.body.append("</span>")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("numcheck")
    app.connect("numcheck-evaluated", work_out)
    app.connect("doctree-read", offer)
    app.add_node(claim, override=True, html=(visit, depart))
    app.add_node(worked, html=(visit, depart))
    app.add_css_file("working.css", priority=700)
    app.add_js_file("working.js", loading_method="defer")
    return {"parallel_read_safe": True}

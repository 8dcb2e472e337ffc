"""Writes a page as a script and as a notebook."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator

from docutils import nodes

from ..markup import chart, details
from ..page import Page

Cell = tuple[str, str]  # a kind ("markdown", "code" or "expression") and its text
wrap = textwrap.TextWrapper(86, break_long_words=False, break_on_hyphens=False).wrap  # keeps URLs


def _markdown(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext().replace("\n", " ")
    if isinstance(node, nodes.math):
        return f"${node.astext()}$"
    mark = {"literal": "`", "strong": "**", "emphasis": "*"}.get(type(node).__name__, "")
    return mark + "".join(map(_markdown, node.children)) + mark


def _pieces(page: Page, node: nodes.Node, level: int = 0) -> Iterator[str | nodes.Element]:
    """The page in reading order: its text as Markdown, and the nodes whose code ran."""
    if isinstance(node, nodes.Element) and node in page.program:
        yield node
    elif isinstance(node, nodes.title):
        yield f"{'#' * level} {_markdown(node)}" if level else f"**{_markdown(node)}**"
    elif isinstance(node, nodes.rubric):  # as are the labels of tabs and dropdowns
        yield f"**{_markdown(node)}**"
    elif isinstance(node, nodes.math_block):
        yield f"$$\n{node.astext()}\n$$"
    elif isinstance(node, nodes.table):
        rows = [[_markdown(cell) for cell in row.children] for row in node.findall(nodes.row)]
        rows.insert(1, ["---"] * len(rows[0]))
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    elif isinstance(node, nodes.paragraph | nodes.term):
        in_list = isinstance(node.parent, nodes.list_item | details) and node.parent[0] is node
        yield "- " * in_list + _markdown(node)
    elif isinstance(node, nodes.Element) and not isinstance(node, nodes.FixedTextElement):
        for child in node.children:
            depth = level + isinstance(child, nodes.section)
            yield from _pieces(
                page, child, depth if isinstance(node, nodes.section | nodes.document) else 0
            )


def _code(page: Page, node: nodes.Element) -> Iterator[Cell]:
    for example in page.program[node]:
        source = example.source.rstrip()
        if isinstance(node, chart):
            opening = ["\nimport matplotlib.pyplot as plt", page.env.config.numcheck_chart_setup]
            lines = [*opening, '\nax = plt.subplots(layout="constrained")[1]', source, "plt.show()"]
            yield "code", "\n".join(filter(None, lines))
            yield "markdown", f"*{_markdown(node.children[-1])}*"
            continue
        match ast.parse(source).body:
            case [ast.Expr()] if any(example.output) and not source.startswith("print("):
                yield "expression", source
            case _:
                yield "code", source


def cells_of(page: Page) -> Iterator[Cell]:
    """A chart that waited for later code moves down to follow that code."""
    ran, passed = list(page.program), set()
    if given := page.namespace.given:
        lines = (f"{name} = {value!r}" for name, value in given.items())
        yield "code", "\n".join(["# The numbers that the text gives.", *lines])
    for piece in _pieces(page, page.document):
        if isinstance(piece, str):
            yield "markdown", piece
            continue
        passed.add(piece)
        while ran and ran[0] in passed:
            yield from _code(page, ran.pop(0))


def script(install: str, cells: list[Cell]) -> str:
    lines, last = [f"# {install}"], "markdown"
    for kind, text in cells:
        if kind == "markdown":
            # Tables and equations come with their own lines.
            parts = text.split("\n") if "\n" in text else wrap(text)
            text = "\n".join(f"# {part}" for part in parts)
        elif kind == "expression":
            value = ast.parse(text, mode="eval").body
            text = f"print(repr({ast.unparse(value)}))"
        lines += ["", text] if "markdown" in (kind, last) else [text]
        last = kind
    return "\n".join(lines) + "\n"


def notebook(installs: list[str], cells: list[Cell]) -> str:
    import nbformat
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    magics = "\n".join(f"%{line}" for line in installs)
    joined, last = [new_code_cell(magics)] if installs else [], ""
    for kind, text in cells:
        if last == ("markdown" if kind == "markdown" else "code"):
            joined[-1].source += ("\n\n" if kind == "markdown" else "\n") + text
        else:  # a cell shows only its last value, so an expression ends one
            joined.append((new_markdown_cell if kind == "markdown" else new_code_cell)(text))
        last = kind
    for number, cell in enumerate(joined):
        cell.id = f"cell-{number}"  # random by default, which would change the site on every build
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(new_notebook(cells=joined, metadata={"kernelspec": kernel})))

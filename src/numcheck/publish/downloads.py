"""Offers the project's wheel, and each page as a script and as a notebook."""

from __future__ import annotations

import ast
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch

from ..charts import generated_file
from ..markup import Block, chart, details
from ..page import Page

Cell = tuple[str, str]  # a kind ("markdown", "code" or "expression") and its text
WHEEL_NOTE = "The wheel is beside the link to this file, at the foot of the page."


def build_wheel(app: Sphinx) -> None:
    if app.config.numcheck_project:
        from hatchling.builders.wheel import WheelBuilder

        builder = WheelBuilder(str(Path(app.confdir, app.config.numcheck_project).resolve()))
        wheel = Path(next(builder.build(directory=str(app.doctreedir), versions=["standard"])))
        vars(app.env)["numcheck_wheel"] = generated_file(app.env, wheel.name, wheel.read_bytes())


def _wheel(env: BuildEnvironment) -> str:
    return str(vars(env).get("numcheck_wheel", ""))


def _link(env: BuildEnvironment, text: str, target: str) -> nodes.Node:
    label = nodes.inline(text, text)
    return addnodes.download_reference("", "", label, reftarget=target, refdoc=env.docname)


class Wheel(Block):
    """A link to the wheel and the command that installs it, with any packages in the argument."""

    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        name = Path(_wheel(self.env)).name
        link = _link(self.env, name, _wheel(self.env))
        text = nodes.paragraph("", "Download ", link, nodes.Text(", then run this in its folder:"))
        command = " ".join(["pip install", f"./{name}", *self.arguments])
        block = nodes.literal_block(command, command, language="sh")
        return [nodes.container("", text, block, generated=True)]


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


def _cells(page: Page) -> Iterator[Cell]:
    """A chart that waited for later code moves down to follow that code."""
    ran, passed = list(page.program), set()
    for piece in _pieces(page, page.document):
        if isinstance(piece, str):
            yield "markdown", piece
            continue
        passed.add(piece)
        while ran and ran[0] in passed:
            yield from _code(page, ran.pop(0))


def _install_line(env: BuildEnvironment, cells: list[Cell]) -> str:
    modules = set()
    for node in ast.walk(ast.parse("\n".join(text for kind, text in cells if kind != "markdown"))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module or "")
    outside = {module.split(".")[0] for module in modules} - sys.stdlib_module_names
    packages = sorted(env.config.numcheck_requirements.get(name, name) for name in outside)
    wheel = _wheel(env) and f"./{Path(_wheel(env)).name}"
    return " ".join(filter(None, ["pip install", wheel, *packages]))


def _script(install: str, cells: list[Cell]) -> str:
    lines, last = [f"# {install}", f"# {WHEEL_NOTE}"], "markdown"
    for kind, text in cells:
        if kind == "markdown":
            # Tables and equations come with their own lines.
            parts = text.split("\n") if "\n" in text else textwrap.wrap(text, 86)
            text = "\n".join(f"# {part}" for part in parts)
        elif kind == "expression":
            value = ast.parse(text, mode="eval").body
            text = f"print(repr({ast.unparse(value)}))"
        lines += ["", text] if "markdown" in (kind, last) else [text]
        last = kind
    return "\n".join(lines) + "\n"


def _notebook(install: str, cells: list[Cell]) -> str:
    import nbformat
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    joined, last = [new_markdown_cell(f"`%{install}`\n\n{WHEEL_NOTE}")], ""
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


def offer(app: Sphinx, page: Page) -> None:
    env = page.env
    wanted = any(patmatch(env.docname, pattern) for pattern in app.config.numcheck_download_pages)
    if not wanted or not page.program or page.result.failures:
        return
    cells = list(_cells(page))
    install = _install_line(env, cells)
    # Hyphens keep a script named dask.py, say, from hiding the package that it imports.
    stem = env.docname.replace("/", "-")
    script = generated_file(env, f"{stem}.py", _script(install, cells).encode())
    notebook = generated_file(env, f"{stem}.ipynb", _notebook(install, cells).encode())
    line = nodes.paragraph("", "Run this page yourself: ", classes=["downloads", "no-search"])
    line += [_link(env, "script", script), nodes.Text(" or "), _link(env, "notebook", notebook)]
    if _wheel(env):
        line += [
            nodes.Text(", with the "),
            _link(env, "wheel", _wheel(env)),
            nodes.Text(" to install"),
        ]
    line += nodes.Text(".")
    page.document += line

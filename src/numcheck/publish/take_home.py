"""Ends each page that shows code with a folded box that says how to run it."""

from __future__ import annotations

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.matching import patmatch

from ..charts import generated_file
from ..markup import details, summary
from ..page import Page
from ..source import Place
from . import downloads, wheel
from .pasting import make_pasteable

WHEEL_NOTE = (
    "The install line needs the wheel (the .whl file) in the same folder as this file. Download it "
    'from "Run this page yourself", at the foot of that page.'
)


def _how_to_run() -> nodes.paragraph:
    return nodes.paragraph(
        "",
        "Copy the blocks of code in order from the top, any in tabs and folds too. Pasted at "
        "Python's prompt, they show each result. Run from a file, they show only what is inside ",
        nodes.literal("print()", "print()"),
        nodes.Text(", so put that around any other line whose result you want."),
    )


def _origin(app: Sphinx, page: Page) -> str:
    """Where a download came from. A site with no address can give only the page's path."""
    path, site = f"{page.env.docname}.html", app.config.html_baseurl
    if site:
        return f"This is a copy of {site.rstrip('/')}/{path}"
    return f"This is a copy of the page {path} of {app.config.project}."


def _files(
    app: Sphinx, page: Page, packages: list[str], cells: list[downloads.Cell]
) -> nodes.paragraph:
    env = page.env
    origin = [("markdown", _origin(app, page))]
    note = [("markdown", WHEEL_NOTE)] if app.config.numcheck_project else []
    as_script = downloads.script(wheel.install_line(env, packages), origin + note + cells)
    installs = wheel.notebook_installs(env, packages)
    opening = origin if app.config.html_baseurl else origin + note
    as_notebook = downloads.notebook(installs, opening + cells)
    # Hyphens keep a script named dask.py, say, from hiding the package that it imports.
    stem = env.docname.replace("/", "-")
    script = generated_file(env, f"{stem}.py", as_script.encode())
    notebook = generated_file(env, f"{stem}.ipynb", as_notebook.encode())
    return nodes.paragraph(
        "",
        "Or take the whole page as a ",
        wheel.link(env, "script", script),
        nodes.Text(" that prints every result, or as a "),
        wheel.link(env, "notebook", notebook),
        nodes.Text("."),
    )


def _credits(page: Page) -> list[downloads.Cell]:
    """A download leaves the site behind, so it has to carry the credit for its own data."""
    text = Path(page.document["source"]).read_text("utf-8")
    known = page.env.config.numcheck_credits.items()
    return [("markdown", f"Data: {credit}") for mark, credit in known if re.search(mark, text)]


def _put_before(block: nodes.Element, new: nodes.Element) -> None:
    """Outside any tab or fold that holds the block."""
    while not isinstance(block.parent, nodes.section | nodes.document):
        block = block.parent
    block.parent.insert(block.parent.index(block), new)


def offer(app: Sphinx, page: Page) -> None:
    env = page.env
    as_files, install_first = (
        any(patmatch(env.docname, pattern) for pattern in patterns)
        for patterns in (app.config.numcheck_download_pages, app.config.numcheck_install_first)
    )
    shown = {
        block: examples
        for block, examples in page.program.items()
        if isinstance(block, nodes.literal_block | nodes.doctest_block)
    }
    if not (shown and (as_files or app.config.numcheck_project)) or page.result.failures:
        return
    if as_files:  # these also hold the code of the page's charts
        cells = [*_credits(page), *downloads.cells_of(page)]
        sources = [text for kind, text in cells if kind != "markdown"]
    else:
        sources = [example.source for examples in shown.values() for example in examples]
    packages = wheel.packages_for(env, sources)
    if (module := app.config.numcheck_examples) in packages:
        problem = f"readers cannot import {module}, so the page's code would fail for them"
        page.fail(Place(page.document["source"], 1), f"{problem}; define the example on the page")
    box = details(classes=["downloads", "no-search"], generated=True)
    box += summary("", "Run this page yourself")
    box += [*wheel.instructions(env, packages), _how_to_run()]
    if as_files:
        box += _files(app, page, packages, cells)
    page.document += box
    if install_first:
        steps = wheel.instructions(env, packages)
        note = nodes.container("", *steps, classes=["installing", "no-search"], generated=True)
        _put_before(next(iter(shown)), note)
    for block, examples in shown.items():
        make_pasteable(block, examples)

"""The calculator: a form for each of four questions, which scripts answer in the browser."""

from __future__ import annotations

import shutil
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from .rules import rules_script

STATIC = Path(__file__).parent / "static"
# Each form, and the scripts of each folder that it needs besides its own and the common ones.
FORMS = {
    "counts": {"stats": "intervals", "results": "cards published"},
    "spreadsheet": {
        "stats": "intervals significance sweep guarantees areas",
        "table": "source memory interview numbers labels names grid header table rows roles "
        "classes scores cases preview",
        "results": "cards verdict charts thresholds python one_model two_models many_classes",
    },
    "planning": {"stats": "sizes"},
    "comparing": {"stats": "intervals significance", "results": "verdict"},
}
COMMON = ("form", "takeaway", "stats/distributions", "results/figures")


class Calculator(SphinxDirective):
    """The place for one of the `FORMS`."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        if (name := self.arguments[0]) not in FORMS:
            raise self.error(f"there is no calculator {name}; name one of {', '.join(FORMS)}")
        html = (
            '<form class="widget calculator" id="form" autocomplete="off">'
            "<noscript>The calculator needs JavaScript.</noscript></form>"
        )
        return [nodes.raw("", html, format="html", calculator=name, generated=True)]


def joined(form: str) -> str:
    """A form's scripts as one download, without the indentation and the lines of comments."""
    own = (f"{folder}/{name}" for folder, names in FORMS[form].items() for name in names.split())
    texts = ((STATIC / f"{name}.js").read_text("utf-8") for name in (*COMMON, *own, form))
    lines = (line.strip() for text in (rules_script(), *texts) for line in text.splitlines())
    return "".join(f"{line}\n" for line in lines if line and not line.startswith("//"))


def write_scripts(app: Sphinx) -> None:
    folder = Path(app.outdir, "_static/calculator")
    shutil.copytree(STATIC / "vendor", folder / "vendor", dirs_exist_ok=True)
    shutil.copy(STATIC / "calculator.css", folder)
    for form in FORMS:
        (folder / f"{form}.js").write_text(joined(form), "utf-8")


def scripts_of(form: str) -> list[str]:
    # The reader of workbooks is not among them: source.js loads it when one is opened.
    readers = ["calculator/vendor/papaparse.min"] if form == "spreadsheet" else []
    return ["widgets/metrics", "widgets/widgets", *readers, f"calculator/{form}"]


def load_scripts(
    app: Sphinx, page: str, template: str, context: object, doctree: nodes.document | None
) -> None:
    for node in doctree.findall(nodes.raw) if doctree else ():
        if name := node.get("calculator"):
            app.add_css_file("widgets/widgets.css", priority=810)
            app.add_css_file("calculator/calculator.css", priority=820)
            for script in scripts_of(name):
                app.add_js_file(f"{script}.js", loading_method="defer")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("fourfold_site.widgets")
    app.add_directive("calculator", Calculator)
    app.connect("builder-inited", write_scripts)
    app.connect("html-page-context", load_scripts, priority=400)  # before the theme sifts sheets
    return {"parallel_read_safe": True}

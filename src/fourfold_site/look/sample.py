"""The `{sample-report}` directive, which publishes a report that a page's own code has made."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from numcheck.markup import Block, computed

ADDRESS = "sample-report.html"


class sample_report(computed):
    def fill(self, evaluate: Callable[[str], Any]) -> None:
        self["html"] = evaluate(self["expression"])
        link = nodes.reference("", "Open the report that this code writes", refuri=self["address"])
        self.append(nodes.paragraph("", "", link, nodes.Text(".")))


class SampleReport(Block):
    """A link to the HTML that the argument gives, which becomes a page of the site."""

    has_content = False
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        address = relative_uri(self.env.docname, ADDRESS)
        return self.located(sample_report(expression=self.arguments[0], address=address))


def publish(app: Sphinx, tree: nodes.document, page: str) -> None:
    for node in tree.findall(sample_report):
        if app.builder.format == "html" and "html" in node:  # a page that failed has none
            Path(app.outdir, ADDRESS).write_text(node["html"], "utf-8")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("sample-report", SampleReport)
    app.connect("doctree-resolved", publish)
    return {"parallel_read_safe": True}

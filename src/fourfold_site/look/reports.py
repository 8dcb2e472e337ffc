"""The `{report}` directive, which shows what a result prints as real tables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ClassVar

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from fourfold import Evaluation
from fourfold_site.working.tables import open_numbers
from numcheck.markup import Block, computed, make_table
from numcheck.numbers import CheckError


class report(computed):
    """Made from the HTML that a notebook shows, so that the two cannot differ."""

    def fill(self, evaluate: Callable[[str], Any]) -> None:
        result = evaluate(self["expression"])
        if not hasattr(result, "_repr_html_"):
            raise CheckError(f"{self['expression']} has no report; for rows, use {{results}}")
        blocks = list(BeautifulSoup(result._repr_html_(), "html.parser")(["p", "table"]))
        if self["parts"]:
            named = defaultdict(list)
            for block in blocks:
                for name in block.get_attribute_list("class"):
                    named[name].append(block)
            if missing := [part for part in self["parts"] if part not in named]:
                raise CheckError(f"this report has no {missing[0]}; choose from {', '.join(named)}")
            blocks = [block for part in self["parts"] for block in named[part]]
        for block in blocks:
            if block.name != "table":
                self.append(paragraph(block))
                continue
            if block.caption:
                self.append(paragraph(block.caption))
            self.append(made := table(block))
            if not isinstance(result, Evaluation):  # its tables mix several results
                open_numbers(result, block.get_attribute_list("class")[0], made)


def paragraph(markup: Tag) -> nodes.paragraph:
    lead = markup.strong.text if markup.strong else ""
    rest = nodes.Text(markup.text.removeprefix(lead))
    return nodes.paragraph("", "", *[nodes.strong("", lead)] * bool(lead), rest)


def table(markup: Tag) -> nodes.table:
    rows = [row(["th", "td"]) for row in markup("tr")]
    for interval in markup("small"):  # a narrow column breaks before it, and not inside it
        interval.string = interval.text.replace(" ", "\N{NO-BREAK SPACE}")
    made = make_table([[cell.text for cell in row] for row in rows])
    next(made.findall(nodes.colspec))["stub"] = True
    cells = (cell for row in rows for cell in row)
    for entry, cell in zip(list(made.findall(nodes.entry)), cells, strict=True):
        entry["classes"] += cell.get_attribute_list("class")
        if cell.text == "0" and cell.name == "td":
            entry["classes"].append("zero")
        if "right" in str(cell.get("style")):
            entry["classes"].append("text-right")
        if re.fullmatch(r"\(?[−\d.,]+ to [−\d.,]+\)?", cell.text):
            entry["classes"].append("whole")
    return made


class Report(Block):
    """The report of the argument, or only the tables that `:part:` names."""

    has_content = False
    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Any]] = {"part": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        parts = self.options.get("part", "").replace(",", " ").split()
        return self.located(report(expression=self.arguments[0], parts=parts, classes=["report"]))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("report", Report)
    return {"parallel_read_safe": True}

"""The roles and directives. They only record what was written; `page` checks it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, cast

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.writers.html5 import HTML5Translator

from .numbers import CheckError
from .words import SCALES


class claim(nodes.inline):
    """A `{num}`, a `{given}`, a `{claim}` or a `{lit}`."""

    def with_neighbours(self) -> str:
        """The number as readers see it, with any sign or scale just outside the role."""
        before, after, part = "", "", cast(nodes.Element, self)
        while isinstance(part, nodes.Inline):
            siblings, i = part.parent.children, part.parent.index(part)
            before = "".join(sibling.astext() for sibling in siblings[max(i - 2, 0) : i]) + before
            after += "".join(sibling.astext() for sibling in siblings[i + 1 : i + 2])
            part = part.parent
        # After a word, a dash is no sign.
        sign = re.search(r"(?<![\w%])([-−–]|minus )[$£€]?$", before)
        percent = re.match(r"\s?\\?%|\s(percent|per cent)\b", after)
        scale = re.match(rf"\w+|\s({'|'.join(SCALES)})\b", after)
        suffix = "%" if percent else scale[0].replace("\n", " ") if scale else ""
        return ("-" if sign else "") + self.astext() + suffix


class chart(nodes.figure):
    """A figure that the page's code draws."""


class hidden_code(nodes.comment):
    """Code that runs for the checks and is not shown."""


class computed(nodes.container):
    """Content that the page's objects give. Other extensions subclass it, and define `fill`.

    Children that it already has are the author's, and are checked first.
    """

    def fill(self, evaluate: Callable[[str], Any]) -> None:
        raise NotImplementedError


class results(computed):
    """A table whose rows an expression gives."""

    def fill(self, evaluate: Callable[[str], Any]) -> None:
        self.append(make_table(evaluate(self["expression"])))


class details(nodes.container):
    """Content that unfolds under its first child, a `summary`."""


class summary(nodes.paragraph):
    pass


def make_claim(role: str, text: str) -> claim:
    text = body = " ".join(text.split())
    cited = ""
    if role == "given" and (citation := re.fullmatch(r"(.+?) <(.+)>", text)):
        body, cited = citation.groups()
    shown, _, expression = (body, "", "") if role == "lit" else body.partition(" = ")
    child: nodes.Node = nodes.Text(shown)
    if role == "lit" and re.fullmatch(r"`.+`|\$.+\$", text):
        child = (nodes.literal if text[0] == "`" else nodes.math)(text, text[1:-1])
    classes = [f"numcheck-{role}"]
    return claim(text, "", child, role=role, expression=expression, cited=cited, classes=classes)


class Claim(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [make_claim(self.name, self.text)], []


def adopt_comments(document: nodes.document) -> None:
    """Read `75%<!-- = value -->`, `<!-- given = name -->` and `<!-- lit -->` in plain Markdown."""
    for comment in list(document.findall(nodes.raw)):
        mark = re.fullmatch(r"<!-- (lit(?= -->)|given\b|(?== ))(.*) -->", comment.astext())
        before = comment.previous_sibling()
        if mark and isinstance(before, nodes.Text) and (word := re.search(r"[^\s(]+$", before)):
            new = make_claim(mark[1] or "num", f"{word[0]} {mark[2]}")
            new.rawsource = word[0]
            comment.parent.replace(before, nodes.Text(before[: word.start()]))
            comment.parent.replace(comment, new)


class Block(SphinxDirective):
    has_content = True

    def located(self, node: nodes.Element) -> list[nodes.Node]:
        self.set_source_info(node)
        return [node]

    @property
    def text(self) -> str:
        self.assert_has_content()
        return "\n".join(self.content)


class Equation(Block):
    """Displayed math whose symbols belong to each object that the argument names."""

    optional_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Any]] = {"where": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        math = nodes.math_block(self.text, self.text, docname=self.env.docname, number=None)
        math.attributes.update(label=None, nowrap=False, where=self.options.get("where", ""))
        math["subject"] = "".join(self.arguments)
        return self.located(math)


class Setup(Block):
    def run(self) -> list[nodes.Node]:
        return self.located(hidden_code(self.text, self.text))


class Results(Block):
    def run(self) -> list[nodes.Node]:
        return self.located(results(expression=self.text))


def make_table(rows: Iterable[Iterable[object]]) -> nodes.table:
    def row(cells: Iterable[object]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", nodes.paragraph("", str(c))) for c in cells))

    head, *body = map(row, rows)
    if any(len(line) != len(head) for line in body):
        raise CheckError("every row of a table needs as many cells as its first")
    columns = [nodes.colspec(colwidth=1) for _ in head.children]
    parts = nodes.thead("", head), nodes.tbody("", *body)
    group = nodes.tgroup("", *columns, *parts, cols=len(columns))
    return nodes.table("", group, classes=["colwidths-auto"])


class Chart(Block):
    """A block of code that draws on `ax`, then a caption."""

    option_spec: ClassVar[dict[str, Any]] = dict.fromkeys(
        ("alt", "widget", "data"), directives.unchanged_required
    )

    def run(self) -> list[nodes.Node]:
        match self.parse_content_to_nodes():
            case [nodes.literal_block() as code, nodes.paragraph() as text] if (
                "alt" in self.options
            ):
                pass
            case _:
                problem = "a chart needs :alt: on one line, a block of code, and a paragraph"
                return self.located(nodes.comment(malformed=problem))
        alt = nodes.paragraph("", "", *self.parse_inline(self.options["alt"])[0])
        self.set_source_info(alt)
        alt["is_alt"] = True
        caption = nodes.caption("", "", *text.children)
        caption.source, caption.line = text.source, text.line
        options = {name: self.options.get(name, "") for name in ("widget", "data")}
        return self.located(chart("", alt, caption, code=code.astext(), **options))


class Dataset(Block):
    """A text file as a folded block of code, so that whoever copies the page has its data too."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        name, path = self.arguments[0], Path(self.env.relfn2path(self.arguments[1])[1])
        self.env.note_dependency(path)
        if not path.is_file():
            raise self.error(f"there is no file {self.arguments[1]}")
        text = path.read_text("utf-8-sig")
        value = repr(text) if re.search(r'"|\\', text) else f'"""\\\n{text}"""'
        code = f"{name} = {value}"
        label = summary("", "The data, as code that sets ", nodes.literal(name, name))
        block = nodes.literal_block(code, code, language="python")
        return self.located(details("", label, block, classes=["numcheck-data", "no-search"]))


class Demo(Block):
    """Markup shown as source, then rendered and checked."""

    def run(self) -> list[nodes.Node]:
        source = nodes.literal_block(self.text, self.text, language="text", generated=True)
        result = nodes.container("", *self.parse_content_to_nodes(), classes=["numcheck-demo"])
        return [source, result]


def _html(tag: str, *attributes: str) -> tuple[Any, Any]:
    """Visitors that write a node as one element, with these attributes escaped as text."""

    def visit(writer: HTML5Translator, node: nodes.Element) -> None:
        given = {name: node[name] for name in attributes if node.get(name)}
        writer.body.append(writer.starttag(node, tag, "", **given))

    return visit, lambda writer, node: writer.body.append(f"</{tag}>")


def register(app: Sphinx) -> None:
    for role in ("num", "given", "claim", "lit"):
        app.add_role(role, Claim())
    for directive in (Equation, Setup, Results, Chart, Dataset, Demo):
        app.add_directive(directive.__name__.lower(), directive)
    app.add_node(claim, html=_html("span", "title"))
    app.add_node(chart, html=_html("figure", "data-widget", "data-values"))
    app.add_node(details, html=_html("details"))
    app.add_node(summary, html=_html("summary"))

"""Walks one page from top to bottom, running its code and checking all that it shows."""

from __future__ import annotations

import ast
import html
import json
import re
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import chdir
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import cast

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from . import charts
from .equations import check_chain, leaves, symbols
from .markup import adopt_comments, chart, claim, computed, hidden_code, make_table
from .namespace import PROMPT, Example, FollowOn, Namespace, comment_numbers, split_session
from .numbers import CheckError, describe, exact, find_numbers, read_number
from .source import Locator, Place
from .tex import Number, makes_a_claim, read_chain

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
PYTHON = {"python", "python3", "py"}
BIND = "bind it with {num}, or use {lit} if it is a name or a year"


@dataclass
class Result:
    """What checking a page found."""

    totals: Counter[str] = field(default_factory=Counter)
    numbers: int = 0
    failures: list[tuple[Place, str]] = field(default_factory=list)
    literals: list[tuple[Place, str]] = field(default_factory=list)


class Page:
    def __init__(self, document: nodes.document, env: BuildEnvironment) -> None:
        self.document, self.env = document, env
        self.result, self.namespace = Result(), Namespace()
        self.locator = Locator(document["source"])
        self.program: dict[nodes.Element, list[Example]] = {}  # the code, in the order it ran
        self.waiting: dict[str, list[tuple[Place, Callable[[], None]]]] = defaultdict(list)
        self.quotations: list[tuple[Place, str]] = []

    def check(self) -> Result:
        adopt_comments(self.document)
        with chdir(Path(self.document["source"]).parent):
            self.visit(self.document)
        for name, checks in self.waiting.items():
            if name not in self.namespace.broken:
                for place, _ in checks:
                    self.fail(place, f"the page never defines {name}")
        shown = (
            code for node, code in self.program.items() if not isinstance(node, chart | hidden_code)
        )
        code = "\n".join(example.source for examples in shown for example in examples)
        for place, text in self.quotations:
            quoted = re.search(rf"(?<!\w){re.escape(text)}(?!\w|\.\d)", code)
            if not (quoted and re.search(r"[=(\[]", text)):
                self.refuse(place, text, "quote the page's own code, or bind it with {num}")
        return self.result

    def fail(self, place: Place, message: str) -> None:
        self.result.failures.append((place, message))

    def refuse(self, place: Place, text: str, fix: str = BIND) -> None:
        for number in find_numbers(text):
            line = text.count("\n", 0, number.start())
            self.fail(place + line, f"nothing checks the number {number[0]}; {fix}")

    def attempt(self, place: Place, check: Callable[[], None], *, may_wait: bool = True) -> None:
        """Run a check now or, if it names something that later code defines, right after that."""
        try:
            check()
        except FollowOn:
            pass
        except CheckError as error:
            self.fail(place, str(error))
        except (Exception, SystemExit) as error:
            missing = error.name if type(error) is NameError and may_wait else None
            if missing and missing not in self.namespace.scope():
                self.waiting[missing].append((place, check))
                return
            frames = traceback.extract_tb(error.__traceback__)
            line = next((frame.lineno for frame in frames if frame.filename == "<page>"), None)
            line = line or (error.lineno if isinstance(error, SyntaxError) else None) or 1
            self.fail(place + (line - 1), f"the code raises {type(error).__name__}: {error}")

    def resume(self) -> None:
        for name in sorted(self.waiting.keys() & self.namespace.scope().keys()):
            for place, check in self.waiting.pop(name, []):
                self.attempt(place, check)

    def visit(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.Text):
            for line in node.astext().split("\n"):
                self.refuse(self.locator.find(node, line), line)
            return
        assert isinstance(node, nodes.Element)
        place = partial(self.locator.find, node)
        if node.get("malformed"):
            self.fail(place(""), node["malformed"])
        elif isinstance(node, nodes.system_message) and node["level"] >= 3:
            self.fail(place(""), "this markup could not be parsed, so nothing in it was checked")
        elif isinstance(node, hidden_code):
            self.visit_setup(node, place(node.astext()))
        elif isinstance(node, NOT_THE_AUTHORS) or node.get("generated"):
            pass
        elif isinstance(node, claim):
            self.visit_claim(node, place(node.rawsource))
        elif isinstance(node, chart):
            self.visit_chart(node, place(node["code"]))
        elif isinstance(node, computed):
            self.attempt(place(node["expression"]), partial(self.fill_table, node))
        elif isinstance(node, nodes.math | nodes.math_block):
            self.visit_math(node, place(node.astext()))
        elif isinstance(node, nodes.literal_block | nodes.doctest_block) and (
            PROMPT.search(node.astext()) or not node.next_node(claim)
        ):
            self.visit_block(node, place(node.astext()))
        elif isinstance(node, nodes.literal):
            where = place(node.astext())
            if find_numbers(node.astext()):
                self.quotations.append((where, node.astext()))
        elif isinstance(node, nodes.raw):
            self.refuse(place(node.astext()), _visible_html(node.astext()))
        else:
            titles = [e[0] for e in node["entries"]] if isinstance(node, addnodes.toctree) else []
            for text in [*map(node.get, TEXT_ATTRIBUTES), *titles]:
                if isinstance(text, str) and find_numbers(text):
                    self.refuse(place(text), text, "only a {chart}'s alt text can bind numbers")
            for child in list(node.children):
                self.visit(child)

    # Prose

    def visit_claim(self, node: claim, place: Place) -> None:
        role, expression = node["role"], node["expression"]
        if role == "lit":
            self.result.literals.append((place, node.astext()))
            return
        if not expression:
            self.fail(place, f"write {{{role}}}`text = expression`, with a space on each side of =")
            return
        node["title"] = expression
        self.result.numbers += role == "num"
        self.result.totals["prose numbers" if role == "num" else "comparisons"] += 1
        if role == "num":
            self.attempt(place, partial(self.check_number, _with_neighbours(node), expression))
        else:
            self.refuse(place, node.astext(), "move it out of the {claim}, into a {num}")
            self.attempt(place, partial(self.check_comparison, node.astext(), expression))

    def check_number(self, text: str, expression: str) -> None:
        written, found = read_number(text), self.namespace.evaluate(expression)
        try:
            value = exact(found)
        except CheckError as error:
            raise CheckError(f"the text says {text} of {expression}, but {error}") from error
        if not written.shows(value):
            raise CheckError(
                f"the text says {text}, but {expression} is {describe(value)}; "
                f"write {written.corrected(value)}"
            )

    def check_comparison(self, text: str, expression: str) -> None:
        found = self.namespace.evaluate(expression)
        if type(found).__name__ != "bool":  # Python's or NumPy's
            raise CheckError(f"{expression} gives {type(found).__name__}; write a comparison")
        if not found:
            test, values = ast.parse(expression, mode="eval").body, ""
            if isinstance(test, ast.Compare):
                sides = (
                    eval(ast.unparse(s), self.namespace.scope())
                    for s in [test.left, *test.comparators]
                )
                values = f" ({' against '.join(map(str, sides))})"
            raise CheckError(f'the text says "{text}", but {expression} is false{values}')

    def visit_math(self, node: nodes.Element, place: Place) -> None:
        tex = node.astext()
        if "lit" in node["classes"]:
            self.result.literals.append((place, tex))
        elif "subject" in node or makes_a_claim(tex):
            self.result.totals["equations"] += 1
            self.attempt(place, partial(self.check_equation, node, place))

    def check_equation(self, node: nodes.Element, place: Place) -> None:
        tex, evaluate = node.astext(), self.namespace.evaluate
        subjects = evaluate(f"[{node['subject']}]") if node.get("subject") else [None]
        bindings = (binding.partition("=") for binding in node.get("where", "").split(";"))
        where = {name.strip(): evaluate(value) for name, _, value in bindings if name.strip()}
        errors: list[CheckError] = []
        try:
            links = read_chain(tex)
            for subject in subjects:
                errors = errors or list(check_chain(links, symbols(subject, where, evaluate)))
            self.result.numbers += sum(
                isinstance(x, Number) for link in links for x in leaves(link)
            )
        except CheckError as error:
            errors = [error]
        for found in errors:
            self.fail(place + tex.count("\n", 0, found.offset), str(found))

    # Code

    def visit_block(self, node: nodes.Element, place: Place) -> None:
        text = node.astext()
        if prompt := PROMPT.search(text):
            self.refuse(place, text[: prompt.start()], "it stands before the first prompt")
            self.program[node] = split_session(text)
            for example in self.program[node]:
                self.run_example(example, "single", place, place + example.output_line)
        elif "lit" in node["classes"]:
            self.result.literals.append((place, text))
        elif PYTHON & {node.get("language"), *node["classes"]}:
            example = Example(0, text + "\n")
            self.program[node] = [example]
            block = node.parent if node.parent.get("literal_block") else node  # with its caption
            after = block.next_node(descend=False, siblings=True)
            if isinstance(after, nodes.literal_block) and _is_output(after):
                after["generated"], example.output = True, after.astext().split("\n")
                self.run_example(example, "exec", place, self.locator.find(after, after.astext()))
            else:
                self.run_example(example, "exec", place, None)
        else:
            self.refuse(place, text, "show it as the output of code that the page runs")
        self.resume()

    def run_example(self, example: Example, mode: str, block: Place, output: Place | None) -> None:
        place = block + example.line
        self.result.totals["doctests"] += 1
        self.refuse_in_code(place, comment_numbers(example.source), "a comment", "print it")
        if re.search(r"#\s*doctest:", example.source):
            self.fail(place, "doctest options are refused, since they skip or loosen a check")
        if re.fullmatch(r"\s*(#.*\n)?", example.source):
            mode = "exec"  # the interactive mode wants a statement

        def run() -> None:
            shown, broken = "\n".join(example.output).rstrip(), set(self.namespace.broken)
            try:
                printed = self.namespace.run(example.source, mode)
            except Exception as error:
                if isinstance(error, FollowOn) or not shown.startswith("Traceback (most recent"):
                    raise
                self.namespace.broken = broken  # an error that the page shows spoils nothing
                printed = _as_traceback(error, example.output)
            if output is not None:
                self.compare_output(output, shown, printed.rstrip())

        self.attempt(place, run, may_wait=False)

    def compare_output(self, place: Place, shown: str, printed: str) -> None:
        self.result.numbers += len(find_numbers(shown))
        sides = [[line.rstrip() for line in text.split("\n")] for text in (shown, printed)]
        for i, (says, gives) in enumerate(zip_longest(*sides, fillvalue="")):
            if says != gives:
                message = f"the output says {says!r}, but the code prints {gives!r}"
                if len(sides[0]) != len(sides[1]):
                    self.fail(place + min(i, len(sides[0]) - 1), f"{message}; write:\n{printed}")
                    return
                self.fail(place + i, message)

    def refuse_in_code(
        self, place: Place, found: Iterable[tuple[int, str]], where: str, fix: str
    ) -> None:
        for line, number in found:
            self.fail(place + line, f"nothing checks the number {number} in {where}; {fix}")

    def visit_setup(self, node: hidden_code, place: Place) -> None:
        if PROMPT.search(node.astext()):
            self.fail(place, "set-up is plain code; show a session in a pycon block")
            return
        self.program[node] = [Example(0, node.astext() + "\n")]
        self.attempt(place, partial(self.namespace.run_hidden, node.astext()), may_wait=False)
        self.resume()

    def fill_table(self, node: computed) -> None:
        node += make_table(self.namespace.evaluate(node["expression"]))
        self.result.numbers += len(find_numbers(node.astext()))

    def visit_chart(self, node: chart, place: Place) -> None:
        for child in node.children:
            self.visit(child)
        code, alt = node["code"], " ".join(node.pop(0).astext().split())
        self.result.totals["figures"] += 1

        def draw() -> None:
            if node["widget"]:
                values = self.namespace.evaluate(node["data"])
                node["data-widget"] = node["widget"]
                node["data-values"] = json.dumps(values, allow_nan=False, separators=(",", ":"))
            node[:0] = charts.draw(self.env, self.namespace, code, alt)
            self.program[node] = [Example(0, code + "\n")]

        def scan() -> None:
            self.refuse_in_code(place, charts.typed_numbers(code), "a label", "use an f-string")
            self.attempt(place, draw)

        self.attempt(place, scan)


def _is_output(node: nodes.literal_block) -> bool:
    return "text" in (node.get("language"), *node["classes"]) and not (
        node.get("generated") or PROMPT.search(node.astext())
    )


def _as_traceback(error: Exception, shown: list[str]) -> str:
    """An exception as a session shows it: the header, frames left out as dots, and its message."""
    skipped = shown[1:2] if shown[1:] and shown[1].strip() == "..." else []
    return "\n".join([shown[0], *skipped, *traceback.format_exception_only(error)[-1:]])


def _with_neighbours(node: claim) -> str:
    """A claim's number as readers see it, with any sign or scale just outside the role."""
    before, after, part = "", "", cast(nodes.Element, node)
    while isinstance(part, nodes.Inline):
        siblings, i = part.parent.children, part.parent.index(part)
        before = "".join(sibling.astext() for sibling in siblings[max(i - 2, 0) : i]) + before
        after += "".join(sibling.astext() for sibling in siblings[i + 1 : i + 2])
        part = part.parent
    sign = re.search(r"(?<![\w%])([-−–]|minus )[$£€]?$", before)  # after a word, a dash is no sign
    percent = re.match(r"\s?\\?%|\s(percent|per cent)\b", after)
    scale = re.match(r"\w+|\s(hundred|thousand|[mb]illion)\b", after)
    suffix = "%" if percent else scale[0].replace("\n", " ") if scale else ""
    return ("-" if sign else "") + node.astext() + suffix


def _visible_html(markup: str) -> str:
    """The text that raw HTML shows, on the lines where it stands."""

    def visible(tag: re.Match[str]) -> str:
        labels = re.findall(r"""\b(?:alt|title|aria-label)=("[^"]*"|'[^']*')""", tag[0])
        return " ".join(labels) + " " + "\n" * tag[0].count("\n")

    tags = r"<!--.*?-->|<(script|style)\b.*?</\1>|<[/!]?[A-Za-z][^<>]*>"
    return html.unescape(re.sub(tags, visible, markup, flags=re.DOTALL))

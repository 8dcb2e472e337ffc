"""Runs blocks of code, and holds the output that a page shows to what they print."""

from __future__ import annotations

import ast
import re
import traceback
from collections.abc import Iterator
from itertools import zip_longest

from docutils import nodes

from ..fix import Edit
from ..markup import chart, hidden_code
from ..namespace import PROMPT, Example, FollowOn, comment_numbers, split_session, touched_by
from ..numbers import find_numbers
from ..page import Page
from ..source import Place
from . import examples

PYTHON = {"python", "python3", "py"}
UNSEEN = (chart, hidden_code)


def sources(document: nodes.document) -> Iterator[str]:
    """Whatever on the page may be code."""
    for node in document.findall(nodes.FixedTextElement):
        yield from [example.source for example in split_session(node.astext())] or [node.astext()]


def visit_block(page: Page, node: nodes.Element, place: Place) -> None:
    text = node.astext()
    if prompt := PROMPT.search(text):
        page.refuse(place, text[: prompt.start()], "it stands before the first prompt")
        page.program[node] = split_session(text)
        for example in page.program[node]:
            run_example(page, example, "single", place, place + example.output_line)
    elif "lit" in node["classes"]:
        page.result.literals.append((place, text))
    elif PYTHON & {node.get("language"), *node["classes"]}:
        example = Example(0, text + "\n")
        page.program[node] = [example]
        block = node.parent if node.parent.get("literal_block") else node  # with its caption
        after = block.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.literal_block) and _is_output(after):
            after["generated"], example.output = True, after.astext().split("\n")
            run_example(page, example, "exec", place, page.locator.find(after, after.astext()))
        else:
            run_example(page, example, "exec", place, None)
    else:
        page.refuse(place, text, "show it as the output of code that the page runs")
    page.resume()


def run_example(
    page: Page, example: Example, mode: str, block: Place, output: Place | None
) -> None:
    place = block + example.line
    page.result.totals["doctests"] += 1
    page.refuse_in_code(place, comment_numbers(example.source), "a comment", "print it")
    if re.search(r"#\s*doctest:", example.source):
        page.fail(place, "doctest options are refused, since they skip or loosen a check")
    if re.fullmatch(r"\s*(#.*\n)?", example.source):
        mode = "exec"  # the interactive mode wants a statement

    def run() -> None:
        shown, broken = "\n".join(example.output).rstrip(), set(page.namespace.broken)
        try:
            printed = page.namespace.run(example.source, mode)
        except Exception as error:
            if isinstance(error, FollowOn) or not shown.startswith("Traceback (most recent"):
                raise
            page.namespace.broken = broken  # an error that the page shows spoils nothing
            printed = _as_traceback(error, example.output)
        else:
            page.namespace.refuse_rebinding()
            examples.hold(page, touched_by(ast.parse(example.source)), place)
        if output is not None:
            compare_output(page, output, shown, printed.rstrip())

    page.attempt(place, run, may_wait=False)


def compare_output(page: Page, place: Place, shown: str, printed: str) -> None:
    page.result.numbers += len(find_numbers(shown))
    sides = [[line.rstrip() for line in text.split("\n")] for text in (shown, printed)]
    if sides[0] != sides[1] and shown.strip() and printed:
        reread = "what is said of this output"
        page.result.edits.append(Edit(place, "", shown, "", printed, reread, whole_lines=True))
    for i, (says, gives) in enumerate(zip_longest(*sides, fillvalue="")):
        if says != gives:
            message = f"the output says {says!r}, but the code prints {gives!r}"
            if len(sides[0]) != len(sides[1]):
                page.fail(place + min(i, len(sides[0]) - 1), f"{message}; write:\n{printed}")
                return
            page.fail(place + i, message)


def visit_setup(page: Page, node: hidden_code, place: Place) -> None:
    if PROMPT.search(node.astext()):
        page.fail(place, "set-up is plain code; show a session in a pycon block")
        return
    page.program[node] = [Example(0, node.astext() + "\n")]

    def run() -> None:
        page.namespace.run_hidden(node.astext())
        examples.hold(page, touched_by(ast.parse(node.astext())), place)

    page.attempt(place, run, may_wait=False)
    page.resume()


def _is_output(node: nodes.literal_block) -> bool:
    return "text" in (node.get("language"), *node["classes"]) and not (
        node.get("generated") or PROMPT.search(node.astext())
    )


def _as_traceback(error: Exception, shown: list[str]) -> str:
    """An exception as a session shows it: the header, frames left out as dots, and its message."""
    skipped = shown[1:2] if shown[1:] and shown[1].strip() == "..." else []
    return "\n".join([shown[0], *skipped, *traceback.format_exception_only(error)[-1:]])


def check_quotation(page: Page, place: Place, text: str) -> None:
    """Inline code may hold a number in a name, a label, a setting or the page's own code."""
    blocks = [found for node, found in page.program.items() if not isinstance(node, UNSEEN)]
    program = "\n".join(example.source for block in blocks for example in block)
    quoted = re.search(rf"(?<!\w){re.escape(text)}(?!\w|\.\d)", program)
    is_plain = re.fullmatch(r"[A-Za-z_]\w*(=-?[01])?|[01]|-10*|(--?[a-z][\w-]*([ =]\S+)? ?)+", text)
    if not (is_plain or _is_a_setting(page, text) or (quoted and re.search(r"[=(\[]", text))):
        fix = f"quote the page's own code, bind it with {{num}}, or write {{lit}}`` `{text}` ``"
        page.refuse(place, text, fix)


def _is_a_setting(page: Page, text: str) -> bool:
    """Whether this is a call, an index or keyword arguments, like `k=5`, and names no measure."""
    measures = {name for names in page.terms.values() for name in names}
    try:
        call = ast.parse(f"call({text.removeprefix('.')})", mode="eval").body
    except (SyntaxError, ValueError):
        return False
    if not isinstance(call, ast.Call) or any(key.arg in measures for key in call.keywords):
        return False
    is_code = all(isinstance(part, ast.Call | ast.Subscript) for part in call.args)
    return is_code and not (call.keywords and " = " in text)

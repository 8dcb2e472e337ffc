"""Checks displayed and inline math."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from docutils import nodes

from ..equations import check_chain, leaves, on_side, stand_ins, symbols
from ..fix import Edit
from ..numbers import CheckError
from ..page import Page
from ..source import Place
from ..tex import Number, numbers_in, read_chains

Check = Callable[[], None]
# Such as FP = 0 or k = 5, which sets the scene and reports nothing.
_SETTING = re.compile(r"(?:\\?[A-Za-z_]+|\\text\{[A-Za-z ]+\}|[A-Z]_\d)=[01]|(?:\\[a-z]+|[a-z])=\d")
_EQUALS = r"=|\\approx"


def visit_math(page: Page, node: nodes.Element, place: Place) -> None:
    tex = node.astext()
    general = "subject" not in node and _is_general(page, tex)
    if general and not re.search(_EQUALS, tex):
        return
    may_go_unchecked = general and isinstance(node, nodes.math)
    if "lit" in node["classes"] or (may_go_unchecked and not _is_readable(tex)):
        page.result.literals.append((place, tex))
        return
    page.result.totals["equations"] += 1
    check = partial(check_equation, page, node, place)
    page.attempt(place, check)
    if not (node.get("subject") or node.get("where")):
        page.afterwards.append(partial(_if_unbound, page, node, place, check, may_go_unchecked))


def _is_general(page: Page, tex: str) -> bool:
    """Whether this is a formula in symbols and constants, with no worked number in it."""
    if _SETTING.fullmatch(tex.replace(" ", "")):
        return True
    for link in re.split(_EQUALS, tex):
        has_symbols = re.search(r"[A-Za-z]", re.sub(r"\\(?:[dt]?frac|times|cdot|sqrt)", "", link))
        for number in numbers_in(link):
            is_constant = len(number[0]) == 1 if has_symbols else number[0] in ("0", "1")
            if not (is_constant or page.excuses(link, number.span())):
                return re.fullmatch(r"2 ?\\times ?2", tex) is not None
    return True


def _is_worked(tex: str) -> bool:
    """Whether a link is all numbers. A formula in symbols holds for any example, seen or not."""
    with suppress(CheckError):
        links = (link for links in read_chains(tex) for link in links)
        return any(all(isinstance(leaf, Number) for leaf in leaves(link)) for link in links)
    return False


def _is_readable(tex: str) -> bool:
    try:
        return bool(read_chains(tex))
    except CheckError:
        return False


def check_equation(page: Page, node: nodes.Element, place: Place) -> None:
    tex = node.astext()
    evaluate = page.evaluate_for_readers if _is_worked(tex) else page.namespace.evaluate
    subjects = evaluate(f"[{node['subject']}]") if node.get("subject") else [None]
    bindings = (binding.partition("=") for binding in node.get("where", "").split(";"))
    where = {name.strip(): evaluate(value) for name, _, value in bindings if name.strip()}
    errors: list[CheckError] = []
    try:
        chains = read_chains(tex)
        for links in chains:
            found: list[CheckError] = []
            for subject in subjects:
                lookup = symbols(subject, where, evaluate)
                sides = [on_side(lookup, 0), on_side(lookup, 1)] if r"\pm" in tex else [lookup]
                for lookup in sides:
                    found = found or list(check_chain(links, lookup, subject))
            errors += found
            node["stand_ins"] = node.get("stand_ins", {}) | dict(stand_ins(links, lookup))
        parts = [leaf for links in chains for link in links for leaf in leaves(link)]
        page.result.numbers += sum(isinstance(part, Number) for part in parts)
    except CheckError as error:
        errors = [error]
    _report(page, tex, place, errors)
    if not errors:
        page.passed(node, node.get("subject", ""))


def _report(page: Page, tex: str, place: Place, errors: list[CheckError]) -> None:
    said = set()
    for error in errors:
        line = place + tex.count("\n", 0, error.offset)
        if error.correction:
            before, (old, new) = tex[: error.offset].rpartition("\n")[2].lstrip(), error.correction
            reread = "what is said of this equation"
            page.result.edits.append(Edit(line, before, old, "", new, reread))
        if str(error) not in said:
            said.add(str(error))
            page.fail(line, str(error))


def _if_unbound(page: Page, node: nodes.Element, place: Place, check: Check, spare: bool) -> None:
    """Math whose symbols no code defines is a general formula, or has to be tied to an object."""
    for name, checks in page.waiting.items():
        if (place, check) in checks and name not in page.namespace.broken:
            checks.remove((place, check))
            if spare:
                page.result.totals["equations"] -= 1
                page.result.literals.append((place, node.astext()))
                continue
            page.fail(
                place,
                f"the page never defines {name}; name the object that has it, in a block "
                f"{{equation}} object, or write {{lit}}`${node.astext()}$` if it states no result",
            )

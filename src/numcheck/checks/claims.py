"""Holds the words of a {claim} to its comparison: its direction, its terms and its numbers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from .. import backing, words
from ..markup import claim
from ..numbers import CheckError, exact, find_numbers, read_number, same
from ..page import Page
from . import terms

_SIGNS = {ast.Gt: 1, ast.GtE: 1, ast.Lt: -1, ast.LtE: -1, ast.Eq: 0}
_POINTER = re.compile(
    rf"""\b(?:(?P<up>(?-x:{words.UP})|over(?=[ ](?:\d|half))) | (?P<better>{words.BETTER})
    | (?P<down>(?-x:{words.DOWN})|(?:under|within)(?=[ ](?:\d|half))) | (?P<worse>{words.WORSE})
    | (?P<equal>{words.EQUAL}))\b""",
    re.VERBOSE | re.IGNORECASE,
)
# Words about the size of a gap, which is all that `abs` leaves of it.
_GAP = re.compile(
    r"\b(?:gaps?|differ\w*|apart|distance|errors?|off|(?:mov|chang)\w+|within)\b"
    r"|\bby (?:less|more|under|over|at)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:no|not|none|never|neither|nothing|cannot)\b|n['’]t\b", re.IGNORECASE)


def check(page: Page, node: claim) -> None:
    text, expression = node.astext(), node["expression"]
    tree, scope = ast.parse(expression, mode="eval").body, page.namespace.scope()
    found = page.namespace.evaluate(expression)
    if type(found).__name__ != "bool":  # Python's or NumPy's
        raise CheckError(f"{expression} gives {type(found).__name__}; write a comparison")
    if not found:
        sides = [tree.left, *tree.comparators] if isinstance(tree, ast.Compare) else []
        values = " against ".join(str(eval(ast.unparse(side), scope)) for side in sides)
        raise CheckError(
            f'the text says "{text}", but {expression} is false' + f" ({values})" * bool(sides)
        )
    tests = list(_tests(tree))
    _check_terms(page, text, expression)
    bounds = _bounds(page, text, [side for left, _, right in tests for side in (left, right)])
    _check_direction(page, text, tests, bounds)
    if bounds:  # a comparison with no number in it may be tried on any example
        backing.check(page.namespace, expression)
    page.passed(node, expression)


Test = tuple[ast.expr, int | None, ast.expr]  # 1 if the left side is more, -1 if less, 0 if equal


def _tests(node: ast.AST, sign: int = 1) -> Iterator[Test]:
    """The outermost comparisons."""
    match node:
        case ast.Compare(left, operators, rights):
            for a, operator, b in zip([left, *rights], operators, rights, strict=False):
                way = _SIGNS.get(type(operator))
                yield a, None if way is None or (way == 0 and sign < 0) else sign * way, b
        case ast.UnaryOp(ast.Not(), operand):
            yield from _tests(operand, -sign)
        case ast.GeneratorExp(element) | ast.ListComp(element):
            yield from _tests(element, sign)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _tests(child, sign)


def _check_terms(page: Page, text: str, expression: str) -> None:
    said = terms.named_in(page, text)
    known = {name for names in page.terms.values() for name in names}
    used = known & set(re.findall(r"\w+", expression))
    if said and used and not any(used & set(page.terms[term]) for term in said):
        raise CheckError(
            f'the text speaks of "{said[0]}", but {expression} compares {min(used)}; '
            f"compare {page.terms[said[0]][0]}, or change the words"
        )


def _bounds(page: Page, text: str, sides: list[ast.expr]) -> list[ast.expr]:
    """The sides that the text gives as numbers. Any other number must be a factor or a margin."""
    bounds = []
    for number in [*find_numbers(text), *words.find_quantities(text)]:
        in_points = re.match(r" (percentage )?points?\b", text[number.end() :])
        unit = re.match(rf" (?:{'|'.join(words.SCALES)}|per ?cent)\b", text[number.end() :])
        if number[0] in words.SCALES and re.search(r"\d $", text[: number.start()]):
            continue
        minus = "-" * bool(re.search(r"(?<![\w%])[-−]$", text[: number.start()]))
        written = read_number(minus + number[0] + (unit[0] if unit else ""))
        value = written.value and written.value / (100 if in_points else 1)
        stated = [side for side in sides if same(_value(page, side), value)]
        parts = (part for side in sides for part in _parts(page, side))
        if not (stated or any(same(part, value) for part in parts) or _is_wording(page, number)):
            raise CheckError(
                f"the text says {written.text}, but the comparison holds no such number; "
                "compare with exactly that, or give the number a {num} of its own"
            )
        bounds += stated
    return bounds


def _is_wording(page: Page, number: re.Match[str]) -> bool:
    """Whether a number in a claim is no part of what it claims, as in "the two models tie"."""
    before, after = number.string[: number.start()], number.string[number.end() :]
    picks_out = number[0].lower() in (*words.SMALL_COUNTS, "half") and (
        re.search(words.PICKS_OUT, before, re.IGNORECASE) or re.match(r"-[a-z]", after)
    )
    is_near = number[0] in ("zero", "one", "0", "1") and re.search(r"(near|close to) $", before)
    return bool(picks_out or is_near) or page.excuses(number.string, number.span())


def _value(page: Page, node: ast.expr) -> Fraction | None:
    with suppress(CheckError, NameError):  # no number, or a comprehension's own variable
        return exact(eval(ast.unparse(node), page.namespace.scope()))
    return None


def _parts(page: Page, node: ast.expr) -> Iterator[Fraction | None]:
    if isinstance(node, ast.BinOp):
        left, right = _value(page, node.left), _value(page, node.right)
        yield from (left, 1 / right if right and isinstance(node.op, ast.Div) else right)
        yield from (*_parts(page, node.left), *_parts(page, node.right))


def _check_direction(page: Page, text: str, tests: list[Test], bounds: list[ast.expr]) -> None:
    pointers = list(_POINTER.finditer(text))
    pointers = [p for p in pointers if not p["equal"]] or pointers
    low_is_good = set(page.env.config.numcheck_lower_is_better)
    verdicts, ways, advice = [], set(), ""
    for pointer in pointers:
        way = {"up": 1, "better": 1, "down": -1, "worse": -1}.get(str(pointer.lastgroup), 0)
        denied = bool(_DENIAL.search(re.split(r"[,;] |\bbut\b", text[: pointer.start()])[-1]))
        ways.add(way)
        for left, sign, right in tests:
            both = f"{ast.unparse(left)} {ast.unparse(right)}"
            judged = pointer["better"] or pointer["worse"]
            if sign is None or (judged and not low_is_good):
                continue
            gaps = [bool(re.search(r"\babs\(", ast.unparse(side))) for side in (left, right)]
            if any(gaps) and (way == 0 or not _GAP.search(text)):
                is_close = sign == 0 or (sign < 0) == gaps[0]
                if not denied:
                    verdicts.append(way == 0 and is_close)
                    advice = "; abs() hides which side is ahead, so compare without it"
                continue
            if sign == 0 and (
                denied or _value(page, left) is None or isinstance(right, ast.Constant)
            ):
                continue  # such as "no higher", or the name or the place of a winner
            if way == 0 and denied:
                continue
            bound_first = left in bounds and right not in bounds
            swapped = bound_first or _subject_is_right(text, pointer, left, right)
            turned = judged and low_is_good & set(re.findall(r"\w+", both))
            verdicts.append(way == sign * (-1) ** (swapped + denied + bool(turned)))
    # Words that point both ways, as in "a higher cut has lower recall", settle nothing.
    if verdicts and not any(verdicts) and len(ways) == 1:
        raise CheckError(
            f'the text says "{pointers[-1][0]}", but the comparison says otherwise; change the '
            "words, or put what they speak of on the left of the comparison"
            + "; if less is better here, list the name in numcheck_lower_is_better" * bool(judged)
            + advice
        )


def _subject_is_right(text: str, pointer: re.Match[str], left: ast.expr, right: ast.expr) -> bool:
    """Whether the words name the right side first, as "A is ahead" does in `b.x < a.x`."""

    def names(side: ast.expr) -> set[str]:
        return set(re.findall(r"[a-z][a-z\d]*", ast.unparse(side).lower()))

    def spoken(part: str) -> set[str]:  # the letter A is a name, and the article is not
        return {word.lower() for word in re.findall(r"\w+", part) if word != "a"}

    subject = spoken(text[: pointer.start()])
    only_left, only_right = names(left) - names(right), names(right) - names(left)
    parallel = len(only_left) == len(only_right)
    return parallel and bool(subject & only_right) and not subject & only_left

"""Holds the project's terms to the names in code, and a table's labels to its numbers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from docutils import nodes

from .. import words
from ..markup import claim
from ..page import Page
from ..source import Place

Cell = tuple[str, str]  # its text and, if it holds a single number, that number's expression
# After a modifier such as "top-5", a term is the name of another measure.
UNQUALIFIED = r"(?<!-[\dk] )(?<!-\d\d )"


def _result_name(node: ast.expr) -> str | None:
    """What an expression plainly gives: recall for `c.recall[0]` or `c.interval("recall")[0]`."""
    match node:
        case ast.Call(ast.Attribute(), [ast.Constant(str(name)), *_]):
            return name.rpartition(".")[2]
        case ast.Call(ast.Name("round" | "int" | "float"), [inner, *_]):
            return _result_name(inner)
        case ast.JoinedStr([ast.FormattedValue(inner)]):
            return _result_name(inner)
        case ast.Subscript(inner) | ast.Call(inner) | ast.Attribute(inner, "low" | "high"):
            return _result_name(inner)
        case ast.Attribute(attr=name) | ast.Name(name):
            return name
    return None


def measured(page: Page, expression: str) -> str | None:
    """The name that an expression gives, if some term stands for it."""
    with suppress(SyntaxError):  # the role reports it
        name = _result_name(ast.parse(expression, mode="eval").body)
        if any(name in names for names in page.terms.values()):
            return name
    return None


def named_in(page: Page, text: str) -> list[str]:
    """The terms in a text. One before an article is a verb, as in "misses the target"."""
    term = UNQUALIFIED + words.any_of(page.terms)
    return re.findall(rf"{term}(?! (?:the|an?|its)\b)", text.lower())


def mismatch(page: Page, speaker: str, term: str, expression: str) -> str:
    return (
        f'{speaker} calls this number "{term}", but {expression} gives '
        f"{measured(page, expression)}; bind it to {page.terms[term.lower()][0]}, "
        "or change the words"
    )


def check_table(page: Page, table: nodes.table) -> None:
    def number(entry: nodes.Element) -> claim | None:
        found = [role for role in entry.findall(claim) if role["role"] == "num"]
        return found[0] if len(found) == 1 else None

    rows = [list(row.findall(nodes.entry)) for row in table.findall(nodes.row)]
    numbers = [[number(entry) for entry in row] for row in rows]
    cells = [
        [(x.astext(), role["expression"] if role else "") for x, role in zip(a, b, strict=True)]
        for a, b in zip(rows, numbers, strict=True)
    ]
    for row, column, message in _mislabelled(page, cells):
        page.fail(page.places[numbers[row][column]], message)


def check_rows(page: Page, expression: str, place: Place) -> None:
    """The same for a computed table, as far as its expression spells the rows out as lists."""
    lists = [n for n in ast.walk(ast.parse(expression.strip())) if isinstance(n, ast.List)]
    lists.sort(key=lambda row: (row.lineno, row.col_offset))
    rows = [row.elts for row in lists if not any(isinstance(x, ast.List) for x in row.elts)]
    rows = [row for row in rows if not any(isinstance(x, ast.Starred) for x in row)]
    if not rows or not all(isinstance(x, ast.Constant) for x in rows[0]):
        return
    rows = [row for row in rows if len(row) == len(rows[0])]
    cells = [
        [(str(x.value), "") if isinstance(x, ast.Constant) else ("", ast.unparse(x)) for x in row]
        for row in rows
    ]
    for row, column, message in _mislabelled(page, cells):
        page.fail(place + (rows[row][column].lineno - 1), message)


def _mislabelled(page: Page, cells: list[list[Cell]]) -> Iterator[tuple[int, int, str]]:
    """The row and column of each number that its header or its row's label calls something else.

    A label such as "Tuned for recall" may head a mixture of measures, and then names none of them.
    """
    if len({len(row) for row in cells}) != 1:
        return  # cells that span others have no one label
    names = [[measured(page, expression) for _, expression in row] for row in cells]
    for i, row in enumerate(cells[1:], 1):
        for j, (_, expression) in enumerate(row[1:], 1):
            lines = {cells[0][j][0]: [line[j] for line in names[1:]], row[0][0]: names[i][1:]}
            said = {label: named_in(page, label) for label in lines}
            allowed = {name for found in said.values() for t in found for name in page.terms[t]}
            if not names[i][j] or names[i][j] in allowed:
                continue
            for label, line in lines.items():
                if said[label] and (label.lower() in page.terms or len(set(line)) == 1):
                    yield i, j, mismatch(page, "the table", said[label][0], expression)
                    break

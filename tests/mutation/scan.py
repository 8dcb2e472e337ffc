"""Finds the numbers in the guide's source by a plain scan, and the formulas in the package.

It shares no code with the checker, so that it cannot share a blind spot.
"""

import ast
import re
from dataclasses import dataclass

# A change of these kinds has to be reported, at its own line.
WORKED = ("prose", "words", "comparison", "equation", "output")
# A change of these kinds can upset any later line, so each is tried alone.
ALONE = ("code", "set-up")
REASONS = {
    "code": "a setting or input whose change leaves every number shown true",
    "set-up": "hidden from readers, and every number shown stays true",
    "expression": "part of the expression behind a claim, which still holds",
    "figure": "the layout of a figure",
    "name": "a name, a year, an address or a list marker",
}
DIGITS = re.compile(r"(?<![\w.])\d+(?:[.,_]\d+)*")


@dataclass(frozen=True)
class Change:
    file: str
    line: int
    column: int
    old: str
    new: str
    kind: str
    unit: int  # the changes of one unit share an error message, so they take turns

    def __str__(self):
        return f"{self.file}:{self.line}: {self.old} -> {self.new}"


def apply(text, changes):
    lines = text.split("\n")
    for c in changes:
        line = lines[c.line - 1]
        lines[c.line - 1] = line[: c.column] + c.new + line[c.column + len(c.old) :]
    return "\n".join(lines)


def other_digit(number):
    return number[:-1] + ("8" if number[-1] == "9" else str(int(number[-1]) + 1))


def prose_kind(line, column):
    before = line[:column]
    if re.search(r"\{lit\}`[^`]*$|\]\([^)]*$|^$", before) and (before or re.match(r"\d+\. ", line)):
        return "name"
    if re.match(r"[\d.]+<!-- lit", line[column:]):
        return "name"
    return "expression" if re.search(r"\{(num|claim)\}`[^`]* = [^`]*$", before) else "prose"


def scan_page(file, text):
    fence, opened, in_chart = None, 0, False
    for number, line in enumerate(text.split("\n"), 1):
        kind, unit = None, number
        if line.startswith(":::"):
            in_chart = "{chart}" in line
        if line.startswith("```"):
            fence, opened = (None, 0) if fence else (line[3:].split(" ")[0], number)
            kind = "set-up"
        elif line.startswith((":where:", ":data:")) or fence in ("{setup}", "{results}"):
            kind = "figure" if in_chart else "set-up"
        elif fence == "{equation}":
            kind, unit = "equation", opened
        elif fence == "python":
            kind = "figure" if in_chart else "code"
        elif fence in ("pycon", "text"):
            kind = "code" if line.startswith((">>>", "...")) else "output"
        for match in DIGITS.finditer(line):
            found = kind or prose_kind(line, match.start())
            yield Change(file, number, match.start(), match[0], other_digit(match[0]), found, unit)
        if kind or "`` {" in line:  # double backticks quote a role
            continue
        for match in re.finditer(r"\{num\}`([^`\d]+) = ", line):
            yield Change(file, number, match.start(1), match[1], "seventeen", "words", unit)
        for match in re.finditer(r"\{claim\}`[^`]+? = ([^`]+)`", line):
            negated = f"not ({match[1]})"
            yield Change(file, number, match.start(1), match[1], negated, "comparison", unit)


def scan_docstrings(file, text):
    in_example = False
    for number, line in enumerate(text.split("\n"), 1):
        code = line.strip().startswith(">>>")
        in_example = code or (in_example and line.strip() not in ("", '"""'))
        for match in DIGITS.finditer(line) if in_example else ():
            kind = "code" if code else "output"
            yield Change(file, number, match.start(), match[0], other_digit(match[0]), kind, number)


OPPOSITE = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*", ast.Pow: "*"}


def scan_formulas(file, text, functions=None):
    """Swap the last operator that each statement works out, or else the arguments of its ratio."""
    for function in ast.walk(ast.parse(text)):
        if not isinstance(function, ast.FunctionDef) or function.name not in (
            functions or [function.name]
        ):
            continue
        for statement in function.body:
            for node in ast.walk(statement):
                match node:
                    case ast.BinOp(left, op, right) if type(op) in OPPOSITE:
                        new = f"({ast.unparse(left)}) {OPPOSITE[type(op)]} ({ast.unparse(right)})"
                    case ast.Call(ast.Name("ratio"), [part, whole]):
                        new = f"ratio({ast.unparse(whole)}, {ast.unparse(part)})"
                    case _:
                        continue
                if node.lineno == node.end_lineno:
                    old = ast.get_source_segment(text, node)
                    yield Change(file, node.lineno, node.col_offset, old, f"({new})", "formula", 0)
                    break

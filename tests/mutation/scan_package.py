"""Finds the numbers in the package's docstrings, and its formulas."""

import ast

from changes import Change
from scan import DIGITS, other_digit


def scan_docstrings(file, text):
    in_example = code = False
    for number, line in enumerate(text.split("\n"), 1):
        code = line.strip().startswith(">>>") or (code and line.strip().startswith("..."))
        in_example = code or (in_example and line.strip() not in ("", '"""'))
        for match in DIGITS.finditer(line) if in_example else ():
            kind = "code" if code else "output"
            yield Change(file, number, match.start(), match[0], other_digit(match[0]), kind, number)


OPPOSITE = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*", ast.Pow: "*"}


def _is_text(node):
    """Joining strings is no formula."""
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def scan_formulas(file, text):
    """Swap the last operator that each statement works out, or else turn its fraction over."""
    lines = text.split("\n")
    for function in ast.walk(ast.parse(text)):
        if not isinstance(function, ast.FunctionDef):
            continue
        gives_fraction = ast.unparse(function.returns or ast.Constant(None)) == "Fraction"
        for statement in function.body:
            is_fraction = gives_fraction and isinstance(statement, ast.Return)
            for node in ast.walk(statement):
                match node:
                    case ast.BinOp(left, op, right) if type(op) in OPPOSITE and not _is_text(node):
                        new = f"({ast.unparse(left)}) {OPPOSITE[type(op)]} ({ast.unparse(right)})"
                    case ast.Call(ast.Name("ratio"), [part, whole]):
                        new = f"ratio({ast.unparse(whole)}, {ast.unparse(part)})"
                    case ast.Tuple([part, whole]) if is_fraction and node is statement.value:
                        new = f"{ast.unparse(whole)}, {ast.unparse(part)}"
                    case _:
                        continue
                if node.lineno == node.end_lineno:
                    old = ast.get_source_segment(text, node)
                    column = len(lines[node.lineno - 1].encode()[: node.col_offset].decode())
                    yield Change(file, node.lineno, column, old, f"({new})", "formula", 0)
                    break

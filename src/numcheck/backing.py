"""Refuses a number that only hidden literals back, since it is checked against a copy of itself.

The spelling of the literals does not matter. A number is followed back through hidden set-up to
what readers can see. If it reaches nothing, or stays the same when all that it reaches is replaced
with decoys, then nothing on the page gives it.
"""

from __future__ import annotations

import ast
import inspect
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

from . import decoys
from .namespace import Namespace, free_names, touched_by
from .numbers import CheckError


def check(namespace: Namespace, expression: str, value: Any = None) -> None:
    """Give the expression's `value` if the text shows that, and not only some of its parts."""
    tree = ast.parse(expression.strip(), mode="eval")
    steps, seen = _trace(namespace, tree)
    literals = [found for part in (tree, *steps) for found in _literals(part, namespace.text)]
    if not literals or _reads_a_file(tree):
        return
    # A zero passed to a call says "none", as in a model that flags nothing.
    can_hide = any(constant.value != 0 or not is_argument for constant, is_argument in literals)
    if not seen or (can_hide and _ignores(namespace, tree, steps, seen, value)):
        raise CheckError(
            f"{' '.join(expression.split())} rests only on literals that are hidden from readers; "
            "declare its inputs in the text with {given}, or show the code that sets them"
        )


def is_visible(namespace: Namespace, name: str) -> bool:
    """Whether this page shows an object, or builds it from something that it shows."""
    return name in namespace.shown or bool(
        _trace(namespace, ast.Name(name, ast.Load()))[1] - {name}
    )


def _trace(namespace: Namespace, tree: ast.AST) -> tuple[list[ast.stmt], set[str]]:
    """The hidden statements behind an expression, in order, and the visible data that they read."""
    scope, needed = namespace.scope(), set()
    visible = {*namespace.shown, *namespace.given, *namespace.examples}
    seen: set[str] = set()
    met: set[str] = set()
    names = free_names(tree, ast.Load)
    while names := names & scope.keys() - met:
        met.add(name := names.pop())
        setters = [step for step, touched in namespace.steps if name in touched]
        if name in namespace.imported:
            if not (callable(scope[name]) or inspect.ismodule(scope[name])):
                seen.add(name)
        elif name in visible or _is_loaded(namespace, setters):
            seen.add(name)
        else:
            needed.update(setters)
            names = names.union(*(_reads(step) for step in setters))
    return [step for step, _ in namespace.steps if step in needed], seen


def _reads(step: ast.stmt) -> set[str]:
    """A statement may set a name and use it as a parameter too, so this errs towards more."""
    own = touched_by(step) if isinstance(step, ast.FunctionDef) else set()
    parameters = {node.arg for node in ast.walk(step) if isinstance(node, ast.arg)}
    names = {node.id for node in ast.walk(step) if isinstance(node, ast.Name)}
    return names - own - parameters if own else names


def _is_loaded(namespace: Namespace, setters: list[ast.stmt]) -> bool:
    """Whether these statements take data from a file, or from a library with no literal's help."""
    names = set().union(*(free_names(step, ast.Load) for step in setters))
    is_plain = all(isinstance(step, ast.Assign) and not [*_literals(step)] for step in setters)
    from_a_library = is_plain and bool(names) and names <= namespace.imported
    return from_a_library or any(map(_reads_a_file, setters))


def _reads_a_file(tree: ast.AST) -> bool:
    texts = (str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant))
    paths = (Path(text) for text in texts if re.fullmatch(r"[\w ./-]{1,200}[./]\w+", text))
    return any(path.exists() for path in paths)


def _literals(
    node: ast.AST, text: str = "", is_argument: bool = False
) -> Iterator[tuple[ast.Constant, bool]]:
    """Each constant that could carry a value, and whether it is in the arguments of a call."""
    parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
    match node:
        case ast.keyword(value=ast.Constant(setting)) if not re.search(r"\d", str(setting)):
            return
        case ast.Set(items) if _are_quoted(items, text):
            return
        case ast.Constant():
            yield node, is_argument
        case ast.Subscript(inner):
            parts = [inner]
    passes_on = is_argument and isinstance(node, ast.keyword | ast.List | ast.Tuple)
    for part in parts:
        yield from _literals(part, text, passes_on or isinstance(node, ast.Call))


def _are_quoted(items: list[ast.expr], text: str) -> bool:
    """Whether a set holds only words that the text shows. A set cannot repeat them to count."""
    found = [part.value for x in items for part in ast.walk(x) if isinstance(part, ast.Constant)]
    return all(
        isinstance(words, str)
        and not re.search(r"\d", words)
        and re.search(rf"\b{re.escape(words)}\b", text, re.IGNORECASE)
        for words in found
    )


def _ignores(
    namespace: Namespace, tree: ast.Expression, steps: list[ast.stmt], seen: set[str], value: Any
) -> bool:
    # "All" and "none" often hold for any data, as when a model that flags everything misses none.
    if not isinstance(value, Real) or value in (0, 1):
        return False
    scope = namespace.scope()
    tools = {name: scope[name] for name in namespace.imported & scope.keys()}
    with suppress(Exception, decoys.OutOfSteps):  # code that trips over a decoy does depend on it
        return all(
            math.isclose(decoys.evaluate(tree, steps, tools | names), value, rel_tol=1e-5)
            for names in decoys.trials({name: scope[name] for name in seen})
        )
    return False

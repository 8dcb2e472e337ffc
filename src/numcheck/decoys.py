"""Runs hidden code again on decoys of the page's data, to see whether its result needs the data."""

from __future__ import annotations

import ast
import copy
import io
import random
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from numbers import Integral, Real
from typing import Any

FACTORS = (0.4, 2.3, 0.02, 30)  # both ways, since a result may be held at a floor or a ceiling
MOST_LINES = 300  # a decoy can make a loop endless, and a simulation is not worth repeating


class OutOfSteps(BaseException):
    """The code ran for too long. No `except Exception` of its own may swallow this."""


def trials(data: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """All the values move together, and then each goes its own way, which changes their order."""
    for factor in FACTORS:
        yield {name: _changed(value, name, factor) for name, value in data.items()}
    choose = random.Random(0).choice
    for _ in range(2 * len(FACTORS)):
        yield {name: _changed(data[name], name, choose(FACTORS)) for name in sorted(data)}


def _changed(value: Any, path: str, factor: float) -> Any:
    """Each path has its own change, so that ratios move too."""
    salt = zlib.crc32(f"{path} {factor}".encode()) % 97
    if isinstance(value, Integral) and not isinstance(value, bool):
        return round(int(value) * factor * (1 + salt / 400)) + salt % 3 + 1
    if isinstance(value, Real) and not isinstance(value, bool):
        return (float(value) or 1.0) * factor * (1 + salt / 400)
    decoy = Decoy(salt + 2)
    vars(decoy).update(_real=value, _path=path, _factor=factor)
    return decoy


class Decoy(int):
    """Stands for any object. Whatever is asked of it is a changed number, or another decoy."""

    def _part(self, step: object, read: Callable[[Any], Any] = lambda real: None) -> Any:
        found = None
        with suppress(Exception):
            found = read(self._real)
        return _changed(found, f"{self._path}/{step!r}", self._factor)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._part(name, lambda real: getattr(real, name))

    def __getitem__(self, key: object) -> Any:
        return self._part(key, lambda real: real[key])

    def __iter__(self) -> Iterator[Any]:
        return (self._part(place) for place in range(int(self) % 5 + 1))

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return self._part((arguments, keywords))

    def _compared(self, other: object) -> bool:
        """True in some trials and false in the rest, so that a filter on the data is noticed."""
        return bool(self._factor < 1)

    __contains__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _compared
    __hash__ = int.__hash__


class _GuardCalls(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        return ast.Call(ast.Name("_call", ast.Load()), [node.func, *node.args], node.keywords)


def _call(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """A function that refuses changed data gives a decoy, which the rest may still ignore."""
    try:
        return function(*arguments, **keywords)
    except Exception:
        return _changed(None, repr((arguments, keywords)), 1)


def evaluate(tree: ast.Expression, steps: list[ast.stmt], scope: dict[str, Any]) -> Any:
    """Run the statements in this scope, and then give the expression's value."""
    lines, tracer = iter(range(MOST_LINES)), sys.gettrace()

    def count(*_: object) -> Any:
        if next(lines, None) is None:
            raise OutOfSteps
        return count

    def compiled(code: ast.Module | ast.Expression, mode: str) -> Any:
        guarded = ast.fix_missing_locations(_GuardCalls().visit(copy.deepcopy(code)))
        return compile(guarded, "<decoys>", mode, dont_inherit=True)

    scope = scope | {"_call": _call}
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == "<decoys>" else None)
        try:
            exec(compiled(ast.Module(steps, []), "exec"), scope)
            return eval(compiled(tree, "eval"), scope)
        finally:
            sys.settrace(tracer)

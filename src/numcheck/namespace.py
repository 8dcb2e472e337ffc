"""Runs a page's code, and splits interactive sessions into their examples."""

from __future__ import annotations

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any, cast

from .numbers import CheckError, find_numbers

PROMPT = re.compile(r"^[ \t]*>>>", re.MULTILINE)


class FollowOn(Exception):
    """The code needs a name that earlier, failed code should have set."""


@dataclass
class Example:
    """Code, and the output that the page shows for it. Lines count from the block's first."""

    line: int
    source: str
    output: list[str] = field(default_factory=list)

    @property
    def output_line(self) -> int:
        """Where the output starts or, if none is shown, where the code ends."""
        return self.line + self.source.count("\n") - (not any(self.output))


def split_session(text: str) -> list[Example]:
    """Unlike in `doctest`, output may hold blank lines, and no option can skip or loosen it."""
    examples: list[Example] = []
    indent = 0
    for number, line in enumerate(text.split("\n")):
        if prompt := PROMPT.match(line):
            indent = prompt.end() - 3
            examples.append(Example(number, line[prompt.end() :].removeprefix(" ") + "\n"))
        elif examples and not examples[-1].output and re.match(r"\.\.\.( |$)", line[indent:]):
            examples[-1].source += line[indent + 4 :] + "\n"
        elif examples:
            examples[-1].output.append(line.removeprefix(" " * indent))
    return examples


def comment_numbers(source: str) -> Iterator[tuple[int, str]]:
    """Each number in a comment, with its line."""
    with suppress(tokenize.TokenError, SyntaxError):  # running the code reports these
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                yield from ((token.start[0] - 1, n[0]) for n in find_numbers(token.string))


def alike(a: Any, b: Any) -> bool:
    try:
        return a is b or bool(a == b)
    except (ValueError, TypeError):  # arrays and tables compare item by item
        return _in_full(a) == _in_full(b)


def _in_full(value: Any) -> str:
    """An array's own repr rounds, and leaves out the middle."""
    array = value.to_numpy() if hasattr(value, "to_numpy") else value
    return repr(array.tolist() if hasattr(array, "tolist") else array)


def free_names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    """The names that code reads or sets, apart from a comprehension's or a function's own."""
    own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for node in ast.walk(tree):
        if isinstance(node, ast.comprehension):
            own |= _names(node.target, ast.Store)
    return _names(tree, context) - own


def _names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def touched_by(tree: ast.AST) -> set[str]:
    """The names that code sets, or may change by calling a method such as `fit`."""
    names = _names(tree, ast.Store)
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=name, asname=alias):
                names.add(alias or name.split(".")[0])
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                names.add(name)
    return names


class Namespace:
    """One page's names. Hidden ones serve the checks; code that readers copy never sees them."""

    def __init__(self) -> None:
        self.shown: dict[str, Any] = {"__name__": "__main__"}
        self.hidden: dict[str, Any] = {}
        self.given: dict[str, int | float] = {}  # the inputs that the text declares
        self.text = ""  # the words that readers see
        self.examples: set[str] = set()  # the names that hold one of the running examples
        self.imported: set[str] = set()
        self.steps: list[tuple[ast.stmt, set[str]]] = []  # hidden, each with the names it touches
        self.broken: set[str] = set()
        self.relied_on: dict[str, Any] = {}  # hidden values that checks have used
        self.coming: set[str] = set()  # built-in names, such as max, that the page will set

    def expect(self, sources: Iterable[str]) -> None:
        for source in sources:
            with suppress(SyntaxError, ValueError):
                self.coming |= _names(ast.parse(source), ast.Store) & set(vars(builtins))

    def declare(self, name: str, value: int | float) -> None:
        self.given[name] = self.hidden[name] = value

    def scope(self) -> dict[str, Any]:
        """All the names. It is one dictionary, so that hidden functions see the current values."""
        self.hidden.update(self.shown)
        return self.hidden

    def run(self, source: str, mode: str = "exec", scope: dict[str, Any] | None = None) -> str:
        """Run code, among the shown names unless given others, and return what it prints."""
        touched = set(re.findall(r"\w+", source)) - set(self.scope())
        try:
            tree = cast(ast.Module, ast.parse(source, "<page>", mode))
            touched = touched_by(tree)
            if _names(tree, ast.Load) & self.broken:
                raise FollowOn
            with redirect_stdout(io.StringIO()) as printed:
                code = compile(source, "<page>", mode, dont_inherit=True)
                exec(code, self.shown if scope is None else scope)
        except BaseException:
            if scope is None:
                self.broken |= touched
            raise
        self.broken -= touched
        if scope is None or scope is self.hidden:
            imports = (x for x in tree.body if isinstance(x, ast.Import | ast.ImportFrom))
            self.imported = (self.imported - touched).union(*map(touched_by, imports))
        return printed.getvalue()

    def refuse_rebinding(self) -> None:
        """Checks must not have passed on a hidden object where readers see a different one."""
        for name in sorted(self.given.keys() & self.shown.keys()):
            if not alike(declared := self.given[name], self.shown[name]):
                del self.given[name]  # once is enough to report it
                raise CheckError(
                    f"the text gives {name} as {declared}, and this code gives it another value; "
                    "make them agree, or rename one of the two"
                )
        for name in sorted(self.relied_on.keys() & self.shown.keys()):
            if not alike(self.relied_on.pop(name), self.shown[name]):
                raise CheckError(
                    f"checks above used the {name} of hidden set-up, and this code shows another; "
                    "rename one of the two"
                )

    def run_hidden(self, source: str) -> None:
        tree, scope = ast.parse(source), self.scope()
        before = set(scope)
        try:
            self.run(source, scope=scope)
        except BaseException:
            self.broken |= touched_by(tree) - set(self.shown)
            raise
        steps = [(step, _changed_by(step)) for whole in tree.body for step in _apart(whole)]
        unexplained = scope.keys() - before.union(*(names for _, names in steps))  # as by exec
        self.steps += [(step, names | unexplained) for step, names in steps]
        seen = self.given | self.shown
        altered = set().union(*map(_written_into, tree.body)) - self.imported
        if changed := [name for name in seen if scope[name] is not seen[name] or name in altered]:
            raise CheckError(f"set-up changes {changed[0]}, which readers see; use another name")

    def evaluate(self, expression: str) -> Any:
        tree, scope = ast.parse(expression.strip(), "<page>", "eval"), self.scope()
        used = _names(tree, ast.Load)
        if used & self.broken:
            raise FollowOn
        called = {ast.unparse(n.func) for n in ast.walk(tree) if isinstance(n, ast.Call)}
        free = free_names(tree, ast.Load)
        if early := (free & self.coming) - called - scope.keys():
            raise NameError(f"name {min(early)!r} is not defined", name=min(early))
        self.relied_on |= {name: scope[name] for name in free & scope.keys() - self.shown.keys()}
        value = eval(compile(tree, "<page>", "eval", dont_inherit=True), scope)
        if not used & set(scope):
            raise CheckError(f"{expression} is a bare literal; compute it from the page's objects")
        return value


def _apart(statement: ast.stmt) -> Iterator[ast.stmt]:
    """`a, b = x, y` as two assignments, since neither name owes anything to the other's value."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if not any(
            isinstance(part, ast.Starred) for part in (*targets, *values)
        ):
            for target, value in zip(targets, values, strict=True):
                yield ast.copy_location(ast.Assign([target], value), statement)
        case _:
            yield statement


def _changed_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    own = _names(statement, ast.Store) - free_names(statement, ast.Store)
    return (touched_by(statement) - own) | _written_into(statement)


def _written_into(statement: ast.stmt) -> set[str]:
    """The names whose objects a statement writes to, as `a[0] = x` and `a.append(5)` do."""
    names = set()
    for node in () if isinstance(statement, ast.FunctionDef) else ast.walk(statement):
        match node:
            case ast.Attribute(owner, ctx=ast.Store()) | ast.Subscript(owner, ctx=ast.Store()):
                pass
            case ast.Expr(ast.Call(ast.Name("setattr"), [owner, *_])):
                pass
            case ast.Expr(ast.Call(ast.Attribute(owner))) if any(
                isinstance(part, ast.Constant) for part in ast.walk(node)
            ):
                pass
            case _:
                continue
        names.add(re.split(r"\W", ast.unparse(owner))[0])
    return names

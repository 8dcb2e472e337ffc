"""Finds the true file and line of a piece of a page."""

from __future__ import annotations

import html
import inspect
import os
import pkgutil
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from docutils import nodes

REACH = 5000  # characters of markup that may stand between two pieces of one block


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int

    def __add__(self, lines: int) -> Place:
        return replace(self, line=self.line + lines)

    def __str__(self) -> str:
        near = Path(self.file).is_relative_to(Path.cwd())
        return f"{os.path.relpath(self.file) if near else self.file}:{self.line}"


def _squeezed(text: str) -> str:
    """Without what parsing may drop: white space, quotation marks of blocks, and escapes."""
    return re.sub(r"[\s>\\\x00]", "", html.unescape(text))


def _definition(name: str) -> Place | None:
    """Where a documented object is defined, or else the class or module that holds it."""
    while name:
        with suppress(ImportError, AttributeError, TypeError, OSError, ValueError):
            named = pkgutil.resolve_name(name)
            found = inspect.unwrap(getattr(named, "fget", getattr(named, "func", named)))
            file, (own, line) = inspect.getfile(found), inspect.getsourcelines(found)
            # A decorator may make a property whose code stands far from its docstring.
            opening = '"""' + (named.__doc__ or "").split("\n")[0]
            text = Path(file).read_text("utf-8")
            if named.__doc__ and opening not in "".join(own) and opening in text:
                line = text.count("\n", 0, text.index(opening)) + 1
            return Place(file, max(line, 1))
        name = name.rpartition(".")[0]
    return None


class Locator:
    """Parsers know only the line where a block starts, so search the source onward from there."""

    def __init__(self, page: str) -> None:
        self.page = page
        self.files: dict[str, tuple[str, list[int]]] = {}
        self.cursors: dict[nodes.Node, int] = {}

    def find(self, node: nodes.Node, text: str) -> Place:
        """Where `text`, which `node` shows, begins. Ask for a block's pieces in order."""
        block = node
        while isinstance(block, nodes.Inline | nodes.Text) and block.parent is not None:
            block = block.parent
        start = self._start(block)
        source, line_starts = self._read(start.file)
        first = line_starts[min(start.line, len(line_starts)) - 1]
        if isinstance(block, nodes.literal_block) and source.startswith(("```", "~~~"), first):
            first = line_starts[min(start.line, len(line_starts) - 1)]  # the fence is not its text
        cursor, wanted = self.cursors.get(block, first), _squeezed(text)
        found = source.find(wanted, cursor, cursor + len(wanted) + REACH)
        if found < 0:  # a directive's argument or option can stand before the line it reports
            found = source.rfind(wanted, max(cursor - REACH, 0), cursor + len(wanted))
        if found < 0 or not wanted:  # markup inside a block hides it, but seldom its first line
            return self.find(node, text.split("\n")[0]) if "\n" in text else start
        self.cursors[block] = found + len(wanted)
        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
        return Place(start.file, bisect_right(line_starts, found) - blank_lines)

    def _start(self, block: nodes.Node) -> Place:
        while not (block.source and block.line) and block.parent is not None:
            if "docstring of " in str(block.source):
                break
            block = block.parent
        source = str(block.source or self.page)
        if "docstring of " in source:
            return _definition(source.partition("docstring of ")[2]) or Place(self.page, 1)
        return Place(source, block.line or 1)

    def _read(self, file: str) -> tuple[str, list[int]]:
        if file not in self.files:
            text = Path(file).read_text("utf-8-sig", "replace") if Path(file).is_file() else ""
            lines = [_squeezed(line) for line in text.split("\n")]
            self.files[file] = "".join(lines), [0, *accumulate(map(len, lines))]
        return self.files[file]

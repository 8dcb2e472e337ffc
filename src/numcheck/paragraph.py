"""A block of prose as one line of text, which remembers where each part of it came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from docutils import nodes

from .markup import claim
from .source import Place

# In a paragraph's text, these stand for a marked number, and for any other role, formula or code.
NUMBER, OTHER = "\ue000", "\ue001"
_FULL_STOP = re.compile(r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)[.?!][\"”)]?(?= |$)|$")


@dataclass
class Piece:
    """Part of a paragraph: a line of its text, or a role, a formula or inline code."""

    place: Place
    content: str | nodes.Element

    def __str__(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return NUMBER if self.content.get("role") in ("num", "given") else OTHER


class Paragraph:
    def __init__(self, block: nodes.Element, pieces: list[Piece]) -> None:
        self.block, self.pieces = block, pieces
        self.text = "".join(map(str, pieces))
        self.starts = [0, *accumulate(len(str(piece)) for piece in pieces)]
        self.stops = [0, *(stop.end() for stop in _FULL_STOP.finditer(self.text))]

    def at(self, index: int) -> Piece:
        return self.pieces[bisect_right(self.starts, index) - 1]

    def role(self, index: int) -> claim:
        role = self.at(index).content
        assert isinstance(role, claim)
        return role

    def around(self, start: int, end: int) -> tuple[str, str]:
        """The rest of the sentence, before and after this span."""
        opening = self.stops[bisect_right(self.stops, start) - 1]
        closing = next(stop for stop in self.stops if stop >= end)
        return self.text[opening:start].lstrip(), self.text[end:closing]

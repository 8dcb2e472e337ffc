"""Lays out paragraphs and tables as text or HTML. What they say is the business of `reports`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from html import escape
from textwrap import TextWrapper
from typing import Any


def rounded(value: float, digits: int = 2) -> str:
    """Round half up, with more digits where fewer would pass for exactly 0 or 1."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinity" if value > 0 else "-infinity"
    exact = Decimal(f"{value:.15g}")  # drops binary noise: 0.145 is stored as 0.14499…
    while True:
        shown = exact.quantize(Decimal(10) ** -digits, ROUND_HALF_UP, Context(prec=999))
        if shown == exact or abs(shown) not in (0, 1):
            return f"{shown + 0:,f}"
        digits += 1


def amount(count: float) -> str:
    """A count, which weights can make fractional."""
    return f"{int(count):,}" if count % 1 == 0 else rounded(count)


def counted(count: float, one: str, several: str = "") -> str:
    return f"{amount(count)} {one if count == 1 else several or one + 's'}"


def label_text(label: object) -> str:
    """A label as it is, or quoted if that would hide some of it."""
    text = str(label)
    return text if text and text.isprintable() and text == text.strip() else repr(text)


def jsonable(value: Any) -> Any:
    """A value that strict JSON can hold: undefined is None, an unusual label its text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else "-inf" if value < 0 else None
    return value if value is None or type(value) in (bool, int, str) else str(value)


@dataclass(frozen=True)
class Table:
    """A header row and body rows. `align` has a < or > for each column."""

    part: str  # names the table to a style sheet, as `marks` does some of its cells
    rows: Sequence[Sequence[str]]
    align: str
    marks: Mapping[tuple[int, int], str] = field(default_factory=dict)
    # Whether each hyphen in the body is a minus sign, which HTML then shows properly. Plain text
    # keeps the hyphen, since Windows cannot encode the true sign when output goes to a file.
    signed: bool = False

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        template = "  ".join(f"{{:{a}{w}}}" for a, w in zip(self.align, widths, strict=True))
        return "\n".join(template.format(*row).rstrip() for row in self.rows)

    def html(self) -> str:
        def cell(row: int, column: int) -> str:
            text, side = self.rows[row][column], "left" if self.align[column] == "<" else "right"
            if self.signed and row:
                text = text.replace("-", "\N{MINUS SIGN}")
            attributes = f'style="text-align: {side}"'
            if (row, column) in self.marks:
                attributes += f' class="{self.marks[row, column]}"'
            if (row and column) or not text:
                return f"<td {attributes}>{escape(text)}</td>"
            return f'<th scope="{"row" if row else "col"}" {attributes}>{escape(text)}</th>'

        columns, rows = range(len(self.align)), range(len(self.rows))
        head, *body = (f"<tr>{''.join(cell(i, j) for j in columns)}</tr>" for i in rows)
        content = f"<thead>{head}</thead><tbody>{''.join(body)}</tbody>"
        return f'<table class="{self.part}">{content}</table>'


Blocks = list[str | Table]


class Reported:
    """Prints as a report, and shows as tables in a notebook."""

    _report: Callable[..., Blocks]

    def __str__(self) -> str:
        wrap = TextWrapper(72, break_long_words=False, break_on_hyphens=False).fill
        return "\n\n".join(str(b) if isinstance(b, Table) else wrap(b) for b in self._report())

    def _repr_html_(self) -> str:
        blocks = self._report()
        body = "".join(b.html() if isinstance(b, Table) else f"<p>{escape(b)}</p>" for b in blocks)
        # Notebooks would typeset a label's $…$ as math: alone in an element, a sign opens nothing.
        for sign in "$\\":
            body = body.replace(sign, f"<span>{sign}</span>")
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'

"""Plain text, for a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import TextWrapper
from unicodedata import combining, east_asian_width

from ..document import MINUS, Paragraph, Section, Table
from .grid import Grid, Panel

GAP = "  "
fill = TextWrapper(72, break_long_words=False, break_on_hyphens=False).fill


def as_text(sections: Sequence[Section]) -> str:
    return "\n\n".join(_pieces(sections)).replace(MINUS, "-")


def _pieces(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        if len(sections) > 1:
            yield f"{section.title}\n{'=' * len(section.title)}"
        for block in section.blocks:
            if isinstance(block, Paragraph):
                yield fill(str(block))
            elif isinstance(block, Table):
                yield fill(block.caption)
                yield from (_aligned(panel, block.stubs) for panel in TERMINAL.panels(block))


def _aligned(panel: Panel, stubs: int) -> str:
    widths = list(map(int, TERMINAL.column_widths(panel)))

    def padded(column: int, text: str) -> str:
        space = " " * (widths[column] - _size(text))
        return text + space if column < stubs else space + text

    lines = list(panel.lines)
    lines.insert(len(panel.header), ["-" * width for width in widths])
    cells = (map(padded, range(len(widths)), line) for line in lines)
    return "\n".join(GAP.join(line).rstrip() for line in cells)


def _size(text: str) -> int:
    """The columns that a terminal gives it: two for a Chinese character, and none for an accent."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(c) in "WF") for c in text if not combining(c))


TERMINAL = Grid(width=79, gap=len(GAP), size=_size)

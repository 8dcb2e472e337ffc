"""The pieces of a report, which every format knows how to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MINUS = "−"  # the formats that must survive any encoding write a hyphen for it
Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # an opening sentence that stands out

    def __str__(self) -> str:
        return f"{self.lead} {self.text}".strip()


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    mark: str = ""  # names the cell to the style sheet
    shade: float = 0  # in a matrix, the cell's share of its row

    def __str__(self) -> str:
        return f"{self.text} ({self.interval})" if self.interval else self.text


@dataclass(frozen=True)
class Bar:
    """A difference and its interval, on a scale from -1 to 1."""

    value: float
    low: float
    high: float
    mark: str


@dataclass(frozen=True)
class Table:
    part: str  # names the table to the style sheet
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    stubs: int = 1  # how many columns name the row; the rest hold numbers
    bars: Sequence[Bar | None] = ()  # one for each row, in the formats that have figures


@dataclass(frozen=True)
class Curve:
    name: str
    points: Points
    operating_point: tuple[float, float] | None


@dataclass(frozen=True)
class Figure:
    """Curves on axes that run from 0 to 1."""

    caption: str
    x_title: str
    y_title: str
    curves: Sequence[Curve]
    no_skill: Points
    part: Literal["curves"] = "curves"


Block = Paragraph | Table | Figure


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]

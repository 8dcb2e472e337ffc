"""Fits a table into a width, for the formats that cannot reflow it themselves."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from textwrap import wrap

from ..document import Table

SHORTEST_HEADING = 10  # characters; a heading is not wrapped any tighter than this
Lines = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Panel:
    """Some of a table's columns. The header and each row may take several lines."""

    header: Lines
    rows: Sequence[Lines]

    @property
    def lines(self) -> Lines:
        return [*self.header, *(line for row in self.rows for line in row)]

    def only(self, columns: Iterable[int]) -> "Panel":
        kept = list(columns)

        def picked(lines: Lines) -> Lines:
            return [cells for line in lines if any(cells := [line[i] for i in kept])]

        return Panel(picked(self.header), list(map(picked, self.rows)))


@dataclass(frozen=True)
class Grid:
    """The room on a page, in any unit."""

    width: float
    gap: float  # between columns
    size: Callable[[str], float]  # the room that a text takes

    def column_widths(self, panel: Panel) -> list[float]:
        return [max(map(self.size, column)) for column in zip(*panel.lines, strict=True)]

    def panels(self, table: Table) -> list[Panel]:
        """The table on one line a row, if that fits.

        Otherwise the intervals go under their values, the headings wrap, and any columns that are
        still left over go into further panels, each of which repeats the names of the rows.
        """
        whole = Panel([table.header], [[list(map(str, row))] for row in table.rows])
        if self._fits(self.column_widths(whole)):
            return [whole]
        stacked = self._stacked(table)
        widths, stubs = self.column_widths(stacked), list(range(table.stubs))
        groups = [stubs.copy()]
        for column in range(table.stubs, len(widths)):
            if groups[-1] != stubs and not self._fits([widths[i] for i in (*groups[-1], column)]):
                groups.append(stubs.copy())
            groups[-1].append(column)
        return list(map(stacked.only, groups))

    def _fits(self, widths: Sequence[float]) -> bool:
        return sum(widths) + self.gap * (len(widths) - 1) <= self.width

    def _stacked(self, table: Table) -> Panel:
        rows = [
            [[cell.text for cell in row], [cell.interval and f"({cell.interval})" for cell in row]]
            for row in table.rows
        ]
        rooms = (max(int(room), SHORTEST_HEADING) for room in self.column_widths(Panel([], rows)))
        headings = [
            wrap(heading, room, break_long_words=False, break_on_hyphens=False)
            for heading, room in zip(table.header, rooms, strict=True)
        ]
        depth = max(map(len, headings))
        padded = ([""] * (depth - len(lines)) + lines for lines in headings)
        return Panel(list(zip(*padded, strict=True)), rows)

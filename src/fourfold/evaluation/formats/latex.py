"""LaTeX for the body of a paper. It needs only the package booktabs."""

import math
import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from ..document import MINUS, Paragraph, Section, Table
from .grid import Grid, Lines, Panel

# Widths are in digits of the tables' font, which are half an em each.
WIDEST_NAME = 18  # a longer name wraps
WIDTHS = (
    dict.fromkeys(" ijlf.,:'", 0.62)
    | dict.fromkeys("rst()-", 0.8)
    | dict.fromkeys("bdhknpuvxy", 1.1)
    | dict.fromkeys(f"{ascii_uppercase}mw%&@#+<>={MINUS}", 1.6)
    | dict.fromkeys("MW", 2)
)
MOST_LINES = 44  # a tabular cannot break across pages, so a longer one is split
ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\symbol{34}}",  # the default text font has no straight double quote
        "[": "{[}",  # at the start of a row, these two would be read as part of the line break
        "*": "{*}",
        "“": "{``}",
        "”": "''",
        MINUS: "$-$",
        "\0": r"\allowbreak{}",
    }
)


def as_latex(sections: Sequence[Section]) -> str:
    return "\n\n".join(_pieces(sections)) + "\n"


def _escaped(text: str) -> str:
    def breakable(word: re.Match[str]) -> str:  # a long one, such as a path, may break anywhere
        return "\0".join(word[0]) if _wraps(word[0]) else word[0]

    text = re.sub(r"\S{10,}", breakable, text)
    return re.sub(r"-(?=-)", "-{}", text.translate(ESCAPES))  # two hyphens would make a dash


def _pieces(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        if len(sections) > 1:
            yield rf"\subsection*{{{section.title}}}"
        for block in section.blocks:
            if isinstance(block, Paragraph):
                lead = block.lead and rf"\textbf{{{_escaped(block.lead)}}} "
                yield rf"{{\sloppy {lead}{_escaped(block.text)}\par}}"
            elif isinstance(block, Table):
                yield from _tables(block)


def _room(text: str) -> float:
    return sum(WIDTHS.get(character, 1) for character in text)


def _size(text: str) -> float:
    return min(_room(text), WIDEST_NAME) if _wraps(text) else _room(text)


def _wraps(text: str) -> bool:
    is_number = re.fullmatch(rf"[{MINUS}+\d.,() to]*", text)
    return not is_number and _room(text) > WIDEST_NAME


def _tables(table: Table) -> Iterator[str]:
    caption = _escaped(table.caption)
    for panel in Grid(width=80, gap=1.5, size=_size).panels(table):  # the standard article's
        header, rows = panel.header, panel.rows
        depth = max(sum(_depth(line) for line in row) for row in rows)
        step = max(MOST_LINES // depth, 1)
        for start in range(0, len(rows), step):
            # The minipage keeps the caption on the same page as its table.
            yield "\n".join(
                [
                    r"\begin{center}\begin{minipage}{\linewidth}",
                    r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
                    rf"{caption}\par\smallskip",
                    *_tabular(Panel(header, rows[start : start + step]), table.stubs),
                    r"\end{minipage}\end{center}",
                ]
            )
            caption = "(continued)"


def _depth(line: Sequence[str]) -> int:
    return max(math.ceil(_room(text) / WIDEST_NAME) if _wraps(text) else 1 for text in line)


def _tabular(panel: Panel, stubs: int) -> Iterator[str]:
    def cell(column: int, text: str) -> str:
        if not _wraps(text):
            return _escaped(text)
        side = "raggedright" if column < stubs else "raggedleft"
        return rf"\parbox[t]{{{WIDEST_NAME / 2}em}}{{\{side} {_escaped(text)}\strut}}"

    def written(lines: Lines) -> Iterator[str]:
        return (" & ".join(map(cell, range(len(line)), line)) + r" \\" for line in lines)

    header, rows = panel.header, panel.rows
    yield rf"\begin{{tabular}}{{@{{}}{'l' * stubs}{'r' * (len(header[0]) - stubs)}@{{}}}}"
    yield r"\toprule"
    yield from written(header)
    yield r"\midrule"
    for lines in rows:
        yield from written(lines)
    yield r"\bottomrule"
    yield r"\end{tabular}"

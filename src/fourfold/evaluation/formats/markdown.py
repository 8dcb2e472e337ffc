"""Markdown with GitHub's tables, for a model card or a pull request."""

import re
from collections.abc import Iterator, Sequence

from ..document import MINUS, Paragraph, Section, Table

# Markup and math; then the marks that would begin a link, a mention or an emoji.
SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#{}^@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def as_markdown(sections: Sequence[Section]) -> str:
    return "\n\n".join(_pieces(sections)).replace(MINUS, "-") + "\n"


def _escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", text)


def _pieces(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        if len(sections) > 1:
            yield f"## {section.title}"
        for block in section.blocks:
            if isinstance(block, Paragraph):
                lead = block.lead and f"**{_escaped(block.lead)}**"
                yield f"{lead} {_escaped(block.text)}".strip()
            elif isinstance(block, Table):
                yield _escaped(block.caption)
                yield _table(block)


def _table(table: Table) -> str:
    lines = [[_escaped(str(cell)) for cell in row] for row in (table.header, *table.rows)]
    columns = []
    for place, texts in enumerate(zip(*lines, strict=True)):
        width = max(3, *map(len, texts))
        if place < table.stubs:
            pad, rule = str.ljust, ":".ljust(width, "-")
        else:
            pad, rule = str.rjust, ":".rjust(width, "-")
        heading, *cells = (pad(text, width) for text in texts)
        columns.append([heading, rule, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))

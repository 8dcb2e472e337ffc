"""The report's sections, in order."""

import sys
from collections.abc import Callable, Iterable, Sequence

from ...read.values import suggestion
from ..document import Block, Paragraph, Section
from ..findings import Findings
from . import phrases
from .changes import changes
from .curves import curves
from .methods import methods
from .metrics import by_part, matrices, overall_metrics
from .notes import find_notes
from .verdict import verdict

NO_NOTES = Paragraph("None of the common mistakes that this report looks for shows in the data.")
TO_SAVE = "; to save the report, write the text that this returns to a file"
NEEDS = {"changes": "two models or more", "segments": "by=", "classes": "more than two classes"}


def outline(findings: Findings, names: Sequence[str], max_rows: int | None) -> list[Section]:
    """The sections with these names or, with no names, all those that apply."""
    if max_rows is not None and max_rows < 1:
        raise ValueError(f"max_rows must be 1 or more, not {max_rows}; for every row, pass None")
    rows, notes = max_rows or sys.maxsize, find_notes(findings)

    def tables(kind: str) -> list[Block]:
        breakdowns = (breakdown for breakdown in findings.parts if breakdown.kind == kind)
        return [table for breakdown in breakdowns for table in by_part(findings, breakdown, rows)]

    def metrics() -> list[Block]:
        return [*overall_metrics(findings), *curves(findings), *matrices(findings)]

    makers: dict[str, tuple[str, Callable[[], Iterable[Block]]]] = {
        "verdict": ("Verdict", lambda: verdict(findings, notes)),
        "metrics": ("Metrics", metrics),
        "changes": ("What changed", lambda: changes(findings, rows)),
        "segments": ("By segment", lambda: tables("segment")),
        "classes": ("By class", lambda: tables("class")),
        "notes": ("Notes", lambda: [note.paragraph for note in notes] or [NO_NOTES]),
        "methods": ("Methods", lambda: [methods(findings, rows)]),
    }
    sections = []
    for name in names or makers:
        if name not in makers:
            known = ", ".join(map(repr, makers))
            hint = suggestion(name, makers) or TO_SAVE
            raise ValueError(f"the sections are {known}, and not {name!r}{hint}")
        title, make = makers[name]
        if blocks := list(make()):
            sections.append(Section(name, title, blocks))
        elif names:
            raise ValueError(f"this report has no section {name!r}, which needs {NEEDS[name]}")
    return sections


def subtitle(findings: Findings) -> str:
    cases = phrases.cases_text(findings)
    if findings.has_positive:
        return f"{cases}. The positive class is {phrases.quoted(findings.classes[1])}."
    return f"{cases}, with {len(findings.classes):,} classes."

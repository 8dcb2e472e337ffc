"""One change to one line of a file, and the kinds of change."""

from dataclasses import dataclass

# A change of these kinds has to be reported, at its own line.
WORKED = ("prose", "words", "comparison", "comparative", "unbound", "equation", "output")
# A change of these kinds can upset any later line, so each is tried alone.
ALONE = ("input", "code", "set-up")
# No change of these kinds may go unnoticed.
RESULTS = (*WORKED, "input", "formula")
REASONS = {
    "code": "a setting or input whose change leaves every number shown true",
    "set-up": "hidden from readers, and every number shown stays true",
    "expression": "part of the expression behind a claim, which still holds",
    "figure": "the layout of a figure",
    "name": "a name, a year, an address or a list marker",
    "premise": "a declared input that no result depends on",
    "wording": "words that state no result",
}


@dataclass(frozen=True)
class Change:
    file: str
    line: int
    column: int
    old: str
    new: str
    kind: str
    unit: int  # the changes of one unit share an error message, so they take turns
    reason: str = ""  # why it is no result, if its kind does not say

    def __str__(self):
        return f"{self.file}:{self.line}: {self.old} -> {self.new}"


def apply(text, changes):
    lines = text.split("\n")
    for c in changes:
        line = lines[c.line - 1]
        lines[c.line - 1] = line[: c.column] + c.new + line[c.column + len(c.old) :]
    return "\n".join(lines)

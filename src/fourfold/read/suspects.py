"""Labels that look like mistakes: blanks, footers, scores, and one class spelt in two ways.

The rules are plain data, and the patterns are valid in JavaScript too, so that the site's
calculator can apply the same ones.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress, repeat
from typing import Any, NoReturn
from unicodedata import normalize

from .columns import UNANSWERED
from .labels import LIST_THEM, OR_ONE_CLASS, Columns, where
from .values import Label, Labels

# What programs and people write in an empty cell.
BLANKS = {"", "nan", "NaN", "NAN", "NaT", "<NA>", "\\N"}
BLANKS |= {"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?"}
# These also name real classes. Beside only one other label, as "-" is beside "+", they are classes.
MAYBE_BLANKS = {"NA", "N/A", "n/a", "None", "null", "Null", "NULL", "-", "--", "–", "—", "?"}
LOOKS_BLANK = "it looks like a missing value"
# The other ways to write a word. An abbreviation has none of its own, because "F" and "N", or "T"
# and "1", are often different classes.
SYNONYMS = {
    "yes": ["1", "y"],
    "true": ["1", "t"],
    "no": ["0", "n"],
    "false": ["0", "f"],
    "positive": ["pos"],
    "negative": ["neg"],
}
SCORE = re.compile(r"\s*-?(0?[.,]\d*[1-9]\d*|\d([.,]\d+)?[eE]-\d+)\s*")
# A spreadsheet's footer has a capital. A plain "total" is a common class, as in reading receipts.
FOOTER = re.compile(r"\s*(([Gg]rand|GRAND|Sub|SUB)[ _-]?[Tt]|T)(otals?|OTALS?)[\s:]*")
FINAL_POINT = re.compile(r"^([^.\n].*)\.0{0,2}$", re.MULTILINE)
LEADING_ZEROS = re.compile(r"\n0+(?=\d+$)", re.MULTILINE)
PADDING = -100  # the label that PyTorch's losses ignore


def refuse_suspects(columns: Columns, seen: Sequence[Labels], classes: Sequence[Any]) -> None:
    """Refuse labels that are probably not classes, or are one class spelt in two ways.

    Each check is triggered by labels that occur, and never by a label's absence, frequency or
    position. Any batch of accepted rows is therefore accepted too.
    """

    def refuse(label: Label, problem: str, fix: str = "") -> NoReturn:
        fix = fix or _how_to_clean(label, columns, seen[0])
        pasted = f"pass labels={list(classes)} {OR_ONE_CLASS}"
        raise ValueError(
            f"{where(label, columns)}, and {problem}. If it is a class of its own, "
            f"{pasted if len(pasted) < 170 else LIST_THEM}. Otherwise, {fix}"
        )

    if PADDING in set(seen[0]):
        refuse(PADDING, "it looks like padding")
    if classes and isinstance(classes[0], str):
        for label in filter(FOOTER.fullmatch, classes):  # first, as its other cells may be blank
            refuse(label, "it looks like a table's footer", "drop such rows from every argument")
        blanks = BLANKS | MAYBE_BLANKS if len(classes) > 2 else BLANKS
        for label in compress(classes, map(blanks.__contains__, map(str.strip, classes))):
            refuse(label, LOOKS_BLANK)
        for label in filter(SCORE.fullmatch, map(str, chain(*seen[1:]))):
            refuse(label, "it looks like a score", "convert it to a number, and apply a threshold")
        for a, b in two_spellings(classes):
            refuse(b, _look_alike(a, b), "spell it one way")


def refuse_unlisted(label: Any, listed: Labels, columns: Columns, actual: Labels) -> NoReturn:
    fix = f"if it marks padding or a missing value, {_how_to_clean(label, columns, actual)}"
    for a, b in two_spellings([*listed, label]):
        if b == label:
            fix = f"{_look_alike(a, b)}, so spell it one way"
    raise ValueError(
        f"{where(label, columns)}, which labels= does not list. If it is a class of its own, list "
        f"it, and call only() on the result to average over the others. Otherwise, {fix}"
    )


def by_spelling(classes: Sequence[Any]) -> dict[str, str]:
    """Text labels, each under every one of its `spellings`."""
    return {key: x for x in classes if isinstance(x, str) for key in spellings(x)}


def joined_spellings(first: Mapping[str, str], second: Mapping[str, str]) -> Mapping[str, str]:
    """The labels of two batches, which are refused if they would have been in a single batch."""
    small, large = sorted([first, second], key=len)
    if small.items() <= large.items():
        return large
    both = {**large, **small}
    odd = [(x, _look_alike(large[key], x)) for key, x in small.items() if large.get(key, x) != x]
    if len(labels := set(both.values())) > 2:
        odd += [(x, LOOKS_BLANK) for x in sorted(labels) if x.strip() in MAYBE_BLANKS]
    for label, problem in odd:
        raise ValueError(
            f"one batch has {label!r}, and {problem}. If it is a class of its own, "
            "list it in every batch's labels=. Otherwise, correct it before counting"
        )
    return both


def two_spellings(classes: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """Pairs of text labels that are probably one class."""
    if not (classes and isinstance(classes[0], str)):
        return
    forms = _plain_forms(classes)
    distinct = set(forms)
    if len(distinct) == len(forms) and distinct.isdisjoint(SYNONYMS):
        return  # as is usual, and there can be a million classes to go through
    first: dict[str, str] = {}
    for label, form in zip(classes, forms, strict=True):
        for key in SYNONYMS.get(form, [form]):
            if (earlier := first.setdefault(key, label)) != label:
                yield earlier, label


def spellings(label: str) -> list[str]:
    """The plain forms of a label. Two labels that share one are probably the same class."""
    [form] = _plain_forms([label])
    return SYNONYMS.get(form, [form])


def _plain_forms(labels: Sequence[str]) -> list[str]:
    """Without letter case, extra spaces, a final point, or the zeros that spreadsheets alter."""
    # One text with a line for each label is several times quicker than a loop over them.
    text = "\n".join(map(str.replace, labels, repeat("\n"), repeat(" ")))
    text = normalize("NFKC", text).casefold().replace("_", " ")
    text = text.replace("\ufeff", "").replace("\u200b", "")  # invisible marks
    text = "\n".join(map(" ".join, map(str.split, text.split("\n"))))
    if "." in text:
        text = FINAL_POINT.sub(r"\1", text)
    return LEADING_ZEROS.sub("\n", f"\n{text}").split("\n")[1:]


def _look_alike(a: str, b: str) -> str:
    escaped = "" if (a + b).isascii() else f" ({a!a} and {b!a})"
    return f"it and {a!r} look like one label{escaped}"


def _how_to_clean(label: Label, columns: Columns, actual: Labels) -> str:
    if columns[0].starts is not None:
        return "take it out of the rows that hold it"
    drop = "drop the rows where actual has it from every argument"
    return drop if label in actual else UNANSWERED

"""Matches the text of a cell to a class or a column that the user has named."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any
from unicodedata import normalize

import numpy as np

Classes = Iterable[Hashable] | Mapping[Any, Hashable]
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
NO_CLASS, UNLISTED = -1, -2  # the codes of a missing value and of an unknown label
GARBLED = "\ufffd"  # stands for bytes that could not be decoded
OTHER_ENCODING = "The file is in another encoding; pass it, as in encoding='cp1252'"


def tidy(text: object) -> str:
    """Without the differences that a person looking at the cell could not see."""
    visible = str(text).replace("\ufeff", "").replace("\u200b", "")
    return normalize("NFC", " ".join(visible.split()))


def find_column(name: object, header: Sequence[object]) -> int | None:
    """The place of the column with this name, in another letter case if none has it exactly."""
    cells = [tidy(cell) for cell in header]
    places = [i for i, cell in enumerate(cells) if cell == tidy(name)]
    places = places or [i for i, x in enumerate(cells) if x.casefold() == tidy(name).casefold()]
    if len(places) > 1:
        raise ValueError(f"the header has {name!r} more than once; rename all but one in the file")
    return places[0] if places else None


def looser_forms(text: str) -> Iterator[Hashable]:
    """A cell as it is, then in any letter case, and then as the number that it spells, if any."""
    yield text
    yield "any case", text.casefold()
    # A comma before three digits may separate thousands, so its value is not known.
    if NUMBER.fullmatch(text) and not re.search(r",\d{3}$", text):
        yield float(text.replace(",", "."))


class Spellings:
    """The class that each spelling stands for, from a list of classes or a dict of spellings."""

    def __init__(self, labels: Classes) -> None:
        if isinstance(labels, str):
            raise TypeError(f"labels must list the classes, as in labels=[{labels!r}, ...]")
        self.named = labels if isinstance(labels, Mapping) else {label: label for label in labels}
        self.classes = [label for label in dict.fromkeys(self.named.values()) if label is not None]
        self.place = {label: i for i, label in enumerate(self.classes)} | {None: NO_CLASS}
        self.codes = {str(key): self.place[label] for key, label in self.named.items()}

    def code(self, cell: str) -> int:
        """The place of a cell's class. A cell that could mean two classes means neither."""
        if cell not in self.codes:
            meanings = (self._meanings.get(form, ()) for form in looser_forms(tidy(cell)))
            self.codes[cell] = next((min(found) for found in meanings if len(found) == 1), UNLISTED)
        return self.codes[cell]

    @cached_property
    def _meanings(self) -> dict[Hashable, set[int]]:
        meanings: dict[Hashable, set[int]] = {}
        for key, label in self.named.items():
            forms = list(islice(looser_forms(tidy("" if key is None else key)), 2))
            if isinstance(key, int | float | np.number | np.bool_):  # the text "1" is not "1.0"
                forms.append(float(key))
            for form in forms:
                meanings.setdefault(form, set()).add(self.place[label])
        return meanings

    def advice(self, cell: str) -> str:
        """What to do about a cell that names no class."""
        if GARBLED in cell:
            return OTHER_ENCODING
        return (
            "If it is a class, add it to labels. If it is another spelling of one, make labels a "
            "dict from each spelling to its class. If it marks a missing prediction, "
            f"{self.if_unanswered(cell)}. If the row is no case, or its true class is not known, "
            "delete it; skipfooter= leaves out rows at the end"
        )

    def if_unanswered(self, cell: str) -> str:
        if len(self.classes) == 2:
            return f"add {tidy(cell)!r}: None to that dict, so that it can be counted as wrong"
        unused = "'no answer'" if isinstance(next(iter(self.classes), ""), str) else "-1"
        return (
            f"give it a class of its own in that dict, as in {tidy(cell)!r}: {unused}, and call "
            f"without([{unused}]) on the result"
        )

"""Finds words beside a {num} that are at odds with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from .. import words
from ..numbers import CheckError, read_number
from ..page import Page
from ..paragraph import NUMBER, Paragraph
from . import terms

_MOVES = re.compile(
    rf"\b(?:(?P<up>{words.RISES})|{words.FALLS}) from (?P<a>{NUMBER}) to (?P<b>{NUMBER})",
    re.IGNORECASE,
)
_LINK = (
    rf"(?:(?: (?:on|for|of)(?: [\w'’-]+){{1,3}})?(?: (?:is|was|are|of|at|reaches|comes to|stays at"
    rf"|(?:{words.RISES}|{words.FALLS}) (?:to|from(?: {NUMBER} to)?))|:))?"
    r"(?: (?:about|only|just|still|now|exactly))* $"
)


def find(page: Page, paragraph: Paragraph) -> Iterator[tuple[int, str]]:
    """Each problem, with its index in the paragraph's text."""
    yield from _misnamed(page, paragraph)
    yield from _wrong_way(paragraph)


def _wrong_way(paragraph: Paragraph) -> Iterator[tuple[int, str]]:
    for match in _MOVES.finditer(paragraph.text):
        texts = [paragraph.role(match.start(end)).astext() for end in "ab"]
        with suppress(CheckError):  # the roles report it
            start, end = (read_number(text).value for text in texts)
            if start is not None and end is not None and (end > start) != bool(match["up"]):
                verb = match[0].split(" from ")[0]
                yield match.start(), f'from {texts[0]} to {texts[1]} is not "{verb}"; reword it'


def _misnamed(page: Page, paragraph: Paragraph) -> Iterator[tuple[int, str]]:
    """A number that the words beside it call one term, and whose expression gives another."""
    term = terms.UNQUALIFIED + words.any_of(page.terms)
    for number in re.finditer(NUMBER, paragraph.text):
        before, after = paragraph.around(*number.span())
        role = paragraph.role(number.start())
        with suppress(CheckError):  # the role reports it
            after = read_number(role.astext()).unit + after
        joint = r"(?:, which is (?:its|the)| more| fewer| extra| are| were)?"
        called = re.match(rf"{joint} ({term})", after, re.IGNORECASE)
        # In "the mean of precision and recall is", neither term names the number.
        alone = re.sub(
            rf"{term}(?:,| and| or| over| times| plus| minus) {term}", "", before, flags=re.I
        )
        called = called or re.search(rf"({term}){_LINK}", alone, re.IGNORECASE)
        expression = role["expression"]
        name = terms.measured(page, expression)
        if called and name and name not in page.terms[called[1].lower()]:
            yield number.start(), terms.mismatch(page, "the text", called[1], expression)

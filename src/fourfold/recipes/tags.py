"""Turns the tags of tokens into entities, under each tagging scheme."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np

from .items import Array

# The prefixes of an entity's first, middle and last token, and of an entity of one token.
SCHEMES = {
    "BIO": "BI",
    "BIOES": "BIES",
    "BILOU": "BILU",
    "BMES": "BMES",
    "BMEOW": "BMEW",
    "IO": " I",
}
ALIASES = {"IOB": "BIO", "IOB1": "BIO", "IOB2": "BIO", "IOBES": "BIOES", "BILUO": "BILOU"}
BEGIN, INSIDE, END, SINGLE, OUTSIDE = range(5)
UNTYPED = "entity"  # the type of tags that are only a prefix

PREFIXED = re.compile(r"([BIELSUMW])(?:-(\S(?:.*\S)?))?")
# Read as a type with no prefix, each of these would give a believable wrong score.
NOT_A_TYPE = re.compile(r"(label_)?-?\d+|o|[bi][-_.:].*|.*[-_][bi]|\s.*|.*\s|", re.IGNORECASE)


@dataclass(frozen=True)
class Tags:
    """The tags of all the sentences on one side."""

    names: list[Any]  # the distinct tags, in order of appearance
    codes: Array  # for each token, a position in `names`
    sizes: Array  # the number of tokens in each sentence
    place: Callable[[int, int], str]  # words for where a sentence's token is

    @classmethod
    def of(cls, tags: Iterable[Any], sizes: Array, place: Callable[[int, int], str]) -> Self:
        code_of: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_of.__getitem__, tags), np.intp, sizes.sum())
        return cls(list(code_of), codes, sizes, place)

    def refuse(self, token: Any, problem: str) -> NoReturn:
        row = int(self.sizes.cumsum().searchsorted(token, "right"))
        place = self.place(row, int(token - self.sizes[:row].sum()))
        raise ValueError(f"{place} has the tag {self.names[self.codes[token]]!r}, {problem}")


class Entities(NamedTuple):
    """Each entity's sentence, its first and last token in that sentence, and its type's code."""

    row: Array
    start: Array
    end: Array
    type: Array


def decode(truth: Tags, found: Tags, scheme: str) -> tuple[list[str], list[Entities]]:
    """The types, and the actual and the predicted entities."""
    name = ALIASES.get(str(scheme).upper(), str(scheme).upper())
    if name not in SCHEMES:
        raise ValueError(f"scheme must be one of {', '.join([*SCHEMES, *ALIASES])}, not {scheme!r}")
    distinct = [tag for tag in truth.names + found.names if isinstance(tag, str)]
    prefixes = {tag[0] for tag in distinct if PREFIXED.fullmatch(tag)}
    is_bare = name == "IO" or not prefixes
    types: dict[str, int] = defaultdict(count().__next__)
    sides = []
    for tags in truth, found:
        parts = np.zeros((2, len(tags.names)), np.intp)
        for code, tag in enumerate(tags.names):
            try:
                role, kind = _split(tag, name, is_bare, prefixes)
            except ValueError as problem:
                tags.refuse((tags.codes == code).argmax(), str(problem))
            parts[:, code] = role, -1 if role == OUTSIDE else types[kind]
        has_ends = len(SCHEMES[name]) > END and not is_bare
        entities, malformed = _entities(tags, parts[0], parts[1], has_ends)
        if tags is truth and len(malformed):
            tags.refuse(
                malformed[0],
                f"which starts an entity that is not {name}. If no tag marks an entity's end, "
                "pass scheme='BIO'. Otherwise, correct the tags",
            )
        sides.append(entities)
    if not prefixes and name != "IO" and truth.names and "O" not in truth.names:
        truth.refuse(
            0,
            "and no actual tag has a prefix or is O. Check that these are entity tags, and write O "
            "for the tokens outside entities. If every token is in an entity, pass scheme='IO'",
        )
    return list(types), sides


def _split(tag: Any, scheme: str, is_bare: bool, prefixes: set[str]) -> tuple[int, str]:
    """A tag's role and type. `is_bare` allows types with no prefix, and `prefixes` all occur."""
    if not isinstance(tag, str):
        raise ValueError(
            "which is not text; look up the tag of each class number, and drop the places where "
            "the actual tag marks padding from both arguments"
        )
    if tag == "O":
        return OUTSIDE, ""
    if parts := PREFIXED.fullmatch(tag):
        if parts[1] in SCHEMES[scheme]:
            return SCHEMES[scheme].index(parts[1]), parts[2] or UNTYPED
        fitting = [name for name, allowed in SCHEMES.items() if prefixes <= set(allowed)]
        fix = f"pass scheme={fitting[0]!r}" if fitting else "give both sides the same scheme="
        raise ValueError(f"which is not {scheme}; {fix}")
    if is_bare and not NOT_A_TYPE.fullmatch(tag):
        return INSIDE, str(tag)
    raise ValueError(
        "which is neither the capital letter O nor a prefix and a type, such as B-PER; write the "
        "tags of both sides in that form, and look up the tag of any class number"
    )


def _entities(tags: Tags, roles: Array, types: Array, has_ends: bool) -> tuple[Entities, Array]:
    """The well-formed entities, and the first token of each malformed one."""
    tokens = np.flatnonzero((roles != OUTSIDE)[tags.codes])
    role, kind = roles[tags.codes[tokens]], types[tags.codes[tokens]]
    ends = tags.sizes.cumsum()
    row = ends.searchsorted(tokens, "right")
    is_open, goes_on = (role == BEGIN) | (role == INSIDE), (role == INSIDE) | (role == END)
    is_next = (tokens[1:] == tokens[:-1] + 1) & (row[1:] == row[:-1])
    is_break = np.ones(len(tokens) + 1, bool)
    is_break[1:-1] = ~(is_open[:-1] & goes_on[1:] & is_next & (kind[1:] == kind[:-1]))
    breaks = np.flatnonzero(is_break)
    first, last = breaks[:-1], breaks[1:] - 1
    is_whole = np.ones(len(first), bool)
    if has_ends:
        is_whole = (role[first] == SINGLE) | ((role[first] == BEGIN) & (role[last] == END))
    malformed = tokens[first[~is_whole]]
    first, last = first[is_whole], last[is_whole]
    offset = (ends - tags.sizes)[row[first]]
    entities = Entities(row[first], tokens[first] - offset, tokens[last] - offset, kind[first])
    return entities, malformed

"""What the checks of one page share: its names, its failures, and the checks that wait."""

from __future__ import annotations

import re
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch

from . import backing
from .fix import Edit
from .names import is_a_name
from .namespace import Example, FollowOn, Namespace
from .numbers import CheckError, find_numbers
from .paragraph import Piece
from .source import Locator, Place
from .words import IDIOMS

BIND = "bind it with {num}, declare it with {given} if it is an input, or use {lit} if neither"


@dataclass
class Result:
    """What checking a page found."""

    totals: Counter[str] = field(default_factory=Counter)
    numbers: int = 0
    failures: list[tuple[Place, str]] = field(default_factory=list)
    literals: list[tuple[Place, str]] = field(default_factory=list)
    inputs: list[tuple[Place, str]] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    examples_shown: set[str] = field(default_factory=set)
    examples_hidden: dict[str, Place] = field(default_factory=dict)
    phrases_used: set[str] = field(default_factory=set)


class Page:
    def __init__(self, document: nodes.document, env: BuildEnvironment) -> None:
        self.document, self.env = document, env
        self.result, self.namespace = Result(), Namespace()
        self.locator = Locator(document["source"])
        self.program: dict[nodes.Element, list[Example]] = {}  # the code, in the order it ran
        self.waiting: dict[str, list[tuple[Place, Callable[[], None]]]] = defaultdict(list)
        self.pieces: list[Piece] = []  # of the paragraph being read
        self.places: dict[nodes.Element | None, Place] = {}  # of the roles read so far
        self.afterwards: list[Callable[[], None]] = []  # checks that need the whole page
        source = Path(document["source"])
        name = env.path2doc(source) if source.is_relative_to(env.srcdir) else None
        patterns = env.config.numcheck_marked_only
        self.is_strict = not any(patmatch(name or source.stem, pattern) for pattern in patterns)
        self.terms: dict[str, list[str]] = {
            term.lower(): list(names) for term, names in env.config.numcheck_terms.items()
        }

    def excuses(self, text: str, span: tuple[int, int]) -> bool:
        """Whether this is a name, an idiom, or in a phrase that the project says is no result."""

        def covers(phrase: str) -> bool:
            found = re.finditer(rf"\b(?:{phrase})(?!\w)", text, re.IGNORECASE)
            return any(match.start() <= span[0] and span[1] <= match.end() for match in found)

        if is_a_name(text, span, self.terms, self.namespace.text) or covers(IDIOMS):
            return True
        phrases, words = self.env.config.numcheck_phrases, text[slice(*span)]
        if re.search(r"[^A-Za-z -]", words):  # no wildcard ever spares digits
            phrases = [p for p in phrases if words in re.findall(r"[\d.]+%?", p.replace("\\", ""))]
        used = set(filter(covers, phrases))
        self.result.phrases_used |= used
        return bool(used)

    def fail(self, place: Place, message: str) -> None:
        self.result.failures.append((place, message))

    def refuse(self, place: Place, text: str, fix: str = BIND) -> None:
        for number in find_numbers(text) if self.is_strict else ():
            if self.excuses(text, number.span()):
                continue
            line = text.count("\n", 0, number.start())
            self.fail(place + line, f"nothing checks the number {number[0]}; {fix}")

    def attempt(self, place: Place, check: Callable[[], None], *, may_wait: bool = True) -> None:
        """Run a check now or, if it names something that later code defines, right after that."""
        try:
            check()
        except FollowOn:
            pass
        except CheckError as error:
            self.fail(place, str(error))
        except (Exception, SystemExit) as error:
            missing = error.name if type(error) is NameError and may_wait else None
            if missing and missing not in self.namespace.scope():
                self.waiting[missing].append((place, check))
                return
            frames = traceback.extract_tb(error.__traceback__)
            line = next((frame.lineno for frame in frames if frame.filename == "<page>"), None)
            line = line or (error.lineno if isinstance(error, SyntaxError) else None) or 1
            self.fail(place + (line - 1), f"the code raises {type(error).__name__}: {error}")

    def evaluate_for_readers(self, expression: str) -> Any:
        """A value whose numbers the page will show, and which hidden literals must not decide."""
        value = self.namespace.evaluate(expression)
        backing.check(self.namespace, expression, value)
        return value

    def passed(self, node: nodes.Element, expression: str) -> None:
        """Tell other extensions, while the names are as the check saw them. They may fail it."""
        found = node, expression, self.namespace.scope()
        self.env.events.emit("numcheck-evaluated", *found, allowed_exceptions=(CheckError,))

    def resume(self) -> None:
        for name in sorted(self.waiting.keys() & self.namespace.scope().keys()):
            for place, check in self.waiting.pop(name, []):
                self.attempt(place, check)

    def refuse_in_code(
        self, place: Place, found: Iterable[tuple[int, str]], where: str, fix: str
    ) -> None:
        for line, number in found if self.is_strict else ():
            self.fail(place + line, f"nothing checks the number {number} in {where}; {fix}")

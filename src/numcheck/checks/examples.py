"""Holds each page's copy of a running example to the project's one definition of it."""

from __future__ import annotations

import importlib
import reprlib
from collections.abc import Iterable, Iterator

from .. import backing
from ..namespace import alike
from ..numbers import CheckError
from ..page import Page, Result
from ..source import Place

_brief = reprlib.Repr()
_brief.maxother, _brief.maxlist = 100, 20


def hold(page: Page, names: Iterable[str], place: Place) -> None:
    """An object with an example's name and type must equal it, and then counts as visible."""
    module = page.env.config.numcheck_examples
    examples = vars(importlib.import_module(module)) if module else {}
    scope = page.namespace.scope()
    for name in sorted(examples.keys() & scope.keys() & set(names)):
        here, there = scope[name], examples[name]
        page.namespace.examples.discard(name)
        if type(here) is not type(there) or name.startswith("_") or callable(here):
            continue
        if not alike(here, there):
            page.namespace.broken.add(name)  # or every number that follows from it would fail too
            raise CheckError(
                f"{name} is {_brief.repr(here)} here, but the running example in {module}.py is "
                f"{_brief.repr(there)}; make them agree, or give this one another name"
            )
        if backing.is_visible(page.namespace, name):
            page.result.examples_shown.add(name)
        else:
            page.result.examples_hidden[name] = place
        page.namespace.examples.add(name)


def never_shown(found: list[Result]) -> Iterator[tuple[Place, str]]:
    """A page may keep a running example in hidden set-up only if another page shows it."""
    shown = set().union(*(result.examples_shown for result in found))
    for result in found:
        for name in sorted(result.examples_hidden.keys() - shown):
            fix = "show its code on some page, or build it there from {given} numbers"
            yield result.examples_hidden[name], f"readers never see the example {name}; {fix}"

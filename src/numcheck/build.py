"""Checks each page as Sphinx reads it, and reports for the whole build."""

from __future__ import annotations

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from myst_parser.parsers.docutils_ import Parser
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from .checks.examples import never_shown
from .markup import hidden_code
from .page import Page, Result
from .source import Place
from .walker import check

TOTALS = ("doctests", "prose numbers", "comparisons", "equations", "figures")
logger = logging.getLogger("numcheck")


def results(env: BuildEnvironment) -> dict[str, Result]:
    """Each page's result. The environment keeps them between builds."""
    return vars(env).setdefault("numcheck_results", {})  # type: ignore[no-any-return]


class CheckPage(SphinxTransform):
    # After substitutions; before footnotes move and smart quotes change the text.
    default_priority = 230

    def apply(self, **kwargs: Any) -> None:
        # Sphinx also parses fragments, such as translations, which are no pages.
        if self.document["source"] != str(self.env.doc2path(self.env.docname)):
            return
        page = Page(self.document, self.env)
        result = results(self.env)[self.env.docname] = check(page)
        self.env.events.emit("numcheck-checked", page)
        for hidden in list(self.document.findall(hidden_code)):
            hidden.parent.remove(hidden)
        note = _footer(result, page.is_strict)
        self.document += nodes.paragraph(note, note, classes=["numcheck-note", "no-search"])


def _footer(result: Result, is_strict: bool) -> str:
    if result.failures:
        return "This page failed its checks."
    if result.numbers:
        note = f"The build checked {_counted(result.numbers, 'number')} on this page."
    elif result.totals["comparisons"]:
        note = "The build checked the comparisons on this page."
    else:
        note = "The build found no numbers to check on this page."
    if not is_strict:
        note += " It looked only at those that the author marked."
    if result.inputs:
        note += (
            f" It took {_counted(len(result.inputs), 'input')} as given, since a premise or a"
            " figure from a source cannot be worked out."
        )
    return note


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def outdated(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """A page's code can read anything, so every page runs again unless told what it depends on."""
    digest = hashlib.sha256()
    for root in app.config.numcheck_reuse_unless_changed:
        path = Path(app.confdir, root)
        for file in sorted([path, *path.rglob("*")]):
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(f"{file}\0".encode() + file.read_bytes())
    before = vars(env).get("numcheck_digest")
    vars(env)["numcheck_digest"] = digest.digest()
    if not app.config.numcheck_reuse_unless_changed or before != digest.digest():
        return sorted(env.found_docs)
    return [
        name for name, result in results(env).items() if result.failures and name in env.found_docs
    ]


def forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    results(env).pop(docname, None)


def merge(app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment) -> None:
    results(env).update(
        {name: result for name, result in results(other).items() if name in docnames}
    )


def check_file(app: Sphinx, path: Path) -> Result:
    """Check a plain Markdown file that is no part of the site."""
    if not path.is_file():
        return Result(failures=[(Place(str(path), 1), "numcheck_files names this missing file")])
    settings = {"myst_highlight_code_blocks": False, "report_level": 5, "doctitle_xform": False}
    text = path.read_text("utf-8-sig")
    document = publish_doctree(text, str(path), parser=Parser(), settings_overrides=settings)
    return check(Page(document, app.env))


def collect(app: Sphinx) -> list[Result]:
    """The results of the pages that were read, and of the files outside the site."""
    files = [Path(app.confdir, name).resolve() for name in app.config.numcheck_files]
    return [*results(app.env).values(), *(check_file(app, file) for file in files)]


def failures(found: list[Result]) -> list[tuple[Place, str]]:
    return sorted({failure for result in found for failure in result.failures})


def summary(found: list[Result]) -> str:
    totals = sum((result.totals for result in found), Counter())
    parts = [_counted(totals[kind], kind[:-1]) for kind in TOTALS]
    parts.append(_counted(sum(len(result.inputs) for result in found), "declared input"))
    parts.append(_counted(sum(len(result.literals) for result in found), "{lit} exemption"))
    return f"numcheck: {', '.join(parts)}; {_counted(len(failures(found)), 'failure')}"


def report(app: Sphinx, exception: Exception | None) -> None:
    if exception is not None:
        return
    found = collect(app)
    if app.config.numcheck_list_literals:
        for place, text in sorted(literal for result in found for literal in result.literals):
            logger.info("%s: {lit} %s", place, text)
    if app.config.numcheck_list_inputs:
        for place, text in sorted(given for result in found for given in result.inputs):
            logger.info("%s: {given} %s", place, text)
    problems: list[tuple[Place | None, str]] = [*failures(found)]
    if not any(result.totals for result in found):
        problems.append((None, "numcheck found nothing to check"))
    if app.config.include_patterns == ["**"]:  # the whole project was read
        problems += never_shown(found)
        used = set().union(*(result.phrases_used for result in found))
        problems += [
            (None, f"no page needs the phrase {phrase!r}; remove it from numcheck_phrases")
            for phrase in app.config.numcheck_phrases
            if phrase not in used
        ]
    for where, message in problems:
        logger.error("%s", message, location=where and str(where))
        app.statuscode = 1
    logger.info("%s", summary(found))

"""Keeps the list of released addresses, and fails a build that has lost one of them.

Run as a script, it adds the pages and anchors of a built site to the list.
"""

from __future__ import annotations

import argparse
import re
import textwrap
import tomllib
from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from .moved import moves_from

HEADER = """\
# The pages and anchors of every release. Each must still lead to its content.
# `nox -s addresses` writes this file.
"""
# Sections, terms, entries of the API, labels and pictures. Other IDs serve forms and scripts.
ANCHOR = re.compile(r'<(?:section|dt|span|figure)\b[^>]*\sid="([^"]+)"')
logger = logging.getLogger(__name__)


def read(listing: Path) -> dict[str, set[str]]:
    pages = tomllib.loads(listing.read_text("utf-8"))
    return {page: set(anchors.split()) for page, anchors in pages.items()}


def built(site: Path) -> dict[str, set[str]]:
    pages = {}
    for path in site.rglob("*.html"):
        page = path.relative_to(site).with_suffix("").as_posix()
        if not page.startswith("_"):  # Sphinx's folders of assets hold no pages
            pages[page] = set(ANCHOR.findall(path.read_text("utf-8")))
    return pages


def add(site: Path, listing: Path) -> None:
    old, new, text = read(listing), built(site), HEADER
    for page in sorted(old | new):
        anchors = " ".join(sorted(old.get(page, set()) | new.get(page, set())))
        lines = textwrap.wrap(anchors, 98, break_on_hyphens=False, break_long_words=False)
        text += "\n".join([f'"{page}" = """', *(f"  {line}" for line in lines), '"""\n'])
    listing.write_text(text, "utf-8", newline="\n")


def lost(app: Sphinx) -> Iterator[str]:
    found = built(Path(app.outdir))
    for page, anchors in read(Path(app.confdir, app.config.released)).items():
        moves = moves_from(app, page)
        if "" in moves:
            continue
        if page not in found:
            yield page
        else:
            yield from (f"{page}#{anchor}" for anchor in sorted(anchors - found[page] - {*moves}))


def check(app: Sphinx, error: Exception | None) -> None:
    if app.config.released and app.builder.format == "html" and not error:
        for address in lost(app):
            logger.warning("%s was released and is gone; add it to conf/moved.toml", address)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("fourfold_site.addresses.moved")
    app.add_config_value("released", "", "")
    app.connect("build-finished", check)
    return {"parallel_read_safe": True}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("listing", type=Path)
    add(**vars(parser.parse_args()))

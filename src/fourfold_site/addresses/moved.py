"""Sends each former address, of a page or a section, to where its content is now.

The setting `moved` is conf/moved.toml. A section that stays on its page keeps its former anchor
beside the new one. A server never sees an anchor, so a script follows those that left their page.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

API_INDEX = "reference/api"
FOLLOW_ANCHOR = """{
  const moved = new Map(Object.entries(%s));
  const follow = () => {
    const target = moved.get(location.hash.slice(1));
    if (target) location.replace(target.replace(/#|$/, (mark) => location.search + mark));
  };
  addEventListener("hashchange", follow);
  follow();
}"""
# sphinx-reredirects has one template for all pages, and its own cannot rename an anchor.
MOVED_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>This page has moved</title>
<script>
  const here = location.pathname.split(".html")[0];
  const [, anchors] = Object.entries(%s).find(([page]) => here.endsWith("/" + page)) ?? [];
  location.replace(new Map(anchors).get(location.hash.slice(1)) ?? "${to_uri}");
</script>
<noscript><meta http-equiv="refresh" content="0; url=${to_uri}"></noscript>
<p>This page has <a href="${to_uri}">moved</a>.
"""
logger = logging.getLogger(__name__)


def link(page: str, target: str) -> str:
    """A target such as "guide/f1#takeaways" or "#takeaways", as a link from a page."""
    name, mark, anchor = target.partition("#")
    return relative_uri(f"{page}.html", f"{name or page}.html") + mark + anchor


def links(page: str, targets: dict[str, str]) -> dict[str, str]:
    return {anchor: link(page, target) for anchor, target in targets.items() if anchor}


def redirect_pages(app: Sphinx, config: Config) -> None:
    gone = {page: targets for page, targets in config.moved.items() if "" in targets}
    config.redirects = {page: link(page, targets[""]) for page, targets in gone.items()}
    anchors = {page: [*links(page, targets).items()] for page, targets in gone.items()}
    template = Path(app.doctreedir, "moved.html")
    template.parent.mkdir(parents=True, exist_ok=True)
    template.write_text(MOVED_PAGE % json.dumps(anchors), "utf-8")
    config.redirect_html_template_file = str(template)


def moves_from(app: Sphinx, page: str) -> dict[str, str]:
    targets = dict(app.config.moved.get(page, {}))
    if page == API_INDEX:  # it once held every entry of the reference
        entries = app.env.domains.python_domain.objects.values()
        targets |= {e.node_id: f"{e.docname}#{e.node_id}" for e in entries if e.docname != page}
    return targets


def stays(page: str, target: str) -> bool:
    return target.startswith(("#", f"{page}#"))


def keep_anchors(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """The browser then scrolls by itself. A script that ran during loading often failed to."""
    holders = {anchor: node for node in doctree.findall(nodes.Element) for anchor in node["ids"]}
    for old, target in moves_from(app, page).items():
        if stays(page, target) and (anchor := target.partition("#")[2]) in holders:
            holders[anchor]["ids"].append(old)


def redirect_anchors(app: Sphinx, page: str, *_: object) -> None:
    if gone := {old: new for old, new in moves_from(app, page).items() if not stays(page, new)}:
        app.add_js_file(None, body=FOLLOW_ANCHOR % json.dumps(links(page, gone)))


def problems(app: Sphinx) -> Iterator[str]:
    def anchors(page: str) -> set[str]:
        elements = app.env.get_doctree(page).findall(nodes.Element)
        return {anchor for element in elements for anchor in element["ids"]}

    named = {
        target.partition("#")[0] or page
        for page, targets in app.config.moved.items()
        for target in ["", *targets.values()]
    }
    found = {page: {"", *anchors(page)} for page in named & app.env.found_docs}
    for page, targets in app.config.moved.items():
        if page not in found and "" not in targets:
            yield f'there is no page {page}; say where it went with the key ""'
        for old, target in targets.items():
            name, _, anchor = target.partition("#")
            if old in found.get(page, ()):
                yield f"{page}{old and '#'}{old} still exists; remove its entry"
            if anchor not in found.get(name or page, ()):
                yield f"{page}{old and '#'}{old} leads to {target}, which does not exist"


def check_targets(app: Sphinx) -> list[Any]:
    for problem in problems(app):
        logger.warning("moved.toml: %s", problem)
    return []


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx_reredirects")
    app.add_config_value("moved", {}, "html")
    app.connect("config-inited", redirect_pages)
    app.connect("doctree-resolved", keep_anchors)
    app.connect("html-page-context", redirect_anchors)
    app.connect("html-collect-pages", check_targets)
    return {"parallel_read_safe": True}

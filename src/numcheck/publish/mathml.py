"""Writes math as MathML, which browsers draw with no script and no network."""

from __future__ import annotations

import re

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

logger = logging.getLogger("numcheck")


def _mathml(tex: str, node: nodes.Element, display: bool) -> str:
    upright = re.sub(
        r"(\\text\{[^{}]*\})|\b([A-Z]{2,})(?![a-zA-Z])", lambda m: m[1] or rf"\text{{{m[2]}}}", tex
    )
    markup = convert(
        re.sub(r"\d+(?:\{,\}\d{3})+", lambda m: rf"\text{{{m[0].replace('{,}', ',')}}}", upright)
    )
    # The converter passes a misspelt command through, and garbles alignment, without a word.
    if "\\" in markup or re.search(r"&|\\\\", tex):
        logger.warning("cannot write %r as MathML; drop any & and \\\\", tex, location=node)
    # Browsers treat <mtext> as blank space, and then drop the gaps around the operators beside it.
    markup = markup.replace("<mtext>", '<mi mathvariant="normal">').replace("</mtext>", "</mi>")
    return markup.replace('display="inline"', f'displaystyle="{str(display).lower()}"')


def _links(tex: str) -> list[str]:
    """Split before each = or ≈ outside braces."""
    signs = (m.start() for m in re.finditer(r"=|\\approx", tex))
    cuts = [i for i in signs if tex.count("{", 0, i) == tex.count("}", 0, i)]
    return [tex[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True) if tex[a:b].strip()]


def inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(_mathml(node.astext(), node, display=False))
    raise nodes.SkipNode


def block(writer: HTML5Translator, node: nodes.math_block) -> None:
    """One element for each link of a chain, so that it can wrap on a narrow screen."""
    links = "".join(_mathml(link, node, display=True) for link in _links(node.astext()))
    writer.body.append(writer.starttag(node, "div", "", CLASS="chain") + links + "</div>\n")
    raise nodes.SkipNode

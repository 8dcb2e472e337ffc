"""HTML, as a page of its own or as part of a notebook. The figures are inline SVG."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from ..document import Paragraph, Section, Table

if TYPE_CHECKING:
    from jinja2 import Environment


def as_page(sections: Sequence[Section], title: str, subtitle: str) -> str:
    template = _templates().get_template("page.html")
    page = template.render(sections=sections, title=title, subtitle=subtitle)
    # In plain ASCII, the page reads the same whichever encoding it is saved in.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def as_fragment(sections: Sequence[Section]) -> str:
    fragment = _templates().get_template("notebook.html").render(sections=sections)
    # Notebooks would typeset a name's $…$ as math: alone in an element, a sign opens nothing.
    return re.sub(r"[$\\](?![^<>]*>)", r"<span>\g<0></span>", fragment)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("fourfold.evaluation.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.tests["paragraph"] = lambda block: isinstance(block, Paragraph)
    templates.tests["table"] = lambda block: isinstance(block, Table)
    return templates

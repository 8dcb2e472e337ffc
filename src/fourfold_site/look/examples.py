"""The `{example}` directive, which adds its content to an entry of the API reference.

A docstring holds an entry's example. This adds what a docstring cannot: the figure that it draws.
"""

from __future__ import annotations

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from numcheck.markup import Block

logger = logging.getLogger(__name__)


class Example(Block):
    """The argument is a name on the same page, such as `Counts.recall`."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        content = self.parse_content_to_nodes()
        return self.located(nodes.container("", *content, example_of=self.arguments[0]))


class PlaceExamples(SphinxTransform):
    default_priority = 220  # before the page is checked, so that code runs in the order shown

    def apply(self, **kwargs: Any) -> None:
        signatures = self.document.findall(addnodes.desc_signature)
        entries = {x["fullname"]: x.parent for x in signatures if "fullname" in x}
        for example in [x for x in self.document.findall(nodes.container) if "example_of" in x]:
            if (name := example["example_of"]) not in entries:
                logger.warning("this page has no entry for %s", name, location=example)
                continue
            example.parent.remove(example)
            body = next(entries[name].findall(addnodes.desc_content))
            members = body.first_child_matching_class(addnodes.index)  # a class's come after it
            at = len(body) if members is None else members
            body[at:at] = example.children


def hide_private_arguments(app: Sphinx, *entry: Any) -> tuple[str, str] | None:
    *_, signature, returns = entry
    return (re.sub(r", _\w+=[^,)]*", "", signature), returns) if signature else None


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("example", Example)
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-signature", hide_private_arguments)
    app.add_transform(PlaceExamples)
    return {"parallel_read_safe": True}

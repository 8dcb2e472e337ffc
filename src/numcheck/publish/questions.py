"""Exercises that unfold. They need no script, so they work by keyboard, touch and in print."""

from __future__ import annotations

from docutils import nodes

from ..markup import Block, details, summary


class Answer(Block):
    def run(self) -> list[nodes.Node]:
        body = self.parse_content_to_nodes()
        return self.located(details("", summary("", "Answer"), *body, classes=["answer"]))


class Question(Block):
    """A question, then a definition list of choices, whose reasons begin "Yes" or "No"."""

    def run(self) -> list[nodes.Node]:
        *question, choices = self.parse_content_to_nodes() or [nodes.Element()]
        box = nodes.container("", *question, classes=["question"])
        verdicts = []
        for item in choices.children if isinstance(choices, nodes.definition_list) else []:
            term, reason = item.children[0], item.children[-1]
            verdicts.append(reason.astext().split()[0].rstrip(".,:"))
            label = summary("", "", *term.children)
            label.source, label.line = term.source, term.line
            kind = "right" if verdicts[-1] == "Yes" else "wrong"
            box += details("", label, *reason.children, classes=["choice", kind])
        if verdicts.count("Yes") != 1 or set(verdicts) != {"Yes", "No"}:
            box["malformed"] = 'a question needs one reason that begins "Yes", and the rest "No"'
        return self.located(box)

"""The recipes for text."""

from pathlib import Path

import numpy as np
import seqeval.metrics
from cases import Case, job
from inputs import labels

ROOT = Path(__file__).parents[3]


def recipe(name, function):
    """The code of a recipe, up to the block that defines this function."""
    page = (ROOT / f"docs/recipes/{name}.md").read_text("utf-8")
    blocks = [part.split("```")[0] for part in page.split("```python\n")[1:]]
    last = next(i for i, block in enumerate(blocks) if f"def {function}(" in block)
    return "\n".join(blocks[: last + 1])


@job("Entity F1 from tags, by the recipe", rows=(200, 5_000), tokens=(5, 40), draws=3)
def entities(rng, rows, tokens):
    kinds = [[f"B-{kind}", end] for kind in ("PER", "LOC", "ORG") for end in (f"I-{kind}", "O")]
    pairs = np.array([["O", "O"]] * 24 + kinds)
    sides = labels(rng, tokens // 2 * rows, len(pairs))
    a, p = (pairs[side].reshape(rows, -1).tolist() for side in sides)
    code = compile(recipe("entities", "count_entities"), "entities", "exec")

    def ours():
        exec(code, names := {})  # afresh, so that no run gains from the recipe's cache
        return names["count_entities"](a, p).micro.f1

    return Case(ours, {"seqeval": lambda: seqeval.metrics.f1_score(a, p)})

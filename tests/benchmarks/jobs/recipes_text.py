"""The recipes for text."""

import nervaluate
import numpy as np
import seqeval.metrics
from cases import Case, grows, job
from inputs import labels, saved
from seqeval.metrics.sequence_labeling import get_entities
from seqscore.conll import LineSpec, ingest_conll_file
from seqscore.scoring import compute_scores

from fourfold.recipes import count_conll, count_entities, count_spans

TYPES = ["PER", "LOC", "ORG"]


def tagged(rng, rows, tokens):
    """The actual and the predicted tags of each sentence."""
    kinds = [[f"B-{kind}", end] for kind in TYPES for end in (f"I-{kind}", "O")]
    pairs = np.array([["O", "O"]] * 24 + kinds)
    sides = labels(rng, tokens // 2 * rows, len(pairs))
    return [pairs[side].reshape(rows, -1).tolist() for side in sides]


@job("Entity F1 from tags", rows=(200, 20_000), tokens=(5, 40), draws=3)
def entities(rng, rows, tokens):
    a, p = tagged(rng, rows, tokens)
    peers = {"seqeval": lambda: seqeval.metrics.f1_score(a, p)}
    return Case(lambda: count_entities(a, p).micro.f1, peers)


grows("Entity F1 from tags", entities, 5_000, tokens=20)


@job(
    "Entity F1 from spans",
    rows=(200, 10_000),
    draws=3,
    note="nervaluate also scores three kinds of partial match.",
)
def spans(rng, rows):
    sides = [list(map(get_entities, side)) for side in tagged(rng, rows, 20)]
    a, p = ([[(start, end, kind) for kind, start, end in row] for row in side] for side in sides)
    keys = "label", "start", "end"
    dicts = [[[dict(zip(keys, x, strict=True)) for x in row] for row in side] for side in sides]

    def theirs():
        return nervaluate.Evaluator(*dicts, TYPES, "dict").evaluate()["overall"]["strict"].f1

    return Case(lambda: count_spans(a, p).micro.f1, {"nervaluate": theirs})


@job(
    "Entity F1 from CoNLL files",
    rows=(200, 5_000),
    tokens=(5, 40),
    draws=3,
    note="seqeval reads no files, so a few lines of Python split them for it, with no checks.",
)
def conll(rng, rows, tokens):
    def text(side):
        return "\n".join("".join(f"w{i} {tag}\n" for i, tag in enumerate(row)) for row in side)

    paths = [saved(text(side)) for side in tagged(rng, rows, tokens)]

    def by_seqeval():
        files = [path.read_text("utf-8").split("\n\n") for path in paths]
        tags = [[[line.split()[-1] for line in s.splitlines()] for s in file] for file in files]
        return seqeval.metrics.f1_score(*tags)

    def by_seqscore():
        options = {"ignore_document_boundaries": False, "allow_comment_lines": False}
        a, p = (ingest_conll_file(x, "BIO", "utf-8", LineSpec(0, -1), **options) for x in paths)
        return float(compute_scores(p, a)[0].f1)

    peers = {"seqeval": by_seqeval, "seqscore": by_seqscore}
    return Case(lambda: count_conll(*paths).micro.f1, peers)

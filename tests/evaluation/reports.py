"""Reports that are hard to lay out."""

from functools import cache

import numpy as np

from fourfold import evaluate

NAMES = [
    *[
        "a|b",
        "_x_",
        "*y*",
        "5% & #1",
        "<b>hi</b>",
        "&lt;",
        "[a](b)",
        "`c`",
        "a\\|b",
        "d\\",
        "~~e~~",
    ],
    *["007", "[18, 30)", r"\input{x}", "$x^2$", "a--b", '"q" {{ 1 }}', "www.a.org", "café"],
    "models/2026-11-03/GRADIENT_BOOSTING_with_wide_features_v12.final",
]


@cache
def hostile():
    """These names are its segments and classes, and some are its models and its column's name."""
    rng = np.random.default_rng(0)
    actual = rng.choice(NAMES, 4000)
    models = {
        name: np.where(rng.random(4000) < 0.5 + 0.1 * skill, actual, rng.choice(NAMES, 4000))
        for skill, name in enumerate([NAMES[4], NAMES[-1], NAMES[12]])
    }
    return evaluate(actual, models, labels=NAMES, by={"<i>$_": rng.choice(NAMES, 4000)})


@cache
def scored():
    rng = np.random.default_rng(0)
    actual = rng.random(20_000) < 0.1
    scores = {name: rng.normal(skill * actual) for name, skill in (("old", 1.5), ("new", 2))}
    options = {"by": rng.integers(40, size=20_000), "weights": rng.uniform(10, 900, 20_000)}
    return evaluate(actual, scores=scores, threshold=1, costs={"fp": 10, "fn": 250}, **options)


def large_matrix():
    actual = np.arange(240) % 12
    return evaluate(actual, np.where(np.arange(240) % 7, actual, 3), times=[100_000] * 240)

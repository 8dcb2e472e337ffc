"""Stores results of every kind, and their records, as release 0.3.0 writes them.

Run it with that release (commit da8719f) on the path. The tests also call `results` with today's
package, for a twin of each stored result. It makes all that 0.2 did, and what 0.3 added.
"""

import json
import math
import pickle
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from fourfold import Confusion, Counts, Sweep, compare, difference

HERE = Path(__file__).parent
EARLIER = SimpleNamespace(**runpy.run_path(str(HERE.parent / "0.2" / "make.py")))
ROW, REAL, ACTUAL, PREDICTED = EARLIER.ROW, EARLIER.REAL, EARLIER.ACTUAL, EARLIER.PREDICTED
SOME_UNSCORED = np.where(ROW % 7 == 0, -math.inf, EARLIER.SCORES)
record = EARLIER.record


def additions(drawn):
    # The second sample has groups of its own, so the two are independent.
    elsewhere = drawn | (
        {"groups": [f"new {g}" for g in drawn["groups"]]} if "groups" in drawn else {}
    )
    counts = Counts.from_labels(REAL, PREDICTED == "a", **drawn)
    rival = Counts.from_labels(REAL, EARLIER.RIVAL == "a", **elsewhere)
    matrix = Confusion.from_labels(ACTUAL, PREDICTED, **drawn)
    rival_matrix = Confusion.from_labels(ACTUAL, EARLIER.RIVAL, **elsewhere)
    sweep = Sweep.from_scores(REAL, SOME_UNSCORED, **drawn)
    return {
        "rescaled counts": counts.at_prevalence(0.02),
        "swapped rescaled counts": counts.at_prevalence(0.02).swapped(),
        "recall difference": difference(counts, rival, metric="recall"),
        "macro difference": difference(matrix, rival_matrix, metric="macro.f1", confidence=0.9),
        "sweep with unscored cases": sweep,
        "cut with unscored cases": sweep.at(0.35),
    }


def with_a_tiny_class():
    actual = np.array(["a"] * 100 + ["b"] * 100 + ["rare"])
    rows = np.arange(len(actual))
    better, worse = (np.where(rows % every == 1, "a", actual) for every in (50, 3))
    return compare(actual, better, worse, metric="macro.f1")


def results():
    found = EARLIER.results() | {
        f"{how} {kind}": result
        for how, drawn in EARLIER.DRAWN.items()
        for kind, result in additions(drawn).items()
    }
    women, men = Counts(tp=56, fp=9, fn=14), Counts(tp=48, fp=7, fn=32)
    unscored = Sweep.from_scores([1, 1, 0, 1, 1], [0.9, 0.9, 0.2, -math.inf, -math.inf])
    return found | {
        "infinite likelihood ratio": Counts(tp=6, fp=0, fn=4, tn=90),
        "weighted elsewhere": Counts(tp=6.5, fp=2, fn=4),
        "difference with no negatives": difference(women, men, metric="fbeta", beta=2),
        "tiny class": with_a_tiny_class(),
        "choice that flags unscored cases": unscored.best_f1(),
        "sweep of unscored cases alone": Sweep.from_scores([1, 0], [-math.inf, -math.inf]),
        "likelihood ratio interval": found["plain counts"].interval("positive_likelihood_ratio"),
    }


if __name__ == "__main__":
    fresh, used = results(), results()
    for result in used.values():
        str(result)  # fills the attributes that are cached
    records = {name: record(result) for name, result in used.items()}
    (HERE / "results.pickle").write_bytes(pickle.dumps({"fresh": fresh, "used": used}))
    (HERE / "records.json").write_text(json.dumps(records) + "\n", "utf-8")
    first = pickle.loads((HERE.parent / "0.1" / "results.pickle").read_bytes())["fresh"]
    stored_again = {name: result for name, result in first.items() if "label sets" in name}
    (HERE / "stored_again.pickle").write_bytes(pickle.dumps(stored_again))

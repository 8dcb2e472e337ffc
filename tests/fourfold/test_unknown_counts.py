"""A count that is left out is unknown, and so is whatever needs it."""

import json
import math
import pickle
from dataclasses import replace
from itertools import combinations

import matplotlib.pyplot as plt
import pytest
from scipy.stats import binomtest

from fourfold import Counts, difference, plot
from fourfold.formulas import METRICS

WHOLE = {"tp": 45, "fp": 5, "fn": 15, "tn": 935}
ALERTS = Counts(tp=90, fp=10)
SUBSETS = [cells for size in (1, 2, 3) for cells in combinations(WHOLE, size)]


@pytest.mark.parametrize("cells", SUBSETS, ids="-".join)
def test_a_metric_is_known_exactly_if_no_unknown_count_could_change_it(cells):
    given = {cell: WHOLE[cell] for cell in cells}
    part, whole = Counts(**given), Counts(**WHOLE)
    other = Counts(**{"tp": 7, "fp": 11, "fn": 13, "tn": 17} | given)
    record = json.loads(json.dumps(part.to_dict(), allow_nan=False))
    for name in METRICS:
        found = (getattr(part, name), *part.interval(name))
        stored = [record[name + end] for end in ("", "_low", "_high")]
        if getattr(other, name) == getattr(whole, name):
            assert list(found) == stored == [getattr(whole, name), *whole.interval(name)]
        else:
            assert all(map(math.isnan, found))
            assert stored == [None] * 3
    assert eval(repr(part)) == pickle.loads(pickle.dumps(part)) == part.swapped().swapped() == part
    assert part + whole == whole + part == Counts(**{cell: 2 * n for cell, n in given.items()})
    assert "nan" not in str(part) + part._repr_html_()
    assert len({part, whole, Counts(**given)}) == 2


def test_reviewed_alerts_give_a_precision_and_no_recall():
    wilson = binomtest(90, 100).proportion_ci(method="wilson")
    assert ALERTS.interval("precision") == pytest.approx(tuple(wilson))
    assert "recall undefined needs the unknown FN" in " ".join(str(ALERTS).split())
    assert all(map(math.isnan, [*ALERTS.interval("cost", fp=1, fn=5), ALERTS.fbeta(2)]))
    assert replace(ALERTS, fn=10).recall == 0.9
    assert difference(ALERTS, Counts(tp=50, fp=50), metric="precision").winner == "a"


def test_labels_in_which_nothing_was_cleared_lead_to_an_unknown_recall():
    report = " ".join(str(Counts.from_labels([1] * 90 + [0] * 10, [1] * 100)).split())
    assert "Every case was flagged" in report
    assert eval(report.rpartition("use ")[2].rstrip(".")) == ALERTS
    assert "Every case" not in str(Counts(tp=90, fp=10, fn=0, tn=1))


def test_what_needs_the_other_counts_is_refused():
    with pytest.raises(ValueError, match="give fn= and tn="):
        ALERTS.at_prevalence(0.5)
    assert replace(ALERTS, fn=10, tn=90).at_prevalence(0.5).precision == pytest.approx(0.9)
    with pytest.raises(ValueError, match="give all the counts to one Counts"):
        ALERTS + Counts(fn=10, tn=90)
    with pytest.raises(ValueError, match="count every batch alike"):
        ALERTS + Counts.from_labels([1, 0], [1, 1], weights=[2, 3])
    with pytest.raises(TypeError, match="at least one"):
        Counts()


def test_figures_show_what_is_unknown():
    assert "FN\nunknown" in [text.get_text() for text in plot.matrix(ALERTS).texts]
    assert "FN unknown" in [text.get_text() for text in plot.dots(ALERTS).texts]
    assert "recall undefined" in [text.get_text() for text in plot.bars({"a": ALERTS}).texts]
    assert "= 0.90" in [text.get_text() for text in plot.fraction(ALERTS, "precision").texts]
    with pytest.raises(ValueError, match="recall needs FN"):
        plot.fraction(ALERTS, "recall")
    plt.close("all")

"""The working that a checked number shows, and the tracer behind it. These need no browser."""

import html
import math
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

from fourfold import Counts
from fourfold.formulas import METRICS
from fourfold_site.look.reports import table
from fourfold_site.working.arithmetic import explain
from fourfold_site.working.statements import Stated, definitions
from fourfold_site.working.steps import figure
from fourfold_site.working.tables import open_numbers, worked
from fourfold_site.working.tracing import Leaf, Symbols, javascript

TEXT = "Filter A has a precision of 75%, and lets in 150."
CODE = """
from math import ceil
import numpy as np
from fourfold import Confusion, Counts, Sweep, compare

spam_a = Counts(tp=150, fp=50, fn=150, tn=650)
spam_b = Counts(tp=250, fp=150, fn=50, tn=550)
never = Counts(tp=0, fp=0, fn=5, tn=95)
pets = Confusion([[4, 1, 0], [1, 3, 0], [0, 1, 0]], labels=["dog", "cat", "<b>"])
scores = np.array([0.5, 0.25, 0.75, 1])
sweep = Sweep.from_scores([1, 0, 0, 1], scores)
verdict = compare([1, 0, 1, 1], [1, 0, 1, 0], [0, 0, 1, 0], metric="accuracy")
miss_cost, alarm_cost = 10, 2
break_even = alarm_cost / (alarm_cost + miss_cost)
found = Counts(tp=round(0.25 * 1_000), fp=0, fn=0)
low, high = spam_a.interval("recall")
rng = np.random.default_rng(0)
simulated = rng.random() * 4
"""
PRECISION = "true positives / (true positives + false positives)"
RECALL = "true positives / (true positives + false negatives)"


@pytest.fixture
def page():
    names = {}
    exec(CODE, names)
    return names


def plain(markup):
    markup = re.sub("<br>|<small>", " ", markup).replace("<sup>", "^").replace("<methods>", "")
    return html.unescape(re.sub("<[^>]*>", "", markup))


def lines(expression, page):
    return [*map(plain, explain(expression, page, definitions([CODE]), Stated([TEXT, CODE])))]


@pytest.mark.parametrize(
    ("expression", "last"),
    [
        ("spam_b.precision", f"precision = {PRECISION} = 250 / (250 + 150) = 0.625"),
        ("never.precision", f"precision = {PRECISION} = 0 / (0 + 0) is undefined"),
        ("1 - spam_a.precision", "1 − precision = 1 − 0.75 = 0.25"),
        ("spam_b.fp - spam_a.fp", "150 − 50 = 100"),
        ("pets['cat'].recall", f"recall = {RECALL} = 3 / (3 + 1) = 0.75"),
        (
            "pets.accuracy",
            "accuracy = correct predictions / all cases = (4 + 3 + 0) / 10 = 0.7"
            " Correct: 4 for dog, 3 for cat, 0 for <b>.",
        ),
        (
            "pets.macro.precision",
            "macro precision = sum of each class’s precision / number of classes"
            " = (0.8 + 0.6 + 0) / 3 ≈ 0.4667 Precision: 0.8 for dog, 0.6 for cat, 0 for <b>.",
        ),
        (
            "pets.kappa",
            "kappa = (accuracy − chance agreement) / (1 − chance agreement)"
            " = (0.7 − 0.45) / (1 − 0.45) ≈ 0.4545",
        ),
        ("break_even", "2 / (2 + 10) ≈ 0.1667"),
        ("found.tp", "0.25 × 1,000 = 250"),
        ("ceil(miss_cost / 4)", "10 / 4, rounded up = 3"),
        ("sum(scores)", "0.5 + 0.25 + 0.75 + 1 = 2.5"),
        (
            "low",
            "lower end of the confidence interval ≈ 0.4438 Method: Wilson. See the formula.",
        ),
        ("verdict.p_value", "p-value = 1 Method: exact McNemar test. See the formula."),
        (
            "spam_a.positive_likelihood_ratio",
            "positive likelihood ratio = recall / false positive rate = 0.5 / 0.07143 = 7",
        ),
        ("sweep.at(0.5).recall", f"recall = {RECALL} = 2 / (2 + 0) = 1"),
        (
            "verdict.difference",
            "difference in accuracy = accuracy of A − accuracy of B = 0.75 − 0.5 = 0.25",
        ),
        ("spam_a.precision > spam_b.precision", "0.75 > 0.625"),
    ],
)
def test_the_last_line_of_the_working_of(page, expression, last):
    assert lines(expression, page)[-1] == last


@pytest.mark.parametrize(
    "expression",
    [
        "miss_cost",
        "spam_a.tp",
        "pets.matrix[0, 1]",
        "len(scores)",
        "scores @ scores",
        "simulated",
        "2 * simulated",
        "sweep.average_precision",
        "miss_cost > alarm_cost",
    ],
)
def test_a_given_or_simulated_number_has_no_working(page, expression):
    assert lines(expression, page) == []


def test_a_part_that_the_page_never_states_gets_a_step_of_its_own(page):
    assert lines("1 - break_even", page) == ["2 / (2 + 10) ≈ 0.1667", "1 − 0.1667 ≈ 0.8333"]


def test_following_a_definition_draws_no_random_numbers(page):
    page["rng"] = rng = np.random.default_rng(1)
    lines("simulated", page)
    assert rng.random() == np.random.default_rng(1).random()


def test_a_definition_whose_parts_have_changed_is_not_shown(page):
    page["miss_cost"] = 50
    assert lines("break_even", page) == []


@pytest.mark.parametrize("name", ["spam_a", "sweep.best_f1()", "verdict"])
def test_every_interval_in_a_reports_tables_names_its_method(page, name):
    result, intervals = eval(name, page), []
    for markup in BeautifulSoup(result._repr_html_(), "html.parser")("table"):
        open_numbers(result, markup["class"][0], made := table(markup))
        found = [node for node in made.findall(worked) if " to " in node.astext()]
        assert len(found) == len(re.findall(r"\d to ", markup.get_text(" ")))
        intervals += found
    assert intervals
    assert all(re.search(r"Method: \w.*href", node["working"]) for node in intervals)


@pytest.mark.parametrize("metric", METRICS)
def test_a_reader_who_does_the_sum_gets_the_metric(metric):
    for cells in np.random.default_rng(0).integers(1, 5000, (20, 4)).tolist():
        cells = dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True))
        wanted = getattr(counts := Counts(**cells), metric)
        last = lines(f"c.{metric}", {"c": counts})[-1]
        shown = re.split("[=≈]", last)[2].translate(str.maketrans("×−", "*-", ","))
        by_hand = eval(shown.replace("√", "sqrt"), {"sqrt": math.sqrt})
        assert by_hand == pytest.approx(wanted, rel=2e-3, abs=1e-3)
        in_script = eval(javascript(getattr(Symbols(), metric)), {"Math": math, **cells})
        assert in_script == pytest.approx(wanted)


def test_brackets_keep_the_order_of_operations():
    x, y, z = Leaf(8, "x"), Leaf(4, "y"), Leaf(2, "z")
    for term in (x / (y / z), x / (y * z), x - (y + z), (x**z) ** y, (x + y) * z, Leaf(-3) ** z):
        assert eval(javascript(term), {"x": 8, "y": 4, "z": 2}) == term.value


@pytest.mark.parametrize("expression", ["pets.macro.recall", "pets.accuracy"])
def test_a_label_stays_text(page, expression):
    assert "&lt;b&gt;" in "".join(explain(expression, page))


@pytest.mark.parametrize(
    ("value", "text"),
    [(998_800, "998,800"), (2 / 3, "0.6667"), (0.999999, "0.999999"), (-0.1 - 0.2, "−0.3")],
)
def test_a_figure_never_passes_for_a_rounder_one(value, text):
    assert figure(value) == text

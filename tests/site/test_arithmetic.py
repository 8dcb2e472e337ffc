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
from fourfold_site.working.phrases import Phrases
from fourfold_site.working.program import Program
from fourfold_site.working.steps import figure
from fourfold_site.working.tables import open_numbers, worked
from fourfold_site.working.tracing import Leaf, Symbols, javascript
from fourfold_site.working.vocabulary import Unreadable, Vocabulary

TEXT = "Two spam filters, some pets, and a fair price at which to break even. The Brier score."
CODE = """
import numpy as np
from fourfold import Confusion, Counts, Sweep, compare

spam_a = Counts(tp=150, fp=50, fn=150, tn=650)
spam_b = Counts(tp=250, fp=150, fn=50, tn=550)
never = Counts(tp=0, fp=0, fn=5, tn=95)
lazy = Counts(tp=5, fp=95, fn=0, tn=0)  # the filter that flags everything
pets = Confusion([[4, 1, 0], [1, 3, 0], [0, 1, 0]], labels=["dog", "cat", "<b>"])
scores = np.array([0.5, 0.25, 0.75, 1])
sweep = Sweep.from_scores([1, 0, 0, 1], scores)
verdict = compare([1, 0, 1, 1], [1, 0, 1, 0], [0, 0, 1, 0], metric="accuracy")
miss_cost, alarm_cost = 10, 2
k = 5  # the length of the list
tmp = 3
break_even = alarm_cost / (alarm_cost + miss_cost)
p, r = spam_a.precision, spam_a.recall
low, high = spam_a.interval("recall")
chance = sum(pets[x].positives * pets[x].flagged for x in pets) / pets.total**2
rng = np.random.default_rng(0)
fair_price = rng.integers(1, 2) * 4
brier_scores = {"raw_model": 0.25}

def mean(c):
    both = c.precision + c.recall
    return both / 2

def around(rate):
    return rate - 0.1, rate + 0.1

lower, upper = around(r)
shares = {x: pets[x].positives / pets.total for x in pets}
"""
PRECISION = "true positives / (true positives + false positives)"
RECALL = "true positives / (true positives + false negatives)"


@pytest.fixture
def page():
    names = {}
    exec(CODE, names)
    return Phrases(names, Vocabulary(TEXT), Program([CODE]))


def plain(markup):
    markup = re.sub("<br>|<small>", " ", markup).replace("<sup>", "^")
    return html.unescape(re.sub("<[^>]*>", "", markup))


def lines(expression, page):
    return [plain(line) for line in explain(expression, page).lines]


@pytest.mark.parametrize(
    ("expression", "last"),
    [
        ("spam_b.precision", f"precision = {PRECISION} = 250 / (250 + 150) = 0.625"),
        ("never.precision", f"precision = {PRECISION} = 0 / (0 + 0) is undefined"),
        ("1 - spam_a.precision", "1 − precision = 1 − 0.75 = 0.25"),
        ("spam_a.tp", "true positives = 150"),
        (
            "spam_b.fp - lazy.fp",
            "false positives (spam B) − false positives (filter that flags everything)"
            " = 150 − 95 = 55",
        ),
        ("pets['cat'].recall", f"recall (cat) = {RECALL} = 3 / (3 + 1) = 0.75"),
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
        (
            "chance",
            "chance = sum of (actual positives × predicted positives) over all 3 / (all cases)^2"
            " = (5 × 5 + 4 × 5 + 1 × 0) / 10^2 = 0.45",
        ),
        (
            "break_even",
            "break even = alarm cost / (alarm cost + miss cost) = 2 / (2 + 10) ≈ 0.1667",
        ),
        ("mean(spam_a)", "mean = (precision + recall) / 2 = (0.75 + 0.5) / 2 = 0.625"),
        ("p * r", "precision × recall = 0.75 × 0.5 = 0.375"),
        ("low", "lower end of the 95% confidence interval for recall ≈ 0.4438"),
        ("k", "length of the list = 5 This is given, and not worked out."),
        ("brier_scores['raw_model']", "Brier scores (raw model) = 0.25"),
        (
            "spam_a.positive_likelihood_ratio",
            "positive likelihood ratio = recall / false positive rate = 0.5 / 0.07143 = 7",
        ),
        ("shares['cat']", "shares (cat) = actual positives / all cases = 4 / 10 = 0.4"),
        ("upper", "upper = recall + 0.1 = 0.5 + 0.1 = 0.6"),
        ("len(scores)", "number of scores = 4"),
        (
            "np.mean(scores)",
            "mean of scores = sum of the values / number of values"
            " = (0.5 + 0.25 + 0.75 + 1) / 4 = 0.625",
        ),
        (
            "(scores > 0.5).mean()",
            "cases where scores is greater than 0.5 / all cases = 2 / 4 = 0.5",
        ),
        ("sweep.at(0.5).recall", f"recall (at a threshold of 0.5) = {RECALL} = 2 / (2 + 0) = 1"),
        (
            "verdict.difference",
            "difference in accuracy = accuracy of A − accuracy of B = 0.75 − 0.5 = 0.25",
        ),
        (
            "spam_a.precision > spam_b.precision",
            "precision (spam A) is greater than precision (spam B): 0.75 is greater than 0.625",
        ),
        (
            "abs(pets.weighted.recall - pets.accuracy) < 1e-12",
            "weighted recall equals accuracy: 0.7 equals 0.7",
        ),
    ],
)
def test_the_last_line_of_the_working_of(page, expression, last):
    assert lines(expression, page)[-1] == last


@pytest.mark.parametrize(
    ("expression", "code"),
    [("2 * tmp", "tmp"), ("never.fn - spam_a.fn", "never"), ("scores @ scores", "scores @ scores")],
)
def test_code_with_no_words_is_refused(page, expression, code):
    with pytest.raises(Unreadable) as refusal:
        explain(expression, page)
    assert refusal.value.code == code


def test_following_a_definition_draws_no_random_numbers(page):
    page.names["rng"] = rng = np.random.default_rng(1)
    page.program.definitions["fair_price"] += Program(["x = rng.random()"]).definitions["x"]
    assert lines("fair_price", page) == ["fair price = 4 This is a result of the page’s code."]
    assert rng.random() == np.random.default_rng(1).random()


def test_a_definition_whose_parts_have_changed_is_not_shown(page):
    page.names["miss_cost"] = 99
    assert lines("break_even", page) == ["break even ≈ 0.1667 This is a result of the page’s code."]


@pytest.mark.parametrize("name", ["spam_a", "never", "pets", "sweep", "sweep.best_f1()", "verdict"])
def test_every_number_in_a_reports_tables_opens(page, name):
    result = eval(name, page.names)
    for markup in BeautifulSoup(result._repr_html_(), "html.parser")("table"):
        made = table(markup)
        open_numbers(result, markup["class"][0], made)
        cells = [
            cell.text
            for cell in markup("td")
            if re.fullmatch(r"-?\d[^a-su-z]*", cell.text.replace(" to ", ""))
        ]
        opened = " ".join(node.astext() for node in made.findall(worked) if node["working"])
        assert cells
        assert all(cell in opened for cell in cells)


@pytest.mark.parametrize("metric", METRICS)
def test_a_reader_who_does_the_sum_gets_the_metric(page, metric):
    for cells in np.random.default_rng(0).integers(1, 5000, (20, 4)).tolist():
        cells = dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True))
        wanted = getattr(counts := Counts(**cells), metric)
        last = lines(f"c.{metric}", Phrases({"c": counts}, page.vocabulary, page.program))[-1]
        shown = re.split("[=≈]", last)[2].translate(str.maketrans("×−", "*-", ","))
        by_hand = eval(shown.replace("√", "sqrt"), {"sqrt": math.sqrt})
        assert by_hand == pytest.approx(wanted, rel=2e-3, abs=1e-3)
        in_script = eval(javascript(getattr(Symbols(), metric)), {"Math": math, **cells})
        assert in_script == pytest.approx(wanted)


def test_brackets_keep_the_order_of_operations():
    x, y, z = Leaf(8, "x"), Leaf(4, "y"), Leaf(2, "z")
    for term in (x / (y / z), x / (y * z), x - (y + z), (x**z) ** y, (x + y) * z, Leaf(-3) ** z):
        assert eval(javascript(term), {"x": 8, "y": 4, "z": 2}) == term.value


@pytest.mark.parametrize("expression", ["pets['<b>'].recall", "pets.accuracy", "pets.matrix[2, 1]"])
def test_a_label_stays_text(page, expression):
    assert "&lt;b&gt;" in "".join(explain(expression, page).lines)


@pytest.mark.parametrize(
    ("value", "text"),
    [(998_800, "998,800"), (2 / 3, "0.6667"), (0.999999, "0.999999"), (-0.1 - 0.2, "−0.3")],
)
def test_a_figure_never_passes_for_a_rounder_one(value, text):
    assert figure(value) == text

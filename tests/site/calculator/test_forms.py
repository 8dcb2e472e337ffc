"""The forms for counts, sample sizes and comparisons, as readers use them."""

import io
import math
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from fourfold import Counts

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def test_an_empty_box_is_unknown_and_totals_stand_in_for_counts(calculator):
    ask = calculator("counts")
    for known in {"tp": 45, "fp": 5}, {"tp": 45, "flagged": 50}, {"fp": 5, "flagged": 50}:
        answer = ask(**known)
        assert list(answer.results) == ["precision"]
        assert answer.sentence == (
            "90% of the flagged cases are really positive. This is the precision, and its 95% "
            "confidence interval is 79% to 96%."
        )
        assert answer.run()["printed"].startswith("precision 0.9 Interval(low=0.786")
    whole = ask(tp=843, positives="2,552", flagged="6 971", total=38455)
    assert whole.run()["counts"] == Counts(tp=843, fp=6128, fn=1709, tn=29775)
    assert ask(tp=5).state == ask().state == "waiting"


def test_what_cannot_be_right_is_named(calculator):
    ask = calculator("counts")
    for settings, words in [
        ({"fn": "-3"}, "“False negatives” cannot be negative"),
        ({"fn": "1.000"}, "whole number"),
        ({"fn": "1,00"}, "whole number"),
        ({"fn": "9" * 30}, "too large"),
        ({"tp": 51, "flagged": 50}, "true positives (51) cannot be more than all flagged cases"),
        ({"tp": 4, "fp": 5, "flagged": 10}, "must add up to"),
        ({"tp": 30, "tn": 30, "total": 50}, "cannot be more than all cases"),
        ({"prevalence": "120"}, "below 100"),
    ]:
        answer = ask(**settings)
        assert (answer.state, answer.results) == ("problem", {})
        assert words in answer.sentence


def test_a_percentage_below_one_is_settled_by_a_tap(calculator):
    ask = calculator("counts")
    answer = ask(tp=9, fn=1, fp=5, tn=95, prevalence="0.5")
    assert (answer.choices, answer.results) == (["0.5%", "50%"], {})
    assert "Where 0.5% of cases are positive" in ask.then("0.5%").sentence


def test_a_number_never_changes_its_meaning_with_the_metric(calculator):
    plan = calculator("planning")
    before = plan(expected=60, margin=5, share=1)
    assert plan.then(metric="specificity").results == {"cases": [369]}
    assert plan.then(metric="recall") == before

    ask = calculator("comparing", "?metric=recall&both=120&only_a=6&only_b=16&neither=19")
    assert "The recall is 78.3% for A and 84.5% for B" in ask.then().sentence
    for metric in "accuracy", "specificity", "f1":
        assert ask.then(metric=metric).state == "waiting"
    before = ask(cases="different", metric="recall", a_right=4, a_cases=9, b_right=5, b_cases=9)
    assert ask.then(metric="precision").state == "waiting"
    assert ask.then(metric="recall") == before


def test_extreme_numbers_read_well(calculator):
    equal = calculator("comparing")(
        cases="different", a_right=500, a_cases=1000, b_right=50, b_cases=100
    )
    assert "(p > 0.999)" in equal.sentence
    assert calculator("planning")(expected=50, margin=99).sentence.startswith(
        "You need 1 positive case."
    )


@pytest.mark.parametrize("name", ["counts", "spreadsheet", "planning", "comparing"])
@pytest.mark.parametrize("by", [pytest.param("touch", marks=pytest.mark.chromium), "keyboard"])
def test_each_question_is_answered_on_a_phone(calculator, name, by):
    def press(element):
        return element.tap() if by == "touch" else element.press("Enter")

    page = calculator(name, **PHONE).page
    press(page.get_by_role("button", name="Show an example"))
    if name == "spreadsheet":
        press(page.get_by_role("button", name="Compare"))
    expect(page.locator(".headline")).to_have_attribute("data-state", "answer")
    press(page.get_by_text("The same in Python"))
    expect(page.locator(".calculator pre").first).to_contain_text("from fourfold")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page.get_by_role("button", name="Clear", exact=True))
    expect(page.locator(".headline")).to_have_attribute("data-state", "waiting")


def test_the_address_keeps_what_was_typed_and_is_read_as_text(calculator):
    page = calculator("counts", "?" + urlencode({"tp": "<img src=x>", "confidence": 7})).page
    expect(page.locator(".headline")).to_contain_text("<img src=x>")
    expect(page.locator("[name=tp]")).to_have_attribute("aria-invalid", "true")
    page.locator("[name=tp]").fill("7")
    page.evaluate("location.hash = 'form'")
    page.locator("[name=fn]").fill("1,000")
    page.go_back()
    page.wait_for_url("**/*fn=1%2C000")
    page.reload()
    expect(page.locator("[data-result=recall]")).to_contain_text("7 over 7 + 1,000")
    expect(page.locator(".missing")).to_contain_text("false positives would add precision")


def test_the_arithmetic_shown_gives_the_value_shown(calculator):
    page = calculator("counts", "?tp=7&fp=3&fn=11&tn=29").page
    counts, cards = Counts(tp=7, fp=3, fn=11, tn=29), page.locator(".metric").all()
    signs = str.maketrans({"×": "*", "−": "-", "√": "sqrt"})
    assert cards
    for card in cards:
        top, bottom = card.locator(".quotient").last.text_content().translate(signs).split(" over ")
        value = eval(f"({top}) / ({bottom})", {"sqrt": math.sqrt})
        assert value == pytest.approx(getattr(counts, card.get_attribute("data-result")))


@pytest.mark.chromium
def test_it_prints_the_readers_counts_and_results(calculator):
    page = calculator("counts", "?tp=7123&fp=3456&fn=1189&tn=29017").page
    text = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    for printed in ("7123", "29017", "3,456", "67.3%"):
        assert printed in text


@pytest.mark.chromium
def test_results_are_copied_with_one_number_to_a_cell(calculator):
    page = calculator("counts", "?tp=45&fp=5").page
    page.get_by_role("button", name="Copy the results").click()
    expect(page.locator(".takeaway small")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").splitlines()[:2] == [
        "Metric\tValue\tLower 95% limit\tUpper 95% limit\tMethod",
        "Precision\t90.0%\t78.6%\t95.7%\tWilson",
    ]

"""Fills in the calculator's forms, and reads their answers."""

import io
from contextlib import redirect_stdout
from dataclasses import dataclass

import numpy as np
import pytest

PAGES = {
    "counts": "reference/calculator.html",
    "spreadsheet": "calculator/spreadsheet.html",
    "planning": "calculator/sample-size.html",
    "comparing": "calculator/compare.html",
}
# Each step sets a control, as [name, value], or presses the button whose text contains it.
FILL = """steps => {
    const form = document.querySelector("form.calculator");
    for (const step of steps) {
        if (typeof step === "string") {
            const buttons = [...form.querySelectorAll(".choices button, .buttons button")];
            const button = buttons.findLast(b => b.textContent.includes(step));
            if (!button) throw Error(`no ${step}: ${form.querySelector(".headline").textContent}`);
            button.click();
            continue;
        }
        const decision = form.querySelector(`[data-decision="${step[0]}"]`);
        const control = decision ?? form.elements[step[0]];
        const option = decision && [...decision.options].find(o => o.text.includes(step[1]));
        control.value = decision ? option.value : step[1];
        control.dispatchEvent(new Event("input", { bubbles: true }));
    }
}"""
READ = """async () => {
    const form = document.querySelector("form.calculator");
    const all = selector => [...form.querySelectorAll(selector)];
    const codes = [];
    navigator.clipboard.writeText = async text => codes.push(text);
    for (const button of all(".python button")) button.click();
    delete navigator.clipboard.writeText;
    const results = all("[data-result]").map(x => x.dataset);
    return {
        state: form.querySelector(".headline").dataset.state,
        sentence: form.querySelector(".headline").textContent,
        choices: all(".choices button").map(x => x.textContent),
        notes: all(".notes li").map(x => x.textContent).join(" "),
        results: Object.fromEntries(results.map(x => [x.result, x.exact])),
        methods: Object.fromEntries(results.map(x => [x.result, x.method])),
        codes,
    };
}"""


@dataclass
class Answer:
    state: str
    sentence: str
    choices: list
    notes: str
    results: dict
    methods: dict
    codes: list

    def __post_init__(self):
        self.results = {name: list(map(float, x.split())) for name, x in self.results.items()}

    def run(self, code=0):
        """The names that its Python defines, with what it prints as `printed`."""
        names = {}
        with redirect_stdout(io.StringIO()) as printed:
            exec(self.codes[code], names)
        return names | {"printed": printed.getvalue()}

    def assert_shows(self, name, numbers, method=None):
        context = f"{name} in {self.sentence}\n{self.codes[0][-600:]}"
        np.testing.assert_allclose(self.results[name], numbers, 1e-6, 1e-8, err_msg=context)
        if method is not None and not np.isnan(numbers[0]):
            assert self.methods[name] == method, context

    def assert_measures(self, name, result, metric, confidence=0.95):
        interval = result.interval(metric, confidence)
        self.assert_shows(name, [getattr(result, metric), *interval], interval.method)

    def assert_compares(self, name, expected):
        numbers = [expected.difference, *expected.interval, expected.p_value]
        self.assert_shows(name, numbers, expected.method)


class Calculator:
    def __init__(self, page):
        self.page = page

    def __call__(self, **settings):
        """Start from an empty form."""
        return self.then("Clear", **settings)

    def then(self, *buttons, **settings):
        self.page.evaluate(FILL, [*buttons, *map(list, settings.items())])
        return Answer(**self.page.evaluate(READ))

    def paste(self, text, *buttons, **settings):
        self.page.evaluate(FILL, ["Clear", ["text", text]])
        return self.then(*buttons, **settings)


@pytest.fixture
def calculator(visit):
    def open_form(name, query="", **options):
        return Calculator(visit(PAGES[name] + query, **options))

    return open_form


@pytest.fixture
def hurried(calculator):
    """For many answers in a row: browsers limit how often a page may rewrite its address."""

    def open_form(name):
        form = calculator(name)
        form.page.evaluate("() => { history.replaceState = () => {} }")
        return form

    return open_form


@pytest.fixture
def sheet(calculator):
    return calculator("spreadsheet")


@pytest.fixture(scope="session")
def pasted():
    """Columns as the text that copying them gives."""

    def text(separator="\t", **columns):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        return "\n".join(separator.join(map(str, row)) for row in rows)

    return text

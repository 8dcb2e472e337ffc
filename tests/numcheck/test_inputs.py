"""Numbers that the text declares, and numbers that only hidden literals back."""

import pytest

SHARE = "Of {given}`2,470 = alerts <Police, 2018>`, {given}`2,297 = wrong` were wrong, "
SHARE += "or {num}`93% = wrong / alerts`."


def test_an_input_defines_its_name(build):
    assert build(SHARE).status == 0
    assert build(SHARE.replace("2,470", "3,470")).lines == [1]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("`twelve = x`", "12"),
        ("`100% = x`", "1.0"),
        ("`5 = x`%", "0.05"),
        ("`one in four = x`", "0.25"),
        ("`$1.5 = x` million", "1500000"),
        ("`20 ms = x`", "20"),
    ],
)
def test_set_up_may_use_an_input_that_comes_later(build, text, value):
    page = f"```{{setup}}\nassert repr(x) == {value!r}\n```\n{{given}}{text}"
    assert build(page).failures == []


def test_inputs_are_counted_apart_and_listed(build):
    result = build(SHARE + " {given}`170,000` came.", "numcheck_list_inputs = True", builder="html")
    assert "The build checked 1 number on this page. It took 3 inputs as given" in result.html
    assert 'title="Source: Police, 2018">2,470<' in result.html
    assert "3 declared inputs" in result.log
    assert "{given} 2,470 = alerts <Police, 2018>" in result.log


def test_plain_markdown_declares_an_input_in_a_comment(build):
    assert build("Of 40<!-- given = n -->, half is 20<!-- = n / 2 -->.").status == 0


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("{given}`5 = x`\n{given}`6 = x`", 2, "already given"),
        ("{given}`5 = c.tp`", 1, "plain name"),
        ("{given}`many = x` {num}`5 = x`", 1, "cannot read"),
        ("{given}`5 = x`\n```python\nx = 6\n```", 3, "another value"),
        ("{given}`5 = x`\n```python\nprint(x)\n```", 3, "NameError"),
        ("{given}`5 = x`\n```{setup}\nx += c.tp\n```", 3, "set-up changes x"),
    ],
)
def test_a_faulty_input_is_refused(build, body, line, message):
    [(_, found_line, found)] = build(body).failures
    assert (found_line, message in found) == (line, True)


def page_of(cases):
    """Each case has names of its own, and its role stands on every fourth line."""
    blocks = (
        f"```{{setup}}\n{code}\n```\n{role}\n".replace("X", f"x{i}")
        for i, (code, role) in enumerate(cases)
    )
    return "```pycon\n>>> from fractions import Fraction\n>>> xs = [3, 1, 4]\n```\n" + "".join(
        blocks
    )


HIDDEN_IN_SET_UP = [
    "X = 0.5",
    "X, Xy = 0.5, 2",
    "X, Xy = 0.5, sorted(xs, key=c.__dict__.get if False else None)",
    "X: float = 0.5",
    "[X] = [0.5]",
    "X = float('0.5')",
    "X = Fraction(1, 2)",
    "X = len('a') / len('ab')",
    "X = (lambda: 0.5)()",
    "Xs = []; Xs.append(0.5); X = Xs[0]",
    "Xs = {}; Xs['a'] = 0.5; X = Xs['a']",
    "for X in [0.5]: pass",
    "X = c.recall; X = 0.5",
    "exec('X = 0.5')",
    "globals()['X'] = 0.5",
    "X = SimpleNamespace(a=1, b=2, c=c); X = X.a / X.b",
    "X = [0.5, c.tp][0]",
    "X = 0.5 + 0 * max(xs)",
    "import statistics; X = 0.5 + 0 * statistics.correlation(xs, xs)",
]
HIDDEN_IN_A_ROLE = [
    "0.5 + 0 * c.tp",
    "0.2 + 0.3 + c.tp - c.tp",
    "c.tp / (2 * c.tp)",
    "0.5 if c else 1",
    "c and 0.5",
    "(0.5, c)[0]",
    "Fraction(1, 2)",
    "0.5 + 1e-12 * c.tp",
    "0.5 + 0 * len(xs)",
]
BACKED = [
    "c.fp / c.fn",
    "c.recall - 0.1",
    "round(c.tp / 1234, 1)",
    "min(c.recall, 0.5)",
    "sum(x > 3 for x in xs) / 2",
    "sum(x == 9 for x in xs) + 0.5",
    "next(n for n in range(10**12) if c.recall**n < 0.1) / 10",
    "len(set(xs)) / 6",
    "sum(x > c.recall for x in (c.precision, c.f1, c.recall, 0)) / 4",
]


def test_no_spelling_hides_a_literal(build):
    cases = [(code, "{num}`0.5 = X`") for code in HIDDEN_IN_SET_UP]
    cases += [("pass", f"{{num}}`0.5 = {expression}`") for expression in HIDDEN_IN_A_ROLE]
    failures = build(page_of(cases)).failures
    refused = {line for _, line, message in failures if "hidden from readers" in message}
    assert [case for i, case in enumerate(cases) if 8 + 4 * i not in refused] == []


def test_a_result_of_visible_data_may_use_constants(build):
    cases = [(f"X = {code}", f"{{num}}`0.5 = X` {{num}}`0.5 = {code}`") for code in BACKED]
    assert build(page_of(cases)).failures == []


def test_a_data_file_backs_a_number(build, tmp_path):
    (tmp_path / "times.txt").write_text("0.25", "utf-8")
    page = "```{setup}\nfrom pathlib import Path\nt = float(Path('times.txt').read_bytes())\n```\n"
    assert build(page + "{num}`0.5 = 2 * t`\n{num}`0.5 = 0.5 + 0 * t`").lines == [6]


@pytest.mark.parametrize(
    "use",
    [
        "```{equation} h\nTP = 9\n```",
        "```{equation}\n:where: x = 9 + 0 * c.tp\nx = 9\n```",
        "```{results}\n[['a'], [h.tp]]\n```",
        "{claim}`over 8 = h.tp > 8`",
    ],
)
def test_hidden_literals_back_no_equation_table_or_bound(build, use):
    [(_, _, message)] = build("```{setup}\nh = SimpleNamespace(tp=9)\n```\n" + use).failures
    assert "hidden from readers" in message


def test_a_general_formula_may_be_tried_on_a_hidden_example(build):
    page = "```{setup}\nh = SimpleNamespace(a=9, b=3)\n```\n```{equation} h\na = b^2\n```"
    assert build(page).failures == []


@pytest.mark.parametrize("code", ["c.x = 0.5", "setattr(c, 'x', 0.5)", "c.__dict__.update(x=0.5)"])
def test_set_up_cannot_plant_a_literal_in_a_shown_object(build, code):
    assert "set-up changes c" in build(f"```{{setup}}\n{code}\n```").failures[0][2]


def test_a_set_of_words_that_the_text_quotes_is_not_hidden(build):
    page = "```{setup}\nname = {'new', 'york'}\n```\nNew York has {num}`2 = len(name)` words."
    assert build(page).failures == []
    assert build(page.replace("New York", "It")).lines == [4]
    assert build(page.replace("{'new', 'york'}", "['new', 'new']")).lines == [4]


def test_a_library_backs_a_number(build):
    page = "```{setup}\nimport string\nletters = string.ascii_lowercase\n```\n"
    assert build(page + "{num}`13 = len(letters) / 2`").failures == []


def test_a_running_example_backs_a_number_only_if_some_page_shows_it(build, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "dice.py").write_text("throws = [2, 6]", "utf-8")
    page, conf = (
        "```{setup}\nthrows = [2, 6]\n```\n{num}`8 = sum(throws)`",
        "numcheck_examples = 'dice'",
    )
    assert "never see the example throws" in build(page, conf).failures[0][2]
    (tmp_path / "other.md").write_text("# Other\n```python\nthrows = [2, 6]\n```", "utf-8")
    assert build(page, conf).failures == []

"""Every place that a number can stand, and every way for it to be wrong."""

import pytest

# X marks a spot. Each is tried with a right claim, a wrong one and a bare number.
PLACES = {
    "paragraph": "Some `a\nb` *c\nd* and {num}`0.6 =\nc.recall`,\nthen X\nend",
    "heading": "text\n\n## About X",
    "table": "| a | b |\n|---|---|\n| c | d |\n| e | X |",
    "list": "1. a\n2. b\n   - c\n     X",
    "quote": "> a\n> b X",
    "link": "a\n[b\nX](https://example.org/1)",
    "footnote": "a[^n]\n\n[^n]: b\n    X\n\nc",
    "admonition": ":::{note}\n:class: wide\n\na\nX\n:::",
    "admonition title": ":::{admonition} On X\nbody\n:::",
    "nested": "::::{note}\na\n\n:::{tip}\nb\nX\n:::\n::::",
    "definition": "term\n: a\n  X",
    "table caption": ":::{table} On X\n| a |\n|---|\n| b |\n:::",
    "list table": ":::{list-table}\n* - a\n  - X\n:::",
    "dropdown title": "a\n\n:::{dropdown} On X\n:icon: code\nbody\n:::",
    "tab title": "::::{tab-set}\n:::{tab-item} a\nb\n:::\n:::{tab-item} On X\nc\n:::\n::::",
    "tab": "::::{tab-set}\n:::{tab-item} a\nb\nX\n:::\n::::",
    "card title": "::::{grid} 1 2 2 3\n:gutter: 2\n:::{grid-item-card} On X\nb\n:::\n::::",
    "card": "(step-2)=\n## A\n:::{card} a\n:link: step-2\n:link-type: ref\nb\nX\n:::",
    "glossary": ":::{glossary}\nterm\n  a {term}`term`\n  X\n:::",
    "after a reference": "(step-2)=\n## A\n{ref}`step-2`\nX",
    "caption": ":::{chart}\n:alt: a\n```python\nax.plot([0, 1])\n```\nb\nX\n:::",
    "alt": ":::{chart}\n:alt: a X\n```python\nax.plot([0, 1])\n```\nb\n:::",
}


@pytest.mark.parametrize("template", PLACES.values(), ids=PLACES)
def test_every_place_is_checked_at_its_true_line(build, template):
    line = template[: template.index("X")].count("\n") + 1
    assert build(template.replace("X", "{num}`75% = c.precision`")).status == 0
    wrong = build(template.replace("X", "{num}`76% = c.precision`"))
    message = "the text says 76%, but c.precision is 0.75; write 75%"
    assert (wrong.status, wrong.failures) == (1, [("index.md", line, message)])
    assert build(template.replace("X", "42x")).lines == [line]


def equation(tex, head=" c"):
    return f"```{{equation}}{head}\n{tex}\n```"


CHAIN = "\\text{precision} = \\frac{TP}{TP + FP}\n= \\frac{600}{600 + 200}\n= \\frac{3}{4} = 75\\%"
CHART = ":::{{chart}}\n:alt: a\n```python\n{}\n```\nb\n:::"
SERIES = r"AP = \sum_{k=1}^{n} (R_k - R_{k-1}) P_k"
STEPS = (
    "\n:where: AP = c.f1 / 2 + 0.5; n = 3 * c.f1; P = [1, c.f1]; R = {0: 0, 1: 0.5, 2: c.tp / 600}"
)
PASSES = [
    equation(SERIES + r"= 0.5 \times 1 + 0.5 \times 0.667 \approx 0.83", STEPS),
    equation(r"x = \sum_i \frac{g_i}{\log_2(i + 1)}", "\n:where: x = c.tp + 1; g = [c.tp, 0, 2]"),
    equation(r"x = TP \pm FN", " c\n:where: x = c.tp - c.fn, c.tp + c.fn"),
    equation(r"LR^+ = \max(\hat{p}, |-2|)", "\n:where: LR_plus = 3 * c.f1; p_hat = c.f1"),
    "F1 in float32, at <https://example.org/42>, since {lit}`1927`.",
    "{num}`three in four = c.precision`, {claim}`higher = c.precision > c.recall`",
    "−{num}`0.6 = -c.recall`, {num}`75 = c.precision`%, {num}`200 = c.fp`-{num}`400 = c.fn`",
    "{num}`undefined = c.tp * float('nan')`",
    "It was `tp=600`, or {lit}`` `v2 3` ``, or {lit}`$E = mc^2$`, with $F_1$ and $\\beta$.",
    "{num}`5 = later`\n\n```pycon\n>>> later = 5\n```\n\n"
    "```pycon\n>>> later = 6\n```\n{num}`6 = later`",
    "```{setup}\nh = c.tp / 2\n```\n{num}`300 = h`",
    "```python\nprint(c.tp)\nprint()\nprint(1)\n```\n\n```text\n600\n\n1\n```",
    "```\n>>> 1 / 0\nTraceback (most recent call last):\n  ...\n"
    "ZeroDivisionError: division by zero\n```",
    "```{code-block} sh\n:class: lit\npip install x==1.2\n```",
    equation(CHAIN),
    equation(
        r"F_1 = \frac{2TP}{2TP + FP + FN} = \frac{1200}{1200 + 600} = \frac{1200}{1400 + 400}."
    ),
    equation(r"\begin{aligned} TP &= 3 FP \\ &= 600 \end{aligned}"),
    "{num}`0.6 = c.tp` thousand, minus {num}`600 = -c.tp`, $F_{0.5}$",
    "```{setup}\ndef g(): return c.tp\n```\n```\n>>> c = type(c)(tp=5)\n```\n{num}`5 = g()`",
    "```{code-block} python\n:caption: a\nprint(c.tp)\n```\n```text\n600\n```",
    CHART.format("ax.bar_label(ax.bar([1], [1], color='0.5', ec='#123456'), fmt='%.2f')"),
    equation(
        "F_1 = \\frac{2 P\\,R}{P + R} \\approx 0.67", " c\n:where: P = c.precision; R = c.recall"
    ),
    equation(r"\text{recall} = \frac{600}{1000} = 60\%"),
    equation(r"\left( TP = 600 \right)"),
    equation(r"\begin{aligned} TP &= 600, \\ FP &= 200 \end{aligned}"),
    "With $FP = 0$, a share between 0 and 1, `x1` and `pos_label=0`.",
    "{num}`5 = max`, {num}`2 = len(input)`\n```\n>>> max, input = 5, 'ab'\n```",
    "```{setup}\nh = c.tp\n```\n{num}`600 = h`\n```\n>>> h = 600\n```",
    "```{results}\n[['F1'], *([i + 1] for i in (4, 5)), [f'{c.f1:.2f}']]\n```",
    equation("TP_a = 600", " {'a': c}"),
    equation("x = 3 F_1 \\approx 3 \\times 0.667 \\approx 2.0", " c\n:where: x = 3 * c.f1"),
    "```pycon\n>>> x = 3\n```\n$x^2 = 3^2 = 9$\n\n$$\nx + 1 = 4\n$$",
]
FAILS = [
    ("{num}`0.66 = c.f1`", 1, "write 0.67"),
    ("{num}`100% = 1 - 1 / c.tp`", 1, "write 99.8%"),
    ("{num}`0 = 1 / c.tp`", 1, "write 0.002"),
    ("a -{num}`0.6 = c.recall`", 1, "says -0.6"),
    ("a −**{num}`0.6 = c.recall`**", 1, "says -0.6"),
    ("{num}`0.6 = c.recall`%", 1, "write 60.0%"),
    ("**{num}`0.6 = c.recall`**%", 1, "write 60.0%"),
    ("{num}`600 = c.tp` million", 1, "says 600 million"),
    ("{num}`600 = c.tp`k", 1, "cannot read '600k'"),
    ("a\nb\nabout&nbsp;5", 3, "nothing checks"),
    ("<p>a < 0.99 and b > c</p>", 1, "nothing checks"),
    ("{abbr}`R (99 percent)`", 1, "nothing checks"),
    ("```{parsed-literal}\n>>> c.tp\n{num}`200 = c.fp`\n```", 3, "prints '600'"),
    ("```{dataset} d missing.csv\n```", 1, "could not be parsed"),
    ("```{equation} TP = 9\n```", 1, "could not be parsed"),
    ("```{results}\n[[c.tp], [c.tp, c.fp]]\n```", 2, "as many cells"),
    (equation("TP = TP / 2 FP"), 2, "cannot read"),
    (equation(r"TP = 600 \\ FP = 201"), 2, "write 200"),
    (equation(r"TP + FP + FN = 600 + 601"), 2, "601"),
    (CHART.format("ax.plot([1])\nax.set_title(f'{0.99:.0%}')"), 5, "in a label"),
    ("{num}`half = c.recall`", 1, "write 3/5"),
    ("{num}`75% = 3 / 4`", 1, "bare literal"),
    ("{num}`75% = float('0.75')`", 1, "bare literal"),
    ("{num}`75%`", 1, "= expression"),
    ("{num}`0 = c.tp * float('nan')`", 1, "write undefined"),
    ("{num}`1 = c.tp > 0`", 1, "bool, not a number"),
    ("{num}`1 = c.nope`", 1, "AttributeError"),
    ("{num}`1 = c.(`", 1, "SyntaxError"),
    ("{num}`1 = nope`", 1, "never defines nope"),
    ("{claim}`higher = c.recall > c.precision`", 1, "0.6 against 0.75"),
    ("{claim}`higher = c.recall`", 1, "write a comparison"),
    ("{claim}`higher = 2 > 1`", 1, "bare literal"),
    ("{claim}`over 50% = c.recall > 0.4`", 1, "holds no such number"),
    ("a\n`0.75`", 2, "nothing checks"),
    ("{num}`601 ms = c.tp`", 1, "write 600 ms"),
    ("{num}`600 millions = c.tp`", 1, "cannot read"),
    ("{num}`600 bn dollars = c.tp`", 1, "cannot read"),
    ("a\n![75% right](x.png)", 2, "nothing checks"),
    ('[a](https://example.org "75%")', 1, "nothing checks"),
    ('<div style="width: 3px">\n75%\n</div>', 2, "nothing checks"),
    ("```text\na\n0.75\n```", 3, "nothing checks"),
    ("```{toctree}\n:caption: All 10\n```", 2, "nothing checks"),
    ("```python\nx = 1\ny = 2  # gives 0.75\n```", 3, "in a comment"),
    ("```pycon\n>>> x = 1  # 75%\n```", 2, "in a comment"),
    ("```python\nprint(1)\n```\n```text\n2\n```", 5, "says '2', but the code prints '1'"),
    ("```python\nx = 1\nx.nope\n```", 3, "AttributeError"),
    ("```python\nraise SystemExit\n```", 2, "SystemExit"),
    *[
        (f"```{name}\n>>> c.tp\n601\n```", 3, "prints '600'")
        for name in ("", "text", "python", "sh", "{code-block} c")
    ],
    ("```{code-block} text\n:class: lit\n>>> c.tp\n601\n```", 4, "prints '600'"),
    ("- a\n\n      >>> c.tp\n      601", 4, "prints '600'"),
    ("```{eval-rst}\n>>> c.tp\n601\n```", 3, "prints '600'"),
    ("```pycon\n>>> c.tp\n```", 2, "prints '600'"),
    ("```pycon\n>>> c.tp  # doctest: +SKIP\n600\n```", 2, "options are refused"),
    ("```{setup}\nc = c.tp\n```", 2, "set-up changes c"),
    ("```{setup}\nh = c.tp\n```\n```pycon\n>>> h\n600\n```", 5, "NameError"),
    (equation(CHAIN.replace("75", "76")), 4, "write 75%"),
    (equation(CHAIN.replace("+ 200", "+ 201")), 3, "says 201, but FP is 200; write 200"),
    (equation(CHAIN.replace("{3}{4}", "{3}{5}")), 4, "says"),
    (equation("\\text{precision} = \\frac{TP}{TP + FP} = \\frac{300}{300 + 100}"), 2, "TP is 600"),
    (equation("\\text{precision} = \\frac{300}{400} = 0.75"), 2, "numbers put in"),
    (equation("\\text{precision} = \\frac{TP}{TP + FN}"), 2, "comes to 0.6"),
    (equation("x = 3 F_1 = 3 \\times 0.7 = 2.0", " c\n:where: x = 3 * c.f1"), 3, "comes to 2.1"),
    (equation("TP = 600", " c, type(c)(tp=1)"), 2, "write 1"),
    (equation("TP = 600", " c\n:where: TP = 6 * 100"), 3, "bare literal"),
    (equation("TP = \\binom{600}{1}"), 2, "cannot read this TeX"),
    ("a\n$\\frac{600}{800} = 0.75$", 2, "nothing ties"),
    ("$$\n\\frac12\n$$", 2, "cannot read"),
    ("$0.75$", 1, "nothing ties"),
    (CHART.format("ax.plot([1])\nax.set_title('75%')"), 5, "in a label"),
    (CHART.format("ax.plot([1])\nax.nope"), 5, "AttributeError"),
    (CHART.format("pass"), 4, "chart is empty"),
    ("a x1.98", 1, "nothing checks the number x1.98"),
    ("USD900", 1, "nothing checks the number USD900"),
    ("{num}`600 = c.tp` trillion", 1, "says 600 trillion"),
    ("{num}`9,000 = 44 * c.fp`", 1, 'write 8,800, or "about 9,000"'),
    ("```python\nimport warnings\nwarnings.warn('old', FutureWarning)\n```", 3, "FutureWarning"),
    ("```\n>>> import warnings\n>>> warnings.warn('old', DeprecationWarning)\n```", 3, "old"),
    (equation(SERIES.replace("R_{k-1}", "R_k"), STEPS), 3, "comes to 0"),
    (equation(SERIES + r"= 0.5 + 0.5 \times 0.668 \approx 0.83", STEPS), 3, "no part of"),
    (equation(SERIES.replace("k=1", "k=0"), STEPS), 3, "R has no item -1"),
    (equation(r"x = TP \pm FN", " c\n:where: x = c.tp - c.fn, c.tp"), 3, "comes to 1000"),
    ("$FP = 7$", 1, "or write {lit}`$FP = 7$`"),
    ("```\n>>> FP = 2\n```\n$FP = 0$", 4, "write 2"),
    ("`k = 7`", 1, "or write {lit}"),
    (equation(r"F_1 = \frac{2TP}{2TP + FP + FN} = \frac{3}{4}"), 2, "write 2/3"),
    ("```{setup}\nh = c.tp\n```\n{num}`600 = h`\n```\n>>> h = 5\n```", 6, "hidden set-up"),
    (
        "```{setup}\nimport numpy\nh = numpy.zeros(c.tp + 1400)\n```\n{num}`0 = h.sum()`\n"
        "```\n>>> import numpy\n>>> h = numpy.eye(2000)[900]\n```",
        8,
        "hidden set-up",
    ),
    (CHART.format("ax.bar(['a', 'b'], [c.tp, 0.75])"), 4, "0.75 in a chart's data"),
    (CHART.format("v = {'a': 0.75}\nax.barh(list(v), width=v.values())"), 4, "chart's data"),
    (CHART.format("c = 1\nax.plot([c])").replace("\nb", "\n{num}`600 = c.tp`"), 4, "its own c"),
    ("```{results}\n[['a'], [c.tp]] + [\n[0.75]]\n```", 3, "0.75 in a cell"),
    ("```{results}\n[['a'], [f'{c.tp} of 900']]\n```", 2, "900 in a cell"),
    (":::{chart}\nonly a caption\n:::", 1, "needs :alt:"),
]


@pytest.mark.parametrize("body", PASSES)
def test_passes(build, body):
    result = build(body)
    assert (result.status, result.failures) == (0, [])


@pytest.mark.parametrize(("body", "line", "message"), FAILS)
def test_fails(build, body, line, message):
    result = build(body)
    assert result.status == 1
    assert set(result.lines) == {line}
    assert any(message in found for _, _, found in result.failures)


def test_failed_code_does_not_bury_the_page(build):
    result = build(
        "{num}`1 = b`\n\n```pycon\n>>> a = c.nope\n>>> b = a + 1\n>>> b\n2\n>>> c.tp\n601\n```\n"
        "{num}`1 = a` {num}`2 = b`\n{num}`76% = c.precision`"
    )
    assert result.lines == [4, 9, 12]


def test_the_note_and_the_hover(build):
    html = build('{num}`4 = len("<b>&") * c.tp / 600` and {num}`600 = c.tp`', builder="html").html
    assert 'title="len(&quot;&lt;b&gt;&amp;&quot;) * c.tp / 600">4</span>' in html
    assert "The build checked 2 numbers on this page." in html


@pytest.mark.parametrize("builder", ["text", "latex"])
def test_other_builders_show_the_numbers(build, builder):
    result = build(
        "{num}`600 = c.tp`\n\n```{setup}\nsecret = c\n```\n" + equation(CHAIN), builder=builder
    )
    [text] = [p.read_text("utf-8") for p in result.out.iterdir() if p.suffix in (".txt", ".tex")]
    assert result.status == 0
    assert "600" in text
    assert "secret" not in text

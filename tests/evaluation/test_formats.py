"""Each format holds the report, fits its page, and keeps names as text."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from evaluation import reports
from evaluation.reports import NAMES
from markdown_it import MarkdownIt

from fourfold import Sweep, evaluate
from fourfold_site.look import PALETTE


@pytest.fixture
def hostile():
    return reports.hostile()


@pytest.fixture
def scored():
    return reports.scored()


def soup(html):
    return BeautifulSoup(html, "html.parser")


def test_names_stay_text_in_html(hostile):
    for html in hostile.to_html(title="<b>"), hostile._repr_html_():
        page = soup(html)
        assert not page(["b", "i", "a", "script"])
        assert [cell.text for cell in page.select("table.classes")[0].select("tbody th")] == NAMES
        assert NAMES[4] in {cell.get("data-label") for cell in page("td")}
    assert hostile.to_html().isascii()


def test_a_notebook_finds_no_math_in_a_name(hostile):
    page = soup(hostile._repr_html_())
    assert {text for text in page.strings if "$" in text or "\\" in text} == {"$", "\\"}


def test_names_stay_text_in_markdown(hostile):
    page = soup(MarkdownIt().enable(["table", "strikethrough"]).render(hostile.to_markdown()))
    assert not page(["b", "i", "a", "em", "code", "s"])
    assert [cell.text for cell in page("table")[-1].select("td:first-child")] == NAMES
    assert page.p.text.startswith(f"“{NAMES[-1]}” is better than “<b>hi</b>”")


def test_a_name_cannot_break_a_line_or_drive_the_terminal():
    report = evaluate([1, 0] * 2, [1, 1, 0, 0], by=["a\nb", "a\nb", "\x1b[2J", "\x1b[2J"])
    for text in str(report), report.to_markdown(), report.to_latex():
        assert "a\nb" not in text
        assert "\x1b" not in text


def test_text_fits_a_terminal(scored):
    assert max(map(len, str(scored).splitlines())) <= 79
    table = evaluate([1, 0] * 2, [1] * 4, by=["東京", "東京", "Rome", "Rome"]).to_text("segments")
    rome, tokyo = (next(x for x in table.splitlines() if x.startswith(n)) for n in ("Rome", "東京"))
    assert rome[4:] == tokyo[2:]


def test_the_page_is_small_and_self_contained(scored):
    html = scored.to_html()
    assert len(html) < 150_000
    assert not re.search(r"https?:|url\(|@import|<script|src=", html)


def test_the_page_has_the_sites_colours(scored):
    found = re.findall(r"--(\w+): (#\w+)", scored.to_html())
    assert len(found) > 10
    assert all(colour in PALETTE[name] for name, colour in found)


def test_the_figures_are_drawn_where_the_numbers_put_them(scored):
    sweep = scored["new"]
    assert isinstance(sweep, Sweep)
    counts, figures = sweep.at(1), soup(scored.to_html()).select("figure > svg")
    points = (counts.recall, counts.precision), (counts.false_positive_rate, counts.recall)
    for figure, point, area in zip(
        figures, points, (sweep.average_precision, sweep.roc_auc), strict=True
    ):
        dot, line = figure.select_one("circle.m1"), figure.select_one("polyline.m1")
        assert (float(dot["cx"]) / 240, 1 - float(dot["cy"]) / 240) == pytest.approx(
            point, abs=1e-3
        )
        x, y = np.array([pair.split(",") for pair in line["points"].split()], float).T / 240
        assert np.trapezoid(1 - y, x) == pytest.approx(area, abs=0.005)


def test_a_gain_points_right_even_where_lower_is_better(scored):
    rows = soup(scored.to_html()).select("table.changes tbody tr:has(.better)")
    assert {"cost", "recall"} <= {row.th.text for row in rows}
    assert all(float(row.circle["cx"].rstrip("%")) > 50 for row in rows)


def test_a_long_table_is_cut_unless_every_row_is_asked_for(scored):
    for options, rows in ({}, 10), ({"max_rows": None}, 40):
        table = soup(scored.to_html("segments", **options)).table
        assert len(table.tbody("tr")) == rows + 1


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("a_b & 5% #1 $", r"a\_b \& 5\% \#1 \$"),
        ("<b>|", r"\textless{}b\textgreater{}\textbar{}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[18, 30)", "{[}18, 30)"),
        ("a--b", "a-{}-b"),
    ],
)
def test_names_stay_text_in_latex(name, latex):
    assert f"\n{latex} & 2 & 1 & " in evaluate([1, 0], [1, 1], by=[name] * 2).to_latex("segments")

"""The evaluation report where it is read: in a browser, on paper, and in a LaTeX document."""

import io
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from evaluation.reports import hostile, large_matrix, scored
from pypdf import PdfReader

SAMPLE = "sample-report.html"
TOO_WIDE = "all => all.filter(block => block.scrollWidth > block.clientWidth).length"


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_the_sample_is_accessible_and_fits_the_screen(visit, width, scheme):
    page = visit(SAMPLE, viewport={"width": width, "height": 800}, color_scheme=scheme)
    assert page.locator("html, .block").evaluate_all(TOO_WIDE) == 0
    assert not Axe().run(page).response["violations"]


@pytest.mark.chromium
def test_the_sample_prints_on_a_few_sheets(visit):
    sheets = PdfReader(io.BytesIO(visit(SAMPLE).pdf(format="A4"))).pages
    assert len(sheets) <= 4
    assert "Verdict" in sheets[0].extract_text()


def test_latex_compiles_and_fits_the_page(tmp_path):
    body = hostile().to_latex() + scored().to_latex(max_rows=None) + large_matrix().to_latex()
    paper = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(paper, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="latin-1")
    assert log.returncode == 0, log.stdout[-2000:]
    assert "Overfull" not in log.stdout

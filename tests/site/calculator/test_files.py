"""Files that LibreOffice wrote, from opening one to taking the answer away."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from matplotlib.image import imread
from playwright.sync_api import expect
from pypdf import PdfReader

from fourfold import Counts, Sweep, compare

FOLDER = Path(__file__).with_name("workbooks")
ROWS = list(csv.reader(io.StringIO((FOLDER / "study.csv").read_text("utf-8"))))[3:-1]
ACTUAL = np.array([row[1] == "ill" for row in ROWS])
OLD, NEW = np.array([row[2:4] for row in ROWS], float).T
TAPS = ["Confirmed diagnosis", "Compare", "Leave this row out", "“ill”"]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
CLIPBOARD = """async type => {
    const [item] = await navigator.clipboard.read();
    return (await item.getType(type)).text();
}"""


def open_file(form, file):
    form.page.locator("input[type=file]").set_input_files(file)
    expect(form.page.locator(".headline")).not_to_have_attribute("data-state", "waiting")
    return form.then()


def copied(page, button, kind="text/plain"):
    page.get_by_role("button", name=button).click()
    expect(page.locator(".takeaway small")).to_contain_text("Copied")
    return page.evaluate(CLIPBOARD, kind)


@pytest.fixture
def study(sheet):
    open_file(sheet, FOLDER / "study.csv")
    sheet.then(*TAPS)
    return sheet


def test_every_format_gives_the_same_answer(sheet):
    reader = "Boolean(globalThis.readXlsxFile)"
    for name in "study.csv", "german.csv", "utf-16.txt", "study.xlsx":
        assert not sheet.page.evaluate(reader)
        sheet()
        open_file(sheet, FOLDER / name)
        answer = sheet.then(*["Cases"] * name.endswith("xlsx"), *TAPS)
        answer.assert_compares("difference.roc_auc", compare(ACTUAL, OLD, NEW, metric="roc_auc"))
        answer.assert_measures("b.f1", Counts.from_labels(ACTUAL, NEW >= 0.5), "f1")
        assert answer.notes == "Left out: row 154, as totals or a note."


def test_a_file_that_cannot_be_read_says_how_to_save_it(sheet):
    book = (FOLDER / "study.xlsx").read_bytes()
    for name, contents in {"cut short.xlsx": book[:2000], "study.ods": book}.items():
        sheet()
        answer = open_file(sheet, {"name": name, "mimeType": "", "buffer": contents})
        assert answer.sentence.startswith(f"{name} could not be read. Save it as an xlsx workbook")


def tab_to(page, element):
    """Reach a control as the keyboard does, from wherever the focus is."""
    for _ in range(80):
        if element.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the Tab key never reaches {element}")


@pytest.mark.chromium
@pytest.mark.parametrize("by", ["touch", "keyboard"])
def test_from_a_workbook_to_a_document_on_a_phone(calculator, by):
    form = calculator("spreadsheet", **PHONE)
    page, requests = form.page, []
    page.on("request", lambda request: requests.append(request))

    def press(name):
        button = page.get_by_role("button", name=name)
        if by == "touch":
            return button.tap()
        button.wait_for()
        tab_to(page, button)
        return page.keyboard.press("Enter")

    with page.expect_file_chooser() as chooser:
        press("Open a file")
    chooser.value.set_files(FOLDER / "study.xlsx")
    for name in ["Cases", *TAPS]:
        expect(page.get_by_role("button", name=name)).to_be_in_viewport()
        press(name)
    expect(page.locator(".headline")).to_contain_text("“New model” has the better ROC AUC")
    expect(page.locator(".headline")).to_be_in_viewport()

    page.get_by_label("Choose the threshold by").press_sequentially("a target r")
    page.get_by_role("textbox", name="Target recall").press_sequentially("80")
    press("Copy the results")
    expect(page.locator(".takeaway small")).to_contain_text("Copied")
    document = BeautifulSoup(page.evaluate(CLIPBOARD, "text/html"), "html.parser")
    table = [[cell.text for cell in row.children] for row in document.select("tr")]
    cuts = [Sweep.from_scores(ACTUAL, scores).for_recall(0.8).threshold for scores in (OLD, NEW)]
    assert ["Threshold", *map(str, cuts)] in table
    assert "Left out: row 154" in document.text

    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.url.endswith("spreadsheet.html")
    assert all(request.method == "GET" and "/_static/" in request.url for request in requests)


def test_the_table_and_every_choice_survive_a_reload_and_back(study):
    before = study.then(goal="cost", cost_fp=1, cost_fn=4, metric="recall", confidence=0.9)
    study.page.reload()
    assert study.then() == before
    study.page.locator(".calculators a").first.click()
    study.page.go_back()
    assert study.then() == before
    study()
    study.page.reload()
    assert study.then().state == "waiting"
    assert "ill" not in study.page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.chromium
def test_a_link_holds_only_counts_and_is_right_for_every_metric(study):
    link = copied(study.page, "Copy a link")
    assert not any(word in link for word in ("ill", "model", "study"))
    study.page.goto(link)
    for metric in "recall", "specificity", "accuracy", "precision", "f1":
        expected = compare(ACTUAL, OLD >= 0.5, NEW >= 0.5, metric=metric)
        study.then(metric=metric).assert_compares("difference", expected)


@pytest.mark.chromium
def test_labels_stay_text_on_the_page_on_the_clipboard_and_in_python(sheet, pasted):
    labels = ["<img src=x onerror=a()>", "__proto__", "it's \\ é", "=1+1", "007", "3/4"]
    answer = sheet.paste(pasted(actual=labels * 2, predicted=labels + labels[::-1]))
    expect(sheet.page.locator(".calculator th", has_text=labels[0]).first).to_be_visible()
    expect(sheet.page.locator(".calculator img")).to_have_count(0)
    assert set(answer.run()["result"].labels) == set(labels)
    lines = copied(sheet.page, "Copy the results").splitlines()
    document = BeautifulSoup(sheet.page.evaluate(CLIPBOARD, "text/html"), "html.parser")
    quoted = {f"“{label}”" for label in labels}
    assert quoted < {line.split("\t")[0] for line in lines}
    assert quoted < {cell.text for cell in document.select("td")}


@pytest.mark.chromium
def test_a_chart_is_saved_in_the_light_theme(calculator):
    form = calculator("spreadsheet", color_scheme="dark")
    form.then("Show an example", "Compare")
    with form.page.expect_download() as download:
        form.page.get_by_role("button", name="Download the chart: ROC").click()
    assert download.value.suggested_filename == "roc-curve.png"
    pixels = imread(download.value.path(), "png")
    assert pixels[0, 0].tolist() == [1, 1, 1, 1]
    assert np.mean(pixels[..., 2] - pixels[..., 0] > 0.3) > 0.005  # the curves are drawn


@pytest.mark.chromium
def test_the_answer_prints(study):
    sheets = PdfReader(io.BytesIO(study.page.pdf())).pages
    text = " ".join(" ".join(sheet.extract_text() for sheet in sheets).split())
    for printed in ("has the better ROC AUC", "row 154", "ROC curve", "MCC"):
        assert printed in text
    assert "Copy the results" not in text


def test_the_call_for_groups_weights_and_segments_runs(sheet, pasted, tmp_path, monkeypatch):
    rows = np.arange(len(ROWS))
    columns = {"patient": rows // 2, "weight": 1 + rows % 3, "site": np.where(rows < 70, "N", "S")}
    monkeypatch.chdir(tmp_path)
    labels = np.where(ACTUAL, "ill", "well")
    for models, taps in [
        ({"Old score": OLD, "New score": NEW}, ["Compare"]),
        ({"predicted": np.where(NEW >= 0.5, "ill", "well")}, []),
    ]:
        Path("cases.csv").write_text(pasted(",", actual=labels, **models, **columns), "utf-8")
        sheet()
        open_file(sheet, "cases.csv")
        report = sheet.then(*taps, "“ill”").run(code=1)["report"]
        records = [x for x in report.to_records() if x["metric"] == "recall" and not x["segment"]]
        expected = Counts.from_labels(ACTUAL, NEW >= 0.5, weights=columns["weight"])
        assert records[-1]["value"] == pytest.approx(expected.recall)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_whole_answer_is_accessible_and_light_enough(calculator, theme):
    form = calculator("spreadsheet", color_scheme=theme, **PHONE)
    open_file(form, FOLDER / "study.xlsx")
    form.then("Cases", *TAPS)
    form.page.eval_on_selector_all("form details", "all => all.forEach(x => x.open = true)")
    violations = Axe().run(form.page, context="form.calculator").response["violations"]
    assert not [(x["id"], x["nodes"][0]["html"]) for x in violations if x["impact"] != "minor"]
    sizes = form.page.evaluate("performance.getEntries().map(entry => entry.decodedBodySize ?? 0)")
    assert 100_000 < sum(sizes) <= 500_000  # the budget of every page, with the reader of workbooks

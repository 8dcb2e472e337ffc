"""What readers copy or download runs in an empty folder, on the wheel that the site offers."""

import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions

import nbformat
import pytest


@pytest.fixture
def python(site, tmp_path_factory, tmp_path):
    [wheel] = site.glob("_downloads/*/*.whl")
    installed = tmp_path_factory.mktemp("wheel")
    zipfile.ZipFile(wheel).extractall(installed)

    def run(*arguments):
        command, environment = (
            [sys.executable, *arguments],
            os.environ | {"PYTHONPATH": str(installed)},
        )
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return run


def download(site, lesson, suffix):
    [link] = re.findall(rf'href="\.\./(_downloads/[^"]+\{suffix})"', (site / lesson).read_text())
    return site / link


def test_the_script_prints_what_the_page_shows(visit, site, python, lesson):
    script = download(site, lesson, ".py")
    install, code = script.read_text().split("\n", 1)
    assert install.startswith("# pip install ./fourfold-")
    for module in set(re.findall(r"^(?:from|import) (\w+)", code, re.MULTILINE)):
        assert (
            module in sys.stdlib_module_names
            or packages_distributions().get(module, [module])[0] in install
        )
    shown = visit(lesson).locator("article .go, article .highlight-text pre").all_text_contents()
    assert python(script).split() == " ".join(shown).split()


def test_the_notebook_runs(site, python, tmp_path, lesson):
    notebook = nbformat.read(download(site, lesson, ".ipynb"), as_version=4)
    nbformat.validate(notebook)
    assert "%pip install ./fourfold-" in notebook.cells[0].source
    nbformat.write(notebook, tmp_path / "page.ipynb")
    python("-c", "from nbclient.cli import main; main()", "--inplace", "page.ipynb")
    assert any(cell.get("outputs") for cell in nbformat.read(tmp_path / "page.ipynb", 4).cells)


def test_copied_blocks_run_in_order(visit, python, tmp_path, lesson):
    page, blocks = visit(lesson), []
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    for button in page.locator("article .copybtn").all():
        button.click()
        blocks.append(page.evaluate("navigator.clipboard.readText()"))
    assert len(set(blocks)) == len(blocks) > 0
    (tmp_path / "pasted.py").write_text("\n".join(blocks))
    python("pasted.py")
